//! Names with qualifiers and type arguments, such as `a::B<int>::c`.

use sliver_model::{Expr, ExprId, Space, UNKNOWN};
use sliver_syntax::Node;

use super::Extractor;

pub struct Path<'t> {
    /// Whether it starts with `::`.
    pub is_global: bool,
    pub qualifiers: Vec<Node<'t>>,
    pub name: Node<'t>,
    pub type_args: Option<Node<'t>>,
}

impl<'t> Path<'t> {
    pub fn of(node: Node<'t>) -> Self {
        let mut path = Self {
            is_global: node.is("qualified_identifier") && node.field("scope").is_none(),
            qualifiers: Vec::new(),
            name: node,
            type_args: None,
        };
        loop {
            let inner = match path.name.kind() {
                "qualified_identifier" => {
                    path.qualifiers.extend(path.name.field("scope"));
                    path.name.fields("name").last()
                }
                "template_type" | "template_function" | "template_method" => {
                    path.type_args = path.name.field("arguments");
                    path.name.field("name")
                }
                "dependent_name" => path.name.first(),
                _ => None,
            };
            match inner {
                Some(inner) => path.name = inner,
                None => return path,
            }
        }
    }

    pub fn is_qualified(&self) -> bool {
        self.is_global || !self.qualifiers.is_empty()
    }

    /// The names of its qualifiers, without their type arguments.
    pub fn qualifier_names(&self) -> Vec<&'t str> {
        let names = self
            .qualifiers
            .iter()
            .map(|&part| Self::of(part).name.text());
        names.collect()
    }
}

impl<'t> Extractor<'t> {
    /// What the last name of a path means. Only its qualifiers become sites.
    pub(super) fn meaning(&mut self, path: &Path<'t>, space: Space) -> ExprId {
        match self.qualifier(path) {
            Some(owner) => self.out.member(owner, path.name.text(), space),
            None => self.bare_name(path.name.text(), space, path.name.start()),
        }
    }

    /// A macro that is defined anew has that meaning from there on.
    pub(super) fn bare_name(&mut self, word: &str, space: Space, at: u32) -> ExprId {
        match self.undefined.get(word) {
            Some(&Some(def)) if space.meets(Space::METHOD) => self.named(def),
            _ => self.out.name_at(word, space, at),
        }
    }

    pub(super) fn qualifier(&mut self, path: &Path<'t>) -> Option<ExprId> {
        self.qualifiers(path).pop()
    }

    /// What each start of a path names, from the shortest on.
    pub(super) fn qualifiers(&mut self, path: &Path<'t>) -> Vec<ExprId> {
        let mut named = Vec::new();
        if path.is_global {
            named.push(self.namespace_at(""));
        }
        for &node in &path.qualifiers {
            if node.is("decltype") {
                named.push(self.type_of(node));
                continue;
            }
            let part = Path::of(node);
            let word = part.name.text();
            let mut meaning = match named.last() {
                Some(&owner) if word != "std" => self.out.member(owner, word, Space::TYPE),
                _ => self.qualifier_named(word, node.start()),
            };
            if word != "std" {
                self.out.reference(meaning, part.name);
            }
            if part.type_args.is_some() {
                let args = self.type_args(part.type_args);
                meaning = self.out.add(Expr::Type(meaning, args));
            }
            named.push(meaning);
        }
        named
    }

    /// A repository may add to `std`, which does not make that its own.
    pub(super) fn qualifier_named(&mut self, word: &str, at: u32) -> ExprId {
        match word {
            "std" => self.out.import("std"),
            "" => UNKNOWN,
            _ => self.out.name_at(word, Space::TYPE, at),
        }
    }
}
