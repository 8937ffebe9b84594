//! Spring's router DSL: `router { "/api".nest { GET("/pets", handler::all) } }`.

use sliver_model::{
    Expr, TRAILING_LABEL,
    route_path::{self, METHODS},
    wiring::{Endpoint, PathPart, Router},
};
use sliver_resolve::{CallSite, ExprRef, Rule, Scan};

pub const RULE: Rule = Rule {
    libraries: &[
        "org.springframework.web.reactive.function.server",
        "org.springframework.web.servlet.function",
    ],
    read,
};

/// How many conditions may be joined with `and`.
const MAX_CONDITIONS: u32 = 8;

fn read(scan: &mut Scan) {
    for call in scan.calls_named(&METHODS) {
        let Some(around) = blocks_in_router(&call) else {
            continue;
        };
        let Some(handler) = call
            .args
            .at(1)
            .or(call.args.labelled(TRAILING_LABEL))
            .or(call.args.at(0))
        else {
            continue;
        };
        let mut path = match call.args.at(0) {
            Some(first) if !matches!(first.get(), Expr::Function(_)) => scan.text(first),
            _ => Some(String::new()),
        };
        for block in around.iter().filter(|block| block.name == "nest") {
            let prefix = block
                .receiver
                .and_then(|it| prefix_of(scan, block, it, MAX_CONDITIONS));
            path = prefix
                .zip(path)
                .map(|(prefix, path)| route_path::join(&prefix, &path));
        }
        let path = PathPart::of(path);
        let mut endpoint = Endpoint::new(call.place.line, Router::Root, Some(call.name), path);
        // A lambda is no symbol, so the function that holds it stands for it.
        let handler = referenced(handler).and_then(|name| scan.symbol(name));
        endpoint.handlers.push(handler.unwrap_or(call.place.from));
        scan.wiring.endpoints.push(endpoint);
    }
}

/// The calls whose lambdas lie between a call and its router, the innermost first.
fn blocks_in_router<'w>(call: &CallSite<'w>) -> Option<Vec<CallSite<'w>>> {
    let Expr::Search(search) = call.callee.get() else {
        return None;
    };
    let Expr::Tuple(receivers) = call.callee.at(search.implicit_receivers).get() else {
        return None;
    };
    let mut blocks = Vec::new();
    for &receiver in receivers {
        if let Expr::Given { function, .. } = *call.callee.at(receiver).get()
            && let Expr::Expected { call: outer, .. } = *call.callee.at(function).get()
            && let Some(block) = CallSite::of(call.callee.at(outer), call.place)
        {
            if matches!(block.name, "router" | "coRouter") {
                return Some(blocks);
            }
            blocks.push(block);
        }
    }
    None
}

/// The path that a condition asks for. It is `None` if that is made at run time.
fn prefix_of<'w>(
    scan: &mut Scan<'_, 'w>,
    nest: &CallSite<'w>,
    condition: ExprRef<'w>,
    conditions_left: u32,
) -> Option<String> {
    let Some(call) = CallSite::of(scan.origin(condition), nest.place) else {
        return scan.text(condition);
    };
    match call.name {
        "path" => scan.text(call.args.at(0)?),
        "accept" | "contentType" | "headers" | "queryParam" => Some(String::new()),
        "and" => {
            let left = conditions_left.checked_sub(1)?;
            let first = prefix_of(scan, nest, call.receiver?, left)?;
            Some(first + &prefix_of(scan, nest, call.args.at(0)?, left)?)
        }
        _ => None,
    }
}

/// The name in `handler::all`, which is extracted as a function that returns its result or its value.
fn referenced(function: ExprRef) -> Option<ExprRef> {
    let Expr::Function(signature) = function.get() else {
        return None;
    };
    match function.at(signature.returns).get() {
        Expr::FirstFound(results) => Some(function.at(*results.last()?)),
        _ => None,
    }
}
