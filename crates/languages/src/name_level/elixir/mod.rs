//! Extracts Elixir. A function is known by its module, its name and its number of arguments, so
//! most calls resolve with no types.

mod forms;

use forms::{Head, arguments, option};
use rustc_hash::FxHashMap;
use sliver_model::{DefId, EdgeKind, Facts, Kind, Space};
use sliver_syntax::{Builder, Grammar, Node, comments};

use super::shared_names::SharedNames;

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_elixir::LANGUAGE.into());
const NAMES: SharedNames = SharedNames("elixir");

pub fn extract(text: &str) -> Facts {
    let tree = GRAMMAR.parse(text, text.as_bytes());
    let mut extractor = Extractor {
        out: Builder::new(text),
        module: String::new(),
        aliases: Vec::new(),
        imports: Vec::new(),
        functions: FxHashMap::default(),
    };
    extractor.out.problem = tree.problem.clone();
    extractor.visit_children(tree.root());
    extractor.out.finish()
}

struct Extractor<'t> {
    out: Builder,
    /// The full name of the module being read.
    module: String,
    aliases: Vec<Alias<'t>>,
    /// The full names of the imported modules.
    imports: Vec<String>,
    /// The functions so far, by `Module.name/arity`.
    functions: FxHashMap<String, DefId>,
}

struct Alias<'t> {
    short: &'t str,
    full: String,
}

impl<'t> Extractor<'t> {
    fn visit_children(&mut self, node: Node<'t>) {
        for child in node.children() {
            self.visit(child);
        }
    }

    fn visit(&mut self, node: Node<'t>) {
        match node.kind() {
            "call" => self.call(node),
            "alias" => self.module_site(node.text(), EdgeKind::References),
            "identifier" if forms::is_piped_into(node) || forms::captured_arity(node).is_some() => {
                self.local_call(node, node);
            }
            "unary_operator" if node.has("@") => self.attribute(node),
            _ => self.visit_children(node),
        }
    }

    fn call(&mut self, node: Node<'t>) {
        let Some(target) = node.field("target") else {
            return;
        };
        match target.text() {
            "defmodule" | "defimpl" => return self.module(node, Kind::Module),
            "defprotocol" => return self.module(node, Kind::Interface),
            "def" | "defp" | "defdelegate" => return self.function(node, Kind::Function),
            "defmacro" | "defmacrop" | "defguard" | "defguardp" => {
                return self.function(node, Kind::Macro);
            }
            "alias" => return self.alias(node),
            "import" => {
                if let Some(module) = arguments(node).next() {
                    self.imports.push(self.full_name(module.text()));
                }
            }
            "test" | "describe" if node.has("do_block") => self.out.has_tests = true,
            _ if target.is("identifier") => self.local_call(target, node),
            _ => self.remote_call(target, node),
        }
        for child in node.children().filter(|&child| child != target) {
            self.visit(child);
        }
    }

    /// Only its value is code: its name is no call, and neither are the names in a type.
    fn attribute(&mut self, node: Node<'t>) {
        let Some(call) = node.field("operand") else {
            return;
        };
        let name = call.field_text("target");
        for value in arguments(call) {
            if name == "behaviour" {
                self.module_site(value.text(), EdgeKind::Implements);
            } else if forms::TYPE_ATTRIBUTES.contains(&name) {
                for module in value.descendants().filter(|inner| inner.is("alias")) {
                    self.visit(module);
                }
                if let Some(head) = Head::of_specification(value) {
                    self.out.explain(head.name);
                }
            } else {
                self.visit(value);
            }
        }
    }

    fn module(&mut self, node: Node<'t>, kind: Kind) {
        let Some(written) = arguments(node).next().map(Node::text) else {
            return;
        };
        let is_implementation = node.field_text("target") == "defimpl";
        let full = if is_implementation {
            let subject = option(node, "for").map_or("__MODULE__", Node::text);
            format!("{}.{}", self.full_name(written), self.full_name(subject))
        } else {
            self.nested_name(written)
        };
        let (prefix, name) = full.rsplit_once('.').unwrap_or(("", &full));
        // A slice of the text gives the name its place.
        let name = if last_part(written) == name {
            last_part(written)
        } else {
            name
        };
        let def = self
            .out
            .define_at(Some(prefix), name, kind, Space::ANY, node.lines());
        self.out.describe(def, node, node.child("do_block"));
        if let Some(doc) = forms::module_doc(node) {
            self.out.def(def).doc = comments::first_paragraph(doc.lines());
        }
        NAMES.define(&mut self.out, &full, def);

        let outer_owner = self.out.own(def);
        let outer_module = std::mem::replace(&mut self.module, full);
        let (alias_count, import_count) = (self.aliases.len(), self.imports.len());
        if is_implementation {
            self.module_site(written, EdgeKind::Implements);
        }
        self.visit_after_head(node);
        self.aliases.truncate(alias_count);
        self.imports.truncate(import_count);
        self.module = outer_module;
        self.out.owner = outer_owner;
    }

    /// The full name of a module that is defined here. One inside another also gets an alias.
    fn nested_name(&mut self, written: &'t str) -> String {
        if self.module.is_empty() || written.starts_with("__MODULE__") {
            return self.full_name(written);
        }
        let short = written.split('.').next().unwrap_or(written);
        let full = format!("{}.{short}", self.module);
        self.aliases.push(Alias { short, full });
        format!("{}.{written}", self.module)
    }

