//! What stands before a controller's path: `setGlobalPrefix`, `enableVersioning` and `RouterModule`.

use sliver_model::{
    Expr, route_path,
    wiring::{Exemption, Mount, PathPart, Router},
};
use sliver_resolve::{CallSite, DefRef, ExprRef, Scan};

use super::{Part, Version, controllers::router_of, note_project, project_of, versions};
use crate::script::frameworks::shared::{
    routers::{method_of, mount, path_part, set_prefix},
    values::{call_behind, one_or_many, option},
};

/// How deep the `children` of `RouterModule` are followed.
const MAX_NESTING: u32 = 8;

pub fn read(scan: &mut Scan) {
    let mut default_versions = Vec::new();
    for call in scan.calls_named(&["enableVersioning"]) {
        default_versions = read_versioning(scan, call.args.at(0));
    }
    for call in scan.calls_named(&["setGlobalPrefix"]) {
        read_global_prefix(scan, &call, &default_versions);
    }
    for call in scan.calls_named(&["registerAs"]) {
        read_settings(scan, &call);
    }
    for call in scan.calls_named(&["register", "forRoutes"]) {
        if let Some(routes) = call.args.at(0)
            && scan.is_from(call.callee, "@nestjs/core.RouterModule")
        {
            read_module_paths(scan, routes, Some(""), MAX_NESTING);
        }
    }
    for module in scan.decorations_named(&["Module"]) {
        adopt_libraries(scan, module.args.at(0));
    }
}

/// Gives the segments of the default versions.
fn read_versioning<'w>(scan: &mut Scan<'_, 'w>, options: Option<ExprRef<'w>>) -> Vec<PathPart> {
    let file = &scan.unit().path;
    note_project(scan);
    let kind = option(scan, options, "type").and_then(|kind| scan.library_path(kind));
    if kind.is_some_and(|kind| !kind.ends_with(".URI")) {
        let versioned = Part::VersionedByHeader.of(file);
        mount(scan, Part::Whole.of(file), PathPart::EMPTY, versioned);
        return Vec::new();
    }
    let start = match option(scan, options, "prefix") {
        Some(written) => scan.text(written),
        None => Some("v".to_owned()),
    };
    // A controller writes the `v` of its version itself.
    let before = start.as_deref().and_then(|start| start.strip_suffix('v'));
    let before = before.filter(|before| before.is_empty() || before.ends_with('/'));
    mount(
        scan,
        Part::Whole.of(file),
        PathPart::of(before),
        Part::Versioned.of(file),
    );
    let Some(defaults) = option(scan, options, "defaultVersion") else {
        return Vec::new();
    };
    let mut segments = Vec::new();
    for version in versions(scan, defaults) {
        let segment = match (version, &start) {
            (Version::Neutral, _) => PathPart::EMPTY,
            (Version::Known(version), Some(start)) => {
                PathPart::of(Some(format!("{start}{version}")))
            }
            _ => PathPart::Unknown,
        };
        set_prefix(scan, Part::Unversioned.of(file), segment.clone());
        segments.push(segment);
    }
    segments
}

fn read_global_prefix<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>, versions: &[PathPart]) {
    let Some(mut written) = call.args.at(0) else {
        return;
    };
    let file = &scan.unit().path;
    let mut parent = Router::Root;
    let mut prefix = None;
    // `config.get("app.prefix")` has the default that is given with it, or else in `registerAs`.
    if let Some(lookup) = call_behind(scan, written)
        && matches!(lookup.name, "get" | "getOrThrow")
    {
        if let Some(default) = lookup.args.at(1).filter(|&it| scan.text(it).is_some()) {
            written = default;
        } else if let Some(key) = lookup.args.at(0).and_then(|key| scan.text(key)) {
            parent = setting(file, &key);
            prefix = Some(PathPart::EMPTY);
        }
    }
    let prefix = prefix.unwrap_or_else(|| path_part(scan.text(written)));
    let mut mount = Mount::new(parent, prefix, Part::Whole.of(file));
    if let Some(excluded) = option(scan, call.args.at(1), "exclude") {
        for item in one_or_many(scan, excluded) {
            mount.exemptions.extend(exemptions(scan, item, versions));
        }
    }
    scan.wiring.mounts.push(mount);
    join_parts(scan);
}

/// Only an application has a prefix, so only there must its parts be tied together.
fn join_parts(scan: &mut Scan) {
    let file = &scan.unit().path;
    note_project(scan);
    mount(
        scan,
        Part::Whole.of(file),
        PathPart::EMPTY,
        Part::Unversioned.of(file),
    );
}

