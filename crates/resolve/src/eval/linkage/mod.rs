//! Names in languages whose files include each other's text, and are then joined by a linker.
//!
//! A file exports each name by its whole path, such as `::geo::area`, and its spreads are the files
//! that it includes. A namespace is a [`Package::Group`] with such a path. What is `static` is
//! offered to other files only by a header.

mod conversions;
mod definitions;
mod includes;
mod likeness;
mod receivers;

use std::rc::Rc;

pub(super) use receivers::is_for_other_receiver;
use sliver_model::{Def, Expr, Kind, ModulePath, Space, paths};

use super::{Evaluator, Found, Value, type_members::all_overloads};
use crate::{MethodChoice, Package, ProvidedName, Unit, unit::ExprRef};

/// Is added to the space of a macro that replaces any earlier one of its name.
pub const REDEFINITION: Space = Space::MACRO;

/// The names that a file offers to the others.
pub fn linked_names(unit: &Unit) -> Vec<ProvidedName> {
    let interface = &unit.interface;
    let is_header = unit.semantics.is_header(&unit.path);
    let mut names = Vec::new();
    for export in &interface.exports.fields {
        match interface.expr(export.value) {
            Expr::Import(ModulePath::Group(path)) if *path == export.name => {
                names.push(namespace_key(path));
            }
            Expr::Def(def) if !interface.def(*def).is_static => names.push(name_key(&export.name)),
            _ if is_header => names.push(name_key(&export.name)),
            _ => {}
        }
    }
    for added in &interface.added_members {
        names.push(name_key(&added.name));
    }
    names
}

/// All paths that end in one name share a dependency, so a search through the namespaces logs one.
fn name_key(path: &str) -> ProvidedName {
    let (owner, name) = path.rsplit_once("::").unwrap_or(("", path));
    ProvidedName::top_level(&Package::Group(format!("::{name}").into()), owner)
}

fn namespace_key(path: &str) -> ProvidedName {
    let (owner, name) = path.rsplit_once("::").unwrap_or(("", path));
    name_key(&format!("{owner}*::{name}"))
}

impl<'w> Evaluator<'w> {
    /// What a name in a namespace means in the file `from`.
    pub(super) fn linked_name(
        &mut self,
        namespace: &str,
        from: &'w Unit,
        name: &str,
        space: Space,
    ) -> Found<'w> {
        if !from.is_in_repository() {
            return self.in_prelude(name, space);
        }
        let path = format!("{namespace}::{name}");
        let own_files = self.own_files(from);
        let mut meanings = self.exported_by(&own_files, &path, space);
        if let Some(own) = meanings.first().and_then(|found| found.symbol)
            && let Some(header) = self.redefining_header(own, &path)
        {
            meanings = self.exported_by(&[header], &path, space);
        }
        let has_overloads = self.semantics.method_choice() == MethodChoice::ByArguments;
        if meanings.iter().all(is_unlikely) || has_overloads && meanings.iter().all(is_function) {
            let others = self.other_files(from, &path, space, meanings.is_empty());
            meanings.extend(self.exported_by(&others, &path, space));
        }
        if meanings.is_empty()
            && space.meets(Space::TYPE)
            && self.is_provided(&namespace_key(&path))
        {
            return Value::Package(Rc::new(Package::Group(path.into())), from).into();
        }
        meanings.sort_by_key(is_unlikely);
        let Some(mut best) = meanings
            .iter()
            .min_by_key(|found| (is_unlikely(found), precedence(found, space)))
            .cloned()
        else {
            return Found::default();
        };
        // A macro that renames a standard function on some platform is no symbol that is called.
        let is_renaming = best
            .symbol
            .is_some_and(|def| def.get().kind == Kind::Constant);
        if is_renaming && is_unlikely(&best) && self.semantics.is_builtin(name) {
            return Found::default();
        }
        best.is_partial |= meanings.iter().any(|other| depends_on_build(&best, other));
        if !has_overloads || !is_function(&best) {
            return best;
        }
        meanings.retain(is_function);
        Found {
            value: all_overloads(&meanings),
            ..best
        }
    }

    fn exported_by(&mut self, units: &[&'w Unit], path: &str, space: Space) -> Vec<Found<'w>> {
        let mut meanings = Vec::new();
        for &unit in units {
            self.log_name(unit, path);
            for id in unit.interface.exports.get(path, space) {
                let found = self.eval(ExprRef { unit, id });
                if found.is_found() {
                    meanings.push(found);
                }
            }
        }
        meanings
    }

    /// The files besides its own from which `from` takes a name. Those that it does not include
    /// count only if `may_guess`, since an include may be missing, or beyond our finding.
    fn other_files(
        &mut self,
        from: &'w Unit,
        path: &str,
        space: Space,
        may_guess: bool,
    ) -> Vec<&'w Unit> {
        let mut headers = Vec::new();
        let mut sources = Vec::new();
        for unit in self.providers_in_any_language(&name_key(path), from) {
            self.log_name(unit, path);
            self.log_name(unit, path.rsplit("::").next().unwrap_or(path));
            if unit.id == from.id || !unit.interface.exports.has(path, space) {
                continue;
            }
            if self.semantics.is_header(&unit.path) {
                headers.push(unit);
            } else {
                sources.push(unit);
            }
        }
        let is_standard = self.semantics.is_builtin(path.trim_start_matches("::"));
        // Following the includes reads many files, and nearly always there is no choice to make.
        if let [only] = headers[..]
            && may_guess
            && !is_standard
            && (sources.is_empty() || all_defs(only, path, space, |def| def.is_declaration))
        {
            return headers;
        }
        let included = self.included_among(&headers, path, from);
        if !included.is_empty() || !may_guess {
            return included;
        }
        // A header may rely on what the file that includes it has declared.
        if from.id != self.unit.id && self.unit.interface.exports.has(path, space) {
            return vec![self.unit];
        }
        // With no declaration in sight, what stands in for another platform's library is not meant.
        sources.retain(|unit| !all_defs(unit, path, space, |def| def.is_unlikely));
        // The linker takes the repository's function before the standard one, but knows no types.
        if is_standard && !space.meets(Space::METHOD) {
            return Vec::new();
        }
        if is_standard || !sources.is_empty() {
            return nearest(&sources, from);
        }
        nearest(&headers, from)
    }
}

