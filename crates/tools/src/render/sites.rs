//! Lists of symbols and sites, grouped by file, which shed detail before they shed entries.

use sliver_graph::Site;
use sliver_model::{Kind, Result, Symbol, SymbolId, estimated_tokens, shorten};

use super::{
    lists::{self, Row},
    renderer::Renderer,
};
use crate::wording::{counted, some_of};

/// With more sites than this their text is left out, unless a budget was asked for.
const MAX_SITES_WITH_TEXT: usize = 30;

const SITE_TEXT_CHARS: usize = 80;

/// One row for each file, with `offset` counting files. `more` says how to get the rest, if not by offset.
fn by_file<T>(
    out: &mut Renderer,
    groups: &[&[T]],
    more: Option<&str>,
    mut row: impl FnMut(&Renderer, &[T]) -> Result<String>,
) -> Result<()> {
    let Some(more) = more else {
        return lists::write(out, groups, out.offset, usize::MAX, |out, group| {
            Ok(Row::plain(row(out, group)?))
        });
    };
    for (shown, group) in groups.iter().enumerate() {
        let row = row(out, group)?;
        if !out.writer.push(&row) {
            out.writer.note(&format!(
                "  … {}: {more}",
                counted(groups.len() - shown, "more file")
            ));
            break;
        }
    }
    Ok(())
}

fn caller(out: &Renderer, site: &Site) -> Result<String> {
    let from = out.graph.symbol(site.from)?;
    let name = if from.id.is_file() {
        String::new()
    } else {
        format!(" {}", shorten(from.title(), 60))
    };
    let via = site
        .via
        .map(|base| out.graph.symbol(base))
        .transpose()?
        .map(|base| format!(" (via {})", base.title()));
    Ok(format!("{}{name}{}", site.line, via.unwrap_or_default()))
}

/// Sites with their text if that fits, else with their callers, else as counts per file.
pub fn sites(out: &mut Renderer, title: &str, sites: &[Site], more: Option<&str>) -> Result<()> {
    if sites.is_empty() {
        return Ok(());
    }
    let groups: Vec<_> = sites.chunk_by(|a, b| a.file == b.file).collect();
    let head = format!("{title} ({})", sites.len());
    let is_first_page = more.is_some() || out.offset == 0;
    let most_with_text = if out.is_budget_given {
        out.writer.room() / 12
    } else {
        MAX_SITES_WITH_TEXT
    };
    for (with_text, most) in [(true, most_with_text), (false, usize::MAX)] {
        if sites.len() > most.min(out.writer.room() / 4)
            || with_text && !out.may_show_source
            || !is_first_page
        {
            continue;
        }
        let rows = groups
            .iter()
            .map(|group| site_rows(out, group, with_text))
            .collect::<Result<Vec<_>>>()?;
        let text = format!("{head}\n{}", rows.join("\n"));
        if estimated_tokens(text.len()) < 2 * out.writer.room() && out.writer.push(&text) {
            return Ok(());
        }
    }
    out.writer.note(&format!(
        "{head} in {}; a larger budget gives the lines",
        counted(groups.len(), "file")
    ));
    by_file(out, &groups, more, |out, group| match group.len() {
        1 | 2 => site_rows(out, group, false),
        count => Ok(format!(
            "  {} ×{count}",
            out.graph.file(group[0].file)?.path
        )),
    })
}

fn site_rows(out: &Renderer, sites: &[Site], with_text: bool) -> Result<String> {
    let path = &out.graph.file(sites[0].file)?.path;
    let mut rows = Vec::new();
    for site in sites {
        let text = with_text.then(|| out.graph.source(site.file)).transpose()?;
        let text = text.map(|source| {
            format!(
                ": {}",
                shorten(
                    source
                        .line(site.line)
                        .trim()
                        .trim_end_matches([';', '{', ' ']),
                    SITE_TEXT_CHARS
                )
            )
        });
        rows.push(caller(out, site)? + &text.unwrap_or_default());
    }
    Ok(match with_text && rows.len() > 1 {
        true => format!("  {path}\n   {}", rows.join("\n   ")),
        false => format!("  {path}:{}", rows.join(", ")),
    })
}

