//! What one file says, in terms that no language owns. Facts depend on the file's text alone.
//!
//! Lexical scopes are already applied: a name has become the expression that it is bound to, so
//! what is left to resolve is only what needs other files or types.

mod expr;
mod interface;
mod namespaces;
mod search;
mod space;

pub use expr::{Expr, Field, ModulePath, Param, Record, Signature};
pub use interface::{
    AddedMember, Attachment, Attribute, Def, Interface, Provider, Receiver, Visibility,
};
pub use namespaces::{Extension, Namespaces, ProjectImport};
pub use search::{
    OBJECT_OF_CLASS, PRIMARY_CONSTRUCTOR, Purpose, Search, TRAILING_LABEL, Undeclared,
};
use serde::{Deserialize, Serialize};
pub use space::Space;

use crate::{DefId, EdgeKind, ExprId, Span};

#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub interface: Interface,
    pub bodies: Bodies,
    /// Where each word starts whose meaning is accounted for, sorted: the names of sites,
    /// definitions and local variables. Every other word of the file is a *mention*.
    pub explained_words: Vec<u32>,
    /// Whether the file holds a test, as a definition or as a call such as `it("…", …)`.
    pub has_tests: bool,
    /// Why some of the file may be missing from these facts.
    pub problem: Option<String>,
}

impl Facts {
    /// How a [`Self::problem`] starts that the file's author can mend. A line number follows.
    pub const SYNTAX_ERROR: &str = "syntax error at line ";

    pub fn syntax_error_line(&self) -> Option<u32> {
        let problem = self.problem.as_deref()?;
        problem.strip_prefix(Self::SYNTAX_ERROR)?.parse().ok()
    }
}

/// The part of a file's facts that is loaded only to resolve that file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bodies {
    /// The expressions that only sites reach. Their ids go on from those of the interface.
    pub exprs: Vec<Expr>,
    pub sites: Vec<Site>,
    /// Only those that a rule may need, such as of a router to a field.
    pub assignments: Vec<Assignment>,
    /// Only those that a rule may need, such as of the name of a view.
    pub returns: Vec<Return>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Return {
    pub from: DefId,
    pub line: u32,
    pub value: ExprId,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assignment {
    pub target: ExprId,
    pub value: ExprId,
}

/// A place where a name is used.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    pub kind: EdgeKind,
    pub from: Option<DefId>,
    pub span: Span,
    /// For a call, the whole [`Expr::Call`] or [`Expr::New`], since the arguments choose among
    /// overloads.
    pub expr: ExprId,
}
