//! The lists whose items the rules of frameworks read: those of routes and of HTTP methods.
//!
//! A module often builds such a list in steps. Its variable has one value for the whole file, so
//! the steps are followed here, and the last of them gives the variable its items.

use sliver_model::{Attribute, DefId, Expr, ExprId, Kind, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, strings::plain_text};

const HTTP_METHODS: [&str; 8] = [
    "get", "post", "put", "patch", "delete", "head", "options", "trace",
];
/// A longer tuple with strings in it is a row of data.
const MAX_TUPLE_ITEMS: usize = 3;

/// A module's variable whose new value is being read, which may be made of its old one.
pub(super) struct ReplacedList {
    def: DefId,
    is_reused: bool,
}

impl<'t> Extractor<'t> {
    pub(super) fn kept_display(&mut self, node: Node<'t>) -> ExprId {
        if !is_worth_keeping(node) {
            return self.value(node);
        }
        let mut items = Vec::new();
        for child in node.children() {
            items.push(self.kept_item(child));
        }
        if node.is("tuple") {
            return self.out.add(Expr::Tuple(items));
        }
        let of_type = self.display_of(node, &items);
        self.out.listed(items, of_type)
    }

    /// The items of `left` and then those of `right`.
    pub(super) fn concatenated(&mut self, left: ExprId, right: ExprId, of_type: ExprId) -> ExprId {
        let items = vec![self.out.spread(left), self.out.spread(right)];
        self.out.listed(items, of_type)
    }

    /// In `urls = [include(urls)]`, the second `urls` has the items that it had until then.
    pub(super) fn kept_name(&mut self, name: Node<'t>) -> ExprId {
        let value = self.value(name);
        if let Some(replaced) = &mut self.replaced_list
            && self.out.interface.def(replaced.def).name == name.text()
        {
            replaced.is_reused = true;
            let def = replaced.def;
            let earlier = self.out.spread(self.items_so_far(def));
            return self.out.listed(vec![earlier], value);
        }
        value
    }

    /// Reads the right side of an assignment to a name that is bound already.
    pub(super) fn new_value(&mut self, target: Node<'t>, assignment: Node<'t>) -> ExprId {
        let Some(def) = self.module_variable(target) else {
            return self.kept_value_of(assignment, "right");
        };
        let earlier = self.items_so_far(def);
        if !matches!(self.out.interface.expr(earlier), Expr::Listed(..)) {
            return self.kept_value_of(assignment, "right");
        }
        self.replaced_list = Some(ReplacedList {
            def,
            is_reused: false,
        });
        let value = self.kept_value_of(assignment, "right");
        let is_reused = self.replaced_list.take().is_some_and(|list| list.is_reused);
        let is_conditional = assignment.parent().parent().is("block");
        let items = if is_conditional && !is_reused {
            self.concatenated(earlier, value, UNKNOWN)
        } else {
            value
        };
        self.grown_lists.insert(def, items);
        value
    }

    /// `name += added`, where `name` may be a list.
    pub(super) fn extend_list(&mut self, name: Node<'t>, added: ExprId) {
        if let Some(def) = self.module_variable(name) {
            let items = self.concatenated(self.items_so_far(def), added, UNKNOWN);
            self.grown_lists.insert(def, items);
        }
    }

    /// Follows `name.append(item)`, `name.insert(0, item)` and `name.extend(items)`.
    pub(super) fn grow_list_by_call(&mut self, function: Node<'t>, args: &[ExprId]) {
        if self.frame.is_function {
            return;
        }
        let Some(name) = function.field("object") else {
            return;
        };
        match (function.field_text("attribute"), args) {
            ("append", &[item]) | ("insert", &[_, item]) => {
                let added = self.out.listed(vec![item], UNKNOWN);
                self.extend_list(name, added);
            }
            ("extend", &[added]) => self.extend_list(name, added),
            _ => {}
        }
    }

    /// A router's constructor may map more HTTP methods by `….mapping.update({…})`. The files that
    /// use the router cannot see into its body, so that call is kept as an attribute of it.
    pub(super) fn keep_mapping_update(
        &mut self,
        function: Node<'t>,
        callee: ExprId,
        args: &[ExprId],
    ) {
        if function.text().ends_with(".mapping.update")
            && let Some(owner) = self.out.owner
            && self.out.def(owner).kind == Kind::Constructor
        {
            self.out.def(owner).attributes.push(Attribute {
                name: function.text().into(),
                target: callee,
                args: args.to_vec(),
            });
        }
    }

    pub(super) fn finish_lists(&mut self) {
        for (def, items) in std::mem::take(&mut self.grown_lists) {
            let items = vec![self.out.spread(items)];
            let of_type = self.out.def(def).value;
            self.out.def(def).value = self.out.listed(items, of_type);
        }
    }

    pub(super) fn kept_item(&mut self, item: Node<'t>) -> ExprId {
        match (item.kind(), item.first()) {
            ("list_splat", Some(inner)) => {
                let items = self.kept_value(inner);
                self.out.spread(items)
            }
            ("attribute" | "call" | "subscript", _) if item.text().starts_with('*') => {
                let items = self.kept_value(item);
                self.out.spread(items)
            }
            ("pair", Some(key)) => {
                let value = self.kept_value_of(item, "value");
                self.out.labelled(plain_text(key).unwrap_or(""), value)
            }
            _ => self.kept_value(item),
        }
    }

    fn module_variable(&self, name: Node<'t>) -> Option<DefId> {
        if self.frame.is_function || self.frame.class.is_some() || !name.is("identifier") {
            return None;
        }
        self.out.bound_def(name.text(), Space::ANY)
    }

    fn items_so_far(&self, def: DefId) -> ExprId {
        match self.grown_lists.get(&def) {
            Some(&items) => items,
            None => self.out.interface.def(def).value,
        }
    }
}

/// Tables of data would only make the facts larger.
fn is_worth_keeping(display: Node) -> bool {
    let mut items = display.children();
    if display.is("dictionary") {
        return display.first().is_some()
            && items.all(|pair| pair.field("key").is_some_and(is_http_method));
    }
    if display.is("tuple") && items.clone().count() <= MAX_TUPLE_ITEMS {
        return true;
    }
    items.all(|item| {
        matches!(
            item.kind(),
            "call" | "identifier" | "attribute" | "list_splat"
        ) || is_http_method(item)
    })
}

fn is_http_method(node: Node) -> bool {
    let Some(text) = plain_text(node) else {
        return false;
    };
    HTTP_METHODS
        .iter()
        .any(|method| method.eq_ignore_ascii_case(text))
}
