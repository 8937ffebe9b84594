//! Extracts Lua: functions, the tables that hold them, and the modules that `require` gives.

use std::collections::BTreeMap;

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Facts, Kind, Record, Space, UNKNOWN};
use sliver_syntax::{Builder, Grammar, Node, ScopeKind, Typing};

static GRAMMAR: Grammar = Grammar::with_openers(
    || tree_sitter_lua::LANGUAGE.into(),
    &["function ", "local function "],
);
const STANDARD_TABLES: &[&str] = &[
    "coroutine",
    "debug",
    "io",
    "math",
    "os",
    "string",
    "table",
    "utf8",
];

pub fn extract(text: &str) -> Facts {
    let tree = GRAMMAR.parse(text, text.as_bytes());
    let mut extractor = Extractor {
        out: Builder::new(text),
        tables: BTreeMap::new(),
    };
    extractor.out.problem = tree.problem.clone();
    extractor.visit_children(tree.root());
    let Extractor { mut out, tables } = extractor;
    for (table, members) in tables {
        out.def(table).value = out.record(members);
    }
    out.finish()
}

struct Extractor {
    out: Builder,
    /// What has been put in each variable that is a symbol.
    tables: BTreeMap<DefId, Record>,
}

impl Extractor {
    fn visit_children(&mut self, node: Node) {
        for child in node.children() {
            self.visit(child);
        }
    }

