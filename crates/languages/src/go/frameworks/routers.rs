//! Tells whether a value is a router, of which library, and which router it is.

use sliver_model::{Expr, Kind, wiring::Router};
use sliver_resolve::{Arguments, CallSite, DefRef, ExprRef, Scan};

use super::{chi, gin, net_http, routes::Routes};

/// The methods that return their own receiver, in any of the libraries.
const CHAINED: &[&str] = &["DELETE", "GET", "PATCH", "POST", "PUT", "Use"];
/// The methods that give a router inside their receiver.
const NESTING: &[&str] = &["Group", "Route", "With"];
const SERVERS: &[&str] = &["ListenAndServe", "ListenAndServeTLS", "Serve"];
/// The field by which gin's engine is a group.
const OWN_GROUP: &str = "RouterGroup";
/// How many calls may stand between a handler and the router that it wraps.
const MAX_WRAPPERS: u32 = 6;

const LIBRARIES: [&Library; 3] = [&net_http::LIBRARY, &gin::LIBRARY, &chi::LIBRARY];

/// A library of routers.
pub struct Library {
    pub module: &'static str,
    /// The functions that make a router.
    pub makers: &'static [&'static str],
    /// The types of routers whose paths start at the top, wherever they come from.
    pub top_types: &'static [&'static str],
    /// The types of routers that may stand below any prefix.
    pub part_types: &'static [&'static str],
    /// The methods of a router that `read_method` takes.
    pub methods: &'static [&'static str],
    pub read_method: for<'w> fn(&mut Routes<'_, '_, 'w>, &CallSite<'w>, Router),
}

impl Library {
    /// The names that lead from this library to a value: `Default.Group`.
    pub fn path_to<'w>(&self, scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Option<String> {
        let path = scan.library_path(expr)?;
        let (version, names) = path.strip_prefix(self.module)?.split_once('.')?;
        (version.is_empty() || version.starts_with("/v")).then(|| names.to_owned())
    }

    /// Whether a value is one of this library's routers, or a struct that stands for one.
    pub fn has_router<'w>(&self, scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> bool {
        let expr = stripped(scan, expr);
        self.is_router(scan, expr) || self.router_field(scan, expr).is_some()
    }

    fn is_router<'w>(&self, scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> bool {
        let Some(path) = self.path_to(scan, expr) else {
            return false;
        };
        let mut names = path.split('.');
        let first = names.next().unwrap_or_default();
        let starts = [self.makers, self.top_types, self.part_types];
        starts.iter().any(|start| start.contains(&first))
            && names
                .all(|name| CHAINED.contains(&name) || NESTING.contains(&name) || name == OWN_GROUP)
    }

    /// The router of a struct that embeds one, or that has one and serves requests.
    fn router_field<'w>(&self, scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Option<DefRef<'w>> {
        let class = scan.class_of(expr)?;
        if class.get().supertypes.is_empty() && scan.member(class, "ServeHTTP").is_none() {
            return None;
        }
        let mut fields = scan.members(class).into_iter();
        fields.find(|field| field.get().kind == Kind::Field && self.is_router(scan, field.value()))
    }

    /// Names a value for which [`Self::has_router`] holds.
    pub fn router<'w>(&self, scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Option<Router> {
        let mut expr = stripped(scan, expr);
        let origin = scan.origin(expr);
        if let Expr::Member(engine, name, _) = origin.get()
            && name == OWN_GROUP
        {
            expr = origin.at(*engine);
        }
        let router = match self.router_field(scan, expr) {
            Some(field) => {
                expr = field.value();
                Router::Symbol(field.symbol()?)
            }
            None => scan.router(expr, CHAINED)?,
        };
        let path = self.path_to(scan, expr).unwrap_or_default();
        let is_top =
            self.makers.contains(&path.as_str()) || self.top_types.contains(&path.as_str());
        if is_top && !scan.wiring.routers.iter().any(|it| it.router == router) {
            // A router without a type of its own for the top may be made only to be mounted.
            if self.top_types.is_empty() && !is_program(scan) {
                scan.unclaimed(router.clone());
            } else {
                scan.application(router.clone());
            }
        }
        Some(router)
    }
}

fn is_program(scan: &Scan) -> bool {
    scan.unit().interface.package == "main" || scan.calls().any(|call| SERVERS.contains(&call.name))
}

/// The call, for the first of its results as in `router, err := newRouter()`, and the router for
/// its `ServeHTTP`.
fn stripped<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> ExprRef<'w> {
    let origin = scan.origin(expr);
    match origin.get() {
        Expr::Nth(call, 0) if origin.unit.id == expr.unit.id => origin.at(*call),
        Expr::Member(router, name, _) if name == "ServeHTTP" => origin.at(*router),
        _ => expr,
    }
}

/// The library of the router that a handler is, wraps, or gets from a function.
pub fn library_behind<'w>(
    scan: &mut Scan<'_, 'w>,
    handler: ExprRef<'w>,
) -> Option<&'static Library> {
    library_within(scan, handler, MAX_WRAPPERS)
}

fn library_within<'w>(
    scan: &mut Scan<'_, 'w>,
    handler: ExprRef<'w>,
    wrappers: u32,
) -> Option<&'static Library> {
    let handler = stripped(scan, handler);
    let origin = scan.origin(handler);
    for library in LIBRARIES {
        // The written type may be a plain handler's.
        if library.has_router(scan, handler) || library.has_router(scan, origin) {
            return Some(library);
        }
    }
    let wrappers = wrappers.checked_sub(1)?;
    let Expr::Call { callee, .. } = origin.get() else {
        return None;
    };
    let returned = scan.returned_by(origin.at(*callee));
    let mut inner = returned.into_iter().chain(Arguments::of(origin).all());
    inner.find_map(|inner| library_within(scan, inner, wrappers))
}

/// Names the router that [`library_behind`] finds. Middleware around a router changes no path.
pub fn router_behind<'w>(scan: &mut Scan<'_, 'w>, mut handler: ExprRef<'w>) -> Option<Router> {
    let library = library_behind(scan, handler)?;
    for _ in 0..MAX_WRAPPERS {
        let first = stripped(scan, handler);
        let origin = scan.origin(first);
        if origin.unit.id != scan.unit().id
            || library.is_router(scan, origin)
            || net_http::strips_prefix(scan, origin)
        {
            break;
        }
        let mut arguments = Arguments::of(origin).all();
        match arguments.find(|&argument| library_behind(scan, argument).is_some()) {
            Some(wrapped) => handler = wrapped,
            None => break,
        }
    }
    library.router(scan, handler)
}
