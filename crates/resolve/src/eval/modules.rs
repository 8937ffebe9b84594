//! Modules as values: imports, exports, packages, and the names that no scope binds.

use std::{cmp::Reverse, rc::Rc};

use sliver_model::{FileId, ModulePath, Name, Space, paths};

use super::{Evaluator, External, Found, Value};
use crate::{
    Module, Package, Probe, ProvidedName, SpecialMember, Unit,
    barrel::Barrels,
    dependencies::{WHOLE_MODULE, star_name_key},
    modules::Lookup,
    path_key,
    unit::ExprRef,
};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ExportKey {
    file: FileId,
    name: Name,
    space: Space,
}

impl<'w> Evaluator<'w> {
    pub fn import(&mut self, from: &'w Unit, path: &ModulePath) -> Found<'w> {
        if let ModulePath::Group(name) = path {
            let group = Package::Group(name.clone());
            if from.semantics.links_names() {
                return Value::Package(Rc::new(group), from).into();
            }
            return self.module(&Probe::run(self.world, |_| Module::Package(group)), from);
        }
        if !from.is_in_repository() {
            return match path {
                ModulePath::Own => Value::File(from).into(),
                ModulePath::Written(module) if from.library.is_some() && !module.is_empty() => {
                    Value::External(External::module(module)).into()
                }
                _ => Found::default(),
            };
        }
        let lookup = self.modules.look_up(self.world, from, path);
        self.module(&lookup, from)
    }

    pub fn file_at(&mut self, path: &str) -> Option<&'w Unit> {
        self.log(path_key(path));
        let unit = self.world.unit(self.world.file(path)?)?;
        self.log_name(unit, WHOLE_MODULE);
        Some(unit)
    }

    pub fn uses_library(&self, library: &'static str) -> bool {
        self.modules.uses_library(self.world, self.unit, library)
    }

    pub fn declares_library(&self, library: &str) -> bool {
        self.modules.declares_library(self.unit, library)
    }

