//! Lists of symbols and sites, grouped by file, which shed detail before they shed entries.

use sliver_graph::Site;
use sliver_model::{Kind, Result, Symbol, SymbolId, estimated_tokens, shorten};

use crate::{Item, Level, call::Call, counted};

/// With more sites than this their text is left out, unless a budget was asked for.
const MAX_SITES_WITH_TEXT: usize = 30;

const SITE_TEXT_CHARS: usize = 80;

/// A symbol's place and name, and with `in_detail` what it takes and returns.
pub fn one_line(symbol: &Symbol, in_detail: bool) -> String {
    let after_name = symbol
        .signature
        .split_once(symbol.name.as_str())
        .map_or("", |(_, rest)| rest);
    match symbol.kind {
        Kind::File => symbol.path.to_string(),
        kind if in_detail && kind.is_callable() => {
            format!(
                "{} {}{}",
                symbol.place(),
                symbol.title(),
                shorten(after_name, 80)
            )
        }
        kind => format!("{} {kind} {}", symbol.place(), shorten(symbol.title(), 100)),
    }
}

/// The first few names, then how many more there are.
pub fn some_of(names: &[impl AsRef<str>], limit: usize) -> String {
    let shown: Vec<_> = names.iter().take(limit).map(AsRef::as_ref).collect();
    if names.len() > limit {
        format!("{} +{}", shown.join(", "), names.len() - limit)
    } else {
        shown.join(", ")
    }
}

impl Call<'_, '_> {
    /// Writes a row for each entry from `offset` on, until `limit` or the room runs out, then says how to go on. A
    /// row may come with the symbol that it shows.
    pub fn list<T>(
        &mut self,
        entries: &[T],
        offset: usize,
        limit: usize,
        row: impl FnMut(&mut Self, &T) -> Result<(String, Option<Symbol>)>,
    ) -> Result<()> {
        let next = self.rows(entries, offset, limit, row)?;
        if offset > 0 && offset >= entries.len() {
            self.page.note(&format!(
                "nothing at offset {offset}: the list has {}",
                entries.len()
            ));
        } else if next < entries.len() {
            self.page
                .note(&format!("  … {} more: offset={next}", entries.len() - next));
        }
        Ok(())
    }

    /// Like [`Self::list`], but gives the index of the first entry that it did not write, and says nothing of the rest.
    pub fn rows<T>(
        &mut self,
        entries: &[T],
        offset: usize,
        limit: usize,
        mut row: impl FnMut(&mut Self, &T) -> Result<(String, Option<Symbol>)>,
    ) -> Result<usize> {
        let mut next = offset;
        for entry in entries.iter().skip(offset).take(limit) {
            let (text, symbol) = row(self, entry)?;
            if !self.page.push(&text) {
                break;
            }
            self.page
                .items
                .extend(symbol.map(|symbol| Item::new(&symbol, symbol.lines, Level::Card)));
            next += 1;
        }
        Ok(next)
    }

    /// One row for each file, with `offset` counting files. `more` says how to get the rest, if not by offset.
    fn by_file<T>(
        &mut self,
        groups: &[&[T]],
        more: Option<&str>,
        mut row: impl FnMut(&mut Self, &[T]) -> Result<String>,
    ) -> Result<()> {
        let Some(more) = more else {
            return self.list(groups, self.offset(), usize::MAX, |call, group| {
                Ok((row(call, group)?, None))
            });
        };
        for (shown, group) in groups.iter().enumerate() {
            let row = row(self, group)?;
            if !self.page.push(&row) {
                self.page.note(&format!(
                    "  … {}: {more}",
                    counted(groups.len() - shown, "more file")
                ));
                break;
            }
        }
        Ok(())
    }

    fn caller(&self, site: &Site) -> Result<String> {
        let from = self.graph.symbol(site.from)?;
        let name = if from.id.is_file() {
            String::new()
        } else {
            format!(" {}", shorten(from.title(), 60))
        };
        let via = site
            .via
            .map(|base| self.graph.symbol(base))
            .transpose()?
            .map(|base| format!(" (via {})", base.title()));
        Ok(format!("{}{name}{}", site.line, via.unwrap_or_default()))
    }

