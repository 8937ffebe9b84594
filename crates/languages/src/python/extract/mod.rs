//! Turns Python source into facts, in one walk over its syntax tree.

mod annotations;
mod assignments;
mod calls;
mod classes;
mod definitions;
mod dependencies;
mod expressions;
mod fixtures;
mod functions;
mod generics;
mod imports;
mod lists;
mod narrowing;
mod parameters;
mod passed;
mod patterns;
mod relations;
mod statements;
mod strings;

use std::collections::{BTreeMap, HashMap};

pub use dependencies::OWN_DEPENDENCY;
pub use relations::USER_MODEL_SETTING;
use sliver_model::{DefId, ExprId, Facts, Kind, NOTHING, UNKNOWN, pattern};
use sliver_syntax::{AssignedField, Builder, Grammar, Node, Statements};

use super::comment_runs::without_long_runs;

pub(super) static GRAMMAR: Grammar = Grammar::with_openers(
    || tree_sitter_python::LANGUAGE.into(),
    &["def ", "async def ", "class "],
);

pub fn extract(text: &str) -> Facts {
    let source = without_long_runs(text);
    let mut tree = GRAMMAR.parse(text, &source);
    if tree.problem.is_some()
        && let Some(source) = without_type_defaults(text, &source)
    {
        tree = GRAMMAR.parse(text, &source);
    }
    let mut extractor = Extractor {
        out: Builder::new(text),
        frame: Frame::default(),
        assigned_fields: Vec::new(),
        untyped_variables: HashMap::new(),
        module_marks: Vec::new(),
        pending_fixtures: Vec::new(),
        grown_lists: BTreeMap::new(),
        replaced_list: None,
        passed: passed::PassedValues::default(),
    };
    extractor.out.problem = tree.problem.clone();
    extractor.visit_children(tree.root());
    extractor.finish()
}

pub fn statements(text: &str) -> Statements {
    static UNCUT_GRAMMAR: Grammar = Grammar::new(|| tree_sitter_python::LANGUAGE.into());
    let tree = UNCUT_GRAMMAR.parse(text, &without_long_runs(text));
    Statements::of(&tree, crate::statements::role)
}

struct Extractor<'t> {
    out: Builder,
    frame: Frame<'t>,
    /// Each `self.name = value`. They become fields at the end, when the declared ones are known.
    assigned_fields: Vec<AssignedField<'t>>,
    /// The variables of the module and of its classes that have no annotation, by class and name.
    untyped_variables: HashMap<(Option<DefId>, &'t str), DefId>,
    /// The items of `pytestmark`, which apply to every test of the module.
    module_marks: Vec<Node<'t>>,
    /// Those of the parameters about to be read that are fixtures.
    pending_fixtures: Vec<&'t str>,
    /// The items so far of the module's lists that are built in steps.
    grown_lists: BTreeMap<DefId, ExprId>,
    replaced_list: Option<lists::ReplacedList>,
    passed: passed::PassedValues,
}

/// The module, class body or function being read.
#[derive(Default)]
struct Frame<'t> {
    /// The nearest class around it.
    class: Option<DefId>,
    is_function: bool,
    /// The name of the parameter that holds the instance or the class, usually `self`.
    receiver: Option<&'t str>,
    returns: Vec<ExprId>,
    yields: Vec<ExprId>,
    /// The names that it declares `global` or `nonlocal`.
    outer_names: Vec<&'t str>,
}

impl<'t> Extractor<'t> {
    fn visit_children(&mut self, node: Node<'t>) {
        for child in node.children() {
            self.visit(child);
        }
    }

    fn visit_field(&mut self, node: Node<'t>, field: &'static str) {
        for child in node.fields(field) {
            self.visit(child);
        }
    }

    fn finish(mut self) -> Facts {
        let assigned_fields = std::mem::take(&mut self.assigned_fields);
        for field in &assigned_fields {
            self.widen_declared_field(field);
        }
        self.out.define_assigned_fields(assigned_fields, true);
        // What is only ever `None` in this file is there to be set by a subclass or by its users.
        for def in &mut self.out.interface.defs {
            if def.value == NOTHING && matches!(def.kind, Kind::Field | Kind::Variable) {
                def.value = UNKNOWN;
            }
        }
        self.finish_lists();
        self.settle_parameters();
        self.out.interface.exports = self.out.scope_as_record();
        self.out.finish()
    }
}

/// The `c` of `a.b.c`.
fn last_name(dotted: &str) -> &str {
    match dotted.rsplit_once('.') {
        Some((_, name)) => name,
        None => dotted,
    }
}

/// The grammar rejects `class Box[T = int]`, but reads it as a bound once the `=` is a colon.
/// Gives `None` if the text has no such default.
fn without_type_defaults(text: &str, original: &[u8]) -> Option<Vec<u8>> {
    let generic_header = pattern!(
        r"(?m)^[ \t]*(?:class|def|async def|type) [^\s(\[]+\[(?:[^\[\]\n]|\[[^\]\n]*\])*\]"
    );
    let mut source = Vec::from(original);
    for header in generic_header.find_iter(text) {
        for byte in &mut source[header.range()] {
            if *byte == b'=' {
                *byte = b':';
            }
        }
    }
    if source == original {
        return None;
    }
    Some(source)
}
