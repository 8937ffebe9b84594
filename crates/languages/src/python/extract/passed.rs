//! What an untyped parameter holds, as far as calls show it. Any caller may pass something else, so
//! what is learnt here is never the whole of its type.

use std::collections::HashMap;

use sliver_model::{DefId, Expr, ExprId, Kind, UNKNOWN};
use sliver_syntax::Node;

use super::Extractor;

/// The first few calls say as much as all of them would.
const MAX_CALLS: usize = 4;

/// A function by its class and its name. A constructor goes by the name of its class.
type Callee = (Option<DefId>, String);

#[derive(Default)]
pub(super) struct PassedValues {
    parameters: Vec<OpenParameter>,
    /// The arguments of the calls in this file.
    calls: HashMap<Callee, Vec<Vec<ExprId>>>,
}

struct OpenParameter {
    callee: Callee,
    position: usize,
    name: String,
    /// Set at the end of the file, when all its calls are known.
    value: ExprId,
}

impl<'t> Extractor<'t> {
    /// Gives [`UNKNOWN`] for a parameter of a function that is inside another.
    pub(super) fn passed_in_this_file(&mut self, name: &str, position: usize) -> ExprId {
        let Some(function) = self.out.owner.filter(|_| !self.frame.is_function) else {
            return UNKNOWN;
        };
        let function = self.out.interface.def(function);
        let callee = match (function.kind, function.parent) {
            (Kind::Constructor, Some(class)) => {
                (None, self.out.interface.def(class).name.to_string())
            }
            (Kind::Function | Kind::Method, class) => (class, function.name.to_string()),
            _ => return UNKNOWN,
        };
        let value = self.out.reserve();
        self.passed.parameters.push(OpenParameter {
            callee,
            position,
            name: name.to_owned(),
            value,
        });
        value
    }

    /// Makes a type parameter of what a constructor is given and keeps, so that each instance has
    /// the type of its own argument there.
    pub(super) fn kept_by_constructor(&mut self, function: Node<'t>, name: &str) -> Option<ExprId> {
        let class = self.declaring_class()?;
        let is_plain_class = self.out.interface.def(class).supertypes.is_empty();
        if function.field_text("name") != "__init__" || !is_plain_class || !is_kept(function, name)
        {
            return None;
        }
        let type_param = self.out.add(Expr::TypeParam {
            name: name.into(),
            bound: UNKNOWN,
        });
        self.out.def(class).type_params.push(type_param);
        Some(type_param)
    }

    pub(super) fn note_arguments(&mut self, function: Node<'t>, args: &[ExprId]) {
        let callee = if function.is("identifier") {
            (None, function.text())
        } else if self.frame.receiver == Some(function.field_text("object")) {
            (self.frame.class, function.field_text("attribute"))
        } else {
            return;
        };
        if args.iter().any(|arg| arg.is_known()) {
            let calls = self
                .passed
                .calls
                .entry((callee.0, callee.1.to_owned()))
                .or_default();
            if calls.len() < MAX_CALLS {
                calls.push(args.to_vec());
            }
        }
    }

    pub(super) fn settle_parameters(&mut self) {
        let PassedValues { parameters, calls } = std::mem::take(&mut self.passed);
        for parameter in parameters {
            let mut values = Vec::new();
            for args in calls.get(&parameter.callee).into_iter().flatten() {
                values.extend(self.argument_for(&parameter, args));
            }
            if !values.is_empty() {
                let passed = self.out.either(values);
                self.out.set(parameter.value, Expr::Inferred(passed));
            }
        }
    }

    fn argument_for(&self, parameter: &OpenParameter, args: &[ExprId]) -> Option<ExprId> {
        if let Some(labelled) = self.labelled_argument(args, &parameter.name) {
            return Some(labelled);
        }
        let leading = args.get(..=parameter.position)?;
        let is_plain = |&arg: &ExprId| {
            !matches!(
                self.out.interface.expr(arg),
                Expr::Labelled(..) | Expr::Spread(_)
            )
        };
        leading
            .last()
            .copied()
            .filter(|_| leading.iter().all(is_plain))
    }
}

/// Whether a function's own statements put this parameter into a field as it is.
fn is_kept(function: Node, parameter: &str) -> bool {
    let mut assignments = function.items("body").filter_map(Node::first);
    assignments.any(|assignment| {
        assignment.is("assignment")
            && assignment.field_text("right") == parameter
            && assignment
                .field("left")
                .is_some_and(|left| left.is("attribute"))
    })
}
