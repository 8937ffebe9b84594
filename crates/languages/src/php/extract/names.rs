//! Namespaces, `use`, and what the name of a class, a function or a constant means.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{DefId, EdgeKind, Expr, ExprId, ModulePath, Name, Space, UNKNOWN};
use sliver_syntax::{Node, ScopeKind};

use super::Extractor;

pub(super) const FUNCTION: Space = Space::METHOD;

#[derive(Default)]
pub(super) struct Namespace<'t> {
    /// With dots between its parts.
    name: Name,
    /// What each name that `use` brings stands for, in the same form.
    aliases: FxHashMap<&'t str, String>,
    /// The aliases that start a longer name, and so stand for namespaces.
    prefixes: FxHashSet<&'t str>,
    /// The aliases that are used alone.
    classes: FxHashSet<&'t str>,
    imports: Vec<Import<'t>>,
}

struct Import<'t> {
    name: &'t str,
    alias: &'t str,
    value: ExprId,
}

pub(super) struct Export {
    namespace: Name,
    def: DefId,
}

impl<'t> Extractor<'t> {
    pub(super) fn namespace_definition(&mut self, node: Node<'t>) {
        self.leave_namespace();
        self.namespace.name = self.dotted(node.field_text("name")).into();
        self.out.enter(ScopeKind::Hoisted);
        if !self.namespace.name.is_empty() {
            let own = self.out.import(&self.namespace.name);
            self.out.open(own);
        }
        self.visit_field(node, "body");
    }

    /// Only at its end is it known which of a namespace's imports are namespaces themselves.
    pub(super) fn leave_namespace(&mut self) {
        let left = std::mem::take(&mut self.namespace);
        for Import { name, alias, value } in left.imports {
            if left.prefixes.contains(alias) && !left.classes.contains(alias) {
                self.out.explain(name);
                continue;
            }
            self.site_at(EdgeKind::Imports, value, name);
            self.site_at(EdgeKind::ImportsName, value, name);
        }
        self.out.leave();
    }

    pub(super) fn use_declaration(&mut self, node: Node<'t>) {
        let prefix = self.dotted(node.child("namespace_name").map_or("", Node::text));
        let mut space = imported_space(node).unwrap_or(Space::TYPE);
        for clause in node.field("body").unwrap_or(node).children() {
            let Some(path) = clause.first() else {
                continue;
            };
            if !clause.is("namespace_use_clause") {
                continue;
            }
            let own_space = imported_space(clause).unwrap_or(space);
            // In `use function a, b;` the keyword is part of the first clause, and holds for all.
            if node.field("body").is_none() {
                space = own_space;
            }
            let (qualifier, name) = split_last(path.text());
            let namespace = join(&prefix, &self.dotted(qualifier));
            let value = self.in_namespace(&namespace, name, own_space);
            let alias = clause.field("alias").map_or(name, Node::text);
            self.out.explain(alias);
            self.out.bind(alias, own_space, value);
            self.namespace.aliases.insert(alias, join(&namespace, name));
            self.namespace.imports.push(Import { name, alias, value });
        }
    }

    /// Makes a definition known throughout its namespace, in every file.
    pub(super) fn export(&mut self, def: DefId) {
        self.out.bind_def(def);
        let namespace = self.namespace.name.clone();
        self.exports.push(Export { namespace, def });
    }

    pub(super) fn add_exports(&mut self) {
        let exports = std::mem::take(&mut self.exports);
        let Some(first) = exports.first() else {
            return;
        };
        self.out.interface.package = first.namespace.clone();
        let has_several = exports.iter().any(|one| one.namespace != first.namespace);
        for Export { namespace, def } in &exports {
            let value = self.out.shared(Expr::Def(*def));
            let def = self.out.interface.def(*def);
            let (name, space) = (def.name.clone(), def.space);
            let record = &mut self.out.interface.exports;
            record.push(&name, space, value);
            if has_several {
                record.push(&format!("{namespace}\\{name}"), space, value);
            }
        }
    }

    /// What a name means, with or without a namespace before it. It makes no site.
    pub(super) fn meaning(&mut self, written: &'t str, space: Space) -> ExprId {
        let Some((qualifier, name)) = written.rsplit_once('\\') else {
            if self.namespace.aliases.contains_key(written) {
                self.namespace.classes.insert(written);
            }
            return self.out.name_at(written, space, 0);
        };
        let dotted = self.dotted(qualifier);
        let first = qualifier.split('\\').next().unwrap_or_default();
        let rest = dotted.split_once('.').map_or("", |(_, rest)| rest);
        let namespace = if first.is_empty() {
            dotted
        } else if first == "namespace" {
            join(&self.namespace.name, rest)
        } else if let Some(aliased) = self.namespace.aliases.get(first) {
            self.namespace.prefixes.insert(first);
            join(aliased, rest)
        } else {
            join(&self.namespace.name, &dotted)
        };
        self.in_namespace(&namespace, name, space)
    }

    /// The class of this name, with a site unless the name is a keyword.
    pub(super) fn class_named(&mut self, written: &'t str) -> ExprId {
        if let Some(class) = self.relative_class(written) {
            return class;
        }
        let class = self.meaning(written, Space::TYPE);
        self.site_at(EdgeKind::References, class, last_name(written))
    }

    /// What `self`, `static` or `parent` stands for.
    pub(super) fn relative_class(&mut self, word: &str) -> Option<ExprId> {
        if !matches!(word, "self" | "static" | "parent") {
            return None;
        }
        let Some(class) = &self.class else {
            return Some(UNKNOWN);
        };
        Some(match word {
            "parent" => class.base,
            "self" if !class.is_trait => self.out.shared(Expr::Def(class.def)),
            _ => self.out.shared(Expr::ClassOf(class.this)),
        })
    }

    pub(super) fn in_namespace(&mut self, namespace: &str, name: &str, space: Space) -> ExprId {
        if !namespace.is_empty() {
            let module = self.out.import(namespace);
            return self.out.member(module, name, space);
        }
        let global = self.out.module(ModulePath::Root);
        let declared = self.out.shared(Expr::Member(global, name.into(), space));
        let builtin = self.out.shared(Expr::Global(name.into(), space));
        self.out.add(Expr::FirstFound(vec![declared, builtin]))
    }

    pub(super) fn site_at(&mut self, kind: EdgeKind, value: ExprId, name: &str) -> ExprId {
        if let Some(span) = self.out.span_of(name) {
            self.out.site(kind, value, span);
        }
        value
    }

    /// The name of a namespace with dots, whose words are then accounted for.
    fn dotted(&mut self, written: &str) -> String {
        let mut parts = Vec::new();
        for part in written.split('\\').map(str::trim) {
            if !part.is_empty() {
                self.out.explain(part);
                parts.push(part);
            }
        }
        parts.join(".")
    }
}

pub(super) fn is_name(node: Node) -> bool {
    matches!(
        node.kind(),
        "name" | "qualified_name" | "relative_name" | "relative_scope"
    )
}

pub(super) fn last_name(written: &str) -> &str {
    split_last(written).1
}

fn split_last(written: &str) -> (&str, &str) {
    written.rsplit_once('\\').unwrap_or(("", written))
}

fn join(outer: &str, inner: &str) -> String {
    if outer.is_empty() || inner.is_empty() {
        return format!("{outer}{inner}");
    }
    format!("{outer}.{inner}")
}

fn imported_space(node: Node) -> Option<Space> {
    match node.field("type")?.kind() {
        "function" => Some(FUNCTION),
        _ => Some(Space::VALUE),
    }
}
