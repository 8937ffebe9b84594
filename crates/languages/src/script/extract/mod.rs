//! Turns TypeScript and JavaScript into [`Facts`], in one recursive walk of the syntax tree.
//!
//! This file holds the entry points and the state of that walk, [`Script`]. Each module below adds
//! the methods for one part of the language.

mod ambient;
mod assignments;
mod calls;
mod classes;
mod component;
mod contexts;
mod decorators;
mod exports;
mod expressions;
pub mod folding;
mod functions;
mod handlers;
mod imports;
mod inheritance;
mod jsdoc;
mod jsdoc_declarations;
mod jsdoc_types;
mod jsx;
mod literals;
mod members;
mod narrowing;
mod nodes;
mod objects;
mod options;
mod paths;
mod patterns;
mod prototypes;
mod repair;
mod statements;
mod streams;
mod template;
mod type_operators;
mod types;
mod variables;

use assignments::KeyedField;
pub use component::{astro, svelte, vue};
use contexts::OpenContext;
use inheritance::EarlyUse;
pub use nodes::{is_plain_string, unwrapped};
use sliver_model::{DefId, ExprId, Facts, Language, Space};
use sliver_syntax::{AssignedField, Builder, Grammar, Node, Tree};
pub use template::{angular, pascal_case};
use type_operators::MappedItem;

/// How a line that opens a top-level declaration starts. A syntax error stops at such a line.
const OPENERS: &[&str] = &[
    "export ",
    "import ",
    "function ",
    "async function ",
    "class ",
    "abstract class ",
    "interface ",
    "const ",
    "type ",
    "declare ",
    "enum ",
    "namespace ",
];
static TYPESCRIPT: Grammar = Grammar::with_openers(
    || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    OPENERS,
);
static TSX: Grammar =
    Grammar::with_openers(|| tree_sitter_typescript::LANGUAGE_TSX.into(), OPENERS);
static JAVASCRIPT: Grammar =
    Grammar::with_openers(|| tree_sitter_javascript::LANGUAGE.into(), OPENERS);

/// Flow's pragma stands in the first comment, which may follow a licence.
const FLOW_PRAGMA_LINES: usize = 20;

const VALUE_AND_TYPE: Space = Space::VALUE.or(Space::TYPE);

pub fn typescript(text: &str) -> Facts {
    extract(Dialect::TypeScript, text, repair::typescript(text)).finish()
}

pub fn tsx(text: &str) -> Facts {
    extract(Dialect::Tsx, text, repair::typescript(text)).finish()
}

pub fn javascript(text: &str) -> Facts {
    extract(javascript_dialect(text), text, text.into()).finish()
}

/// An extractor that also makes a site of each key whose literal or tag has a type to meet.
pub fn with_keys(language: Language) -> Option<fn(&str) -> Facts> {
    fn facts(dialect: Dialect, text: &str, source: Vec<u8>) -> Facts {
        walk(dialect, text, source, Keys::AreSites).finish()
    }
    match language {
        Language::TypeScript => {
            Some(|text| facts(Dialect::TypeScript, text, repair::typescript(text)))
        }
        Language::Tsx => Some(|text| facts(Dialect::Tsx, text, repair::typescript(text))),
        Language::JavaScript => Some(|text| facts(javascript_dialect(text), text, text.into())),
        _ => None,
    }
}

/// The syntax tree alone, for a config.
pub fn tree(text: &str) -> Tree<'_> {
    parse(Dialect::TypeScript, text, repair::typescript(text))
}

fn javascript_dialect(text: &str) -> Dialect {
    let mut first_lines = text.lines().take(FLOW_PRAGMA_LINES);
    // The TSX grammar reads most of Flow's annotations.
    if first_lines.any(|line| line.contains("@flow")) {
        Dialect::Tsx
    } else {
        Dialect::JavaScript
    }
}

/// Parses `source`, which is `text` after repairs of the same length.
fn parse(dialect: Dialect, text: &str, mut source: Vec<u8>) -> Tree<'_> {
    let grammar = dialect.grammar();
    let tree = grammar.parse(text, &source);
    if tree.problem.is_some() && repair::after_error(dialect, text, &mut source) {
        return grammar.parse(text, &source);
    }
    tree
}

