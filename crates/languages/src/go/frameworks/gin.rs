//! Gin's engines and groups.

use sliver_model::wiring::{Endpoint, PathPart, Router};
use sliver_resolve::{CallSite, Rule};

use super::{
    routers::Library,
    routes::{self, Routes},
};

pub const RULE: Rule = Rule {
    libraries: &[LIBRARY.module],
    read: |scan| routes::read(scan, &LIBRARY),
};

pub const LIBRARY: Library = Library {
    module: "github.com/gin-gonic/gin",
    makers: &["Default", "New"],
    top_types: &["Engine"],
    part_types: &["IRouter", "IRoutes", "RouterGroup"],
    methods: &[
        "Any", "DELETE", "GET", "Group", "HEAD", "Handle", "Match", "OPTIONS", "PATCH", "POST",
        "PUT", "Use",
    ],
    read_method,
};

fn read_method<'w>(routes: &mut Routes<'_, '_, 'w>, call: &CallSite<'w>, router: Router) {
    let Some(first) = call.args.at(0) else { return };
    match call.name {
        "Use" => routes.add_middleware(router, call.args.all()),
        "Group" => {
            if let Some(group) = routes.router(call.call) {
                let prefix = routes.scan.path(Some(first));
                routes.mount(router, prefix, group.clone());
                routes.add_middleware(group, call.args.all().skip(1));
            }
        }
        "Handle" | "Match" => {
            for method in routes.scan.items(first).unwrap_or(vec![first]) {
                routes.endpoint_for(call, router.clone(), method);
            }
        }
        name => {
            let method = (name != "Any").then_some(name);
            let path = PathPart::of(routes.scan.text(first));
            let endpoint = Endpoint::new(call.place.line, router, method, path);
            routes.endpoint(call, endpoint, 1);
        }
    }
}
