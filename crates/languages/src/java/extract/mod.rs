//! Java. This file holds declarations and types.

mod bodies;

use sliver_model::{
    DefId, EdgeKind, Expr, ExprId, Facts, Kind, NOTHING, Param, Signature, Space, UNKNOWN,
};

use sliver_syntax::{Builder, Grammar, Node, ScopeKind};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_java::LANGUAGE.into());

pub fn extract(text: &str) -> Facts {
    let tree = GRAMMAR.parse(text, text.as_bytes());
    let mut java = Java {
        out: Builder::new(text),
        this: UNKNOWN,
        returns: Vec::new(),
        written_return: UNKNOWN,
    };
    let package = java.out.module(sliver_model::ModulePath::Own);
    java.out.open(package);
    java.visit_children(tree.root());
    java.out.problem = tree.problem.clone();
    java.out.finish()
}

struct Java {
    out: Builder,
    this: ExprId,
    returns: Vec<ExprId>,
    written_return: ExprId,
}

impl Java {
    /// `com.example.Outer.Inner`: by convention, the package ends where a capital letter begins.
    fn qualified(&mut self, dotted: &str, last_space: Space) -> ExprId {
        let parts: Vec<_> = dotted.split('.').map(str::trim).collect();
        let split = parts
            .iter()
            .position(|part| part.starts_with(char::is_uppercase))
            .unwrap_or(parts.len());
        let package = self.out.import(&parts[..split].join("."));
        let space = |index: usize| {
            if index + 1 == parts.len() {
                last_space
            } else {
                Space::TYPE
            }
        };
        (split..parts.len()).fold(package, |of, index| {
            self.out.member(of, parts[index], space(index))
        })
    }

    fn import(&mut self, node: Node) {
        let dotted = node.first().map_or("", Node::text);
        let (owner, name) = dotted.rsplit_once('.').unwrap_or(("", dotted));
        let imported = self.qualified(
            if node.has("static") && !node.has("asterisk") {
                owner
            } else {
                dotted
            },
            Space::TYPE,
        );
        self.out.site(EdgeKind::Imports, imported, node.span());
        if node.has("asterisk") {
            self.out.open(imported);
        } else if node.has("static") {
            for space in [Space::VALUE, Space::METHOD, Space::TYPE] {
                let member = self.out.member(imported, name, space);
                self.out.bind(name, space, member);
            }
        } else {
            self.out.bind(name, Space::TYPE, imported);
        }
    }

    fn class(&mut self, node: Node) {
        let kind = match node.kind() {
            "interface_declaration" | "annotation_type_declaration" => Kind::Interface,
            "enum_declaration" => Kind::Enum,
            _ => Kind::Class,
        };
        let name = node.field_text("name");
        let def = self
            .out
            .define(name, kind, Space::TYPE, node, node.field("body"));
        let named = self.out.shared(Expr::Def(def));
        if self.out.at_top_level() {
            self.out.interface.exports.push(name, Space::TYPE, named);
        }
        if !self.out.interface.def(def).is_member {
            self.out.bind_def(def);
        }
        let outer = self.out.own(def);
        self.out.enter(ScopeKind::Block);
        self.annotations(node);
        self.out.def(def).type_params = self.type_params(node);
        for clause in node.children().filter(|clause| {
            matches!(
                clause.kind(),
                "superclass" | "super_interfaces" | "extends_interfaces"
            )
        }) {
            for written in clause.child("type_list").unwrap_or(clause).children() {
                let mark = self.out.mark();
                let supertype = self.type_of(written);
                self.out.inherit(
                    def,
                    if clause.is("super_interfaces") {
                        EdgeKind::Implements
                    } else {
                        EdgeKind::Extends
                    },
                    supertype,
                    mark,
                );
            }
        }
        if kind == Kind::Enum {
            let own = self.out.instance(named);
            let base = self.out.builtin("Enum", vec![own]);
            self.out.def(def).supertypes.push(base);
        }
        self.class_body(def, node.items("parameters").chain(node.items("body")));
        self.out.leave();
        self.out.owner = outer;
    }