/// Reads `"health"` or `{ path: "health", method: RequestMethod.GET }`.
fn exemptions<'w>(
    scan: &mut Scan<'_, 'w>,
    excluded: ExprRef<'w>,
    versions: &[PathPart],
) -> Vec<Exemption> {
    let written = scan.field(excluded, "path").unwrap_or(excluded);
    let Some(path) = scan.text(written) else {
        return Vec::new();
    };
    let path = route_path::normalize(&path.replace("(.*)", "*"));
    let method = scan
        .field(excluded, "method")
        .and_then(|it| scan.library_path(it));
    let method = method
        .as_deref()
        .and_then(|it| method_of(it.rsplit('.').next()?));
    let mut exemptions = Vec::new();
    for version in versions.iter().chain([&PathPart::EMPTY]) {
        if let PathPart::Known(version) = version {
            exemptions.push(Exemption {
                method: method.map(Into::into),
                path: route_path::join(version, &path).into(),
            });
        }
    }
    exemptions
}

/// A setting that may be a prefix is a router with that prefix.
fn setting(file: &str, key: &str) -> Router {
    Router::Named(format!("nest setting {key} {}", project_of(file)).into())
}

/// Reads `registerAs("app", () => ({ prefix: process.env.PREFIX || "api" }))`.
fn read_settings<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> Option<()> {
    let group = scan.text(call.args.at(0)?)?;
    let factory = scan.origin(call.args.at(1)?);
    let Expr::Function(signature) = factory.get() else {
        return None;
    };
    let settings = scan.origin(factory.at(signature.returns));
    let Expr::Record(record) = settings.get() else {
        return None;
    };
    for field in &record.fields {
        if field.name.to_lowercase().contains("prefix") {
            let router = setting(&scan.unit().path, &format!("{group}.{}", field.name));
            let prefix = path_part(scan.text(settings.at(field.value)));
            scan.application(router.clone());
            set_prefix(scan, router, prefix);
        }
    }
    Some(())
}

/// Reads `[{ path, module, children }]`, where a child may also be a bare module.
fn read_module_paths<'w>(
    scan: &mut Scan<'_, 'w>,
    routes: ExprRef<'w>,
    outer: Option<&str>,
    nesting: u32,
) {
    for route in one_or_many(scan, routes) {
        let own = match scan.field(route, "path") {
            Some(written) => scan.text(written),
            None => Some(String::new()),
        };
        let path = outer
            .zip(own)
            .map(|(outer, own)| route_path::join(outer, &own));
        let module = scan.field(route, "module").unwrap_or(route);
        if let Some(module) = scan.class_of(module) {
            for controller in controllers_of(scan, module) {
                set_prefix(scan, router_of(controller), path_part(path.clone()));
            }
        }
        if let Some(children) = scan.field(route, "children")
            && nesting > 0
        {
            read_module_paths(scan, children, path.as_deref(), nesting - 1);
        }
    }
}

fn controllers_of<'w>(scan: &mut Scan<'_, 'w>, module: DefRef<'w>) -> Vec<DefRef<'w>> {
    let mut decorations = scan.decorations_of(module).into_iter();
    let options = decorations
        .find(|it| it.name == "Module")
        .and_then(|it| it.args.at(0));
    classes_in(scan, options, "controllers")
}

/// The classes in a list of a module's options. `Mail.forRoot()` stands for `Mail`.
fn classes_in<'w>(
    scan: &mut Scan<'_, 'w>,
    options: Option<ExprRef<'w>>,
    list: &str,
) -> Vec<DefRef<'w>> {
    let mut classes = Vec::new();
    if let Some(listed) = option(scan, options, list) {
        for item in one_or_many(scan, listed) {
            let configured = call_behind(scan, item).and_then(|call| call.receiver);
            classes.extend(scan.class_of(configured.unwrap_or(item)));
        }
    }
    classes
}

/// The controllers of a library in the same repository are served by the project that imports it.
fn adopt_libraries<'w>(scan: &mut Scan<'_, 'w>, options: Option<ExprRef<'w>>) {
    let file = &scan.unit().path;
    let mut classes = classes_in(scan, options, "imports");
    classes.extend(classes_in(scan, options, "controllers"));
    for other in classes.iter().map(|class| &class.unit.path) {
        if project_of(other) != project_of(file) {
            note_project(scan);
            for part in [
                Part::Whole,
                Part::Unversioned,
                Part::Versioned,
                Part::VersionedByHeader,
            ] {
                mount(scan, part.of(file), PathPart::EMPTY, part.of(other));
            }
        }
    }
}
