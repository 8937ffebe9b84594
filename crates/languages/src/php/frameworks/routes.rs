//! Laravel's routes, their groups, and the files that hold them.

use rustc_hash::FxHashMap;
use sliver_model::{
    Expr, ExprId, SymbolId,
    wiring::{Endpoint, Mount, PathPart, Router},
};
use sliver_resolve::{CallSite, ExprRef, Rule, Scan};

use super::{LARAVEL, actions, resources, route_name};
use crate::php::{extract::routes::INCLUDED, modules::included_paths};

pub const RULE: Rule = Rule {
    libraries: LARAVEL,
    read,
};

/// A chain of calls on the router, and the call of `group` that it stands in.
struct Statement<'w> {
    calls: Vec<CallSite<'w>>,
    group: ExprId,
}

/// A statement, with what it gets from the groups around it.
pub(super) struct Definition<'a, 'w> {
    calls: &'a [CallSite<'w>],
    pub router: Router,
    pub controller: Option<ExprRef<'w>>,
    /// Where the controllers are that strings name.
    pub namespace: String,
}

fn read(scan: &mut Scan) {
    let unit = scan.unit();
    for call in scan.calls_named(&["withRouting"]) {
        application_routing(scan, &call);
    }
    if unit.bodies.assignments.is_empty() {
        return;
    }
    let sites: FxHashMap<_, _> = scan.calls().map(|call| (call.call.id, call)).collect();
    let mut statements = Vec::new();
    for kept in &unit.bodies.assignments {
        if let Expr::Labelled(label, path) = unit.expr(kept.target)
            && label == INCLUDED
        {
            let mount = Mount::new(router_of(scan, kept.value), PathPart::EMPTY, Router::Root);
            if kept.value.is_known() || unit.path.contains("routes/") {
                mount_file(scan, scan.expr(*path), mount);
            }
            continue;
        }
        let calls = chain(&sites, kept.target);
        let start = calls.first().and_then(|call| call.receiver);
        if start.is_some_and(|start| scan.class_of(start).is_none()) {
            let group = kept.value;
            statements.push(Statement { calls, group });
        }
    }
    if !statements.is_empty() {
        scan.application(Router::Symbol(unit.symbol(None)));
    }
    // A group is kept after the statements inside it.
    let mut groups = FxHashMap::<ExprId, Definition>::default();
    let mut endpoints = Vec::new();
    for statement in statements.iter().rev() {
        let outer = groups.get(&statement.group);
        let mut definition = Definition {
            calls: &statement.calls,
            router: router_of(scan, statement.group),
            controller: outer.and_then(|outer| outer.controller),
            namespace: outer
                .map(|outer| outer.namespace.clone())
                .unwrap_or_default(),
        };
        definition.add_own_settings(scan);
        match definition.call("group") {
            Some(call) => {
                definition.mount_group(scan, &call);
                groups.insert(call.call.id, definition);
            }
            None => endpoints.push(definition.endpoints(scan)),
        }
    }
    scan.wiring
        .endpoints
        .extend(endpoints.into_iter().rev().flatten());
}

/// The calls of a chain, from its start.
fn chain<'w>(sites: &FxHashMap<ExprId, CallSite<'w>>, last: ExprId) -> Vec<CallSite<'w>> {
    let before = |call: &CallSite| sites.get(&call.receiver?.id).copied();
    let mut calls: Vec<_> = std::iter::successors(sites.get(&last).copied(), before).collect();
    calls.reverse();
    calls
}

fn router_of(scan: &Scan, group: ExprId) -> Router {
    if group.is_known() {
        Router::Local(scan.unit().id, group)
    } else {
        Router::Symbol(scan.unit().symbol(None))
    }
}

/// `withRouting(api: …)` in `bootstrap/app.php`. The other files that it names have no prefix.
fn application_routing<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let Some(files) = call.args.labelled("api") else {
        return;
    };
    let prefix = match call.args.labelled("apiPrefix") {
        Some(prefix) => path_of(scan, Some(prefix)),
        None => PathPart::of(Some("api")),
    };
    for file in scan.items(files).unwrap_or_else(|| vec![files]) {
        let mount = Mount::new(Router::Root, prefix.clone(), Router::Root);
        mount_file(scan, file, mount);
    }
}

/// Adds `mount`, with the file at a path as its child.
fn mount_file<'w>(scan: &mut Scan<'_, 'w>, path: ExprRef<'w>, mount: Mount) {
    let Some(written) = scan.text(path) else {
        return;
    };
    let candidates = included_paths(&scan.unit().path, &written);
    if let Some(file) = candidates.iter().find_map(|path| scan.file(path)) {
        let child = Router::Symbol(file.symbol(None));
        scan.wiring.mounts.push(Mount { child, ..mount });
    }
}

/// Laravel takes no notice of the slashes at either end.
fn path_of<'w>(scan: &mut Scan<'_, 'w>, written: Option<ExprRef<'w>>) -> PathPart {
    match written {
        Some(written) => PathPart::of(scan.text(written).as_deref().map(without_slashes)),
        None => PathPart::EMPTY,
    }
}

pub(super) fn without_slashes(path: &str) -> &str {
    path.trim_matches('/')
}

