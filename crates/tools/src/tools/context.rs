//! cs_get_context: a symbol, who uses it and what it uses.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_graph::{Dependencies, Extent, Graph, UseList, UseSite};
use sliver_model::{EdgeKind, Lines, Result, Symbol};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup},
    render::{
        Render, Renderer, block, dependencies, lists, notes,
        outline::{self, head},
        sites::SiteList,
        source::{self, Excerpt, Overflow, Shown},
        symbols::{self, Rest},
        uses::{UseSections, allowance},
    },
    reply::{Item, Level},
    snapshot::Context,
};

pub const TOOL: Tool = Tool {
    name: "cs_get_context",
    description: "A symbol's definition, uses and dependencies.",
    default_budget: Some(2000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

/// A body up to this size takes the place of the card.
const SHORT_LINES: u32 = 30;
const SHORT_BYTES: usize = 1400;

/// The tokens that each list takes in a default reply, if its text does not all fit.
struct Shares {
    callers: usize,
    references: usize,
}

/// Who asks about a function wants its callers, each with its text.
const FUNCTION_SHARES: Shares = Shares {
    callers: 900,
    references: 300,
};
/// Who asks about a type wants its members, and a rough idea of where it is used.
const TYPE_SHARES: Shares = Shares {
    callers: 160,
    references: 70,
};
const VALUE_SHARES: Shares = Shares {
    callers: 300,
    references: 300,
};
const DERIVED_SHARE: usize = 90;
const DOCS_SHARE: usize = 50;
const DEPENDENCIES_SHARE: usize = 90;
/// What the sure uses leave for the possible ones and for the lines that close the list.
const CLOSING_SHARE: usize = 300;

#[derive(Deserialize, JsonSchema)]
struct Args {
    symbol_name: String,
}

struct SymbolContext {
    symbol: Symbol,
    uses: UseList,
    /// The sure sites, in two parts.
    callers: Vec<UseSite>,
    references: Vec<UseSite>,
    dependencies: Dependencies,
    /// The offset of its first site. The lists of all the meanings are numbered through.
    start: usize,
}

/// What a name means: one symbol, or a few.
struct Meanings(Vec<SymbolContext>);

impl Run for Args {
    type Output = Lookup<Meanings>;

    fn run(&self, context: &Context) -> Result<Self::Output> {
        let graph = context.graph;
        let places = match lookup::places(graph, &self.symbol_name)? {
            Lookup::Found(places) => places,
            Lookup::Missed(miss) => return Ok(Lookup::Missed(miss)),
        };
        let mut meanings: Vec<SymbolContext> = Vec::new();
        for place in places {
            let start = meanings.last().map_or(0, |last| last.sections().end());
            meanings.push(SymbolContext::of(graph, place.enclosing(graph)?, start)?);
        }
        Ok(Lookup::Found(Meanings(meanings)))
    }
}

impl Render for Meanings {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        let meanings = &self.0;
        if out.offset > 0 {
            let begun = meanings.iter().rfind(|meaning| meaning.start <= out.offset);
            return begun.unwrap_or(&meanings[0]).sections().write_page(out);
        }
        if let [only] = &meanings[..] {
            return only.write_in_full(out);
        }
        out.writer.note(&format!("{} meanings", meanings.len()));
        let mut previous = None;
        for (index, meaning) in meanings.iter().enumerate() {
            let share = out.writer.room() / (meanings.len() - index);
            out.within(share, |out| meaning.write_briefly(out, previous))?;
            previous = Some(&meaning.uses);
        }
        Ok(())
    }
}

impl SymbolContext {
    fn of(graph: &Graph, symbol: Symbol, start: usize) -> Result<Self> {
        let uses = graph.use_list(&symbol, Extent::Itself)?;
        // For a function, being passed around is as good as being called. For a type, being named
        // is much less.
        let is_call = |site: &UseSite| symbol.kind.is_callable() || site.kind == EdgeKind::Calls;
        let (callers, references) = uses.sure.sites.iter().copied().partition(is_call);
        Ok(Self {
            dependencies: graph.dependencies(&symbol)?,
            symbol,
            uses,
            callers,
            references,
            start,
        })
    }

    /// The callers, and the other references.
    fn sure_lists(&self) -> [SiteList<'_>; 2] {
        let mut callers = SiteList::first("callers", &self.callers);
        callers.start = self.start;
        let title = if self.symbol.id.is_file() {
            "imported by"
        } else {
            "used by"
        };
        [callers, callers.next(title, &self.references)]
    }

    fn sections(&self) -> UseSections<'_> {
        UseSections::new(&self.symbol, &self.uses, &self.sure_lists())
    }

    fn write_in_full(&self, out: &mut Renderer) -> Result<()> {
        let symbol = &self.symbol;
        out.within(out.writer.room() * 2 / 3, |out| {
            write_definition(out, symbol)
        })?;
        notes::write(out, symbol)?;
        self.write_sure_uses(out)?;
        let room = out.writer.room();
        let for_dependencies = DEPENDENCIES_SHARE.min(room / 4);
        out.within(room - for_dependencies, |out| {
            self.sections().write_rest(out)
        })?;
        if out.is_budget_given {
            dependencies::write(out, &self.dependencies, Rest::ByBudget)?;
        } else {
            dependencies::write_briefly(out, &self.dependencies)?;
        }
        self.write_problem(out)
    }

    /// For one meaning among others: its signature and its uses.
    fn write_briefly(&self, out: &mut Renderer, previous: Option<&UseList>) -> Result<()> {
        let symbol = &self.symbol;
        out.writer.note(&lists::with_signature(symbol));
        out.writer
            .items
            .push(Item::new(symbol, symbol.lines, Level::Card));
        notes::write(out, symbol)?;
        self.write_sure_uses(out)?;
        self.sections().after(previous).write_rest(out)?;
        self.write_problem(out)
    }

    fn write_sure_uses(&self, out: &mut Renderer) -> Result<()> {
        let symbol = &self.symbol;
        let shares = shares(symbol);
        let [callers, references] = self.sure_lists();
        self.write_sites(out, callers, shares.callers)?;
        self.write_sites(out, references, shares.references)?;
        let sure = &self.uses.sure;
        let title = symbols::derived_title(symbol);
        out.within(allowance(out, DERIVED_SHARE), |out| {
            symbols::write(out, title, &sure.derived, Rest::ByBudget)
        })?;
        out.within(allowance(out, DOCS_SHARE), |out| {
            symbols::write_docs(out, &sure.docs)
        })
    }

    /// The text of a use spares a read, so it is kept while there is room. A type or a file is
    /// named too often for that.
    fn write_sites(&self, out: &mut Renderer, sites: SiteList, share: usize) -> Result<()> {
        let room = out.writer.room();
        let spare = room - CLOSING_SHARE.min(room / 3);
        let is_text_kept = !self.symbol.kind.is_class_like() && !self.symbol.id.is_file();
        if is_text_kept
            && !out.is_budget_given
            && out.within(spare, |out| sites.write_counting_tests(out))?
        {
            return Ok(());
        }
        if is_text_kept && out.within(spare, |out| sites.write_with_text(out))? {
            return Ok(());
        }
        out.within(allowance(out, share).min(spare), |out| sites.write(out))
    }

    fn write_problem(&self, out: &mut Renderer) -> Result<()> {
        if let Some(problem) = &out.graph.file(self.symbol.id.file())?.problem {
            out.writer.note(&format!(
                "(this file may be incomplete in the index: {problem})"
            ));
        }
        Ok(())
    }
}

