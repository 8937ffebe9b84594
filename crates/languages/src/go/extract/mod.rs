//! Go. This file holds declarations and types.

mod bodies;

use sliver_model::{
    Attachment, DefId, EdgeKind, Expr, ExprId, Facts, Kind, Param, Record, Signature, Space,
    UNKNOWN,
};

use sliver_syntax::{Builder, Grammar, Node, ScopeKind};

static GRAMMAR: Grammar = Grammar::with_openers(
    || tree_sitter_go::LANGUAGE.into(),
    &["func ", "type ", "var ", "const "],
);

pub fn extract(text: &str) -> Facts {
    let tree = GRAMMAR.parse(text, text.as_bytes());
    let mut go = Go {
        out: Builder::new(text),
    };
    let package = go.out.module(sliver_model::ModulePath::Own);
    go.out.open(package);
    go.visit_children(tree.root());
    go.out.problem = tree.problem.clone();
    go.out.finish()
}

struct Go {
    out: Builder,
}

/// The name that a package goes by, which is nearly always the last part of its path without version or prefix.
fn package_name(path: &str) -> &str {
    let is_version = |part: &&str| {
        part.strip_prefix('v')
            .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let last = path
        .rsplit('/')
        .find(|part| !is_version(part))
        .unwrap_or(path);
    last.trim_start_matches("go-")
        .split(['.', '-'])
        .next()
        .unwrap_or(last)
}

/// The whole declaration, if `spec` is all that it declares.
fn declaration_of(spec: Node) -> Node {
    Some(spec.parent())
        .filter(|parent| parent.line() == spec.line() && parent.children().count() == 1)
        .unwrap_or(spec)
}

impl Go {
    fn import(&mut self, node: Node) {
        let path = node.field("path").map_or("", Node::unquoted);
        let module = self.out.import(path);
        self.out.site(EdgeKind::Imports, module, node.span());
        match node.field("name").map_or(package_name(path), Node::text) {
            "." => self.out.open(module),
            name => self.out.bind(name, Space::ANY, module),
        }
    }

    fn declare(&mut self, def: DefId) {
        let named = self.out.bind_def(def);
        if self.out.at_top_level() {
            let name = self.out.interface.def(def).name.clone();
            self.out.interface.exports.push(&name, Space::ANY, named);
        }
    }

    fn function(&mut self, node: Node) {
        let def = self.out.define(
            node.field_text("name"),
            Kind::Function,
            Space::ANY,
            node,
            node.field("body"),
        );
        self.declare(def);
        let outer = self.out.own(def);
        self.out.def(def).value = self.signature(node);
        self.out.owner = outer;
    }

    fn method(&mut self, node: Node) {
        let Some(receiver) = node.items("receiver").next() else {
            return;
        };
        let mut names = receiver
            .descendants()
            .filter(|name| name.is("type_identifier"));
        let Some(owner_name) = names.next() else {
            return;
        };
        let def = self.out.define_at(
            Some(owner_name.text()),
            node.field_text("name"),
            Kind::Method,
            Space::ANY,
            node.lines(),
        );
        self.out.describe(def, node, node.field("body"));
        let outer = self.out.own(def);
        self.out.enter(ScopeKind::Block);
        names.for_each(|param| _ = self.out.type_param(param.text()));
        let owner = self.type_in(receiver, "type");
        self.out.variable(
            receiver.field_text("name"),
            owner,
            0,
            sliver_syntax::Typing::Fixed,
        );
        self.out.def(def).value = self.signature(node);
        self.out.leave();
        self.out.owner = outer;
        self.out.interface.attachments.push(Attachment {
            owner_name: owner_name.text().into(),
            owner,
            supertype: None,
            members: vec![def],
            line: node.line(),
        });
    }

    /// Reads a function, a method, a literal or a function type, with its body if it has one.
    fn signature(&mut self, node: Node) -> ExprId {
        self.out.enter(ScopeKind::Block);
        let type_params = self.type_params(node);
        let from = node.field("body").map_or(u32::MAX, Node::start);
        let params = node
            .field("parameters")
            .map_or_else(Vec::new, |list| self.parameters(list, from));
        let returns = match node.field("result") {
            Some(list) if list.is("parameter_list") => match self.parameters(list, from)[..] {
                [only] => only,
                ref results => self.out.add(Expr::Tuple(results.into())),
            },
            _ => self.type_in(node, "result"),
        };
        node.fields("body").for_each(|body| self.visit(body));
        self.out.leave();
        self.out.function(Signature {
            type_params,
            params: params
                .into_iter()
                .map(|value| Param {
                    name: Default::default(),
                    value,
                    is_optional: false,
                })
                .collect(),
            is_variadic: node
                .items("parameters")
                .any(|param| param.is("variadic_parameter_declaration")),
            is_abstract: node.field("body").is_none(),
            returns,
        })
    }

    fn parameters(&mut self, list: Node, from: u32) -> Vec<ExprId> {
        let mut types = Vec::new();
        for declared in list.children() {
            let written = self.type_in(declared, "type");
            let value = if declared.is("parameter_declaration") {
                written
            } else {
                self.out.builtin("slice", vec![written])
            };
            declared.fields("name").for_each(|name| {
                self.out
                    .variable(name.text(), value, from, sliver_syntax::Typing::Fixed)
            });
            types.extend(std::iter::repeat_n(
                written,
                declared.fields("name").count().max(1),
            ));
        }
        types
    }

    fn type_params(&mut self, node: Node) -> Vec<ExprId> {
        let mut params = Vec::new();
        for declared in node.items("type_parameters") {
            let first = params.len();
            params.extend(
                declared
                    .fields("name")
                    .map(|name| self.out.type_param(name.text())),
            );
            let bound = self.type_in(declared, "type");
            params[first..]
                .iter()
                .for_each(|&param| self.out.add_bound(param, bound));
        }
        params
    }

    fn type_declaration(&mut self, node: Node) {
        let Some(written) = node.field("type") else {
            return;
        };
        let kind = match written.kind() {
            "struct_type" => Kind::Struct,
            "interface_type" => Kind::Interface,
            _ => Kind::Type,
        };
        let def = self.out.define(
            node.field_text("name"),
            kind,
            Space::ANY,
            declaration_of(node),
            None,
        );
        if kind != Kind::Type {
            self.out.def(def).signature = format!(
                "type {} {kind}",
                node.text_between(node.start(), written.start()).trim()
            );
        }
        self.declare(def);
        let outer = self.out.own(def);
        self.out.enter(ScopeKind::Block);
        self.out.def(def).type_params = self.type_params(node);
        match kind {
            Kind::Struct => written
                .children()
                .flat_map(Node::children)
                .for_each(|field| self.member(def, field)),
            Kind::Interface => written
                .children()
                .for_each(|element| self.member(def, element)),
            _ if node.is("type_alias") => self.out.def(def).value = self.type_of(written),
            _ => self.out.def(def).supertypes = vec![self.type_of(written)],
        }
        self.out.leave();
        self.out.owner = outer;
    }

    fn member(&mut self, owner: DefId, node: Node) {
        for name in node.fields("name") {
            let kind = if node.is("method_elem") {
                Kind::Method
            } else {
                Kind::Field
            };
            let def = self
                .out
                .define(name.text(), kind, Space::ANY, node, node.field("tag"));
            self.out.own(def);
            self.out.def(def).value = if kind == Kind::Method {
                self.signature(node)
            } else {
                self.type_in(node, "type")
            };
            self.out.own(owner);
        }
        if node.field("name").is_none()
            && let Some(embedded) = node.first()
        {
            let mark = self.out.mark();
            let supertype = self.type_of(embedded);
            self.out.inherit(owner, EdgeKind::Extends, supertype, mark);
            if node.is("field_declaration") {
                let name = embedded
                    .field("type")
                    .unwrap_or(embedded)
                    .text()
                    .rsplit('.')
                    .next()
                    .unwrap_or_default();
                let field = self
                    .out
                    .define(name, Kind::Field, Space::ANY, node, node.field("tag"));
                self.out.def(field).value = supertype;
            }
        }
    }

    fn type_in(&mut self, node: Node, field: &'static str) -> ExprId {
        node.field(field)
            .map_or(UNKNOWN, |written| self.type_of(written))
    }

    fn type_name(&mut self, node: Node) -> ExprId {
        let name = match node.children().collect::<Vec<_>>()[..] {
            [package, name] => {
                let package = self.out.name(package, Space::ANY);
                self.out.member(package, name.text(), Space::ANY)
            }
            _ => self.out.name(node, Space::TYPE),
        };
        self.out.reference(name, node)
    }

    fn type_of(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "type_identifier" | "identifier" | "qualified_type" | "selector_expression" => {
                let name = self.type_name(node);
                self.out.instance(name)
            }
            "generic_type" => {
                let name = node
                    .field("type")
                    .map_or(UNKNOWN, |name| self.type_name(name));
                let args = node
                    .items("type_arguments")
                    .map(|arg| self.type_of(arg))
                    .collect();
                self.out.add(Expr::Type(name, args))
            }
            "slice_type" | "array_type" | "implicit_length_array_type" => {
                self.container("slice", node, &["element"])
            }
            "map_type" => self.container("dictionary", node, &["key", "value"]),
            "channel_type" => self.container("channel", node, &["value"]),
            "function_type" | "method_elem" => self.signature(node),
            "struct_type" | "interface_type" => {
                let mut record = Record::default();
                for member in node
                    .child("field_declaration_list")
                    .unwrap_or(node)
                    .children()
                {
                    let written = self.type_of(member.field("type").unwrap_or(member));
                    let value = self.out.add(Expr::Local(written));
                    member
                        .fields("name")
                        .for_each(|name| record.push(name.text(), Space::ANY, value));
                    record
                        .spreads
                        .extend(member.field("name").is_none().then_some(value));
                }
                self.out.record(record)
            }
            _ => {
                let types: Vec<_> = node.children().map(|inner| self.type_of(inner)).collect();
                self.out.either(types)
            }
        }
    }

    fn container(&mut self, name: &str, node: Node, fields: &[&'static str]) -> ExprId {
        let args = fields
            .iter()
            .map(|field| self.type_in(node, field))
            .collect();
        self.out.builtin(name, args)
    }
}
