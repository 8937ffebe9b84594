//! The small expressions that say what a name stands for.

use serde::{Deserialize, Serialize};

use crate::{DefId, ExprId, Name, Search, Space, Undeclared};

/// Loops, indexing, `await` and the like have no variant: extractors spell them as the members that the language's
/// prelude declares, such as `__iter__` or `$element`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expr {
    Unknown,
    /// `null`, `None`, `nil`.
    Nothing,
    /// A name bound to another expression, and so to the symbol which that names.
    Alias(ExprId),
    /// A variable or a parameter: it has the value, but does not name the symbol.
    Local(ExprId),
    /// A value taken from assignments or `return` statements, where no type is written.
    Inferred(ExprId),
    /// A name that the file does not bind.
    Global(Name, Space),
    Def(DefId),
    Import(ModulePath),
    Member(ExprId, Name, Space),
    Search(Box<Search>),
    /// What a lambda of the type `function` is given, or `otherwise` if that type has no such thing.
    Given {
        function: ExprId,
        what: Undeclared,
        otherwise: ExprId,
    },
    /// The first alternative that is found.
    FirstFound(Vec<ExprId>),
    /// Any of the alternatives: a union, or a variable assigned twice.
    Either(Vec<ExprId>),
    /// One value that is all of these at once: an intersection, or a narrowed variable. A part that
    /// is not known adds no other possibility, as it would to [`Self::Either`].
    Both(Vec<ExprId>),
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
        /// What the call's own place expects of it, which a wrapper passes on to its argument.
        context: ExprId,
    },
    /// The type of a function's parameter.
    ParamOf(ExprId, u32),
    /// A short string as it is written, without its quotes, and its type.
    Literal(Name, ExprId),
    /// A string that is put together from parts, as a template or a sum is, and its type.
    Joined(Vec<ExprId>, ExprId),
    /// A list that is written out, with its items and its type.
    Listed(Vec<ExprId>, ExprId),
    /// A variable's written type, with the value that it is given. Only rules read that.
    Typed {
        value: ExprId,
        written: ExprId,
    },
    /// The value of a parameter of `function`, which is an [`Self::Def`]. It lets a rule follow a
    /// router into the function that it is passed to.
    Parameter {
        value: ExprId,
        function: ExprId,
        index: u32,
    },
    /// An argument that is passed by name: `timeout=3`.
    Labelled(Name, ExprId),
    /// Any number of arguments: `...rest`, `*args`, `**options`.
    Spread(ExprId),
    /// `&value` or `&Type`. It has the members of what it refers to, but may choose another overload.
    Borrowed {
        value: ExprId,
        is_mutable: bool,
    },
    /// A function that is written nowhere, and whose calls count as uses of `field`.
    Accessor {
        field: ExprId,
        function: ExprId,
    },
    /// What a framework passes to the definition `asker` under this name, as pytest does a fixture.
    Injected {
        name: Name,
        asker: ExprId,
    },
    /// The member that the type of `value` declares in order to implement `interface`.
    Implementation {
        value: ExprId,
        interface: ExprId,
        name: Name,
        space: Space,
    },
}

/// How a file names a module.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ModulePath {
    /// The module or package that this file is, or belongs to.
    Own,
    /// A specifier for the language's own lookup: `./a`, `os.path`, `serde`.
    Written(Name),
    /// A module that this one declares, as `mod a;` does. Inline modules around it are its folders.
    Child(Name),
    /// A file, by its path from this one's folder.
    File(Name),
    /// A module above this one.
    Parent { levels: u32 },
    /// The module at the top of this one's crate.
    Root,
    /// The files that a framework knows by one name, such as the models of a Django app.
    Group(Name),
    /// The group that this file is in.
    OwnGroup,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signature {
    pub type_params: Vec<ExprId>,
    /// The type that it extends, if it is an extension that a [`Search`] finds.
    pub receiver: ExprId,
    /// Without the receiver.
    pub params: Vec<Param>,
    /// Whether the last parameter repeats. Its type is then that of one argument.
    pub is_variadic: bool,
    /// How many parameters follow the one that repeats, where it need not be the last.
    pub params_after_repeated: u32,
    /// Whether it is declared without a body.
    pub is_abstract: bool,
    pub returns: ExprId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Param {
    /// Empty for a pattern, and where only a type is written.
    pub name: Name,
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

impl Signature {
    pub fn repeated_position(&self) -> Option<usize> {
        if !self.is_variadic {
            return None;
        }
        let from_end = 1 + self.params_after_repeated as usize;
        self.params.len().checked_sub(from_end)
    }

    /// Whether a call may pass this many arguments.
    pub fn takes(&self, count: usize) -> bool {
        let required = self
            .params
            .iter()
            .filter(|param| !param.is_optional)
            .count();
        if self.is_variadic {
            // The repeated parameter may be given no argument at all.
            return count + 1 >= required;
        }
        (required..=self.params.len()).contains(&count)
    }
}

impl Record {
    pub fn push(&mut self, name: &str, space: Space, value: ExprId) {
        self.fields.push(Field {
            name: name.into(),
            space,
            value,
        });
    }

    pub fn for_each_value(&mut self, mut visit: impl FnMut(&mut ExprId)) {
        for field in &mut self.fields {
            visit(&mut field.value);
        }
        self.spreads.iter_mut().for_each(visit);
    }

    pub fn has(&self, name: &str, space: Space) -> bool {
        self.get(name, space).next().is_some()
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
            Self::Alias(id)
            | Self::Local(id)
            | Self::Inferred(id)
            | Self::Member(id, ..)
            | Self::ClassOf(id)
            | Self::TypeParam { bound: id, .. }
            | Self::This(id)
            | Self::Super(id)
            | Self::Nth(id, _)
            | Self::ParamOf(id, _)
            | Self::Literal(_, id)
            | Self::Labelled(_, id)
            | Self::Injected { asker: id, .. }
            | Self::Borrowed { value: id, .. }
            | Self::Spread(id) => visit(id),
            Self::Search(search) => search.for_each_operand(visit),
            Self::Given {
                function,
                otherwise,
                ..
            } => {
                visit(function);
                visit(otherwise);
            }
            Self::Typed { value, written } => {
                visit(value);
                visit(written);
            }
            Self::Accessor { field, function } => {
                visit(field);
                visit(function);
            }
            Self::Expected { call, context, .. } => {
                visit(call);
                visit(context);
            }
            Self::Implementation {
                value, interface, ..
            } => {
                visit(value);
                visit(interface);
            }
            Self::Parameter {
                value, function, ..
            } => {
                visit(value);
                visit(function);
            }
            Self::Joined(parts, of_type) | Self::Listed(parts, of_type) => {
                parts.iter_mut().chain([of_type]).for_each(visit);
            }
            Self::FirstFound(ids)
            | Self::Either(ids)
            | Self::Both(ids)
            | Self::Overloads(ids)
            | Self::Tuple(ids) => {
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
                    receiver,
                    params,
                    returns,
                    ..
                } = &mut **signature;
                params
                    .iter_mut()
                    .map(|param| &mut param.value)
                    .chain(type_params)
                    .chain([receiver, returns])
                    .for_each(visit);
            }
            Self::Record(record) => record.for_each_value(visit),
        }
    }
}
