//! Calls: what can be called, and what a call returns.

use sliver_model::{EdgeKind, Expr, ExprId, Kind, PRIMARY_CONSTRUCTOR, Space};

use super::{Callable, Evaluator, External, Found, Value, generics::bind_params};
use crate::{DefRef, unit::ExprRef};

/// The parts of an [`Expr::Call`] or an [`Expr::New`].
pub struct Call<'w> {
    pub callee: ExprRef<'w>,
    pub args: &'w [ExprId],
    pub type_args: &'w [ExprId],
    is_new: bool,
}

impl<'w> Call<'w> {
    pub fn of(expr: ExprRef<'w>) -> Option<Self> {
        let (Expr::Call {
            callee,
            args,
            type_args,
        }
        | Expr::New {
            callee,
            args,
            type_args,
        }) = expr.get()
        else {
            return None;
        };
        Some(Self {
            callee: expr.at(*callee),
            args,
            type_args,
            is_new: matches!(expr.get(), Expr::New { .. }),
        })
    }

    /// Gives `None` if it spreads a collection, which may hold any number.
    pub fn argument_count(&self) -> Option<usize> {
        let spreads = self
            .args
            .iter()
            .any(|&arg| matches!(self.callee.at(arg).get(), Expr::Spread(_)));
        if spreads { None } else { Some(self.args.len()) }
    }
}

impl<'w> Evaluator<'w> {
    pub(super) fn call_result(&mut self, expr: ExprRef<'w>) -> Found<'w> {
        let Some(call) = Call::of(expr) else {
            return Found::default();
        };
        let callee = self.eval(call.callee);
        let results = callee
            .value
            .alternatives()
            .iter()
            .map(|callee| self.apply(callee, &call));
        Found::either(results.collect())
            .unnamed()
            .reached_through(&callee)
    }

    fn apply(&mut self, callee: &Value<'w>, call: &Call<'w>) -> Found<'w> {
        self.step(|this| match callee {
            Value::Unknown | Value::Nothing => Found::default(),
            Value::External(class) if call.is_new || this.is_named_like_class(class) => {
                let args = this.values(call.callee.unit, &[call.type_args, call.args].concat());
                Value::External(class.instance(&args, this.semantics)).into()
            }
            Value::External(function) => {
                Value::External(this.library_result(function, call)).into()
            }
            Value::File(unit) => {
                let module_value = this.module_value(unit).value;
                this.apply(&module_value, call)
            }
            Value::ClassOf(instance) => (**instance).clone().into(),
            Value::Static(class)
                if call.type_args.is_empty() && !class.get().type_params.is_empty() =>
            {
                this.construct_generic(*class, call).into()
            }
            Value::Static(_) => this.construct(callee, call).into(),
            Value::Function(_) if call.is_new => this.construct(callee, call).into(),
            _ => this.apply_function(callee, call),
        })
    }

    /// What a library's function returns. Where only type parameters can carry the repository's
    /// types through a library, a call that is given none of them returns a type of the library's.
    fn library_result(&mut self, function: &External, call: &Call<'w>) -> External {
        if !self.semantics.has_namespaces() || !function.is_proven() {
            return External::returned();
        }
        for &id in call.type_args.iter().chain(call.args) {
            let given = self.eval(call.callee.at(id)).value;
            if matches!(given, Value::Unknown) || given.involves_repository() {
                return External::returned();
            }
        }
        function.own_result()
    }

    /// Where calling a type only converts to it, a capital tells nothing: functions have one too.
    fn is_named_like_class(&self, callee: &External) -> bool {
        callee.starts_with_capital()
            && self.semantics.constructs_without_new()
            && self.semantics.edge_for_call_of_type() == EdgeKind::Calls
    }

