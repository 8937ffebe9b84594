//! Words hits under their file and their symbol, with nothing said twice.
//!
//! ```text
//! src/auth.ts
//!  AuthService.login 9-15
//! 10: const user = this.users.find(email);
//!  .logout 17-20
//! 18: this.users.forget(user);
//! 22-30: export function currentUser() {
//! src/http.ts:4 handle 3-6: return auth.login(user);
//! ```

use rustc_hash::FxHashMap;
use sliver_graph::Source;
use sliver_model::{FileId, Lines, Result, Symbol, SymbolId, paths, shorten};
use sliver_retrieval::Hit;

use super::{
    by_file,
    context::{Context, Run},
    tally,
};
use crate::{render::renderer::Renderer, wording::end_of};

const TITLE_CHARS: usize = 60;
const CONTEXT_LINE_CHARS: usize = 140;

/// The rows of one file.
struct FileRows<'a> {
    out: &'a Renderer<'a>,
    rows: Vec<String>,
    /// The symbols that have had their heading.
    named: Vec<SymbolId>,
    /// The class, or other parent, of the symbol of the last heading.
    owner: Option<SymbolId>,
}

/// The rows for `shown`. Each file ends with what it has of `rest`.
pub fn format(out: &Renderer, shown: &[Hit], rest: &[Hit], context: &Context) -> Result<String> {
    let mut rest_by_file = FxHashMap::<FileId, Vec<&Hit>>::default();
    for group in by_file(rest) {
        rest_by_file.insert(group[0].file(), group);
    }
    let mut rows = Vec::new();
    for hits in by_file(shown) {
        let more = rest_by_file.get(&hits[0].file());
        match hits[..] {
            [hit] if context.reach == 0 => rows.push(lone_row(out, hit)?),
            _ => rows.extend(file_rows(out, &hits, context)?),
        }
        if let Some(more) = more {
            rows.push(tally::in_shown_file(more));
        }
    }
    Ok(rows.join("\n"))
}

/// A symbol's name with that of its owner, unless the file is named after the owner. Namespaces are
/// left out.
pub fn short_title(symbol: &Symbol) -> String {
    let Some(owners) = symbol.title().strip_suffix(&symbol.name) else {
        return end_of(symbol.title(), TITLE_CHARS);
    };
    let owner = owners.trim_end_matches('.').rsplit('.').next();
    match owner {
        Some(owner) if !owner.is_empty() && !is_file_named_after(symbol, owner) => {
            end_of(&format!("{owner}.{}", symbol.name), TITLE_CHARS)
        }
        _ => end_of(&symbol.name, TITLE_CHARS),
    }
}

fn is_file_named_after(symbol: &Symbol, owner: &str) -> bool {
    let stem = paths::stem(&symbol.path).replace(['_', '-'], "");
    stem.eq_ignore_ascii_case(owner)
}

fn lone_row(out: &Renderer, hit: &Hit) -> Result<String> {
    let path = &hit.symbol.path;
    let place = match heading_symbol(out, hit)? {
        Some(symbol) if !needs_owner(&symbol) && opens(out, hit, &symbol) => symbol.place(),
        Some(symbol) => format!(
            "{path}:{} {} {}",
            hit.line,
            short_title(&symbol),
            symbol.lines
        ),
        None => format!("{path}:{}", hit.line),
    };
    if out.may_show_source {
        return Ok(format!("{place}: {}", hit.text));
    }
    Ok(place)
}

fn file_rows(out: &Renderer, hits: &[&Hit], context: &Context) -> Result<Vec<String>> {
    let mut file = FileRows {
        out,
        rows: vec![hits[0].symbol.path.to_string()],
        named: Vec::new(),
        owner: None,
    };
    if context.reach == 0 || !out.may_show_source {
        for hit in hits {
            file.push_hit(hit, "")?;
        }
        return Ok(file.rows);
    }
    let source = out.graph.source(hits[0].file())?;
    for run in context.runs(&source, hits) {
        file.push_run(&source, &run, context)?;
    }
    Ok(file.rows)
}

