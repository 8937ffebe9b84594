//! Collections that start empty, whose items take their type from the first one that is added.

use sliver_model::{Expr, ExprId, Space};
use sliver_syntax::Node;

use super::Extractor;

const SEQUENCES: &[&str] = &["BTreeSet", "BinaryHeap", "HashSet", "Vec", "VecDeque"];
const MAPS: &[&str] = &["BTreeMap", "HashMap"];
const ADDING_METHODS: &[&str] = &["insert", "push", "push_back", "push_front"];

impl Extractor {
    /// The value of a `let`. An empty collection gets a blank for each of its type arguments.
    pub(super) fn initial_value(&mut self, node: Node, written: ExprId) -> ExprId {
        let value = self.value_as(node, written);
        let Some(name) = empty_collection(node) else {
            return value;
        };
        if matches!(self.out.bound(name, Space::TYPE), Some(Expr::Def(_))) {
            return value;
        }
        let mut blanks = vec![self.out.reserve()];
        if MAPS.contains(&name) {
            blanks.push(self.out.reserve());
        }
        self.blanks.extend(&blanks);
        self.out.builtin(name, blanks)
    }

    /// Fills the blanks of the variable `receiver` if this call adds its first item.
    pub(super) fn note_added_item(&mut self, receiver: Node, method: &str, args: &[ExprId]) {
        if !receiver.is("identifier") || !ADDING_METHODS.contains(&method) {
            return;
        }
        let Some(&Expr::Local(value)) = self.out.bound(receiver.text(), Space::VALUE) else {
            return;
        };
        let Expr::Type(_, type_args) = self.out.interface.expr(value).clone() else {
            return;
        };
        // They are paired from the end, since a sequence's `insert` takes a position first.
        for (&blank, &added) in type_args.iter().rev().zip(args.iter().rev()) {
            if added.is_known() && self.blanks.remove(&blank) {
                self.out.set(blank, Expr::Local(added));
            }
        }
    }
}

/// The `Vec` of `Vec::new()`, `Vec::with_capacity(n)` or `vec![]`.
fn empty_collection(value: Node<'_>) -> Option<&str> {
    if value.text() == "vec![]" {
        return Some("Vec");
    }
    let (name, function) = value.field("function")?.text().split_once("::")?;
    let is_collection = SEQUENCES.contains(&name) || MAPS.contains(&name);
    if is_collection && matches!(function, "new" | "default" | "with_capacity") {
        Some(name)
    } else {
        None
    }
}
