//! Turns Ruby source into facts, in one walk over its syntax tree.
//!
//! Methods, constants and instance variables are listed under their
//! [`global_key`](sliver_resolve::global_key), in the spaces of methods, types and values.

mod blocks;
mod calls;
mod classes;
mod constants;
mod erb;
mod expressions;
mod macros;
mod methods;
mod rails;
mod repair;
mod specs;
mod variables;

use rustc_hash::FxHashSet;
use sliver_model::{DefId, Expr, ExprId, Facts, NOTHING, Record, Space, UNKNOWN};
use sliver_resolve::{Side, global_key};
use sliver_syntax::{Builder, Grammar, Node, Tree};

use self::variables::Variables;

/// An alias or a twin stands close to its original, and the search for that has to end.
const MAX_KEYS_SEARCHED: usize = 200;

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_ruby::LANGUAGE.into());

pub fn extract(text: &str) -> Facts {
    let mut tree = GRAMMAR.parse(text, text.as_bytes());
    if tree.problem.is_some()
        && let Some(repaired) = repair::without_broken_methods(text, &tree)
    {
        tree = GRAMMAR.parse(text, &repaired.source);
        tree.problem = Some(format!("syntax error at line {}", repaired.line));
    }
    read(text, &tree, &[])
}

pub fn template(text: &str) -> Facts {
    let tree = GRAMMAR.parse(text, &erb::code(text));
    read(text, &tree, &erb::locals(text))
}

fn read<'t>(text: &'t str, tree: &'t Tree<'t>, locals: &[&'t str]) -> Facts {
    let mut extractor = Extractor {
        out: Builder::new(text),
        context: Context::top_level(),
        variables: Variables::default(),
        frame: Frame::default(),
        nesting: Vec::new(),
        nameless: Vec::new(),
        generated: Vec::new(),
        instance_variables: Vec::new(),
    };
    extractor.out.problem = tree.problem.clone();
    for local in locals {
        extractor.declare(local, UNKNOWN);
    }
    extractor.sequence(tree.root());
    extractor.finish()
}

struct Extractor<'t> {
    out: Builder,
    context: Context<'t>,
    variables: Variables<'t>,
    frame: Frame,
    /// The classes and modules around the code being read, outermost first.
    nesting: Vec<Opening>,
    /// The classes without a name around it.
    nameless: Vec<Nameless<'t>>,
    /// The definitions that no `def` makes. They leave the plain id to a method of their name.
    generated: Vec<DefId>,
    instance_variables: Vec<&'t str>,
}

struct Opening {
    def: DefId,
    path: String,
}

/// A group of examples, or what `Class.new` makes.
#[derive(Default)]
struct Nameless<'t> {
    methods: Record,
    variables: Vec<(&'t str, ExprId)>,
}

/// What `self` is, and where a definition goes.
#[derive(Clone)]
struct Context<'t> {
    holder: Holder,
    /// An instance of the holder.
    this: ExprId,
    /// The side of the holder that `def` adds to.
    defines_on: Side,
    /// Whether `self` is an instance of the holder, or the holder itself.
    runs_on: Side,
    /// What else `self` may be, since a block can be run on any object. The innermost is last.
    other_selves: Vec<ExprId>,
    position: Position,
    /// Whether `module_function` is in force.
    defines_on_both: bool,
    /// Whether class methods go to the class that includes the holder.
    is_for_includer: bool,
    has_superclass: bool,
    method: Option<&'t str>,
    /// The call whose block this is.
    outer_call: ExprId,
}

#[derive(Clone, PartialEq)]
enum Holder {
    TopLevel,
    /// By its path.
    Named(String),
    /// The innermost of [`Extractor::nameless`].
    Nameless,
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    /// Directly in a file, a class or a group of examples.
    Body,
    /// In a block of such a body.
    Block,
    /// In a method or an example.
    Method,
}

/// What the method being read hands out.
#[derive(Default)]
struct Frame {
    returns: Vec<ExprId>,
    /// The values at each position of the block's parameters.
    yields: Vec<Vec<ExprId>>,
}

impl Context<'_> {
    fn top_level() -> Self {
        Self::inside(Holder::TopLevel, UNKNOWN)
    }

    fn inside(holder: Holder, this: ExprId) -> Self {
        Self {
            holder,
            this,
            defines_on: Side::Instance,
            runs_on: Side::Static,
            other_selves: Vec::new(),
            position: Position::Body,
            defines_on_both: false,
            is_for_includer: false,
            has_superclass: false,
            method: None,
            outer_call: UNKNOWN,
        }
    }

    fn path(&self) -> Option<&str> {
        match &self.holder {
            Holder::Named(path) => Some(path),
            Holder::TopLevel | Holder::Nameless => None,
        }
    }
}

