//! The namespaces that a file sees, in a language where any file can add to any of them.

use serde::{Deserialize, Serialize};

use crate::{DefId, ExprId, Name};

/// Each is a full, dotted name. They count throughout the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Namespaces {
    /// Those that the file's code lies in, innermost first. The top one has the empty name.
    pub enclosing: Vec<Name>,
    pub imported: Vec<Name>,
    /// What the file imports for all the files of its project.
    pub project_imports: Vec<ProjectImport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ProjectImport {
    Namespace(Name),
    /// The static members of the type that has this full name.
    Members(Name),
    Alias {
        name: Name,
        path: Name,
    },
}

/// A function or a property that is declared apart from any type, and used as if it were a member.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Extension {
    pub def: DefId,
    /// The type that it extends.
    pub receiver: ExprId,
    /// A function's signature without the receiver, or a property's type.
    pub value: ExprId,
}
