//! Types that are computed from others: lookups, mapped types and the standard operators.

use sliver_model::{Expr, ExprId, Param, Record, Signature, Space, UNKNOWN};
use sliver_syntax::{Node, ScopeKind};

use super::Script;

/// `Parameters<F>` is followed for this many of a function's parameters.
const PARAMETER_COUNT: usize = 6;

/// The `T[K]` of the mapped type `{ [K in keyof T]: … }` that is being read.
#[derive(Clone, Copy)]
pub struct MappedItem<'t> {
    source: &'t str,
    key: &'t str,
    value: ExprId,
}

impl<'t> Script<'t> {
    /// The type `written<args>`, where `name` is what `written` means.
    pub(super) fn applied_type(
        &mut self,
        written: &str,
        name: ExprId,
        args: Vec<ExprId>,
    ) -> ExprId {
        // Their libraries make these from conditional types, which our declarations cannot.
        match (written.trim_start_matches("React."), &args[..]) {
            ("ReturnType", &[function]) => self.out.call(function),
            ("InstanceType", &[class]) => self.out.instance(class),
            ("Awaited", &[promise]) => self.out.awaited(promise),
            ("Parameters" | "ConstructorParameters", &[function]) => {
                let params = (0..PARAMETER_COUNT).map(|index| self.out.param_of(function, index));
                let params = params.collect();
                self.out.add(Expr::Tuple(params))
            }
            (
                "ComponentProps" | "ComponentPropsWithRef" | "ComponentPropsWithoutRef",
                &[component],
            ) => self.out.param_of(component, 0),
            ("ContextType", &[context]) => {
                let props = self.out.param_of(context, 0);
                self.out.member(props, "value", Space::VALUE)
            }
            _ => self.out.add(Expr::Type(name, args)),
        }
    }

    /// Reads `A & B`. An `Omit` keeps all its members here, so it goes after what replaces them.
    pub(super) fn intersection_type(&mut self, node: Node<'t>) -> ExprId {
        let mut parts = Vec::new();
        let mut with_omissions = Vec::new();
        for part in node.children() {
            let value = self.type_of(part);
            if part.text().starts_with("Omit<") {
                with_omissions.push(value);
            } else {
                parts.push(value);
            }
        }
        parts.extend(with_omissions);
        self.out.both(parts)
    }

    /// Reads `T["name"]`, `T[0]` or `T[K]`.
    pub(super) fn lookup_type(&mut self, node: Node<'t>) -> ExprId {
        let mut parts = node.children();
        let (Some(written), Some(key)) = (parts.next(), parts.next()) else {
            return UNKNOWN;
        };
        let object = self.type_of(written);
        self.type_of(key);
        if let Some(item) = self.mapped_item
            && (item.source, item.key) == (written.text(), key.text())
        {
            return item.value;
        }
        if let Ok(position) = key.text().parse() {
            return self.out.add(Expr::Nth(object, position));
        }
        if key.is("literal_type") {
            self.read_member(object, key)
        } else {
            self.out.through(object, &["__getitem__"])
        }
    }

    /// Reads an object type, if it is `{ [K in keyof T]: … }`. Such a type has the members of `T`.
    pub(super) fn mapped_type(&mut self, node: Node<'t>) -> Option<ExprId> {
        let signature = node.child("index_signature")?;
        let clause = signature.child("mapped_type_clause")?;
        let keys = clause.field("type")?;
        if !keys.is("index_type_query") {
            return None;
        }
        let written = keys.first()?;
        let key = clause.field_text("name");
        self.out.enter(ScopeKind::Hoisted);
        self.out.explain(key);
        self.out.bind(key, Space::TYPE, UNKNOWN);
        let source = self.type_of(written);
        self.type_in_field(clause, "alias");
        let item = self.out.add(Expr::TypeParam {
            name: key.into(),
            bound: UNKNOWN,
        });
        let outer = self.mapped_item.replace(MappedItem {
            source: written.text(),
            key,
            value: item,
        });
        let mapped = self.type_in_field(signature, "type");
        self.mapped_item = outer;
        self.out.leave();
        // Keys that are renamed by a template are other members than those of the source.
        if clause.field_text("alias").contains('`') {
            return Some(UNKNOWN);
        }
        if mapped == item {
            return Some(source);
        }
        Some(self.mapping(source, item, mapped))
    }

    /// The record by which the resolver knows a mapped type.
    fn mapping(&mut self, source: ExprId, item: ExprId, mapped: ExprId) -> ExprId {
        let param = Param {
            name: "".into(),
            value: item,
            is_optional: false,
        };
        let each = self.out.function(Signature {
            params: vec![param],
            returns: mapped,
            ..Signature::default()
        });
        let mut record = Record::default();
        record.push("__source__", Space::VALUE, source);
        record.push("__each__", Space::VALUE, each);
        self.out.record(record)
    }
}