    /// The clauses of a function are one symbol.
    fn function(&mut self, node: Node<'t>, kind: Kind) {
        let Some(head) = Head::of_definition(node) else {
            return self.visit_after_head(node);
        };
        let key = function_key(&self.module, head.name, head.arity);
        let def = match self.functions.get(&key) {
            Some(&def) => {
                self.out.explain(head.name);
                // A clause that stands apart must not make the symbol take in what lies between.
                if def.index() + 1 == self.out.interface.defs.len() {
                    self.out.def(def).lines.last = node.lines().last;
                }
                def
            }
            None => self.define_function(node, kind, &head),
        };
        self.functions.insert(key, def);
        let outer = self.out.own(def);
        for part in head.patterns_and_guard {
            self.visit(part);
        }
        if let Some(delegate) = option(node, "to") {
            let name =
                option(node, "as").map_or(head.name, |atom| atom.text().trim_start_matches(':'));
            let key = function_key(&self.full_name(delegate.text()), name, head.arity);
            NAMES.site(&mut self.out, EdgeKind::Calls, &[key], name);
        }
        self.visit_after_head(node);
        self.out.owner = outer;
    }

    fn define_function(&mut self, node: Node<'t>, kind: Kind, head: &Head) -> DefId {
        let body = arguments(node).nth(1).or(node.child("do_block"));
        let def = self.out.define(head.name, kind, Space::ANY, node, body);
        if let Some(preamble) = forms::preamble(node) {
            self.out.def(def).comment_line = preamble.first_line;
            if let Some(doc) = preamble.doc {
                self.out.def(def).doc = comments::first_paragraph(doc.lines());
            }
        }
        for arity in head.arity - head.defaults..=head.arity {
            NAMES.define(
                &mut self.out,
                &function_key(&self.module, head.name, arity),
                def,
            );
        }
        def
    }

    fn visit_after_head(&mut self, definition: Node<'t>) {
        for rest in arguments(definition)
            .skip(1)
            .chain(definition.child("do_block"))
        {
            self.visit(rest);
        }
    }

    fn alias(&mut self, node: Node<'t>) {
        let Some(named) = arguments(node).next() else {
            return;
        };
        let Some(group) = named.field("right").filter(|right| right.is("tuple")) else {
            let short = option(node, "as").map_or(last_part(named.text()), Node::text);
            return self.add_alias(short, self.full_name(named.text()), named.text());
        };
        let prefix = self.full_name(named.field_text("left"));
        for member in group.children().map(Node::text) {
            self.add_alias(last_part(member), format!("{prefix}.{member}"), member);
        }
    }

    fn add_alias(&mut self, short: &'t str, full: String, written: &'t str) {
        let keys = [full.clone()];
        NAMES.site(
            &mut self.out,
            EdgeKind::ImportsName,
            &keys,
            last_part(written),
        );
        self.aliases.push(Alias { short, full });
    }

    fn full_name(&self, written: &str) -> String {
        let (first, rest) = written.split_at(written.find('.').unwrap_or(written.len()));
        if first == "__MODULE__" {
            return format!("{}{rest}", self.module);
        }
        match self.aliases.iter().rev().find(|alias| alias.short == first) {
            Some(alias) => format!("{}{rest}", alias.full),
            None => written.to_owned(),
        }
    }

    fn module_site(&mut self, written: &'t str, kind: EdgeKind) {
        let full = self.full_name(written);
        if !forms::STANDARD_MODULES.contains(&full.as_str()) {
            NAMES.site(&mut self.out, kind, &[full], last_part(written));
        }
    }

    fn local_call(&mut self, name: Node<'t>, call: Node<'t>) {
        if forms::SPECIAL_FORMS.contains(&name.text()) {
            return;
        }
        let arity = forms::arity(call);
        let mut keys = Vec::new();
        for module in [&self.module].into_iter().chain(self.imports.iter().rev()) {
            keys.push(function_key(module, name.text(), arity));
        }
        NAMES.site(&mut self.out, EdgeKind::Calls, &keys, name.text());
    }

    fn remote_call(&mut self, target: Node<'t>, call: Node<'t>) {
        let (Some(receiver), Some(name)) = (target.field("left"), target.field("right")) else {
            return self.visit(target);
        };
        self.visit(receiver);
        let module = self.full_name(receiver.text());
        let is_module = module.starts_with(char::is_uppercase) && !receiver.is("call");
        if receiver.is("atom") || forms::STANDARD_MODULES.contains(&module.as_str()) {
            self.out.explain(name.text());
        } else if is_module {
            let key = function_key(&module, name.text(), forms::arity(call));
            NAMES.site(&mut self.out, EdgeKind::Calls, &[key], name.text());
        } else if call.has("arguments") {
            // Without parentheses it reads a key of a map.
            NAMES.site(&mut self.out, EdgeKind::Calls, &[], name.text());
        }
    }
}

fn function_key(module: &str, name: &str, arity: usize) -> String {
    format!("{module}.{name}/{arity}")
}

fn last_part(module: &str) -> &str {
    module.rsplit('.').next().unwrap_or(module)
}
