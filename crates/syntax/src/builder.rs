//! The one way in which extractors make [`Facts`]: definitions, expressions, scopes and sites.

use rustc_hash::FxHashMap;
use sliver_model::{
    Def, DefId, EdgeKind, Expr, ExprId, Facts, Kind, NOTHING, Name, Record, Signature, Site, Space,
    SymbolId, UNKNOWN,
};

use crate::{
    scopes::{self, Binding, Scope, ScopeKind},
    tree::Node,
};

/// More alternatives than this say nothing useful about a value.
const MAX_ALTERNATIVES: usize = 8;

/// A name that is looked up at the end, when every declaration has been seen.
struct Use {
    expr: ExprId,
    scope: usize,
    name: Name,
    space: Space,
    at: u32,
}

pub struct Builder {
    pub facts: Facts,
    /// The definition that new sites and definitions belong to.
    pub owner: Option<DefId>,
    scopes: Vec<Scope>,
    scope: usize,
    uses: Vec<Use>,
    shared: FxHashMap<Expr, ExprId>,
    pub(crate) namesakes: FxHashMap<Name, u32>,
}

impl Builder {
    pub fn new() -> Self {
        Self {
            facts: Facts {
                exprs: vec![Expr::Unknown, Expr::Nothing],
                ..Facts::default()
            },
            owner: None,
            scopes: vec![Scope::new(ScopeKind::Hoisted, None)],
            scope: 0,
            uses: Vec::new(),
            shared: FxHashMap::default(),
            namesakes: FxHashMap::default(),
        }
    }

    pub fn finish(mut self) -> Facts {
        for Use {
            expr,
            scope,
            name,
            space,
            at,
        } in std::mem::take(&mut self.uses)
        {
            let lookup = scopes::look_up(&self.scopes, scope, &name, space, at);
            let mut meanings: Vec<_> = lookup
                .opened
                .iter()
                .map(|&value| self.shared(Expr::Member(value, name.clone(), space)))
                .collect();
            let last = lookup.bound.map_or_else(
                || self.shared(Expr::Global(name, space)),
                |(_, binding)| binding.value,
            );
            meanings.push(last);
            let meaning = if meanings.len() == 1 {
                last
            } else {
                self.shared(Expr::First(meanings))
            };
            self.set(expr, Expr::Same(meaning));
        }
        self.adopt_attached_members();
        let Facts {
            sites,
            exprs,
            exports,
            defs,
            problem,
            ..
        } = &mut self.facts;
        let is_variable = |id: ExprId| {
            matches!(
                exprs[id as usize],
                Expr::Local(_) | Expr::TypeParam { .. } | Expr::Unknown
            )
        };
        sites.retain(
            |site| !matches!(exprs[site.expr as usize], Expr::Same(bound) if is_variable(bound)),
        );
        exports.sort();
        if defs.len() > SymbolId::LAST_SLOT as usize {
            let limit = SymbolId::LAST_SLOT;
            *problem = Some(format!("more symbols than the limit of {limit}"));
            return Facts {
                problem: problem.take(),
                ..Self::new().finish()
            };
        }
        self.facts
    }

    // Expressions

    pub fn add(&mut self, expr: Expr) -> ExprId {
        self.facts.exprs.push(expr);
        self.facts.exprs.len() as ExprId - 1
    }

    /// Adds an expression once, however often it is asked for.
    pub fn shared(&mut self, expr: Expr) -> ExprId {
        let exprs = &mut self.facts.exprs;
        *self.shared.entry(expr).or_insert_with_key(|expr| {
            exprs.push(expr.clone());
            exprs.len() as ExprId - 1
        })
    }

    /// An id for an expression that its own operands refer to. [`Self::set`] fills it in.
    pub fn reserve(&mut self) -> ExprId {
        self.add(Expr::Unknown)
    }

    pub fn set(&mut self, id: ExprId, expr: Expr) {
        self.facts.exprs[id as usize] = expr;
    }