    /// Gives the value of an expression, as far as it is a module, a table or a function.
    fn visit(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "identifier" | "dot_index_expression" | "method_index_expression" => {
                let value = self.named(node);
                if let Some(name) = last_name(node) {
                    self.out.reference(value, name);
                }
                return value;
            }
            "function_call" => return self.call(node),
            "table_constructor" => return self.table(node, None),
            "function_declaration" => {
                if let Some(target) = node.field("name") {
                    self.named_function(target, node, node);
                }
            }
            "function_definition" => self.function_body(node, UNKNOWN),
            "assignment_statement" => self.assignment(node),
            // Those of a loop, or of a `local` without values.
            "variable_list" => self.locals(node),
            "return_statement" if node.parent().is("root") => {
                let returned = node.first().and_then(Node::first);
                self.out.interface.module_value = returned.map(|value| self.visit(value));
            }
            "block" | "for_statement" => {
                self.out.enter(ScopeKind::Block);
                self.visit_children(node);
                self.out.leave();
            }
            _ => self.visit_children(node),
        }
        UNKNOWN
    }

    /// What a name or a path of names means. Its last name is not yet made a site.
    fn named(&mut self, node: Node) -> ExprId {
        if node.is("identifier") {
            return self.out.name(node, Space::VALUE);
        }
        let (Some(table), Some(name)) = (node.field("table"), last_name(node)) else {
            return self.visit(node);
        };
        if STANDARD_TABLES.contains(&table.text())
            && self.out.bound(table.text(), Space::VALUE).is_none()
        {
            self.out.explain(name.text());
            return UNKNOWN;
        }
        let table = self.visit(table);
        self.out.member(table, name.text(), Space::VALUE)
    }

    fn call(&mut self, node: Node) -> ExprId {
        let Some(callee) = node.field("name") else {
            return UNKNOWN;
        };
        let first = node.items("arguments").next();
        if callee.text() == "require"
            && let Some(name) = first.and_then(|string| string.field("content"))
        {
            let module = self.out.import(name.text());
            return self.out.site(EdgeKind::Imports, module, name.span());
        }
        if matches!(callee.text(), "describe" | "it")
            && first.is_some_and(|title| title.is("string"))
        {
            self.out.has_tests = true;
        }
        let function = self.named(callee);
        if let Some(name) = last_name(callee) {
            self.out
                .site_of_word(EdgeKind::Calls, function, name.text());
        }
        let values: Vec<_> = node
            .items("arguments")
            .map(|argument| self.visit(argument))
            .collect();
        match values.first() {
            Some(&table) if callee.text() == "setmetatable" => table,
            _ => UNKNOWN,
        }
    }

    fn assignment(&mut self, node: Node) {
        let is_local = node.parent().is("variable_declaration");
        let statement = if is_local { node.parent() } else { node };
        let mut values = node
            .child("expression_list")
            .into_iter()
            .flat_map(Node::children);
        for target in node
            .child("variable_list")
            .into_iter()
            .flat_map(|list| list.fields("name"))
        {
            let value = values.next();
            let is_new = target.is("identifier")
                && (is_local || self.out.bound(target.text(), Space::VALUE).is_none());
            match value {
                Some(function)
                    if function.is("function_definition") && last_name(target).is_some() =>
                {
                    self.named_function(target, statement, function);
                }
                Some(module) if is_new && is_required(module) => {
                    let module = self.visit(module);
                    self.out.explain(target.text());
                    self.out.bind_from(target.text(), module, node.end());
                }
                _ if is_new && self.out.at_top_level() => self.variable(target, statement, value),
                _ => {
                    if let Some(value) = value {
                        self.visit(value);
                    }
                    if is_local {
                        self.out
                            .variable(target.text(), UNKNOWN, node.end(), Typing::Fixed);
                    } else {
                        self.field_assignment(target, value);
                    }
                }
            }
        }
        for value in values {
            self.visit(value);
        }
    }

    /// `M.open = open` passes a function on under the table's name.
    fn field_assignment(&mut self, target: Node, value: Option<Node>) {
        self.visit(target);
        if let (Some(table), Some(name), Some(value)) =
            (self.table_of(target), last_name(target), value)
            && value.is("identifier")
            && self.out.at_top_level()
        {
            let value = self.out.name(value, Space::VALUE);
            self.tables
                .entry(table)
                .or_default()
                .push(name.text(), Space::VALUE, value);
        }
    }

    fn variable(&mut self, name: Node, statement: Node, value: Option<Node>) {
        let long_value = value.filter(|value| value.lines().count() > 1);
        let def = self.out.define(
            name.text(),
            Kind::Variable,
            Space::VALUE,
            statement,
            long_value,
        );
        let outer = self.out.own(def);
        match value {
            Some(table) if table.is("table_constructor") => {
                self.table(table, Some(def));
            }
            Some(value) => {
                self.visit(value);
            }
            None => {}
        }
        self.out.owner = outer;
        let symbol = self.out.shared(Expr::Def(def));
        self.out.bind_from(name.text(), symbol, statement.end());
    }

    /// The functions of a table are symbols where the table is one, or is what the file returns.
    fn table(&mut self, node: Node, holder: Option<DefId>) -> ExprId {
        let has_symbols = holder.is_some() || self.out.at_top_level() && self.out.owner.is_none();
        let mut members = Record::default();
        for field in node.children() {
            let Some(value) = field.field("value") else {
                continue;
            };
            let key = field.field("name");
            let Some(name) = key.filter(|key| key.is("identifier") && !field.has("[")) else {
                self.visit_children(field);
                continue;
            };
            let member = if has_symbols && value.is("function_definition") {
                let def = self.define_function(None, name, field, value, UNKNOWN);
                self.out.shared(Expr::Def(def))
            } else {
                self.visit(value)
            };
            if value.is("function_definition") || value.is("identifier") {
                members.push(name.text(), Space::VALUE, member);
            }
        }
        match holder {
            Some(holder) => {
                self.tables.insert(holder, members);
                UNKNOWN
            }
            None => self.out.record(members),
        }
    }

    /// `function target()`, or `target = function()`.
    fn named_function(&mut self, target: Node, statement: Node, function: Node) {
        let Some(name) = last_name(target) else {
            return;
        };
        let Some(path) = target.field("table") else {
            let def = self.define_function(None, name, statement, function, UNKNOWN);
            self.out.bind_def(def);
            return;
        };
        // Naming the table that a function is put in is no use of that table.
        let holder = self.named(path);
        self.out.explain(last_name(path).map_or("", Node::text));
        let prefix = path.text();
        let is_plain = prefix
            .chars()
            .all(|c| c.is_alphanumeric() || "_.".contains(c));
        let def = self.define_function(
            Some(prefix).filter(|_| is_plain),
            name,
            statement,
            function,
            holder,
        );
        if let Some(table) = self.table_of(target) {
            let value = self.out.shared(Expr::Def(def));
            self.tables
                .entry(table)
                .or_default()
                .push(name.text(), Space::VALUE, value);
        }
    }

    fn table_of(&self, target: Node) -> Option<DefId> {
        let table = self
            .out
            .bound_def(target.field_text("table"), Space::VALUE)?;
        (self.out.interface.def(table).kind == Kind::Variable).then_some(table)
    }

    fn define_function(
        &mut self,
        prefix: Option<&str>,
        name: Node,
        statement: Node,
        function: Node,
        holder: ExprId,
    ) -> DefId {
        let kind = if name.parent().is("method_index_expression") {
            Kind::Method
        } else {
            Kind::Function
        };
        let def = self
            .out
            .define_at(prefix, name.text(), kind, Space::VALUE, statement.lines());
        let parameters = function.field("parameters").unwrap_or(name);
        let body = function
            .tokens()
            .find(|token| token.start() >= parameters.end());
        self.out.describe(def, statement, body);
        let outer = self.out.own(def);
        self.function_body(function, holder);
        self.out.owner = outer;
        def
    }

    /// `holder` is the table that the function is put in, for which `self` then stands.
    fn function_body(&mut self, function: Node, holder: ExprId) {
        self.out.enter(ScopeKind::Function);
        if let Some(parameters) = function.field("parameters") {
            self.locals(parameters);
        }
        if holder.is_known() {
            self.out
                .variable("self", holder, function.start(), Typing::Fixed);
        }
        if let Some(body) = function.field("body") {
            self.visit(body);
        }
        self.out.leave();
    }

    fn locals(&mut self, list: Node) {
        for name in list.fields("name") {
            self.out
                .variable(name.text(), UNKNOWN, name.start(), Typing::Fixed);
        }
    }
}

fn last_name(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "identifier" => Some(node),
        "dot_index_expression" => node.field("field"),
        "method_index_expression" => node.field("method"),
        _ => None,
    }
}

/// Whether it is `require "a"` or `require("a").b`.
fn is_required(node: Node) -> bool {
    let call = node.field("table").unwrap_or(node);
    call.is("function_call") && call.field_text("name") == "require"
}
