//! Functions, methods, lambdas and the macros that define tests.

use sliver_model::{DefId, Expr, ExprId, Kind, Receiver, Signature, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node, Typing};

use super::{
    CONSTRUCTOR, Extractor, Holder,
    declarations::is_deduced,
    declarators::{Declarator, Layer, has_word, is_const, parameter_nodes},
    names::Path,
};

/// Those of GoogleTest, Catch2, doctest and Boost.Test.
const TEST_MACROS: &[&str] = &[
    "BOOST_AUTO_TEST_CASE",
    "SCENARIO",
    "TEMPLATE_TEST_CASE",
    "TEST",
    "TEST_CASE",
];
/// Their first argument is a class that the test derives from.
const FIXTURE_MACROS: &[&str] = &[
    "TEST_CASE_FIXTURE",
    "TEST_CASE_METHOD",
    "TEST_F",
    "TEST_P",
    "TYPED_TEST",
    "TYPED_TEST_P",
];

impl<'t> Extractor<'t> {
    pub(super) fn function_definition(&mut self, node: Node<'t>) {
        // A syntax error above may have left it in a block of no function.
        if self.holder == Holder::Function && self.out.owner.is_none() {
            return self.held_by(Holder::Namespace, |this| this.function_definition(node));
        }
        let declarator = Declarator::of(node.field("declarator"));
        let (Some(name), Some(function)) = (declarator.name, declarator.function()) else {
            return self.held_by(Holder::Function, |this| this.visit_field(node, "body"));
        };
        let path = Path::of(name);
        if self.is_macro_call(node, &path) {
            return self.macro_with_body(node, path.name, function);
        }
        let def = self.define_function(node, &path);
        if node.has("pure_virtual_clause") {
            self.mark_as_declaration(def);
        }
        self.read_function(def, node, &declarator);
        if !path.is_qualified() && self.holder == Holder::Namespace {
            self.note_definition(def, name, function);
        }
    }

    /// Only constructors, destructors and conversions have no type.
    pub(super) fn is_macro_call(&self, node: Node, path: &Path) -> bool {
        node.field("type").is_none()
            && path.name.kind().ends_with("identifier")
            && !path.is_qualified()
            && !self.is_constructor(path)
    }

    fn is_constructor(&self, path: &Path) -> bool {
        let class = match (path.qualifier_names().last(), self.holder) {
            (Some(&class), _) => class,
            (None, Holder::Class(class)) => &self.out.interface.def(class).name,
            (None, _) => return false,
        };
        class == path.name.text()
    }

    pub(super) fn define_function(&mut self, node: Node<'t>, path: &Path<'t>) -> DefId {
        let name = function_name(path.name);
        let is_in_class = matches!(self.holder, Holder::Class(_) | Holder::Record);
        let (kind, space) = if self.is_constructor(path) {
            (Kind::Constructor, CONSTRUCTOR)
        } else if is_in_class || !path.qualifiers.is_empty() {
            (Kind::Method, Space::METHOD)
        } else {
            (Kind::Function, Space::METHOD)
        };
        let is_plain_method = node.is("field_declaration") && path.name.is("field_identifier");
        let def = if node.is("function_definition") || is_plain_method || path.is_qualified() {
            let owner = path.qualifier_names().join(".");
            let prefix = Some(owner.as_str()).filter(|owner| !owner.is_empty());
            self.out.define_at(prefix, name, kind, space, node.lines())
        } else {
            self.define_minor(name, kind, space, node)
        };
        let head_end = node.child("field_initializer_list").or(node.field("body"));
        self.describe(def, node, head_end);
        self.out.def(def).is_static = has_word(node, "static");
        if path.is_qualified() {
            return def;
        }
        if node.parent().is("friend_declaration") {
            self.out.def(def).is_member = false;
            self.export(def);
        } else if path.type_args.is_none() && kind != Kind::Constructor {
            self.declare(def);
        }
        // `operator ""_km` is spelt in several ways, and is known by a quote and its suffix.
        if let Some((_, suffix)) = name.rsplit_once('"') {
            let named = self.named(def);
            self.export_as(
                &self.namespace_path(),
                &format!("\"{}", suffix.trim()),
                space,
                named,
            );
        }
        if name == "operator()" {
            let named = self.named(def);
            self.unnamed_members.push("__call__", Space::VALUE, named);
        }
        def
    }

