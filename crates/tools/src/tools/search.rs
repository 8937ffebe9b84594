//! cs_search_symbols: symbols by name, files by path, or any text.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_graph::TypedRequest;
use sliver_model::{Error, Kind, Result, Symbol, pattern, shorten};
use sliver_retrieval::{Hit, Hits, PathFilter, Retriever, SymbolHits, TextHits};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup, Miss},
    models::Advice,
    render::{
        Render, Renderer,
        hits::{self, HitList},
        lists::{self, Row},
    },
    reply::{Item, Level},
    snapshot::Context,
};

pub const TOOL: Tool = Tool {
    name: "cs_search_symbols",
    description: "Symbols by part of a name. kind text: a pasted error message.",
    default_budget: Some(2000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

const DEFAULT_LIMIT: usize = 20;
/// Names that are a typo away are guesses, so a page has only a few.
const NEAREST_LIMIT: usize = 5;
/// Beside symbols, a few lines are enough to show that the query is text too.
const EXACT_TEXT_LIMIT: usize = 5;
const QUERY_CHARS: usize = 60;
/// A query of this many words is prose, whose meaning is searched if a model is on.
const MIN_PROSE_WORDS: usize = 3;
/// A model's guesses fall off quickly, so a page has only a few.
const DESCRIBED_LIMIT: usize = 8;

#[derive(Deserialize, JsonSchema)]
struct Args {
    query: String,
    #[schemars(range(min = 1, max = 1000))]
    limit: Option<usize>,
    kind: Option<String>,
    path: Option<String>,
}

/// What `kind` asks for.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Anything,
    Kind(Kind),
    Text,
}

struct Search {
    query: String,
    /// The most hits on a page, if the call says.
    limit: Option<usize>,
    found: Found,
    /// Where the query is written just so, if the symbols that were found only resemble it.
    exact_text: Hits,
    caveat: Option<String>,
}

/// Each list starts at its first hit, whatever the offset.
enum Found {
    Symbols(SymbolHits),
    /// No name matches, and these are a typo away.
    Nearest(SymbolHits),
    Text(TextHits),
    /// No name matches or is near, so the query was sought as text.
    TextInstead(TextHits),
    /// Nor is it found as text, and a model speaks for these.
    Described(Vec<Symbol>),
}

impl Run for Args {
    type Output = Lookup<Search>;

    fn question(&self) -> Option<&str> {
        let is_prose = self.query.split_whitespace().count() >= MIN_PROSE_WORDS;
        let wants_symbols = Wanted::parse(self.kind.as_deref()).is_ok_and(Wanted::is_definition);
        (is_prose && wants_symbols).then_some(&self.query)
    }

    fn run(&self, context: &Context) -> Result<Lookup<Search>> {
        let wanted = Wanted::parse(self.kind.as_deref())?;
        let filter = PathFilter::new(context.graph, self.path.as_slice());
        if let Some(reason) = lookup::unmatched_paths(context.graph, &filter) {
            return Ok(Lookup::Missed(Miss::Refused(reason)));
        }
        let mut found = self.find(context, wanted, &filter)?;
        let mut caveat = None;
        if let Found::TextInstead(text) = &found
            && (text.are_templates || text.hits.found.is_empty())
            && wanted.is_definition()
        {
            let advice = context.advice(&self.query, Some(&filter))?;
            let mut symbols = self.described(context, &advice)?;
            symbols.retain(|symbol| wanted.takes(symbol.kind) && filter.takes(&symbol.path));
            if !symbols.is_empty() {
                found = Found::Described(symbols);
            }
            caveat = advice.caveat;
        }
        let mut exact_text = Hits::default();
        if let Found::Symbols(hits) | Found::Nearest(hits) = &found
            && wanted == Wanted::Anything
            && context.offset == 0
            && !hits.symbols.iter().any(|symbol| self.spells(symbol))
        {
            exact_text = Retriever::new(context.graph).search_exact_text(&self.query, &filter)?;
        }
        Ok(Lookup::Found(Search {
            query: self.query.clone(),
            limit: self.limit,
            found,
            exact_text,
            caveat,
        }))
    }
}

impl Args {
    fn limit(&self) -> usize {
        self.limit.unwrap_or(DEFAULT_LIMIT)
    }

    /// Whether the query is the symbol's name, or a plain word of it. Text is searched only
    /// otherwise, since that reads every file.
    fn spells(&self, symbol: &Symbol) -> bool {
        let query = self.query.trim();
        if query.chars().all(char::is_alphanumeric) {
            return symbol.name.to_lowercase().contains(&query.to_lowercase());
        }
        symbol.full_title().ends_with(query)
    }

    /// The symbols that a model's advice leads to, best first.
    fn described(&self, context: &Context, advice: &Advice) -> Result<Vec<Symbol>> {
        if self.question().is_none() || advice.leads.is_empty() {
            let described = advice.described.iter();
            return Ok(described.map(|one| one.symbol.clone()).collect());
        }
        let retriever = Retriever::new(context.graph);
        let mut symbols = Vec::new();
        for passage in retriever.rank_with_leads(&self.query, &[], &advice.leads)? {
            if !passage.symbol.id.is_file() && !symbols.contains(&passage.symbol) {
                symbols.push(passage.symbol);
            }
        }
        Ok(symbols)
    }

    /// Tries looser and looser readings of the query, until one finds something.
    fn find(&self, context: &Context, wanted: Wanted, filter: &PathFilter) -> Result<Found> {
        let query = self.query.as_str();
        let retriever = Retriever::new(context.graph);
        let keep = |symbol: &Symbol| wanted.takes(symbol.kind) && filter.takes(&symbol.path);
        let page_end = context.offset.saturating_add(self.limit());
        let mut hits = match wanted {
            Wanted::Text => return Ok(Found::Text(retriever.search_text(query, filter)?)),
            Wanted::Kind(Kind::File) => retriever.find_files(query, filter),
            Wanted::Kind(_) | Wanted::Anything => retriever.find_symbols(query, page_end, &keep)?,
        };
        if let Some(request) = TypedRequest::parse(query)
            && hits.symbols.is_empty()
        {
            hits.symbols = context.graph.routes_for(&request)?;
            hits.symbols.retain(keep);
        }
        if hits.symbols.is_empty() && wanted == Wanted::Anything {
            let files = context.graph.files_ending_in(query);
            hits.symbols = files
                .iter()
                .map(|file| file.as_symbol())
                .filter(keep)
                .collect();
        }
        if !hits.symbols.is_empty() {
            return Ok(Found::Symbols(hits));
        }

        let page_end = context
            .offset
            .saturating_add(self.limit().min(NEAREST_LIMIT));
        let nearest = retriever.nearest(query, page_end.saturating_add(1), &keep)?;
        if !nearest.is_empty() {
            return Ok(Found::Nearest(SymbolHits::first(page_end, nearest)));
        }
        Ok(Found::TextInstead(retriever.search_text(query, filter)?))
    }
}

impl Wanted {
    fn parse(kind: Option<&str>) -> Result<Self> {
        let Some(label) = kind.map(str::to_lowercase) else {
            return Ok(Self::Anything);
        };
        if label == "text" {
            return Ok(Self::Text);
        }
        if let Some(kind) = Kind::from_label(&label) {
            return Ok(Self::Kind(kind));
        }
        let labels: Vec<_> = Kind::ALL.iter().map(|kind| kind.label()).collect();
        let labels = labels.join(", ");
        Err(Error::Usage(format!(
            "kind must be text or one of {labels}"
        )))
    }

    fn is_definition(self) -> bool {
        !matches!(self, Self::Text | Self::Kind(Kind::File))
    }

    fn takes(self, kind: Kind) -> bool {
        match self {
            Self::Anything | Self::Text => true,
            // People ask for a function and mean a method too.
            Self::Kind(Kind::Function) => kind.is_callable(),
            Self::Kind(Kind::Class) => matches!(kind, Kind::Class | Kind::Struct),
            Self::Kind(wanted) => kind == wanted,
        }
    }
}

impl Render for Search {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        if let Some(caveat) = &self.caveat {
            out.writer.note(caveat);
        }
        if let Some(heading) = self.heading() {
            out.writer.note(&heading);
        }
        if self.is_mistaken_regex() {
            out.writer
                .note("(query is no regular expression; cs_grep takes one)");
        }
        match &self.found {
            Found::Symbols(hits) | Found::Nearest(hits) => {
                write_symbols(out, hits, self.limit.unwrap_or(DEFAULT_LIMIT))?;
                write_exact_text(out, &self.exact_text)
            }
            Found::Text(text) | Found::TextInstead(text) => {
                write_text(out, &text.hits, self.limit.unwrap_or(usize::MAX))
            }
            Found::Described(symbols) => {
                let limit = self.limit.unwrap_or(DESCRIBED_LIMIT);
                lists::write(out, symbols, out.offset, limit, described_row)
            }
        }
    }
}

