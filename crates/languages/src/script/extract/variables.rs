//! Declarations of variables, and the symbols that are made by giving a value a name.

use std::mem;

use sliver_model::{DefId, Expr, ExprId, Kind, NOTHING, Space, UNKNOWN};
use sliver_syntax::{Node, Typing};

use super::{
    Script, VALUE_AND_TYPE,
    exports::assigns_whole_module,
    imports::is_imported,
    nodes::{first_argument, is_function, is_function_or_class, statement_of, unwrapped},
    patterns::Declare,
};

/// Hooks that give back a function which does just what their argument does.
const CALLBACK_HOOKS: &[&str] = &[
    "useCallback",
    "useEffectEvent",
    "useEventCallback",
    "useMemoizedFn",
];

/// Functions that give back one which calls their argument later.
const DELAYERS: &[&str] = &[
    "debounce",
    "throttle",
    "useDebounceFn",
    "useDebouncedCallback",
    "useThrottleFn",
];

/// `name: annotation = value`, as a variable, a field or an export writes it.
#[derive(Clone, Copy)]
pub struct NamedValue<'t> {
    pub name: &'t str,
    /// The symbol's kind, unless the value is a function or a class.
    pub kind: Kind,
    pub statement: Node<'t>,
    pub annotation: Option<Node<'t>>,
    pub value: Option<Node<'t>>,
    pub naming: Naming,
}

/// Whether a definition brings its name into the current scope.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    InScope,
    /// It is reached only as a member or as an export.
    OutOfScope,
}

impl<'t> Script<'t> {
    /// Reads one `pattern = value` of a `const`, a `let` or a `var`.
    pub(super) fn declarator(&mut self, node: Node<'t>) {
        let Some(pattern) = node.field("name") else {
            return self.visit(node);
        };
        let statement = statement_of(node);
        let value = node.field("value");
        if value.is_some_and(is_imported) && !statement.is("export_statement") {
            return self.import_declarator(node, pattern);
        }
        let is_module_level = self.is_module_level(node);
        let holds_code = value
            .map(unwrapped)
            .is_some_and(|value| is_function_or_class(value) || memoized_function(value).is_some());
        if pattern.is("identifier") && (is_module_level || holds_code) {
            return self.variable_symbol(node, statement);
        }
        let written = self.written_type(node.field("type"), statement);
        let assigned = match value {
            Some(value) if variable_kind(node) == Kind::Constant => {
                self.value_keeping_name(value, written.unwrap_or(UNKNOWN))
            }
            Some(value) => self.value_keeping_url(value, written.unwrap_or(UNKNOWN)),
            None => NOTHING,
        };
        let value = self.declared_value(written, assigned, value);
        let typing = Typing::fixed_if(written.is_some());
        if is_module_level {
            let kind = variable_kind(node);
            self.pattern(pattern, value, Declare::Symbol { kind, statement });
        } else if pattern.is("identifier") && node.parent().is("variable_declaration") {
            self.out.in_function_scope(|out| {
                out.variable(pattern.text(), value, node.start(), typing);
            });
        } else {
            self.pattern(pattern, value, Declare::Variable(typing));
        }
    }

    fn variable_symbol(&mut self, declarator: Node<'t>, statement: Node<'t>) {
        let value = declarator.field("value");
        let def = self.named_value(NamedValue {
            name: declarator.field_text("name"),
            kind: variable_kind(declarator),
            statement,
            annotation: declarator.field("type"),
            value,
            naming: Naming::InScope,
        });
        if value.is_some_and(assigns_whole_module) {
            self.out.interface.module_value = Some(self.symbol(def));
        }
    }

    fn initial_value(&mut self, value: Option<Node<'t>>, written: Option<ExprId>) -> ExprId {
        match value {
            Some(value) => self.value_expecting(value, written.unwrap_or(UNKNOWN)),
            None => NOTHING,
        }
    }

    /// Whether a declarator is at the top of the file or of a namespace.
    fn is_module_level(&self, declarator: Node<'t>) -> bool {
        let block = statement_of(declarator.parent()).parent();
        self.out.at_top_level()
            || matches!(
                block.parent().kind(),
                "internal_module" | "module" | "ambient_declaration"
            )
    }

    /// Defines the symbol of a named value: a function or a class, if the value is one.
    pub(super) fn named_value(&mut self, named: NamedValue<'t>) -> DefId {
        let Some(value) = named.value else {
            return self.named_data(named);
        };
        let inner = unwrapped(value);
        let def = if inner.is("class") {
            self.class(named.name, inner, named.statement, named.naming)
        } else if is_function(inner) {
            self.named_function(named, inner)
        } else if let Some(function) = memoized_function(inner) {
            return self.named_callback(named, value, function);
        } else {
            return self.named_data(named);
        };
        let outer = self.out.own(def);
        self.cast_types(value);
        self.out.owner = outer;
        def
    }

