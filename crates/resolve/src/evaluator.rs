//! Evaluates expressions. One evaluator resolves one file and shares no results with any other, so that a file's
//! edges depend only on what it read, never on what was resolved before it.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{DefId, Dependency, Expr, ExprId, FileId, Kind, Name, Space, paths};

use crate::{
    Modules, Unit, World,
    keys::{Offer, WHOLE_MODULE, name_bits},
    lineage::{Attached, Lineage},
    modules::{self, Target},
    rules::{self, Rules},
    unit::{DefRef, ExprRef},
    value::{Callable, Found, Value, bind_params},
};

const MAX_DEPTH: u32 = 300;
/// The steps that one site may take.
const FUEL: u32 = 20_000;

pub struct Evaluator<'w> {
    pub world: &'w dyn World,
    pub modules: &'w Modules,
    pub rules: &'static Rules,
    pub unit: &'w Unit,
    pub reads: FxHashMap<i64, i64>,
    /// `None` marks an expression that is being evaluated.
    memo: FxHashMap<(FileId, ExprId), Option<Found<'w>>>,
    pub exports: FxHashMap<(FileId, Name, Space), Found<'w>>,
    pub barrels_searched: FxHashSet<(FileId, Name, Space)>,
    pub lineages: FxHashMap<(FileId, DefId), Rc<Lineage<'w>>>,
    pub attached: FxHashMap<(FileId, DefId), Rc<[Attached<'w>]>>,
    /// How often a cycle or a limit cut an evaluation short.
    pub cuts: u32,
    depth: u32,
    fuel: u32,
}

impl<'w> Evaluator<'w> {
    pub fn new(world: &'w dyn World, modules: &'w Modules, unit: &'w Unit) -> Self {
        Self {
            world,
            modules,
            rules: rules::of(unit.language),
            unit,
            reads: FxHashMap::default(),
            memo: FxHashMap::with_capacity_and_hasher(unit.facts.exprs.len(), Default::default()),
            exports: FxHashMap::default(),
            barrels_searched: FxHashSet::default(),
            lineages: FxHashMap::default(),
            attached: FxHashMap::default(),
            cuts: 0,
            depth: 0,
            fuel: FUEL,
        }
    }

    pub fn refuel(&mut self) {
        self.fuel = FUEL;
    }

    /// Runs one step of a recursion, unless it has gone too deep or on for too long.
    pub fn step<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth == MAX_DEPTH || self.fuel == 0 {
            self.cuts += 1;
            return T::default();
        }
        (self.depth, self.fuel) = (self.depth + 1, self.fuel - 1);
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub fn log(&mut self, read: Dependency) {
        *self.reads.entry(read.key).or_default() |= read.names;
    }

    pub fn log_name(&mut self, unit: &Unit, name: &str) {
        if unit.id != self.unit.id && !unit.is_prelude() {
            self.log(Dependency {
                key: unit.key,
                names: name_bits(name),
            });
        }
    }

