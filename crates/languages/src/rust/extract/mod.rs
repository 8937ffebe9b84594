//! Rust. This file holds items: modules, imports, types, `impl` blocks and functions.

mod bodies;
mod types;

use sliver_model::{
    Attachment, DefId, EdgeKind, Expr, ExprId, Facts, Kind, NOTHING, Param, Record, Signature,
    Space, UNKNOWN,
};

use sliver_syntax::{Builder, Grammar, Node, ScopeKind};

static GRAMMAR: Grammar = Grammar::with_openers(
    || tree_sitter_rust::LANGUAGE.into(),
    &[
        "pub ", "pub(", "fn ", "impl", "struct ", "enum ", "trait ", "mod ",
    ],
);

/// What a path can name as a value. Fields are in `VALUE` alone, so that `Self::len` is never the field.
const ITEM: Space = Space::VALUE.or(Space::METHOD);

pub fn extract(text: &str) -> Facts {
    let tree = GRAMMAR.parse(text, text.as_bytes());
    let mut rust = Rust {
        out: Builder::new(text),
        this: UNKNOWN,
        modules: Vec::new(),
        macro_depth: 0,
    };
    rust.visit_children(tree.root());
    rust.out.interface.exports = rust.out.scope_as_record();
    rust.out.problem = tree.problem.clone();
    rust.out.finish()
}

struct Rust {
    out: Builder,
    /// `Self`
    this: ExprId,
    /// The inline modules around the current place, outermost first.
    modules: Vec<DefId>,
    macro_depth: u32,
}

impl Rust {
    fn visit_children(&mut self, node: Node) {
        node.children().for_each(|child| self.visit(child));
    }

    fn visit(&mut self, node: Node) {
        match node.kind() {
            "attribute_item"
            | "inner_attribute_item"
            | "visibility_modifier"
            | "label"
            | "lifetime" => {}
            "use_declaration" => node
                .fields("argument")
                .for_each(|tree| self.use_tree(tree, None)),
            "extern_crate_declaration" => {
                let module = self.out.import(node.field_text("name"));
                node.fields("alias")
                    .for_each(|alias| self.out.bind(alias.text(), Space::TYPE, module));
            }
            "mod_item" => self.module(node),
            "impl_item" => self.implementation(node),
            "macro_definition" => {
                let def = self.out.define(
                    node.field_text("name"),
                    Kind::Macro,
                    Space::MACRO,
                    node,
                    node.child("macro_rule"),
                );
                self.out.bind_def(def);
            }
            _ => match self.item(node, None) {
                Some(def) => _ = self.out.bind_def(def),
                None => _ = self.value(node),
            },
        }
    }

    /// Defines `node` if it is an item with a name. `owner` is the type that an `impl` block is for.
    fn item(&mut self, node: Node, owner: Option<&str>) -> Option<DefId> {
        let in_trait = self
            .out
            .owner
            .is_some_and(|def| self.out.interface.def(def).kind == Kind::Trait);
        let (kind, space) = match node.kind() {
            "function_item" | "function_signature_item" if owner.is_some() || in_trait => {
                let takes_self = node.items("parameters").any(|first| {
                    first.is("self_parameter") || first.field_text("pattern") == "self"
                });
                (
                    Kind::Method,
                    if takes_self {
                        Space::METHOD
                    } else {
                        Space::ASSOCIATED
                    },
                )
            }
            "function_item" | "function_signature_item" => (Kind::Function, ITEM),
            "struct_item" | "union_item" => (Kind::Struct, ITEM.or(Space::TYPE)),
            "enum_item" => (Kind::Enum, Space::TYPE),
            "trait_item" => (Kind::Trait, Space::TYPE),
            "type_item" | "associated_type" => (Kind::Type, Space::TYPE),
            "const_item" | "static_item" => (Kind::Constant, ITEM),
            _ => return None,
        };
        let prefix = owner.map(|owner| {
            self.out.owner.map_or(owner.to_owned(), |outer| {
                format!("{}.{owner}", self.out.interface.def(outer).qualified)
            })
        });
        let def = self.out.define_at(
            prefix.as_deref(),
            node.field_text("name"),
            kind,
            space,
            node.lines(),
        );
        let body = node
            .field("body")
            .filter(|body| !body.is("ordered_field_declaration_list"));
        self.out.describe(
            def,
            node,
            body.or(node
                .field("value")
                .filter(|value| value.lines().count() > 1)),
        );
        let outer = self.out.own(def);
        self.out.enter(ScopeKind::Block);
        let type_params = self.type_params(node);
        if kind.is_callable() {
            self.out.def(def).value = self.function(node, type_params);
        } else if kind.is_class_like() {
            self.out.def(def).type_params = type_params;
            self.type_body(def, node);
        } else {
            self.out.def(def).type_params = type_params;
            self.out.def(def).value = node
                .field("type")
                .or(node.field("bounds"))
                .map_or(UNKNOWN, |written| self.type_of(written));
            self.value_of(node, "value");
        }
        self.out.leave();
        self.out.owner = outer;
        Some(def)
    }

