//! Django's models: their names in strings (`"dcim.Site"`), and the signals that a write sends.
//!
//! A write leads to the receivers from the last of the repository's code that it runs. So a model's
//! own `save` stands between its callers and its receivers, which keeps their lists of callers short.

use sliver_model::{
    Expr, Kind,
    wiring::{Effect, Place},
};
use sliver_resolve::{CallSite, DefRef, ExprRef, Rule, Scan, is_within};

use crate::python::frameworks::{
    dotted_names,
    library_names::LibraryNames,
    signals::{self, Sender},
};

pub const RULE: Rule = Rule {
    libraries: &["django"],
    read,
};

pub const SIGNALS: [&str; 4] = ["pre_save", "post_save", "pre_delete", "post_delete"];

const RELATIONS: LibraryNames = LibraryNames {
    packages: &["django"],
    names: &["ForeignKey", "OneToOneField", "ManyToManyField"],
};
const CREATING_CALLS: [&str; 8] = [
    "create",
    "create_user",
    "create_superuser",
    "get_or_create",
    "update_or_create",
    "acreate",
    "aget_or_create",
    "aupdate_or_create",
];
/// No query is chained longer than this.
const MAX_CHAIN: usize = 32;

#[derive(Clone, Copy)]
pub enum Write {
    Save,
    Delete,
}

impl Write {
    fn method(self) -> &'static str {
        match self {
            Self::Save => "save",
            Self::Delete => "delete",
        }
    }

    /// The receivers of its signals that ask for this sender.
    fn receivers(self, sender: Sender) -> Vec<Effect> {
        let sent = SIGNALS.iter().filter(|name| name.ends_with(self.method()));
        sent.map(|name| Effect::key(&signals::library_key(name, sender), name))
            .collect()
    }

    /// With those that take any sender.
    fn all_receivers(self, sender: Sender) -> Vec<Effect> {
        [self.receivers(sender), self.receivers(Sender::Any)].concat()
    }
}

fn read(scan: &mut Scan) {
    read_models(scan);
    read_names(scan);
    for call in scan.calls() {
        let effects = match call.name {
            "save" | "asave" => effects_of_method(scan, &call, Write::Save),
            "delete" | "adelete" => effects_of_method(scan, &call, Write::Delete),
            name if CREATING_CALLS.contains(&name) => effects_of_creation(scan, &call),
            _ => None,
        };
        scan.causes(call.place, effects.unwrap_or_default());
    }
}

/// What writing an instance of a model runs first.
pub fn effects<'w>(scan: &mut Scan<'_, 'w>, model: DefRef<'w>, write: Write) -> Vec<Effect> {
    let mut effects = receivers_for_caller(scan, model, write);
    if let Some(method) = scan.member(model, write.method()).and_then(DefRef::symbol) {
        effects.push(Effect::symbol(method, "model"));
    }
    effects
}

/// The receivers that no override of the repository's leads to.
fn receivers_for_caller<'w>(
    scan: &mut Scan<'_, 'w>,
    model: DefRef<'w>,
    write: Write,
) -> Vec<Effect> {
    let method = scan.member(model, write.method());
    if method.and_then(DefRef::parent) == Some(model) {
        return Vec::new();
    }
    receivers_before(scan, method, model, write)
}

/// The receivers that the inherited method which runs next does not lead to. Only one of a model
/// leads to any, since a plain mixin cannot tell what its `super()` is.
fn receivers_before<'w>(
    scan: &mut Scan<'_, 'w>,
    inherited: Option<DefRef<'w>>,
    model: DefRef<'w>,
    write: Write,
) -> Vec<Effect> {
    match inherited.and_then(DefRef::parent) {
        Some(base) if is_model(scan, base) => write.receivers(Sender::Class(model)),
        _ => write.all_receivers(Sender::Class(model)),
    }
}

fn effects_of_method<'w>(
    scan: &mut Scan<'_, 'w>,
    call: &CallSite<'w>,
    write: Write,
) -> Option<Vec<Effect>> {
    let receiver = call.receiver?;
    let called = scan.definition(call.callee);
    let is_overridden = called.is_some();
    if let Expr::Super(this) = receiver.get() {
        let class = scan.class_of(receiver.at(*this))?;
        if !is_model(scan, class) {
            return effects_of_form(scan, class, write).filter(|_| !is_overridden);
        }
        return Some(receivers_before(scan, called, class, write));
    }
    if is_default_user(scan, receiver) {
        return Some(write.all_receivers(Sender::DefaultUser));
    }
    if let Some(class) = scan.class_of(receiver) {
        if is_model(scan, class) {
            return Some(receivers_for_caller(scan, class, write));
        }
        if let Some(effects) = effects_of_form(scan, class, write) {
            return Some(effects).filter(|_| !is_overridden);
        }
    }
    // A query set deletes its objects without calling their own `delete`.
    let model = at_start_of(scan, receiver).filter(|_| matches!(write, Write::Delete))?;
    Some(write.all_receivers(Sender::Class(model)))
}

