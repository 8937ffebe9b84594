//! Terraform: each block is a symbol under its address, and the files of a folder are one module.

use sliver_model::{
    DefId, EdgeKind, Expr, ExprId, Facts, Kind, ModulePath, Record, Space, paths, pattern,
};
use sliver_resolve::{Module, ModuleFinder, Package, Probe, ProvidedName, Semantics, Unit};
use sliver_syntax::{Builder, Grammar, Node, comments};

use super::NameLevel;
use crate::{
    modules::{IsFile, Manifests, ModuleRules},
    table::Support,
};

pub static SUPPORT: Support = Support {
    semantics: &Terraform,
    modules: &Terraform,
    conventions: &NameLevel,
};

static GRAMMAR: Grammar = Grammar::with_openers(
    || tree_sitter_hcl::LANGUAGE.into(),
    &[
        "resource \"",
        "data \"",
        "module \"",
        "variable \"",
        "output \"",
        "locals {",
    ],
);
/// The arguments of a `module` block that are Terraform's own, and set no variable.
const META_ARGUMENTS: &[&str] = &[
    "source",
    "version",
    "count",
    "for_each",
    "providers",
    "depends_on",
];

struct Terraform;

impl Semantics for Terraform {
    fn prelude(&self) -> &Unit {
        NameLevel.prelude()
    }

    fn provided_names(&self, unit: &Unit) -> Vec<ProvidedName> {
        let module = Package::Folder(paths::parent(&unit.path).into());
        ProvidedName::exports(&module, &unit.interface)
    }
}

impl ModuleRules for Terraform {
    fn finder(&self, _manifests: Manifests, _is_file: IsFile) -> Box<dyn ModuleFinder> {
        Box::new(Terraform)
    }
}

impl ModuleFinder for Terraform {
    fn find(&self, _probe: &mut Probe, from: &Unit, path: &ModulePath) -> Module {
        let relative = match path {
            ModulePath::Written(source) => source.as_str(),
            _ => ".",
        };
        match paths::join(paths::parent(&from.path), relative) {
            Some(folder) => Module::Package(Package::Folder(folder.into())),
            None => Module::Missing,
        }
    }
}

pub fn extract(text: &str) -> Facts {
    let tree = GRAMMAR.parse(text, text.as_bytes());
    let mut out = Builder::new(text);
    out.problem = tree.problem.clone();
    let own_module = out.module(ModulePath::Own);
    let mut extractor = Extractor { out, own_module };
    extractor.top_level(tree.root());
    extractor.out.finish()
}

struct Extractor {
    out: Builder,
    own_module: ExprId,
}

impl Extractor {
    fn top_level(&mut self, parent: Node) {
        for node in parent.children() {
            match node.kind() {
                "block" => self.block(node),
                // A `.tfvars` file sets variables.
                "attribute" => self.argument(self.own_module, node),
                _ => self.top_level(node),
            }
        }
    }

    fn block(&mut self, block: Node) {
        let head = block
            .children()
            .take_while(|child| !child.is("block_start"));
        let words: Vec<_> = head.map(Node::unquoted).collect();
        let (prefix, name, kind) = match words[..] {
            ["resource", sort, name] => (sort.to_owned(), name, Kind::Struct),
            [mode @ ("data" | "ephemeral"), sort, name] => {
                (format!("{mode}.{sort}"), name, Kind::Struct)
            }
            ["module", name] => ("module".to_owned(), name, Kind::Module),
            ["variable", name] => ("var".to_owned(), name, Kind::Variable),
            ["output", name] => ("output".to_owned(), name, Kind::Constant),
            ["locals"] => return self.locals(block),
            _ => return self.references(block),
        };
        let def = self.define(&prefix, name, kind, block);
        self.out
            .describe(def, with_comments(block), block.child("block_start"));
        if let Some(description) = value_of(block, "description") {
            let lines = description.unquoted().lines();
            let prose = lines.filter(|line| !line.starts_with("<<"));
            self.out.def(def).doc = comments::first_paragraph(prose);
        }
        self.out.owner = Some(def);
        if kind == Kind::Module {
            self.module_call(def, block);
        }
        self.references(block);
        self.out.owner = None;
    }

