//! Names in a language where any file can add to any namespace.
//!
//! A type is listed under its simple name alone. One lookup then finds all its namesakes, however
//! many namespaces a file imports.

use std::rc::Rc;

use sliver_model::{Expr, Name, ProjectImport, Space};

use super::{Evaluator, External, Found, Value};
use crate::{DefRef, Package, ProvidedName, Unit, dependencies::WHOLE_MODULE};

impl<'w> Evaluator<'w> {
    /// What a name means that no scope of its file binds.
    pub(super) fn in_namespaces(&mut self, from: &'w Unit, name: &str, space: Space) -> Found<'w> {
        let may_be_type = space.with_arity(0).meets(Space::TYPE);
        let mut has_namesake = false;
        if from.is_in_repository() {
            if may_be_type {
                let types = self.types_named(name, space, from);
                if let Some(nearest) = self.nearest_visible(from, &types) {
                    return self.definition(nearest);
                }
                has_namesake = !types.is_empty();
            }
            let imported = self.imported_for_project(from, name, space);
            if imported.is_found() {
                return imported;
            }
        }
        if !may_be_type {
            return Found::default();
        }
        let standard = self.in_prelude(name, space);
        if standard.is_found() {
            return standard;
        }
        if let Some(namespace) = self.namespace_named(from, name) {
            return namespace.into();
        }
        // The build may import a namespace in a way that is not seen here.
        let external = if has_namesake {
            External::global(name, self.semantics)
        } else {
            External::class(name)
        };
        Value::External(external).into()
    }

    /// A type or a namespace directly inside a namespace.
    pub(super) fn namespace_member(
        &mut self,
        namespace: &str,
        from: &'w Unit,
        name: &str,
        space: Space,
    ) -> Found<'w> {
        for def in self.types_named(name, space, from) {
            if def.namespace() == namespace {
                return self.definition(def);
            }
        }
        match self.inner_namespace(namespace, name, from) {
            Some(inner) => inner.into(),
            None if namespace.is_empty() => Value::External(External::module(name)).into(),
            None => self.external_member(&External::module(namespace), name, space),
        }
    }

    /// Whether the code of a file can name what a namespace holds.
    pub(super) fn sees_namespace(&mut self, from: &'w Unit, namespace: &str) -> bool {
        self.distance_to(from, namespace).is_some()
    }

    /// The types of this name that are in no other type, in the files nearest to `from` first.
    fn types_named(&mut self, name: &str, space: Space, from: &Unit) -> Vec<DefRef<'w>> {
        let mut types = Vec::new();
        for unit in self.providers(&ProvidedName::namespace_member(name), from) {
            self.log_name(unit, name);
            for id in unit.interface.exports.get(name, space) {
                if let Expr::Def(id) = *unit.expr(id) {
                    types.push(DefRef { unit, id });
                }
            }
        }
        types
    }

    fn nearest_visible(&mut self, from: &'w Unit, types: &[DefRef<'w>]) -> Option<DefRef<'w>> {
        let mut visible = Vec::new();
        for &def in types {
            if let Some(distance) = self.distance_to(from, &def.namespace()) {
                visible.push((distance, def));
            }
        }
        if let [(_, only)] = visible[..] {
            return Some(only);
        }
        let finder = self.modules.finder();
        let nearest = visible.into_iter().min_by_key(|&(distance, def)| {
            let references = finder.references_between(from, def.unit);
            (references.is_none(), distance, references)
        });
        nearest.map(|(_, def)| def)
    }

    /// How many namespaces are searched before this one, if it is searched at all.
    fn distance_to(&mut self, from: &'w Unit, namespace: &str) -> Option<usize> {
        let own = &from.interface.namespaces;
        if let Some(position) = own.enclosing.iter().position(|name| name == namespace) {
            return Some(position);
        }
        if own.imported.iter().any(|name| name == namespace) {
            return Some(own.enclosing.len());
        }
        let is_imported = self
            .project_imports(from)
            .iter()
            .any(|import| matches!(import, ProjectImport::Namespace(name) if name == namespace));
        is_imported.then_some(own.enclosing.len() + 1)
    }

    fn namespace_named(&mut self, from: &'w Unit, name: &str) -> Option<Value<'w>> {
        let mut enclosing = from.interface.namespaces.enclosing.iter();
        enclosing.find_map(|outer| self.inner_namespace(outer, name, from))
    }

    fn inner_namespace(&mut self, outer: &str, name: &str, from: &'w Unit) -> Option<Value<'w>> {
        if !self.is_provided(&ProvidedName::namespace(name)) {
            return None;
        }
        let path: Name = match outer {
            "" => name.into(),
            _ => [outer, ".", name].into_iter().collect(),
        };
        let is_declared = self.is_provided(&ProvidedName::namespace(&format!(".{path}")));
        is_declared.then(|| Value::Package(Rc::new(Package::Namespace(path)), from))
    }

    /// An alias or a static member that every file of a project has.
    fn imported_for_project(&mut self, from: &'w Unit, name: &str, space: Space) -> Found<'w> {
        for import in self.project_imports(from).iter() {
            let found = match import {
                ProjectImport::Alias { name: alias, path } if alias == name => {
                    self.at_full_name(path, from)
                }
                ProjectImport::Members(path) => {
                    let class = self.at_full_name(path, from).value;
                    self.member(&class, name, space)
                }
                _ => continue,
            };
            if found.is_found() {
                return found;
            }
        }
        Found::default()
    }

    fn at_full_name(&mut self, path: &str, from: &'w Unit) -> Found<'w> {
        let top = Package::Namespace(Name::default());
        let mut found = Found::from(Value::Package(Rc::new(top), from));
        for segment in path.split('.') {
            found = self.member(&found.value, segment, Space::TYPE);
        }
        found
    }

    fn project_imports(&mut self, from: &'w Unit) -> Rc<[ProjectImport]> {
        if let Some(known) = self.project_imports.get(&from.id) {
            return known.clone();
        }
        let finder = self.modules.finder();
        let mut imports = finder.project_imports(from);
        for unit in self.providers(&ProvidedName::project_imports(), from) {
            if finder.is_same_project(from, unit) {
                self.log_name(unit, WHOLE_MODULE);
                imports.extend_from_slice(&unit.interface.namespaces.project_imports);
            }
        }
        let imports: Rc<[_]> = imports.into();
        self.project_imports.insert(from.id, imports.clone());
        imports
    }
}
