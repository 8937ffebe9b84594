//! Evaluates expressions. One evaluator resolves one file and shares no results with any other, so
//! that a file's edges depend only on what it read, never on what was resolved before it.

mod ambient;
mod applicability;
mod attachments;
mod calls;
mod conversions;
mod descriptors;
mod expected;
mod extensions;
mod external;
mod found;
mod generics;
mod implementations;
mod injection;
mod libraries;
mod lineage;
mod linkage;
mod members;
mod modules;
mod namespaces;
mod overloads;
mod parts;
mod records;
mod reopened;
mod repeated_overloads;
mod search;
mod stubs;
mod type_members;
mod value;

use std::rc::Rc;

pub use applicability::Lambdas;
use attachments::Attachments;
pub use calls::Call;
use extensions::ExtensionRef;
pub use external::External;
pub use found::Found;
use generics::bind_params;
use lineage::Lineage;
pub use linkage::{REDEFINITION, linked_names};
use modules::ExportKey;
use rustc_hash::{FxHashMap, FxHashSet};
pub use search::Searched;
use sliver_model::{Dependency, Expr, ExprId, FileId, Kind, ProjectImport, Space};
use stubs::Companion;
pub use stubs::StubFiles;
pub use value::{Callable, Value};

use crate::{
    DefRef, Modules, Semantics, Unit, World,
    dependencies::name_key,
    unit::{DefKey, ExprKey, ExprRef},
};

const MAX_DEPTH: u32 = 300;
/// The steps that one site may take.
const FUEL: u32 = 20_000;

