//! The rules of Laravel, one subject in each file.

mod actions;
mod events;
mod requests;
mod resources;
mod routes;
mod views;

use sliver_resolve::{CallSite, Rule, Scan};

pub static RULES: &[Rule] = &[routes::RULE, requests::RULE, views::RULE, events::RULE];

const LARAVEL: &[&str] = &["Illuminate"];

/// Whether a call is of one of Laravel's global functions, and not of a method or a namesake.
fn is_helper<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> bool {
    scan.library_path(call.callee)
        .is_some_and(|path| path == format!("Laravel.{}", call.name))
}

/// Whether a call is made on this facade, by its own name or by its global alias.
fn is_on_facade<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>, facade: &str) -> bool {
    call.receiver.is_some_and(|receiver| {
        scan.written_name(receiver) == Some(facade) && scan.definition(receiver).is_none()
    })
}

/// Routes' names are joined by colons, where Laravel has dots.
fn route_name(written: &str) -> String {
    written.replace('.', ":")
}
