//! The parameters that FastAPI fills in by `Depends`.

use sliver_model::{Expr, ExprId};
use sliver_syntax::Node;

use super::{Extractor, last_name};

/// Labels a written type that is its own dependency, as in `cart: Cart = Depends()`.
pub const OWN_DEPENDENCY: &str = "Depends()";

impl<'t> Extractor<'t> {
    /// Marks a type if `beside`, which is its default or its metadata, asks for an instance of it.
    pub(super) fn mark_own_dependency(&mut self, written: ExprId, beside: &str) -> ExprId {
        if last_name(beside.trim()) == OWN_DEPENDENCY {
            return self.out.labelled(OWN_DEPENDENCY, written);
        }
        written
    }

    /// What the function in a default such as `Depends(open_cart)` returns or yields.
    pub(super) fn provided_value(&mut self, default: Node<'t>, call: ExprId) -> Option<ExprId> {
        if !matches!(
            last_name(default.field_text("function")),
            "Depends" | "Security"
        ) {
            return None;
        }
        let Expr::Call { args, .. } = self.out.interface.expr(call) else {
            return None;
        };
        let provider = *args.first()?;
        let returned = self.out.call(provider);
        let yielded = self.out.through(returned, &["__provided__"]);
        Some(self.out.add(Expr::FirstFound(vec![yielded, returned])))
    }
}
