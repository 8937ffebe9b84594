//! What an expression evaluates to.

use std::rc::Rc;

use sliver_model::{ExprId, Record, Signature};

use super::{External, generics::Bindings};
use crate::{DefRef, Package, Unit, unit::ExprRef};

/// A union keeps no more alternatives than this.
const MAX_ALTERNATIVES: usize = 12;

#[derive(Clone, Default)]
pub enum Value<'w> {
    #[default]
    Unknown,
    /// `null`, `None`, `nil`.
    Nothing,
    External(External),
    File(&'w Unit),
    /// A module that is a folder with no file of its own.
    Folder(Rc<str>),
    /// A module that is a set of files, and the file that asks for it.
    Package(Rc<Package>, &'w Unit),
    /// A class, an alias or a namespace itself.
    Static(DefRef<'w>),
    /// With its type arguments.
    Instance(DefRef<'w>, Rc<[Value<'w>]>),
    ClassOf(Rc<Value<'w>>),
    /// A function with its overloads.
    Function(Rc<[Callable<'w>]>),
    Record(&'w Unit, &'w Record, Bindings<'w>),
    Tuple(Rc<[Value<'w>]>),
    Union(Rc<[Value<'w>]>),
    /// A type parameter.
    Param(ExprRef<'w>),
    /// `T::Item`, which waits until `T` is known.
    Associated(Rc<Value<'w>>, &'w str),
    This(Rc<Value<'w>>),
    Super(Rc<Value<'w>>),
}

/// One signature of a function.
#[derive(Clone)]
pub struct Callable<'w> {
    pub def: Option<DefRef<'w>>,
    pub unit: &'w Unit,
    pub signature: &'w Signature,
    pub bindings: Bindings<'w>,
    /// For an extension, how well its receiver fits it.
    pub receiver_cost: Option<u32>,
}

impl<'w> Callable<'w> {
    pub fn expr(&self, id: ExprId) -> ExprRef<'w> {
        ExprRef {
            unit: self.unit,
            id,
        }
    }
}

impl<'w> Value<'w> {
    /// Keeps the alternatives that are known. [`Found`](super::Found) remembers if there were others.
    pub fn union(values: impl Iterator<Item = Self>) -> Self {
        let mut known = Vec::<Self>::new();
        let mut external = None::<External>;
        let mut has_unknown = false;
        for value in values {
            for value in value.alternatives() {
                match value {
                    Self::Unknown => has_unknown = true,
                    Self::Nothing => {}
                    Self::External(other) => {
                        if external.as_ref().is_none_or(|kept| !kept.may_be_anything()) {
                            external = Some(other.clone());
                        }
                    }
                    _ => {
                        if known.len() < MAX_ALTERNATIVES
                            && !known.iter().any(|seen| seen.is_plainly(value))
                        {
                            known.push(value.clone());
                        }
                    }
                }
            }
        }
        match known.len() {
            0 if has_unknown => Self::Unknown,
            0 => external.map_or(Self::Nothing, Self::External),
            1 => known.swap_remove(0),
            _ => Self::Union(known.into()),
        }
    }

    /// Whether it has members that the evaluator can look at.
    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown | Self::Nothing | Self::External(_))
    }

    /// Whether it could be an instance of any of the repository's types.
    pub fn may_be_anything(&self) -> bool {
        match self {
            Self::Unknown => true,
            Self::External(external) => external.may_be_anything(),
            _ => false,
        }
    }

    /// Whether it is, or holds, something that the repository defines.
    pub fn involves_repository(&self) -> bool {
        match self {
            Self::Unknown | Self::Nothing => false,
            Self::External(external) => !external.is_proven(),
            Self::Static(def) => def.unit.is_in_repository(),
            Self::Instance(def, args) => {
                def.unit.is_in_repository() || args.iter().any(Self::involves_repository)
            }
            Self::Tuple(values) | Self::Union(values) => {
                values.iter().any(Self::involves_repository)
            }
            _ => true,
        }
    }

    /// Whether alternatives may have been dropped from it.
    pub fn is_full_union(&self) -> bool {
        self.alternatives().len() == MAX_ALTERNATIVES
    }

    pub fn alternatives(&self) -> &[Self] {
        match self {
            Self::Union(values) => values,
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether two values are the same, as far as a glance can tell.
    fn is_plainly(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Instance(def, args), Self::Instance(other, other_args)) => {
                def == other && args.is_empty() && other_args.is_empty()
            }
            (Self::Static(def), Self::Static(other)) => def == other,
            (Self::Param(param), Self::Param(other)) => param.key() == other.key(),
            _ => false,
        }
    }

    pub fn without_this(&self) -> &Self {
        match self {
            Self::This(inner) => inner.without_this(),
            _ => self,
        }
    }

    /// The class of an instance.
    pub fn class(&self) -> Option<DefRef<'w>> {
        match self.without_this() {
            Self::Instance(def, _) => Some(*def),
            _ => None,
        }
    }

    /// The definition of a function.
    pub fn function_def(&self) -> Option<DefRef<'w>> {
        match self {
            Self::Function(overloads) => overloads.first()?.def,
            _ => None,
        }
    }
}
