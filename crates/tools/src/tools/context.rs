//! cs_get_context: a symbol, who uses it and what it uses.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_model::{EdgeKind, Kind, Result, Symbol, SymbolId};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup},
    render::{
        Render, Renderer, block, notes,
        outline::{self, head},
        sites,
        source::{self, Shown},
    },
    reply::{Item, Level},
    snapshot::Context,
    wording::counted,
};

pub const TOOL: Tool = Tool {
    name: "cs_get_context",
    description: "A symbol's definition, callers and dependencies.",
    default_budget: Some(2000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

#[derive(Clone, Deserialize, JsonSchema)]
struct Args {
    symbol_name: String,
}

impl Run for Args {
    type Output = Self;

    fn run(&self, _: &Context) -> Result<Self> {
        Ok(self.clone())
    }
}

impl Render for Args {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        write(out, self)
    }
}

/// A body up to this size comes with the card, which it makes unnecessary.
const SHORT_LINES: u32 = 30;
const SHORT_BYTES: usize = 1400;
const IN_FULL: Option<&str> = Some("cs_blast_radius");

fn write(out: &mut Renderer, args: &Args) -> Result<()> {
    let symbol = match lookup::symbol(out.graph, &args.symbol_name)? {
        Lookup::Found(symbol) => symbol,
        Lookup::Missed(miss) => return miss.render(out),
    };
    let graph = out.graph;
    let mut users = graph.users(&symbol)?;
    let inside = graph.with_contents(&symbol)?;
    users
        .sites
        .retain(|site| symbol.kind.has_body() || !inside.contains(&site.from));
    graph.sort_sites(&mut users.sites);
    // For a function, being passed around is as good as being called. For a type, being named is much less.
    let (callers, references): (Vec<_>, Vec<_>) = users
        .sites
        .into_iter()
        .partition(|site| symbol.kind.is_callable() || site.kind == EdgeKind::Calls);
    if out.offset > 0 {
        return sites::sites(out, "callers", &callers, None);
    }
    out.within(out.writer.room() * 2 / 3, |out| definition(out, &symbol))?;
    notes::write(out, &symbol)?;

    // The default reply is sized to the question. A budget that was asked for is there to be used.
    let (room, is_roomy) = (out.writer.room(), out.is_budget_given);
    let share = |usual: usize| if is_roomy { room * usual / 1000 } else { usual };
    out.within(
        share(if symbol.kind.has_body() { 650 } else { 160 }),
        |out| sites::sites(out, "callers", &callers, None),
    )?;
    let title = if symbol.id.is_file() {
        "imported by"
    } else {
        "used by"
    };
    out.within(
        share(if callers.is_empty() && !symbol.kind.is_class_like() {
            300
        } else {
            70
        }),
        |out| sites::sites(out, title, &references, IN_FULL),
    )?;
    out.within(share(90), |out| {
        sites::symbols(out, heirs_title(&symbol), &users.heirs, IN_FULL)
    })?;
    sites::completeness(
        out,
        &symbol,
        !callers.is_empty() || !references.is_empty() || !users.heirs.is_empty(),
    )?;
    out.within(
        share(if symbol.kind.has_body() { 200 } else { 90 }),
        |out| dependencies(out, &symbol, IN_FULL),
    )?;
    users.docs.extend(graph.mentions(&symbol)?);
    out.within(share(50), |out| {
        sites::symbols(
            out,
            "docs",
            &users.docs.iter().map(|site| site.from).collect::<Vec<_>>(),
            IN_FULL,
        )
    })?;
    if let Some(problem) = &graph.file(symbol.id.file())?.problem {
        out.writer.push(&format!(
            "(this file may be incomplete in the index: {problem})"
        ));
    }
    Ok(())
}

fn definition(out: &mut Renderer, symbol: &Symbol) -> Result<()> {
    let source = out.graph.source(symbol.id.file())?;
    let is_short = |lines: sliver_model::Lines| {
        lines.count() <= SHORT_LINES && source.slice(lines).len() <= SHORT_BYTES
    };
    // A long comment over a short body is better given as its summary.
    if let Some(lines) = [symbol.with_comment(), symbol.lines]
        .into_iter()
        .find(|&lines| out.may_show_source && is_short(lines))
    {
        let summary = Some(symbol.summary())
            .filter(|summary| lines != symbol.with_comment() && !summary.is_empty());
        let head = head(symbol)
            + &summary
                .map(|summary| format!("\n  {summary}"))
                .unwrap_or_default();
        if source::write(out, &head, symbol, lines, Level::Source, false)? == Shown::Whole {
            return Ok(());
        }
    }
    if source::is_held(out, symbol)? {
        out.writer.hold(
            format!("{} {}", symbol.title(), symbol.place()),
            [Item::new(symbol, symbol.lines, Level::Source)],
            0,
        );
        out.ledger.note_withheld(source.hash);
        return Ok(());
    }
    let rows = outline::card_rows(out, symbol)?;
    if block::write(out, symbol, Level::Card, "card", &head(symbol), &rows) < rows.len() {
        out.writer.note("  … cs_read has the rest");
    }
    Ok(())
}

pub fn heirs_title(symbol: &Symbol) -> &'static str {
    if symbol.kind.is_class_like() || symbol.kind == Kind::Type || symbol.id.is_file() {
        "subtypes"
    } else {
        "overridden by"
    }
}

/// Lists what a symbol uses, and gives those that a walk should follow.
pub fn dependencies(
    out: &mut Renderer,
    symbol: &Symbol,
    more: Option<&str>,
) -> Result<Vec<SymbolId>> {
    let (mut used, mut overridden) = (Vec::new(), Vec::new());
    for edge in out.graph.uses(symbol)? {
        let is_telling = match edge.kind {
            EdgeKind::Overrides => {
                overridden.extend((edge.from == symbol.id).then_some(edge.to));
                false
            }
            _ if symbol.id.is_file() => {
                matches!(edge.kind, EdgeKind::Imports | EdgeKind::Documents)
            }
            // A field or a variant goes with its type, which is listed.
            EdgeKind::References => !matches!(
                out.graph.symbol(edge.to)?.kind,
                Kind::Field | Kind::Property | Kind::Variant
            ),
            _ => true,
        };
        used.extend(is_telling.then_some(edge.to));
    }
    sites::symbols(out, "overrides", &overridden, IN_FULL)?;
    sites::symbols(out, "dependencies", &used, more)?;
    let unresolved = out
        .graph
        .unresolved_within(symbol)?
        .iter()
        .filter(|site| {
            site.is_unknown()
                && site.kind == EdgeKind::Calls
                && site.form == sliver_model::NameForm::Member
        })
        .count();
    if unresolved > 0 && symbol.kind.has_body() {
        out.writer
            .note(&format!("  {} not resolved", counted(unresolved, "call")));
    }
    Ok(used)
}
