//! Reads what a file does with the routers of one library: makes, stores, passes and fills them.

use std::collections::HashMap;

use sliver_model::{
    Expr, SymbolId,
    wiring::{Endpoint, Mount, PathPart, Router, RouterCopy},
};
use sliver_resolve::{CallSite, ExprRef, Scan};

use super::{
    handlers::Handler,
    routers::{Library, library_behind, router_behind},
};

pub struct Routes<'r, 's, 'w> {
    pub scan: &'r mut Scan<'s, 'w>,
    library: &'static Library,
    /// What each router has been told to use so far. It holds only for what is added later.
    middleware: HashMap<Router, Vec<SymbolId>>,
}

pub fn read(scan: &mut Scan, library: &'static Library) {
    let mut routes = Routes {
        scan,
        library,
        middleware: HashMap::new(),
    };
    for call in routes.scan.calls() {
        if !routes.library_call(&call) {
            routes.passed_routers(&call);
        }
    }
    routes.stored_routers();
    routes.returned_routers();
}

impl<'w> Routes<'_, '_, 'w> {
    /// Says whether the call is the library's.
    fn library_call(&mut self, call: &CallSite<'w>) -> bool {
        let library = self.library;
        let is_maker = library.makers.contains(&call.name);
        if !is_maker && !library.methods.contains(&call.name)
            || self.scan.definition(call.callee).is_some()
        {
            return false;
        }
        if is_maker {
            // Naming it notes that it is an application.
            self.router(call.call);
        } else if let Some(router) = call.receiver.and_then(|receiver| self.router(receiver)) {
            (library.read_method)(self, call, router);
        } else if library.path_to(self.scan, call.callee).as_deref() == Some(call.name) {
            (library.read_method)(self, call, Router::Root);
        } else if self.looks_like_route(call) {
            let unknown = Endpoint::new(call.place.line, Router::Root, None, PathPart::Unknown);
            self.scan.wiring.endpoints.push(unknown);
        }
        true
    }

    /// Whether a path and a function are given to a value, which may then be a router that no rule knows.
    fn looks_like_route(&mut self, call: &CallSite<'w>) -> bool {
        let (Some(path), Some(handler)) = (call.args.at(0), call.args.at(1)) else {
            return false;
        };
        self.scan.template(path).starts_with('/')
            && call
                .receiver
                .is_some_and(|it| library_behind(self.scan, it).is_none())
            && self
                .scan
                .definition(handler)
                .is_some_and(|def| def.get().kind.is_callable())
    }

    /// The router of this library that a value is.
    pub fn router(&mut self, expr: ExprRef<'w>) -> Option<Router> {
        if !self.library.has_router(self.scan, expr) {
            return None;
        }
        self.library.router(self.scan, expr)
    }

    fn passed_routers(&mut self, call: &CallSite<'w>) {
        if call.args.at(0).is_none() {
            return;
        }
        for (parameter, argument) in self.scan.marked_arguments(call) {
            if let Some(passed) = self.router(argument) {
                self.mount(passed, PathPart::EMPTY, parameter);
            }
        }
    }

    fn stored_routers(&mut self) {
        for assignment in &self.scan.unit().bodies.assignments {
            let target = self.scan.expr(assignment.target);
            let value = self.scan.expr(assignment.value);
            let Some(stored) = self.router(value) else {
                continue;
            };
            let Some(holder) = self.library.router(self.scan, target) else {
                continue;
            };
            // A new router goes where its holder is mounted. A part of another has its place already.
            let path = self.library.path_to(self.scan, value).unwrap_or_default();
            if self.library.makers.contains(&path.as_str()) {
                self.copy(holder, stored);
            } else {
                self.mount(stored, PathPart::EMPTY, holder);
            }
        }
    }

    /// Lets a function stand for the router inside the handler that it returns, or for the one that
    /// the function which it returns is given.
    fn returned_routers(&mut self) {
        for def in self.scan.definitions() {
            let (Expr::Function(signature), Some(function)) = (def.value().get(), def.symbol())
            else {
                continue;
            };
            let returned = def.expr(signature.returns);
            if !matches!(returned.get(), Expr::Typed { .. }) {
                continue;
            }
            let function = Router::Symbol(function);
            if let Some(given) = self.first_parameter(returned) {
                self.mount(function, PathPart::EMPTY, given);
            } else if library_behind(self.scan, returned)
                .is_some_and(|library| library.module == self.library.module)
                && let Some(served) = router_behind(self.scan, returned)
            {
                let origin = self.scan.origin(returned);
                // A router that is returned as it is has the function's name already.
                if !self.library.has_router(self.scan, origin) {
                    self.copy(function, served);
                }
            }
        }
    }

    /// The router that a function literal of this file takes.
    pub fn first_parameter(&mut self, function: ExprRef<'w>) -> Option<Router> {
        let literal = self.scan.origin(function);
        match literal.get() {
            Expr::Function(signature) if literal.unit.id == self.scan.unit().id => {
                self.router(literal.at(signature.params.first()?.value))
            }
            _ => None,
        }
    }

    fn copy(&mut self, copy: Router, original: Router) {
        if copy != original {
            self.scan.wiring.copies.push(RouterCopy { copy, original });
        }
    }

    pub fn mount(&mut self, parent: Router, prefix: PathPart, child: Router) {
        let middleware = self.middleware_of(&parent);
        self.scan.wiring.mounts.push(Mount {
            middleware,
            ..Mount::new(parent, prefix, child)
        });
    }

    pub fn add_middleware(&mut self, router: Router, given: impl Iterator<Item = ExprRef<'w>>) {
        let mut symbols = Vec::new();
        for function in given {
            symbols.extend(Handler::of(self.scan, function).map(|found| found.function));
        }
        self.middleware.entry(router).or_default().extend(symbols);
    }

    fn middleware_of(&self, router: &Router) -> Vec<SymbolId> {
        self.middleware.get(router).cloned().unwrap_or_default()
    }

    /// Adds a route whose handler is the call's last argument. Those from `first_handler` on run
    /// before it.
    pub fn endpoint(&mut self, call: &CallSite<'w>, mut endpoint: Endpoint, first_handler: usize) {
        endpoint.middleware = self.middleware_of(&endpoint.router);
        let given: Vec<_> = call.args.all().skip(first_handler).collect();
        for (index, &function) in given.iter().enumerate() {
            let Some(handler) = Handler::of(self.scan, function) else {
                continue;
            };
            endpoint.middleware.extend(handler.wrappers);
            if index + 1 == given.len() {
                endpoint.handlers.push(handler.function);
            } else {
                endpoint.middleware.push(handler.function);
            }
        }
        self.scan.wiring.endpoints.push(endpoint);
    }

    /// Adds a route for a method that is an argument. If that is not known, neither is the route.
    pub fn endpoint_for(&mut self, call: &CallSite<'w>, router: Router, method: ExprRef<'w>) {
        let method = super::requests::method_of(self.scan, method);
        let path = match method {
            Some(_) => self.scan.path(call.args.at(1)),
            None => PathPart::Unknown,
        };
        let endpoint = Endpoint::new(call.place.line, router, method.as_deref(), path);
        self.endpoint(call, endpoint, 2);
    }
}
