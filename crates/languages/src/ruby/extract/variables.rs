//! Local and instance variables. Ruby knows a local from its first assignment on, so what a name
//! holds is followed while the code is read.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{Expr, ExprId, NOTHING, Space, UNKNOWN};
use sliver_resolve::global_key::{self, TOP_LEVEL_SELF};
use sliver_syntax::Node;

use super::{Extractor, Holder, Position};

/// Those of one method, class body or file.
#[derive(Default)]
pub struct Variables<'t> {
    values: FxHashMap<&'t str, ExprId>,
    changes: Vec<Change<'t>>,
}

#[derive(Clone, Copy)]
struct Change<'t> {
    name: &'t str,
    earlier: Option<ExprId>,
    /// Whether it is a parameter, which hides an outer variable and does not change it.
    is_declaration: bool,
}

impl<'t> Variables<'t> {
    pub fn get(&self, name: &str) -> Option<ExprId> {
        self.values.get(name).copied()
    }

    pub fn set(&mut self, name: &'t str, value: ExprId) {
        self.change(name, value, false);
    }

    fn change(&mut self, name: &'t str, value: ExprId, is_declaration: bool) {
        let earlier = self.values.insert(name, value);
        self.changes.push(Change {
            name,
            earlier,
            is_declaration,
        });
    }

    /// The first change of each name since a point.
    fn take_changes(&mut self, since: usize) -> Vec<Change<'t>> {
        let mut seen = FxHashSet::default();
        let mut changes = self.changes.split_off(since);
        changes.retain(|change| seen.insert(change.name));
        changes
    }
}

impl<'t> Extractor<'t> {
    pub(super) fn declare(&mut self, name: &'t str, value: ExprId) {
        self.out.explain(name);
        self.variables.change(name, value, true);
    }

