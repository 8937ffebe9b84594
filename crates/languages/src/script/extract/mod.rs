//! TypeScript and JavaScript. This file holds statements and variables; the modules below hold the rest.

mod classes;
mod component;
mod expressions;
mod functions;
mod jsdoc;
mod modules;
mod prototypes;
mod repair;
mod types;

pub use component::component;
use sliver_model::{DefId, Expr, ExprId, Facts, Kind, NOTHING, Space, UNKNOWN};

use sliver_syntax::{AssignedField, Builder, Grammar, Node, ScopeKind};

const OPENERS: &[&str] = &[
    "export ",
    "import ",
    "function ",
    "async function ",
    "class ",
    "abstract class ",
    "interface ",
    "const ",
    "type ",
    "declare ",
    "enum ",
    "namespace ",
];
static TYPESCRIPT: Grammar = Grammar::with_openers(
    || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    OPENERS,
);
static TSX: Grammar =
    Grammar::with_openers(|| tree_sitter_typescript::LANGUAGE_TSX.into(), OPENERS);
static JAVASCRIPT: Grammar =
    Grammar::with_openers(|| tree_sitter_javascript::LANGUAGE.into(), OPENERS);

const VALUE_AND_TYPE: Space = Space::VALUE.or(Space::TYPE);

pub fn typescript(text: &str) -> Facts {
    extract(&TYPESCRIPT, text, repair::typescript(text)).finish()
}

pub fn tsx(text: &str) -> Facts {
    extract(&TSX, text, repair::typescript(text)).finish()
}

pub fn javascript(text: &str) -> Facts {
    // The TSX grammar reads most of Flow's annotations.
    let is_flow = text.lines().take(20).any(|line| line.contains("@flow"));
    extract(if is_flow { &TSX } else { &JAVASCRIPT }, text, text.into()).finish()
}

fn extract(grammar: &'static Grammar, text: &str, mut source: Vec<u8>) -> Builder {
    let mut tree = grammar.parse(text, &source);
    if tree.problem.is_some()
        && !std::ptr::eq(grammar, &TYPESCRIPT)
        && repair::ampersands(&mut source)
    {
        tree = grammar.parse(text, &source);
    }
    let is_javascript = std::ptr::eq(grammar, &JAVASCRIPT);
    let mut script = Script {
        out: Builder::new(text),
        is_javascript,
        frame: Frame::default(),
        assigned: Vec::new(),
        jsx_seen: 0,
    };
    script.statements(tree.root());
    script
        .out
        .define_assigned_fields(script.assigned, is_javascript);
    script.out.problem = tree.problem.clone();
    script.out
}

struct Script<'t> {
    out: Builder,
    is_javascript: bool,
    frame: Frame,
    assigned: Vec<AssignedField<'t>>,
    jsx_seen: usize,
}

/// The function being read.
#[derive(Default)]
struct Frame {
    receiver: Receiver,
    returns: Vec<ExprId>,
    written_return: ExprId,
    is_function: bool,
}

#[derive(Clone, Copy, Default)]
struct Receiver {
    this: ExprId,
    /// The class to which `this.x = …` adds a field.
    class: Option<DefId>,
}

/// What the names in a pattern become.
#[derive(Clone, Copy)]
enum Declare<'t> {
    Variable {
        is_typed: bool,
    },
    /// Other names for what a module exports.
    Import,
    Symbol(Kind, Node<'t>),
}

/// The whole statement that declares `node`, with its `export`, `declare` or `const`.
fn statement_of(mut node: Node) -> Node {
    loop {
        let parent = node.parent();
        match parent.kind() {
            "export_statement" | "ambient_declaration" | "expression_statement" => node = parent,
            "lexical_declaration" | "variable_declaration" if parent.children().count() == 1 => {
                node = parent
            }
            _ => return node,
        }
    }
}

/// The expression inside parentheses and casts.
fn bare(mut node: Node) -> Node {
    while matches!(
        node.kind(),
        "parenthesized_expression"
            | "as_expression"
            | "satisfies_expression"
            | "non_null_expression"
    ) && let Some(inner) = node.first()
    {
        node = inner;
    }
    node
}