    fn locals(&mut self, block: Node) {
        for attribute in attributes(block) {
            let Some(name) = attribute.first() else {
                continue;
            };
            let def = self.define("local", name.text(), Kind::Constant, attribute);
            let long_value = attribute.child("expression");
            let long_value = long_value.filter(|value| value.lines().count() > 1);
            self.out.describe(def, attribute, long_value);
            self.out.owner = Some(def);
            self.references(attribute);
            self.out.owner = None;
        }
    }

    fn define(&mut self, prefix: &str, name: &str, kind: Kind, node: Node) -> DefId {
        let def = self
            .out
            .define_at(Some(prefix), name, kind, Space::ANY, node.lines());
        let value = self.out.shared(Expr::Def(def));
        let address = format!("{prefix}.{name}");
        self.out.interface.exports.push(&address, Space::ANY, value);
        def
    }

    /// A module in another folder takes the arguments as its variables, and lends its outputs.
    fn module_call(&mut self, def: DefId, block: Node) {
        let source = value_of(block, "source").map(Node::unquoted);
        let Some(source) = source.filter(|source| source.starts_with('.')) else {
            return;
        };
        let module = self.out.import(source);
        self.out.site_of_word(EdgeKind::Imports, module, source);
        self.out.def(def).value = self.out.record(Record {
            fields: Vec::new(),
            spreads: vec![module],
        });
        for attribute in attributes(block) {
            self.argument(module, attribute);
        }
    }

    fn argument(&mut self, module: ExprId, attribute: Node) {
        if let Some(name) = attribute.first().map(Node::text)
            && !META_ARGUMENTS.contains(&name)
        {
            self.reference(module, "var", name);
        }
    }

    /// The grammar splits an address wherever an operator stands near it, so it is read as text.
    fn references(&mut self, node: Node) {
        let address = pattern!(r"^([\w-]+)\.([\w-]+)(?:\[[^\]\n]{0,200}\])?(?:\.([\w-]+))?");
        for root in node.descendants().filter(|inner| inner.is("variable_expr")) {
            let Some(found) = address.captures(root.text_between(root.start(), node.end())) else {
                continue;
            };
            let first = root.text();
            let second = found.get(2).map_or("", |part| part.as_str());
            let third = found.get(3).map(|part| part.as_str());
            match (first, third) {
                ("data" | "ephemeral", Some(name)) => {
                    self.reference(self.own_module, &format!("{first}.{second}"), name);
                }
                ("module", Some(output)) => {
                    let module = self.reference(self.own_module, first, second);
                    self.reference(module, "output", output);
                }
                // The type of a resource starts with its provider and an underscore.
                _ if matches!(first, "var" | "local" | "module") || first.contains('_') => {
                    self.reference(self.own_module, first, second);
                }
                _ => {}
            }
        }
    }

    fn reference(&mut self, module: ExprId, prefix: &str, name: &str) -> ExprId {
        let target = self
            .out
            .member(module, &format!("{prefix}.{name}"), Space::ANY);
        self.out.site_of_word(EdgeKind::References, target, name);
        target
    }
}

fn attributes(block: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let entries = block.child("body").into_iter().flat_map(Node::children);
    entries.filter(|entry| entry.is("attribute"))
}

fn value_of<'t>(block: Node<'t>, name: &str) -> Option<Node<'t>> {
    let is_named = |attribute: &Node| attribute.first().is_some_and(|key| key.text() == name);
    attributes(block).find(is_named)?.child("expression")
}

/// The comments above a file's first block stand before the node that holds all of its blocks.
fn with_comments(block: Node<'_>) -> Node<'_> {
    if block.previous().is_none() && block.parent().is("body") {
        block.parent()
    } else {
        block
    }
}
