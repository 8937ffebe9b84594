//! The builder's methods for expressions.

use sliver_model::{DefId, Expr, ExprId, ModulePath, NOTHING, Record, Signature, Space, UNKNOWN};

use super::PendingName;
use crate::{Builder, Node};

/// More alternatives than this say nothing useful about a value.
const MAX_ALTERNATIVES: usize = 8;
const MAX_LITERAL_BYTES: usize = 80;
/// A string without spaces is no sentence, and may be a route with patterns in it.
const MAX_PATH_BYTES: usize = 200;

impl Builder {
    pub fn add(&mut self, expr: Expr) -> ExprId {
        self.interface.exprs.push(expr);
        ExprId::new(self.interface.exprs.len() - 1)
    }

    /// Adds an expression once, however often it is asked for.
    pub fn shared(&mut self, expr: Expr) -> ExprId {
        let exprs = &mut self.interface.exprs;
        *self.shared.entry(expr).or_insert_with_key(|expr| {
            exprs.push(expr.clone());
            ExprId::new(exprs.len() - 1)
        })
    }

    /// An id for an expression that its own operands refer to. [`Self::set`] fills it in.
    pub fn reserve(&mut self) -> ExprId {
        self.add(Expr::Unknown)
    }

    pub fn set(&mut self, id: ExprId, expr: Expr) {
        self.interface.exprs[id.index()] = expr;
    }

    pub fn name_at(&mut self, name: &str, space: Space, at: u32) -> ExprId {
        let expr = self.reserve();
        let start = self.places.start_of(name);
        self.pending.push(PendingName {
            expr,
            scope: self.scope,
            name: name.into(),
            space,
            at,
            start,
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
        self.module(ModulePath::Written(specifier.into()))
    }

    pub fn module(&mut self, path: ModulePath) -> ExprId {
        self.shared(Expr::Import(path))
    }

    /// A string of the given type that keeps its text, if that is short enough to be a name, a key
    /// or a route. Meant for the arguments of calls and attributes, and the values of constants.
    pub fn literal(&mut self, text: &str, of_type: ExprId) -> ExprId {
        let limit = if text.contains(' ') {
            MAX_LITERAL_BYTES
        } else {
            MAX_PATH_BYTES
        };
        if text.len() > limit || text.contains('\n') {
            return of_type;
        }
        self.add(Expr::Literal(text.into(), of_type))
    }

    /// A string of the given type that is put together from literals and other values.
    pub fn joined(&mut self, parts: Vec<ExprId>, of_type: ExprId) -> ExprId {
        self.add(Expr::Joined(parts, of_type))
    }

    /// A list of the given type that keeps its items.
    pub fn listed(&mut self, items: Vec<ExprId>, of_type: ExprId) -> ExprId {
        self.add(Expr::Listed(items, of_type))
    }

    /// Marks `value` as that of a function's parameter. The receiver is not counted in `index`.
    pub fn parameter(&mut self, value: ExprId, function: DefId, index: usize) -> ExprId {
        let function = self.shared(Expr::Def(function));
        self.add(Expr::Parameter {
            value,
            function,
            index: index as u32,
        })
    }

    /// A written type that keeps the value which has it, for rules to follow.
    pub fn typed(&mut self, value: ExprId, written: ExprId) -> ExprId {
        if !value.is_known() {
            return written;
        }
        self.add(Expr::Typed { value, written })
    }

    pub fn labelled(&mut self, label: &str, value: ExprId) -> ExprId {
        self.add(Expr::Labelled(label.into(), value))
    }

    pub fn spread(&mut self, value: ExprId) -> ExprId {
        self.add(Expr::Spread(value))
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

    /// The result of calls that the language makes implicitly, such as `iterator()` and then
    /// `next()` in a loop.
    pub fn through(&mut self, value: ExprId, methods: &[&str]) -> ExprId {
        if value == UNKNOWN {
            return UNKNOWN;
        }
        let mut receiver = value;
        for method in methods {
            let callee = self.member(receiver, method, Space::VALUE.or(Space::METHOD));
            receiver = self.call(callee);
        }
        receiver
    }

    /// An instance of a type of the prelude.
    pub fn builtin(&mut self, name: &str, args: Vec<ExprId>) -> ExprId {
        let name = self.shared(Expr::Global(name.into(), Space::TYPE));
        self.shared(Expr::Type(name, args))
    }

    pub fn instance(&mut self, of: ExprId) -> ExprId {
        self.add(Expr::Type(of, Vec::new()))
    }

    /// Any of several values. If one of them is [`UNKNOWN`], the result is only partly known.
    pub fn either(&mut self, alternatives: impl IntoIterator<Item = ExprId>) -> ExprId {
        let mut kept = Vec::new();
        for alternative in alternatives {
            let alternative = if kept.len() < MAX_ALTERNATIVES {
                alternative
            } else {
                UNKNOWN
            };
            if alternative != NOTHING && !kept.contains(&alternative) {
                kept.push(alternative);
            }
        }
        match kept[..] {
            [] => NOTHING,
            [only] => only,
            _ => self.add(Expr::Either(kept)),
        }
    }

    /// One value that has all of these types.
    pub fn both(&mut self, parts: impl IntoIterator<Item = ExprId>) -> ExprId {
        let known: Vec<_> = parts.into_iter().filter(|part| part.is_known()).collect();
        match known[..] {
            [] => UNKNOWN,
            [only] => only,
            _ => self.add(Expr::Both(known)),
        }
    }

    pub fn inferred(&mut self, alternatives: impl IntoIterator<Item = ExprId>) -> ExprId {
        let value = self.either(alternatives);
        if value.is_known() {
            self.add(Expr::Inferred(value))
        } else {
            value
        }
    }

    /// What a promise holds, or the value itself if it is none.
    pub fn awaited(&mut self, promise: ExprId) -> ExprId {
        if !promise.is_known() {
            return promise;
        }
        let settled = self.through(promise, &["__awaited__"]);
        self.add(Expr::FirstFound(vec![settled, promise]))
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
        self.expected_within(call, index, UNKNOWN)
    }

    /// Like [`Self::expected`], for a call whose own place expects the type `context`.
    pub fn expected_within(&mut self, call: ExprId, index: usize, context: ExprId) -> ExprId {
        self.add(Expr::Expected {
            call,
            index: index as u32,
            context,
        })
    }

    /// `this` inside a class, as an instance whose type arguments are the class's own parameters.
    pub fn this(&mut self, class: DefId) -> ExprId {
        let name = self.shared(Expr::Def(class));
        let instance = self.shared(Expr::Type(
            name,
            self.interface.def(class).type_params.clone(),
        ));
        self.shared(Expr::This(instance))
    }
}
