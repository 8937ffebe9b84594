//! React contexts and zustand stores whose type names no symbols. Their members are then those of
//! the values that they are given in the same file.

use sliver_model::{Expr, ExprId, NOTHING, pattern};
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
    /// If the call is `Name = createContext()` or `Name = createContext<{ … }>()`, makes its type
    /// argument stand for the provided values too.
    pub(super) fn open_context(&mut self, call: Node<'t>, type_args: &mut Vec<ExprId>) {
        let callee = call.field_text("function").trim_start_matches("React.");
        if callee != "createContext" || !call.parent().is("variable_declarator") {
            return;
        }
        let is_open = match call.items("type_arguments").next() {
            Some(written) => written.text().starts_with('{') || written.text() == "any",
            None => first_argument(call).is_none_or(|it| EMPTY_VALUES.contains(&it.text())),
        };
        if is_open {
            let name = call.parent().field_text("name");
            let values = self.out.add(Expr::Either(vec![NOTHING]));
            self.open_contexts.push(OpenContext { name, values });
            type_args.push(self.out.inferred([values]));
            *type_args = vec![self.out.both(type_args.iter().copied())];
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

    /// If `node` is `create<{ … }>(creator)` or `create<{ … }>()(creator)`, adds what the creator
    /// returns to that type. `call` is its expression.
    pub(super) fn complete_store(&mut self, node: Node<'t>, call: ExprId) {
        if !pattern!(r"^create(Store)?<\{").is_match(node.text()) {
            return;
        }
        let Expr::Call {
            callee,
            args,
            type_args,
        } = self.out.interface.expr(call)
        else {
            return;
        };
        let Some(&creator) = args.first() else {
            return;
        };
        let typed = if type_args.is_empty() { *callee } else { call };
        let Expr::Call { type_args, .. } = self.out.interface.expr(typed) else {
            return;
        };
        let [written] = type_args[..] else {
            return;
        };
        let state = self.out.call(creator);
        let state = self.out.both([written, state]);
        if let Expr::Call { type_args, .. } = &mut self.out.interface.exprs[typed.index()] {
            *type_args = vec![state];
        }
    }
}
