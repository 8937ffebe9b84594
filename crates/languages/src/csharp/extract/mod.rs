//! Turns C# source into facts, in one walk over its syntax tree.

mod attributes;
mod calls;
mod classes;
mod expressions;
mod functions;
mod literals;
mod members;
mod namespaces;
mod patterns;
mod queries;
mod repair;
mod routers;
pub(super) mod source;
mod statements;
mod types;

use sliver_model::{ExprId, Facts, Space, UNKNOWN};
use sliver_syntax::{Builder, Nesting, Node, Reassignments, Typing};

/// A field or a property can be called, if it holds a delegate.
const DATA: Space = Space::VALUE.or(METHOD);
const METHOD: Space = Space::METHOD.or(EXPLICIT);
/// A member that implements an interface's explicitly. It overrides that, but no name reaches it.
const EXPLICIT: Space = Space::ASSOCIATED;
/// C# has no macros, so no name reaches a definition in their space.
const UNNAMED: Space = Space::MACRO;
/// What a name that is not called can mean.
const READ: Space = Space::VALUE.or(Space::TYPE).or(Space::METHOD);

pub fn extract(text: &str) -> Facts {
    let tree = source::parse(text);
    let mut extractor = Extractor {
        out: Builder::new(text),
        this: UNKNOWN,
        namespace: String::new(),
        tested: UNKNOWN,
        extended: None,
        frame: Frame::default(),
        reassignments: Reassignments::under(tree.root(), statements::is_assigned),
    };
    extractor.out.problem = tree.problem.clone();
    extractor.visit_children(tree.root());
    extractor.finish_namespaces();
    extractor.out.finish()
}

struct Extractor {
    out: Builder,
    /// The instance of the nearest type around the code being read.
    this: ExprId,
    /// The full name of the namespace around it.
    namespace: String,
    /// The value before the `?.` whose right side is being read.
    tested: ExprId,
    /// The receiver's type, inside an `extension` block.
    extended: Option<ExprId>,
    frame: Frame,
    reassignments: Reassignments,
}

/// The function or property being read.
#[derive(Default)]
struct Frame {
    /// The type that its `return` statements must give, which types a lambda or a `new()`.
    expected: ExprId,
    returns: Vec<ExprId>,
}

impl Nesting for Extractor {
    fn builder(&mut self) -> &mut Builder {
        &mut self.out
    }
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

    /// Declares a variable or a parameter, from its name on.
    fn declare(&mut self, name: Node, value: ExprId) {
        self.out
            .variable(word(name), value, name.start(), Typing::Fixed);
    }
}

/// An identifier without the `@` that lets a keyword be one.
fn word(name: Node<'_>) -> &str {
    name.text().trim_start_matches('@')
}

fn name_of(declaration: Node<'_>) -> &str {
    declaration.field("name").map_or("", word)
}

fn has_modifier(declaration: Node, keyword: &str) -> bool {
    let mut tokens = declaration.tokens();
    tokens.any(|token| token.is(keyword) || token.is("modifier") && token.text() == keyword)
}

/// The named children of a node, and `this`, which the grammar takes for a keyword.
fn operands(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut named = node.children().peekable();
    node.tokens()
        .filter(move |token| named.next_if_eq(token).is_some() || token.is("this"))
}

/// The child that follows a token such as `=`.
fn after<'t>(node: Node<'t>, mark: &str) -> Option<Node<'t>> {
    let mut tokens = node.tokens().filter(|token| !token.is_comment());
    tokens.find(|token| token.is(mark))?;
    tokens.next()
}
