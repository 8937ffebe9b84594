//! Turns Java source into facts, in one walk over its syntax tree.

mod annotations;
mod calls;
mod classes;
mod expressions;
mod imports;
mod lombok;
mod methods;
mod statements;
mod types;

pub use methods::TEST_ANNOTATIONS;
use sliver_model::{ExprId, Facts, ModulePath, Name, UNKNOWN};
use sliver_syntax::{Builder, Grammar, Node, Reassignments, Typing};

pub(super) static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_java::LANGUAGE.into());

pub fn extract(text: &str) -> Facts {
    let tree = GRAMMAR.parse(text, text.as_bytes());
    let mut extractor = Extractor {
        out: Builder::new(text),
        this: UNKNOWN,
        frame: Frame::default(),
        may_use_lombok: text.contains("lombok"),
        lombok_imports: Vec::new(),
        may_have_controller: text.contains("Controller"),
        reassignments: Reassignments::under(tree.root(), statements::is_assigned),
    };
    extractor.out.problem = tree.problem.clone();
    let package = extractor.out.module(ModulePath::Own);
    extractor.out.open(package);
    extractor.visit_children(tree.root());
    extractor.out.finish()
}

struct Extractor {
    out: Builder,
    /// The instance of the nearest class around the code being read.
    this: ExprId,
    frame: Frame,
    may_use_lombok: bool,
    /// The simple names that are imported from Lombok, with `*` for a whole package.
    lombok_imports: Vec<Name>,
    may_have_controller: bool,
    reassignments: Reassignments,
}

/// The method or lambda being read.
#[derive(Default)]
struct Frame {
    may_return_view: bool,
    /// Its declared return type, which types a lambda that it returns.
    written_return: ExprId,
    returns: Vec<ExprId>,
}

impl Extractor {
    fn visit_children(&mut self, node: Node) {
        for child in node.children() {
            self.visit(child);
        }
    }

    fn visit_field(&mut self, node: Node, field: &'static str) {
        for child in node.fields(field) {
            self.visit(child);
        }
    }

    /// Declares a variable or a parameter, from the start of `declaration` on.
    fn declare(&mut self, name: &str, value: ExprId, declaration: Node) {
        self.out
            .variable(name, value, declaration.start(), Typing::Fixed);
    }
}
