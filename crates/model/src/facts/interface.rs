//! The part of a file's facts that other files load.

use serde::{Deserialize, Serialize};

use crate::{
    DefId, Expr, ExprId, Extension, Kind, Lines, Name, Namespaces, Record, Signature, Space, Span,
};

/// What a file defines and exports, with the expressions that give their types.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Interface {
    pub defs: Vec<Def>,
    pub exprs: Vec<Expr>,
    /// What other files can import. Its spreads are `export *` and its kin.
    pub exports: Record,
    /// What every file can name without importing it: `declare global`.
    pub globals: Record,
    /// The types whose members it adds to a library's types of the same names.
    pub augmentations: Record,
    /// What the module itself stands for: `module.exports = …`.
    pub module_value: Option<ExprId>,
    /// The only names that a star import takes: `__all__`.
    pub star_names: Option<Vec<Name>>,
    /// The declared package, where a module is a set of files.
    pub package: Name,
    pub namespaces: Namespaces,
    pub extensions: Vec<Extension>,
    pub attachments: Vec<Attachment>,
    /// The libraries that it imports, of those that turn a framework's rule on.
    pub libraries: Vec<Name>,
    pub added_members: Vec<AddedMember>,
    pub providers: Vec<Provider>,
    /// The modules whose providers count as this one's.
    pub provider_modules: Vec<ExprId>,
}

impl Default for Interface {
    fn default() -> Self {
        Self {
            defs: Vec::new(),
            exprs: vec![Expr::Unknown, Expr::Nothing],
            exports: Record::default(),
            globals: Record::default(),
            augmentations: Record::default(),
            module_value: None,
            star_names: None,
            package: Name::default(),
            namespaces: Namespaces::default(),
            extensions: Vec::new(),
            attachments: Vec::new(),
            libraries: Vec::new(),
            added_members: Vec::new(),
            providers: Vec::new(),
            provider_modules: Vec::new(),
        }
    }
}

impl Interface {
    pub fn expr(&self, id: ExprId) -> &Expr {
        &self.exprs[id.index()]
    }

    pub fn def(&self, id: DefId) -> &Def {
        &self.defs[id.index()]
    }

    pub fn def_ids(&self) -> impl Iterator<Item = DefId> + use<> {
        (0..self.defs.len()).map(DefId::new)
    }

    /// The ways in which a function can be called. Anything else has none.
    pub fn signatures(&self, def: &Def) -> Vec<&Signature> {
        let overloads = match self.expr(def.value) {
            Expr::Overloads(overloads) => overloads,
            _ => std::slice::from_ref(&def.value),
        };
        let mut signatures = Vec::new();
        for &id in overloads {
            if let Expr::Function(signature) = self.expr(id) {
                signatures.push(&**signature);
            }
        }
        signatures
    }

    /// Visits each id by which anything but an expression refers to an expression.
    pub fn for_each_root(&mut self, mut visit: impl FnMut(&mut ExprId)) {
        for def in &mut self.defs {
            visit(&mut def.value);
            def.type_params.iter_mut().for_each(&mut visit);
            def.supertypes.iter_mut().for_each(&mut visit);
            for attribute in &mut def.attributes {
                visit(&mut attribute.target);
                attribute.args.iter_mut().for_each(&mut visit);
            }
        }
        self.exports.for_each_value(&mut visit);
        self.globals.for_each_value(&mut visit);
        self.augmentations.for_each_value(&mut visit);
        if let Some(value) = &mut self.module_value {
            visit(value);
        }
        for added in &mut self.added_members {
            visit(&mut added.owner);
            visit(&mut added.value);
        }
        for extension in &mut self.extensions {
            visit(&mut extension.receiver);
            visit(&mut extension.value);
        }
        for provider in &mut self.providers {
            visit(&mut provider.value);
        }
        self.provider_modules.iter_mut().for_each(&mut visit);
        for attachment in &mut self.attachments {
            visit(&mut attachment.owner);
            if let Some(supertype) = &mut attachment.supertype {
                visit(supertype);
            }
        }
    }
}

/// A decorator, an annotation or an attribute on a definition.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attribute {
    /// As it is written, without marks or arguments: `app.route`, `Override`, `tokio::test`.
    pub name: Name,
    /// What that name means, or [`UNKNOWN`](crate::UNKNOWN).
    pub target: ExprId,
    pub args: Vec<ExprId>,
}

/// A definition.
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
    /// Whether the language's test runners take it as a test case, or as a group of them.
    pub is_test: bool,
    /// Whether it only announces something that is defined elsewhere, as a C prototype does.
    pub is_declaration: bool,
    /// Whether it says that it can be overridden, in a language where a method has to.
    pub is_virtual: bool,
    pub receiver: Receiver,
    /// Whether it stands in a branch of an `#if` that a usual build leaves out.
    pub is_unlikely: bool,
    /// Whether it declares that any type with its members is one of it, as a `Protocol` does.
    pub is_protocol: bool,
    /// Whether it is a type of which other declarations, in any file, may be further parts.
    pub is_partial: bool,
    /// Whether it is written to be abstract. Set only where a rule needs to know.
    pub is_abstract: bool,
    pub visibility: Visibility,
    pub lines: Lines,
    pub name_span: Span,
    pub attributes: Vec<Attribute>,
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
    /// All of the signature, where the one above is cut.
    #[serde(skip)]
    pub uncut_signature: Option<Box<str>>,
    #[serde(skip)]
    pub doc: String,
    /// The bytes at the start of `qualified` that only name a namespace, which replies leave out.
    #[serde(skip)]
    pub namespace_length: u32,
}

/// Where a definition can be named.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum Visibility {
    Public,
    /// Inside its own type alone.
    Private,
    /// Anything between these, and all that an extractor does not tell.
    Other,
}

/// What a method is to be called on, where that tells overloads apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Receiver {
    Any,
    Constant,
    Temporary,
}

/// A member that a file gives to a class elsewhere, and that is no symbol: the way back along a
/// foreign key.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AddedMember {
    pub name: Name,
    /// The class that gets it.
    pub owner: ExprId,
    pub value: ExprId,
}

/// A function that makes the value of [`Expr::Injected`], such as a pytest fixture.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Provider {
    pub function: DefId,
    /// The name by which it is asked for.
    pub name: Name,
    pub value: ExprId,
    /// Whether it runs without being asked for.
    pub is_automatic: bool,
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
