//! Type parameters: inferring them from a call, and substituting them in a value.

use std::rc::Rc;

use sliver_model::Expr;

use super::{Call, Callable, Evaluator, Value};
use crate::{
    DefRef,
    unit::{ExprKey, ExprRef},
};

/// Type arguments nested deeper than this are dropped, which bounds the work on recursive types.
const MAX_NESTING: u32 = 6;
/// The parts of a value that one substitution may visit.
const MAX_SUBSTITUTED_PARTS: u32 = 400;
/// The bindings that a function or a record takes along.
const MAX_CARRIED_BINDINGS: usize = 16;
/// The names between a class's list of type parameters and their declarations.
const MAX_PARAM_ALIASES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Variable {
    /// A type parameter, by its declaration.
    Param(ExprKey),
    /// `this` or `Self`.
    Receiver,
}

#[derive(Clone)]
pub struct Binding<'w> {
    pub variable: Variable,
    pub value: Value<'w>,
}

pub type Bindings<'w> = Rc<[Binding<'w>]>;

fn bound_value<'b, 'w>(bindings: &'b [Binding<'w>], variable: Variable) -> Option<&'b Value<'w>> {
    bindings
        .iter()
        .find(|binding| binding.variable == variable)
        .map(|binding| &binding.value)
}

/// Pairs a type's parameters with its arguments. Those without one stay open.
pub fn bind_params<'w>(def: DefRef<'w>, args: &[Value<'w>]) -> Vec<Binding<'w>> {
    let pairs = def.get().type_params.iter().zip(args);
    pairs
        .map(|(&param, arg)| Binding {
            variable: declaration_of(def.expr(param)),
            value: arg.clone(),
        })
        .chain(bind_base_params(def, args))
        .collect()
}

/// A class that gives its base no type arguments has no parameters to hold them. Its instance then
/// has one argument, which is an instance of that base.
pub fn bind_base_params<'w>(def: DefRef<'w>, args: &[Value<'w>]) -> Vec<Binding<'w>> {
    match args {
        [Value::Instance(base, base_args)]
            if def.get().type_params.is_empty() && base.unit.library.is_some() =>
        {
            bind_params(*base, base_args)
        }
        _ => Vec::new(),
    }
}

/// Follows the name of a type parameter to its declaration, since a class may list them by name.
fn declaration_of(mut param: ExprRef) -> Variable {
    for _ in 0..MAX_PARAM_ALIASES {
        if let Expr::Type(inner, _) | Expr::Alias(inner) = *param.get() {
            param = param.at(inner);
        }
    }
    Variable::Param(param.key())
}

/// Whether it is a function that returns a record, whose fields can be evaluated later.
fn returns_literal(function: ExprRef) -> bool {
    let Expr::Function(signature) = function.get() else {
        return false;
    };
    match *function.at(signature.returns).get() {
        Expr::Inferred(result) => matches!(function.at(result).get(), Expr::Record(_)),
        _ => false,
    }
}

impl<'w> Evaluator<'w> {
    /// What a type parameter is known to be at least.
    pub fn bound(&mut self, param: ExprRef<'w>) -> Value<'w> {
        match *param.get() {
            Expr::TypeParam { bound, .. } => self.eval(param.at(bound)).value,
            _ => Value::Unknown,
        }
    }

    /// Binds type parameters from a call's written type arguments, then from its arguments.
    /// Callbacks from position `untyped_from` on give only what does not depend on their own types,
    /// which wait for the outcome.
    pub(super) fn infer(
        &mut self,
        callable: &Callable<'w>,
        call: &Call<'w>,
        untyped_from: usize,
    ) -> Vec<Binding<'w>> {
        let mut bindings = Vec::new();
        let written = self.values(call.callee.unit, call.type_args);
        for (&param, value) in callable.signature.type_params.iter().zip(written.iter()) {
            if value.is_known() {
                let variable = Variable::Param(callable.expr(param).key());
                bindings.push(Binding {
                    variable,
                    value: value.clone(),
                });
            }
        }
        let mut waiting = Vec::new();
        for (index, &arg) in call.args.iter().enumerate() {
            let arg = call.callee.at(arg);
            let Some(position) = callable.position_of(arg, index) else {
                continue;
            };
            let param = self.param(callable, position);
            if !param.is_generic() {
                continue;
            }
            let arg = match arg.get() {
                Expr::Labelled(_, value) => arg.at(*value),
                _ => arg,
            };
            if index >= untyped_from && matches!(arg.get(), Expr::Function(_) | Expr::Record(_)) {
                waiting.push((param, arg));
            } else {
                let arg = self.eval(arg).value;
                self.unify(&param, &arg, &mut bindings);
            }
        }
        for (param, arg) in waiting {
            if returns_literal(arg) {
                let function = self.eval(arg).value;
                self.unify(&param, &function, &mut bindings);
            } else {
                self.unify_settled_fields(&param, arg, &mut bindings);
            }
        }
        bindings
    }

    /// Binds the type parameters in `param` to the matching parts of `arg`.
    pub(super) fn unify(
        &mut self,
        param: &Value<'w>,
        arg: &Value<'w>,
        bindings: &mut Vec<Binding<'w>>,
    ) {
        self.step(|this| match (param.without_this(), arg.without_this()) {
            (_, Value::Unknown | Value::Nothing) => {}
            (Value::Param(param), _)
                if bound_value(bindings, Variable::Param(param.key())).is_none() =>
            {
                bindings.push(Binding {
                    variable: Variable::Param(param.key()),
                    value: arg.clone(),
                });
                let bound = this.bound(*param);
                this.unify(&bound, arg, bindings);
            }
            (Value::Union(params), _) => {
                // A bare parameter would take the whole argument, so those with a shape go first.
                let (bare, shaped): (Vec<_>, Vec<_>) = params
                    .iter()
                    .partition(|param| matches!(param, Value::Param(_)));
                for param in shaped.into_iter().chain(bare) {
                    this.unify(param, arg, bindings);
                }
            }
            (_, Value::Union(args)) => {
                for arg in args.iter() {
                    this.unify(param, arg, bindings);
                }
            }
            (Value::Tuple(params), Value::Tuple(args)) => this.unify_each(params, args, bindings),
            (Value::Instance(..), Value::Tuple(items)) => {
                let sequence = this.as_sequence(items);
                this.unify(param, &sequence, bindings);
            }
            (Value::Instance(wanted, params), Value::Instance(given, args)) => {
                if let Some(ancestor) = this.lineage(*given).ancestor(*wanted) {
                    let inherited = ancestor.args_given(&bind_params(*given, args));
                    this.unify_each(params, &inherited, bindings);
                }
            }
            (Value::ClassOf(_) | Value::Record(..), Value::Static(_) | Value::ClassOf(_)) => {
                let param = this.instantiate(param, &Rc::default());
                let arg = this.instantiate(arg, &Rc::default());
                this.unify(&param, &arg, bindings);
            }
            (Value::Function(_) | Value::Instance(..), Value::Function(given)) => {
                if let (Some(wanted), Some(given)) = (this.callables(param).first(), given.first())
                {
                    this.unify_results(wanted, given, bindings);
                    this.unify_params(wanted, given, bindings);
                }
            }
            (Value::Function(wanted), Value::Instance(..) | Value::Record(..)) => {
                if let (Some(wanted), Some(given)) = (wanted.first(), this.callables(arg).first()) {
                    this.unify_results(wanted, given, bindings);
                }
            }
            (Value::Record(..), Value::Record(..) | Value::Instance(..) | Value::File(_))
            | (Value::Instance(..), Value::Record(..)) => this.unify_fields(param, arg, bindings),
            _ => {}
        });
    }

    pub(super) fn unify_each(
        &mut self,
        params: &[Value<'w>],
        args: &[Value<'w>],
        bindings: &mut Vec<Binding<'w>>,
    ) {
        for (param, arg) in params.iter().zip(args) {
            self.unify(param, arg, bindings);
        }
    }

    /// Only the types that a function writes for its parameters play a part.
    fn unify_params(
        &mut self,
        wanted: &Callable<'w>,
        given: &Callable<'w>,
        bindings: &mut Vec<Binding<'w>>,
    ) {
        let count = wanted
            .signature
            .params
            .len()
            .min(given.signature.params.len());
        for position in 0..count {
            let wanted = self.param(wanted, position);
            if matches!(wanted, Value::Param(_)) {
                let given = self.param(given, position);
                if !matches!(given, Value::Param(_)) {
                    self.unify(&wanted, &given, bindings);
                }
            }
        }
    }

    fn unify_results(
        &mut self,
        wanted: &Callable<'w>,
        given: &Callable<'w>,
        bindings: &mut Vec<Binding<'w>>,
    ) {
        let wanted = self.returned(wanted).value;
        if wanted.is_generic() {
            let given = self.returned(given).value;
            self.unify(&wanted, &given, bindings);
        }
    }
}

impl<'w> Value<'w> {
    /// Whether binding a type parameter could change it.
    pub fn is_generic(&self) -> bool {
        self.is_generic_at(0)
    }

    fn is_generic_at(&self, depth: u32) -> bool {
        if depth > MAX_NESTING {
            return false;
        }
        match self {
            Self::Param(_) | Self::Function(_) | Self::Record(..) => true,
            Self::Instance(_, values) | Self::Tuple(values) | Self::Union(values) => {
                values.iter().any(|value| value.is_generic_at(depth + 1))
            }
            Self::ClassOf(inner) | Self::This(inner) | Self::Associated(inner, _) => {
                inner.is_generic_at(depth + 1)
            }
            _ => false,
        }
    }

    pub fn substitute(&self, bindings: &[Binding<'w>]) -> Self {
        if bindings.is_empty() {
            return self.clone();
        }
        Substitution {
            bindings,
            parts_left: MAX_SUBSTITUTED_PARTS,
        }
        .apply(self, 0)
    }
}

struct Substitution<'b, 'w> {
    bindings: &'b [Binding<'w>],
    parts_left: u32,
}

impl<'w> Substitution<'_, 'w> {
    fn apply(&mut self, value: &Value<'w>, depth: u32) -> Value<'w> {
        if depth > MAX_NESTING || self.parts_left == 0 {
            return Value::Unknown;
        }
        self.parts_left -= 1;
        let depth = depth + 1;
        match value {
            Value::Param(param) => bound_value(self.bindings, Variable::Param(param.key()))
                .unwrap_or(value)
                .clone(),
            Value::This(instance) => match bound_value(self.bindings, Variable::Receiver) {
                Some(receiver) => receiver.clone(),
                None => Value::This(self.apply(instance, depth).into()),
            },
            Value::Instance(def, args) if !args.is_empty() => {
                Value::Instance(*def, self.apply_to_each(args, depth))
            }
            Value::ClassOf(instance) => Value::ClassOf(self.apply(instance, depth).into()),
            Value::Associated(owner, name) => {
                Value::Associated(self.apply(owner, depth).into(), name)
            }
            Value::Tuple(items) => Value::Tuple(self.apply_to_each(items, depth)),
            Value::Union(values) => {
                Value::union(values.iter().map(|value| self.apply(value, depth)))
            }
            Value::Record(unit, record, own) => Value::Record(unit, record, self.carry(own, depth)),
            Value::Function(overloads) => {
                let carried = overloads.iter().map(|callable| Callable {
                    bindings: self.carry(&callable.bindings, depth),
                    ..*callable
                });
                Value::Function(carried.collect())
            }
            _ => value.clone(),
        }
    }

    fn apply_to_each(&mut self, values: &[Value<'w>], depth: u32) -> Rc<[Value<'w>]> {
        values
            .iter()
            .map(|value| self.apply(value, depth))
            .collect()
    }

    /// A function's or a record's parts are evaluated later, so the bindings travel with it.
    fn carry(&mut self, own: &[Binding<'w>], depth: u32) -> Bindings<'w> {
        let mut carried = Vec::new();
        for binding in own {
            carried.push(Binding {
                variable: binding.variable,
                value: self.apply(&binding.value, depth),
            });
        }
        for binding in self.bindings {
            if carried.len() < MAX_CARRIED_BINDINGS && bound_value(own, binding.variable).is_none()
            {
                carried.push(binding.clone());
            }
        }
        carried.into()
    }
}
