//! Python. This file holds statements and assignments.

mod annotations;
mod definitions;
mod expressions;
mod imports;

use sliver_model::{DefId, Expr, ExprId, Facts, Kind, NOTHING, Space, UNKNOWN};

use sliver_model::pattern;
use sliver_syntax::{AssignedField, Builder, Grammar, Node};

static GRAMMAR: Grammar = Grammar::with_openers(
    || tree_sitter_python::LANGUAGE.into(),
    &["def ", "async def ", "class "],
);

pub fn extract(text: &str) -> Facts {
    let mut tree = GRAMMAR.parse(text, text.as_bytes());
    if tree.problem.is_some()
        && let Some(source) = without_type_defaults(text)
    {
        tree = GRAMMAR.parse(text, &source);
    }
    let mut python = Python {
        out: Builder::new(text),
        frame: Frame::default(),
        assigned: Vec::new(),
    };
    python.visit_children(tree.root());
    let Python {
        mut out, assigned, ..
    } = python;
    out.define_assigned_fields(assigned, true);
    out.interface.exports = out.scope_as_record();
    out.problem = tree.problem.clone();
    out.finish()
}

/// The grammar rejects `class Box[T = int]`, but reads it as a bound once the `=` is a colon.
fn without_type_defaults(text: &str) -> Option<Vec<u8>> {
    let mut source = Vec::from(text);
    for params in pattern!(
        r"(?m)^[ \t]*(?:class|def|async def|type) [^\s(\[]+\[(?:[^\[\]\n]|\[[^\]\n]*\])*\]"
    )
    .find_iter(text)
    {
        source[params.range()]
            .iter_mut()
            .filter(|byte| **byte == b'=')
            .for_each(|byte| *byte = b':');
    }
    (source != text.as_bytes()).then_some(source)
}

struct Python<'t> {
    out: Builder,
    frame: Frame<'t>,
    assigned: Vec<AssignedField<'t>>,
}

/// The module, class body or function being read.
#[derive(Default)]
struct Frame<'t> {
    /// The nearest class around it.
    class: Option<DefId>,
    is_function: bool,
    /// The name of the parameter that holds the instance.
    receiver: &'t str,
    returns: Vec<ExprId>,
    yields: Vec<ExprId>,
    /// Names declared `global` or `nonlocal`.
    outer_names: Vec<&'t str>,
}

impl<'t> Python<'t> {
    fn visit_children(&mut self, node: Node<'t>) {
        node.children().for_each(|child| self.visit(child));
    }

    fn visit(&mut self, node: Node<'t>) {
        match node.kind() {
            "import_statement" => self.import(node),
            "import_from_statement" => self.import_from(node),
            "future_import_statement" => {}
            "decorated_definition" => node
                .fields("definition")
                .for_each(|definition| self.visit(definition)),
            "function_definition" => self.function(node),
            "class_definition" => self.class(node),
            "type_alias_statement" => self.type_alias(node),
            "global_statement" | "nonlocal_statement" => self
                .frame
                .outer_names
                .extend(node.children().map(Node::text)),
            "return_statement" => {
                let value = node.first().map_or(NOTHING, |value| self.value(value));
                self.frame.returns.push(value);
            }
            "for_statement" | "for_in_clause" => {
                let items = self.value_of(node, "right");
                let item = self.element(items);
                node.fields("left")
                    .for_each(|left| self.assign(left, item, None, left));
                node.fields("body")
                    .chain(node.fields("alternative"))
                    .for_each(|body| self.visit(body));
            }
            "if_statement" | "elif_clause" => {
                if let (Some(condition), Some(then)) =
                    (node.field("condition"), node.field("consequence"))
                {
                    self.narrow(condition, true, condition.start(), then.end());
                    let leaves = then.children().last().is_some_and(|last| {
                        matches!(
                            last.kind(),
                            "return_statement" | "raise_statement" | "continue_statement"
                        )
                    });
                    self.narrow(
                        condition,
                        false,
                        then.end(),
                        if leaves {
                            node.parent().end()
                        } else {
                            node.end()
                        },
                    );
                }
                self.visit_children(node);
            }
            "assert_statement" => {
                node.first().into_iter().for_each(|condition| {
                    self.narrow(condition, true, node.end(), node.parent().end())
                });
                self.visit_children(node);
            }
            "case_pattern" => self.case_pattern(node),
            "block" | "expression_statement" | "ERROR" => self.visit_children(node),
            _ => _ = self.value(node),
        }
    }