    /// Sites with their text if that fits, else with their callers, else as counts per file.
    pub fn sites(&mut self, title: &str, sites: &[Site], more: Option<&str>) -> Result<()> {
        if sites.is_empty() {
            return Ok(());
        }
        let groups: Vec<_> = sites.chunk_by(|a, b| a.file == b.file).collect();
        let head = format!("{title} ({})", sites.len());
        let is_first_page = more.is_some() || self.offset() == 0;
        let most_with_text = if self.args.number("budget").is_some() {
            self.page.room() / 12
        } else {
            MAX_SITES_WITH_TEXT
        };
        for (with_text, most) in [(true, most_with_text), (false, usize::MAX)] {
            if sites.len() > most.min(self.page.room() / 4)
                || with_text && !self.may_show_source
                || !is_first_page
            {
                continue;
            }
            let rows = groups
                .iter()
                .map(|group| self.site_rows(group, with_text))
                .collect::<Result<Vec<_>>>()?;
            let text = format!("{head}\n{}", rows.join("\n"));
            if estimated_tokens(text.len()) < 2 * self.page.room() && self.page.push(&text) {
                return Ok(());
            }
        }
        self.page.note(&format!(
            "{head} in {}; a larger budget gives the lines",
            counted(groups.len(), "file")
        ));
        self.by_file(&groups, more, |call, group| match group.len() {
            1 | 2 => call.site_rows(group, false),
            count => Ok(format!(
                "  {} ×{count}",
                call.graph.file(group[0].file)?.path
            )),
        })
    }

    fn site_rows(&self, sites: &[Site], with_text: bool) -> Result<String> {
        let path = &self.graph.file(sites[0].file)?.path;
        let mut rows = Vec::new();
        for site in sites {
            let text = with_text
                .then(|| self.graph.source(site.file))
                .transpose()?;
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
            rows.push(self.caller(site)? + &text.unwrap_or_default());
        }
        Ok(match with_text && rows.len() > 1 {
            true => format!("  {path}\n   {}", rows.join("\n   ")),
            false => format!("  {path}:{}", rows.join(", ")),
        })
    }

    /// Symbols by file, each with its line.
    pub fn symbols(&mut self, title: &str, ids: &[SymbolId], more: Option<&str>) -> Result<()> {
        let per_file = (self.page.room() / 100).max(12);
        if ids.is_empty() {
            return Ok(());
        }
        let mut ids = ids.to_vec();
        let catalog = self.graph.catalog();
        ids.sort_by_cached_key(|id| {
            (
                catalog
                    .get(id.file())
                    .map(|file| (sliver_model::paths::role(&file.path), &file.path)),
                *id,
            )
        });
        ids.dedup();
        self.page.note(&format!("{title} ({})", ids.len()));
        self.by_file(
            &ids.chunk_by(|a, b| a.file() == b.file())
                .collect::<Vec<_>>(),
            more,
            |call, group| {
                let mut symbols = group
                    .iter()
                    .filter(|id| !id.is_file())
                    .take(per_file)
                    .map(|&id| call.graph.symbol(id))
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
                    call.graph.file(group[0].file())?.path,
                    if names.is_empty() { "" } else { ":" },
                    names.join(", ")
                ))
            },
        )
    }

    /// Ends a list of callers, so that its reader knows whether it is complete.
    pub fn completeness(&mut self, symbol: &Symbol, has_callers: bool) -> Result<()> {
        let mut possible = self.graph.possible_callers(symbol)?;
        if has_callers && !possible.is_empty() {
            let sure: rustc_hash::FxHashSet<_> = self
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
            self.within(if has_callers { 100 } else { 200 }, |call| {
                call.sites(
                    "possible: unresolved calls of this name",
                    &possible,
                    Some(&more),
                )
            })?;
        } else if !has_callers && !symbol.id.is_file() && symbol.kind != Kind::Heading {
            let is_implicit = matches!(symbol.kind, Kind::Field | Kind::Property)
                || symbol.name.ends_with("__")
                || symbol.name == "default";
            self.page.note(match symbol.language.family() {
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
            let unseen: Vec<_> = self
                .graph
                .catalog()
                .iter()
                .filter(is_unseen)
                .map(|file| &file.path)
                .collect();
            if !unseen.is_empty() {
                self.page.note(&format!(
                    "  not looked at, being skipped: {}",
                    some_of(&unseen, 1)
                ));
            }
        }
        Ok(())
    }

    pub fn tests(&mut self, changed: &[&str], reached: &[Symbol]) -> Result<()> {
        let tests = self.graph.tests_for(changed, reached)?;
        if !tests.is_empty() {
            self.page.note(&format!("tests ({})", tests.len()));
            let shown = tests
                .iter()
                .take_while(|test| self.page.push(&format!("  {test}")))
                .count();
            if shown < tests.len() {
                self.page
                    .note(&format!("  … {} more: raise budget", tests.len() - shown));
            }
        }
        Ok(())
    }
}
