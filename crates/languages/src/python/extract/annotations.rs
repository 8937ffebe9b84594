//! Annotations. They are read as text, since a quoted one has to be and the grammar has two shapes for the rest.

use sliver_model::{Expr, ExprId, Kind, NOTHING, Param, Signature, Space, UNKNOWN};

use super::Python;
use sliver_syntax::{Node, ScopeKind, split_outside_brackets};

/// A longer annotation is not worth following, and the limit bounds the recursion.
const MAX_ANNOTATION_BYTES: usize = 1000;

impl<'t> Python<'t> {
    pub(super) fn annotation(&mut self, node: Node<'t>) -> ExprId {
        self.annotation_text(node.text(), node, true)
    }

    pub(super) fn annotation_text(&mut self, text: &str, at: Node<'t>, with_sites: bool) -> ExprId {
        let text = text.trim();
        let types = |python: &mut Self, parts: &[&str]| -> Vec<_> {
            parts
                .iter()
                .filter(|part| !part.is_empty())
                .map(|part| python.annotation_text(part, at, with_sites))
                .collect()
        };
        let alternatives = split_outside_brackets(text, '|');
        let enclosed = [("\"", "\""), ("'", "'"), ("(", ")")]
            .iter()
            .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
        if text.len() > MAX_ANNOTATION_BYTES {
            return UNKNOWN;
        } else if let Some(inner) = enclosed {
            return self.annotation_text(inner, at, with_sites);
        } else if alternatives.len() > 1 {
            let alternatives = types(self, &alternatives);
            return self.out.either(alternatives);
        }
        let (dotted, args) = text
            .strip_suffix(']')
            .and_then(|generic| generic.split_once('['))
            .unwrap_or((text, ""));
        let args = split_outside_brackets(args, ',');
        match (dotted.rsplit('.').next().unwrap_or_default(), &args[..]) {
            ("None", _) => NOTHING,
            ("Any" | "Literal" | "object" | "", _) => UNKNOWN,
            ("Self", _) => self
                .frame
                .class
                .map_or(UNKNOWN, |class| self.out.this(class)),
            ("Optional" | "Union", _) => {
                let alternatives = types(self, &args);
                self.out.either(alternatives)
            }
            (
                "Annotated" | "ClassVar" | "Final" | "Required" | "NotRequired" | "Mapped",
                [inner, ..],
            ) => self.annotation_text(inner, at, with_sites),
            ("Type" | "type", [inner]) if !inner.is_empty() => {
                let instance = self.annotation_text(inner, at, with_sites);
                self.out.add(Expr::ClassOf(instance))
            }
            ("Tuple" | "tuple", [item, "..."]) => {
                let item = types(self, &[item]);
                self.out.builtin("list", item)
            }
            ("Tuple" | "tuple", _) => {
                let items = types(self, &args);
                self.out.add(Expr::Tuple(items))
            }
            ("Callable", [params, returns]) => {
                let params = types(
                    self,
                    &split_outside_brackets(
                        params
                            .strip_prefix('[')
                            .and_then(|list| list.strip_suffix(']'))
                            .unwrap_or_default(),
                        ',',
                    ),
                );
                let params = params
                    .into_iter()
                    .map(|value| Param {
                        name: Default::default(),
                        value,
                        is_optional: true,
                    })
                    .collect();
                let returns = self.annotation_text(returns, at, with_sites);
                self.out.function(Signature {
                    params,
                    returns,
                    ..Signature::default()
                })
            }
            _ if dotted
                .chars()
                .all(|c| c.is_alphanumeric() || "._".contains(c)) =>
            {
                let mut parts = dotted.split('.');
                let first =
                    self.out
                        .name_at(parts.next().unwrap_or_default(), Space::ANY, at.start());
                let name = parts.fold(first, |of, name| self.out.member(of, name, Space::ANY));
                if with_sites {
                    self.out.reference(name, at);
                }
                let args = types(self, &args);
                self.out.add(Expr::Type(name, args))
            }
            _ => UNKNOWN,
        }
    }

    /// Binds `T = TypeVar("T", bound=…)`, and says whether the assignment was one.
    pub(super) fn type_variable(&mut self, name: Node<'t>, assignment: Node<'t>) -> bool {
        let Some(call) = assignment
            .field("right")
            .filter(|call| call.field_text("function").ends_with("TypeVar"))
        else {
            return false;
        };
        let bound = call
            .items("arguments")
            .find(|argument| argument.field_text("name") == "bound")
            .and_then(|argument| argument.field("value"));
        let bound = bound.map_or(UNKNOWN, |bound| self.annotation(bound));
        let param = self.out.add(Expr::TypeParam {
            name: name.text().into(),
            bound,
        });
        self.out.bind(name.text(), Space::ANY, param);
        true
    }

    pub(super) fn type_params(&mut self, node: Node<'t>) -> Vec<ExprId> {
        let declare = |declared: Node<'t>| {
            let (name, bound) = declared
                .text()
                .split_once([':', '='])
                .unwrap_or((declared.text(), ""));
            let param = self.out.type_param(name.trim());
            let bound = self.annotation_text(bound, declared, true);
            self.out.add_bound(param, bound);
            param
        };
        node.items("type_parameters").map(declare).collect()
    }

    pub(super) fn type_alias(&mut self, node: Node<'t>) {
        let (name, params) = node
            .field_text("left")
            .split_once('[')
            .unwrap_or((node.field_text("left"), ""));
        let def = self.out.define(name, Kind::Type, Space::ANY, node, None);
        self.out.bind_def(def);
        let outer = self.out.own(def);
        self.out.enter(ScopeKind::Block);
        let names = split_outside_brackets(params, ',')
            .into_iter()
            .filter_map(|param| sliver_model::words::identifiers(param).next());
        self.out.def(def).type_params = names.map(|name| self.out.type_param(name)).collect();
        self.out.def(def).value = node
            .field("right")
            .map_or(UNKNOWN, |value| self.annotation(value));
        self.out.leave();
        self.out.owner = outer;
    }
}
