//! Starlette's lists of routes: `Starlette(routes=[Route(…), Mount(…)])`.

use std::collections::HashMap;

use sliver_model::{
    ExprId,
    wiring::{Mount, Router},
};
use sliver_resolve::{CallSite, ExprRef, Rule, Scan};

use super::{
    fastapi::{ROUTERS, add_endpoints_of_call},
    library_names::LibraryNames,
};

pub const RULE: Rule = Rule {
    libraries: &["fastapi", "starlette"],
    read,
};

const ROUTES: LibraryNames = LibraryNames {
    packages: &["fastapi", "starlette"],
    names: &["Route", "APIRoute", "WebSocketRoute"],
};
const MOUNTS: LibraryNames = LibraryNames {
    packages: &["fastapi", "starlette"],
    names: &["Mount"],
};

/// Each list is a router, since it may be written in one file and mounted in another.
fn read(scan: &mut Scan) {
    let mut entries = ROUTES.calls(scan);
    entries.extend(MOUNTS.calls(scan));
    let mut lists = Vec::new();
    for call in ROUTERS.constructions(scan) {
        if let Some(list) = call.args.labelled("routes")
            && let Some(parent) = scan.router(call.call, &[])
            && let Some(child) = scan.router(list, &[])
        {
            let mount = Mount::new(parent, scan.path(None), child);
            scan.wiring.mounts.push(mount);
            lists.push(list);
        }
    }
    if entries.is_empty() {
        return;
    }
    lists.extend(
        entries
            .iter()
            .filter_map(|entry| entry.args.labelled("routes")),
    );
    lists.extend(scan.definitions().map(|def| def.value()));
    let mut unread = entries.iter().map(|&call| (call.call.id, call)).collect();
    for list in lists {
        read_list(scan, list, &mut unread);
    }
}

/// Reads the entries that are items of the list, and takes them out of `unread`.
fn read_list<'w>(
    scan: &mut Scan<'_, 'w>,
    list: ExprRef<'w>,
    unread: &mut HashMap<ExprId, CallSite<'w>>,
) {
    for item in scan.items(list).unwrap_or_default() {
        if item.unit.id == scan.unit().id
            && let Some(entry) = unread.remove(&item.id)
            && let Some(router) = scan.router(list, &[])
        {
            match entry.name {
                "Mount" => read_mount(scan, router, &entry),
                _ => add_endpoints_of_call(scan, router, &entry),
            }
        }
    }
}

fn read_mount<'w>(scan: &mut Scan<'_, 'w>, parent: Router, call: &CallSite<'w>) {
    let inner = call.args.labelled("routes").or(call.args.get(1, "app"));
    if let Some(child) = inner.and_then(|inner| scan.router(inner, &[])) {
        let mut mount = Mount::new(parent, scan.path(call.args.get(0, "path")), child);
        let name = call.args.labelled("name");
        mount.namespace = name.and_then(|name| scan.text(name)).map(Into::into);
        scan.wiring.mounts.push(mount);
    }
}
