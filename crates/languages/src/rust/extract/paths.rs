//! Paths such as `crate::sensor::Gauge::open`.

use sliver_model::{Expr, ExprId, ModulePath, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, ITEM};

impl Extractor {
    /// Like [`Self::path`], with a reference at the last segment.
    pub(super) fn referenced_path(&mut self, node: Node, space: Space) -> ExprId {
        let named = self.path(node, space);
        let name = last_segment(node);
        if is_name(name) {
            self.out.reference(named, name);
        }
        named
    }

    /// What a path names in `space`. Its qualifiers become sites. Its last segment is left to the
    /// caller, which knows the kind of use.
    pub(super) fn path(&mut self, node: Node, space: Space) -> ExprId {
        if let Some(named) = self.keyword_path(node.text()) {
            return named;
        }
        let Some(name) = node.field("name") else {
            return self.first_segment(node, space);
        };
        let Some(path) = node.field("path") else {
            // `::serde` names a crate.
            return self.out.import(name.text());
        };
        if let Some(qualified) = path.child("qualified_type")
            && path.is("bracketed_type")
        {
            return self.item_of_trait(qualified, name, space);
        }
        let qualifier = self.referenced_path(path, Space::TYPE);
        self.next_segment(qualifier, name, space)
    }

    /// `<Type as Trait>::name`. The trait's own item is meant only where the type has none.
    fn item_of_trait(&mut self, qualified: Node, name: Node, space: Space) -> ExprId {
        let value = self.type_in(qualified, "type");
        let interface = self.type_in(qualified, "alias");
        let implemented = self.out.add(Expr::Implementation {
            value,
            interface,
            name: name.text().into(),
            space: after_qualifier(space),
        });
        let mut meanings = vec![implemented, self.next_segment(value, name, space)];
        if qualified.field_text("type").starts_with(char::is_uppercase) {
            meanings.push(self.next_segment(interface, name, space));
        }
        self.out.add(Expr::FirstFound(meanings))
    }

    /// What a path names that consists of keywords alone.
    fn keyword_path(&mut self, path: &str) -> Option<ExprId> {
        let named = match path {
            "Self" => self.self_type,
            "self" => self.module_above(0),
            "crate" | "$crate" => self.out.module(ModulePath::Root),
            _ if path.split("::").all(|segment| segment == "super") => {
                self.module_above(path.split("::").count())
            }
            _ => return None,
        };
        Some(named)
    }

    fn first_segment(&mut self, node: Node, space: Space) -> ExprId {
        match node.kind() {
            "metavariable" => UNKNOWN,
            "identifier" | "type_identifier" | "primitive_type" | "default" => {
                let named = self.name_or_crate(node, space);
                if self.is_in_template && self.out.bound(node.text(), space).is_none() {
                    // The place where the macro is called may bind the name.
                    return self.out.add(Expr::Either(vec![named, UNKNOWN]));
                }
                named
            }
            _ => self.type_of(node),
        }
    }

    fn name_or_crate(&mut self, node: Node, space: Space) -> ExprId {
        let in_scope = self.out.name(node, space);
        let is_lowercase = node.text().starts_with(char::is_lowercase);
        if space != Space::TYPE || !node.is("identifier") || !is_lowercase {
            return in_scope;
        }
        let mut meanings = vec![in_scope, self.out.import(node.text())];
        // Of several meanings outside the repository the last is taken, and after `use std::result`
        // that must be the module, not a crate called `result`.
        if self.out.bound(node.text(), space).is_some() {
            meanings.push(in_scope);
        }
        self.out.add(Expr::FirstFound(meanings))
    }

    pub(super) fn next_segment(&mut self, qualifier: ExprId, name: Node, space: Space) -> ExprId {
        self.out
            .member(qualifier, name.text(), after_qualifier(space))
    }

    /// The module `levels` above the current one.
    fn module_above(&mut self, levels: usize) -> ExprId {
        let depth = self.inline_modules.len();
        match depth.checked_sub(levels) {
            Some(0) => self.out.module(ModulePath::Own),
            Some(left) => self.out.shared(Expr::Def(self.inline_modules[left - 1])),
            None => self.out.module(ModulePath::Parent {
                levels: (levels - depth) as u32,
            }),
        }
    }
}

pub fn last_segment(path: Node) -> Node {
    path.field("name").unwrap_or(path)
}

/// Whether a segment could be the name of a symbol.
fn is_name(segment: Node) -> bool {
    matches!(segment.kind(), "identifier" | "type_identifier") && segment.text() != "Self"
}

/// A path reaches every item, but no field.
fn after_qualifier(space: Space) -> Space {
    if space == ITEM {
        Space::METHOD.or(Space::ASSOCIATED)
    } else {
        space
    }
}