    /// The files that offer something, nearest to `from` first.
    pub fn providers(&mut self, offer: &Offer, from: &Unit) -> Vec<&'w Unit> {
        self.log(offer.read());
        let mut units: Vec<_> = self
            .world
            .providers(offer.key())
            .into_iter()
            .filter_map(|id| self.world.unit(id))
            .collect();
        units.retain(|unit| unit.language == self.unit.language);
        units.sort_by_key(|unit| {
            (
                std::cmp::Reverse(paths::shared_depth(&unit.path, &from.path)),
                &unit.path,
            )
        });
        units
    }

    pub fn eval(&mut self, expr: ExprRef<'w>) -> Found<'w> {
        match expr.get() {
            Expr::Unknown => return Found::default(),
            Expr::Nothing => return Value::Nothing.into(),
            _ => {}
        }
        if let Some(known) = self.memo.get(&expr.key()) {
            self.cuts += u32::from(known.is_none());
            return known.clone().unwrap_or_default();
        }
        self.step(|this| {
            let cuts = this.cuts;
            this.memo.insert(expr.key(), None);
            let found = this.compute(expr);
            // What a cycle spoiled may come out better when it is asked for from outside that cycle.
            if this.cuts == cuts || found.value.is_known() || this.depth == 1 {
                this.memo.insert(expr.key(), Some(found.clone()));
            } else {
                this.memo.remove(&expr.key());
            }
            found
        })
    }

    pub fn values(&mut self, within: ExprRef<'w>, ids: &[ExprId]) -> Rc<[Value<'w>]> {
        ids.iter()
            .map(|&id| self.eval(within.at(id)).value)
            .collect()
    }

    fn compute(&mut self, expr: ExprRef<'w>) -> Found<'w> {
        let operand = |this: &mut Self, id: &ExprId| this.eval(expr.at(*id));
        let derived = |from: Found<'w>, to: Found<'w>| to.inferred_if(from.is_inferred);
        match expr.get() {
            Expr::Unknown | Expr::Nothing => Found::default(),
            Expr::Alias(id) | Expr::Literal(_, id) | Expr::Labelled(_, id) | Expr::Spread(id) => {
                operand(self, id)
            }
            Expr::Local(id) => operand(self, id).unnamed(),
            Expr::Inferred(id) => operand(self, id).unnamed().inferred_if(true),
            Expr::Global(name, space) => self.global(expr.unit, name, *space),
            Expr::Def(id) => self.definition(DefRef {
                unit: expr.unit,
                id: *id,
            }),
            Expr::Import(specifier) => self.import(expr.unit, specifier),
            Expr::Member(of, name, space) => {
                let of = operand(self, of);
                let mut member = self.member_of(&of, name, *space);
                let is_open = matches!(of.value.without_this(), Value::Param(_))
                    || matches!(of.value.without_this(), Value::Instance(def, _) if def.get().kind == Kind::Trait);
                if is_open
                    && member
                        .symbol
                        .is_some_and(|def| def.get().kind == Kind::Type)
                {
                    member.value = Value::Associated(of.value.clone().into(), name);
                }
                derived(of, member)
            }
            Expr::FirstFound(ids) => self.first(ids.iter(), operand),
            Expr::Either(ids) => Found::either(ids.iter().map(|id| operand(self, id)).collect()),
            Expr::Call { .. } | Expr::New { .. } => self.call_result(expr),
            Expr::Type(name, args) => {
                let (name, args) = (operand(self, name), self.values(expr, args));
                let instance = self.instantiate(&name.value, &args);
                derived(name, instance.into())
            }
            Expr::ClassOf(id) => {
                let instance = operand(self, id);
                let symbol = if let Value::Instance(def, _) = instance.value.without_this() {
                    Some(*def)
                } else {
                    None
                };
                Found {
                    value: Value::ClassOf(instance.value.into()),
                    symbol,
                    ..instance
                }
            }
            Expr::TypeParam { .. } => Value::Param(expr).into(),
            Expr::This(id) => Value::This(operand(self, id).value.into()).into(),
            Expr::Super(id) => {
                let this = operand(self, id).value;
                let base = if let Value::Instance(def, _) = this.without_this() {
                    self.lineage(*def).base()
                } else {
                    None
                };
                Found {
                    value: Value::Super(this.into()),
                    symbol: base,
                    is_inferred: false,
                }
            }
            Expr::Function(_) => Value::Function(
                [Callable {
                    def: None,
                    expr,
                    bindings: Rc::default(),
                }]
                .into(),
            )
            .into(),
            Expr::Overloads(ids) => {
                let signatures = self.values(expr, ids);
                let mut overloads: Vec<_> = signatures
                    .iter()
                    .flat_map(|signature| self.callables(signature))
                    .collect();
                // The implementation's own signature is not one that callers see.
                overloads.pop_if(|last| !last.signature().is_abstract);
                Value::Function(overloads.into()).into()
            }
            Expr::Record(_) => Value::Record(expr, Rc::default()).into(),
            Expr::Tuple(ids) => Value::Tuple(self.values(expr, ids)).into(),
            Expr::Nth(of, index) => {
                let of = operand(self, of);
                let items = of.value.alternatives().iter().map(|value| {
                    match (value, &self.member(value, "__items__", Space::VALUE).value) {
                        (Value::Tuple(items), _) | (_, Value::Tuple(items)) => {
                            items.get(*index as usize).cloned().unwrap_or_default()
                        }
                        _ => self.call_method(value, "__element__"),
                    }
                });
                let item = Value::union(items);
                derived(of, item.into())
            }
            Expr::Expected { call, index } => self.expected(expr.at(*call), *index as usize),
            Expr::ParamOf(function, index) => {
                let function = operand(self, function);
                let param = self
                    .callables(&function.value)
                    .first()
                    .map(|callable| self.param(callable, *index as usize));
                derived(function, param.unwrap_or_default().into())
            }
        }
    }

    /// The first alternative that is found. Failing that, one that is known to be external.
    pub fn first<T>(
        &mut self,
        alternatives: impl Iterator<Item = T>,
        mut look: impl FnMut(&mut Self, T) -> Found<'w>,
    ) -> Found<'w> {
        let mut otherwise = Found::default();
        for alternative in alternatives {
            let found = look(self, alternative);
            if found.is_found() {
                return found;
            } else if matches!(found.value, Value::External(_)) {
                otherwise = found;
            }
        }
        otherwise
    }

    pub fn in_prelude(&mut self, name: &str, space: Space) -> Found<'w> {
        self.export(self.world.prelude(self.unit.language.family()), name, space)
    }

    fn global(&mut self, from: &'w Unit, name: &str, space: Space) -> Found<'w> {
        let found = match modules::package_of(from) {
            Some(package) if space == Space::MACRO => self.in_package(&package, from, name, space),
            _ => self.in_prelude(name, space),
        };
        if found.is_found() || !self.rules.knows_every_binding {
            found
        } else {
            Value::External(Some(name.into())).into()
        }
    }

    pub fn definition(&mut self, def: DefRef<'w>) -> Found<'w> {
        let declared = def.get();
        self.log_name(def.unit, &declared.name);
        if declared.kind.is_class_like() || matches!(declared.kind, Kind::Module | Kind::Type) {
            return Found {
                value: Value::Static(def),
                symbol: Some(def),
                is_inferred: false,
            };
        }
        let mut found = self.eval(def.expr(declared.value));
        if let (Value::Function(overloads), true) = (&found.value, declared.kind.is_callable()) {
            found.value = Value::Function(
                overloads
                    .iter()
                    .map(|callable| Callable {
                        def: Some(def),
                        ..callable.clone()
                    })
                    .collect(),
            );
        }
        Found {
            symbol: Some(def),
            ..found
        }
    }

    pub fn import(&mut self, from: &'w Unit, specifier: &sliver_model::ModulePath) -> Found<'w> {
        let lookup = self.modules.look_up(self.world, from, specifier);
        lookup.reads.iter().for_each(|&read| self.log(read));
        self.module(&lookup.target, from)
    }

    pub fn module(&mut self, target: &Target, from: &'w Unit) -> Found<'w> {
        match target {
            Target::File(id) => self.world.unit(*id).map_or_else(Found::default, |unit| {
                self.log_name(unit, WHOLE_MODULE);
                Found {
                    symbol: self.whole(unit).symbol,
                    ..Value::File(unit).into()
                }
            }),
            Target::Folder(path) => Value::Folder(path.as_str().into()).into(),
            Target::Package(name) if self.providers_exist(name) => {
                Value::Package(name.as_str().into(), from).into()
            }
            Target::Package(name) | Target::External(name) => {
                Value::External(Some(name.as_str().into())).into()
            }
            Target::Missing => Found::default(),
        }
    }

    fn providers_exist(&mut self, package: &str) -> bool {
        let offer = Offer::in_package(package, "");
        self.log(offer.read());
        !self.world.providers(offer.key()).is_empty()
    }

    /// What a file stands for when it is called or constructed.
    pub fn whole(&mut self, unit: &'w Unit) -> Found<'w> {
        unit.facts
            .module_value
            .map_or_else(Found::default, |id| self.eval(ExprRef { unit, id }))
    }

    /// An instance of the type that `named` is.
    pub fn instantiate(&mut self, named: &Value<'w>, args: &Rc<[Value<'w>]>) -> Value<'w> {
        self.step(|this| match named {
            Value::Static(def)
                if def.get().kind == Kind::Type && def.get().supertypes.is_empty() =>
            {
                this.eval(def.expr(def.get().value))
                    .value
                    .substitute(&bind_params(*def, args))
            }
            Value::Static(def) => Value::Instance(*def, args.clone()),
            Value::ClassOf(instance) => (**instance).clone(),
            Value::File(unit) => {
                let whole = this.whole(unit).value;
                this.instantiate(&whole, args)
            }
            Value::Function(overloads) => overloads
                .first()
                .and_then(|callable| callable.def)
                .map_or(named.clone(), |def| Value::Instance(def, args.clone())),
            Value::Union(values) => {
                Value::union(values.iter().map(|value| this.instantiate(value, args)))
            }
            Value::Record(..) if this.rules.merges_declarations => {
                Some(this.call_method(named, "__new__"))
                    .filter(Value::is_known)
                    .unwrap_or(named.clone())
            }
            _ => named.clone(),
        })
    }

    /// An instance whose type arguments are still the type's own parameters, for a call to infer.
    pub fn open_instance(&mut self, def: DefRef<'w>) -> Value<'w> {
        let params = self.values(def.expr(sliver_model::UNKNOWN), &def.get().type_params);
        self.instantiate(&Value::Static(def), &params)
    }
}
