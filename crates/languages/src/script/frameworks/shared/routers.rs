//! The routers of Express, Koa, Hono and Fastify, which all add a route by `router.get(path, …)`.

use std::collections::HashSet;

use sliver_model::{
    DefId, Expr, Kind, SymbolId, pattern,
    wiring::{Endpoint, Mount, PathPart, Router, RouterSetup, Standing, Wiring},
};
use sliver_resolve::{CallSite, DefRef, ExprRef, Scan};

use super::values::{
    as_written, call_behind, function_of, functions_of, is_function, key_of, one_or_many,
    parameter_name,
};

pub const METHODS: &[&str] = &[
    "all", "del", "delete", "get", "head", "options", "patch", "post", "put",
];
/// What a parameter without a type is called if it takes a router.
const ROUTER_NAMES: &[&str] = &[
    "api", "app", "child", "f", "fastify", "instance", "r", "route", "router", "routes", "scope",
    "server",
];

/// What tells one framework's routers.
pub struct Style {
    pub libraries: &'static [&'static str],
    /// The exports that make a router, or are its type. A library's default export always counts.
    pub makers: &'static [&'static str],
    /// The methods that return their receiver. [`METHODS`] must be among them.
    pub chained: &'static [&'static str],
    /// Where the paths of a router with this library path start, if nothing mounts it.
    pub standing: fn(&str) -> Standing,
}

impl Style {
    /// The router that a value is, if it is one of this framework's or may be.
    pub fn router<'w>(&self, scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> Option<Router> {
        let Some(path) = scan.library_path(value) else {
            if !self.is_untyped_router(scan, value) {
                return None;
            }
            return scan.router(value, self.chained);
        };
        if !self.is_router_path(&path) {
            return None;
        }
        let router = self
            .field_of_subclass(scan, value)
            .or_else(|| scan.router(value, self.chained));
        let standing = (self.standing)(&path);
        if standing == Standing::Part {
            return router;
        }
        let Some(router) = router else {
            return Some(Router::Root);
        };
        scan.wiring.routers.push(RouterSetup {
            standing,
            ..RouterSetup::of(router.clone())
        });
        Some(router)
    }

    fn is_router_path(&self, path: &str) -> bool {
        self.libraries.iter().any(|library| {
            let Some(rest) = path.strip_prefix(library) else {
                return false;
            };
            let mut names = rest.split('.');
            names.next() == Some("")
                && names.all(|name| self.makers.contains(&name) || self.chained.contains(&name))
        })
    }

    /// Such a parameter gives routes only if a router is passed to it.
    fn is_untyped_router<'w>(&self, scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> bool {
        let start = self.chain_start(scan, value);
        let has_router_name = parameter_name(scan, start).is_some_and(|name| {
            ROUTER_NAMES.contains(&name) || name.ends_with("Router") || name.ends_with("App")
        });
        has_router_name && scan.class_of(start).is_none()
    }

    /// The `router` of `router.get(…).post(…)`.
    fn chain_start<'w>(&self, scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> ExprRef<'w> {
        let mut start = value;
        // Only calls that are written in place are followed, and those form no circle.
        while matches!(start.get(), Expr::Call { .. })
            && let Some(call) = call_behind(scan, start)
            && let Some(receiver) = call.receiver
            && self.chained.contains(&call.name)
        {
            start = receiver;
        }
        start
    }

    /// A base class's field holds another router for each of its subclasses.
    fn field_of_subclass<'w>(&self, scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> Option<Router> {
        let member = as_written(self.chain_start(scan, value));
        let Expr::Member(object, name, _) = member.get() else {
            return None;
        };
        let class = scan.class_of(member.at(*object))?;
        let field = scan.definition(member)?;
        if field.unit.id == class.unit.id && field.get().parent == Some(class.id) {
            return None;
        }
        Some(Router::Named(format!("{}.{name}", key_of(class)).into()))
    }

    /// The router that a call is made on.
    pub fn receiver<'w>(&self, scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> Option<Router> {
        self.router(scan, call.receiver?)
    }

    /// Like [`Self::receiver`], for a call that must have a handler. A parameter without a type may
    /// also be a client, whose `post` has the same shape but for that.
    pub fn receiver_of_route<'w>(
        &self,
        scan: &mut Scan<'_, 'w>,
        call: &CallSite<'w>,
    ) -> Option<Router> {
        let (receiver, last) = (call.receiver?, call.args.all().last()?);
        let router = self.router(scan, receiver)?;
        let is_sure = scan.library_path(receiver).is_some()
            || is_function(scan, last)
            || function_of(scan, last).is_some()
            || scan.field(last, "handler").is_some();
        is_sure.then_some(router)
    }

    /// Ties each router to the parameters that it is passed to, and to the member of an interface
    /// that it stands for. A rule ends with this.
    pub fn follow_routers(&self, scan: &mut Scan) {
        scan.mount_passed_routers(self.chained, |scan, argument| {
            self.router(scan, argument).is_some()
        });
        for field in scan.definitions() {
            if field.get().kind == Kind::Field
                && let Some(parent) = field.get().parent
                && !field.unit.interface.def(parent).supertypes.is_empty()
                && scan
                    .library_path(scan.expr(field.get().value))
                    .is_some_and(|path| self.is_router_path(&path))
            {
                mount_in_interfaces(scan, field, parent);
            }
        }
        drop_repeats(&mut scan.wiring);
    }
}

