//! The calls on a class that run a method of one of its instances: jobs and mailers.

use sliver_model::Expr;
use sliver_resolve::{CallSite, DefRef, Rule, Scan};

use super::LIBRARIES;

pub const RULE: Rule = Rule {
    libraries: LIBRARIES,
    read,
};

/// Those of Active Job, and those of Sidekiq.
const STARTERS: &[&str] = &[
    "perform_later",
    "perform_now",
    "perform_async",
    "perform_at",
    "perform_in",
    "perform_bulk",
];

fn read(scan: &mut Scan) {
    for call in scan.calls() {
        let Some(class) = named_class(scan, call) else {
            continue;
        };
        let (method, rule) = if STARTERS.contains(&call.name) {
            ("perform", "job")
        } else if is_mailer(scan, class) {
            (call.name, "mailer")
        } else {
            continue;
        };
        if let Some(method) = scan.member(class, method).and_then(DefRef::symbol) {
            scan.runs(call.place, method, rule);
        }
    }
}

/// The class that a call is made on, with or without `.set(…)` or `.with(…)` between them.
fn named_class<'w>(scan: &mut Scan<'_, 'w>, call: CallSite<'w>) -> Option<DefRef<'w>> {
    let mut receiver = call.receiver?;
    if let Some(inner) = CallSite::of(receiver, call.place)
        && matches!(inner.name, "set" | "with")
    {
        receiver = inner.receiver?;
    }
    let is_constant = matches!(receiver.get(), Expr::Global(..) | Expr::FirstFound(_));
    if is_constant || STARTERS.contains(&call.name) {
        scan.class_of(receiver)
    } else {
        None
    }
}

fn is_mailer<'w>(scan: &mut Scan<'_, 'w>, class: DefRef<'w>) -> bool {
    let bases = scan.library_bases(class);
    bases.iter().any(|base| base == "ActionMailer.Base")
}