/// Symbols by file, each with its line.
pub fn symbols(
    out: &mut Renderer,
    title: &str,
    ids: &[SymbolId],
    more: Option<&str>,
) -> Result<()> {
    let per_file = (out.writer.room() / 100).max(12);
    if ids.is_empty() {
        return Ok(());
    }
    let mut ids = ids.to_vec();
    let catalog = out.graph.catalog();
    ids.sort_by_cached_key(|id| {
        (
            catalog
                .get(id.file())
                .map(|file| (sliver_model::paths::role(&file.path), &file.path)),
            *id,
        )
    });
    ids.dedup();
    out.writer.note(&format!("{title} ({})", ids.len()));
    by_file(
        out,
        &ids.chunk_by(|a, b| a.file() == b.file())
            .collect::<Vec<_>>(),
        more,
        |out, group| {
            let mut symbols = group
                .iter()
                .filter(|id| !id.is_file())
                .take(per_file)
                .map(|&id| out.graph.symbol(id))
                .collect::<Result<Vec<_>>>()?;
            symbols.sort_by_key(|symbol| symbol.lines);
            let names: Vec<_> = symbols
                .iter()
                .map(|symbol| format!("{} {}", symbol.lines.first, shorten(symbol.title(), 60)))
                .collect();
            let unnamed = group.iter().filter(|id| !id.is_file()).count() - symbols.len();
            let rest = if unnamed > 0 {
                format!(" +{unnamed}")
            } else {
                String::new()
            };
            Ok(format!(
                "  {}{}{}{rest}",
                out.graph.file(group[0].file())?.path,
                if names.is_empty() { "" } else { ":" },
                names.join(", ")
            ))
        },
    )
}

/// Ends a list of callers, so that its reader knows whether it is complete.
pub fn completeness(out: &mut Renderer, symbol: &Symbol, has_callers: bool) -> Result<()> {
    let mut possible = out.graph.possible_callers(symbol)?;
    if has_callers && !possible.is_empty() {
        let sure: rustc_hash::FxHashSet<_> = out
            .graph
            .store
            .edges_to(symbol.id)?
            .iter()
            .map(|edge| (edge.file, edge.line))
            .collect();
        possible.retain(|site| !sure.contains(&(site.file, site.line)));
    }
    if !possible.is_empty() {
        let more = format!(
            "cs_search_symbols kind=text query=\"{}(\"",
            shorten(&symbol.name, 40)
        );
        out.within(if has_callers { 100 } else { 200 }, |out| {
            sites(
                out,
                "possible: unresolved calls of this name",
                &possible,
                Some(&more),
            )
        })?;
    } else if !has_callers && !symbol.id.is_file() && symbol.kind != Kind::Heading {
        let is_implicit = matches!(symbol.kind, Kind::Field | Kind::Property)
            || symbol.name.ends_with("__")
            || symbol.name == "default";
        out.writer.note(match symbol.language.family() {
                sliver_model::Family::NameLevel => {
                    "no callers found; this language is indexed by name only, so check with a text search"
                }
                _ if is_implicit => {
                    "no uses found; implicit ones, and reads from a value of unknown type, are not tracked"
                }
                _ => "no callers, and no unresolved call has this name",
            });
        let is_unseen = |file: &&sliver_store::File| {
            !file.status.is_readable() && file.language.can_call(symbol.language)
        };
        let unseen: Vec<_> = out
            .graph
            .catalog()
            .iter()
            .filter(is_unseen)
            .map(|file| &file.path)
            .collect();
        if !unseen.is_empty() {
            out.writer.note(&format!(
                "  not looked at, being skipped: {}",
                some_of(&unseen, 1)
            ));
        }
    }
    Ok(())
}

pub fn tests(out: &mut Renderer, changed: &[&str], reached: &[Symbol]) -> Result<()> {
    let tests = out.graph.tests_for(changed, reached)?;
    if !tests.is_empty() {
        out.writer.note(&format!("tests ({})", tests.len()));
        let shown = tests
            .iter()
            .take_while(|test| out.writer.push(&format!("  {test}")))
            .count();
        if shown < tests.len() {
            out.writer
                .note(&format!("  … {} more: raise budget", tests.len() - shown));
        }
    }
    Ok(())
}
