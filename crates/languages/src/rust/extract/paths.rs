//! Paths such as `crate::sensor::Gauge::open`.

use sliver_model::{Expr, ExprId, ModulePath, Space};
use sliver_syntax::Node;

use super::{Extractor, ITEM};

/// Whether the segments before a path's last one are recorded as references.
#[derive(Clone, Copy, PartialEq)]
enum Qualifiers {
    Recorded,
    Skipped,
}

impl Extractor {
    /// What a path names in `space`. Its qualifiers become sites; its last segment is left to the
    /// caller, which knows the kind of use.
    pub(super) fn path(&mut self, node: Node, space: Space) -> ExprId {
        self.read_path(node, space, Qualifiers::Recorded)
    }

    pub(super) fn path_without_sites(&mut self, node: Node, space: Space) -> ExprId {
        self.read_path(node, space, Qualifiers::Skipped)
    }

    /// Like [`Self::path`], with a reference at the last segment.
    pub(super) fn referenced_path(&mut self, node: Node, space: Space) -> ExprId {
        let named = self.path(node, space);
        self.out.reference(named, node)
    }

    fn read_path(&mut self, node: Node, space: Space, qualifiers: Qualifiers) -> ExprId {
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
        let qualifier = self.read_path(path, Space::TYPE, qualifiers);
        let is_name = matches!(path.kind(), "identifier" | "scoped_identifier");
        if qualifiers == Qualifiers::Recorded && is_name && path.text() != "Self" {
            self.out.reference(qualifier, path);
        }
        self.next_segment(qualifier, name, space)
    }

    /// What a path names that consists of keywords alone.
    fn keyword_path(&mut self, path: &str) -> Option<ExprId> {
        let named = match path {
            "Self" => self.self_type,
            "self" => self.module_above(0),
            "crate" => self.out.module(ModulePath::Root),
            _ if path.split("::").all(|segment| segment == "super") => {
                self.module_above(path.split("::").count())
            }
            _ => return None,
        };
        Some(named)
    }

    fn first_segment(&mut self, node: Node, space: Space) -> ExprId {
        let may_be_crate = space == Space::TYPE && node.text().starts_with(char::is_lowercase);
        match node.kind() {
            "identifier" if may_be_crate => {
                let meanings = vec![self.out.name(node, space), self.out.import(node.text())];
                self.out.add(Expr::FirstFound(meanings))
            }
            "identifier" | "type_identifier" | "primitive_type" | "metavariable" => {
                self.out.name(node, space)
            }
            _ => self.type_of(node),
        }
    }

    fn next_segment(&mut self, qualifier: ExprId, name: Node, space: Space) -> ExprId {
        // A path reaches every item, but no field.
        let space = if space == ITEM {
            Space::METHOD.or(Space::ASSOCIATED)
        } else {
            space
        };
        self.out.member(qualifier, name.text(), space)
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
