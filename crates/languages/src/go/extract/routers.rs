//! What the rules of frameworks need to follow a router: where one is passed, returned or stored,
//! and the handlers that are written in place. Facts cannot know what is a router, so names decide.

use sliver_model::{EdgeKind, Expr, ExprId, Kind, Space, Span, shorten};
use sliver_syntax::{Nesting, Node};

use super::Extractor;

const ROUTER_TYPES: &[&str] = &[
    ".Engine",
    ".IRouter",
    ".IRoutes",
    ".Mux",
    ".Router",
    ".RouterGroup",
    ".ServeMux",
];
const ROUTER_MAKERS: &[&str] = &["Default", "NewMux", "NewRouter", "NewServeMux"];
/// The methods that give a router inside their receiver.
const NESTING_METHODS: &[&str] = &["Group", "Route", "With"];
const REGISTERING_METHODS: &[&str] = &[
    "any",
    "delete",
    "get",
    "handle",
    "handlefunc",
    "head",
    "match",
    "method",
    "methodfunc",
    "options",
    "patch",
    "post",
    "put",
];
const REQUEST_TYPES: &[&str] = &["*http.Request", "*gin.Context"];
/// How many calls such as `http.HandlerFunc(…)` may stand around a handler.
const MAX_WRAPPERS: usize = 2;
const MAX_PATH_CHARS: usize = 80;

impl Extractor {
    /// Marks the parameter of a declared function, if it may take a router.
    pub(super) fn mark_parameter(&mut self, node: Node, value: ExprId, index: usize) -> ExprId {
        let list = node.parent();
        if let Some(function) = self.out.owner
            && is_router_type(node.field_text("type"))
            && list.field_name() == "parameters"
            && list.parent().kind().ends_with("_declaration")
        {
            return self.out.parameter(value, function, index);
        }
        value
    }

    /// A function's written result, with the value that it returns last if that may be a router, or
    /// a function that fills one.
    pub(super) fn with_returned_router(
        &mut self,
        function: Node,
        written: ExprId,
        returned: ExprId,
    ) -> ExprId {
        let mut result = function.field("result");
        if let Some(list) = result.filter(|list| list.is("parameter_list")) {
            result = list.first().and_then(|first| first.field("type"));
        }
        let result = result.map_or("", Node::text).trim_end_matches(')');
        if is_router_type(result) || result == "http.Handler" {
            return self.out.typed(returned, written);
        }
        written
    }

    pub(super) fn return_statement(&mut self, node: Node) {
        let results = node.children().flat_map(Node::children);
        let values: Vec<_> = results.map(|result| self.value(result)).collect();
        if let Some(&first) = values.first().filter(|first| first.is_known()) {
            self.last_returned = first;
        }
    }

    pub(super) fn assignment(&mut self, node: Node) {
        let targets: Vec<_> = node.items("left").map(|it| self.value(it)).collect();
        for (index, source) in node.items("right").enumerate() {
            let value = self.value(source);
            let Some(&target) = targets.get(index) else {
                continue;
            };
            let name = node.field_text("left");
            let callee = source.field("function");
            let is_nested_in_itself = callee.is_some_and(|callee| {
                callee.field_text("operand") == name
                    && NESTING_METHODS.contains(&callee.field_text("field"))
            });
            if !is_nested_in_itself {
                self.note_stored_router(target, source, value);
            } else if matches!(self.out.bound(name, Space::VALUE), Some(Expr::Local(_))) {
                // After `api = api.Group("/v1")` the name is another router of the same type.
                let nested = self.out.typed(value, target);
                self.out.narrow(name, nested, node.end(), u32::MAX);
            }
        }
    }

    /// Keeps the assignment of `source` to a variable or a field, if it may be a router.
    pub(super) fn note_stored_router(&mut self, target: ExprId, source: Node, value: ExprId) {
        let is_router = match source.field("function") {
            Some(callee) => callee.text() == "gin.New" || makes_router(callee.field_text("field")),
            None => source.is("identifier") && self.holds_router(source.text()),
        };
        if is_router {
            self.out.assignment(target, value);
        }
    }

    fn holds_router(&self, variable: &str) -> bool {
        let interface = &self.out.interface;
        let Some(&Expr::Local(value)) = self.out.bound(variable, Space::VALUE) else {
            return false;
        };
        match interface.expr(value) {
            Expr::Parameter { .. } => true,
            Expr::Call { callee, .. } => {
                matches!(interface.expr(*callee), Expr::Member(_, name, _) if makes_router(name))
            }
            _ => false,
        }
    }

    /// The handler of `r.GET("/orders", func(c *gin.Context) {…})` is a symbol, `GET[/orders]`, so
    /// that its calls are its own.
    pub(super) fn function_literal(&mut self, node: Node) -> ExprId {
        let Some(call) = registration(node) else {
            return self.signature(node);
        };
        let method = call
            .field("function")
            .map_or("", |it| it.field_text("field"));
        let written: Vec<_> = call
            .items("arguments")
            .take(2)
            .map(Node::unquoted)
            .collect();
        let path = written.iter().find(|text| text.starts_with('/'));
        let path = path.or(written.first()).copied().unwrap_or_default();
        let path = path.lines().next().unwrap_or_default();
        let name = format!("{method}[{}]", shorten(path, MAX_PATH_CHARS));
        let def = self
            .out
            .define(&name, Kind::Function, Space::ANY, call, node.field("body"));
        self.out.def(def).is_member = false;
        self.out.def(def).value = self.owned_by(def, |this| this.signature(node));
        let handler = self.out.shared(Expr::Def(def));
        let span = Span::implied(node.line());
        self.out.site(EdgeKind::References, handler, span)
    }
}

fn is_router_type(written: &str) -> bool {
    ROUTER_TYPES.iter().any(|name| written.ends_with(name))
}

fn makes_router(function: &str) -> bool {
    ROUTER_MAKERS.contains(&function) || NESTING_METHODS.contains(&function)
}

/// The call that adds a route with this function as its handler.
fn registration(function: Node) -> Option<Node> {
    let request = function.items("parameters").last()?;
    if !REQUEST_TYPES.contains(&request.field_text("type")) {
        return None;
    }
    let mut argument = function;
    for _ in 0..=MAX_WRAPPERS {
        let list = argument.parent();
        if !list.is("argument_list") || list.children().last() != Some(argument) {
            return None;
        }
        let call = list.parent();
        let method = call.field("function")?.field_text("field").to_lowercase();
        if REGISTERING_METHODS.contains(&method.as_str()) && list.first() != Some(argument) {
            return Some(call);
        }
        argument = call;
    }
    None
}