    fn function(&mut self, node: Node, type_params: Vec<ExprId>) -> ExprId {
        let mut signature = Signature {
            type_params,
            is_abstract: node.field("body").is_none(),
            ..Signature::default()
        };
        for parameter in node.items("parameters") {
            if let Some(pattern) = parameter
                .field("pattern")
                .filter(|pattern| !pattern.is("self"))
            {
                let value = self.type_in(parameter, "type");
                self.pattern(pattern, value, parameter.end());
                signature.params.push(Param {
                    name: Default::default(),
                    value,
                    is_optional: false,
                });
            }
        }
        signature.returns = node
            .field("return_type")
            .map_or(NOTHING, |written| self.type_of(written));
        self.value_of(node, "body");
        self.out.function(signature)
    }

    fn type_body(&mut self, def: DefId, node: Node) {
        let outer = std::mem::replace(&mut self.this, self.out.this(def));
        for bound in node.items("bounds").filter(|bound| !bound.is("lifetime")) {
            let mark = self.out.mark();
            let supertype = self.type_of(bound);
            self.out.inherit(def, EdgeKind::Extends, supertype, mark);
        }
        match node.field("body") {
            Some(body) if node.is("trait_item") => body
                .children()
                .for_each(|member| _ = self.item(member, None)),
            Some(body) if node.is("enum_item") => body
                .children()
                .filter(|variant| variant.is("enum_variant"))
                .for_each(|variant| self.variant(variant)),
            Some(body) if body.is("ordered_field_declaration_list") => {
                let mut record = Record::default();
                for (index, written) in body.fields("type").enumerate() {
                    let value = self.type_of(written);
                    record.push(&index.to_string(), Space::VALUE, value);
                }
                self.out.def(def).value = self.out.record(record);
            }
            _ => {
                for field in node
                    .items("body")
                    .filter(|field| field.is("field_declaration"))
                {
                    let member = self.out.define(
                        field.field_text("name"),
                        Kind::Field,
                        Space::VALUE,
                        field,
                        None,
                    );
                    self.out.own(member);
                    self.out.def(member).value = self.type_in(field, "type");
                    self.out.own(def);
                }
            }
        }
        self.this = outer;
    }

    fn variant(&mut self, node: Node) {
        let def = self.out.define(
            node.field_text("name"),
            Kind::Variant,
            Space::METHOD.or(Space::TYPE).or(Space::VALUE),
            node,
            None,
        );
        let outer = self.out.own(def);
        self.out.def(def).value = match node.field("body") {
            Some(body) if body.is("ordered_field_declaration_list") => {
                let params = body
                    .fields("type")
                    .map(|written| Param {
                        name: Default::default(),
                        value: self.type_of(written),
                        is_optional: false,
                    })
                    .collect();
                self.out.function(Signature {
                    params,
                    returns: self.this,
                    ..Signature::default()
                })
            }
            Some(body) => {
                let mut record = Record {
                    fields: Vec::new(),
                    spreads: vec![self.this],
                };
                for field in body.children() {
                    let value = self.type_in(field, "type");
                    record.push(field.field_text("name"), Space::VALUE, value);
                }
                self.out.record(record)
            }
            None => self.this,
        };
        self.out.owner = outer;
    }

    fn implementation(&mut self, node: Node) {
        let Some(written) = node.field("type") else {
            return;
        };
        self.out.enter(ScopeKind::Block);
        self.type_params(node);
        let mut owner = self.type_of(written);
        let mut owner_name = types::head_name(written);
        // `impl<T: Bound> Trait for T` adds to whatever has that bound.
        if let Some(bound) = types::first_bound(node, owner_name) {
            (owner, owner_name) = (self.type_of(bound), types::head_name(bound));
        }
        let outer = std::mem::replace(&mut self.this, self.out.add(Expr::This(owner)));
        let supertype = node
            .field("trait")
            .map(|implemented| self.implemented_trait(implemented, node));
        let members: Vec<_> = node
            .items("body")
            .filter_map(|member| self.item(member, Some(owner_name)))
            .collect();
        // What leads from a type to its methods in other files.
        if let (Expr::Type(name, _), None) = (
            self.out.interface.expr(owner).clone(),
            self.out.bound_def(owner_name, Space::TYPE),
        ) {
            for &member in &members {
                let (outer, line) = (
                    self.out.own(member),
                    self.out.interface.def(member).lines.first,
                );
                self.out.site(
                    EdgeKind::References,
                    name,
                    sliver_model::Span::implied(line),
                );
                self.out.owner = outer;
            }
        }
        self.this = outer;
        self.out.leave();
        self.out.interface.attachments.push(Attachment {
            owner_name: owner_name.into(),
            owner,
            supertype,
            members,
            line: node.line(),
        });
    }

