//! Turns C and C++ into facts, in one walk over the syntax tree.
//!
//! Only what a function declares is bound here. Everything at the level of a namespace is exported
//! by its whole path, such as `::geo::area`, and found by the resolver, since any file may add to it.

mod calls;
mod classes;
mod declarations;
mod declarators;
mod directives;
mod expressions;
mod functions;
mod names;
mod namespaces;
mod prototypes;
mod statements;
mod types;

use std::{collections::VecDeque, ops::Range};

use prototypes::Prototypes;
use rustc_hash::FxHashMap;
use sliver_model::{DefId, ExprId, Facts, Kind, Name, Record, Space, UNKNOWN};
use sliver_syntax::{Builder, Grammar, Nesting, Node};

use super::{
    Dialect,
    preprocess::{Directive, Token, prepare},
};

pub(super) static C_GRAMMAR: Grammar = Grammar::new(|| tree_sitter_c::LANGUAGE.into());
pub(super) static CPP_GRAMMAR: Grammar = Grammar::new(|| tree_sitter_cpp::LANGUAGE.into());

/// What `struct name` looks in.
const TAG: Space = Space::ASSOCIATED;
/// No name leads to a constructor, so it has a space that nothing asks for.
const CONSTRUCTOR: Space = Space::MACRO;
/// The member by which a class leads to the functions beside it, which a bare call finds too.
const NAMESPACE_MEMBER: &str = "$namespace";
/// A variable or a macro, which can be read and called.
const OBJECT: Space = Space::VALUE.or(Space::METHOD);

pub fn c(text: &str) -> Facts {
    extract(text, Dialect::C, &C_GRAMMAR)
}

pub fn cpp(text: &str) -> Facts {
    extract(text, Dialect::Cpp, &CPP_GRAMMAR)
}

fn extract(text: &str, dialect: Dialect, grammar: &'static Grammar) -> Facts {
    let prepared = prepare(text, dialect);
    let tree = grammar.parse(text, &prepared.source);
    let mut extractor = Extractor {
        out: Builder::new(text),
        text,
        dialect,
        directives: prepared.directives.into(),
        annotations: prepared.annotations.into(),
        unlikely: prepared.unlikely,
        undefined: FxHashMap::default(),
        prototypes: Prototypes::under(tree.root(), dialect),
        namespaces: vec![Name::default()],
        is_in_unnamed_namespace: false,
        holder: Holder::Namespace,
        unnamed_members: Record::default(),
        this: UNKNOWN,
        type_params: Vec::new(),
        returns: Vec::new(),
        numbered_last: Vec::new(),
    };
    extractor.out.problem = match prepared.broken_line {
        Some(line) => Some(format!("syntax error at line {line}")),
        None => tree.problem.clone(),
    };
    let global = extractor.namespace_at("");
    extractor.out.open(global);
    extractor.visit_children(tree.root());
    extractor.finish()
}

struct Extractor<'t> {
    out: Builder,
    text: &'t str,
    dialect: Dialect,
    /// What the grammar has not seen, and the walk has not passed yet.
    directives: VecDeque<Directive<'t>>,
    annotations: VecDeque<Token<'t>>,
    /// The bytes of the branches that a usual build leaves out.
    unlikely: Vec<Range<usize>>,
    /// The names that `#undef` has taken back, with the macro that each has become since.
    undefined: FxHashMap<&'t str, Option<DefId>>,
    prototypes: Prototypes<'t>,
    /// The paths of the namespaces around the code being read, from the global one inwards.
    namespaces: Vec<Name>,
    is_in_unnamed_namespace: bool,
    holder: Holder,
    /// What the class being read has besides the symbols that are its members.
    unnamed_members: Record,
    /// The instance of the nearest class around the code being read.
    this: ExprId,
    /// Those of a `template` whose class or function comes next.
    type_params: Vec<ExprId>,
    /// The values that the function being read returns.
    returns: Vec<ExprId>,
    numbered_last: Vec<DefId>,
}

/// What a declaration adds its name to.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Namespace,
    Class(DefId),
    /// A struct without a name, whose fields belong to its variable.
    Record,
    Function,
}

impl Nesting for Extractor<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.out
    }
}

impl<'t> Extractor<'t> {
    fn finish(mut self) -> Facts {
        self.catch_up(u32::MAX);
        self.join_prototypes();
        for def in self.numbered_last {
            self.out.number_namesake(def);
        }
        for def in &mut self.out.interface.defs {
            def.is_unlikely = is_within(&self.unlikely, def.name_span.start as usize);
        }
        let added = &mut self.out.interface.added_members;
        added.sort_by(|a, b| a.name.cmp(&b.name));
        self.out.finish()
    }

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

    fn held_by<T>(&mut self, holder: Holder, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.holder, holder);
        let result = read(self);
        self.holder = outer;
        result
    }

    /// Adds a definition that leaves the plain id to any other of its name.
    fn define_minor(&mut self, name: &str, kind: Kind, space: Space, node: Node) -> DefId {
        let def = self
            .out
            .define_unnumbered(None, name, kind, space, node.lines());
        self.numbered_last.push(def);
        def
    }

    /// Lets names lead to a definition.
    fn declare(&mut self, def: DefId) {
        let value = self.named(def);
        let declared = self.out.interface.def(def);
        let (name, space, parent) = (declared.name.clone(), declared.space, declared.parent);
        match self.holder {
            Holder::Namespace => self.export(def),
            Holder::Class(class) if parent == Some(class) => {}
            Holder::Class(_) | Holder::Record => self.unnamed_members.push(&name, space, value),
            Holder::Function => self.out.bind(&name, space, value),
        }
    }
}

/// The ranges are in order.
fn is_within(ranges: &[Range<usize>], byte: usize) -> bool {
    let next = ranges.get(ranges.partition_point(|range| range.end <= byte));
    next.is_some_and(|range| range.contains(&byte))
}

#[test]
fn only_a_function_without_a_body_is_a_declaration() {
    let facts = cpp("struct A { int area(); void scale() {} };\nA &make();");
    let defs = facts.interface.defs.iter().filter(|def| def.is_declaration);
    let names: Vec<_> = defs.map(|def| def.qualified.as_str()).collect();
    assert_eq!(names, ["A.area", "make"]);
}

#[test]
fn a_macro_keeps_its_comment_through_any_line_ending() {
    let facts = c("// Doubles it.\r\n#define TWICE(x) \\\r\n  (2 * (x))\r\n");
    let def = &facts.interface.defs[0];
    assert_eq!((def.doc.as_str(), def.lines.last), ("Doubles it.", 3));
    assert_eq!(def.signature, "#define TWICE(x)");
}
