//! Nest's microservices: a client's `send` or `emit` runs the methods that take its pattern.

use sliver_resolve::{ExprRef, Rule, Scan};

const LIBRARY: &str = "@nestjs/microservices";

pub const RULE: Rule = Rule {
    libraries: &[LIBRARY],
    read,
};

fn read(scan: &mut Scan) {
    for decoration in scan.decorations_named(&["EventPattern", "MessagePattern"]) {
        if let Some(pattern) = pattern_of(scan, decoration.args.at(0))
            && let Some(handler) = decoration.def.symbol()
        {
            scan.provides(&key(&pattern), handler);
        }
    }
    for call in scan.calls_named(&["emit", "send"]) {
        if let Some(pattern) = pattern_of(scan, call.args.at(0))
            && scan.is_from(call.callee, LIBRARY)
        {
            scan.runs_every(call.place, &key(&pattern), &format!("message {pattern}"));
        }
    }
}

fn key(pattern: &str) -> String {
    format!("message:{pattern}")
}

/// Reads `"sum"` or `{ cmd: "sum" }`.
fn pattern_of<'w>(scan: &mut Scan<'_, 'w>, written: Option<ExprRef<'w>>) -> Option<String> {
    let written = written?;
    let name = scan.field(written, "cmd").unwrap_or(written);
    scan.text(name)
}