/// The first file, unless the next is as near.
fn nearest<'w>(units: &[&'w Unit], from: &Unit) -> Vec<&'w Unit> {
    let nearness = |unit: &Unit| paths::shared_depth(&unit.path, &from.path);
    match units {
        [first, second, ..] if nearness(first) == nearness(second) => Vec::new(),
        _ => units.iter().copied().take(1).collect(),
    }
}

/// Whether all that a file exports under a path are definitions that pass the test.
fn all_defs(unit: &Unit, path: &str, space: Space, passes: fn(&Def) -> bool) -> bool {
    let mut exported = unit.interface.exports.get(path, space);
    exported.all(|id| matches!(*unit.expr(id), Expr::Def(def) if passes(unit.interface.def(def))))
}

fn is_unlikely(found: &Found) -> bool {
    found.symbol.is_some_and(|def| def.get().is_unlikely)
}

/// Whether one is a macro that may or may not take the other's place. Twins in one file are shown
/// with each other's uses anyway.
fn depends_on_build(first: &Found, second: &Found) -> bool {
    let (Some(first), Some(second)) = (first.symbol, second.symbol) else {
        return false;
    };
    let kinds = [first.get().kind, second.get().kind];
    let are_twins = first.unit.id == second.unit.id && kinds[0] == kinds[1];
    !are_twins && kinds.contains(&Kind::Macro) && kinds.iter().all(|kind| kind.is_callable())
}

fn is_function(found: &Found) -> bool {
    let kind = found.symbol.map(|def| def.get().kind);
    matches!(kind, Some(Kind::Function | Kind::Method))
}

/// Which of several things of one name is meant, the lowest first.
fn precedence(found: &Found, space: Space) -> u8 {
    match found.symbol.map(|def| def.get().kind) {
        // Only a call expands such a macro.
        Some(Kind::Macro) if !space.meets(Space::VALUE) => 0,
        Some(Kind::Function | Kind::Method) => 1,
        Some(Kind::Variable | Kind::Variant) => 2,
        Some(Kind::Type) => 3,
        Some(Kind::Constant | Kind::Macro) => 5,
        _ => 4,
    }
}
