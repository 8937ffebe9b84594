//! Routers that pass a request down a stack, as Express, Koa and Hono do: what `use` adds runs for
//! the routes and the routers that are added after it.

use sliver_model::{
    Expr, SymbolId, paths,
    wiring::{Endpoint, Mount, PathPart, Router},
};
use sliver_resolve::{CallSite, ExprRef, Scan};

use super::{
    routers::{self, Handlers, Style, add_endpoint, method_of},
    values::{call_behind, functions_of, is_function, one_or_many, unrolled},
};

/// The functions that give a setting or a path, and no middleware.
const PATH_MAKERS: &[&str] = &["get", "getOrThrow", "join", "concat", "replace", "RegExp"];

/// The middleware that one file has added so far.
pub struct Stack {
    style: &'static Style,
    layers: Vec<Layer>,
}

struct Layer {
    router: Router,
    path: PathPart,
    functions: Vec<SymbolId>,
}

impl Stack {
    pub fn new(style: &'static Style) -> Self {
        Self {
            style,
            layers: Vec::new(),
        }
    }

    /// Reads `router.get(path, …handlers)` and its kin.
    pub fn read_route<'w>(&self, scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
        // With one argument, `app.get` reads a setting.
        if call.args.at(1).is_none() {
            return;
        }
        if let Some(router) = self.style.receiver_of_route(scan, call) {
            for arguments in unrolled(scan, call) {
                self.add_route(scan, call, &router, method_of(call.name), &arguments);
            }
        }
    }

    /// `arguments` are the path and the handlers.
    pub fn add_route<'w>(
        &self,
        scan: &mut Scan<'_, 'w>,
        call: &CallSite<'w>,
        router: &Router,
        method: Option<&str>,
        arguments: &[ExprRef<'w>],
    ) {
        let Some((&written, handlers)) = arguments.split_first() else {
            return;
        };
        let handlers = Handlers::of(scan, handlers);
        for path in routers::paths(scan, written) {
            let mut endpoint = Endpoint::new(call.place.line, router.clone(), method, path);
            endpoint.middleware = self.before(router, &endpoint.path);
            add_endpoint(scan, endpoint, &handlers);
        }
    }

    /// Reads `router.use(path?, …middleware or routers)`.
    pub fn read_use<'w>(&mut self, scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
        let Some(router) = self.style.receiver(scan, call) else {
            return;
        };
        for arguments in unrolled(scan, call) {
            let (prefixes, used) = match arguments.split_first() {
                Some((&first, rest)) if !rest.is_empty() && is_path(scan, first) => {
                    (routers::paths(scan, first), rest)
                }
                _ => (vec![PathPart::EMPTY], &arguments[..]),
            };
            for prefix in prefixes {
                self.add_used(scan, &router, &prefix, used);
            }
        }
    }

    pub fn add_used<'w>(
        &mut self,
        scan: &mut Scan<'_, 'w>,
        router: &Router,
        prefix: &PathPart,
        used: &[ExprRef<'w>],
    ) {
        let mut functions = Vec::new();
        let mut has_child = false;
        for &argument in used {
            for item in one_or_many(scan, argument) {
                let Some(child) = self.style.router(scan, item) else {
                    functions.extend(functions_of(scan, &[item]));
                    continue;
                };
                let mut mount = Mount::new(router.clone(), prefix.clone(), child);
                mount.middleware = self.before(router, prefix);
                mount.middleware.extend(&functions);
                scan.wiring.mounts.push(mount);
                has_child = true;
            }
        }
        if !has_child {
            self.layers.push(Layer {
                router: router.clone(),
                path: prefix.clone(),
                functions,
            });
        }
    }

    /// What runs before all that lies at a path of a router.
    fn before(&self, router: &Router, path: &PathPart) -> Vec<SymbolId> {
        let mut functions = Vec::new();
        for layer in self.layers.iter().filter(|layer| layer.router == *router) {
            if let (PathPart::Known(outer), PathPart::Known(inner)) = (&layer.path, path) {
                let outer = outer.trim_end_matches("{*}").trim_matches('/');
                if paths::below(inner.trim_matches('/'), outer).is_some() {
                    functions.extend(&layer.functions);
                }
            }
        }
        functions
    }
}

/// Whether the first argument of `use` is a path, known or not. What cannot be told is taken for an
/// unknown path, since taking it for middleware would make wrong routes.
fn is_path<'w>(scan: &mut Scan<'_, 'w>, argument: ExprRef<'w>) -> bool {
    let Some(&first) = one_or_many(scan, argument).first() else {
        return false;
    };
    if is_function(scan, first) {
        return false;
    }
    if let Some(call) = call_behind(scan, first) {
        let returned = scan.returned_by(call.callee).map(|it| scan.origin(it));
        return PATH_MAKERS.contains(&call.name) || returned.is_some_and(is_string);
    }
    // What is imported from a library is middleware, unless that library holds settings.
    let is_imported = matches!(scan.origin(first).get(), Expr::Member(..) | Expr::Import(_));
    let library = scan.library_path(first);
    !is_imported || library.is_none_or(|path| path.contains("env") || path.contains("config"))
}

fn is_string(mut value: ExprRef) -> bool {
    match value.get() {
        Expr::Literal(..) | Expr::Joined(..) => return true,
        Expr::Type(name, _) => value = value.at(*name),
        _ => return false,
    }
    matches!(value.get(), Expr::Global(name, _) if name == "String")
}