fn shares(symbol: &Symbol) -> Shares {
    if symbol.kind.has_body() {
        FUNCTION_SHARES
    } else if symbol.kind.is_class_like() {
        TYPE_SHARES
    } else {
        VALUE_SHARES
    }
}

/// The body if it is short, else a pointer if the conversation holds it, else the card.
fn write_definition(out: &mut Renderer, symbol: &Symbol) -> Result<()> {
    if out.may_show_source && write_short_body(out, symbol)? {
        return Ok(());
    }
    if source::is_held(out, symbol)? {
        let pointer = format!("{} {}", symbol.title(), symbol.place());
        out.writer
            .hold(pointer, [Item::new(symbol, symbol.lines, Level::Source)], 0);
        out.ledger
            .note_withheld(out.graph.source(symbol.id.file())?.hash);
        return Ok(());
    }
    let rows = outline::card_rows(out, symbol)?;
    if block::write(out, symbol, Level::Card, "card", &head(symbol), &rows) < rows.len() {
        out.writer.note("  … cs_read has the rest");
    }
    Ok(())
}

fn write_short_body(out: &mut Renderer, symbol: &Symbol) -> Result<bool> {
    let text = out.graph.source(symbol.id.file())?;
    let is_short =
        |lines: Lines| lines.count() <= SHORT_LINES && text.slice(lines).len() <= SHORT_BYTES;
    if !is_short(symbol.lines) {
        return Ok(false);
    }
    let mut head = head(symbol);
    let mut lines = symbol.with_comment();
    // A long comment over a short body is better given as its summary.
    if !is_short(lines) {
        lines = symbol.lines;
        let summary = symbol.summary();
        if !summary.is_empty() {
            head = format!("{head}\n  {summary}");
        }
    }
    let excerpt = Excerpt {
        head: &head,
        subject: symbol,
        lines,
        level: Level::Source,
        overflow: Overflow::LeaveOut,
    };
    Ok(source::show(out, &excerpt)? == Shown::Whole)
}