impl FileRows<'_> {
    /// Drops only the indentation that all of the run shares, since the rest tells which block a
    /// line is in.
    fn push_run(&mut self, source: &Source, run: &Run, context: &Context) -> Result<()> {
        let file = run.hits[0].file();
        let shared = shared_indentation(source, run.lines);
        let mut hits = run.hits.iter().peekable();
        let mut previous = None;
        for number in run.lines.iter() {
            let text = source.line(number).get(shared..).unwrap_or_default();
            if let Some(hit) = hits.next_if(|hit| hit.line == number) {
                self.push_hit(hit, indentation(text))?;
                previous = Some(number);
            } else if !text.trim().is_empty() && !context.is_held(file, number) {
                if let Some(next) = hits.peek()
                    && let Some(symbol) = self.unnamed_symbol(next)?
                    && symbol.lines.contains(number)
                {
                    self.push_heading(&symbol);
                }
                let code = shorten(text.trim(), CONTEXT_LINE_CHARS);
                // A number costs several tokens, so a line that follows the last has none.
                let mark = if previous == Some(number - 1) {
                    " ".to_owned()
                } else {
                    format!("{number}-")
                };
                self.rows
                    .push(format!("{mark} {}{code}", indentation(text)));
                previous = Some(number);
            }
        }
        Ok(())
    }

    fn push_hit(&mut self, hit: &Hit, indentation: &str) -> Result<()> {
        let mut place = hit.line.to_string();
        if let Some(symbol) = self.unnamed_symbol(hit)? {
            let is_owner_known = !needs_owner(&symbol) || symbol.parent == self.owner;
            if is_owner_known && opens(self.out, hit, &symbol) {
                place = symbol.lines.to_string();
                self.note_named(&symbol);
            } else {
                self.push_heading(&symbol);
            }
        }
        if self.out.may_show_source {
            place = format!("{place}: {indentation}{}", hit.text);
        }
        self.rows.push(place);
        Ok(())
    }

    fn push_heading(&mut self, symbol: &Symbol) {
        let is_sibling = symbol.parent.is_some() && symbol.parent == self.owner;
        let title = if is_sibling && needs_owner(symbol) {
            format!(".{}", end_of(&symbol.name, TITLE_CHARS))
        } else {
            short_title(symbol)
        };
        self.rows.push(format!(" {title} {}", symbol.lines));
        self.note_named(symbol);
    }

    fn note_named(&mut self, symbol: &Symbol) {
        self.named.push(symbol.id);
        self.owner = if symbol.kind.is_class_like() {
            Some(symbol.id)
        } else {
            symbol.parent
        };
    }

    fn unnamed_symbol(&self, hit: &Hit) -> Result<Option<Symbol>> {
        let symbol = heading_symbol(self.out, hit)?;
        Ok(symbol.filter(|symbol| !self.named.contains(&symbol.id)))
    }
}

/// The symbol that a hit is listed under. A field of one line is all there in the hit, so it is its
/// owner that is worth naming.
fn heading_symbol(out: &Renderer, hit: &Hit) -> Result<Option<Symbol>> {
    let symbol = &*hit.symbol;
    if symbol.id.is_file() {
        return Ok(None);
    }
    if let Some(parent) = symbol.parent
        && !parent.is_file()
        && parent.file() == hit.file()
        && symbol.lines.count() == 1
        && !symbol.kind.has_body()
    {
        return out.graph.symbol(parent).map(Some);
    }
    Ok(Some(symbol.clone()))
}

fn needs_owner(symbol: &Symbol) -> bool {
    short_title(symbol) != end_of(&symbol.name, TITLE_CHARS)
}

/// Whether the hit's text starts the symbol and shows its name, so that no heading is needed.
fn opens(out: &Renderer, hit: &Hit, symbol: &Symbol) -> bool {
    out.may_show_source && hit.line == symbol.lines.first && hit.text.contains(&symbol.name)
}

fn shared_indentation(source: &Source, lines: Lines) -> usize {
    let written = source.slice(lines).lines();
    let widths = written
        .filter(|line| !line.trim().is_empty())
        .map(|line| indentation(line).len());
    widths.min().unwrap_or(0)
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