    fn named_function(&mut self, named: NamedValue<'t>, function: Node<'t>) -> DefId {
        let kind = if named.kind == Kind::Field {
            Kind::Method
        } else {
            Kind::Function
        };
        let def = self.define_named(named, kind, function.field("body"));
        let outer = self.out.own(def);
        let tags_before = self.jsx_tag_count;
        let written = self.written_type(named.annotation, named.statement);
        let receiver = if kind == Kind::Method || function.is("arrow_function") {
            self.frame.receiver
        } else {
            self.own_receiver(def)
        };
        let expected = written.unwrap_or(UNKNOWN);
        let assigned = self.function(function, named.statement, receiver, expected);
        self.out.def(def).value = match written {
            Some(written) => self.out.add(Expr::FirstFound(vec![written, assigned])),
            None => assigned,
        };
        self.out.owner = outer;
        self.mark_component(def, tags_before);
        def
    }

    /// Defines the function that `name = useCallback(function)` is, where `call` is that value.
    fn named_callback(
        &mut self,
        named: NamedValue<'t>,
        call: Node<'t>,
        function: Node<'t>,
    ) -> DefId {
        let def = self.define_named(named, Kind::Function, function.field("body"));
        let outer = self.out.own(def);
        // What is defined inside has an id that leaves this function out, as it does any callback.
        let prefix = outer.map(|outer| self.out.def(outer).qualified.clone());
        let qualified = mem::replace(&mut self.out.def(def).qualified, prefix.unwrap_or_default());
        let written = self.written_type(named.annotation, named.statement);
        let value = self.value_expecting(call, written.unwrap_or(UNKNOWN));
        self.out.def(def).qualified = qualified;
        self.out.def(def).value = written.unwrap_or(value);
        self.out.owner = outer;
        def
    }

    fn named_data(&mut self, named: NamedValue<'t>) -> DefId {
        let def = self.define_named(named, named.kind, named.value.and_then(folded_part));
        let outer = self.out.own(def);
        let tags_before = self.jsx_tag_count;
        let written = self.written_type(named.annotation, named.statement);
        let assigned = match named.value {
            Some(value) if named.kind != Kind::Variable => {
                self.value_keeping_literal(value, written.unwrap_or(UNKNOWN))
            }
            value => self.initial_value(value, written),
        };
        self.out.def(def).value = self.declared_value(written, assigned, named.value);
        self.out.owner = outer;
        // A call such as `memo(() => <p />)` wraps a component.
        if let Some(value) = named.value
            && unwrapped(value).is("call_expression")
        {
            self.mark_component(def, tags_before);
        }
        def
    }

    fn define_named(&mut self, named: NamedValue<'t>, kind: Kind, body: Option<Node>) -> DefId {
        let space = self.value_space();
        let def = self
            .out
            .define(named.name, kind, space, named.statement, body);
        if named.naming == Naming::InScope {
            self.bind_declaration(def);
        }
        def
    }

    /// Binds a declared name, which is a member only of a namespace.
    pub(super) fn bind_declaration(&mut self, def: DefId) {
        let interface = &self.out.interface;
        let parent = interface.def(def).parent;
        let is_in_namespace = parent.is_some_and(|id| interface.def(id).kind == Kind::Module);
        self.out.def(def).is_member = is_in_namespace && !self.frame.is_function;
        self.out.bind_def(def);
    }

    /// The expression that names a definition.
    pub(super) fn symbol(&mut self, def: DefId) -> ExprId {
        self.out.shared(Expr::Def(def))
    }

    /// In JavaScript any function or variable may be a constructor, and so a type in JSDoc.
    pub(super) fn value_space(&self) -> Space {
        if self.is_javascript {
            VALUE_AND_TYPE
        } else {
            Space::VALUE
        }
    }

    /// Makes a definition a component if it has a capital letter, and JSX was met inside it.
    pub(super) fn mark_component(&mut self, def: DefId, tags_before: usize) {
        let holds_jsx = self.jsx_tag_count > tags_before;
        let def = self.out.def(def);
        if holds_jsx && def.kind != Kind::Method && def.name.starts_with(char::is_uppercase) {
            def.kind = Kind::Component;
        }
    }
}

/// The function in `useCallback(() => …)`.
pub fn memoized_function(call: Node) -> Option<Node> {
    let hook = call.field_text("function").trim_start_matches("React.");
    if !CALLBACK_HOOKS.contains(&hook) {
        return None;
    }
    first_argument(call).filter(|argument| is_function(*argument))
}

/// The function in `debounce(() => …)` or `_.throttle(() => …)`.
pub fn delayed_function(call: Node) -> Option<Node> {
    let callee = call.field("function")?;
    if !DELAYERS.contains(&callee.field("property").unwrap_or(callee).text()) {
        return None;
    }
    first_argument(call).filter(|argument| is_function(*argument))
}

fn variable_kind(declarator: Node) -> Kind {
    if declarator.parent().has("const") {
        Kind::Constant
    } else {
        Kind::Variable
    }
}

/// The part of a value that its symbol's signature leaves out. A value of one line is shown whole.
fn folded_part(value: Node) -> Option<Node> {
    if value.lines().count() == 1 {
        return None;
    }
    Some(value.field("arguments").unwrap_or(value))
}
