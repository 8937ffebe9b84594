//! The builder's methods for scopes, and for the names that they bind.

use sliver_model::{DefId, Expr, ExprId, Kind, NOTHING, Record, Space, UNKNOWN};

use crate::{
    Builder,
    scopes::{self, Binding, Bound, Scope, ScopeKind},
};

/// Whether assignments can change the type of a variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Typing {
    /// They cannot: its type is written, or the language fixes it at the declaration.
    Fixed,
    Open,
}

impl Typing {
    pub fn fixed_if(is_fixed: bool) -> Self {
        if is_fixed { Self::Fixed } else { Self::Open }
    }
}

impl Builder {
    pub fn enter(&mut self, kind: ScopeKind) {
        self.scopes.push(Scope::new(kind, Some(self.scope)));
        self.scope = self.scopes.len() - 1;
    }

    pub fn leave(&mut self) {
        self.scope = self.scopes[self.scope].parent.unwrap_or(0);
    }

    pub fn at_top_level(&self) -> bool {
        self.scope == 0
    }

    pub fn scope_as_record(&self) -> Record {
        self.scopes[self.scope].to_record()
    }

    /// Brings the members of a value into the current scope.
    pub fn open(&mut self, value: ExprId) {
        self.scopes[self.scope].opened.push(value);
    }

    /// Binds a name throughout the current scope to what `value` names: an import, a definition or
    /// a type parameter.
    pub fn bind(&mut self, name: &str, space: Space, value: ExprId) {
        self.scopes[self.scope].push(name, Binding::throughout(space, value));
    }

    /// Like [`Self::bind`], for an import that may bring nothing in this space, and so must not
    /// hide a declaration.
    pub fn bind_unless_declared(&mut self, name: &str, space: Space, value: ExprId) {
        self.scopes[self.scope].push_weakest(name, Binding::throughout(space, value));
    }

    /// Like [`Self::bind`], in a language where a definition is a statement that takes effect at
    /// the given byte. The name keeps its earlier meaning if the new one leads nowhere, as with an
    /// import in a `try`.
    pub fn bind_from(&mut self, name: &str, mut value: ExprId, from: u32) {
        let is_import = !matches!(self.interface.expr(value), Expr::Def(_));
        if is_import
            && let Some(&earlier) = self.scopes[self.scope].bindings_of(name).last()
            && earlier.is_fixed
            && !earlier.is_narrowing()
        {
            value = self.add(Expr::FirstFound(vec![value, earlier.value]));
        }
        let binding = Binding {
            from,
            ..Binding::throughout(Space::ANY, value)
        };
        self.scopes[self.scope].push(name, binding);
    }

    /// Declares a variable or a parameter, from the given byte on.
    pub fn variable(&mut self, name: &str, value: ExprId, from: u32, typing: Typing) {
        self.explain(name);
        let binding = Binding {
            space: Space::VALUE,
            value: self.add(Expr::Local(value)),
            from,
            until: None,
            is_fixed: typing == Typing::Fixed,
        };
        self.scopes[self.scope].push(name, binding);
    }

    /// Runs `declare` in the nearest function's scope, as JavaScript's `var` does.
    pub fn in_function_scope(&mut self, declare: impl FnOnce(&mut Self)) {
        let current = self.scope;
        while self.scope != 0 && self.scopes[self.scope].kind != ScopeKind::Function {
            self.leave();
        }
        declare(self);
        self.scope = current;
    }

    /// Gives a variable without a written type one more possible value.
    pub fn assign(&mut self, name: &str, value: ExprId, from: u32) {
        let Some(Bound { scope, binding }) = self.find_binding(name, Space::VALUE, from) else {
            return;
        };
        if self.is_variable(binding.value) {
            self.explain(name);
        }
        if let Expr::Def(def) = *self.interface.expr(binding.value) {
            self.assign_symbol(def, value);
        } else if !binding.is_fixed && value != NOTHING {
            let value = self.inferred([value, binding.value]);
            let assigned = Binding {
                value: self.add(Expr::Local(value)),
                from,
                ..binding
            };
            self.scopes[scope].push(name, assigned);
        }
    }

    /// A variable that is a symbol has one value for the whole file.
    fn assign_symbol(&mut self, def: DefId, value: ExprId) {
        let earlier = self.def(def).value;
        let is_inferred = matches!(self.interface.expr(earlier), Expr::Inferred(_));
        if self.def(def).kind == Kind::Variable && (is_inferred || !earlier.is_known()) {
            self.def(def).value = self.inferred([earlier, value]);
        }
    }

    /// Like [`Self::assign`], where the new value is the only one up to the byte `until`.
    pub fn reassign(&mut self, name: &str, value: ExprId, from: u32, until: u32) {
        let Some(Bound { scope, binding }) = self.find_binding(name, Space::VALUE, from) else {
            return;
        };
        self.assign(name, value, from);
        if value == NOTHING || !matches!(self.interface.expr(binding.value), Expr::Local(_)) {
            return;
        }
        // A written type still says what an unknown value is.
        let value = if binding.is_fixed {
            self.inferred([value, binding.value])
        } else {
            self.inferred([value])
        };
        let narrowed = Binding {
            value: self.add(Expr::Local(value)),
            from,
            until: Some(until),
            ..binding
        };
        self.scopes[scope].push(name, narrowed);
    }

    /// Gives a name a narrower type between two bytes, as `instanceof` does.
    pub fn narrow(&mut self, name: &str, value: ExprId, from: u32, until: u32) {
        let binding = Binding {
            space: Space::VALUE,
            value: self.add(Expr::Local(value)),
            from,
            until: Some(until),
            is_fixed: true,
        };
        self.scopes[self.scope].push(name, binding);
    }

    fn find_binding(&self, name: &str, space: Space, at: u32) -> Option<Bound> {
        scopes::look_up(&self.scopes, self.scope, name, space, at).bound
    }

    /// What a name is bound to so far.
    pub fn bound(&self, name: &str, space: Space) -> Option<&Expr> {
        let bound = self.find_binding(name, space, u32::MAX)?;
        Some(self.interface.expr(bound.binding.value))
    }

    pub fn bound_def(&self, name: &str, space: Space) -> Option<DefId> {
        match self.bound(name, space)? {
            Expr::Def(def) => Some(*def),
            _ => None,
        }
    }

    pub fn is_bound_here(&self, name: &str) -> bool {
        let bindings = self.scopes[self.scope].bindings_of(name);
        bindings.iter().any(|binding| !binding.is_narrowing())
    }

    /// Declares a type parameter. Its bound is set afterwards, since it may mention the parameter.
    pub fn type_param(&mut self, name: &str) -> ExprId {
        self.explain(name);
        let param = self.add(Expr::TypeParam {
            name: name.into(),
            bound: UNKNOWN,
        });
        self.bind(name, Space::TYPE, param);
        param
    }

    pub fn add_bound(&mut self, param: ExprId, added: ExprId) {
        if let Expr::TypeParam { name, bound } = self.interface.expr(param).clone() {
            let bound = self.both([bound, added]);
            self.set(param, Expr::TypeParam { name, bound });
        }
    }
}
