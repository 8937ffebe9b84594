//! What a rule may ask of classes.

use sliver_model::{ModulePath, Space};

use super::Scan;
use crate::{DefRef, ExprRef, eval::Value};

impl<'w> Scan<'_, 'w> {
    /// The repository's class that an expression is, or is an instance of.
    pub fn class_of(&mut self, expr: ExprRef<'w>) -> Option<DefRef<'w>> {
        let class = match self.eval(expr).value.without_this() {
            Value::Static(class) => Some(*class),
            Value::ClassOf(instance) => instance.class(),
            instance => instance.class(),
        };
        class.filter(|class| class.symbol().is_some())
    }

    /// The repository's class at a [`global_key`](crate::global_key).
    pub fn class_at(&mut self, path: &str) -> Option<DefRef<'w>> {
        self.evaluator.refuel();
        match self.evaluator.constant_at(path, self.unit()).value {
            Value::Static(class) => Some(class),
            _ => None,
        }
    }

    /// A class and those of its supertypes that the repository defines, nearest first.
    pub fn ancestors(&mut self, class: DefRef<'w>) -> Vec<DefRef<'w>> {
        self.evaluator.refuel();
        self.evaluator.log_name(class.unit, &class.get().name);
        let lineage = self.evaluator.lineage(class);
        let all = lineage.ancestors.iter().map(|ancestor| ancestor.def);
        all.filter(|def| def.symbol().is_some()).collect()
    }

    /// All the declarations of a class, the main one first.
    pub fn parts(&mut self, class: DefRef<'w>) -> Vec<DefRef<'w>> {
        let parts = self.evaluator.parts(class);
        if parts.is_empty() {
            vec![class]
        } else {
            parts.to_vec()
        }
    }

    /// The library paths of the supertypes that a class has from libraries, directly or not.
    pub fn library_bases(&mut self, class: DefRef<'w>) -> Vec<String> {
        self.evaluator.refuel();
        self.evaluator.log_name(class.unit, &class.get().name);
        let paths = self.evaluator.library_ancestors(class);
        paths.iter().map(ToString::to_string).collect()
    }

    /// The repository's definition of a member that a class has or inherits.
    pub fn member(&mut self, class: DefRef<'w>, name: &str) -> Option<DefRef<'w>> {
        self.evaluator.refuel();
        let instance = Value::Instance(class, Default::default());
        let found = self.evaluator.member(&instance, name, Space::ANY);
        found.symbol.filter(|def| def.symbol().is_some())
    }

    /// Like [`Self::member`], in a language where a field may have the name of a method.
    pub fn method(&mut self, class: DefRef<'w>, name: &str) -> Option<DefRef<'w>> {
        self.evaluator.refuel();
        let instance = Value::Instance(class, Default::default());
        let found = self.evaluator.member(&instance, name, Space::METHOD);
        found.symbol.filter(|def| def.symbol().is_some())
    }

    /// The repository's class that this file would get by importing `name` from `module`.
    pub fn imported_class(&mut self, module: &str, name: &str) -> Option<DefRef<'w>> {
        self.evaluator.refuel();
        let path = ModulePath::Written(module.into());
        let module = self.evaluator.import(self.unit(), &path).value;
        let found = self.evaluator.member(&module, name, Space::TYPE);
        found.symbol.filter(|def| def.symbol().is_some())
    }

    /// The members that are written inside a class, sorted by name.
    pub fn members(&mut self, class: DefRef<'w>) -> Vec<DefRef<'w>> {
        let members: Vec<_> = self.evaluator.all_members(class).collect();
        for member in &members {
            self.evaluator.log_name(member.unit, &member.get().name);
        }
        members
    }
}
