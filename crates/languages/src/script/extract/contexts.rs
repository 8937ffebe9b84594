//! React contexts without a type, which hold what their providers in the same file are given.

use sliver_model::{Expr, ExprId, NOTHING};
use sliver_syntax::Node;

use super::{Script, nodes::first_argument};

/// The initial values that say nothing of what a context will hold.
const EMPTY_VALUES: &[&str] = &["null", "undefined", "{}", "[]"];

pub struct OpenContext<'t> {
    name: &'t str,
    /// The [`Expr::Either`] of the values that have been provided so far.
    values: ExprId,
}

impl<'t> Script<'t> {
    /// If the call is `Name = createContext()`, makes its argument stand for the provided values.
    pub(super) fn open_context(&mut self, call: Node<'t>, args: &mut Vec<ExprId>) {
        let callee = call.field_text("function").trim_start_matches("React.");
        if callee != "createContext" || call.has("type_arguments") {
            return;
        }
        let is_empty = first_argument(call).is_none_or(|it| EMPTY_VALUES.contains(&it.text()));
        if is_empty && call.parent().is("variable_declarator") {
            let name = call.parent().field_text("name");
            let values = self.out.add(Expr::Either(vec![NOTHING]));
            self.open_contexts.push(OpenContext { name, values });
            *args = vec![self.out.inferred([values])];
        }
    }

    /// Records `<Name.Provider value={…}>` or `<Name value={…}>`.
    pub(super) fn provide(&mut self, tag: &str, value: ExprId) {
        let name = tag.trim_end_matches(".Provider");
        let Some(context) = self.open_contexts.iter().rfind(|it| it.name == name) else {
            return;
        };
        if let Expr::Either(values) = &mut self.out.interface.exprs[context.values.index()] {
            values.push(value);
        }
    }
}