impl<'t> Extractor<'t> {
    fn finish(mut self) -> Facts {
        let mut fields = FxHashSet::default();
        for def in std::mem::take(&mut self.generated) {
            self.out.number_namesake(def);
            fields.insert(self.out.def(def).name.clone());
        }
        // `@name` is a mention of the attribute that reads it, and of nothing else.
        for variable in self.instance_variables {
            if !fields.contains(&variable[1..]) {
                self.out.explain(variable);
            }
        }
        self.out.finish()
    }

    /// Reads the children of a node as statements, and gives the value of the last.
    fn sequence(&mut self, node: Node<'t>) -> ExprId {
        let mut last = NOTHING;
        let mut rescued = Vec::new();
        for child in node.children() {
            match child.kind() {
                "rescue" => rescued.push(self.branch(|this| this.value(child))),
                "ensure" | "heredoc_body" => {
                    self.sequence(child);
                }
                _ => last = self.value(child),
            }
        }
        rescued.insert(0, last);
        self.out.either(rescued)
    }

    fn field_value(&mut self, node: Node<'t>, field: &'static str) -> ExprId {
        node.field(field).map_or(NOTHING, |child| self.value(child))
    }

    fn within<T>(&mut self, context: Context<'t>, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = read(self);
        self.context = outer;
        result
    }

    fn self_on(&mut self, side: Side) -> ExprId {
        match side {
            Side::Static if self.context.this.is_known() => {
                self.out.shared(Expr::ClassOf(self.context.this))
            }
            _ => self.context.this,
        }
    }

    fn own_self(&mut self) -> ExprId {
        self.self_on(self.context.runs_on)
    }

    fn list(&mut self, key: &str, value: ExprId) {
        self.out.interface.globals.push(key, Space::ANY, value);
    }

    fn lately_listed(&self, key: &str) -> Option<ExprId> {
        let mut latest = self
            .out
            .interface
            .globals
            .fields
            .iter()
            .rev()
            .take(MAX_KEYS_SEARCHED);
        Some(latest.find(|field| field.name == key)?.value)
    }

    fn listed(&mut self, key: &str, space: Space) -> ExprId {
        self.out.shared(Expr::Global(key.into(), space))
    }

    /// A member of an owner that is no type.
    fn member_of_set(&mut self, owner: &str, name: &str, space: Space) -> ExprId {
        self.listed(&global_key::member(owner, Side::Instance, name), space)
    }

    fn first_found(&mut self, alternatives: Vec<ExprId>) -> ExprId {
        match alternatives[..] {
            [only] => only,
            _ => self.out.add(Expr::FirstFound(alternatives)),
        }
    }
}

/// The text of a symbol, of a label, or of a string with nothing put into it.
fn word<'t>(node: Node<'t>) -> Option<&'t str> {
    match node.kind() {
        "simple_symbol" => node.text().strip_prefix(':'),
        "hash_key_symbol" => Some(node.text()),
        "string" | "bare_string" | "bare_symbol" | "delimited_symbol" => {
            let mut parts = node.children();
            match (parts.next(), parts.next()) {
                (None, _) => Some(""),
                (Some(only), None) if only.is("string_content") => Some(only.text()),
                _ => None,
            }
        }
        _ => None,
    }
}

/// The arguments of a call that are words, with those in lists.
fn words<'t>(call: Node<'t>) -> Vec<&'t str> {
    let mut words: Vec<_> = call.items("arguments").flat_map(words_in).collect();
    words.retain(|word| !word.is_empty());
    words
}

fn words_in<'t>(value: Node<'t>) -> Vec<&'t str> {
    match value.kind() {
        "array" | "symbol_array" | "string_array" => value.children().filter_map(word).collect(),
        _ => Vec::from_iter(word(value)),
    }
}

/// The value of a call's keyword argument.
fn option<'t>(call: Node<'t>, name: &str) -> Option<Node<'t>> {
    let mut pairs = call.items("arguments").filter(|item| item.is("pair"));
    let pair = pairs.find(|pair| pair.field("key").and_then(word) == Some(name))?;
    pair.field("value")
}
