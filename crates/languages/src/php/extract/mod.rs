//! Turns PHP source into facts, in one walk over its syntax tree.
//!
//! The builder's scopes hold classes, functions and constants. Variables change their types as
//! the code runs, and are followed by [`variables`].

mod assignments;
pub mod blade;
mod calls;
mod classes;
mod conditions;
mod doc_types;
mod docs;
mod eloquent;
mod expressions;
mod fields;
mod functions;
mod literals;
mod magic;
mod names;
mod phpunit;
mod repair;
pub mod routes;
mod statements;
mod types;
mod variables;

use sliver_model::{ExprId, Facts, ModulePath, UNKNOWN};
use sliver_syntax::{Builder, Grammar, Nesting, Node, Reassignments, Tree};

use self::{
    classes::Class,
    names::{Export, Namespace},
    variables::Variables,
};

pub(super) static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_php::LANGUAGE_PHP.into());

pub fn extract(text: &str) -> Facts {
    let tree = repair::parse(text);
    read(text, &tree).finish()
}

fn read<'t>(text: &'t str, tree: &'t Tree<'t>) -> Builder {
    let mut extractor = Extractor {
        out: Builder::new(text),
        namespace: Namespace::default(),
        exports: Vec::new(),
        class: None,
        frame: Frame::default(),
        variables: Variables::default(),
        reassignments: Reassignments::under(tree.root(), assignments::is_assigned),
        route_group: UNKNOWN,
    };
    extractor.out.problem = tree.problem.clone();
    let global = extractor.out.module(ModulePath::Root);
    extractor.out.open(global);
    extractor.statements(tree.root());
    extractor.leave_namespace();
    extractor.add_exports();
    extractor.out
}

struct Extractor<'t> {
    out: Builder,
    namespace: Namespace<'t>,
    exports: Vec<Export>,
    /// The nearest class around the code being read.
    class: Option<Class<'t>>,
    frame: Frame,
    variables: Variables<'t>,
    reassignments: Reassignments,
    /// The call of `group` whose closure is being read.
    route_group: ExprId,
}

/// The function being read.
#[derive(Default)]
struct Frame {
    returns: Vec<ExprId>,
    yields: Vec<ExprId>,
}

impl Nesting for Extractor<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.out
    }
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

    fn this(&self) -> ExprId {
        self.class.as_ref().map_or(UNKNOWN, |class| class.this)
    }
}
