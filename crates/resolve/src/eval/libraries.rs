//! The libraries that we have declarations for.
//!
//! Such a module is [`External`] like any other. Only the names that are declared lead into the
//! declarations, and whatever those leave out is external again.

use std::rc::Rc;

use sliver_model::Space;

use super::{Evaluator, External, Found, Value};
use crate::DefRef;

impl<'w> Evaluator<'w> {
    /// What the declarations of an external module say of one of its names.
    pub(super) fn declared_in(
        &mut self,
        module: &External,
        name: &str,
        space: Space,
    ) -> Option<Found<'w>> {
        let path = module.path.as_deref()?;
        for library in self.semantics.libraries() {
            if library.modules.contains(&path) {
                let declared = self.export(library.unit(self.semantics), name, space);
                if declared.is_found() {
                    return Some(declared);
                }
            }
        }
        None
    }

    /// What a declared definition would be without its declaration.
    pub(super) fn undeclared(&self, def: DefRef<'w>) -> Option<External> {
        let module = def.unit.library?;
        let owner = match def.parent() {
            Some(parent) => self.undeclared(parent)?,
            None if def.is_default_export() => return Some(External::module(module)),
            None => External::module(module),
        };
        Some(owner.member(&def.get().name, self.semantics))
    }

    /// What an instance of a declared type would be without the declaration.
    pub(super) fn undeclared_instance(
        &self,
        class: DefRef<'w>,
        args: &[Value<'w>],
    ) -> Option<External> {
        Some(self.undeclared(class)?.instance(args, self.semantics))
    }

    /// The external value for a site that names a declaration. Its path goes through what the site
    /// takes the name from, since a library may offer one thing by several paths.
    pub fn external_at_site(
        &mut self,
        found: &Found<'w>,
        receiver: Option<&Found<'w>>,
        name: Option<&str>,
    ) -> Option<External> {
        let def = found.symbol.filter(|def| def.unit.library.is_some())?;
        let owner = match receiver.map(|receiver| &receiver.value) {
            Some(Value::External(module)) => Some(module.clone()),
            Some(value) => self.declared_class_with(value, def),
            None => None,
        };
        let external = match (owner, name) {
            (Some(owner), Some(name)) => owner.member(name, self.semantics),
            _ => self.undeclared(def)?,
        };
        Some(external.proven())
    }

    /// The nearest declared class through which a value has this member.
    fn declared_class_with(&mut self, value: &Value<'w>, member: DefRef<'w>) -> Option<External> {
        let class = match value {
            Value::Static(class) => *class,
            Value::ClassOf(instance) | Value::Super(instance) => instance.class()?,
            instance => instance.class()?,
        };
        let owner = member.parent()?;
        for ancestor in &self.lineage(class).ancestors {
            if ancestor.def.unit.library.is_some()
                && self.lineage(ancestor.def).ancestor(owner).is_some()
            {
                return self.undeclared_instance(ancestor.def, &[]);
            }
        }
        None
    }

    /// The dotted path of something from a library, whether or not it is declared. An instance has
    /// the path of its class.
    pub fn library_path(&self, found: &Found<'w>) -> Option<Rc<str>> {
        if let Some(declared) = found.symbol.and_then(|def| self.undeclared(def)) {
            return declared.path;
        }
        match &found.value {
            Value::External(external) => external.path.clone(),
            Value::Static(def) | Value::Instance(def, _) => self.undeclared(*def)?.path,
            function => self.undeclared(function.function_def()?)?.path,
        }
    }

    /// The dotted paths of the classes from libraries that a class is, or derives from.
    pub fn library_ancestors(&mut self, class: DefRef<'w>) -> Vec<Rc<str>> {
        let lineage = self.lineage(class);
        let mut paths = Vec::new();
        for ancestor in &lineage.ancestors {
            paths.extend(ancestor.def.library_path().map(Rc::from));
        }
        for other in &lineage.others {
            if let Value::External(External {
                path: Some(path), ..
            }) = other
                && !paths.contains(path)
            {
                paths.push(path.clone());
            }
        }
        paths
    }
}