impl Search {
    /// Whether the query looks like a regular expression, and is nowhere to be found as it is.
    fn is_mistaken_regex(&self) -> bool {
        let is_found = match &self.found {
            Found::Symbols(hits) if hits.symbols.iter().all(|hit| hit.id.is_file()) => true,
            Found::Described(_) => false,
            Found::Symbols(_) | Found::Nearest(_) => !self.exact_text.found.is_empty(),
            Found::Text(text) | Found::TextInstead(text) => {
                !text.are_templates && !text.hits.found.is_empty()
            }
        };
        !is_found && pattern!(r"\S\|\S|\\[bdsw.(]|\.[*+]|^\^|\[\w-\w").is_match(&self.query)
    }

    /// Says so if the hits are not what was asked for, or if there are none.
    fn heading(&self) -> Option<String> {
        let query = shorten(&self.query, QUERY_CHARS);
        let heading = match &self.found {
            Found::Symbols(_) => return None,
            Found::Nearest(_) => format!("No symbol matches {query:?}. Nearest:"),
            Found::Described(_) => {
                "No name or text matches. Guesses by meaning (for a pasted message, use kind text):"
                    .to_owned()
            }
            Found::Text(text) | Found::TextInstead(text) if text.are_templates => {
                "No exact match. Closest, as a template:".to_owned()
            }
            Found::Text(text) if text.hits.found.is_empty() => {
                format!("No indexed file holds {query:?}. cs_index_status lists what is skipped.")
            }
            Found::Text(_) => return None,
            Found::TextInstead(text) if text.hits.found.is_empty() => {
                format!("No symbol matches {query:?}. Nor does any indexed text.")
            }
            Found::TextInstead(_) => format!("No symbol matches {query:?}. As text:"),
        };
        Some(heading)
    }
}