fn is_function(node: Node) -> bool {
    matches!(
        node.kind(),
        "arrow_function" | "function_expression" | "generator_function"
    )
}

impl<'t> Script<'t> {
    fn statements(&mut self, node: Node<'t>) {
        for child in node.tokens() {
            match child.is_comment() {
                true if self.is_javascript => self.jsdoc_declarations(child),
                true => {}
                false => self.visit(child),
            }
        }
    }

    fn visit(&mut self, node: Node<'t>) {
        match node.kind() {
            "import_statement" => self.import(node),
            "import_alias" => self.import_alias(node),
            "export_statement" => self.export(node),
            "function_declaration" | "generator_function_declaration" | "function_signature" => {
                self.function_declaration(node)
            }
            "class_declaration" | "abstract_class_declaration" => {
                _ = self.class(node.field_text("name"), node, statement_of(node), true)
            }
            "interface_declaration" => self.interface(node),
            "type_alias_declaration" => self.type_alias(node),
            "enum_declaration" => self.enumeration(node),
            "internal_module" | "module" => self.namespace(node),
            "lexical_declaration" | "variable_declaration" => {
                node.children().for_each(|child| self.declarator(child))
            }
            "statement_block" | "for_statement" | "switch_body" => {
                self.out.enter(ScopeKind::Hoisted);
                self.statements(node);
                self.out.leave();
            }
            "for_in_statement" => self.for_each(node),
            "catch_clause" => {
                self.out.enter(ScopeKind::Hoisted);
                node.fields("parameter").for_each(|name| {
                    self.pattern(name, UNKNOWN, Declare::Variable { is_typed: true })
                });
                node.fields("body").for_each(|body| self.visit(body));
                self.out.leave();
            }
            "if_statement" => self.if_statement(node),
            "return_statement" => {
                let value = node.first().map_or(NOTHING, |value| {
                    self.value_expecting(value, self.frame.written_return)
                });
                self.frame.returns.push(value);
            }
            "expression_statement"
            | "ambient_declaration"
            | "else_clause"
            | "switch_case"
            | "ERROR" => {
                node.children().for_each(|child| self.visit(child));
            }
            _ => _ = self.value(node),
        }
    }

    fn for_each(&mut self, node: Node<'t>) {
        self.out.enter(ScopeKind::Hoisted);
        let items = self.value_of(node, "right");
        let item = if node.field_text("operator") == "of" {
            self.element(items)
        } else {
            UNKNOWN
        };
        match node.field("left") {
            Some(left) if node.field("kind").is_some() => {
                self.pattern(left, item, Declare::Variable { is_typed: false })
            }
            Some(left) => self.out.assign(left.text(), item, left.end()),
            None => {}
        }
        node.fields("body").for_each(|body| self.visit(body));
        self.out.leave();
    }

