//! Written types. The value of a type is an instance of it.

use sliver_model::{Expr, ExprId, Kind, NOTHING, Record, Space, UNKNOWN};
use sliver_syntax::{Node, ScopeKind};

use super::{Script, jsdoc::JsDoc, members::Body, narrowing::GUARDED, nodes::statement_of};

impl<'t> Script<'t> {
    pub(super) fn type_of(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "type_identifier"
            | "nested_type_identifier"
            | "member_expression"
            | "call_expression" => {
                let name = self.type_name(node);
                self.out.instance(name)
            }
            "generic_type" => self.generic_type(node),
            "predefined_type" | "literal_type" => self.predefined_type(node.text()),
            "template_literal_type" => {
                self.types_in(node);
                self.string_type()
            }
            "this_type" => self.this_type(),
            "array_type" => {
                let item = self.types_in(node);
                self.out.builtin("Array", item)
            }
            "tuple_type" => self.tuple_type(node),
            "function_type" => self.function_type(node),
            "constructor_type" => {
                let constructor = self.function_type(node);
                self.record_of("__new__", constructor)
            }
            "type_predicate" => {
                self.out.explain(node.field_text("name"));
                let guarded = self.type_in_field(node, "type");
                self.record_of(GUARDED, guarded)
            }
            "object_type" => self
                .mapped_type(node)
                .unwrap_or_else(|| self.object_type(node)),
            "type_query" => self.type_query(node),
            // Only `asserts name` puts the name of a parameter among types.
            "identifier" => {
                self.out.explain(node.text());
                UNKNOWN
            }
            "lookup_type" => self.lookup_type(node),
            "infer_type" | "mapped_type_clause" => {
                self.type_variable(node);
                UNKNOWN
            }
            "conditional_type" => self.conditional_type(node),
            "index_type_query" | "asserts_annotation" => {
                self.types_in(node);
                UNKNOWN
            }
            "intersection_type" => self.intersection_type(node),
            // A union, or a wrapper around one type.
            _ => {
                let types = self.types_in(node);
                self.out.either(types)
            }
        }
    }

    /// Only our declarations of libraries write it in a static method, where it is an instance too.
    fn this_type(&mut self) -> ExprId {
        match *self.out.interface.expr(self.frame.receiver.this) {
            Expr::Def(class) => self.out.this(class),
            _ => self.frame.receiver.this,
        }
    }

    /// The annotation, or in JavaScript the `@type` above `documented`.
    pub(super) fn written_type(
        &mut self,
        annotation: Option<Node<'t>>,
        documented: Node<'t>,
    ) -> Option<ExprId> {
        if let Some(annotation) = annotation {
            return Some(self.type_of(annotation));
        }
        let text = self.jsdoc_above(documented).type_of("type")?;
        Some(self.jsdoc_type(text, documented))
    }

    pub(super) fn type_in_field(&mut self, node: Node<'t>, field: &'static str) -> ExprId {
        node.field(field)
            .map_or(UNKNOWN, |written| self.type_of(written))
    }

    fn types_in(&mut self, node: Node<'t>) -> Vec<ExprId> {
        node.children().map(|inner| self.type_of(inner)).collect()
    }

    pub(super) fn type_args(&mut self, node: Node<'t>) -> Vec<ExprId> {
        match node.field("type_arguments") {
            Some(list) => self.types_in(list),
            None => Vec::new(),
        }
    }

    /// A type that is a keyword or a literal.
    pub(super) fn predefined_type(&mut self, text: &str) -> ExprId {
        match text {
            "any" | "unknown" | "object" => UNKNOWN,
            "null" | "undefined" | "void" | "never" => NOTHING,
            _ if text == "string" || text.starts_with(['"', '\'', '`']) => self.string_type(),
            _ => self.primitive_type(),
        }
    }

    pub(super) fn string_type(&mut self) -> ExprId {
        self.out.builtin("String", Vec::new())
    }

    /// The type of numbers, booleans and all else that can hold none of the project's values.
    pub(super) fn primitive_type(&mut self) -> ExprId {
        self.out.builtin("Primitive", Vec::new())
    }

    /// Reads a function type, or a signature that is no symbol.
    pub(super) fn function_type(&mut self, node: Node<'t>) -> ExprId {
        self.function(node, node, self.frame.receiver, UNKNOWN)
    }

    fn record_of(&mut self, name: &str, value: ExprId) -> ExprId {
        let mut record = Record::default();
        record.push(name, Space::VALUE, value);
        self.out.record(record)
    }

    /// Reads `Name`, `Namespace.Name` or `import("…").Name`.
    pub(super) fn type_name(&mut self, node: Node<'t>) -> ExprId {
        if let Some(module) = self.module_in_type(node) {
            return module;
        }
        let mut parts = node.children();
        let (Some(qualifier), Some(last)) = (parts.next(), parts.next()) else {
            let name = self.out.name(node, Space::TYPE);
            return self.out.reference(name, node);
        };
        let qualifier = self.type_name(qualifier);
        let member = self.out.member(qualifier, last.text(), Space::TYPE);
        self.out.reference(member, last)
    }

    /// Reads `import("…")`: either the grammar's own call, or an identifier that `repair` made.
    fn module_in_type(&mut self, node: Node<'t>) -> Option<ExprId> {
        let argument = node.text().strip_prefix("import(")?.strip_suffix(')')?;
        self.out.explain(node.text());
        Some(self.module_named(argument.trim_matches(['"', '\'']), node.line()))
    }

    /// Reads `typeof value`.
    fn type_query(&mut self, node: Node<'t>) -> ExprId {
        let Some(operand) = node.first() else {
            return UNKNOWN;
        };
        self.module_in_type(operand)
            .unwrap_or_else(|| self.value(operand))
    }

    fn generic_type(&mut self, node: Node<'t>) -> ExprId {
        let Some(written) = node.field("name") else {
            return UNKNOWN;
        };
        let name = self.type_name(written);
        let args = self.type_args(node);
        self.applied_type(written.text(), name, args)
    }

    fn tuple_type(&mut self, node: Node<'t>) -> ExprId {
        let mut items = Vec::new();
        for item in node.children() {
            if let Some(labelled) = item.field("type") {
                self.out
                    .explain(item.field_text("name").trim_start_matches('.'));
                items.push(self.type_of(labelled));
            } else {
                items.push(self.type_of(item));
            }
        }
        self.out.add(Expr::Tuple(items))
    }

    /// Declares the `T` of `infer T` or of `[T in Keys]`. What it stands for is not worked out.
    fn type_variable(&mut self, node: Node<'t>) {
        let mut parts = node.children();
        if let Some(name) = parts.next() {
            self.out.explain(name.text());
            self.out.bind(name.text(), Space::TYPE, UNKNOWN);
        }
        for constraint in parts {
            self.type_of(constraint);
        }
    }

    /// Which branch holds is not worked out, so the type is known only if the other is `never` or
    /// the like.
    fn conditional_type(&mut self, node: Node<'t>) -> ExprId {
        self.out.enter(ScopeKind::Hoisted);
        let types = self.types_in(node);
        self.out.leave();
        match types[..] {
            [_, _, only, NOTHING] | [_, _, NOTHING, only] => self.out.inferred([only]),
            _ => UNKNOWN,
        }
    }

    /// The members of a type that an alias names are symbols. Those of other literals are not.
    fn object_type(&mut self, node: Node<'t>) -> ExprId {
        let has_symbols = is_named_by_alias(node);
        let mut body = Body::default();
        self.out.enter(ScopeKind::Hoisted);
        for member in node.children() {
            if let Some(clause) = member.child("mapped_type_clause") {
                self.type_variable(clause);
            }
            match member.field("name") {
                Some(name) if !member.is("index_signature") => {
                    if !has_symbols {
                        self.anonymous_member(member, name, &mut body.record);
                    } else if let Some(def) = self.member(member, &mut body) {
                        let value = self.symbol(def);
                        body.record.push(name.unquoted(), Space::VALUE, value);
                    }
                }
                _ => self.unnamed_member(member, &mut body.record),
            }
        }
        self.out.leave();
        self.out.record(body.record)
    }

    fn anonymous_member(&mut self, member: Node<'t>, name: Node<'t>, record: &mut Record) {
        self.member_name(name);
        if member.is("method_signature") {
            let function = self.function_type(member);
            self.add_overload(record, name.unquoted(), function);
        } else {
            let written = self.type_in_field(member, "type");
            let value = self.out.add(Expr::Local(written));
            record.push(name.unquoted(), Space::VALUE, value);
        }
    }

    /// Declares the type parameters that are written on `node`, or as `@template` in its JSDoc.
    pub(super) fn type_params(&mut self, node: Node<'t>, doc: &JsDoc<'t>) -> Vec<ExprId> {
        let mut params = Vec::new();
        for written in node.items("type_parameters") {
            params.push(self.out.type_param(written.field_text("name")));
        }
        for (&param, written) in params.iter().zip(node.items("type_parameters")) {
            // A default says as much about the parameter's members as a constraint does.
            for bound in written.fields("constraint").chain(written.fields("value")) {
                let bound = self.type_of(bound);
                self.out.add_bound(param, bound);
            }
        }
        params.extend(self.templates(doc, node));
        params
    }

    pub(super) fn type_alias(&mut self, node: Node<'t>) {
        let name = node.field_text("name");
        let body = node.field("value").filter(|value| value.is("object_type"));
        let def = self
            .out
            .define(name, Kind::Type, Space::TYPE, statement_of(node), body);
        self.bind_declaration(def);
        let outer = self.out.own(def);
        self.out.enter(ScopeKind::Hoisted);
        self.out.def(def).type_params = self.type_params(node, &JsDoc::default());
        self.out.def(def).value = self.type_in_field(node, "value");
        self.out.leave();
        self.out.owner = outer;
    }
}

/// Whether an object type is the value of `type Name = …`, or one of its alternatives.
fn is_named_by_alias(node: Node) -> bool {
    let parent = node.parent();
    match parent.kind() {
        "union_type" | "intersection_type" | "parenthesized_type" => is_named_by_alias(parent),
        kind => kind == "type_alias_declaration",
    }
}