/// `routes.forEach((route) => app.use(route.router))` knows only the interface of its routes.
fn mount_in_interfaces<'w>(scan: &mut Scan<'_, 'w>, field: DefRef<'w>, class: DefId) {
    let class = DefRef { id: class, ..field };
    for base in scan.ancestors(class) {
        if base.get().kind == Kind::Interface
            && let Some(declared) = scan.member(base, &field.get().name)
            && let (Some(parent), Some(child)) = (declared.symbol(), field.symbol())
        {
            let (parent, child) = (Router::Symbol(parent), Router::Symbol(child));
            mount(scan, parent, PathPart::EMPTY, child);
        }
    }
}

/// The method that a router's function stands for. `all` stands for any.
pub fn method_of(function: &str) -> Option<&str> {
    match function {
        "all" | "ALL" => None,
        "del" => Some("delete"),
        method => Some(method),
    }
}

/// One path, or a list of them.
pub fn paths<'w>(scan: &mut Scan<'_, 'w>, written: ExprRef<'w>) -> Vec<PathPart> {
    scan.texts(written).into_iter().map(path_part).collect()
}

/// These routers do not tell `/a/` from `/a`.
pub fn path_part(text: Option<String>) -> PathPart {
    // Express 5 writes an optional part as `{/:id}`.
    let text = text.map(|text| {
        let optional = pattern!(r"\{(/?:\w+)\}");
        optional.replace_all(&text, "$1?").into_owned()
    });
    PathPart::of(text.as_deref().map(|text| text.trim_end_matches('/')))
}

/// The functions of a route. The last answers it, and the others run before.
pub struct Handlers {
    pub last: Vec<SymbolId>,
    pub middleware: Vec<SymbolId>,
}

impl Handlers {
    pub fn of<'w>(scan: &mut Scan<'_, 'w>, arguments: &[ExprRef<'w>]) -> Self {
        let mut all = Vec::new();
        for &argument in arguments {
            all.extend(one_or_many(scan, argument));
        }
        let last = all.pop().and_then(|last| function_of(scan, last));
        Self {
            last: Vec::from_iter(last),
            middleware: functions_of(scan, &all),
        }
    }
}

pub fn add_endpoint(scan: &mut Scan, mut endpoint: Endpoint, handlers: &Handlers) {
    endpoint.handlers.extend(&handlers.last);
    endpoint.middleware.extend(&handlers.middleware);
    scan.wiring.endpoints.push(endpoint);
}

/// Two rules may both take a parameter for their router, and an application is noted at each use.
fn drop_repeats(wiring: &mut Wiring) {
    let mut endpoints = HashSet::new();
    wiring.endpoints.retain(|it| {
        endpoints.insert((
            it.line,
            it.router.clone(),
            it.method.clone(),
            it.path.clone(),
        ))
    });
    let mut applications = HashSet::new();
    wiring.routers.retain(|setup| {
        setup.standing == Standing::Part
            || applications.insert((setup.router.clone(), setup.standing))
    });
}

pub fn mount(scan: &mut Scan, parent: Router, prefix: PathPart, child: Router) {
    scan.wiring.mounts.push(Mount::new(parent, prefix, child));
}

pub fn set_prefix(scan: &mut Scan, router: Router, prefix: PathPart) {
    scan.wiring.routers.push(RouterSetup {
        prefix: Some(prefix),
        ..RouterSetup::of(router)
    });
}
