//! Annotations. They are read as text, since a quoted one has to be, and since the grammar has two
//! shapes for the rest. Each piece is a slice of the file, and so knows its place.

use std::ops::Range;

use sliver_model::{EdgeKind, Expr, ExprId, NOTHING, Name, Param, Signature, Space, UNKNOWN};
use sliver_syntax::{Node, split_outside_brackets};

use super::{Extractor, last_name};

/// A longer annotation is not worth following, and the limit bounds the recursion.
const MAX_ANNOTATION_BYTES: usize = 1000;

impl<'t> Extractor<'t> {
    /// An instance of the type that `node` spells.
    pub(super) fn annotation(&mut self, node: Node<'t>) -> ExprId {
        self.type_in_text(node.text(), node)
    }

    /// Like [`Self::annotation`], for a piece of the text of the node `within`.
    pub(super) fn type_in_text(&mut self, text: &'t str, within: Node<'t>) -> ExprId {
        let text = text.trim();
        if text.len() > MAX_ANNOTATION_BYTES {
            return self.not_a_type(text, within);
        }
        if let Some(inner) = without_quotes(text) {
            return self.type_in_text(inner, within);
        }
        let alternatives = split_outside_brackets(text, '|');
        if alternatives.len() > 1 {
            let alternatives = self.types_in_texts(&alternatives, within);
            return self.out.either(alternatives);
        }
        if let Some(unopened) = text.strip_prefix('(')
            && let Some(inner) = unopened.strip_suffix(')')
        {
            return self.type_in_text(inner, within);
        }
        if text == "None" {
            return NOTHING;
        }
        let (dotted, args) = split_subscript(text);
        if !is_dotted_name(dotted) {
            return self.not_a_type(text, within);
        }
        self.named_type(dotted, &args, within)
    }

    /// `a.b.c`, with a site for each of its names.
    pub(super) fn dotted_name(&mut self, dotted: &'t str, within: Node<'t>) -> ExprId {
        let mut value = None;
        for name in dotted.split('.') {
            let named = match value {
                Some(owner) => self.out.member(owner, name, Space::ANY),
                None => self.out.name_at(name, Space::ANY, within.start()),
            };
            if let Some(span) = self.out.span_of(name) {
                self.out.site(EdgeKind::References, named, span);
            }
            value = Some(named);
        }
        value.unwrap_or(UNKNOWN)
    }

    /// `dotted[args]`. The special forms of `typing` are known by their last name.
    fn named_type(&mut self, dotted: &'t str, args: &[&'t str], within: Node<'t>) -> ExprId {
        let name = self.dotted_name(dotted, within);
        match (last_name(dotted), args) {
            ("Any" | "Literal" | "object", values) => {
                self.not_types(values, within);
                UNKNOWN
            }
            ("Self", []) => match self.frame.class {
                Some(class) => self.out.this(class),
                None => UNKNOWN,
            },
            ("Optional" | "Union", [_, ..]) => {
                let alternatives = self.types_in_texts(args, within);
                self.out.either(alternatives)
            }
            (
                "Annotated" | "ClassVar" | "Final" | "Required" | "NotRequired" | "Mapped",
                [inner, metadata @ ..],
            ) => {
                self.not_types(metadata, within);
                let written = self.type_in_text(inner, within);
                self.mark_own_dependency(written, metadata.last().unwrap_or(&""))
            }
            ("Type" | "type", [inner]) => {
                let instance = self.type_in_text(inner, within);
                self.out.add(Expr::ClassOf(instance))
            }
            ("Tuple" | "tuple", [item, "..."]) => {
                let item = self.type_in_text(item, within);
                self.out.builtin("list", vec![item])
            }
            ("Tuple" | "tuple", [_, ..]) => {
                let items = self.types_in_texts(args, within);
                self.out.add(Expr::Tuple(items))
            }
            ("Callable", [params, returns]) => self.callable_type(params, returns, within),
            _ => {
                let args = self.types_in_texts(args, within);
                self.out.add(Expr::Type(name, args))
            }
        }
    }

    fn callable_type(&mut self, params: &'t str, returns: &'t str, within: Node<'t>) -> ExprId {
        let mut signature = Signature::default();
        match split_subscript(params) {
            ("", listed) => {
                for param in listed {
                    signature.params.push(Param {
                        name: Name::default(),
                        value: self.type_in_text(param, within),
                        is_optional: false,
                    });
                }
            }
            // `...`, a `ParamSpec` or a `Concatenate` takes any arguments.
            _ => {
                self.type_in_text(params, within);
                signature.is_variadic = true;
                signature.params.push(Param {
                    name: Name::default(),
                    value: UNKNOWN,
                    is_optional: true,
                });
            }
        }
        signature.returns = self.type_in_text(returns, within);
        self.out.function(signature)
    }

    fn types_in_texts(&mut self, texts: &[&'t str], within: Node<'t>) -> Vec<ExprId> {
        let mut types = Vec::new();
        for text in texts {
            types.push(self.type_in_text(text, within));
        }
        types
    }

    fn not_types(&mut self, texts: &[&'t str], within: Node<'t>) {
        for text in texts {
            self.not_a_type(text, within);
        }
    }

    /// Reads a piece as ordinary code, for the uses in it: `Annotated[User, Depends(log_in)]`.
    fn not_a_type(&mut self, text: &'t str, within: Node<'t>) -> ExprId {
        let Some(span) = self.out.span_of(text) else {
            return UNKNOWN;
        };
        let bytes = span.start..span.end();
        // As code, a subscript such as `Union[…]` would be handed back here.
        if lies_in(within, &bytes) && !within.is("subscript") {
            self.visit(within);
        } else {
            self.visit_children_in(within, &bytes);
        }
        UNKNOWN
    }

    fn visit_children_in(&mut self, node: Node<'t>, bytes: &Range<u32>) {
        for child in node.children() {
            if lies_in(child, bytes) {
                self.visit(child);
            } else if child.start() < bytes.end && bytes.start < child.end() {
                self.visit_children_in(child, bytes);
            }
        }
    }
}

fn lies_in(node: Node, bytes: &Range<u32>) -> bool {
    bytes.start <= node.start() && node.end() <= bytes.end
}

/// Gives `None` unless the text is a single string, which `"A" | "B"` is not.
fn without_quotes(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let (inner, rest) = text[1..].split_once(quote)?;
    if rest.is_empty() { Some(inner) } else { None }
}

/// Splits `dict[K, V]` into its head and its arguments. Text without a subscript is all head.
fn split_subscript(text: &str) -> (&str, Vec<&str>) {
    if let Some(unclosed) = text.strip_suffix(']')
        && let Some((head, args)) = unclosed.split_once('[')
    {
        let mut args = split_outside_brackets(args, ',');
        args.retain(|arg| !arg.is_empty());
        return (head, args);
    }
    (text, Vec::new())
}

pub(super) fn is_dotted_name(text: &str) -> bool {
    text.split('.').all(|name| {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    })
}