    pub(super) fn submodule(&mut self, folder: &str, name: &str) -> Found<'w> {
        let lookup = Probe::run(self.world, |probe| {
            self.semantics.find_submodule(probe, folder, name)
        });
        self.module(&lookup, self.unit)
    }

    fn module(&mut self, lookup: &Lookup, from: &'w Unit) -> Found<'w> {
        for &dependency in &lookup.dependencies {
            self.log(dependency);
        }
        match &lookup.module {
            Module::File(id) => {
                let Some(unit) = self.world.unit(*id) else {
                    return Found::default();
                };
                self.log_name(unit, WHOLE_MODULE);
                Found {
                    symbol: self.module_value(unit).symbol,
                    ..Value::File(unit).into()
                }
            }
            Module::Folder(path) => Value::Folder(path.as_str().into()).into(),
            Module::Package(namespace @ Package::Namespace(_)) => {
                Value::Package(Rc::new(namespace.clone()), from).into()
            }
            Module::Package(package) if self.is_provided(&ProvidedName::package(package)) => {
                Value::Package(Rc::new(package.clone()), from).into()
            }
            Module::Package(Package::Named(name)) => Value::External(External::module(name)).into(),
            Module::External(path) => Value::External(External::module(path)).into(),
            Module::Package(_) | Module::Missing => Found::default(),
        }
    }

    /// What a file stands for when it is called or constructed.
    pub(super) fn module_value(&mut self, unit: &'w Unit) -> Found<'w> {
        match unit.interface.module_value {
            Some(id) => self.eval(ExprRef { unit, id }),
            None => Found::default(),
        }
    }

    /// A name that no scope of its file binds.
    pub(super) fn global(&mut self, from: &'w Unit, name: &str, space: Space) -> Found<'w> {
        if from.semantics.has_namespaces() {
            return self.in_namespaces(from, name, space);
        }
        if self.semantics.reopens_types() {
            return self.reopened_global(from, name, space);
        }
        let name = if from.language == self.unit.language {
            name
        } else {
            self.semantics.own_name_for(name)
        };
        let found = match self.semantics.package_of(from) {
            Some(package) if space == Space::MACRO => self.in_package(&package, from, name, space),
            _ => self.in_prelude(name, space),
        };
        if found.is_found() {
            return found;
        }
        let implicit = self.implicitly_imported(from, name, space);
        if implicit.is_found() {
            return implicit;
        }
        let ambient = self.ambient_name(name, space);
        if ambient.is_found() || matches!(ambient.value, Value::External(_)) {
            return ambient;
        }
        Value::External(External::global(name, self.semantics)).into()
    }

    fn implicitly_imported(&mut self, from: &'w Unit, name: &str, space: Space) -> Found<'w> {
        if from.is_prelude() {
            return Found::default();
        }
        let mut read = Vec::new();
        let imports = self
            .modules
            .implicit_imports(self.world, from, name, &mut read);
        for dependency in read {
            self.log(dependency);
        }
        self.first_found(imports, |this, import| match this.world.unit(import.file) {
            Some(unit) => this.export(unit, &import.export, space),
            None => Found::default(),
        })
    }

    pub(super) fn in_prelude(&mut self, name: &str, space: Space) -> Found<'w> {
        self.export(self.semantics.prelude(), name, space)
    }

    pub(super) fn in_package(
        &mut self,
        package: &Package,
        from: &Unit,
        name: &str,
        space: Space,
    ) -> Found<'w> {
        let providers = self.providers(&ProvidedName::top_level(package, name), from);
        self.first_found(providers, |this, unit| {
            let exported = this.export(unit, name, space);
            if !exported.is_found() && unit.semantics.file_class(unit).as_deref() == Some(name) {
                this.log_name(unit, WHOLE_MODULE);
                return Value::File(unit).into();
            }
            exported
        })
    }

    pub fn is_provided(&mut self, name: &ProvidedName) -> bool {
        self.log(name.dependency());
        !self.world.providers(name.key()).is_empty()
    }

    /// The files that provide a name, nearest to `from` first.
    pub fn providers(&mut self, name: &ProvidedName, from: &Unit) -> Vec<&'w Unit> {
        let mut units = self.providers_in_any_language(name, from);
        units.retain(|unit| self.unit.language.can_call(unit.language));
        units
    }

    pub(super) fn providers_in_any_language(
        &mut self,
        name: &ProvidedName,
        from: &Unit,
    ) -> Vec<&'w Unit> {
        self.log(name.dependency());
        let ids = self.world.providers(name.key());
        let mut units: Vec<_> = ids
            .into_iter()
            .filter_map(|id| self.world.unit(id))
            .collect();
        units.sort_by_key(|unit| {
            (
                Reverse(paths::shared_depth(&unit.path, &from.path)),
                &unit.path,
            )
        });
        units
    }

    pub(super) fn external_member(&mut self, of: &External, name: &str, space: Space) -> Found<'w> {
        if of
            .top_module()
            .is_some_and(|module| self.semantics.prelude_declares(module))
        {
            let declared = self.in_prelude(name, space);
            if declared.is_found() {
                return declared;
            }
        }
        if let Some(declared) = self.declared_in(of, name, space) {
            return declared;
        }
        if let Some(patched) = self.patched_member(of, name) {
            return patched;
        }
        let added = self.added_member(of, name, space);
        if added.is_found() {
            return added;
        }
        Value::External(of.member(name, self.semantics)).into()
    }

    pub(super) fn file_member(&mut self, unit: &'w Unit, name: &str, space: Space) -> Found<'w> {
        let exported = self.export(unit, name, space);
        if exported.is_found() {
            return exported;
        }
        let implied = self.implied_export(unit, name, space);
        if implied.is_found() {
            implied
        } else {
            exported
        }
    }

    /// A member that a module has without exporting it by name.
    fn implied_export(&mut self, unit: &'w Unit, name: &str, space: Space) -> Found<'w> {
        let is_default = self.semantics.special_member(name) == Some(SpecialMember::DefaultExport);
        if unit.interface.module_value.is_some() {
            let module_value = self.module_value(unit);
            return if is_default {
                module_value
            } else {
                self.member_of(&module_value, name, space)
            };
        }
        if let Some(folder) = self.semantics.submodule_folder(&unit.path) {
            return self.submodule(folder, name);
        }
        // The default import of a module that has no default export is the module.
        if is_default {
            Value::File(unit).into()
        } else {
            Found::default()
        }
    }

    pub(super) fn export(&mut self, unit: &'w Unit, name: &str, space: Space) -> Found<'w> {
        self.log_name(unit, name);
        let exports = &unit.interface.exports;
        if exports.spreads.is_empty() || exports.has(name, space) {
            return self.record_member(unit, exports, name, space);
        }
        // Barrels may export each other, so a search through them marks its way.
        let key = ExportKey {
            file: unit.id,
            name: name.into(),
            space,
        };
        if let Some(found) = self.exports.get(&key) {
            return found.clone();
        }
        let is_outermost = self.barrels_searched.is_empty();
        if !self.barrels_searched.insert(key.clone()) {
            return Found::default();
        }
        let found = self.star_export(unit, name, space);
        if is_outermost {
            self.barrels_searched.clear();
        }
        // A miss further in may be due to the marks alone.
        if is_outermost || found.is_found() {
            self.exports.insert(key, found.clone());
        }
        found
    }

    fn star_export(&mut self, unit: &'w Unit, name: &str, space: Space) -> Found<'w> {
        let exports = &unit.interface.exports;
        let is_default = self.semantics.special_member(name) == Some(SpecialMember::DefaultExport);
        let barrel = if unit.is_in_repository() && !is_default {
            Barrels::get(self.world, self.modules, unit)
        } else {
            None
        };
        let Some(barrel) = barrel else {
            return self.record_member(unit, exports, name, space);
        };
        for &dependency in &barrel.dependencies {
            self.log(dependency);
        }
        self.log(star_name_key(name));
        self.first_found(barrel.candidates(name), |this, position| {
            let id = exports.spreads[position];
            this.spread_member(ExprRef { unit, id }, name, space)
        })
    }
}
