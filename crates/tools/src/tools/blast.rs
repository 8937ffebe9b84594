//! cs_blast_radius: what a change reaches, hop by hop; or the call paths between two symbols.

use sliver_graph::{Direction, Hop, is_test};
use sliver_model::{Kind, Result, Symbol, SymbolId};

use super::context::{dependencies, heirs_title};
use crate::{Item, Level, call::Call, outline::head};

const BY_BUDGET: Option<&str> = Some("raise budget");

pub fn run(call: &mut Call) -> Result<()> {
    let Some(symbol) = call.one_symbol(call.args.text("symbol_name").unwrap_or_default())? else {
        return Ok(());
    };
    if let Some(to) = call.args.text("to") {
        return call
            .one_symbol(to)?
            .map_or(Ok(()), |to| paths(call, &symbol, &to));
    }
    let (depth, direction) = (
        call.args.number("max_depth").unwrap_or(2) as u32,
        call.args.text("direction").unwrap_or("both"),
    );
    call.page.push(&head(&symbol));
    call.page
        .items
        .push(Item::new(&symbol, symbol.lines, Level::Card));
    if direction != "dependencies" {
        let room = call.page.room();
        call.within(
            if direction == "both" {
                room * 4 / 5
            } else {
                room
            },
            |call| dependents(call, &symbol, depth),
        )?;
    }
    if direction == "dependencies" || direction == "both" && call.offset() == 0 {
        let first = dependencies(call, &symbol, BY_BUDGET.filter(|_| direction == "both"))?;
        if first.is_empty() {
            call.page.note("no dependencies in this repository");
        }
        let (hops, is_too_wide) =
            call.graph
                .spread(&symbol, first, Direction::Dependencies, depth)?;
        later_hops(call, "dependencies", &hops, is_too_wide)?;
    }
    Ok(())
}

fn dependents(call: &mut Call, symbol: &Symbol, depth: u32) -> Result<()> {
    let graph = call.graph;
    let users = graph.users_of_whole(symbol)?;
    let first = users
        .sites
        .iter()
        .map(|site| site.from)
        .chain(
            users
                .heirs
                .iter()
                .copied()
                .filter(|_| !symbol.kind.has_body()),
        )
        .collect();
    let (mut hops, is_too_wide) = graph.spread(symbol, first, Direction::Dependents, depth)?;
    let mut tests = Vec::new();
    for &id in hops.iter().flatten() {
        let file = graph.file(id.file())?;
        if file.language == sliver_model::Language::Rust || is_test(&file.as_symbol()) {
            tests.extend(Some(graph.symbol(id)?).filter(is_test));
        }
    }
    let test_ids: rustc_hash::FxHashSet<_> = tests.iter().map(|test| test.id).collect();
    hops.iter_mut()
        .for_each(|hop| hop.retain(|id| !test_ids.contains(id)));
    let direct: Vec<_> = users
        .sites
        .iter()
        .filter(|site| !test_ids.contains(&site.from))
        .cloned()
        .collect();
    if call.offset() > 0 {
        return call.sites("dependents", &direct, None);
    }
    let room = call.page.room();
    call.within(room * 3 / 5, |call| call.sites("dependents", &direct, None))?;
    call.within(room / 8, |call| {
        call.symbols(heirs_title(symbol), &users.heirs, BY_BUDGET)
    })?;
    call.completeness(symbol, !users.sites.is_empty() || !users.heirs.is_empty())?;
    call.within(call.page.room() * 2 / 3, |call| {
        later_hops(call, "dependents", &hops, is_too_wide)
    })?;
    call.within(call.page.room() * 2 / 3, |call| {
        call.tests(&[&symbol.path], &tests)
    })?;
    call.symbols(
        "docs",
        &users.docs.iter().map(|site| site.from).collect::<Vec<_>>(),
        BY_BUDGET,
    )
}

fn later_hops(
    call: &mut Call,
    title: &str,
    hops: &[Vec<SymbolId>],
    is_too_wide: bool,
) -> Result<()> {
    for (index, hop) in hops.iter().enumerate().skip(1) {
        call.symbols(&format!("{title} at hop {}", index + 1), hop, BY_BUDGET)?;
    }
    if is_too_wide {
        call.page.note(&format!(
            "hop {} is too wide to follow; ask about one of its symbols",
            hops.len()
        ));
    }
    Ok(())
}

fn paths(call: &mut Call, from: &Symbol, to: &Symbol) -> Result<()> {
    let mut paths = call.graph.call_paths(from, to)?;
    if paths.is_empty() {
        paths = call.graph.call_paths(to, from)?;
        let reverse = if paths.is_empty() {
            "Unresolved calls are not followed."
        } else {
            "The other way round:"
        };
        call.page.note(&format!(
            "No call path from {} to {}. {reverse}",
            from.title(),
            to.title()
        ));
    }
    for (index, path) in paths.iter().enumerate() {
        // A later path is given from where it leaves the first.
        let is_shared =
            |(hop, first): &(&Hop, &Hop)| index > 0 && (hop.from, hop.to) == (first.from, first.to);
        let shared = path.iter().zip(&paths[0]).take_while(is_shared).count();
        let start = call.graph.symbol(path[shared].from)?;
        let mut rows = vec![format!(
            "{}from {}",
            if index == 0 { "path " } else { "or " },
            start.title()
        )];
        for hop in &path[shared..] {
            let (caller, callee) = (call.graph.symbol(hop.from)?, call.graph.symbol(hop.to)?);
            rows.push(match hop.line {
                Some(line) => format!("  {}:{line} calls {}", caller.path, callee.title()),
                None if callee.kind == Kind::Constructor => {
                    format!(
                        "  {}:{} runs {}",
                        callee.path,
                        callee.lines.first,
                        callee.title()
                    )
                }
                None => format!(
                    "  {}:{} overridden by {}",
                    callee.path,
                    callee.lines.first,
                    callee.title()
                ),
            });
        }
        if !call.page.push(&rows.join("\n")) {
            call.page
                .note(&format!("… a path of {} hops: raise budget", path.len()));
            break;
        }
    }
    Ok(())
}