    /// Reads code that sees none of the variables around it.
    pub(super) fn apart<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.variables);
        let result = read(self);
        self.variables = outer;
        result
    }

    /// Reads code that may not run, after which a variable may still have its earlier value.
    pub(super) fn branch<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let since = self.variables.changes.len();
        let result = read(self);
        for change in self.variables.take_changes(since) {
            self.join(change);
        }
        result
    }

    /// Like [`Self::branch`], for a block, whose own variables end with it.
    pub(super) fn in_closure<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let since = self.variables.changes.len();
        let result = read(self);
        for change in self.variables.take_changes(since) {
            match change.earlier {
                None => {
                    self.variables.values.remove(change.name);
                }
                Some(hidden) if change.is_declaration => {
                    self.variables.values.insert(change.name, hidden);
                }
                Some(_) => self.join(change),
            }
        }
        result
    }

    fn join(&mut self, change: Change<'t>) {
        let Change { name, earlier, .. } = change;
        self.variables.changes.push(change);
        match (self.variables.get(name), earlier) {
            (Some(latest), Some(earlier)) => {
                let value = self.out.inferred([latest, earlier]);
                self.variables.values.insert(name, value);
            }
            _ if name.starts_with('@') => {
                self.variables.values.remove(name);
            }
            _ => {}
        }
    }

    pub(super) fn instance_variable(&mut self, name: &'t str) -> ExprId {
        self.instance_variables.push(name);
        if let Some(value) = self.variables.get(name) {
            return value;
        }
        let held = match self.context.holder {
            Holder::Named(_) => {
                let this = self.own_self();
                self.out.member(this, name, Space::VALUE)
            }
            Holder::Nameless => self.out.name_at(name, Space::VALUE, 0),
            Holder::TopLevel => self.member_of_set(TOP_LEVEL_SELF, name, Space::VALUE),
        };
        self.out.inferred([held])
    }

    pub(super) fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else {
            return UNKNOWN;
        };
        if matches!(left.kind(), "constant" | "scope_resolution") {
            return self.constant_definition(node, left, right);
        }
        if left.is("identifier") && self.variables.get(left.text()).is_none() {
            self.variables.set(left.text(), NOTHING);
        }
        if left.is("left_assignment_list") && right.is("right_assignment_list") {
            let values: Vec<_> = right.children().map(|item| self.value(item)).collect();
            for (index, target) in left.children().enumerate() {
                self.assign(target, values.get(index).copied().unwrap_or(UNKNOWN));
            }
            return UNKNOWN;
        }
        let value = self.value(right);
        self.assign(left, value);
        value
    }

    /// `||=` and its kin.
    pub(super) fn operator_assignment(&mut self, node: Node<'t>) -> ExprId {
        let Some(left) = node.field("left") else {
            return UNKNOWN;
        };
        if left.is("identifier") && self.variables.get(left.text()).is_none() {
            self.variables.set(left.text(), NOTHING);
        }
        let earlier = match left.kind() {
            "call" => self.getter_and_setter_call(left),
            _ => self.value(left),
        };
        let added = self.field_value(node, "right");
        if !matches!(node.field_text("operator"), "||=" | "&&=") {
            return earlier;
        }
        let value = self.out.inferred([earlier, added]);
        match left.kind() {
            "identifier" => self.variables.set(left.text(), value),
            "instance_variable" => {
                self.keep_in_holder(left.text(), added);
                if self.variables.get(left.text()).is_some() {
                    self.variables.set(left.text(), value);
                }
            }
            _ => {}
        }
        value
    }

    pub(super) fn assign(&mut self, target: Node<'t>, value: ExprId) {
        let name = target.text();
        match target.kind() {
            "identifier" => {
                self.out.explain(name);
                let value = self.out.inferred([value]);
                self.variables.set(name, value);
            }
            "instance_variable" => {
                self.instance_variables.push(name);
                self.keep_in_holder(name, value);
                // Any method that is called next may fill what has just been emptied.
                if value != NOTHING {
                    let value = self.out.inferred([value]);
                    self.variables.set(name, value);
                }
            }
            "left_assignment_list" | "destructured_left_assignment" | "rest_assignment" => {
                for part in target.children() {
                    self.assign(part, UNKNOWN);
                }
            }
            "call" => self.setter_call(target, value),
            _ => {
                self.value(target);
            }
        }
    }

    /// Lets the holder's other methods know of a value of an instance variable.
    fn keep_in_holder(&mut self, name: &'t str, value: ExprId) {
        if value == NOTHING {
            return;
        }
        if let Some(path) = self.context.path() {
            let key = global_key::member(path, self.context.runs_on, name);
            self.list(&key, value);
            return;
        }
        let is_in_example =
            self.context.position == Position::Method && self.context.method.is_none();
        if let Some(holder) = self.nameless.last_mut()
            && !is_in_example
        {
            holder.variables.push((name, value));
        }
    }

    /// Makes the instance variables of a class without a name known throughout its scope.
    pub(super) fn bind_instance_variables(&mut self, mut assigned: Vec<(&'t str, ExprId)>) {
        assigned.sort_by_key(|&(name, _)| name);
        for run in assigned.chunk_by(|a, b| a.0 == b.0) {
            let value = self.out.either(run.iter().map(|&(_, value)| value));
            let variable = self.out.add(Expr::Inferred(value));
            self.out.bind(run[0].0, Space::VALUE, variable);
        }
    }

    /// Declares the variables of a pattern after `in` or `=>`.
    pub(super) fn pattern(&mut self, node: Node<'t>) {
        match node.kind() {
            "identifier" => self.assign(node, UNKNOWN),
            "keyword_pattern" => match (node.field("value"), node.field("key")) {
                (Some(value), _) => self.pattern(value),
                (None, Some(key)) => self.variables.set(key.text(), UNKNOWN),
                (None, None) => {}
            },
            kind if kind.ends_with("_parameter")
                || kind.ends_with("_pattern") && !kind.contains("reference") =>
            {
                for part in node.children() {
                    self.pattern(part);
                }
            }
            _ => {
                self.value(node);
            }
        }
    }
}
