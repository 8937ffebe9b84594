//! Written types and type parameters.

use sliver_model::{Expr, ExprId, NOTHING, Record, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, name_of, word};

/// How the prelude writes the type of a member that gives its own receiver back.
const RECEIVER_TYPE: &str = "__this__";

impl Extractor {
    /// An instance of the type that `node` spells. A nullable type is taken for the plain one.
    pub(super) fn type_of(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "predefined_type" if node.text() == "void" => NOTHING,
            "predefined_type" => self.keyword_type(node.text()),
            "identifier" if node.text() == RECEIVER_TYPE => self.this,
            "identifier" if node.text() == "dynamic" => UNKNOWN,
            "identifier" if matches!(node.text(), "nint" | "nuint") => {
                self.keyword_type(node.text())
            }
            "identifier" | "generic_name" | "qualified_name" | "alias_qualified_name" => {
                let name = self.type_name(node);
                let args = self.type_args(node);
                self.out.add(Expr::Type(name, args))
            }
            "array_type" => {
                let item = self.type_in(node);
                self.visit_field(node, "rank");
                let is_grid = node.field_text("rank").contains(',');
                self.standard_type(if is_grid { "[,]" } else { "[]" }, item)
            }
            "nullable_type" | "pointer_type" | "ref_type" | "scoped_type" => self.type_in(node),
            "tuple_type" => {
                let mut items = Vec::new();
                for element in node.children() {
                    items.push((name_of(element), self.type_in(element)));
                }
                self.tuple(&items)
            }
            _ => UNKNOWN,
        }
    }

    /// The type in a declaration's `type` field. It is unknown for `var`.
    pub(super) fn type_in(&mut self, declaration: Node) -> ExprId {
        match declaration.field("type") {
            Some(written) => self.type_of(written),
            None => UNKNOWN,
        }
    }

    /// The type that a name stands for, with a site for each type on the way to it. The latest site
    /// is its own.
    pub(super) fn type_name(&mut self, node: Node) -> ExprId {
        let name = simple_name(node);
        let space = Space::TYPE.with_arity(type_arg_nodes(node).count());
        let class = self.type_spelled(node, word(name), space);
        self.out.reference(class, name)
    }

    /// What `node` would name if its last name were `spelling`.
    pub(super) fn type_spelled(&mut self, node: Node, spelling: &str, space: Space) -> ExprId {
        let outer = if let Some(qualifier) = node.field("qualifier") {
            let outer = self.type_name(qualifier);
            // Those of `Outer<T>.Inner` are only read for their sites.
            self.type_args(qualifier);
            outer
        } else if node.is("alias_qualified_name") {
            self.out.import("")
        } else {
            return self.out.name_at(spelling, space, node.start());
        };
        self.out.member(outer, spelling, space)
    }

    pub(super) fn type_args(&mut self, node: Node) -> Vec<ExprId> {
        type_arg_nodes(node).map(|arg| self.type_of(arg)).collect()
    }

    /// Declares all of them before it reads any constraint, as that may mention a later one.
    pub(super) fn type_params(&mut self, declaration: Node) -> Vec<ExprId> {
        let declared: Vec<_> = type_param_nodes(declaration).map(name_of).collect();
        let params: Vec<_> = declared
            .iter()
            .map(|name| self.out.type_param(name))
            .collect();
        if params.is_empty() {
            return params;
        }
        for clause in declaration.children() {
            let Some(name) = clause
                .first()
                .filter(|_| clause.is("type_parameter_constraints_clause"))
            else {
                continue;
            };
            self.out.explain(word(name));
            let position = declared.iter().position(|it| *it == word(name));
            for constraint in clause.children().skip(1) {
                let bound = self.type_in(constraint);
                if let Some(position) = position {
                    self.out.add_bound(params[position], bound);
                }
            }
        }
        params
    }

    pub(super) fn keyword_type(&mut self, keyword: &str) -> ExprId {
        self.out.builtin(keyword, Vec::new())
    }

    /// An instance of one of the prelude's types that have one parameter.
    pub(super) fn standard_type(&mut self, name: &str, arg: ExprId) -> ExprId {
        let space = Space::TYPE.with_arity(1);
        let class = self.out.shared(Expr::Global(name.into(), space));
        self.out.add(Expr::Type(class, vec![arg]))
    }

    /// A tuple has each item under its position, and under its name unless that is empty.
    pub(super) fn tuple(&mut self, items: &[(&str, ExprId)]) -> ExprId {
        let mut record = Record::default();
        for (index, &(name, value)) in items.iter().enumerate() {
            let value = self.out.add(Expr::Local(value));
            record.push(&item_name(index), Space::VALUE, value);
            if !name.is_empty() {
                record.push(name, Space::VALUE, value);
            }
        }
        self.out.record(record)
    }

    /// What deconstructing a value gives at a position.
    pub(super) fn item(&mut self, whole: ExprId, index: usize) -> ExprId {
        let item = self.out.member(whole, &item_name(index), Space::VALUE);
        // The variable holds the item, and is no use of a member.
        self.out.add(Expr::Typed {
            value: UNKNOWN,
            written: item,
        })
    }

    pub(super) fn element(&mut self, sequence: ExprId) -> ExprId {
        self.out.through(sequence, &["__element__"])
    }

    pub(super) fn awaited(&mut self, task: ExprId) -> ExprId {
        self.out.through(task, &["__awaited__"])
    }
}

pub(super) fn item_name(index: usize) -> String {
    format!("Item{}", index + 1)
}

/// The `List` of `System.Collections.Generic.List<T>`.
pub(super) fn simple_name(written: Node) -> Node {
    let last = written.field("name").unwrap_or(written);
    match last.first() {
        Some(name) if last.is("generic_name") => name,
        _ => last,
    }
}

/// The arguments of the last name. `Dictionary<,>` has its commas in their place.
pub(super) fn type_arg_nodes(written: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let last = written.field("name").unwrap_or(written);
    last.child("type_argument_list")
        .into_iter()
        .flat_map(|list| {
            let is_unbound = list.first().is_none();
            let places = list.tokens().skip(1).filter(move |_| is_unbound);
            list.children().chain(places)
        })
}

pub(super) fn type_param_nodes(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    declaration
        .child("type_parameter_list")
        .into_iter()
        .flat_map(Node::children)
}

pub(super) fn is_var(declaration: Node) -> bool {
    declaration.field_text("type").trim_end_matches('?') == "var"
}