fn extract(dialect: Dialect, text: &str, source: Vec<u8>) -> Builder {
    walk(dialect, text, source, Keys::AreMentions)
}

fn walk(dialect: Dialect, text: &str, source: Vec<u8>, keys: Keys) -> Builder {
    let tree = parse(dialect, text, source);
    let is_javascript = dialect == Dialect::JavaScript;
    let mut script = Script {
        out: Builder::new(text),
        is_javascript,
        is_svelte: dialect == Dialect::Svelte,
        keys,
        frame: Frame::default(),
        assigned_fields: Vec::new(),
        keyed_fields: Vec::new(),
        early_uses: Vec::new(),
        jsx_tag_count: 0,
        mapped_item: None,
        open_contexts: Vec::new(),
    };
    script.statements(tree.root());
    script.declare_script_globals(tree.root());
    script.apply_early_uses();
    script.define_keyed_fields();
    let mut out = script.out;
    explain_keywords(&mut out, tree.root());
    out.define_assigned_fields(script.assigned_fields, is_javascript);
    out.problem = tree.problem.clone();
    out
}

/// Keywords and labels are no mentions, although a method may be called `get`, `catch` or `from`.
fn explain_keywords(out: &mut Builder, root: Node) {
    for node in root.descendants() {
        let kind = node.kind();
        // A keyword's kind is its own text.
        let is_keyword = kind == node.text() && kind.starts_with(char::is_alphabetic);
        if is_keyword || kind == "statement_identifier" {
            out.explain(node.text());
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    TypeScript,
    Svelte,
    Tsx,
    JavaScript,
}

impl Dialect {
    fn grammar(self) -> &'static Grammar {
        match self {
            Self::TypeScript | Self::Svelte => &TYPESCRIPT,
            Self::Tsx => &TSX,
            Self::JavaScript => &JAVASCRIPT,
        }
    }
}

/// What becomes of the keys of literals, and of the attributes of tags.
#[derive(Clone, Copy, PartialEq)]
enum Keys {
    AreMentions,
    AreSites,
}

/// The state of the walk over one file.
struct Script<'t> {
    out: Builder,
    /// JavaScript takes its types from JSDoc, and declares members by assigning to them.
    is_javascript: bool,
    /// There, `$name` is the value of the store `name`.
    is_svelte: bool,
    keys: Keys,
    frame: Frame,
    /// Each `this.x = …`. They are applied at the end, when every declared member is known.
    assigned_fields: Vec<AssignedField<'t>>,
    /// Each `this[key] = …`, likewise.
    keyed_fields: Vec<KeyedField>,
    /// What the top level does to constructors that it may declare further down.
    early_uses: Vec<EarlyUse<'t>>,
    /// If this grows while a function is read, that function holds JSX.
    jsx_tag_count: usize,
    mapped_item: Option<MappedItem<'t>>,
    open_contexts: Vec<OpenContext<'t>>,
}

/// The function being read, or the top level of the file.
#[derive(Default)]
struct Frame {
    /// The function's own symbol. A callback has none.
    symbol: Option<DefId>,
    receiver: Receiver,
    /// The value of each `return` so far.
    returns: Vec<ExprId>,
    /// The type that it writes for them, or that its place gives them.
    expected_return: ExprId,
    is_function: bool,
    /// Whether it reads `arguments`, and so takes any number of them.
    reads_arguments: bool,
}

/// What `this` means.
#[derive(Clone, Copy, Default)]
struct Receiver {
    this: ExprId,
    /// The class to which `this.x = …` adds a field.
    class: Option<DefId>,
}

impl Receiver {
    /// A receiver that gains no fields by assignment.
    fn plain(this: ExprId) -> Self {
        Self { this, class: None }
    }

    fn instance_of(class: DefId, out: &mut Builder) -> Self {
        Self {
            this: out.this(class),
            class: Some(class),
        }
    }
}
