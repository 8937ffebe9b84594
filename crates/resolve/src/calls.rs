//! Calls: which overload is meant, what it returns, and what it expects of a callback.

use std::rc::Rc;

use sliver_model::{Expr, ExprId, Kind, Space};

use crate::{
    evaluator::Evaluator,
    unit::{DefRef, ExprRef},
    value::{Callable, Found, ParamKey, Value, bind_params},
};

/// How well an argument fits a parameter, lower being better. Between these lies the distance to a supertype.
const EXACT: u32 = 0;
const UNSURE: u32 = 20;
const ANY_VALUE: u32 = 25;
const MISFIT: u32 = 1000;

/// The parts of an [`Expr::Call`] or an [`Expr::New`].
pub struct Call<'w> {
    pub callee: ExprRef<'w>,
    pub args: &'w [ExprId],
    type_args: &'w [ExprId],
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
}

impl<'w> Evaluator<'w> {
    pub fn call_result(&mut self, expr: ExprRef<'w>) -> Found<'w> {
        let Some(call) = Call::of(expr) else {
            return Found::default();
        };
        let callee = self.eval(call.callee);
        let results = callee
            .value
            .alternatives()
            .iter()
            .map(|callee| self.apply(callee, &call))
            .collect();
        Found::either(results)
            .unnamed()
            .inferred_if(callee.is_inferred)
    }

    /// The result of a method that the language calls implicitly.
    pub fn call_method(&mut self, receiver: &Value<'w>, name: &str) -> Value<'w> {
        let method = self
            .member(receiver, name, Space::VALUE.or(Space::METHOD))
            .value;
        match &method {
            Value::Function(overloads) => overloads
                .first()
                .map(|callable| self.returned(callable).value)
                .unwrap_or_default(),
            Value::External(_) => Value::External(None),
            _ => Value::Unknown,
        }
    }

    fn returned(&mut self, callable: &Callable<'w>) -> Found<'w> {
        self.eval(callable.expr.at(callable.signature().returns))
            .substitute(&callable.bindings)
    }

    pub fn param(&mut self, callable: &Callable<'w>, index: usize) -> Value<'w> {
        let signature = callable.signature();
        let param = signature
            .params
            .get(index)
            .or(signature.params.last().filter(|_| signature.is_variadic));
        param
            .map(|param| {
                self.eval(callable.expr.at(param.value))
                    .value
                    .substitute(&callable.bindings)
            })
            .unwrap_or_default()
    }

    fn apply(&mut self, callee: &Value<'w>, call: &Call<'w>) -> Found<'w> {
        self.step(|this| match callee {
            Value::Unknown | Value::Nothing => Found::default(),
            Value::External(path) => {
                let constructs = |path: &Rc<str>| {
                    call.is_new
                        || path
                            .rsplit('.')
                            .next()
                            .is_some_and(|name| name.starts_with(char::is_uppercase))
                };
                Value::External(path.clone().filter(constructs)).into()
            }
            Value::File(unit) => {
                let whole = this.whole(unit).value;
                this.apply(&whole, call)
            }
            Value::ClassOf(instance) => (**instance).clone().into(),
            Value::Static(def)
                if call.type_args.is_empty() && !def.get().type_params.is_empty() =>
            {
                let (instance, constructors) = (this.open_instance(*def), this.constructors(*def));
                let bindings = this
                    .choose(&constructors, call)
                    .map(|chosen| this.infer(chosen, call, usize::MAX));
                instance.substitute(&bindings.unwrap_or_default()).into()
            }
            Value::Static(_) | Value::Function(_)
                if call.is_new || matches!(callee, Value::Static(_)) =>
            {
                let args = this.values(call.callee, call.type_args);
                this.instantiate(callee, &args).into()
            }
            _ => {
                let overloads = this.overloads(callee, call);
                let Some(chosen) = this.choose(&overloads, call) else {
                    return Found::default();
                };
                let result = this.returned(chosen);
                if result.value.is_generic(0) {
                    result.substitute(&this.infer(chosen, call, usize::MAX))
                } else {
                    result
                }
            }
        })
    }

    /// The signatures that a call of this value may mean.
    fn overloads(&mut self, callee: &Value<'w>, call: &Call<'w>) -> Vec<Callable<'w>> {
        match callee {
            Value::Static(def) => self.constructors(*def),
            Value::Super(this) => match this.without_this() {
                Value::Instance(def, _) => self
                    .lineage(*def)
                    .base()
                    .map(|base| self.constructors(base))
                    .unwrap_or_default(),
                _ => Vec::new(),
            },
            _ if call.is_new => {
                let constructor = self.member(callee, "__new__", Space::VALUE).value;
                self.callables(&constructor)
            }
            _ => self.callables(callee),
        }
    }

    fn constructors(&mut self, class: DefRef<'w>) -> Vec<Callable<'w>> {
        for ancestor in &self.lineage(class).ancestors {
            let (mut found, bindings) = (Vec::new(), bind_params(ancestor.def, &ancestor.args));
            for constructor in self
                .all_members(ancestor.def)
                .filter(|member| member.get().kind == Kind::Constructor)
            {
                let function = self.definition(constructor).value.substitute(&bindings);
                found.extend(self.callables(&function));
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    pub fn callables(&mut self, value: &Value<'w>) -> Vec<Callable<'w>> {
        self.step(|this| match value {
            Value::Function(overloads) => overloads.to_vec(),
            Value::Union(values) => values.iter().flat_map(|value| this.callables(value)).collect(),
            Value::Param(param) => {
                let bound = this.bound(*param);
                this.callables(&bound)
            }
            Value::This(instance) => this.callables(instance),
            Value::Instance(def, _) if this.rules.has_functional_interfaces => {
                let interfaces = this.lineage(*def);
                let methods = interfaces
                    .ancestors
                    .iter()
                    .filter(|_| def.get().kind == Kind::Interface)
                    .flat_map(|ancestor| this.all_members(ancestor.def));
                let methods: Vec<_> = methods.collect();
                let is_abstract = |method: &DefRef<'w>| {
                    this.log_name(method.unit, &method.get().name);
                    matches!(method.expr(method.get().value).get(), Expr::Function(signature) if signature.is_abstract)
                };
                let method = methods
                    .into_iter()
                    .find(is_abstract)
                    .map(|method| this.member(value, &method.get().name, Space::METHOD).value);
                method.map(|method| this.callables(&method)).unwrap_or_default()
            }
            Value::Instance(..) | Value::Record(..) => {
                match (this.member(value, "__call__", Space::VALUE).value, value) {
                    (Value::Function(overloads), _) => overloads.to_vec(),
                    // A named function type.
                    (_, Value::Instance(def, _)) => {
                        this.lineage(*def).others.iter().flat_map(|other| this.callables(other)).collect()
                    }
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        })
    }

    /// The overload that takes this many arguments and fits them best. The first wins a tie.
    pub fn choose<'c>(
        &mut self,
        overloads: &'c [Callable<'w>],
        call: &Call<'w>,
    ) -> Option<&'c Callable<'w>> {
        let takes_count = |callable: &&Callable| {
            let signature = callable.signature();
            let required = signature
                .params
                .iter()
                .filter(|param| !param.is_optional)
                .count();
            call.args.len() + usize::from(signature.is_variadic) >= required
                && (signature.is_variadic || call.args.len() <= signature.params.len())
        };
        let candidates: Vec<_> = overloads.iter().filter(takes_count).collect();
        if candidates.len() < 2 {
            return candidates.first().copied().or(overloads.first());
        }
        let args = self.values(call.callee, call.args);
        candidates
            .into_iter()
            .min_by_key(|callable| self.cost(callable, &args))
    }

    fn cost(&mut self, callable: &Callable<'w>, args: &[Value<'w>]) -> u32 {
        let signature = callable.signature();
        let mut total = if signature.is_variadic { MISFIT / 2 } else { 0 };
        for (index, arg) in args.iter().enumerate() {
            let param = self.param(callable, index);
            let may_be_array = signature.is_variadic
                && args.len() == signature.params.len()
                && index + 1 == args.len();
            total += self
                .fit(arg, &param)
                .min(if may_be_array { ANY_VALUE } else { MISFIT });
        }
        total
    }

    /// Whether a method with these parameter types overrides `inherited`.
    pub fn matches_params(&mut self, params: &[Value<'w>], inherited: &Callable<'w>) -> bool {
        params.len() == inherited.signature().params.len()
            && params.iter().enumerate().all(|(index, own)| {
                match (own, self.param(inherited, index)) {
                    (Value::Instance(a, _), Value::Instance(b, _)) => *a == b,
                    (Value::External(a), Value::External(b)) => *a == b,
                    (Value::Instance(..), Value::External(_))
                    | (Value::External(_), Value::Instance(..)) => false,
                    _ => true,
                }
            })
    }

    fn fit(&mut self, arg: &Value<'w>, param: &Value<'w>) -> u32 {
        let root = self.rules.root;
        let is_root = |def: &DefRef| def.unit.is_prelude() && Some(def.get().name.as_str()) == root;
        let is_primitive = |def: &DefRef| {
            def.unit.is_prelude()
                && def.get().name.starts_with('$')
                && def.get().type_params.is_empty()
        };
        self.step(|this| match (arg.without_this(), param.without_this()) {
            (Value::Union(args), _) => args
                .iter()
                .map(|arg| this.fit(arg, param))
                .max()
                .unwrap_or(UNSURE),
            (_, Value::Union(params)) => params
                .iter()
                .map(|param| this.fit(arg, param))
                .min()
                .unwrap_or(UNSURE),
            (Value::Param(given), Value::Param(wanted)) if given.key() == wanted.key() => EXACT,
            (_, Value::Param(_)) => ANY_VALUE,
            (_, Value::Instance(wanted, _)) if is_root(wanted) => ANY_VALUE,
            (Value::Param(given), _) => match this.bound(*given) {
                Value::Unknown => MISFIT,
                bound => this.fit(&bound, param),
            },
            (Value::Nothing, Value::Instance(wanted, _)) if is_primitive(wanted) => MISFIT,
            (Value::Instance(given, given_args), Value::Instance(wanted, wanted_args)) => {
                let lineage = this.lineage(*given);
                let boxes = u32::from(is_primitive(given) != is_primitive(wanted)) * 8;
                let items = given_args
                    .first()
                    .zip(wanted_args.first())
                    .filter(|_| given == wanted && given.get().name == this.rules.list);
                match lineage
                    .ancestors
                    .iter()
                    .find(|ancestor| ancestor.def == *wanted)
                {
                    Some(ancestor) => {
                        ancestor.distance
                            + boxes
                            + items.map_or(EXACT, |(given, wanted)| this.fit(given, wanted))
                    }
                    None if lineage.is_open()
                        && wanted.unit.is_prelude()
                        && wanted.get().kind == Kind::Interface =>
                    {
                        UNSURE
                    }
                    None => MISFIT,
                }
            }
            (Value::External(given), Value::External(wanted))
                if given.is_some() && given == wanted =>
            {
                EXACT
            }
            (Value::Instance(given, _), Value::External(_)) => {
                if this.lineage(*given).is_open()
                    || given.unit.is_prelude() && given.get().kind == Kind::Interface
                {
                    UNSURE
                } else {
                    MISFIT
                }
            }
            (Value::External(Some(_)), Value::Instance(wanted, _)) if !wanted.unit.is_prelude() => {
                MISFIT
            }
            (Value::External(Some(_)), Value::Instance(..)) => UNSURE + 1,
            (Value::Function(given), Value::Instance(..) | Value::Function(_)) => {
                match this.callables(param).first() {
                    Some(wanted) => u32::from(given.first().is_some_and(|given| {
                        given.signature().params.len() != wanted.signature().params.len()
                    })),
                    None => MISFIT,
                }
            }
            (Value::Instance(..), Value::Function(_)) if this.callables(arg).is_empty() => MISFIT,
            _ => UNSURE,
        })
    }

    /// Binds type parameters from a call's written type arguments, then from its arguments. Functions at `before` or
    /// later are left out, since their own types depend on the outcome.
    fn infer(
        &mut self,
        callable: &Callable<'w>,
        call: &Call<'w>,
        before: usize,
    ) -> Vec<(ParamKey, Value<'w>)> {
        let written = self.values(call.callee, call.type_args);
        let params = callable
            .signature()
            .type_params
            .iter()
            .map(|&param| callable.expr.at(param).key());
        let mut bindings: Vec<_> = params
            .zip(written.iter().cloned())
            .filter(|(_, value)| value.is_known())
            .collect();
        for (index, &arg) in call.args.iter().enumerate() {
            let arg = call.callee.at(arg);
            if index < before || !matches!(arg.get(), Expr::Function(_) | Expr::Record(_)) {
                let param = self.param(callable, index);
                if param.is_generic(0) {
                    let arg = self.eval(arg).value;
                    self.unify(&param, &arg, &mut bindings);
                }
            }
        }
        bindings
    }

    pub fn unify(
        &mut self,
        param: &Value<'w>,
        arg: &Value<'w>,
        bindings: &mut Vec<(ParamKey, Value<'w>)>,
    ) {
        self.step(|this| match (param.without_this(), arg.without_this()) {
            (_, Value::Unknown | Value::Nothing) => {}
            (Value::Param(param), _) if bindings.iter().all(|(bound, _)| *bound != param.key()) => {
                bindings.push((param.key(), arg.clone()));
                let bound = this.bound(*param);
                this.unify(&bound, arg, bindings);
            }
            (Value::Union(params), _) => {
                let (bare, shaped): (Vec<_>, Vec<_>) = params
                    .iter()
                    .partition(|param| matches!(param, Value::Param(_)));
                shaped
                    .into_iter()
                    .chain(bare)
                    .for_each(|param| this.unify(param, arg, bindings));
            }
            (_, Value::Union(args)) => args.iter().for_each(|arg| this.unify(param, arg, bindings)),
            (Value::Tuple(params), Value::Tuple(args)) => params
                .iter()
                .zip(args.iter())
                .for_each(|(param, arg)| this.unify(param, arg, bindings)),
            (Value::Instance(..), Value::Tuple(items)) => {
                let list = this.as_list(items);
                this.unify(param, &list, bindings);
            }
            (Value::Instance(wanted, params), Value::Instance(given, args)) => {
                if let Some(ancestor) = this
                    .lineage(*given)
                    .ancestors
                    .iter()
                    .find(|ancestor| ancestor.def == *wanted)
                {
                    let known = bind_params(*given, args);
                    params
                        .iter()
                        .zip(ancestor.args.iter())
                        .for_each(|(param, arg)| {
                            this.unify(param, &arg.substitute(&known), bindings)
                        });
                }
            }
            (Value::ClassOf(_) | Value::Record(..), Value::Static(_) | Value::ClassOf(_)) => {
                let [param, arg] =
                    [param, arg].map(|class| this.instantiate(class, &Rc::default()));
                this.unify(&param, &arg, bindings);
            }
            (Value::Function(_) | Value::Instance(..), Value::Function(given)) => {
                if let (Some(wanted), Some(given)) = (this.callables(param).first(), given.first())
                {
                    let wanted = this.returned(wanted).value;
                    if wanted.is_generic(0) {
                        let given = this.returned(given).value;
                        this.unify(&wanted, &given, bindings);
                    }
                }
            }
            _ => {}
        });
    }

    pub fn expected(&mut self, call: ExprRef<'w>, index: usize) -> Found<'w> {
        let Some(call) = Call::of(call) else {
            return Found::default();
        };
        let callee = self.eval(call.callee);
        let overloads = self.overloads(&callee.value, &call);
        let Some(chosen) = self.choose(&overloads, &call) else {
            return Found::default();
        };
        let (param, mut bindings) = (self.param(chosen, index), self.infer(chosen, &call, index));
        if let Value::Static(class) = callee.value {
            bindings.splice(
                ..0,
                bind_params(class, &self.values(call.callee, call.type_args)),
            );
        }
        // `F: Fn(T)`: the bound is the shape that matters.
        let param = if let Value::Param(param) = param {
            self.bound(param).substitute(&chosen.bindings)
        } else {
            param
        };
        Found::from(param.substitute(&bindings)).inferred_if(callee.is_inferred)
    }
}
