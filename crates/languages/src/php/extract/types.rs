//! Written types. A scalar has no members, and so counts as nothing.

use sliver_model::{Expr, ExprId, NOTHING, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, docs::Tag, eloquent, names::last_name};
use crate::php::semantics::ARRAY;

/// How the names end of the classes that take a key's type and a value's, or the value's alone.
const CONTAINER_ENDINGS: &[&str] = &[
    "ArrayAccess",
    "ArrayObject",
    "Collection",
    "Generator",
    "Iterator",
    "IteratorAggregate",
    "Paginator",
    "Traversable",
];
/// Types that say less of a value than the code which makes it does.
const VAGUE_TYPES: &[&str] = &[
    "Builder",
    "Collection",
    "Generator",
    "Iterator",
    "Traversable",
    "array",
    "iterable",
    "mixed",
    "object",
];

/// What the code and its docblock say of a type.
pub(super) struct Declared {
    pub value: ExprId,
    /// Whether there is none, or one that leaves out what it holds.
    pub is_vague: bool,
}

impl<'t> Extractor<'t> {
    /// The docblock's type is the more exact one, unless it names nothing that is known.
    pub(super) fn declared_type(
        &mut self,
        native: Option<Node<'t>>,
        tag: Option<Tag<'t>>,
    ) -> Declared {
        let documented = self.tag_type(tag);
        let written = native.map_or(UNKNOWN, |node| self.native_type(node));
        let documented_text = tag.map_or("", |tag| tag.written_type());
        let is_documented = !is_vague(documented_text);
        let value = if is_documented && written == UNKNOWN {
            documented
        } else if is_documented || written == UNKNOWN {
            self.first_known(documented, written)
        } else {
            written
        };
        Declared {
            value,
            is_vague: !is_documented && is_vague(native.map_or("", Node::text)),
        }
    }

    pub(super) fn first_known(&mut self, preferred: ExprId, other: ExprId) -> ExprId {
        if !preferred.is_known() {
            other
        } else if !other.is_known() {
            preferred
        } else {
            self.out.add(Expr::FirstFound(vec![preferred, other]))
        }
    }

    pub(super) fn native_type(&mut self, node: Node<'t>) -> ExprId {
        if matches!(node.kind(), "named_type" | "primitive_type" | "bottom_type") {
            return self.named_type(node.text(), Vec::new());
        }
        let parts: Vec<_> = node.children().map(|part| self.native_type(part)).collect();
        if node.is("intersection_type") {
            self.out.both(parts)
        } else {
            self.out.either(parts)
        }
    }

    /// An instance of the type of this name, which may be a keyword.
    pub(super) fn named_type(&mut self, name: &'t str, args: Vec<ExprId>) -> ExprId {
        let last = args.last().copied().unwrap_or(UNKNOWN);
        match name {
            "array" | "iterable" | "list" | "non-empty-array" | "non-empty-list" => {
                self.array_of(last)
            }
            "class-string" if last.is_known() => self.out.add(Expr::ClassOf(last)),
            "static" | "$this" => self.this(),
            "" | "mixed" | "object" | "callable" | "class-string" => UNKNOWN,
            "bool" | "boolean" | "double" | "false" | "float" | "int" | "integer" | "never"
            | "null" | "NULL" | "numeric" | "resource" | "scalar" | "string" | "true" | "void" => {
                NOTHING
            }
            // A literal, or a refinement such as `positive-int`.
            _ if name.contains(['-', '\'', '"']) || name.starts_with(char::is_numeric) => NOTHING,
            _ if name.contains(|c: char| !c.is_alphanumeric() && c != '_' && c != '\\') => UNKNOWN,
            _ => {
                let class = self.class_named(name);
                self.instance_of(class, name, args)
            }
        }
    }

    /// A container is given both of its type arguments, so that one without any holds nothing known.
    pub(super) fn instance_of(
        &mut self,
        class: ExprId,
        name: &str,
        mut args: Vec<ExprId>,
    ) -> ExprId {
        if args.len() < 2 && CONTAINER_ENDINGS.iter().any(|end| name.ends_with(end)) {
            args = vec![args.first().copied().unwrap_or(UNKNOWN); 2];
        }
        self.out.add(Expr::Type(class, args))
    }

    pub(super) fn array_of(&mut self, item: ExprId) -> ExprId {
        self.out.builtin(ARRAY, vec![item])
    }

    /// What a loop over a value gives.
    pub(super) fn item_of(&mut self, iterable: ExprId) -> ExprId {
        self.first_result(
            iterable,
            &[
                &["__element__"],
                &["getIterator", "__element__"],
                &["current"],
            ],
        )
    }

    /// The first of these chains of implicit calls that gives something known.
    pub(super) fn first_result(&mut self, value: ExprId, chains: &[&[&str]]) -> ExprId {
        if !value.is_known() {
            return UNKNOWN;
        }
        let results = chains.iter().map(|chain| self.out.through(value, chain));
        let results = results.collect();
        self.out.add(Expr::FirstFound(results))
    }
}

fn is_vague(written: &str) -> bool {
    let name = last_name(written.trim_start_matches('?').trim_end_matches("|null"));
    name.is_empty() || VAGUE_TYPES.contains(&name) || eloquent::is_relation(name)
}
