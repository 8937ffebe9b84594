//! The builder's methods for scopes, and for the names that they bind.

use sliver_model::{Def, DefId, Expr, ExprId, Kind, NOTHING, Record, Space, UNKNOWN};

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

    fn push_binding(&mut self, scope: usize, name: &str, binding: Binding) {
        self.scopes[scope]
            .bindings
            .entry(name.into())
            .or_default()
            .push(binding);
    }

    /// Binds a name throughout the current scope to what `value` names: an import, a definition, a type parameter.
    pub fn bind(&mut self, name: &str, space: Space, value: ExprId) {
        self.push_binding(
            self.scope,
            name,
            Binding {
                space,
                value,
                from: 0,
                until: None,
                is_fixed: true,
            },
        );
    }

    /// Like [`Self::bind`], for an import that may bring nothing in this space, and so must not hide a declaration.
    pub fn bind_unless_declared(&mut self, name: &str, space: Space, value: ExprId) {
        let bindings = self.scopes[self.scope]
            .bindings
            .entry(name.into())
            .or_default();
        bindings.insert(
            0,
            Binding {
                space,
                value,
                from: 0,
                until: None,
                is_fixed: true,
            },
        );
    }

    /// Like [`Self::bind`], in a language where a definition is a statement that takes effect at the given byte.
    /// The name keeps its earlier meaning if the new one leads nowhere, as with an import in a `try`.
    pub fn bind_from(&mut self, name: &str, value: ExprId, from: u32) {
        let is_import = !matches!(self.interface.expr(value), Expr::Def(_));
        let earlier = self.scopes[self.scope]
            .bindings
            .get(name)
            .and_then(|all| all.last().copied());
        let value = match earlier {
            Some(earlier) if is_import && earlier.is_fixed && earlier.until.is_none() => {
                self.add(Expr::FirstFound(vec![value, earlier.value]))
            }
            _ => value,
        };
        self.push_binding(
            self.scope,
            name,
            Binding {
                space: Space::ANY,
                value,
                from,
                until: None,
                is_fixed: true,
            },
        );
    }

    /// Declares a variable or a parameter, from the given byte on.
    pub fn variable(&mut self, name: &str, value: ExprId, from: u32, typing: Typing) {
        self.explain(name);
        let value = self.add(Expr::Local(value));
        self.push_binding(
            self.scope,
            name,
            Binding {
                space: Space::VALUE,
                value,
                from,
                until: None,
                is_fixed: typing == Typing::Fixed,
            },
        );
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
        let Some(Bound { scope, binding }) =
            scopes::look_up(&self.scopes, self.scope, name, Space::VALUE, from).bound
        else {
            return;
        };
        if self.is_variable(binding.value) {
            self.explain(name);
        }
        if let Expr::Def(def) = *self.interface.expr(binding.value) {
            let Def {
                kind,
                value: earlier,
                ..
            } = *self.interface.def(def);
            if kind == Kind::Variable
                && (!earlier.is_known()
                    || matches!(self.interface.expr(earlier), Expr::Inferred(_)))
            {
                self.def(def).value = self.inferred([earlier, value]);
            }
        } else if !binding.is_fixed && value != NOTHING {
            let value = self.inferred([value, binding.value]);
            let value = self.add(Expr::Local(value));
            self.push_binding(
                scope,
                name,
                Binding {
                    value,
                    from,
                    ..binding
                },
            );
        }
    }

    /// Like [`Self::assign`], where the new value is the only one up to the byte `until`.
    pub fn reassign(&mut self, name: &str, value: ExprId, from: u32, until: u32) {
        let earlier = scopes::look_up(&self.scopes, self.scope, name, Space::VALUE, from).bound;
        self.assign(name, value, from);
        let Some(Bound { scope, binding }) = earlier else {
            return;
        };
        if value == NOTHING || !matches!(self.interface.expr(binding.value), Expr::Local(_)) {
            return;
        }
        // A written type still says what an unknown value is.
        let value = if binding.is_fixed {
            self.inferred([value, binding.value])
        } else {
            self.inferred([value])
        };
        let value = self.add(Expr::Local(value));
        self.push_binding(
            scope,
            name,
            Binding {
                value,
                from,
                until: Some(until),
                ..binding
            },
        );
    }

    /// Gives a name a narrower type between two bytes, as `instanceof` does.
    pub fn narrow(&mut self, name: &str, value: ExprId, from: u32, until: u32) {
        let value = self.add(Expr::Local(value));
        self.push_binding(
            self.scope,
            name,
            Binding {
                space: Space::VALUE,
                value,
                from,
                until: Some(until),
                is_fixed: true,
            },
        );
    }

    /// What a name is bound to so far.
    pub fn bound(&self, name: &str, space: Space) -> Option<&Expr> {
        let binding = scopes::look_up(&self.scopes, self.scope, name, space, u32::MAX)
            .bound?
            .binding;
        Some(self.interface.expr(binding.value))
    }

    pub fn bound_def(&self, name: &str, space: Space) -> Option<DefId> {
        match self.bound(name, space)? {
            Expr::Def(def) => Some(*def),
            _ => None,
        }
    }

    pub fn is_bound_here(&self, name: &str) -> bool {
        self.scopes[self.scope]
            .bindings
            .get(name)
            .is_some_and(|all| all.iter().any(|binding| binding.until.is_none()))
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
