//! What an expression evaluates to, and the substitution of type parameters in it.

use std::rc::Rc;

use sliver_model::{Expr, ExprId, FileId, Signature};

use crate::{
    Unit,
    unit::{DefRef, ExprRef},
};

/// Type arguments nested deeper than this are dropped, which bounds the work on recursive types.
pub const MAX_NESTING: u32 = 6;
const MAX_ALTERNATIVES: usize = 12;

#[derive(Clone, Default)]
pub enum Value<'w> {
    #[default]
    Unknown,
    Nothing,
    /// Known to come from outside the repository, with its dotted path while that is known.
    External(Option<Rc<str>>),
    File(&'w Unit),
    /// A Python package without an `__init__.py`.
    Folder(Rc<str>),
    /// A module that is a set of files, and the file that asks for it.
    Package(Rc<str>, &'w Unit),
    /// A class, an alias or a namespace itself.
    Static(DefRef<'w>),
    Instance(DefRef<'w>, Rc<[Value<'w>]>),
    ClassOf(Rc<Value<'w>>),
    /// A function with its overloads.
    Function(Rc<[Callable<'w>]>),
    Record(ExprRef<'w>, Bindings<'w>),
    Tuple(Rc<[Value<'w>]>),
    Union(Rc<[Value<'w>]>),
    Param(ExprRef<'w>),
    /// `T::Item`, which waits until `T` is known.
    Associated(Rc<Value<'w>>, &'w str),
    This(Rc<Value<'w>>),
    Super(Rc<Value<'w>>),
}

#[derive(Clone)]
pub struct Callable<'w> {
    pub def: Option<DefRef<'w>>,
    pub expr: ExprRef<'w>,
    pub bindings: Bindings<'w>,
}

impl<'w> Callable<'w> {
    pub fn signature(&self) -> &'w Signature {
        match self.expr.get() {
            Expr::Function(signature) => signature,
            _ => unreachable!("a callable is only made from a function"),
        }
    }
}

/// A type parameter, or [`RECEIVER`].
pub type ParamKey = (FileId, ExprId);
pub const RECEIVER: ParamKey = (FileId(u32::MAX), sliver_model::UNKNOWN);
pub type Bindings<'w> = Rc<[(ParamKey, Value<'w>)]>;

/// A value, the symbol that its expression names, and whether any step to it was inferred.
#[derive(Clone, Default)]
pub struct Found<'w> {
    pub value: Value<'w>,
    pub symbol: Option<DefRef<'w>>,
    pub is_inferred: bool,
}

impl<'w> From<Value<'w>> for Found<'w> {
    fn from(value: Value<'w>) -> Self {
        Self {
            value,
            ..Self::default()
        }
    }
}

impl<'w> Found<'w> {
    pub fn is_found(&self) -> bool {
        self.symbol.is_some() || self.value.is_known()
    }

    pub fn inferred_if(self, is_inferred: bool) -> Self {
        Self {
            is_inferred: self.is_inferred || is_inferred,
            ..self
        }
    }

    pub fn unnamed(self) -> Self {
        Self {
            symbol: None,
            ..self
        }
    }

    pub fn substitute(self, bindings: &[(ParamKey, Value<'w>)]) -> Self {
        Self {
            value: self.value.substitute(bindings),
            ..self
        }
    }

    /// Any of several. The first that names a symbol names the whole.
    pub fn either(alternatives: Vec<Self>) -> Self {
        let named = alternatives
            .iter()
            .filter_map(|found| found.symbol)
            .min_by_key(|symbol| symbol.unit.is_prelude());
        let is_inferred = alternatives.iter().any(|found| found.is_inferred);
        Self {
            value: Value::union(alternatives.into_iter().map(|found| found.value)),
            symbol: named,
            is_inferred,
        }
    }
}

impl<'w> Value<'w> {
    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown | Self::Nothing | Self::External(_))
    }

    pub fn union(values: impl Iterator<Item = Self>) -> Self {
        let (mut known, mut otherwise) = (Vec::<Self>::new(), Self::Nothing);
        let mut has_unknown = false;
        for value in values {
            for value in value.alternatives() {
                match value {
                    Self::Unknown => has_unknown = true,
                    Self::External(_) => otherwise = value.clone(),
                    Self::Nothing => {}
                    _ if known.len() < MAX_ALTERNATIVES
                        && !known.iter().any(|seen| seen.is_plainly(value)) =>
                    {
                        known.push(value.clone())
                    }
                    _ => {}
                }
            }
        }
        match known.len() {
            0 if has_unknown => Self::Unknown,
            0 => otherwise,
            1 => known.swap_remove(0),
            _ => Self::Union(known.into()),
        }
    }

    pub fn alternatives(&self) -> &[Self] {
        match self {
            Self::Union(values) => values,
            _ => std::slice::from_ref(self),
        }
    }

    fn is_plainly(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Instance(a, args), Self::Instance(b, other_args)) => {
                a == b && args.is_empty() && other_args.is_empty()
            }
            (Self::Static(a), Self::Static(b)) => a == b,
            (Self::Param(a), Self::Param(b)) => a.key() == b.key(),
            _ => false,
        }
    }

    pub fn without_this(&self) -> &Self {
        match self {
            Self::This(inner) => inner.without_this(),
            _ => self,
        }
    }

    /// Whether binding a type parameter could change it.
    pub fn is_generic(&self, depth: u32) -> bool {
        match self {
            _ if depth > MAX_NESTING => false,
            Self::Param(_) | Self::Function(_) | Self::Record(..) => true,
            Self::Instance(_, values) | Self::Tuple(values) | Self::Union(values) => {
                values.iter().any(|value| value.is_generic(depth + 1))
            }
            Self::ClassOf(inner) | Self::This(inner) | Self::Associated(inner, _) => {
                inner.is_generic(depth + 1)
            }
            _ => false,
        }
    }

    pub fn substitute(&self, bindings: &[(ParamKey, Self)]) -> Self {
        if bindings.is_empty() {
            self.clone()
        } else {
            self.substitute_at(bindings, 0, &mut 400)
        }
    }

    fn substitute_at(&self, bindings: &[(ParamKey, Self)], depth: u32, fuel: &mut u32) -> Self {
        if depth > MAX_NESTING || *fuel == 0 {
            return Self::Unknown;
        }
        *fuel -= 1;
        let bound = |key: ParamKey| {
            bindings
                .iter()
                .find(|(bound, _)| *bound == key)
                .map(|(_, value)| value.clone())
        };
        let mut inner = |value: &Self| value.substitute_at(bindings, depth + 1, fuel);
        // A function's or a record's parts are evaluated later, so the bindings travel with it.
        let mut carried = |own: &Bindings<'w>| -> Bindings<'w> {
            let added = bindings
                .iter()
                .filter(|(key, _)| own.iter().all(|(held, _)| held != key))
                .cloned();
            own.iter()
                .map(|(key, value)| (*key, inner(value)))
                .chain(added)
                .take(16)
                .collect()
        };
        match self {
            Self::Param(param) => bound(param.key()).unwrap_or_else(|| self.clone()),
            Self::This(instance) => {
                bound(RECEIVER).unwrap_or_else(|| Self::This(inner(instance).into()))
            }
            Self::Instance(def, args) if !args.is_empty() => {
                Self::Instance(*def, args.iter().map(inner).collect())
            }
            Self::ClassOf(instance) => Self::ClassOf(inner(instance).into()),
            Self::Associated(of, name) => Self::Associated(inner(of).into(), name),
            Self::Tuple(items) => Self::Tuple(items.iter().map(inner).collect()),
            Self::Union(values) => Self::union(values.iter().map(inner)),
            Self::Record(record, own) => Self::Record(*record, carried(own)),
            Self::Function(overloads) => Self::Function(
                overloads
                    .iter()
                    .map(|callable| Callable {
                        bindings: carried(&callable.bindings),
                        ..*callable
                    })
                    .collect(),
            ),
            _ => self.clone(),
        }
    }
}

/// Pairs a type's parameters with its arguments. Those without one stay open.
pub fn bind_params<'w>(def: DefRef<'w>, args: &[Value<'w>]) -> Vec<(ParamKey, Value<'w>)> {
    def.get()
        .type_params
        .iter()
        .zip(args)
        .map(|(&param, arg)| (param_key(def.expr(param)), arg.clone()))
        .collect()
}

/// Follows the name of a type parameter to its declaration: a Python class lists them by name.
pub fn param_key(mut param: ExprRef) -> ParamKey {
    for _ in 0..3 {
        if let Expr::Type(inner, _) | Expr::Alias(inner) = *param.get() {
            param = param.at(inner);
        }
    }
    param.key()
}