    pub fn name_at(&mut self, name: &str, space: Space, at: u32) -> ExprId {
        let expr = self.reserve();
        self.uses.push(Use {
            expr,
            scope: self.scope,
            name: name.into(),
            space,
            at,
        });
        expr
    }

    pub fn name(&mut self, node: Node, space: Space) -> ExprId {
        self.name_at(node.text(), space, node.start())
    }

    pub fn top_level_name(&mut self, node: Node) -> ExprId {
        let current = std::mem::take(&mut self.scope);
        let name = self.name(node, Space::VALUE);
        self.scope = current;
        name
    }

    pub fn import(&mut self, specifier: &str) -> ExprId {
        self.shared(Expr::Import(specifier.into()))
    }

    pub fn member(&mut self, of: ExprId, name: &str, space: Space) -> ExprId {
        self.add(Expr::Member(of, name.into(), space))
    }

    pub fn call(&mut self, callee: ExprId) -> ExprId {
        self.add(Expr::Call {
            callee,
            args: Vec::new(),
            type_args: Vec::new(),
        })
    }

    /// The result of calls that the language makes implicitly, such as `iterator()` and then `next()` in a loop.
    pub fn through(&mut self, value: ExprId, methods: &[&str]) -> ExprId {
        methods
            .iter()
            .fold(value, |receiver, method| match receiver {
                UNKNOWN => UNKNOWN,
                _ => {
                    let callee = self.member(receiver, method, Space::VALUE.or(Space::METHOD));
                    self.call(callee)
                }
            })
    }

    /// An instance of a type of the prelude.
    pub fn builtin(&mut self, name: &str, args: Vec<ExprId>) -> ExprId {
        let name = self.shared(Expr::Global(name.into(), Space::TYPE));
        self.shared(Expr::Type(name, args))
    }

    pub fn instance(&mut self, of: ExprId) -> ExprId {
        self.add(Expr::Type(of, Vec::new()))
    }

    pub fn either(&mut self, alternatives: impl IntoIterator<Item = ExprId>) -> ExprId {
        let mut known = Vec::new();
        let mut otherwise = NOTHING;
        for alternative in alternatives {
            match alternative {
                UNKNOWN => otherwise = UNKNOWN,
                NOTHING => {}
                _ if known.len() < MAX_ALTERNATIVES && !known.contains(&alternative) => {
                    known.push(alternative)
                }
                _ => {}
            }
        }
        match known[..] {
            [] => otherwise,
            [only] => only,
            _ => self.add(Expr::Either(known)),
        }
    }

    pub fn inferred(&mut self, alternatives: impl IntoIterator<Item = ExprId>) -> ExprId {
        let value = self.either(alternatives);
        if value <= NOTHING {
            value
        } else {
            self.add(Expr::Inferred(value))
        }
    }

    /// What a promise holds, or the value itself if it is none.
    pub fn awaited(&mut self, promise: ExprId) -> ExprId {
        let settled = self.through(promise, &["__awaited__"]);
        if promise <= NOTHING {
            promise
        } else {
            self.add(Expr::First(vec![settled, promise]))
        }
    }

    pub fn function(&mut self, signature: Signature) -> ExprId {
        self.add(Expr::Function(Box::new(signature)))
    }

    pub fn record(&mut self, mut record: Record) -> ExprId {
        record.sort();
        self.add(Expr::Record(Box::new(record)))
    }

    /// The type that a callback's place gives to its parameter.
    pub fn param_of(&mut self, expected: ExprId, index: usize) -> ExprId {
        if expected == UNKNOWN {
            UNKNOWN
        } else {
            self.add(Expr::ParamOf(expected, index as u32))
        }
    }

    pub fn expected(&mut self, call: ExprId, index: usize) -> ExprId {
        self.add(Expr::Expected {
            call,
            index: index as u32,
        })
    }

