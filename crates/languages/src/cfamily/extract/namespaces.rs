//! Namespaces, what is exported from them, and `using`.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Kind, ModulePath, Name, Record, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node, ScopeKind};

use super::{Extractor, Holder, OBJECT, names::Path};

impl<'t> Extractor<'t> {
    pub(super) fn namespace_at(&mut self, path: &str) -> ExprId {
        self.out.module(ModulePath::Group(path.into()))
    }

    pub(super) fn namespace_path(&self) -> Name {
        self.namespaces.last().cloned().unwrap_or_default()
    }

    pub(super) fn named(&mut self, def: DefId) -> ExprId {
        self.out.shared(Expr::Def(def))
    }

    /// Adds a definition to the namespace that is being read.
    pub(super) fn export(&mut self, def: DefId) {
        let value = self.named(def);
        let declared = self.out.def(def);
        declared.is_static |= self.is_in_unnamed_namespace;
        let (name, space) = (declared.name.clone(), declared.space);
        self.export_as(&self.namespace_path(), &name, space, value);
    }

    pub(super) fn export_as(&mut self, path: &str, name: &str, space: Space, value: ExprId) {
        let exports = &mut self.out.interface.exports;
        exports.push(&format!("{path}::{name}"), space, value);
    }

    pub(super) fn namespace(&mut self, node: Node<'t>) {
        let name = node.field_text("name");
        if name.is_empty() {
            let outer = std::mem::replace(&mut self.is_in_unnamed_namespace, true);
            self.visit_field(node, "body");
            self.is_in_unnamed_namespace = outer;
            return;
        }
        let def = self
            .out
            .define(name, Kind::Module, Space::TYPE, node, node.field("body"));
        let depth = self.namespaces.len();
        // What an inline namespace holds is named as if it stood in the one around it.
        if !node.has("inline") {
            for part in name.split("::") {
                self.enter_namespace(part.trim());
            }
        }
        self.out.def(def).value = self.namespace_at(&self.namespace_path());
        self.owned_by(def, |this| {
            this.visit_field(node, "body");
            this.catch_up(node.end());
        });
        for _ in self.namespaces.drain(depth..) {
            self.out.leave();
        }
    }

    fn enter_namespace(&mut self, name: &str) {
        let outer = self.namespace_path();
        let path: Name = format!("{outer}::{name}").into();
        let namespace = self.namespace_at(&path);
        self.export_as(&outer, name, Space::TYPE, namespace);
        self.out.enter(ScopeKind::Block);
        self.out.open(namespace);
        self.namespaces.push(path);
    }

    /// Where a macro opens a namespace, its contents are read as global.
    pub(super) fn namespace_of_macro(&mut self, name: &str) {
        let global = self.namespace_at("");
        self.export_as("", name, Space::TYPE, global);
    }

    pub(super) fn namespace_alias(&mut self, node: Node<'t>) {
        let written = node.children().last().map_or("", Node::text);
        let namespace = self.namespace_named(written);
        self.alias(node.field_text("name"), Space::TYPE, namespace);
    }

    pub(super) fn using(&mut self, node: Node<'t>) {
        let Some(written) = node.first() else { return };
        if node.has("namespace") {
            let namespace = self.namespace_named(written.text());
            return self.out.open(namespace);
        }
        let path = Path::of(written);
        let owner = self.qualifier(&path).unwrap_or(UNKNOWN);
        let name = path.name.text();
        let any = self.out.member(owner, name, OBJECT.or(Space::TYPE));
        self.out.site(EdgeKind::ImportsName, any, path.name.span());
        // The overloads of a base class are gathered without it.
        if !matches!(self.holder, Holder::Class(_)) {
            for space in [Space::TYPE, Space::METHOD, Space::VALUE] {
                let meaning = self.out.member(owner, name, space);
                self.alias(name, space, meaning);
            }
        }
    }

    fn alias(&mut self, name: &str, space: Space, meaning: ExprId) {
        if self.holder == Holder::Namespace {
            self.export_as(&self.namespace_path(), name, space, meaning);
        } else {
            // Unlike a binding, this hides nothing in a space where the name means nothing.
            let mut record = Record::default();
            record.push(name, space, meaning);
            let record = self.out.record(record);
            self.out.open(record);
        }
    }

    /// Looks only in the namespaces around, since the others in scope may wait for this very one.
    fn namespace_named(&mut self, written: &str) -> ExprId {
        let mut parts = written.split("::").map(str::trim);
        let mut namespace = match parts.next().unwrap_or_default() {
            "" => self.namespace_at(""),
            "std" => self.out.import("std"),
            first => {
                let mut meanings = Vec::new();
                for path in self.namespaces.clone().iter().rev() {
                    let outer = self.namespace_at(path);
                    meanings.push(self.out.member(outer, first, Space::TYPE));
                }
                self.out.add(Expr::FirstFound(meanings))
            }
        };
        for part in parts {
            namespace = self.out.member(namespace, part, Space::TYPE);
        }
        namespace
    }
}