pub struct Evaluator<'w> {
    world: &'w dyn World,
    modules: &'w Modules,
    /// The file that is being resolved.
    pub unit: &'w Unit,
    pub semantics: &'static dyn Semantics,
    /// For each key that was read, the filter of the names read under it.
    reads: FxHashMap<i64, i64>,
    /// `None` marks an expression that is being evaluated.
    memo: FxHashMap<ExprKey, Option<Found<'w>>>,
    exports: FxHashMap<ExportKey, Found<'w>>,
    barrels_searched: FxHashSet<ExportKey>,
    lineages: FxHashMap<DefKey, Rc<Lineage<'w>>>,
    attached: FxHashMap<DefKey, Rc<Attachments<'w>>>,
    /// Spares each lookup of a member an allocation, where a language has no attachments.
    no_attachments: Rc<Attachments<'w>>,
    parts: FxHashMap<DefKey, Rc<[DefRef<'w>]>>,
    extensions: FxHashMap<&'w str, Rc<[ExtensionRef<'w>]>>,
    project_imports: FxHashMap<FileId, Rc<[ProjectImport]>>,
    /// For a file, those whose providers it can ask for.
    provider_files: FxHashMap<FileId, Vec<&'w Unit>>,
    companions: FxHashMap<FileId, Option<Companion<'w>>>,
    searches: FxHashMap<ExprId, Searched<'w>>,
    /// For a file, the position of each that it includes.
    included: FxHashMap<FileId, Rc<FxHashMap<FileId, usize>>>,
    /// For a declaration, what defines it.
    definitions: FxHashMap<DefKey, Rc<[DefRef<'w>]>>,
    /// The files that have each global key that was asked for.
    declarers: FxHashMap<Box<str>, Rc<[&'w Unit]>>,
    /// How often a cycle or a limit cut an evaluation short.
    cuts: u32,
    depth: u32,
    fuel: u32,
    /// Whether a limit was reached since the last [`Self::refuel`].
    pub reached_limit: bool,
}

impl<'w> Evaluator<'w> {
    pub fn new(world: &'w dyn World, modules: &'w Modules, unit: &'w Unit) -> Self {
        let expr_count = unit.interface.exprs.len() + unit.bodies.exprs.len();
        Self {
            world,
            modules,
            unit,
            semantics: unit.semantics,
            reads: FxHashMap::default(),
            memo: FxHashMap::with_capacity_and_hasher(expr_count, Default::default()),
            exports: FxHashMap::default(),
            barrels_searched: FxHashSet::default(),
            lineages: FxHashMap::default(),
            attached: FxHashMap::default(),
            no_attachments: Rc::default(),
            parts: FxHashMap::default(),
            extensions: FxHashMap::default(),
            project_imports: FxHashMap::default(),
            provider_files: FxHashMap::default(),
            companions: FxHashMap::default(),
            searches: FxHashMap::default(),
            included: FxHashMap::default(),
            definitions: FxHashMap::default(),
            declarers: FxHashMap::default(),
            cuts: 0,
            depth: 0,
            fuel: FUEL,
            reached_limit: false,
        }
    }

    /// Everything that was read.
    pub fn into_dependencies(self) -> Vec<Dependency> {
        self.reads
            .into_iter()
            .map(|(key, names)| Dependency { key, names })
            .collect()
    }

    pub fn refuel(&mut self) {
        self.fuel = FUEL;
        self.reached_limit = false;
    }

    /// Runs one step of a recursion, unless it has gone too deep or on for too long.
    fn step<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth == MAX_DEPTH || self.fuel == 0 {
            self.cuts += 1;
            self.reached_limit = true;
            return T::default();
        }
        self.fuel -= 1;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn log(&mut self, dependency: Dependency) {
        *self.reads.entry(dependency.key).or_default() |= dependency.names;
    }

    pub fn log_name(&mut self, unit: &Unit, name: &str) {
        if unit.id != self.unit.id && unit.is_in_repository() {
            self.log(name_key(unit, name));
        }
    }

    pub fn eval(&mut self, expr: ExprRef<'w>) -> Found<'w> {
        match expr.get() {
            Expr::Unknown => return Found::default(),
            Expr::Nothing => return Value::Nothing.into(),
            _ => {}
        }
        match self.memo.get(&expr.key()) {
            Some(Some(known)) => known.clone(),
            Some(None) => {
                self.cuts += 1;
                Found::default()
            }
            None => self.step(|this| this.compute_and_remember(expr)),
        }
    }

    fn compute_and_remember(&mut self, expr: ExprRef<'w>) -> Found<'w> {
        let cuts_before = self.cuts;
        self.memo.insert(expr.key(), None);
        let found = self.compute(expr);
        // What a cycle spoiled may come out better when it is asked for from outside that cycle.
        if self.cuts == cuts_before || found.value.is_known() || self.depth == 1 {
            self.memo.insert(expr.key(), Some(found.clone()));
        } else {
            self.memo.remove(&expr.key());
        }
        found
    }

    fn values(&mut self, unit: &'w Unit, ids: &[ExprId]) -> Rc<[Value<'w>]> {
        ids.iter()
            .map(|&id| self.eval(ExprRef { unit, id }).value)
            .collect()
    }

    fn compute(&mut self, expr: ExprRef<'w>) -> Found<'w> {
        match expr.get() {
            Expr::Unknown | Expr::Nothing => Found::default(),
            Expr::Alias(id) | Expr::Literal(_, id) | Expr::Labelled(_, id) => {
                self.eval(expr.at(*id))
            }
            Expr::Joined(_, value) | Expr::Listed(_, value) | Expr::Parameter { value, .. } => {
                self.eval(expr.at(*value))
            }
            // The arguments that it stands for are its items, not the collection itself.
            Expr::Spread(_) => Found::default(),
            Expr::Typed { written, .. } => self.eval(expr.at(*written)),
            Expr::Borrowed { value, .. } => self.eval(expr.at(*value)),
            Expr::Accessor { field, function } => Found {
                symbol: self.eval(expr.at(*field)).symbol,
                ..self.eval(expr.at(*function))
            },
            Expr::Implementation {
                value,
                interface,
                name,
                space,
            } => self.implementation(expr.at(*value), expr.at(*interface), name, *space),
            Expr::Injected { name, asker } => self.injected(expr.at(*asker), name),
            Expr::Local(id) => self.eval(expr.at(*id)).unnamed(),
            Expr::Inferred(id) => self.eval(expr.at(*id)).unnamed().inferred(),
            Expr::Global(name, space) => self.global(expr.unit, name, *space),
            Expr::Def(id) => self.definition(DefRef {
                unit: expr.unit,
                id: *id,
            }),
            Expr::Import(path) => self.import(expr.unit, path),
            Expr::Member(receiver, name, space) => {
                self.member_expr(expr.at(*receiver), name, *space)
            }
            Expr::Search(search) => self.search(expr, search),
            Expr::Given {
                function,
                what,
                otherwise,
            } => self.given(expr.at(*function), *what, expr.at(*otherwise)),
            Expr::FirstFound(ids) => self.first_found(ids, |this, &id| this.eval(expr.at(id))),
            Expr::Either(ids) => {
                Found::either(ids.iter().map(|&id| self.eval(expr.at(id))).collect())
            }
            Expr::Both(ids) => Found::both(ids.iter().map(|&id| self.eval(expr.at(id))).collect()),
            Expr::Call { .. } | Expr::New { .. } => self.call_result(expr),
            Expr::Type(name, args) => {
                let name = self.eval(expr.at(*name));
                let args = self.values(expr.unit, args);
                Found::from(self.instantiate(&name.value, &args)).reached_through(&name)
            }
            Expr::ClassOf(id) => {
                let instance = self.eval(expr.at(*id));
                Found {
                    symbol: instance.value.class(),
                    value: Value::ClassOf(instance.value.into()),
                    ..instance
                }
            }
            Expr::TypeParam { .. } => Value::Param(expr).into(),
            Expr::This(id) => Value::This(self.eval(expr.at(*id)).value.into()).into(),
            Expr::Super(id) => {
                let this = self.eval(expr.at(*id)).value;
                let base = this.class().and_then(|class| self.lineage(class).base());
                Found {
                    symbol: base,
                    ..Value::Super(this.into()).into()
                }
            }
            Expr::Function(signature) => {
                let callable = Callable {
                    def: None,
                    receiver_cost: None,
                    unit: expr.unit,
                    signature,
                    bindings: Rc::default(),
                };
                Value::Function([callable].into()).into()
            }
            Expr::Overloads(ids) => self.overload_set(expr.unit, ids).into(),
            Expr::Record(record) => Value::Record(expr.unit, record, Rc::default()).into(),
            Expr::Tuple(ids) => Value::Tuple(self.values(expr.unit, ids)).into(),
            Expr::Nth(sequence, index) => {
                let sequence = self.eval(expr.at(*sequence));
                let items = sequence
                    .value
                    .alternatives()
                    .iter()
                    .map(|value| self.nth(value, *index as usize).into());
                Found::either(items.collect()).reached_through(&sequence)
            }
            Expr::Expected {
                call,
                index,
                context,
            } => self.expected(expr.at(*call), *index as usize, expr.at(*context)),
            Expr::ParamOf(function, index) => {
                let function = self.eval(expr.at(*function));
                let param = match self.callables(&function.value).first() {
                    Some(callable) => self.param(callable, *index as usize),
                    None => Value::Unknown,
                };
                Found::from(param).reached_through(&function)
            }
        }
    }

    fn member_expr(&mut self, receiver: ExprRef<'w>, name: &'w str, space: Space) -> Found<'w> {
        let from = receiver.unit;
        let receiver = self.eval(receiver);
        let mut member = self.member_of(&receiver, name, space);
        if space.meets(Space::OR_EXTENSION) {
            member = self.with_extensions(from, &receiver.value, name, member);
        }
        let is_abstract = match receiver.value.without_this() {
            Value::Param(_) => true,
            Value::Instance(def, _) => def.get().kind == Kind::Trait,
            _ => false,
        };
        if is_abstract
            && member
                .symbol
                .is_some_and(|def| def.get().kind == Kind::Type)
        {
            member.value = Value::Associated(receiver.value.clone().into(), name);
        }
        // A field that holds a class is there for subclasses to set to another.
        let is_field = member.symbol.is_some_and(|def| {
            matches!(
                def.get().kind,
                Kind::Field | Kind::Constant | Kind::Variable
            )
        });
        let may_be_subclass = matches!(receiver.value, Value::This(_) | Value::ClassOf(_));
        member.is_partial |=
            is_field && may_be_subclass && matches!(member.value, Value::Static(_));
        member.reached_through(&receiver)
    }

    fn overload_set(&mut self, unit: &'w Unit, ids: &[ExprId]) -> Value<'w> {
        let mut overloads = Vec::new();
        for signature in self.values(unit, ids).iter() {
            overloads.extend(self.callables(signature));
        }
        // The implementation's own signature is not one that callers see, unless it is a symbol.
        overloads.pop_if(|last| !last.signature.is_abstract && last.def.is_none());
        Value::Function(self.without_repeats(overloads).into())
    }

    /// The item at a position of a tuple, of a type that unpacks as one, or of any sequence.
    fn nth(&mut self, sequence: &Value<'w>, index: usize) -> Value<'w> {
        let unpacked = self.member(sequence, "__items__", Space::VALUE).value;
        match (sequence, &unpacked) {
            (Value::Tuple(items), _) | (_, Value::Tuple(items)) => {
                items.get(index).cloned().unwrap_or_default()
            }
            _ => self.call_method(sequence, "__element__"),
        }
    }

    /// The first alternative that is found. Failing that, one that comes from a library.
    fn first_found<T>(
        &mut self,
        alternatives: impl IntoIterator<Item = T>,
        mut look: impl FnMut(&mut Self, T) -> Found<'w>,
    ) -> Found<'w> {
        let mut otherwise = Found::default();
        for alternative in alternatives {
            let found = look(self, alternative);
            if found.is_found() {
                return found;
            }
            if matches!(found.value, Value::External(_)) {
                otherwise = found;
            }
        }
        otherwise
    }

    pub fn definition(&mut self, def: DefRef<'w>) -> Found<'w> {
        self.log_name(def.unit, &def.get().name);
        let def = self.in_source(def);
        let declared = def.get();
        if declared.kind.is_class_like() || matches!(declared.kind, Kind::Module | Kind::Type) {
            let def = self.main_part(def);
            return Found {
                symbol: Some(def),
                ..Value::Static(def).into()
            };
        }
        let value = self.value_in_stub(def).unwrap_or(def.value());
        let mut found = self.eval(value);
        if let Value::Function(overloads) = &found.value
            && declared.kind.is_callable()
        {
            let named = overloads.iter().map(|callable| Callable {
                def: Some(def),
                ..callable.clone()
            });
            found.value = Value::Function(named.collect());
        }
        Found {
            symbol: Some(def),
            ..found
        }
    }

    /// An instance of the type that `named` is.
    fn instantiate(&mut self, named: &Value<'w>, args: &Rc<[Value<'w>]>) -> Value<'w> {
        self.step(|this| match named {
            Value::Static(alias)
                if alias.get().kind == Kind::Type && alias.get().supertypes.is_empty() =>
            {
                this.eval(alias.value())
                    .value
                    .substitute(&bind_params(*alias, args))
            }
            Value::Static(def) => Value::Instance(*def, args.clone()),
            Value::ClassOf(instance) => (**instance).clone(),
            Value::File(unit) => {
                let module_value = this.module_value(unit).value;
                this.instantiate(&module_value, args)
            }
            Value::Function(_) => match named.function_def() {
                Some(constructor) => Value::Instance(constructor, args.clone()),
                None => named.clone(),
            },
            Value::Union(values) => {
                Value::union(values.iter().map(|value| this.instantiate(value, args)))
            }
            Value::Record(..) if this.semantics.any_value_holds_members() => {
                let constructed = this.call_method(named, "__new__");
                if constructed.is_known() {
                    constructed
                } else {
                    named.clone()
                }
            }
            Value::External(external) => Value::External(external.instance(args, this.semantics)),
            _ => named.clone(),
        })
    }

    /// An instance whose type arguments are still the type's own parameters, for a call to infer.
    fn open_instance(&mut self, def: DefRef<'w>) -> Value<'w> {
        let params = self.values(def.unit, &def.get().type_params);
        self.instantiate(&Value::Static(def), &params)
    }
}