impl<'w> Definition<'_, 'w> {
    pub fn call(&self, name: &str) -> Option<CallSite<'w>> {
        self.calls.iter().find(|call| call.name == name).copied()
    }

    /// What is set by a call such as `prefix(…)`, or in the array that `group` takes.
    fn setting(&self, scan: &mut Scan<'_, 'w>, name: &str) -> Option<ExprRef<'w>> {
        match self.call(name) {
            Some(call) => call.args.at(0),
            None => scan.field(self.call("group")?.args.at(0)?, name),
        }
    }

    fn add_own_settings(&mut self, scan: &mut Scan<'_, 'w>) {
        self.controller = self.setting(scan, "controller").or(self.controller);
        let namespace = self.setting(scan, "namespace");
        if let Some(namespace) = namespace.and_then(|written| scan.text(written)) {
            self.namespace = format!("{}\\{namespace}", self.namespace);
        }
    }

    /// The name of a route, or what the names in a group or a resource start with.
    pub fn name(&self, scan: &mut Scan<'_, 'w>) -> Option<String> {
        let written = self
            .setting(scan, "name")
            .or_else(|| self.setting(scan, "as"))?;
        Some(route_name(&scan.text(written)?))
    }

    pub fn middleware(&self, scan: &mut Scan<'_, 'w>) -> Vec<SymbolId> {
        let mut written = Vec::new();
        for call in self.calls.iter().filter(|call| call.name == "middleware") {
            written.extend(call.args.all());
        }
        if written.is_empty() {
            written.extend(self.setting(scan, "middleware"));
        }
        let mut handlers = Vec::new();
        for list in written {
            for class in scan.items(list).unwrap_or_else(|| vec![list]) {
                handlers.extend(actions::method(scan, class, "handle"));
            }
        }
        handlers
    }

    fn mount_group(&self, scan: &mut Scan<'_, 'w>, group: &CallSite<'w>) {
        let prefix = self.setting(scan, "prefix");
        let inner = router_of(scan, group.call.id);
        let mut mount = Mount::new(self.router.clone(), path_of(scan, prefix), inner.clone());
        mount.namespace = self
            .name(scan)
            .map(|name| name.trim_end_matches(':').into());
        mount.middleware = self.middleware(scan);
        scan.wiring.mounts.push(mount);
        if let Some(routes) = group.args.all().last() {
            mount_file(
                scan,
                routes,
                Mount::new(inner, PathPart::EMPTY, Router::Root),
            );
        }
    }

    /// A path below the statement's own prefix.
    pub fn path(&self, scan: &mut Scan<'_, 'w>, written: Option<&str>) -> PathPart {
        let prefix = self.setting(scan, "prefix");
        match (path_of(scan, prefix), written) {
            (PathPart::Known(prefix), Some(written)) => {
                let whole = format!("{prefix}/{}", without_slashes(written));
                PathPart::of(Some(without_slashes(&whole)))
            }
            _ => PathPart::Unknown,
        }
    }

    fn endpoints(&self, scan: &mut Scan<'_, 'w>) -> Vec<Endpoint> {
        for call in self.calls {
            let mut args = call.args.all();
            let methods = match call.name {
                "get" | "post" | "put" | "patch" | "delete" | "options" => {
                    vec![Some(call.name.to_owned())]
                }
                "view" | "inertia" => vec![Some("get".to_owned())],
                "any" | "redirect" | "permanentRedirect" => vec![None],
                "match" => args.next().map(|list| scan.texts(list)).unwrap_or_default(),
                "resource" | "apiResource" | "resources" | "apiResources" => {
                    return resources::endpoints(scan, self, call);
                }
                _ => continue,
            };
            let written = args.next().and_then(|path| scan.text(path));
            let written = written.map(|path| self.with_catch_all(scan, path));
            let path = self.path(scan, written.as_deref());
            let mut endpoint = Endpoint::new(call.place.line, self.router.clone(), None, path);
            endpoint.name = self.name(scan).map(Into::into);
            endpoint.middleware = self.middleware(scan);
            let has_action = !matches!(
                call.name,
                "view" | "inertia" | "redirect" | "permanentRedirect"
            );
            if has_action && let Some(action) = args.next() {
                actions::add(scan, self, action, &mut endpoint);
            }
            let each = methods.into_iter().map(|method| Endpoint {
                method: method.map(|method| method.to_uppercase().into()),
                ..endpoint.clone()
            });
            return each.collect();
        }
        Vec::new()
    }

    /// `where('path', '.*')` lets a parameter take slashes too.
    fn with_catch_all(&self, scan: &mut Scan<'_, 'w>, mut path: String) -> String {
        for call in self.calls.iter().filter(|call| call.name == "where") {
            if let Some(name) = call.args.at(0).and_then(|name| scan.text(name))
                && let Some(pattern) = call.args.at(1).and_then(|pattern| scan.text(pattern))
                && matches!(pattern.trim_matches(['^', '$', '(', ')']), ".*" | ".+")
            {
                for written in [format!("{{{name}}}"), format!("{{{name}?}}")] {
                    path = path.replace(&written, &format!("{{*{name}}}"));
                }
            }
        }
        path
    }
}
