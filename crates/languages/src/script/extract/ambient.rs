//! Declarations for all files: `declare global`, `declare module` and files that are no modules.

use sliver_model::{DefId, Kind};
use sliver_syntax::Node;

use super::Script;

impl<'t> Script<'t> {
    /// Reads `declare …`.
    pub(super) fn ambient_declaration(&mut self, node: Node<'t>) {
        let count_before = self.out.interface.defs.len();
        let owner = self.out.owner;
        self.visit_children(node);
        let is_global = node.has("global");
        if !is_global && !augments_library(node) {
            return;
        }
        for id in self.out.interface.def_ids().skip(count_before) {
            if is_global && self.out.interface.def(id).parent == owner {
                self.declare_global(id);
            }
            self.declare_augmentation(id);
        }
    }

    /// The types and the `declare`d values of a file without imports or exports are global. Its other
    /// values are too, but bundlers and test runners give such a file a scope of its own.
    pub(super) fn declare_script_globals(&mut self, root: Node<'t>) {
        let is_module = root.has("import_statement") || root.has("export_statement");
        if is_module || self.is_javascript {
            return;
        }
        let mut ambient_lines = Vec::new();
        for statement in root.children() {
            if statement.is("ambient_declaration") {
                ambient_lines.push(statement.line());
            }
        }
        for id in self.out.interface.def_ids() {
            let def = self.out.interface.def(id);
            let is_declared = matches!(def.kind, Kind::Interface | Kind::Type)
                || ambient_lines.binary_search(&def.lines.first).is_ok();
            let is_in_namespace = def
                .parent
                .is_some_and(|parent| self.out.interface.def(parent).kind == Kind::Module);
            if def.parent.is_none() && is_declared {
                self.declare_global(id);
                self.declare_augmentation(id);
            } else if is_in_namespace {
                self.declare_augmentation(id);
            }
        }
    }

    fn declare_global(&mut self, id: DefId) {
        let value = self.symbol(id);
        let def = self.out.interface.def(id);
        // `declare module "name"` is reached by an import, and not by its name.
        if def.kind == Kind::Module && def.signature.contains(['"', '\'']) {
            return;
        }
        let (name, space) = (def.name.clone(), def.space);
        self.out.interface.globals.push(&name, space, value);
    }

    fn declare_augmentation(&mut self, id: DefId) {
        let def = self.out.interface.def(id);
        if def.kind == Kind::Interface {
            let (name, space) = (def.name.clone(), def.space);
            let value = self.symbol(id);
            self.out.interface.augmentations.push(&name, space, value);
        }
    }
}

/// Whether it is `declare module "name"`, for a name that is no file of the repository.
fn augments_library(declaration: Node) -> bool {
    let name = declaration
        .child("module")
        .and_then(|module| module.field("name"));
    name.is_some_and(|name| name.is("string") && !name.unquoted().starts_with('.'))
}
