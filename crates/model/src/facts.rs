//! What one file says, in terms that no language owns. Facts depend on the file's text alone.
//!
//! Lexical scopes are already applied: a name has become the expression that it is bound to, so what is left to
//! resolve is only what needs other files or types.

use serde::{Deserialize, Serialize};

use crate::{EdgeKind, Kind, Lines, Name};

/// An index into [`Facts::exprs`].
pub type ExprId = u32;
/// An index into [`Facts::defs`].
pub type DefId = u32;

pub const UNKNOWN: ExprId = 0;
pub const NOTHING: ExprId = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    pub defs: Vec<Def>,
    pub exprs: Vec<Expr>,
    pub sites: Vec<Site>,
    /// What other files can import. Its spreads are `export *` and its kin.
    pub exports: Record,
    /// What the module itself stands for: `module.exports = …`.
    pub whole: Option<ExprId>,
    /// The only names that a star import takes: `__all__`.
    pub star_names: Option<Vec<Name>>,
    /// The declared package, where a module is a set of files.
    pub package: Name,
    pub attachments: Vec<Attachment>,
    /// Why some of the file may be missing from these facts.
    #[serde(skip)]
    pub problem: Option<String>,
}

impl Facts {
    pub fn expr(&self, id: ExprId) -> &Expr {
        &self.exprs[id as usize]
    }

    pub fn def(&self, id: DefId) -> &Def {
        &self.defs[id as usize]
    }
}

/// A set of namespaces. One name can mean a value, a type, a method and a macro at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Space(u8);

impl Space {
    pub const VALUE: Self = Self(1);
    pub const TYPE: Self = Self(2);
    /// For languages in which a field and a method may share a name.
    pub const METHOD: Self = Self(4);
    pub const MACRO: Self = Self(8);
    /// A function of a type that takes no receiver, where only a path can reach one.
    pub const ASSOCIATED: Self = Self(16);
    pub const ANY: Self = Self(31);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Def {
    pub name: Name,
    /// `Outer.inner`, unique in the file.
    pub qualified: Name,
    pub kind: Kind,
    pub space: Space,
    pub parent: Option<DefId>,
    /// Whether `parent.name` reaches it. A function nested in another is not a member.
    pub is_member: bool,
    pub is_static: bool,
    pub lines: Lines,
    /// A function's signature, a variable's value, or the type that an alias stands for. On a class or a module,
    /// a record of members that are not symbols.
    pub value: ExprId,
    pub type_params: Vec<ExprId>,
    pub supertypes: Vec<ExprId>,
    // The rest is for people. The resolver never reads it, so it is stored with the symbol and not with the facts.
    #[serde(skip)]
    pub comment_line: u32,
    #[serde(skip)]
    pub signature: String,
    #[serde(skip)]
    pub doc: String,
}

/// Members declared away from their type: a Rust `impl` block, or a Go method.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attachment {
    pub owner_name: Name,
    pub owner: ExprId,
    pub supertype: Option<ExprId>,
    pub members: Vec<DefId>,
    pub line: u32,
}

/// A place where a name is used.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    pub kind: EdgeKind,
    pub from: Option<DefId>,
    pub line: u32,
    /// For a call, the whole [`Expr::Call`] or [`Expr::New`], since the arguments choose among overloads.
    pub expr: ExprId,
}