    fn if_statement(&mut self, node: Node<'t>) {
        let (Some(condition), Some(then)) = (node.field("condition"), node.field("consequence"))
        else {
            return;
        };
        self.value(condition);
        self.narrow(condition, true, then.start(), then.end());
        let last = if then.is("statement_block") {
            then.children().last()
        } else {
            Some(then)
        };
        let leaves = last.is_some_and(|last| {
            matches!(
                last.kind(),
                "return_statement" | "throw_statement" | "continue_statement" | "break_statement"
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
        self.visit(then);
        node.fields("alternative")
            .for_each(|otherwise| self.visit(otherwise));
    }

    /// Applies what `condition` being true or false says about a variable's type to the bytes `from..until`.
    fn narrow(&mut self, condition: Node<'t>, holds: bool, from: u32, until: u32) {
        let condition = bare(condition);
        let operands = (condition.field("left"), condition.field("right"));
        match (
            condition.kind(),
            condition.field_text("operator"),
            operands,
            holds,
        ) {
            ("unary_expression", "!", ..) => condition
                .children()
                .for_each(|inner| self.narrow(inner, !holds, from, until)),
            (_, "&&", (Some(left), Some(right)), true)
            | (_, "||", (Some(left), Some(right)), false) => {
                self.narrow(left, holds, from, until);
                self.narrow(right, holds, from, until);
            }
            (_, "instanceof", (Some(left), Some(right)), true)
                if left.is("identifier") && right.is("identifier") =>
            {
                let class = self.out.name(right, Space::VALUE);
                let instance = self.out.instance(class);
                self.narrow_variable(left, instance, from, until);
            }
            ("call_expression", _, _, true) => {
                let guard = condition
                    .field("function")
                    .filter(|guard| guard.is("identifier"));
                if let (Some(guard), Some(subject)) = (
                    guard,
                    condition
                        .items("arguments")
                        .next()
                        .filter(|subject| subject.is("identifier")),
                ) {
                    let guard = self.out.name(guard, Space::VALUE);
                    let verdict = self.out.call(guard);
                    let guarded = self.out.member(verdict, types::GUARDED, Space::VALUE);
                    self.narrow_variable(subject, guarded, from, until);
                }
            }
            _ => {}
        }
    }

    fn narrow_variable(&mut self, name: Node<'t>, narrower: ExprId, from: u32, until: u32) {
        if matches!(
            self.out.bound(name.text(), Space::VALUE),
            Some(Expr::Local(_))
        ) {
            let wider = self.out.name(name, Space::VALUE);
            let value = self.out.either([narrower, wider]);
            self.out.narrow(name.text(), value, from, until);
        }
    }

    /// Whether a declaration here is at the top of the file or of a namespace.
    fn at_module_level(&self, node: Node<'t>) -> bool {
        let holder = statement_of(node.parent()).parent();
        self.out.at_top_level()
            || matches!(
                holder.parent().kind(),
                "internal_module" | "module" | "ambient_declaration"
            )
    }

    /// Binds a declared name, which is a member only of a namespace.
    fn bind_declaration(&mut self, def: DefId) {
        let in_namespace = self
            .out
            .interface
            .def(def)
            .parent
            .is_some_and(|parent| self.out.interface.def(parent).kind == Kind::Module);
        self.out.def(def).is_member = in_namespace && !self.frame.is_function;
        self.out.bind_def(def);
    }

    fn declarator(&mut self, node: Node<'t>) {
        let Some(name) = node.field("name") else {
            return self.visit(node);
        };
        let (statement, value) = (statement_of(node), node.field("value"));
        let is_symbol = self.at_module_level(node);
        let kind = if node.parent().has("const") {
            Kind::Constant
        } else {
            Kind::Variable
        };
        if value.is_some_and(modules::is_imported) && !statement.is("export_statement") {
            let value = self.value_of(node, "value");
            self.pattern(name, value, Declare::Import);
        } else if name.is("identifier")
            && (is_symbol
                || value.is_some_and(|value| is_function(bare(value)) || bare(value).is("class")))
        {
            let def = self.named_value(
                name.text(),
                kind,
                statement,
                node.field("type"),
                value,
                true,
            );
            if value.is_some_and(modules::assigns_whole_module) {
                self.out.interface.module_value = Some(self.out.shared(Expr::Def(def)));
            }
        } else {
            let written = self.written_type(node.field("type"), statement);
            let value = value.map_or(NOTHING, |value| {
                self.value_expecting(value, written.unwrap_or(UNKNOWN))
            });
            let declare = if is_symbol {
                Declare::Symbol(kind, statement)
            } else {
                Declare::Variable {
                    is_typed: written.is_some(),
                }
            };
            let value = written.unwrap_or(value);
            match node.parent().is("variable_declaration") && name.is("identifier") {
                true => self.out.in_function_scope(|out| {
                    out.variable(
                        name.text(),
                        value,
                        node.start(),
                        sliver_syntax::Typing::fixed_if(written.is_some()),
                    )
                }),
                false => self.pattern(name, value, declare),
            }
        }
    }

    /// Defines a symbol for `name = value`: a function or a class if the value is one, otherwise of `kind`.
    fn named_value(
        &mut self,
        name: &str,
        kind: Kind,
        statement: Node<'t>,
        annotation: Option<Node<'t>>,
        value: Option<Node<'t>>,
        binds: bool,
    ) -> DefId {
        let inner = value.map(bare);
        if let Some(class) = inner.filter(|inner| inner.is("class")) {
            return self.class(name, class, statement, binds);
        }
        let function = inner.filter(|inner| is_function(*inner));
        let kind = match (function, kind) {
            (None, _) => kind,
            (_, Kind::Field) => Kind::Method,
            _ => Kind::Function,
        };
        let is_long = |value: &Node| value.lines().count() > 1;
        let body = function
            .and_then(|function| function.field("body"))
            .or(value
                .filter(is_long)
                .map(|value| value.field("arguments").unwrap_or(value)));
        let def = self
            .out
            .define(name, kind, self.value_space(), statement, body);
        if binds {
            self.bind_declaration(def);
        }
        let (outer, jsx_before) = (self.out.own(def), self.jsx_seen);
        let written = self.written_type(annotation, statement);
        let assigned = match (function, value) {
            (Some(function), _) => {
                let receiver = if kind == Kind::Method || function.is("arrow_function") {
                    self.frame.receiver
                } else {
                    self.own_receiver(def)
                };
                self.function(function, statement, receiver, written.unwrap_or(UNKNOWN))
            }
            (_, Some(value)) => self.value_expecting(value, written.unwrap_or(UNKNOWN)),
            _ => NOTHING,
        };
        self.out.def(def).value = match written {
            Some(written) if function.is_some() => {
                self.out.add(Expr::FirstFound(vec![written, assigned]))
            }
            _ => written.unwrap_or(assigned),
        };
        self.out.owner = outer;
        if inner.is_some_and(|inner| is_function(inner) || inner.is("call_expression")) {
            self.mark_component(def, jsx_before);
        }
        def
    }

    /// In JavaScript any function or variable may be a constructor, and so a type in JSDoc.
    fn value_space(&self) -> Space {
        if self.is_javascript {
            VALUE_AND_TYPE
        } else {
            Space::VALUE
        }
    }

    fn mark_component(&mut self, def: DefId, jsx_before: usize) {
        let def = self.out.def(def);
        if self.jsx_seen > jsx_before
            && def.kind != Kind::Method
            && def.name.starts_with(char::is_uppercase)
        {
            def.kind = Kind::Component;
        }
    }

    fn pattern(&mut self, node: Node<'t>, value: ExprId, declare: Declare<'t>) {
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => match declare {
                Declare::Variable { is_typed } => self.out.variable(
                    node.text(),
                    value,
                    node.start(),
                    sliver_syntax::Typing::fixed_if(is_typed),
                ),
                Declare::Import => self.out.bind(node.text(), Space::ANY, value),
                Declare::Symbol(kind, statement) => {
                    let def = self
                        .out
                        .define(node.text(), kind, Space::VALUE, statement, None);
                    self.out.def(def).value = value;
                    self.bind_declaration(def);
                }
            },
            "object_pattern" => {
                for entry in node.children() {
                    let key = entry.field("key").or(entry.field("left")).unwrap_or(entry);
                    let is_rest = entry.is("rest_pattern");
                    let member = if is_rest {
                        value
                    } else {
                        self.out.member(value, key.unquoted(), Space::VALUE)
                    };
                    // Taking a member out is a use of it, whatever the variable is then used for.
                    if !is_rest && value != UNKNOWN && !matches!(declare, Declare::Import) {
                        self.out.reference(member, key);
                    }
                    self.pattern(entry.field("value").unwrap_or(entry), member, declare);
                }
            }
            "array_pattern" => {
                let mut index = 0;
                for entry in node
                    .tokens()
                    .filter(|entry| !entry.is("[") && !entry.is("]") && !entry.is_comment())
                {
                    if entry.is(",") {
                        index += 1;
                        continue;
                    }
                    let item = if entry.is("rest_pattern") {
                        value
                    } else {
                        self.out.add(Expr::Nth(value, index))
                    };
                    self.pattern(entry, item, declare);
                }
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                let fallback = self.value_of(node, "right");
                let value = if matches!(declare, Declare::Import) {
                    value
                } else {
                    self.out.either([value, fallback])
                };
                node.fields("left")
                    .for_each(|left| self.pattern(left, value, declare));
            }
            "rest_pattern" => node
                .children()
                .for_each(|inner| self.pattern(inner, value, declare)),
            _ => {}
        }
    }
}
