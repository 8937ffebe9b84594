//! What the rules of frameworks need to follow a router: where one is passed or returned, and the
//! handlers that are written in place. Facts cannot know what is a router, so names decide.

use sliver_model::{EdgeKind, Expr, ExprId, Kind, Span, shorten};
use sliver_syntax::{Nesting, Node};

use super::{Extractor, ITEM, paths::last_segment};

const ROUTER_TYPES: &[&str] = &[
    "App",
    "HttpServiceFactory",
    "Resource",
    "Scope",
    "ServiceConfig",
];
/// `Router`, `MethodRouter`, and the aliases that applications give them.
const ROUTER_TYPE_ENDING: &str = "Router";
/// The functions and methods that take a route's handler.
const HANDLER_TAKERS: &[&str] = &[
    "any", "delete", "get", "head", "options", "patch", "post", "put", "to",
];
const MAX_PATH_CHARS: usize = 80;

impl Extractor {
    /// Marks a function's parameter, if it may take a router.
    pub(super) fn mark_parameter(&mut self, node: Node, value: ExprId, index: usize) -> ExprId {
        match self.out.owner {
            Some(function) if names_router_type(node.field_text("type")) => {
                self.out.parameter(value, function, index)
            }
            _ => value,
        }
    }

    /// The type that is written as `text`, with the value that has it if that may be a router.
    pub(super) fn with_router(&mut self, text: &str, written: ExprId, value: ExprId) -> ExprId {
        if names_router_type(text) {
            self.out.typed(value, written)
        } else {
            written
        }
    }

    /// The `router` of a body that ends in `Ok(router)`, or else the body's own value.
    pub(super) fn without_ok(&self, body: Node, value: ExprId) -> ExprId {
        let ends_in_ok = body.children().last().map(called_name) == Some("Ok");
        match self.out.interface.expr(value) {
            Expr::Call { args, .. } if ends_in_ok => args.first().copied().unwrap_or(value),
            _ => value,
        }
    }

    /// The handler of `.route("/orders", get(|| async {…}))` is a symbol, `get[/orders]`, so that its
    /// calls are its own.
    pub(super) fn closure_or_handler(&mut self, node: Node, expected: ExprId) -> ExprId {
        let Some(name) = handler_name(node) else {
            return self.closure(node, expected);
        };
        let def = self
            .out
            .define(&name, Kind::Function, ITEM, node, node.field("body"));
        self.out.def(def).is_member = false;
        self.out.def(def).value = self.owned_by(def, |this| this.closure(node, expected));
        let handler = self.out.shared(Expr::Def(def));
        let span = Span::implied(node.line());
        self.out.site(EdgeKind::References, handler, span)
    }
}

fn names_router_type(written: &str) -> bool {
    let mut words = written.split(|letter: char| !letter.is_alphanumeric());
    words.any(|word| word.ends_with(ROUTER_TYPE_ENDING) || ROUTER_TYPES.contains(&word))
}

fn handler_name(closure: Node) -> Option<String> {
    if !closure.parent().is("arguments") {
        return None;
    }
    let taker = closure.parent().parent();
    let method = called_name(taker);
    if !HANDLER_TAKERS.contains(&method) {
        return None;
    }
    let path = path_before(taker).or_else(|| path_around(taker))?;
    let path = path.unquoted().lines().next().unwrap_or_default();
    Some(format!("{method}[{}]", shorten(path, MAX_PATH_CHARS)))
}

/// The path of the `resource("/x")` that a chain of calls starts with.
fn path_before(mut call: Node) -> Option<Node> {
    while called_name(call) != "resource" {
        call = call.field("function")?.field("value")?;
    }
    call.items("arguments").next()
}

/// The path of the `route(…)` that a call is an argument of, with any that are chained to it.
fn path_around(call: Node) -> Option<Node> {
    let mut chain = call;
    while chain.parent().is("field_expression") {
        chain = chain.parent().parent();
    }
    let route = chain.parent().parent();
    if !chain.parent().is("arguments") || called_name(route) != "route" {
        return None;
    }
    let first = route.items("arguments").next()?;
    if first == chain {
        path_before(route)
    } else {
        Some(first)
    }
}

fn called_name(call: Node<'_>) -> &str {
    match call.field("function") {
        Some(callee) => callee.field("field").unwrap_or(last_segment(callee)).text(),
        None => "",
    }
}