    /// The trait of an `impl`. Its associated types stand in as type arguments, which is how the prelude takes them.
    fn implemented_trait(&mut self, written: Node, block: Node) -> ExprId {
        let mark = self.out.mark();
        let implemented = self.type_of(written);
        let Expr::Type(name, mut args) = self.out.interface.expr(implemented).clone() else {
            return implemented;
        };
        args.extend(
            block
                .items("body")
                .filter(|member| member.is("type_item"))
                .map(|member| self.type_in(member, "type")),
        );
        self.out.drop_sites_since(mark);
        self.out.add(Expr::Type(name, args))
    }

    fn module(&mut self, node: Node) {
        let name = node.field_text("name");
        let Some(body) = node.field("body") else {
            let attributes = std::iter::successors(node.previous(), |above| above.previous())
                .take_while(|above| above.is("attribute_item"));
            let path = attributes
                .filter(|attribute| attribute.text().starts_with("#[path"))
                .find_map(|attribute| attribute.text().split('"').nth(1));
            let folders: String = self
                .modules
                .iter()
                .map(|&def| format!("{}/", self.out.interface.def(def).name))
                .collect();
            let module = self.out.module(match path {
                Some(path) => sliver_model::ModulePath::File(format!("{folders}{path}").into()),
                None => sliver_model::ModulePath::Child(format!("{folders}{name}").into()),
            });
            self.out.site(EdgeKind::Imports, module, node.span());
            return self.out.bind(name, Space::TYPE, module);
        };
        let def = self
            .out
            .define(name, Kind::Module, Space::TYPE, node, Some(body));
        self.out.bind_def(def);
        let outer = self.out.own(def);
        self.modules.push(def);
        self.out.enter(ScopeKind::Module);
        self.visit_children(body);
        let record = self.out.scope_as_record();
        self.out.def(def).value = self.out.record(record);
        self.out.leave();
        self.modules.pop();
        self.out.owner = outer;
    }

    fn use_tree(&mut self, node: Node, prefix: Option<ExprId>) {
        match node.kind() {
            "use_list" => node.children().for_each(|tree| self.use_tree(tree, prefix)),
            "scoped_use_list" => {
                let prefix = node
                    .field("path")
                    .map(|path| self.use_path(path, prefix, Space::TYPE))
                    .or(prefix);
                node.fields("list")
                    .for_each(|list| self.use_tree(list, prefix));
            }
            "use_wildcard" => {
                if let Some(module) = node
                    .first()
                    .map(|path| self.use_path(path, prefix, Space::TYPE))
                    .or(prefix)
                {
                    self.out.site(EdgeKind::Imports, module, node.span());
                    self.out.open(module);
                }
            }
            _ => {
                let path = node
                    .field("path")
                    .filter(|_| node.is("use_as_clause"))
                    .unwrap_or(node);
                let list_head = node
                    .parent()
                    .parent()
                    .field("path")
                    .filter(|_| path.is("self"));
                let named = list_head.unwrap_or(path);
                let name = node
                    .field("alias")
                    .or(named.field("name"))
                    .unwrap_or(named)
                    .text();
                let meanings = [Space::TYPE, ITEM, Space::MACRO]
                    .map(|space| (space, self.use_path(path, prefix, space)));
                let imported = self
                    .out
                    .add(Expr::FirstFound(meanings.map(|(_, value)| value).into()));
                self.out.site(EdgeKind::Imports, imported, node.span());
                // A lone name is already in scope as whatever it is.
                if path.first().is_some() || prefix.is_some() || node.is("use_as_clause") {
                    meanings.into_iter().for_each(|(space, value)| {
                        self.out.bind_unless_declared(name, space, value)
                    });
                }
            }
        }
    }

    fn use_path(&mut self, node: Node, prefix: Option<ExprId>, space: Space) -> ExprId {
        match (prefix, node.field("path"), node.field("name")) {
            (None, ..) => self.path(node, space, false),
            (Some(prefix), ..) if node.is("self") => prefix,
            (_, Some(path), Some(name)) => {
                let qualifier = self.use_path(path, prefix, Space::TYPE);
                self.out.member(qualifier, name.text(), space)
            }
            (Some(prefix), ..) => self.out.member(prefix, node.text(), space),
        }
    }
}