    /// Reads its signature, and its body if it has one.
    pub(super) fn read_function(
        &mut self,
        def: DefId,
        node: Node<'t>,
        declarator: &Declarator<'t>,
    ) {
        let (Some(name), Some(function)) = (declarator.name, declarator.function()) else {
            return;
        };
        let path = Path::of(name);
        let type_params = std::mem::take(&mut self.type_params);
        let outer_this = self.this;
        let outer_owner = self.out.own(def);
        let mut signature = self.in_block(|this| {
            if let Some(class) = path.qualifier_names().last() {
                let owner = this.open_qualifiers(&path);
                this.this = this.out.add(Expr::This(owner));
                this.define_away(def, owner, class);
            }
            this.type_args(path.type_args);
            this.in_block(|this| {
                if is_const(function) && node.field("body").is_some() {
                    this.this = this.constant(this.this);
                    this.out.open(this.this);
                }
                this.signature_and_body(node, declarator, function)
            })
        });
        self.out.owner = outer_owner;
        self.this = outer_this;
        signature.type_params = type_params;
        let value = self.out.function(signature);
        let declared = self.out.def(def);
        declared.value = value;
        declared.receiver = receiver_of(function);
        declared.is_virtual = has_word(node, "virtual") || function.has("virtual_specifier");
    }

    fn signature_and_body(
        &mut self,
        node: Node<'t>,
        declarator: &Declarator<'t>,
        function: Node<'t>,
    ) -> Signature {
        let base = self.type_in(node);
        let mut layers = &declarator.layers[..declarator.layers.len() - 1];
        // `a->b` goes on through the pointer that this operator gives.
        if let [rest @ .., Layer::Pointer] = layers
            && declarator
                .name
                .is_some_and(|name| name.text().ends_with("->"))
        {
            layers = rest;
        }
        let written = self.wrapped(base, layers);
        let mut signature = self.parameters(function);
        let trailing = function.child("trailing_return_type");
        signature.returns = trailing.map_or(written, |written| self.type_of(written));
        signature.is_abstract = node.field("body").is_none();
        let returned = self.body(node);
        if is_deduced(node) && trailing.is_none() {
            signature.returns = self.out.inferred(returned);
        }
        signature
    }

    /// Gives the values that it returns.
    fn body(&mut self, function: Node<'t>) -> Vec<ExprId> {
        let outer = std::mem::take(&mut self.returns);
        self.held_by(Holder::Function, |this| {
            for child in function.children() {
                let is_code = matches!(
                    child.kind(),
                    "field_initializer_list" | "try_statement" | "declaration" | "ERROR"
                );
                if is_code || child.field_name() == "body" {
                    this.visit(child);
                }
            }
        });
        self.catch_up(function.end());
        std::mem::replace(&mut self.returns, outer)
    }

    /// Brings the classes and namespaces that a definition is named with into scope, and gives the
    /// innermost.
    pub(super) fn open_qualifiers(&mut self, path: &Path<'t>) -> ExprId {
        let mut opened = Vec::new();
        for named in self.qualifiers(path) {
            opened.push(self.out.instance(named));
        }
        for &owner in opened.iter().rev() {
            self.out.open(owner);
        }
        opened.pop().unwrap_or(UNKNOWN)
    }

    pub(super) fn lambda(&mut self, node: Node<'t>) -> ExprId {
        self.in_block(|this| {
            for capture in node.items("captures") {
                match capture.field("left") {
                    Some(name) => {
                        let value = this.value_of(capture.field("right"));
                        let value = this.out.inferred([value]);
                        this.out
                            .variable(name.text(), value, capture.end(), Typing::Fixed);
                    }
                    None => this.visit(capture),
                }
            }
            this.template_params(node.field("template_parameters"));
            let head = node.field("declarator");
            let mut signature = head.map(|head| this.parameters(head)).unwrap_or_default();
            let returned = this.body(node);
            signature.returns = match head.and_then(|head| head.child("trailing_return_type")) {
                Some(written) => this.type_of(written),
                None => this.out.inferred(returned),
            };
            this.out.function(signature)
        })
    }

    /// `TEST(Pool, Grows) { … }` is a function that is named after its macro.
    fn macro_with_body(&mut self, node: Node<'t>, name: Node<'t>, function: Node<'t>) {
        let word = name.text();
        let def = self.out.define(
            word,
            Kind::Function,
            Space::METHOD,
            node,
            node.field("body"),
        );
        let has_fixture = FIXTURE_MACROS.contains(&word);
        self.out.def(def).is_test = has_fixture || TEST_MACROS.contains(&word);
        let outer_this = self.this;
        let outer_owner = self.out.own(def);
        let named = self.out.name(name, Space::METHOD);
        self.out.reference(named, name);
        self.in_block(|this| {
            if has_fixture && let Some(fixture) = parameter_nodes(function).next() {
                this.this = this.type_in(fixture);
                this.out.open(this.this);
            }
            this.body(node);
        });
        self.out.owner = outer_owner;
        self.this = outer_this;
    }
}

fn receiver_of(function: Node) -> Receiver {
    if function
        .child("ref_qualifier")
        .is_some_and(|mark| mark.text() == "&&")
    {
        Receiver::Temporary
    } else if is_const(function) {
        Receiver::Constant
    } else {
        Receiver::Any
    }
}

/// A conversion is named by all before its parameters.
fn function_name<'t>(name: Node<'t>) -> &'t str {
    if !name.is("operator_cast") {
        return name.text();
    }
    name.text().split('(').next().unwrap_or_default().trim_end()
}
