//! cs_get_context: a symbol, who uses it and what it uses.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_graph::{Dependencies, Extent, UseList, UseSite};
use sliver_model::{EdgeKind, Lines, Result, Symbol};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup},
    render::{
        Render, Renderer, block, dependencies, notes,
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
    description: "A symbol's definition, callers and dependencies.",
    default_budget: Some(2000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

/// A body up to this size takes the place of the card.
const SHORT_LINES: u32 = 30;
const SHORT_BYTES: usize = 1400;

/// The tokens that each list takes in a default reply.
struct Shares {
    callers: usize,
    references: usize,
    dependencies: usize,
}

/// Who asks about a function wants its callers, each with its text.
const FUNCTION_SHARES: Shares = Shares {
    callers: 900,
    references: 300,
    dependencies: 200,
};
/// Who asks about a type wants its members, and a rough idea of where it is used.
const TYPE_SHARES: Shares = Shares {
    callers: 160,
    references: 70,
    dependencies: 90,
};
const VALUE_SHARES: Shares = Shares {
    callers: 300,
    references: 300,
    dependencies: 90,
};
const DERIVED_SHARE: usize = 90;
const DOCS_SHARE: usize = 50;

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
}

impl Run for Args {
    type Output = Lookup<SymbolContext>;

    fn run(&self, context: &Context) -> Result<Self::Output> {
        let graph = context.graph;
        let symbol = match lookup::symbol(graph, &self.symbol_name)? {
            Lookup::Found(symbol) => symbol,
            Lookup::Missed(miss) => return Ok(Lookup::Missed(miss)),
        };
        let uses = graph.use_list(&symbol, Extent::Itself)?;
        // For a function, being passed around is as good as being called. For a type, being named
        // is much less.
        let is_call = |site: &UseSite| symbol.kind.is_callable() || site.kind == EdgeKind::Calls;
        let (callers, references) = uses.sure.sites.iter().copied().partition(is_call);
        let dependencies = graph.dependencies(&symbol)?;
        Ok(Lookup::Found(SymbolContext {
            symbol,
            uses,
            callers,
            references,
            dependencies,
        }))
    }
}

impl Render for SymbolContext {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        let symbol = &self.symbol;
        let callers = SiteList::first("callers", &self.callers);
        let title = if symbol.id.is_file() {
            "imported by"
        } else {
            "used by"
        };
        let references = callers.next(title, &self.references);
        let sections = UseSections::new(symbol, &self.uses, &[callers, references]);
        if out.offset > 0 {
            return sections.write_page(out);
        }
        out.within(out.writer.room() * 2 / 3, |out| {
            write_definition(out, symbol)
        })?;
        notes::write(out, symbol)?;

        let shares = shares(symbol);
        let sure = &self.uses.sure;
        out.within(allowance(out, shares.callers), |out| callers.write(out))?;
        out.within(allowance(out, shares.references), |out| {
            references.write(out)
        })?;
        out.within(allowance(out, DERIVED_SHARE), |out| {
            symbols::write(
                out,
                symbols::derived_title(symbol),
                &sure.derived,
                Rest::ByBudget,
            )
        })?;
        out.within(allowance(out, DOCS_SHARE), |out| {
            symbols::write_docs(out, &sure.docs)
        })?;
        let room = out.writer.room();
        let for_dependencies = shares.dependencies.min(room / 4);
        out.within(room - for_dependencies, |out| sections.write_rest(out))?;
        out.within(allowance(out, shares.dependencies), |out| {
            dependencies::write(out, &self.dependencies, Rest::ByBudget)
        })?;
        if let Some(problem) = &out.graph.file(symbol.id.file())?.problem {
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
