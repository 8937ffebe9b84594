//! Names whose meaning depends on types: on those of implicit receivers, and of a call's arguments.

use serde::{Deserialize, Serialize};

use crate::{ExprId, Name};

/// The label of a lambda that follows a call's brackets. It is for the last parameter.
pub const TRAILING_LABEL: &str = "";
/// In the record of a class: a constructor that is part of the class's head, and so is no symbol.
pub const PRIMARY_CONSTRUCTOR: &str = "__primary__";
/// In the record of a class: the object that its name stands for, such as its companion.
pub const OBJECT_OF_CLASS: &str = "__object__";

/// A name that means the nearest declaration which suits its receiver and its arguments. The members
/// of a receiver come before the extensions that are in scope.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Search {
    pub name: Name,
    pub purpose: Purpose,
    /// What is written before the dot.
    pub receiver: Option<ExprId>,
    /// An [`Expr::Tuple`](crate::Expr::Tuple) of the implicit receivers, the innermost first.
    pub implicit_receivers: ExprId,
    /// The local variable, function and class of this name.
    pub locals: Vec<ExprId>,
    /// What is imported under this name, each as an [`Expr::Member`](crate::Expr::Member).
    pub imports: Vec<ExprId>,
    /// A tuple of the file's own package, and then of all that is imported with a star.
    pub packages: ExprId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Purpose {
    Read,
    Write,
    /// It is the callee of this call.
    Call(ExprId),
    /// `Owner::name`, which is a function or a property.
    Reference,
}

/// What a lambda is given without declaring it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Undeclared {
    Receiver,
    OnlyParameter,
}

impl Search {
    pub(super) fn for_each_operand(&mut self, mut visit: impl FnMut(&mut ExprId)) {
        if let Purpose::Call(call) = &mut self.purpose {
            visit(call);
        }
        self.receiver.iter_mut().for_each(&mut visit);
        self.locals.iter_mut().for_each(&mut visit);
        self.imports.iter_mut().for_each(&mut visit);
        visit(&mut self.implicit_receivers);
        visit(&mut self.packages);
    }
}