/// A form or a serializer of a model saves an instance of it.
fn effects_of_form<'w>(
    scan: &mut Scan<'_, 'w>,
    class: DefRef<'w>,
    write: Write,
) -> Option<Vec<Effect>> {
    let model = of_meta(scan, class).filter(|_| matches!(write, Write::Save))?;
    Some(effects(scan, model, write))
}

fn effects_of_creation<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> Option<Vec<Effect>> {
    if scan.definition(call.callee).is_some() {
        return None;
    }
    if is_default_user(scan, call.call) {
        return Some(Write::Save.all_receivers(Sender::DefaultUser));
    }
    let made = scan
        .class_of(call.call)
        .filter(|&class| is_model(scan, class));
    let model = made.or_else(|| at_start_of(scan, call.receiver?))?;
    Some(effects(scan, model, Write::Save))
}

/// The `Site` of `Site.objects.filter(…)`. Any other member on the way may lead to another model.
pub fn at_start_of<'w>(scan: &mut Scan<'_, 'w>, query: ExprRef<'w>) -> Option<DefRef<'w>> {
    let mut at = scan.origin(query);
    for _ in 0..MAX_CHAIN {
        match at.get() {
            Expr::Call { callee, .. } => match at.at(*callee).get() {
                Expr::Member(receiver, ..) => at = at.at(*receiver),
                _ => return None,
            },
            Expr::Member(owner, ..) => {
                let class = scan.definition(at.at(*owner))?;
                return (class.get().kind == Kind::Class && is_model(scan, class)).then_some(class);
            }
            _ => return None,
        }
    }
    None
}

/// The `Meta.model` of a form or a serializer.
pub fn of_meta<'w>(scan: &mut Scan<'_, 'w>, class: DefRef<'w>) -> Option<DefRef<'w>> {
    let meta = scan
        .member(class, "Meta")
        .filter(|meta| meta.get().kind == Kind::Class)?;
    let model = scan.member(meta, "model")?;
    scan.class_of(model.value())
        .filter(|&model| is_model(scan, model))
}

/// The model that `"dcim.Site"` names, if its application is a package at an import root.
pub fn named_in_string<'w>(scan: &mut Scan<'_, 'w>, string: ExprRef<'w>) -> Option<DefRef<'w>> {
    let text = scan.text(string)?;
    let (app, model) = text.split_once('.')?;
    dotted_names::definition(scan, &format!("{app}.models.{model}"))
}

/// Whether a value is Django's own `User`, or an instance of it.
pub fn is_default_user<'w>(scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> bool {
    scan.library_path(value).as_deref() == Some("django.contrib.auth.models.User")
}

fn is_model<'w>(scan: &mut Scan<'_, 'w>, class: DefRef<'w>) -> bool {
    scan.library_bases(class).iter().any(|base| {
        let is_of_django = is_within(base, "django.db") || is_within(base, "django.contrib");
        let is_other_kind = ["Manager", "QuerySet", "Field", "Choices", "Form"]
            .iter()
            .any(|ending| base.ends_with(ending));
        base.contains(".models.") && !is_other_kind && (is_of_django || base.ends_with("Model"))
    })
}

/// The folder that holds `models.py` or `models/`.
fn app_label(path: &str) -> Option<&str> {
    let mut upwards = path.rsplit('/');
    upwards.find(|name| matches!(*name, "models" | "models.py"))?;
    upwards.next()
}

fn read_models(scan: &mut Scan) {
    let unit = scan.unit();
    let Some(app) = app_label(&unit.path) else {
        return;
    };
    for class in unit.children(None) {
        if class.get().kind == Kind::Class
            && let Some(symbol) = class.symbol()
        {
            scan.provides(&key(app, &class.get().name), symbol);
        }
    }
}

fn read_names(scan: &mut Scan) {
    for string in scan.named_strings() {
        if let Some((app, model)) = string.text.split_once('.')
            && model.starts_with(char::is_uppercase)
            && !model.contains('.')
        {
            name_model(scan, string.place, app, model);
        }
    }
    let Some(app) = app_label(&scan.unit().path) else {
        return;
    };
    for call in RELATIONS.calls(scan) {
        for argument in [call.args.get(0, "to"), call.args.labelled("through")] {
            if let Some(model) = argument.and_then(|name| scan.text(name))
                && !model.contains('.')
            {
                name_model(scan, call.place, app, &model);
            }
        }
    }
}

fn name_model(scan: &mut Scan, place: Place, app: &str, model: &str) {
    scan.names_nearest(place, &key(app, model), "model name");
}

fn key(app: &str, model: &str) -> String {
    format!("model:{app}.{model}")
}