    fn class_body<'t>(&mut self, class: DefId, members: impl Iterator<Item = Node<'t>>) {
        let outer = std::mem::replace(&mut self.this, self.out.this(class));
        self.out.enter(ScopeKind::Block);
        self.out.open(self.this);
        members.for_each(|member| self.member(member));
        self.out.leave();
        self.this = outer;
    }

    fn member(&mut self, node: Node) {
        match node.kind() {
            "method_declaration" | "annotation_type_element_declaration" => {
                self.method(node, Kind::Method)
            }
            "constructor_declaration" | "compact_constructor_declaration" => {
                self.method(node, Kind::Constructor)
            }
            "field_declaration" | "constant_declaration" => node
                .fields("declarator")
                .for_each(|declarator| self.field(node, declarator)),
            "enum_body_declarations" => node.children().for_each(|member| self.member(member)),
            "enum_constant" => {
                let def = self.out.define(
                    node.field_text("name"),
                    Kind::Variant,
                    Space::VALUE,
                    node,
                    node.field("body"),
                );
                self.out.def(def).value = self.this;
                let outer = self.out.own(def);
                node.fields("arguments")
                    .for_each(|arguments| self.visit(arguments));
                node.items("body").for_each(|member| self.member(member));
                self.out.owner = outer;
            }
            // A record's component is both a field and the method that reads it.
            "formal_parameter" => {
                let def = self.out.define(
                    node.field_text("name"),
                    Kind::Field,
                    Space::VALUE.or(Space::METHOD),
                    node,
                    None,
                );
                let returns = self.type_in(node);
                let accessor = self.out.function(Signature {
                    returns,
                    ..Signature::default()
                });
                self.out.def(def).value = self.out.either([accessor, returns]);
            }
            _ => self.visit(node),
        }
    }

    fn field(&mut self, node: Node, declarator: Node) {
        let long_value = declarator
            .field("value")
            .filter(|value| value.lines().count() > 1);
        let def = self.out.define(
            declarator.field_text("name"),
            Kind::Field,
            Space::VALUE,
            node,
            long_value,
        );
        let outer = self.out.own(def);
        self.annotations(node);
        let written = self.declared_type(node, declarator);
        self.out.def(def).value = written;
        declarator
            .fields("value")
            .for_each(|value| _ = self.value_expecting(value, written));
        self.out.owner = outer;
    }

    fn method(&mut self, node: Node, kind: Kind) {
        // No name reaches a constructor: `new` finds it by its kind.
        let space = if kind == Kind::Method {
            Space::METHOD
        } else {
            Space::MACRO
        };
        let def = self.out.define(
            node.field_text("name"),
            kind,
            space,
            node,
            node.field("body"),
        );
        let outer = self.out.own(def);
        self.out.enter(ScopeKind::Block);
        self.annotations(node);
        let mut signature = Signature {
            type_params: self.type_params(node),
            is_abstract: node.field("body").is_none(),
            ..Signature::default()
        };
        for parameter in node
            .items("parameters")
            .filter(|parameter| !parameter.is("receiver_parameter"))
        {
            signature.is_variadic = parameter.is("spread_parameter");
            signature.params.push(Param {
                name: Default::default(),
                value: self.parameter(parameter),
                is_optional: false,
            });
        }
        signature.returns = self.type_in(node);
        node.child("throws")
            .into_iter()
            .flat_map(Node::children)
            .for_each(|thrown| _ = self.type_of(thrown));
        let around = (
            std::mem::take(&mut self.returns),
            std::mem::replace(&mut self.written_return, signature.returns),
        );
        node.fields("body").for_each(|body| self.visit(body));
        (self.returns, self.written_return) = around;
        self.out.leave();
        self.out.def(def).value = self.out.function(signature);
        self.out.owner = outer;
    }

    /// Declares a parameter, and gives the type of one argument for it.
    fn parameter(&mut self, node: Node) -> ExprId {
        if let Some(declarator) = node.child("variable_declarator") {
            let item = node
                .children()
                .find(|child| !child.is("modifiers"))
                .map_or(UNKNOWN, |written| self.type_of(written));
            let array = self.array_of(item, "[");
            self.out.variable(
                declarator.field_text("name"),
                array,
                node.start(),
                sliver_syntax::Typing::Fixed,
            );
            return item;
        }
        let written = self.declared_type(node, node);
        self.out.variable(
            node.field_text("name"),
            written,
            node.start(),
            sliver_syntax::Typing::Fixed,
        );
        written
    }

    fn annotations(&mut self, node: Node) {
        node.child("modifiers")
            .into_iter()
            .for_each(|modifiers| self.visit_children(modifiers));
    }

    fn type_params(&mut self, node: Node) -> Vec<ExprId> {
        let name = |declared: Node| {
            declared
                .child("type_identifier")
                .map_or("", Node::text)
                .to_owned()
        };
        let params: Vec<_> = node
            .items("type_parameters")
            .map(|declared| self.out.type_param(&name(declared)))
            .collect();
        for (&param, declared) in params.iter().zip(node.items("type_parameters")) {
            for written in declared
                .child("type_bound")
                .into_iter()
                .flat_map(Node::children)
            {
                let bound = self.type_of(written);
                self.out.add_bound(param, bound);
            }
        }
        params
    }

    fn type_in(&mut self, node: Node) -> ExprId {
        node.field("type")
            .map_or(UNKNOWN, |written| self.type_of(written))
    }

    /// The type of `node`, with any brackets that follow the name in `declarator`.
    fn declared_type(&mut self, node: Node, declarator: Node) -> ExprId {
        let written = self.type_in(node);
        self.array_of(written, declarator.field_text("dimensions"))
    }

    fn array_of(&mut self, item: ExprId, dimensions: &str) -> ExprId {
        dimensions
            .matches('[')
            .fold(item, |inner, _| self.out.builtin("$array", vec![inner]))
    }

    fn primitive(&mut self, name: &str) -> ExprId {
        self.out.builtin(&format!("${name}"), Vec::new())
    }

    fn type_name(&mut self, node: Node) -> ExprId {
        let name = match (node.kind(), node.first(), node.children().last()) {
            ("generic_type", Some(name), _) => return self.type_name(name),
            (_, Some(_), _) if node.text().starts_with(char::is_lowercase) => {
                self.qualified(node.text(), Space::TYPE)
            }
            (_, Some(outer), Some(name)) => {
                let outer = self.type_name(outer);
                self.out.member(outer, name.text(), Space::TYPE)
            }
            _ => self.out.name(node, Space::TYPE),
        };
        self.out.reference(name, node)
    }

    fn type_args(&mut self, node: Node) -> Vec<ExprId> {
        node.child("type_arguments")
            .into_iter()
            .flat_map(Node::children)
            .map(|arg| self.type_of(arg))
            .collect()
    }

    fn type_of(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "void_type" => NOTHING,
            "integral_type" | "floating_point_type" | "boolean_type" => self.primitive(node.text()),
            "array_type" => {
                let item = node
                    .field("element")
                    .map_or(UNKNOWN, |item| self.type_of(item));
                self.array_of(item, node.field_text("dimensions"))
            }
            "type_identifier"
            | "scoped_type_identifier"
            | "generic_type"
            | "identifier"
            | "scoped_identifier" => {
                let name = self.type_name(node);
                let args = self.type_args(node);
                self.out.add(Expr::Type(name, args))
            }
            _ => node
                .children()
                .last()
                .map_or(UNKNOWN, |inner| self.type_of(inner)),
        }
    }
}
