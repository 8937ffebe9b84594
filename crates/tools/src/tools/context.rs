//! cs_get_context: a symbol, who uses it and what it uses.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_graph::{Dependencies, Extent, Handlers, Settled, UseList, UseSite};
use sliver_model::{EdgeKind, Lines, Result, Symbol};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup},
    render::{
        Render, Renderer, block, dependencies, lists, notes,
        outline::{self, head},
        routes, settled,
        sites::SiteList,
        source::{self, Excerpt, Overflow, Shown},
        symbols::{self, Rest},
        uses::{UseSections, allowance},
    },
    reply::{Item, Level},
    snapshot::Context,
    wording::some_of,
};

pub const TOOL: Tool = Tool {
    name: "cs_get_context",
    description: "A symbol, its uses and dependencies.",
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
const MIDDLEWARE_NAMED: usize = 8;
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
    settled: Settled,
    /// The sure sites, in two parts.
    callers: Vec<UseSite>,
    references: Vec<UseSite>,
    dependencies: Dependencies,
    /// The routes that it handles, which are not among its callers.
    routes: Vec<Symbol>,
    /// What it runs, if it is a route.
    handlers: Handlers,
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
            let symbol = graph.definition_or_itself(&place.enclosing(graph)?)?;
            meanings.push(SymbolContext::of(context, symbol, start)?);
        }
        Ok(Lookup::Found(Meanings(meanings)))
    }
}

impl Render for Meanings {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        let meanings = &self.0;
        if out.offset > 0 {
            let begun = meanings.iter().rfind(|meaning| meaning.start <= out.offset);
            let meaning = begun.unwrap_or(&meanings[0]);
            settled::write(out, &meaning.settled);
            return meaning.sections().write_page(out);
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
    fn of(context: &Context, symbol: Symbol, start: usize) -> Result<Self> {
        let graph = context.graph;
        let mut uses = graph.use_list(&symbol, Extent::Itself)?;
        let settled = graph.settle(&symbol, &mut uses, &context.snapshot.language_servers)?;
        context.report_failure_of(&settled);
        // For a function, being passed around is as good as being called. For a type, being named
        // is much less.
        let is_call = |site: &UseSite| symbol.kind.is_callable() || site.kind == EdgeKind::Calls;
        let sites = uses.sure.sites.iter().filter(|site| !site.from.is_route());
        let (callers, references) = sites.copied().partition(is_call);
        let mut handlers = Handlers::default();
        if symbol.id.is_route() {
            handlers = graph.handlers(symbol.id)?;
        }
        // The reply about a route shows its handler, so it is the handler's needs that count.
        let shown = handlers.main.first().unwrap_or(&symbol);
        Ok(Self {
            dependencies: graph.dependencies(shown)?,
            routes: graph.routes_of(symbol.id)?,
            handlers,
            symbol,
            uses,
            settled,
            callers,
            references,
            start,
        })
    }

    /// The callers, and the other references.
    fn sure_lists(&self) -> [SiteList<'_>; 2] {
        let mut callers = SiteList::first("callers", &self.callers);
        if self.symbol.id.is_route() {
            callers.title = "requested by";
        }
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
            if symbol.id.is_route() {
                return self.write_route(out);
            }
            write_definition(out, symbol)
        })?;
        if let Some(stub) = out.graph.stub_of(symbol)? {
            let place = format!("{}:{}", stub.path, stub.lines.first);
            out.writer.note(&format!("declared in {place}"));
        }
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

    fn write_route(&self, out: &mut Renderer) -> Result<()> {
        let route = &self.symbol;
        let Some((handler, others)) = self.handlers.main.split_first() else {
            // A library handles it, so the line that declares it is all there is to see.
            write_definition(out, route)?;
            self.write_middleware(out);
            return Ok(());
        };
        out.writer.note(&head(route));
        out.writer
            .items
            .push(Item::new(route, route.lines, Level::Card));
        self.write_middleware(out);
        for other in others {
            out.writer.note(&format!("handled by {}", head(other)));
        }
        write_definition(out, handler)
    }

    fn write_middleware(&self, out: &mut Renderer) {
        let Handlers {
            middleware,
            effects,
            ..
        } = &self.handlers;
        for (label, symbols) in [("middleware", middleware), ("also runs", effects)] {
            let titles: Vec<_> = symbols.iter().map(Symbol::title).collect();
            if !titles.is_empty() {
                let titles = some_of(&titles, MIDDLEWARE_NAMED);
                out.writer.note(&format!("{label}: {titles}"));
            }
        }
    }

    /// For one meaning among others: its signature and its uses.
    fn write_briefly(&self, out: &mut Renderer, previous: Option<&UseList>) -> Result<()> {
        let symbol = &self.symbol;
        out.writer.note(&lists::with_signature(symbol));
        out.writer
            .items
            .push(Item::new(symbol, symbol.lines, Level::Card));
        for handler in &self.handlers.main {
            out.writer.note(&format!("handled by {}", head(handler)));
        }
        notes::write(out, symbol)?;
        self.write_sure_uses(out)?;
        self.sections().after(previous).write_rest(out)?;
        self.write_problem(out)
    }

    fn write_sure_uses(&self, out: &mut Renderer) -> Result<()> {
        let symbol = &self.symbol;
        let shares = shares(symbol);
        if let Some(line) = routes::line(out, &self.routes) {
            out.writer.note(&line);
        }
        settled::write(out, &self.settled);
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