    fn construct(&mut self, class: &Value<'w>, call: &Call<'w>) -> Value<'w> {
        let type_args = self.values(call.callee.unit, call.type_args);
        let instance = self.instantiate(class, &type_args);
        self.bound_to_first_argument(instance, call)
    }

    /// An instance whose type arguments follow from what its constructor is given.
    fn construct_generic(&mut self, class: DefRef<'w>, call: &Call<'w>) -> Value<'w> {
        let instance = self.open_instance(class);
        let constructors = self.constructors(class);
        match self.choose(&constructors, call) {
            Some(chosen) => instance.substitute(&self.infer(chosen, call, call.args.len())),
            None => instance,
        }
    }

    fn apply_function(&mut self, callee: &Value<'w>, call: &Call<'w>) -> Found<'w> {
        let overloads = self.overloads(callee, call);
        let Some(chosen) = self.choose(&overloads, call) else {
            return Found::default();
        };
        let result = self.returned(chosen);
        if !result.value.is_generic() {
            return result;
        }
        result.substitute(&self.infer(chosen, call, call.args.len()))
    }

    /// The result of a method that the language calls implicitly.
    pub(super) fn call_method(&mut self, receiver: &Value<'w>, name: &str) -> Value<'w> {
        match self
            .member(receiver, name, Space::VALUE.or(Space::METHOD))
            .value
        {
            Value::Function(overloads) if !overloads.is_empty() => {
                self.returned(&overloads[0]).value
            }
            Value::External(_) => Value::External(External::returned()),
            _ => Value::Unknown,
        }
    }

    pub(super) fn returned(&mut self, callable: &Callable<'w>) -> Found<'w> {
        self.eval(callable.expr(callable.signature.returns))
            .substitute(&callable.bindings)
    }

    /// The type of the argument at a position.
    pub fn param(&mut self, callable: &Callable<'w>, position: usize) -> Value<'w> {
        let params = &callable.signature.params;
        let param = match (params.get(position), params.last()) {
            (Some(param), _) => param,
            (None, Some(repeated)) if callable.signature.is_variadic => repeated,
            _ => return Value::Unknown,
        };
        self.eval(callable.expr(param.value))
            .value
            .substitute(&callable.bindings)
    }

    /// The signatures that a call of this value may mean.
    pub(super) fn overloads(&mut self, callee: &Value<'w>, call: &Call<'w>) -> Vec<Callable<'w>> {
        match callee {
            Value::Static(class) => self.constructors(*class),
            Value::Super(this) => match this.class().and_then(|class| self.lineage(class).base()) {
                Some(base) => self.constructors(base),
                None => Vec::new(),
            },
            _ if call.is_new => {
                let constructor = self.member(callee, "__new__", Space::VALUE).value;
                self.callables(&constructor)
            }
            _ => self.callables(callee),
        }
    }

    /// Those of the nearest class that has any.
    pub fn constructors(&mut self, class: DefRef<'w>) -> Vec<Callable<'w>> {
        let mut found = Vec::new();
        for ancestor in &self.lineage(class).ancestors {
            let bindings = bind_params(ancestor.def, &ancestor.args);
            if let Expr::Record(record) = ancestor.def.value().get() {
                for id in record.get(PRIMARY_CONSTRUCTOR, Space::METHOD) {
                    let function = self.eval(ancestor.def.expr(id)).value;
                    found.extend(self.callables(&function.substitute(&bindings)));
                }
            }
            for member in self.all_members(ancestor.def) {
                if member.get().kind == Kind::Constructor {
                    let function = self.definition(member).value.substitute(&bindings);
                    found.extend(self.callables(&function));
                }
            }
            if !found.is_empty() {
                break;
            }
        }
        found
    }

    /// The signatures by which a value can be called.
    pub fn callables(&mut self, value: &Value<'w>) -> Vec<Callable<'w>> {
        self.step(|this| match value {
            Value::Function(overloads) => overloads.to_vec(),
            Value::Union(values) => this.callables_of_each(values),
            Value::Param(param) => {
                let bound = this.bound(*param);
                this.callables(&bound)
            }
            Value::This(instance) => this.callables(instance),
            Value::Instance(def, _) if this.semantics.takes_function(def.get()) => {
                let Some(method) = this.abstract_method(*def) else {
                    return Vec::new();
                };
                let method = this.member(value, &method.get().name, Space::METHOD).value;
                this.callables(&method)
            }
            Value::Instance(..) | Value::Record(..) => {
                if let Value::Function(overloads) =
                    this.member(value, "__call__", Space::VALUE).value
                {
                    return overloads.to_vec();
                }
                // A named function type has the function as its supertype.
                let Some(class) = value.class() else {
                    return Vec::new();
                };
                let lineage = this.lineage(class);
                this.callables_of_each(&lineage.others)
            }
            _ => Vec::new(),
        })
    }

    fn callables_of_each(&mut self, values: &[Value<'w>]) -> Vec<Callable<'w>> {
        values
            .iter()
            .flat_map(|value| self.callables(value))
            .collect()
    }

    fn abstract_method(&mut self, interface: DefRef<'w>) -> Option<DefRef<'w>> {
        for ancestor in &self.lineage(interface).ancestors {
            for method in self.all_members(ancestor.def) {
                self.log_name(method.unit, &method.get().name);
                if matches!(method.value().get(), Expr::Function(signature) if signature.is_abstract)
                {
                    return Some(method);
                }
            }
        }
        None
    }
}
