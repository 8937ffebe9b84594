//! Paths, written types and generics. References and pointers are transparent.

use sliver_model::{Expr, ExprId, NOTHING, Param, Signature, Space, UNKNOWN};

use super::Rust;
use sliver_syntax::Node;

/// The name of a type without its path, references and arguments.
pub fn head_name(node: Node<'_>) -> &str {
    match node
        .field("name")
        .or(node.field("type"))
        .or(node.field("trait"))
    {
        _ if node.is("array_type") => {
            if node.field("length").is_some() {
                "array"
            } else {
                "slice"
            }
        }
        _ if node.is("unit_type") => "unit",
        _ if node.is("tuple_type") => "tuple",
        Some(inner) => head_name(inner),
        None => node.text(),
    }
}

/// Each bounded type of an item's generics and `where` clause, with its bounds.
fn bounds(item: Node<'_>) -> impl Iterator<Item = (&str, Node<'_>)> {
    let predicates = item.items("type_parameters").chain(
        item.child("where_clause")
            .into_iter()
            .flat_map(Node::children),
    );
    predicates.filter_map(|predicate| {
        Some((
            predicate.field("name").or(predicate.field("left"))?.text(),
            predicate.field("bounds")?,
        ))
    })
}

pub fn first_bound<'t>(item: Node<'t>, param: &str) -> Option<Node<'t>> {
    bounds(item)
        .filter(|(name, _)| *name == param)
        .flat_map(|(_, bounds)| bounds.children())
        .find(|bound| !matches!(bound.kind(), "lifetime" | "removed_trait_bound"))
}

impl Rust {
    pub(super) fn type_params(&mut self, item: Node) -> Vec<ExprId> {
        let declared = item
            .items("type_parameters")
            .filter(|param| param.is("type_parameter"));
        let params: Vec<_> = declared
            .map(|param| {
                (
                    param.field_text("name"),
                    self.out.type_param(param.field_text("name")),
                )
            })
            .collect();
        for (bounded, written) in bounds(item) {
            let bound = self.type_of(written);
            params
                .iter()
                .filter(|(name, _)| *name == bounded)
                .for_each(|&(_, param)| self.out.add_bound(param, bound));
        }
        params.into_iter().map(|(_, param)| param).collect()
    }

    /// The module `levels` above the current one.
    fn module_above(&mut self, levels: usize) -> ExprId {
        match self.modules.len().checked_sub(levels) {
            Some(0) => self.out.module(sliver_model::ModulePath::Own),
            Some(depth) => self.out.shared(Expr::Def(self.modules[depth - 1])),
            None => self.out.module(sliver_model::ModulePath::Parent {
                levels: (levels - self.modules.len()) as u32,
            }),
        }
    }

    /// What a path names in `space`. Its qualifiers become sites if `with_sites` is set; the path itself never does.
    pub(super) fn path(&mut self, node: Node, space: Space, with_sites: bool) -> ExprId {
        let text = node.text();
        match (node.kind(), node.field("path"), node.field("name")) {
            _ if text.split("::").all(|part| part == "super") => {
                self.module_above(text.split("::").count())
            }
            ("self", ..) => self.module_above(0),
            ("crate", ..) => self.out.module(sliver_model::ModulePath::Root),
            _ if text == "Self" => self.this,
            (_, Some(path), Some(name)) => {
                let qualifier = self.path(path, Space::TYPE, with_sites);
                if with_sites
                    && matches!(path.kind(), "identifier" | "scoped_identifier")
                    && path.text() != "Self"
                {
                    self.out.reference(qualifier, path);
                }
                // A path reaches every item, but no field.
                self.out.member(
                    qualifier,
                    name.text(),
                    if space == super::ITEM {
                        Space::METHOD.or(Space::ASSOCIATED)
                    } else {
                        space
                    },
                )
            }
            (_, None, Some(name)) => self.out.import(name.text()),
            ("identifier", ..) if space == Space::TYPE && text.starts_with(char::is_lowercase) => {
                let meanings = vec![self.out.name(node, space), self.out.import(text)];
                self.out.add(Expr::FirstFound(meanings))
            }
            ("identifier" | "type_identifier" | "primitive_type" | "metavariable", ..) => {
                self.out.name(node, space)
            }
            _ => self.type_of(node),
        }
    }

    pub(super) fn type_in(&mut self, node: Node, field: &'static str) -> ExprId {
        node.field(field)
            .map_or(UNKNOWN, |written| self.type_of(written))
    }

    pub(super) fn type_args(&mut self, node: Node) -> Vec<ExprId> {
        let args = node
            .items("type_arguments")
            .filter(|arg| !arg.is("lifetime"));
        let is_partial = |arg: Node| node.is("generic_function") && arg.text().contains("_>");
        args.map(|arg| {
            if is_partial(arg) {
                UNKNOWN
            } else {
                self.type_of(arg)
            }
        })
        .collect()
    }

    pub(super) fn type_of(&mut self, node: Node) -> ExprId {
        match node.kind() {
            _ if node.text() == "Self" => self.this,
            "type_identifier"
            | "scoped_type_identifier"
            | "generic_type"
            | "generic_type_with_turbofish" => {
                let written = node.field("type").unwrap_or(node);
                let name = self.path(written, Space::TYPE, true);
                self.out.reference(name, written);
                let args = self.type_args(node);
                self.out.add(Expr::Type(name, args))
            }
            "primitive_type" => self.out.builtin(node.text(), Vec::new()),
            "reference_type" | "pointer_type" | "type_binding" | "higher_ranked_trait_bound" => {
                self.type_in(node, "type")
            }
            "array_type" => {
                let item = self.type_in(node, "element");
                self.out.builtin(head_name(node), vec![item])
            }
            "tuple_type" => {
                let items = node.children().map(|item| self.type_of(item)).collect();
                self.out.add(Expr::Tuple(items))
            }
            "function_type" => {
                let params = node
                    .items("parameters")
                    .map(|written| Param {
                        name: Default::default(),
                        value: self.type_of(written),
                        is_optional: false,
                    })
                    .collect();
                let returns = self.type_in(node, "return_type");
                self.out.function(Signature {
                    params,
                    returns,
                    ..Signature::default()
                })
            }
            "unit_type" => self.out.builtin("unit", Vec::new()),
            "never_type" | "lifetime" | "removed_trait_bound" => NOTHING,
            "macro_invocation" => UNKNOWN,
            // In `<Type as Trait>::f`, the trait's own `f` is meant only where the type is not known.
            "qualified_type" => {
                let (own, implemented) = (self.type_in(node, "type"), self.type_in(node, "alias"));
                if node.field_text("type").starts_with(char::is_uppercase) {
                    self.out.either([own, implemented])
                } else {
                    own
                }
            }
            _ => {
                let types: Vec<_> = node.children().map(|inner| self.type_of(inner)).collect();
                self.out.either(types)
            }
        }
    }
}
