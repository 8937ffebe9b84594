//! `mod`, `use` and `extern crate`.

use sliver_model::{EdgeKind, Expr, ExprId, Kind, ModulePath, Space};
use sliver_syntax::{Nesting, Node, ScopeKind};

use super::{
    Extractor, ITEM,
    attributes::{attributes_above, is_for_unusual_build},
    paths::last_segment,
};

impl Extractor {
    /// Reads the items of a module. Where imports of one name are written for several builds, the
    /// first one read counts, so those for an unusual build are read last.
    pub(super) fn visit_items(&mut self, module: Node) {
        let mut unusual = Vec::new();
        for item in module.children() {
            let is_import =
                item.is("use_declaration") || (item.is("mod_item") && item.field("body").is_none());
            if is_import && is_for_unusual_build(item) {
                unusual.push(item);
            } else {
                self.visit(item);
            }
        }
        for import in unusual {
            self.visit(import);
        }
    }

    pub(super) fn module(&mut self, node: Node) {
        match node.field("body") {
            Some(body) => self.inline_module(node, body),
            None => self.file_module(node),
        }
    }

    fn inline_module(&mut self, node: Node, body: Node) {
        let name = node.field_text("name");
        let def = self
            .out
            .define(name, Kind::Module, Space::TYPE, node, Some(body));
        self.attach_attributes(def, node);
        self.out.bind_def(def);
        self.inline_modules.push(def);
        self.out.enter(ScopeKind::Module);
        self.owned_by(def, |this| this.visit_items(body));
        let members = self.out.scope_as_record();
        self.out.def(def).value = self.out.record(members);
        self.out.leave();
        self.inline_modules.pop();
    }

    fn file_module(&mut self, node: Node) {
        self.visit_attributes(node);
        let Some(written) = node.field("name") else {
            return;
        };
        let name = written.text();
        let mut folders = String::new();
        for &module in &self.inline_modules {
            folders.push_str(&self.out.interface.def(module).name);
            folders.push('/');
        }
        let module = self.out.module(match path_attribute(node) {
            Some(path) => ModulePath::File(format!("{folders}{path}").into()),
            None => ModulePath::Child(format!("{folders}{name}").into()),
        });
        self.out.site(EdgeKind::Imports, module, written.span());
        if is_for_unusual_build(node) {
            self.out.bind_unless_declared(name, Space::TYPE, module);
        } else {
            self.out.bind(name, Space::TYPE, module);
        }
    }

    /// Without an alias it changes nothing, since a crate's name is in scope anyway.
    pub(super) fn extern_crate(&mut self, node: Node) {
        self.visit_attributes(node);
        self.explain_names(node);
        if let Some(alias) = node.field("alias") {
            let module = self.out.import(node.field_text("name"));
            self.out.bind(alias.text(), Space::TYPE, module);
        }
    }

    pub(super) fn use_declaration(&mut self, node: Node) {
        self.visit_attributes(node);
        if let Some(tree) = node.field("argument") {
            self.use_tree(tree, None);
        }
    }

    /// `prefix` is what the path before the enclosing braces names.
    fn use_tree(&mut self, node: Node, prefix: Option<ExprId>) {
        match node.kind() {
            "use_list" => {
                for tree in node.children() {
                    self.use_tree(tree, prefix);
                }
            }
            "scoped_use_list" => {
                let prefix = self.longer_prefix(prefix, node.field("path"));
                if let Some(list) = node.field("list") {
                    self.use_tree(list, prefix);
                }
            }
            "use_wildcard" => {
                if let Some(module) = self.longer_prefix(prefix, node.first()) {
                    self.out.site(EdgeKind::Imports, module, node.span());
                    self.out.open(module);
                }
            }
            _ => self.use_name(node, prefix),
        }
    }

    fn longer_prefix(&mut self, prefix: Option<ExprId>, path: Option<Node>) -> Option<ExprId> {
        match path {
            Some(path) => Some(self.use_qualifier(path, prefix)),
            None => prefix,
        }
    }

    /// One `use` brings the type, the value and the macro of that name.
    fn use_name(&mut self, node: Node, prefix: Option<ExprId>) {
        let alias = node.field("alias");
        let path = match alias {
            Some(_) => node.field("path").unwrap_or(node),
            None => node,
        };
        let qualifier = self.longer_prefix(prefix, path.field("path"));
        let local_name = alias.unwrap_or_else(|| imported_name(path, node)).text();
        // A lone name is already in scope as whatever it is.
        let is_lone_name = path.first().is_none() && prefix.is_none() && alias.is_none();
        let mut meanings = Vec::new();
        for space in [Space::TYPE, ITEM, Space::MACRO] {
            let meaning = self.use_segment(path, qualifier, space);
            meanings.push(meaning);
            if !is_lone_name {
                self.out.bind_unless_declared(local_name, space, meaning);
            }
        }
        let imported = self.out.add(Expr::FirstFound(meanings));
        self.out.site(EdgeKind::Imports, imported, path.span());
        self.imports_name(imported, path);
        if let Some(alias) = alias {
            self.out.explain(alias.text());
        }
    }

    /// A path that more segments follow. It may name a type, as in `use Reading::Late`.
    fn use_qualifier(&mut self, path: Node, prefix: Option<ExprId>) -> ExprId {
        let qualifier = self.longer_prefix(prefix, path.field("path"));
        let named = self.use_segment(path, qualifier, Space::TYPE);
        self.imports_name(named, path);
        named
    }

    /// What the last segment of `path` names, given what comes before it.
    fn use_segment(&mut self, path: Node, qualifier: Option<ExprId>, space: Space) -> ExprId {
        let name = last_segment(path);
        match qualifier {
            Some(qualifier) if name.is("self") => qualifier,
            Some(qualifier) if !name.is("super") => self.next_segment(qualifier, name, space),
            _ => self.path(path, space),
        }
    }

    fn imports_name(&mut self, named: ExprId, path: Node) {
        let name = last_segment(path);
        if name.is("identifier") {
            self.out.site(EdgeKind::ImportsName, named, name.span());
        }
    }
}

/// The last segment of `path`, where the `self` of `a::b::{self}` stands for `b`.
fn imported_name<'t>(path: Node<'t>, entry: Node<'t>) -> Node<'t> {
    if path.is("self")
        && let Some(before_braces) = entry.parent().parent().field("path")
    {
        return last_segment(before_braces);
    }
    last_segment(path)
}

/// The file that `#[path = "…"]` gives a module.
fn path_attribute(module: Node<'_>) -> Option<&str> {
    for attribute in attributes_above(module) {
        if attribute.first().is_some_and(|name| name.text() == "path") {
            return attribute.field("value").map(Node::unquoted);
        }
    }
    None
}
