//! A route's handler that is written in place is a symbol, so that its calls are its own.
//!
//! Facts cannot know what is a router, so the shape of the call decides. The handler of
//! `router.post("/orders/:id", (req, res) => {…})` is named `post[/orders/:id]`. Fastify's
//! plugins and the listeners of an event bus are symbols for the same reason.

use std::mem;

use sliver_model::{EdgeKind, ExprId, Kind, Space, Span, pattern, shorten};
use sliver_syntax::Node;

use super::{
    Receiver, Script,
    nodes::{first_argument, is_function, statement_of},
};

const METHODS: &[&str] = &[
    "all", "del", "delete", "get", "head", "options", "patch", "post", "put",
];
/// What a handler calls its first parameter.
const REQUEST_NAMES: &[&str] = &["req", "request", "ctx", "context", "c"];
/// What the callback of a client's `get("/x", …)` calls its first parameter.
const REPLY_NAMES: &[&str] = &["err", "error", "data", "res", "response"];
/// What a plugin calls its first parameter.
const INSTANCE_NAMES: &[&str] = &[
    "fastify", "app", "instance", "server", "api", "scope", "child", "router", "f",
];
/// How many calls such as `asyncHandler(…)` may stand around a handler.
const MAX_WRAPPERS: usize = 2;
const MAX_PATH_CHARS: usize = 80;

/// The call that adds a route, a plugin or a listener, and the name of the function in it.
struct Registration<'t> {
    call: Node<'t>,
    name: String,
}

impl<'t> Registration<'t> {
    /// `key` is as it is written: a string, or the name of a constant.
    fn new(call: Node<'t>, method: &str, key: Node) -> Self {
        let name = format!("{method}[{}]", shorten(key.unquoted(), MAX_PATH_CHARS));
        Self { call, name }
    }
}

impl<'t> Script<'t> {
    /// Reads a function that is written as an expression, and has no name of its own.
    pub(super) fn unnamed_function(
        &mut self,
        function: Node<'t>,
        receiver: Receiver,
        expected: ExprId,
    ) -> ExprId {
        let Some(Registration { call, name }) = registration(function) else {
            return self.function(function, function, receiver, expected);
        };
        // In a chain of routes, each call starts where the chain does.
        let whole = match (call.field("function"), call.field("arguments")) {
            (Some(callee), Some(arguments)) if callee.lines().count() > 1 => arguments,
            _ => statement_of(call),
        };
        let body = function.field("body");
        let def = self
            .out
            .define(&name, Kind::Function, Space::VALUE, whole, body);
        self.out.def(def).is_member = false;
        // What a handler defines is named after the handler's owner, so that a new path for the
        // route changes no other id.
        let owner_name = match self.out.owner {
            Some(owner) => self.out.def(owner).qualified.clone(),
            None => Default::default(),
        };
        let qualified = mem::replace(&mut self.out.def(def).qualified, owner_name);
        let outer = self.out.own(def);
        self.out.def(def).value = self.function(function, whole, receiver, expected);
        self.out.owner = outer;
        self.out.def(def).qualified = qualified;
        let handler = self.symbol(def);
        self.out.site(
            EdgeKind::References,
            handler,
            Span::implied(function.line()),
        )
    }
}

fn registration(function: Node) -> Option<Registration> {
    let mut argument = function;
    for _ in 0..=MAX_WRAPPERS {
        let list = argument.parent();
        if !list.is("arguments") {
            return None;
        }
        let call = list.parent();
        if last_handler(call) == Some(argument) {
            let mut forms = [as_route, as_plugin, as_listener].into_iter();
            if let Some(found) = forms.find_map(|form| form(call, function)) {
                return Some(found);
            }
        }
        // A wrapper is a plain function, unlike `items.map(…)` or `promise.then(…)`.
        let callee = call.field("function")?;
        if !callee.is("identifier") && !takes(function, REQUEST_NAMES) {
            return None;
        }
        argument = call;
    }
    None
}

/// Options may follow a handler.
fn last_handler(call: Node) -> Option<Node> {
    call.items("arguments").filter(|it| !it.is("object")).last()
}

fn as_route<'t>(call: Node<'t>, function: Node<'t>) -> Option<Registration<'t>> {
    let callee = call.field("function")?;
    let method = callee.field_text("property");
    let first = first_argument(call)?;
    let path = match method {
        // Hono's `app.openapi(route, handler)` and `app.on("PURGE", "/cache", handler)`.
        "openapi" => described_path(first).unwrap_or(first),
        "on" if call.items("arguments").count() > 2 => call.items("arguments").nth(1)?,
        _ if METHODS.contains(&method) => route_of(callee).unwrap_or(first),
        _ => return None,
    };
    if is_function(path) || path.lines().count() > 1 {
        return None;
    }
    let is_route = if path.unquoted().starts_with(['/', '*']) {
        !takes(function, REPLY_NAMES)
    } else {
        takes(function, REQUEST_NAMES)
    };
    is_route.then(|| Registration::new(call, method, path))
}

/// Fastify's `register(async (app) => {…})` and `fp(async (app) => {…})`.
fn as_plugin<'t>(call: Node<'t>, function: Node<'t>) -> Option<Registration<'t>> {
    let callee = call.field("function")?;
    let name = callee.field("property").unwrap_or(callee).text();
    let is_plugin = matches!(name, "register" | "fp" | "fastifyPlugin")
        && first_argument(call) == Some(function)
        && takes(function, INSTANCE_NAMES);
    is_plugin.then(|| Registration {
        call,
        name: format!("{name}[plugin]"),
    })
}

/// `bus.on("saved", () => {…})`. Streams, sockets and elements have far more listeners, which no
/// code of the repository calls.
fn as_listener<'t>(call: Node<'t>, function: Node<'t>) -> Option<Registration<'t>> {
    let callee = call.field("function")?;
    let method = callee.field_text("property");
    let event = first_argument(call).filter(|first| *first != function)?;
    let is_listener = matches!(method, "on" | "once" | "addListener" | "process")
        && event.lines().count() == 1
        && pattern!(r"(?i)(emitter|bus|events|queue)$").is_match(callee.field_text("object"));
    is_listener.then(|| Registration::new(call, method, event))
}

/// The path of `createRoute({ path })` or of `{ path }`.
fn described_path(route: Node) -> Option<Node> {
    let mut entries = first_argument(route).unwrap_or(route).children();
    let path = entries.find(|entry| entry.field_text("key") == "path")?;
    path.field("value")
}

/// The path of `router.route("/x").get(…).put`.
fn route_of(mut callee: Node) -> Option<Node> {
    loop {
        let call = callee.field("object")?;
        callee = call.field("function")?;
        if callee.field_text("property") == "route" && call.items("arguments").count() == 1 {
            return first_argument(call);
        }
    }
}

/// Whether a function's first parameter has one of these names.
fn takes(function: Node, names: &[&str]) -> bool {
    let first = function
        .field("parameter")
        .or(function.items("parameters").next());
    first.is_some_and(|first| {
        let name = first.field("pattern").unwrap_or(first).text();
        names.contains(&name.trim_start_matches('_'))
    })
}