/// Loops, indexing, `await` and the like have no variant: extractors spell them as the members that the language's
/// prelude declares, such as `__iter__` or `$element`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expr {
    Unknown,
    /// `null`, `None`, `nil`.
    Nothing,
    /// A name bound to another expression, and so to the symbol which that names.
    Same(ExprId),
    /// A variable or a parameter: it has the value, but does not name the symbol.
    Local(ExprId),
    /// A value taken from assignments or `return` statements, where no type is written.
    Inferred(ExprId),
    /// A name that the file does not bind.
    Global(Name, Space),
    Def(DefId),
    /// A module, by the specifier that the file uses for it.
    Import(Name),
    Member(ExprId, Name, Space),
    /// The first alternative that is found.
    First(Vec<ExprId>),
    /// Any of the alternatives: a union, or a variable assigned twice.
    Either(Vec<ExprId>),
    Call {
        callee: ExprId,
        args: Vec<ExprId>,
        type_args: Vec<ExprId>,
    },
    New {
        callee: ExprId,
        args: Vec<ExprId>,
        type_args: Vec<ExprId>,
    },
    /// An instance of the named type, with its type arguments.
    Type(ExprId, Vec<ExprId>),
    /// The class of an instance.
    ClassOf(ExprId),
    TypeParam {
        name: Name,
        bound: ExprId,
    },
    /// `this`, `self` or `Self`: the given instance inside the method, and the actual receiver at a call of it.
    This(ExprId),
    Super(ExprId),
    Function(Box<Signature>),
    Overloads(Vec<ExprId>),
    Record(Box<Record>),
    Tuple(Vec<ExprId>),
    Nth(ExprId, u32),
    /// The type that `call` expects of its argument at `index`, which is what types a callback's parameters.
    Expected {
        call: ExprId,
        index: u32,
    },
    /// The type of a function's parameter.
    ParamOf(ExprId, u32),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signature {
    pub type_params: Vec<ExprId>,
    /// Without the receiver.
    pub params: Vec<Param>,
    /// Whether the last parameter repeats. Its type is then that of one argument.
    pub is_variadic: bool,
    /// Whether it is declared without a body.
    pub is_abstract: bool,
    pub returns: ExprId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Param {
    pub value: ExprId,
    pub is_optional: bool,
}

/// Named values: an object literal, a type literal or a module's exports.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Record {
    /// Sorted by name.
    pub fields: Vec<Field>,
    pub spreads: Vec<ExprId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Field {
    pub name: Name,
    pub space: Space,
    pub value: ExprId,
}

impl Record {
    pub fn push(&mut self, name: &str, space: Space, value: ExprId) {
        self.fields.push(Field {
            name: name.into(),
            space,
            value,
        });
    }

    pub fn sort(&mut self) {
        self.fields.sort_by(|a, b| a.name.cmp(&b.name));
    }

    pub fn get<'a>(&'a self, name: &'a str, space: Space) -> impl Iterator<Item = ExprId> + 'a {
        let start = self
            .fields
            .partition_point(|field| field.name.as_str() < name);
        let named = self.fields[start..]
            .iter()
            .take_while(move |field| field.name == name);
        named
            .filter(move |field| field.space.meets(space))
            .map(|field| field.value)
    }
}

impl Expr {
    /// Visits the id of each direct operand.
    pub fn for_each_operand(&mut self, mut visit: impl FnMut(&mut ExprId)) {
        match self {
            Self::Unknown | Self::Nothing | Self::Global(..) | Self::Def(_) | Self::Import(_) => {}
            Self::Same(id)
            | Self::Local(id)
            | Self::Inferred(id)
            | Self::Member(id, ..)
            | Self::ClassOf(id)
            | Self::TypeParam { bound: id, .. }
            | Self::This(id)
            | Self::Super(id)
            | Self::Nth(id, _)
            | Self::Expected { call: id, .. }
            | Self::ParamOf(id, _) => visit(id),
            Self::First(ids) | Self::Either(ids) | Self::Overloads(ids) | Self::Tuple(ids) => {
                ids.iter_mut().for_each(visit);
            }
            Self::Call {
                callee,
                args,
                type_args,
            }
            | Self::New {
                callee,
                args,
                type_args,
            } => {
                args.iter_mut()
                    .chain(type_args)
                    .chain([callee])
                    .for_each(visit);
            }
            Self::Type(name, args) => args.iter_mut().chain([name]).for_each(visit),
            Self::Function(signature) => {
                let Signature {
                    type_params,
                    params,
                    returns,
                    ..
                } = &mut **signature;
                params
                    .iter_mut()
                    .map(|param| &mut param.value)
                    .chain(type_params)
                    .chain([returns])
                    .for_each(visit);
            }
            Self::Record(record) => {
                record
                    .fields
                    .iter_mut()
                    .map(|field| &mut field.value)
                    .chain(&mut record.spreads)
                    .for_each(visit);
            }
        }
    }
}
