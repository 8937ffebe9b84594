//! cs_get_context: a symbol, who uses it and what it uses.

use sliver_model::{EdgeKind, Kind, Result, Symbol, SymbolId};

use crate::{Item, Level, call::Call, counted, outline::head, source::Shown};

/// A body up to this size comes with the card, which it makes unnecessary.
const SHORT_LINES: u32 = 30;
const SHORT_BYTES: usize = 1400;
const IN_FULL: Option<&str> = Some("cs_blast_radius");

pub fn run(call: &mut Call) -> Result<()> {
    let Some(symbol) = call.one_symbol(call.args.text("symbol_name").unwrap_or_default())? else {
        return Ok(());
    };
    let graph = call.graph;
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
    if call.offset() > 0 {
        return call.sites("callers", &callers, None);
    }
    call.within(call.page.room() * 2 / 3, |call| definition(call, &symbol))?;
    call.notes(&symbol)?;

    // The default reply is sized to the question. A budget that was asked for is there to be used.
    let (room, is_roomy) = (call.page.room(), call.args.number("budget").is_some());
    let share = |usual: usize| if is_roomy { room * usual / 1000 } else { usual };
    call.within(
        share(if symbol.kind.has_body() { 650 } else { 160 }),
        |call| call.sites("callers", &callers, None),
    )?;
    let title = if symbol.id.is_file() {
        "imported by"
    } else {
        "used by"
    };
    call.within(
        share(if callers.is_empty() && !symbol.kind.is_class_like() {
            300
        } else {
            70
        }),
        |call| call.sites(title, &references, IN_FULL),
    )?;
    call.within(share(90), |call| {
        call.symbols(heirs_title(&symbol), &users.heirs, IN_FULL)
    })?;
    call.completeness(
        &symbol,
        !callers.is_empty() || !references.is_empty() || !users.heirs.is_empty(),
    )?;
    call.within(
        share(if symbol.kind.has_body() { 200 } else { 90 }),
        |call| dependencies(call, &symbol, IN_FULL),
    )?;
    users.docs.extend(graph.mentions(&symbol)?);
    call.within(share(50), |call| {
        call.symbols(
            "docs",
            &users.docs.iter().map(|site| site.from).collect::<Vec<_>>(),
            IN_FULL,
        )
    })?;
    if let Some(problem) = &graph.file(symbol.id.file())?.problem {
        call.page.push(&format!(
            "(this file may be incomplete in the index: {problem})"
        ));
    }
    Ok(())
}

fn definition(call: &mut Call, symbol: &Symbol) -> Result<()> {
    let source = call.graph.source(symbol.id.file())?;
    let is_short = |lines: sliver_model::Lines| {
        lines.count() <= SHORT_LINES && source.slice(lines).len() <= SHORT_BYTES
    };
    // A long comment over a short body is better given as its summary.
    if let Some(lines) = [symbol.with_comment(), symbol.lines]
        .into_iter()
        .find(|&lines| call.may_show_source && is_short(lines))
    {
        let summary = Some(symbol.summary())
            .filter(|summary| lines != symbol.with_comment() && !summary.is_empty());
        let head = head(symbol)
            + &summary
                .map(|summary| format!("\n  {summary}"))
                .unwrap_or_default();
        if call.source(&head, symbol, lines, Level::Source, false)? == Shown::Whole {
            return Ok(());
        }
    }
    if call.holds_source(symbol)? {
        call.page.hold(
            format!("{} {}", symbol.title(), symbol.place()),
            [Item::new(symbol, symbol.lines, Level::Source)],
            0,
        );
        call.ledger.note_withheld(source.hash);
        return Ok(());
    }
    let rows = call.card_rows(symbol)?;
    if call.block(symbol, Level::Card, "card", &head(symbol), &rows) < rows.len() {
        call.page.note("  … cs_read has the rest");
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
pub fn dependencies(call: &mut Call, symbol: &Symbol, more: Option<&str>) -> Result<Vec<SymbolId>> {
    let (mut used, mut overridden) = (Vec::new(), Vec::new());
    for edge in call.graph.uses(symbol)? {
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
                call.graph.symbol(edge.to)?.kind,
                Kind::Field | Kind::Property | Kind::Variant
            ),
            _ => true,
        };
        used.extend(is_telling.then_some(edge.to));
    }
    call.symbols("overrides", &overridden, IN_FULL)?;
    call.symbols("dependencies", &used, more)?;
    let unresolved = call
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
        call.page
            .note(&format!("  {} not resolved", counted(unresolved, "call")));
    }
    Ok(used)
}
