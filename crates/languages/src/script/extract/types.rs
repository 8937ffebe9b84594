//! Written types. A type's value is an instance of it.

use sliver_model::{Expr, ExprId, Kind, NOTHING, Record, Space, UNKNOWN};

use super::{Script, jsdoc::JsDoc, statement_of};
use sliver_syntax::{Node, ScopeKind};

/// The member of a type guard's result that holds the type it guards for.
pub const GUARDED: &str = "__guarded__";

impl<'t> Script<'t> {
    /// The annotation, or in JavaScript the `@type` above `documented`.
    pub(super) fn written_type(
        &mut self,
        annotation: Option<Node<'t>>,
        documented: Node<'t>,
    ) -> Option<ExprId> {
        match annotation {
            Some(annotation) => Some(self.type_of(annotation)),
            None if self.is_javascript => JsDoc::above(documented)
                .type_of("type")
                .map(|text| self.jsdoc_type(text, documented)),
            None => None,
        }
    }

    pub(super) fn type_of(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "type_identifier" | "nested_type_identifier" => {
                let name = self.type_name(node);
                self.out.instance(name)
            }
            "generic_type" => self.generic_type(node),
            "predefined_type" | "literal_type" | "template_literal_type" => {
                self.primitive(node.text())
            }
            "this_type" => self.frame.receiver.this,
            "array_type" => {
                let item = self.types_in(node);
                self.out.builtin("Array", item)
            }
            "tuple_type" => {
                let items = node
                    .children()
                    .map(|item| self.type_of(item.field("type").unwrap_or(item)))
                    .collect();
                self.out.add(Expr::Tuple(items))
            }
            "function_type" => self.function(node, node, self.frame.receiver, UNKNOWN),
            "constructor_type" => {
                let constructor = self.function(node, node, self.frame.receiver, UNKNOWN);
                self.record_of("__new__", constructor)
            }
            "type_predicate" => {
                let guarded = node
                    .field("type")
                    .map_or(UNKNOWN, |guarded| self.type_of(guarded));
                self.record_of(GUARDED, guarded)
            }
            "object_type" => self.object_type(node),
            "type_query" => node.first().map_or(UNKNOWN, |value| self.value(value)),
            "member_expression" | "call_expression" => {
                let name = self.type_name(node);
                self.out.instance(name)
            }
            "lookup_type" => match (&self.types_in(node)[..], node.children().last()) {
                (&[of, _], Some(key)) if key.is("literal_type") => {
                    self.out.member(of, key.unquoted(), Space::VALUE)
                }
                (&[of, _], _) => self.out.through(of, &["__getitem__"]),
                _ => UNKNOWN,
            },
            "infer_type" | "mapped_type_clause" => {
                node.first()
                    .into_iter()
                    .for_each(|name| self.out.bind(name.text(), Space::TYPE, UNKNOWN));
                node.children()
                    .skip(1)
                    .for_each(|inner| _ = self.type_of(inner));
                UNKNOWN
            }
            "conditional_type" => {
                self.out.enter(ScopeKind::Hoisted);
                let types = self.types_in(node);
                self.out.leave();
                // Which branch holds is not worked out, so the type is known only if the other is `never` or the like.
                match types[..] {
                    [_, _, only, NOTHING] | [_, _, NOTHING, only] => self.out.inferred([only]),
                    _ => UNKNOWN,
                }
            }
            "index_type_query" | "asserts_annotation" => {
                self.types_in(node);
                UNKNOWN
            }
            _ => {
                let types = self.types_in(node);
                self.out.either(types)
            }
        }
    }

    fn types_in(&mut self, node: Node<'t>) -> Vec<ExprId> {
        node.children().map(|inner| self.type_of(inner)).collect()
    }

    pub(super) fn type_args(&mut self, node: Node<'t>) -> Vec<ExprId> {
        node.field("type_arguments")
            .map_or_else(Vec::new, |args| self.types_in(args))
    }

    pub(super) fn primitive(&mut self, name: &str) -> ExprId {
        match name {
            "any" | "unknown" | "object" => UNKNOWN,
            "null" | "undefined" | "void" | "never" => NOTHING,
            _ if name == "string" || name.starts_with(['"', '\'', '`']) => {
                self.out.builtin("String", Vec::new())
            }
            _ => self.out.builtin("Primitive", Vec::new()),
        }
    }

    fn record_of(&mut self, name: &str, value: ExprId) -> ExprId {
        let mut record = Record::default();
        record.push(name, Space::VALUE, value);
        self.out.record(record)
    }

    pub(super) fn type_name(&mut self, node: Node<'t>) -> ExprId {
        let name = match node.children().collect::<Vec<_>>()[..] {
            // Either the grammar's own call, or one that `repair` turned into an identifier.
            _ if node.text().starts_with("import(") && node.text().ends_with(')') => {
                return self.module_named(
                    node.text()[6..].trim_matches(['(', ')', '"', '\'']),
                    node.line(),
                );
            }
            [qualifier, name] => {
                let qualifier = self.type_name(qualifier);
                self.out.member(qualifier, name.text(), Space::TYPE)
            }
            _ => self.out.name(node, Space::TYPE),
        };
        self.out.reference(name, node)
    }

    fn generic_type(&mut self, node: Node<'t>) -> ExprId {
        let Some(written) = node.field("name") else {
            return UNKNOWN;
        };
        let name = self.type_name(written);
        let args = self.type_args(node);
        match (written.text(), &args[..]) {
            ("ReturnType", &[function]) => self.out.call(function),
            ("InstanceType", &[class]) => self.out.instance(class),
            ("Awaited", &[promise]) => self.out.awaited(promise),
            _ => self.out.add(Expr::Type(name, args)),
        }
    }

    /// The members of a type that an alias names are symbols. Those of other literals are not.
    fn object_type(&mut self, node: Node<'t>) -> ExprId {
        let mut holder = node.parent();
        while matches!(
            holder.kind(),
            "union_type" | "intersection_type" | "parenthesized_type"
        ) {
            holder = holder.parent();
        }
        let (mut record, mut defined) = (Record::default(), Vec::new());
        self.out.enter(ScopeKind::Hoisted);
        for member in node.children() {
            member
                .child("mapped_type_clause")
                .into_iter()
                .for_each(|clause| _ = self.type_of(clause));
            let Some(name) = member
                .field("name")
                .filter(|_| !member.is("index_signature"))
            else {
                self.unnamed_member(member, &mut record);
                continue;
            };
            let value = if holder.is("type_alias_declaration") {
                self.member(member, &mut record, &mut defined)
                    .map_or(UNKNOWN, |def| self.out.shared(Expr::Def(def)))
            } else if member.is("method_signature") {
                self.function(member, member, self.frame.receiver, UNKNOWN)
            } else {
                let written = member
                    .field("type")
                    .map_or(UNKNOWN, |written| self.type_of(written));
                self.out.add(Expr::Local(written))
            };
            record.push(name.unquoted(), Space::VALUE, value);
        }
        self.out.leave();
        self.out.record(record)
    }

    pub(super) fn type_params(&mut self, node: Node<'t>) -> Vec<ExprId> {
        let params: Vec<_> = node
            .items("type_parameters")
            .map(|param| self.out.type_param(param.field_text("name")))
            .collect();
        for (&param, declared) in params.iter().zip(node.items("type_parameters")) {
            for written in declared
                .fields("constraint")
                .chain(declared.fields("value"))
            {
                let bound = self.type_of(written);
                self.out.add_bound(param, bound);
            }
        }
        params
    }

    pub(super) fn type_alias(&mut self, node: Node<'t>) {
        let value = node.field("value");
        let def = self.out.define(
            node.field_text("name"),
            Kind::Type,
            Space::TYPE,
            statement_of(node),
            value.filter(|value| value.is("object_type")),
        );
        self.bind_declaration(def);
        let outer = self.out.own(def);
        self.out.enter(ScopeKind::Hoisted);
        self.out.def(def).type_params = self.type_params(node);
        self.out.def(def).value = value.map_or(UNKNOWN, |value| self.type_of(value));
        self.out.leave();
        self.out.owner = outer;
    }
}
