//! The signals of Django and blinker: a `send` runs the receivers of its signal.

use sliver_model::{Kind, SymbolId, wiring::Place};
use sliver_resolve::{CallSite, DefRef, ExprRef, Rule, Scan, is_within};

use super::{
    django::models,
    library_names::{LibraryNames, last_name, library_paths},
};

pub const RULE: Rule = Rule {
    libraries: &["django", "blinker", "flask"],
    read,
};

const RECEIVER: LibraryNames = LibraryNames {
    packages: &["django"],
    names: &["receiver"],
};
const SIGNAL_MAKERS: LibraryNames = LibraryNames {
    packages: &["django", "blinker", "flask"],
    names: &["Signal", "ModelSignal", "NamedSignal", "signal"],
};

struct Signal {
    name: String,
    /// The same in every file.
    key: String,
}

/// Which sender some receivers ask for.
#[derive(Clone, Copy)]
pub enum Sender<'w> {
    /// They ask for none.
    Any,
    Class(DefRef<'w>),
    /// The model of users that Django comes with.
    DefaultUser,
    /// They ask for one, whichever it is.
    Some,
}

/// The key of the receivers of a signal of Django's own.
pub fn library_key(signal: &str, sender: Sender) -> String {
    with_sender(&format!("signal:{signal}"), sender)
}

fn with_sender(key: &str, sender: Sender) -> String {
    match sender {
        Sender::Any => key.to_owned(),
        Sender::Class(class) => format!("{key} from {}#{}", class.unit.path, class.get().qualified),
        Sender::DefaultUser => format!("{key} from the default user"),
        Sender::Some => format!("{key} from some sender"),
    }
}

fn read(scan: &mut Scan) {
    for decoration in scan.decorations_named(&["receiver", "connect", "connect_via"]) {
        let signals = match decoration.args.get(0, "signal") {
            Some(signals) if RECEIVER.has(scan, decoration.callee) => {
                scan.items(signals).unwrap_or_else(|| vec![signals])
            }
            _ => decoration.receiver.into_iter().collect(),
        };
        for signal in signals {
            let sender = decoration.args.labelled("sender");
            connect(scan, signal, sender, decoration.def.symbol());
        }
    }
    for call in scan.calls_named(&["connect"]) {
        if let (Some(signal), Some(receiver)) = (call.receiver, call.args.get(0, "receiver")) {
            let receiver = scan.symbol(receiver);
            connect(scan, signal, call.args.get(1, "sender"), receiver);
        }
    }
    for call in scan.calls_named(&["send", "send_robust", "asend", "asend_robust", "send_async"]) {
        send(scan, &call);
    }
}

fn connect<'w>(
    scan: &mut Scan<'_, 'w>,
    signal: ExprRef<'w>,
    sender: Option<ExprRef<'w>>,
    receiver: Option<SymbolId>,
) {
    let (Some(receiver), Some(signal)) = (receiver, signal_of(scan, signal)) else {
        return;
    };
    let Some(sender) = sender else {
        scan.provides(&signal.key, receiver);
        return;
    };
    scan.provides(&with_sender(&signal.key, Sender::Some), receiver);
    if let Some(class) = scan
        .class_of(sender)
        .or_else(|| models::named_in_string(scan, sender))
    {
        scan.provides(&with_sender(&signal.key, Sender::Class(class)), receiver);
    } else if models::is_default_user(scan, sender) {
        scan.provides(&with_sender(&signal.key, Sender::DefaultUser), receiver);
    }
}

fn send<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let Some(signal) = call.receiver.and_then(|signal| signal_of(scan, signal)) else {
        return;
    };
    let sender = call.args.get(0, "sender");
    let class = sender.and_then(|sender| named_class(scan, sender));
    run_receivers(scan, call.place, &signal, class);
}

fn run_receivers(scan: &mut Scan, place: Place, signal: &Signal, sender: Option<DefRef>) {
    scan.runs_every(place, &signal.key, &signal.name);
    if let Some(class) = sender {
        let key = with_sender(&signal.key, Sender::Class(class));
        scan.runs_every(place, &key, &signal.name);
    } else if !models::SIGNALS.contains(&signal.name.as_str()) {
        // Nearly every receiver of a model's signal has its own sender, so that would reach too many.
        let key = with_sender(&signal.key, Sender::Some);
        scan.runs_every(place, &key, &signal.name);
    }
}

/// `self.__class__` does not count, since it may be a subclass.
fn named_class<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Option<DefRef<'w>> {
    let class = scan.definition(expr)?;
    let origin = scan.origin(expr);
    let is_named = scan.written_name(origin) == Some(class.get().name.as_str());
    (is_named && class.get().kind == Kind::Class).then_some(class)
}

fn signal_of<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Option<Signal> {
    let paths = library_paths(scan, expr);
    if let Some(variable) = scan.definition(expr) {
        if !paths.iter().any(|path| SIGNAL_MAKERS.has_path(path)) {
            return None;
        }
        return Some(Signal {
            name: variable.get().name.to_string(),
            key: format!("signal:{}#{}", variable.unit.path, variable.get().qualified),
        });
    }
    let path = paths.first()?;
    let name = last_name(path);
    let is_of_django = is_within(path, "django") && path.contains(".signals.");
    is_of_django.then(|| Signal {
        name: name.to_owned(),
        key: library_key(name, Sender::Any),
    })
}