    /// `this` inside a class, as an instance whose type arguments are the class's own parameters.
    pub fn this(&mut self, class: DefId) -> ExprId {
        let name = self.shared(Expr::Def(class));
        let instance = self.shared(Expr::Type(name, self.facts.def(class).type_params.clone()));
        self.shared(Expr::This(instance))
    }

    // Scopes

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
        let is_import = !matches!(self.facts.expr(value), Expr::Def(_));
        let earlier = self.scopes[self.scope]
            .bindings
            .get(name)
            .and_then(|all| all.last())
            .filter(|earlier| is_import && earlier.is_fixed && earlier.until.is_none());
        let value = earlier
            .map(|earlier| earlier.value)
            .map_or(value, |earlier| self.add(Expr::First(vec![value, earlier])));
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
    pub fn variable(&mut self, name: &str, value: ExprId, from: u32, is_typed: bool) {
        let value = self.add(Expr::Local(value));
        self.push_binding(
            self.scope,
            name,
            Binding {
                space: Space::VALUE,
                value,
                from,
                until: None,
                is_fixed: is_typed,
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
        let Some((scope, binding)) =
            scopes::look_up(&self.scopes, self.scope, name, Space::VALUE, from).bound
        else {
            return;
        };
        if let Expr::Def(def) = *self.facts.expr(binding.value) {
            let Def {
                kind,
                value: earlier,
                ..
            } = *self.facts.def(def);
            if kind == Kind::Variable
                && (earlier <= NOTHING || matches!(self.facts.expr(earlier), Expr::Inferred(_)))
            {
                self.def(def).value = self.inferred([earlier, value]);
            }
        } else if !binding.is_fixed && value > NOTHING {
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
        if let Some((scope, binding)) = earlier.filter(|(_, binding)| {
            value != NOTHING && matches!(self.facts.expr(binding.value), Expr::Local(_))
        }) {
            // A written type still says what an unknown value is.
            let value = self.inferred(
                [value]
                    .into_iter()
                    .chain(binding.is_fixed.then_some(binding.value)),
            );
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
        let (_, binding) = scopes::look_up(&self.scopes, self.scope, name, space, u32::MAX).bound?;
        Some(self.facts.expr(binding.value))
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
        let param = self.add(Expr::TypeParam {
            name: name.into(),
            bound: UNKNOWN,
        });
        self.bind(name, Space::TYPE, param);
        param
    }

    pub fn add_bound(&mut self, param: ExprId, added: ExprId) {
        if let Expr::TypeParam { name, bound } = self.facts.expr(param).clone() {
            let bound = self.either([bound, added]);
            self.set(param, Expr::TypeParam { name, bound });
        }
    }

    // Sites

    pub fn site(&mut self, kind: EdgeKind, expr: ExprId, line: u32) -> ExprId {
        if expr > NOTHING {
            self.facts.sites.push(Site {
                kind,
                from: self.owner,
                line,
                expr,
            });
        }
        expr
    }

    pub fn reference(&mut self, expr: ExprId, name: Node) -> ExprId {
        self.site(EdgeKind::References, expr, name.line())
    }

    /// Turns the reference that a supertype's name made, the first one since `mark`, into an edge of `kind`.
    pub fn inherit(&mut self, class: DefId, kind: EdgeKind, supertype: ExprId, mark: usize) {
        let name = match *self.facts.expr(supertype) {
            Expr::Type(name, _) => name,
            _ => supertype,
        };
        if let Some(site) = self.facts.sites[mark..]
            .iter_mut()
            .find(|site| site.expr == name)
        {
            site.kind = kind;
        }
        self.def(class).supertypes.push(supertype);
    }

    pub fn mark(&self) -> usize {
        self.facts.sites.len()
    }
}

/// Splits at each `separator` that no bracket encloses.
pub fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0_usize;
    let splits = |c: char| {
        match c {
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == separator && depth == 0
    };
    text.split(splits).map(str::trim).collect()
}