fn write_symbols(out: &mut Renderer, hits: &SymbolHits, limit: usize) -> Result<()> {
    let row = |_: &Renderer, symbol: &Symbol| Ok(Row::of(symbol, lists::with_signature(symbol)));
    if !hits.has_more {
        return lists::write(out, &hits.symbols, out.offset, limit, row);
    }
    // The search stopped early, so it is not known how many more there are.
    let next = lists::write_rows(out, &hits.symbols, out.offset, limit, row)?;
    out.writer.note(&format!("… more: offset={next}"));
    Ok(())
}

fn described_row(out: &Renderer, symbol: &Symbol) -> Result<Row> {
    let mut text = lists::with_signature(symbol);
    if let Some(summary) = out.models.summary(out.graph, symbol)? {
        text += &format!(" — {summary}");
    }
    Ok(Row::of(symbol, text))
}

fn write_text(out: &mut Renderer, hits: &Hits, limit: usize) -> Result<()> {
    hits::write_skipped(out, hits);
    let list = HitList {
        hits: &hits.found,
        context: 0,
        limit,
    };
    let shown = list.write(out)?;
    out.writer.items.extend(shown.iter().map(item));
    Ok(())
}

/// The offset belongs to the symbols, so more of the text takes another search.
fn write_exact_text(out: &mut Renderer, hits: &Hits) -> Result<()> {
    hits::write_skipped(out, hits);
    let total = hits.found.len();
    if total == 0 {
        return Ok(());
    }
    let shown = &hits.found[..total.min(EXACT_TEXT_LIMIT)];
    let rows = hits::rows::format(out, shown, &[], &hits::Context::default())?;
    if !out.writer.push(&format!("As exact text:\n{rows}")) {
        out.writer.note("It is exact text too: cs_grep finds it");
        return Ok(());
    }
    out.writer.items.extend(shown.iter().map(item));
    if shown.len() < total {
        out.writer.note(&format!("… cs_grep gives all {total}"));
    }
    Ok(())
}

fn item(hit: &Hit) -> Item {
    Item::new(&hit.symbol, hit.symbol.lines, Level::Card)
}
