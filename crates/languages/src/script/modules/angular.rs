//! Finds the classes that an Angular template names: its own, and those of its tags and pipes.

use sliver_model::{Attribute, DefId, Expr, Interface, Space, paths, pattern};
use sliver_resolve::{ImplicitImport, Package, Probe, ProvidedName, Unit};

use crate::script::extract::angular::{
    OWN_COMPONENT, attribute_name, element_name, export_name, pipe_name,
};

/// An exported class, with one of the names by which templates know it.
struct Declared<'a> {
    name: String,
    export: &'a str,
}

pub fn provided_names(unit: &Unit) -> impl Iterator<Item = ProvidedName> {
    declared_in(unit).into_iter().map(|it| key(&it.name))
}

fn key(name: &str) -> ProvidedName {
    ProvidedName::top_level(&Package::Named("@angular/core".into()), name)
}

/// Of several classes with one selector, the nearest counts, since a repository may hold several
/// applications. A tie gives none.
pub fn implicit_import(probe: &mut Probe, from: &Unit, name: &str) -> Option<ImplicitImport> {
    let name = if name == OWN_COMPONENT {
        from.path.as_str()
    } else {
        name
    };
    let mut candidates = Vec::new();
    for unit in probe.providers(&key(name)) {
        for declared in declared_in(unit).into_iter().filter(|it| it.name == name) {
            probe.depend_on_name(unit, declared.export);
            let nearness = paths::shared_depth(&unit.path, &from.path);
            candidates.push((nearness, ImplicitImport::new(unit, declared.export)));
        }
    }
    candidates.sort_by_key(|(nearness, _)| *nearness);
    let (nearness, nearest) = candidates.pop()?;
    match candidates.last() {
        Some((other, _)) if *other == nearness => None,
        _ => Some(nearest),
    }
}

fn declared_in(unit: &Unit) -> Vec<Declared<'_>> {
    let interface = &unit.interface;
    let mut declared = Vec::new();
    for class in interface.def_ids() {
        for attribute in &interface.def(class).attributes {
            let names = names_in(unit, attribute);
            if !names.is_empty()
                && let Some(export) = export_of(interface, class)
            {
                declared.extend(names.into_iter().map(|name| Declared { name, export }));
            }
        }
    }
    declared
}

/// The names that a decorator gives its class. A template's file stands for its path.
fn names_in(unit: &Unit, decorator: &Attribute) -> Vec<String> {
    let option = |name| literal_option(&unit.interface, decorator, name);
    let mut names = Vec::new();
    if decorator.name == "Pipe" {
        names.extend(option("name").map(pipe_name));
    } else if decorator.name == "Component" || decorator.name == "Directive" {
        let folder = paths::parent(&unit.path);
        names.extend(option("templateUrl").and_then(|url| paths::join(folder, url)));
        names.extend(option("exportAs").map(export_name));
        for selector in option("selector").unwrap_or_default().split(',') {
            let shape = pattern!(r"^\s*([-\w]*)(?:\[([-\w]+)\])?\s*$");
            match shape.captures(selector) {
                Some(found) if found.get(2).is_some() => {
                    names.push(attribute_name(&found[1], &found[2]))
                }
                Some(found) if !found[1].is_empty() => names.push(element_name(&found[1])),
                _ => {}
            }
        }
    }
    names.sort();
    names.dedup();
    names
}

fn literal_option<'a>(
    interface: &'a Interface,
    decorator: &Attribute,
    name: &str,
) -> Option<&'a str> {
    let Expr::Record(options) = interface.expr(*decorator.args.first()?) else {
        return None;
    };
    match interface.expr(options.get(name, Space::VALUE).next()?) {
        Expr::Literal(text, _) => Some(text),
        _ => None,
    }
}

fn export_of(interface: &Interface, class: DefId) -> Option<&str> {
    let export = interface.exports.fields.iter().find(|export| {
        let mut value = interface.expr(export.value);
        if let Expr::Alias(named) = value {
            value = interface.expr(*named);
        }
        *value == Expr::Def(class)
    })?;
    Some(&export.name)
}
