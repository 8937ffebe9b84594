//! Dispatching a job runs its handler, and dispatching an event runs its listeners.

use sliver_model::{Expr, Kind};
use sliver_resolve::{CallSite, DefRef, ExprRef, Rule, Scan};

use super::{LARAVEL, actions, is_on_facade};

pub const RULE: Rule = Rule {
    libraries: LARAVEL,
    read,
};

const DISPATCHERS: &[&str] = &[
    "broadcast",
    "dispatch",
    "dispatchAfterResponse",
    "dispatchIf",
    "dispatchSync",
    "dispatchUnless",
    "dispatch_sync",
    "event",
];

fn read(scan: &mut Scan) {
    for def in scan.definitions() {
        let declared = def.get();
        if declared.kind == Kind::Field && declared.name == "listen" {
            listed_listeners(scan, def.value());
        } else if declared.kind == Kind::Method
            && scan.unit().path.contains("Listeners/")
            && (declared.name.starts_with("handle") || declared.name == "__invoke")
        {
            discovered_listener(scan, def);
        }
    }
    for call in scan.calls_named(&["listen"]) {
        if is_on_facade(scan, &call, "Event")
            && let (Some(event), Some(listener)) = (call.args.at(0), call.args.at(1))
        {
            listen(scan, event, listener);
        }
    }
    for call in scan.calls_named(DISPATCHERS) {
        dispatch(scan, &call);
    }
}

/// `Job::dispatch(…)`, or `dispatch(new Job)` on a bus or as a function.
fn dispatch<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let is_laravels = scan.definition(call.callee).is_none();
    let own_class = call.receiver.and_then(|on| scan.definition(on));
    let class = match own_class.filter(|class| class.get().kind == Kind::Class) {
        Some(class) if is_laravels => Some(class),
        _ => call.args.at(0).and_then(|sent| scan.class_of(sent)),
    };
    let Some(class) = class else {
        return;
    };
    // An application's own bus is trusted only with what is made for Laravel's.
    let bases = scan.library_bases(class);
    if !is_laravels && !bases.iter().any(|base| base.starts_with("Illuminate.")) {
        return;
    }
    match scan.method(class, "handle").and_then(DefRef::symbol) {
        Some(handler) => scan.runs(call.place, handler, "job"),
        None => scan.runs_every(call.place, &key(class), "event"),
    }
}

/// `$listen = [Event::class => [Listener::class]]`.
fn listed_listeners<'w>(scan: &mut Scan<'_, 'w>, table: ExprRef<'w>) {
    for pair in scan.items(table).unwrap_or_default() {
        if let Some(&[event, listeners]) = scan.items(pair).as_deref() {
            for listener in scan.items(listeners).unwrap_or_default() {
                listen(scan, event, listener);
            }
        }
    }
}

fn listen<'w>(scan: &mut Scan<'_, 'w>, event: ExprRef<'w>, listener: ExprRef<'w>) {
    let handler = match scan.items(listener).as_deref() {
        Some(&[class, name]) => scan
            .text(name)
            .and_then(|name| actions::method(scan, class, &name)),
        _ => actions::method(scan, listener, "handle"),
    };
    if let (Some(event), Some(handler)) = (scan.class_of(event), handler) {
        scan.provides(&key(event), handler);
    }
}

/// Laravel finds these by the type of their parameter.
fn discovered_listener<'w>(scan: &mut Scan<'_, 'w>, method: DefRef<'w>) {
    if let Expr::Function(signature) = method.value().get()
        && let Some(param) = signature.params.first()
        && let Some(event) = scan.class_of(method.expr(param.value))
        && let Some(handler) = method.symbol()
    {
        scan.provides(&key(event), handler);
    }
}

fn key(event: DefRef) -> String {
    format!("laravel event:{}#{}", event.unit.path, event.get().name)
}
