//! `@Controller(path)` classes with their `@Get(path)` methods, inherited ones too.

use sliver_model::{
    Kind, SymbolId, route_path,
    wiring::{Endpoint, PathPart, Router},
};
use sliver_resolve::{Decoration, DefRef, ExprRef, Scan};

use super::{Part, Version, note_project, versions};
use crate::script::frameworks::shared::{
    routers::{method_of, mount, path_part},
    values::{call_behind, is_object, key_of},
};

const METHODS: &[&str] = &[
    "All", "Delete", "Get", "Head", "Options", "Patch", "Post", "Put", "Search", "Sse",
];
/// The decorators that add middleware, each with the method that it runs.
const MIDDLEWARE: &[(&str, &str)] = &[
    ("UseGuards", "canActivate"),
    ("UseInterceptors", "intercept"),
    ("UsePipes", "transform"),
];

struct Controller<'w> {
    class: DefRef<'w>,
    paths: Vec<Option<String>>,
    middleware: Vec<SymbolId>,
}

pub fn read(scan: &mut Scan) {
    for decoration in scan.decorations_named(&["Controller"]) {
        if scan.is_from(decoration.callee, "@nestjs/common") {
            read_controller(scan, &decoration);
        }
    }
    // A decorator of the repository's own may make a controller, at a path that is not known.
    for class in scan
        .definitions()
        .filter(|def| def.get().kind == Kind::Class)
    {
        if has_own_controller_decorator(class) {
            let controller = Controller {
                class,
                paths: vec![None],
                middleware: Vec::new(),
            };
            controller.add_routes(scan);
        }
    }
}

fn has_own_controller_decorator(class: DefRef) -> bool {
    let decorators = &class.get().attributes;
    decorators.iter().any(|it| it.name.ends_with("Controller"))
        && decorators.iter().all(|it| it.name != "Controller")
}

fn read_controller<'w>(scan: &mut Scan<'_, 'w>, decoration: &Decoration<'w>) {
    let class = decoration.def;
    let (path, version) = match decoration.args.at(0) {
        Some(options) if is_object(scan, options) => {
            (scan.field(options, "path"), scan.field(options, "version"))
        }
        path => (path, None),
    };
    note_project(scan);
    mount_at_versions(scan, router_of(class), version);
    let controller = Controller {
        class,
        paths: paths(scan, path),
        middleware: middleware_of(scan, class),
    };
    controller.add_routes(scan);
}

pub fn router_of(controller: DefRef) -> Router {
    Router::Named(format!("nest {}", key_of(controller)).into())
}

fn mount_at_versions<'w>(scan: &mut Scan<'_, 'w>, router: Router, written: Option<ExprRef<'w>>) {
    let file = &scan.unit().path;
    let Some(written) = written else {
        return mount(scan, Part::Unversioned.of(file), PathPart::EMPTY, router);
    };
    let by_header = Part::VersionedByHeader.of(file);
    mount(scan, by_header, PathPart::EMPTY, router.clone());
    for version in versions(scan, written) {
        let (part, prefix) = match version {
            Version::Neutral => (Part::Whole, PathPart::EMPTY),
            Version::Known(version) => (Part::Versioned, PathPart::of(Some(format!("v{version}")))),
            Version::Unknown => (Part::Versioned, PathPart::Unknown),
        };
        mount(scan, part.of(file), prefix, router.clone());
    }
}

impl<'w> Controller<'w> {
    fn add_routes(&self, scan: &mut Scan<'_, 'w>) {
        for holder in scan.ancestors(self.class) {
            for method in scan.members(holder) {
                // An override without decorators takes the route away.
                if holder == self.class
                    || scan.member(self.class, &method.get().name) == Some(method)
                {
                    self.add_routes_of(scan, method, holder != self.class);
                }
            }
        }
    }

    fn add_routes_of(&self, scan: &mut Scan<'_, 'w>, method: DefRef<'w>, is_inherited: bool) {
        let decorations = scan.decorations_of(method);
        let Some(route) = decorations.iter().find(|it| METHODS.contains(&it.name)) else {
            return;
        };
        let mut router = router_of(self.class);
        if let Some(version) = decorations.iter().find(|it| it.name == "Version") {
            let key = format!("nest {}.{}", key_of(self.class), method.get().name);
            router = Router::Named(key.into());
            mount_at_versions(scan, router.clone(), version.args.at(0));
        }
        let verb = route.name.replace("Sse", "Get").to_lowercase();
        let line = scan
            .place_of(if is_inherited { self.class } else { method })
            .line;
        let mut endpoint = Endpoint::new(line, router, method_of(&verb), PathPart::Unknown);
        endpoint.handlers.extend(method.symbol());
        if is_inherited {
            endpoint.handlers.extend(self.class.symbol());
        }
        endpoint.middleware = [self.middleware.clone(), middleware_of(scan, method)].concat();
        for own in paths(scan, route.args.at(0)) {
            for outer in &self.paths {
                let parts = outer.as_ref().zip(own.as_ref());
                let path = path_part(parts.map(|(outer, own)| route_path::join(outer, own)));
                scan.wiring.endpoints.push(Endpoint {
                    path,
                    ..endpoint.clone()
                });
            }
        }
    }
}

fn paths<'w>(scan: &mut Scan<'_, 'w>, written: Option<ExprRef<'w>>) -> Vec<Option<String>> {
    match written {
        Some(written) => scan.texts(written),
        None => vec![Some(String::new())],
    }
}

fn middleware_of<'w>(scan: &mut Scan<'_, 'w>, def: DefRef<'w>) -> Vec<SymbolId> {
    let mut middleware = Vec::new();
    for decoration in scan.decorations_of(def) {
        let Some((_, run)) = MIDDLEWARE.iter().find(|(name, _)| *name == decoration.name) else {
            continue;
        };
        for used in decoration.args.all() {
            let running = match scan.class_of(used) {
                Some(class) => scan.member(class, run).or(Some(class)),
                None => call_behind(scan, used).and_then(|maker| scan.definition(maker.callee)),
            };
            middleware.extend(running.and_then(DefRef::symbol));
        }
    }
    middleware
}