    fn narrow(&mut self, condition: Node<'t>, holds: bool, from: u32, until: u32) {
        match condition.kind() {
            "not_operator" => condition
                .children()
                .for_each(|inner| self.narrow(inner, !holds, from, until)),
            "parenthesized_expression" => condition
                .children()
                .for_each(|inner| self.narrow(inner, holds, from, until)),
            "boolean_operator" if holds == condition.has("and") => condition
                .children()
                .for_each(|inner| self.narrow(inner, holds, from, until)),
            "call" if holds && condition.field_text("function") == "isinstance" => {
                if let [subject, class] = condition.items("arguments").collect::<Vec<_>>()[..]
                    && subject.is("identifier")
                {
                    let narrower = self.annotation_text(
                        class
                            .text()
                            .trim_matches(['(', ')'])
                            .replace(',', "|")
                            .as_str(),
                        class,
                        false,
                    );
                    let wider = self.out.name(subject, Space::VALUE);
                    let value = self.out.either([narrower, wider]);
                    self.out.narrow(
                        subject.text(),
                        value,
                        if until > condition.end() {
                            from.max(condition.end())
                        } else {
                            from
                        },
                        until,
                    );
                }
            }
            _ => {}
        }
    }

    fn case_pattern(&mut self, pattern: Node<'t>) {
        for name in pattern
            .descendants()
            .filter(|node| matches!(node.kind(), "dotted_name" | "splat_pattern"))
        {
            if name.parent().is("class_pattern") || name.children().count() > 1 {
                self.annotation(name);
            } else if let Some(captured) = name.first() {
                self.out.variable(
                    captured.text(),
                    UNKNOWN,
                    captured.start(),
                    sliver_syntax::Typing::Open,
                );
            }
        }
    }

    /// Binds `target`, which is a name, an attribute or a tuple of them. `statement` is the whole assignment.
    fn assign(
        &mut self,
        target: Node<'t>,
        value: ExprId,
        written: Option<ExprId>,
        statement: Node<'t>,
    ) {
        let name = target.text();
        match target.kind() {
            "identifier"
                if self.frame.outer_names.contains(&name)
                    || self.out.is_bound_here(name) && written.is_none() =>
            {
                let around = std::iter::successors(Some(statement), |node| Some(node.parent()))
                    .find(|node| matches!(node.kind(), "block" | "for_statement" | "root"));
                self.out
                    .reassign(name, value, statement.end(), around.map_or(0, Node::end));
            }
            "identifier" if !self.frame.is_function && statement.is("assignment") => {
                let def = self.variable_symbol(name, statement);
                self.out.def(def).value = written.unwrap_or(value);
                self.out.bind_def(def);
            }
            "identifier" => {
                let value = self.out.either(written.into_iter().chain([value]));
                self.out.variable(
                    name,
                    value,
                    statement.end(),
                    sliver_syntax::Typing::fixed_if(written.is_some()),
                );
            }
            "attribute"
                if let Some(class) = self.frame.class
                    && target.field_text("object") == self.frame.receiver =>
            {
                self.value(target);
                self.assigned.push(AssignedField {
                    class,
                    name: target.field_text("attribute"),
                    node: statement,
                    value,
                    written,
                });
            }
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => {
                for (item, index) in target.children().zip(0..) {
                    let value = self.out.add(Expr::Nth(value, index));
                    self.assign(item, value, None, statement);
                }
            }
            "list_splat_pattern" => target
                .children()
                .for_each(|rest| self.assign(rest, UNKNOWN, None, statement)),
            "as_pattern_target" | "parenthesized_expression" => target
                .children()
                .for_each(|inner| self.assign(inner, value, None, statement)),
            _ => _ = self.value(target),
        }
    }

    fn variable_symbol(&mut self, name: &str, statement: Node<'t>) -> DefId {
        let kind = match self.frame.class {
            Some(_) => Kind::Field,
            None if name.contains(char::is_lowercase) => Kind::Variable,
            None => Kind::Constant,
        };
        let long_value = statement
            .field("right")
            .filter(|value| value.lines().count() > 1);
        let body = long_value.map(|value| value.field("arguments").unwrap_or(value));
        self.out
            .define(name, kind, Space::ANY, statement.parent(), body)
    }

    fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let Some(left) = node.field("left") else {
            return UNKNOWN;
        };
        if left.text() == "__all__" {
            let names = node
                .descendants()
                .filter(|inner| inner.is("string_content"))
                .map(|name| name.text().into());
            self.out
                .interface
                .star_names
                .get_or_insert_default()
                .extend(names);
        }
        if self.type_variable(left, node) {
            return UNKNOWN;
        }
        // A symbol owns the sites in its value, but its name is not in scope until after it.
        let is_symbol = left.is("identifier")
            && node.is("assignment")
            && !self.frame.is_function
            && !self.out.is_bound_here(left.text());
        let def = is_symbol.then(|| self.variable_symbol(left.text(), node));
        let outer = self.out.owner;
        self.out.owner = def.or(outer);
        let written = node
            .field("type")
            .filter(|written| !matches!(written.text(), "Final" | "TypeAlias"))
            .map(|written| self.annotation(written));
        let value = node
            .field("right")
            .map_or(NOTHING, |value| self.value(value));
        self.out.owner = outer;
        match def {
            Some(def) => {
                self.out.def(def).value = written.unwrap_or(value);
                let named = self.out.shared(Expr::Def(def));
                self.out.bind_from(left.text(), named, node.end());
            }
            None if node.is("assignment") => self.assign(left, value, written, node),
            None => _ = self.value(left),
        }
        value
    }
}
