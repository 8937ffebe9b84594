//! Django's `urlpatterns`: `path`, `re_path`, `include` and namespaces.
//!
//! Each variable of a module that holds patterns is a router, and so is each list in an `include`.

use std::collections::{HashMap, HashSet};

use sliver_model::{
    Expr, ExprId, Kind, Name,
    wiring::{Endpoint, Mount, PathPart, Place, Router, RouterSetup, Standing},
};
use sliver_resolve::{CallSite, DefRef, ExprRef, Rule, Scan};

use super::{
    patterns::{path_of_regex, route_text},
    rest_routers,
    settings::setting_name,
    views,
};
use crate::python::frameworks::{class_views, library_names::LibraryNames};

pub const RULE: Rule = Rule {
    libraries: &["django"],
    read,
};

const PATTERNS: LibraryNames = LibraryNames {
    packages: &["django.urls", "django.conf.urls"],
    names: &["path", "re_path", "url"],
};
/// The lists of a module that is built in more steps than this are left unknown.
const MAX_STEPS: usize = 10_000;

fn read(scan: &mut Scan) {
    let unit = scan.unit();
    let patterns = PATTERNS.calls(scan);
    let mut reader = Reader {
        patterns: patterns.iter().map(|&call| (call.call.id, call)).collect(),
        read_patterns: HashSet::new(),
        steps: 0,
    };
    for variable in unit.children(None) {
        let is_main = variable.get().name == "urlpatterns";
        let may_hold_patterns = is_variable(variable) && !reader.patterns.is_empty();
        if let Some(symbol) = variable.symbol()
            && (is_main || may_hold_patterns)
        {
            let router = Router::Symbol(symbol);
            if is_main {
                set_up(scan, router.clone());
            }
            reader.read_list(scan, &router, variable.value(), scan.place_of(variable));
        }
    }
    // The rest are made in functions or loops.
    for pattern in &patterns {
        if !reader.read_patterns.contains(&pattern.call.id) {
            add_unknown(scan, pattern.place);
        }
    }
}

fn set_up(scan: &mut Scan, router: Router) {
    let app_name = scan.unit().children_named(None, "app_name").next();
    let namespace = app_name.and_then(|name| scan.text(name.value()));
    scan.wiring.routers.push(RouterSetup {
        standing: Standing::PossibleEntry,
        namespace: namespace.map(Name::from),
        ..RouterSetup::of(router)
    });
}

struct Reader<'w> {
    /// The file's calls of `path` and its kin.
    patterns: HashMap<ExprId, CallSite<'w>>,
    read_patterns: HashSet<ExprId>,
    steps: usize,
}

impl<'w> Reader<'w> {
    fn read_list(
        &mut self,
        scan: &mut Scan<'_, 'w>,
        router: &Router,
        list: ExprRef<'w>,
        place: Place,
    ) {
        let entries = self.entries(list);
        for &entry in &entries {
            if let Some(&pattern) = self.patterns.get(&entry.id) {
                self.read_pattern(scan, router, &pattern, entries.len() == 1);
            } else if let Some(call) = CallSite::of(entry, place) {
                self.read_call(scan, router, &call);
            } else if let Some(child) = named_router(scan, entry) {
                let mount = Mount::new(router.clone(), PathPart::EMPTY, child);
                scan.wiring.mounts.push(mount);
            }
        }
    }

    /// The items of a list and of the lists that it is made of, but not of those that it names.
    fn entries(&mut self, list: ExprRef<'w>) -> Vec<ExprRef<'w>> {
        let mut entries = Vec::new();
        let mut pending = vec![list];
        while let Some(expr) = pending.pop()
            && self.steps < MAX_STEPS
        {
            self.steps += 1;
            match expr.get() {
                Expr::Listed(items, _) | Expr::Tuple(items) | Expr::Either(items) => {
                    pending.extend(items.iter().rev().map(|&item| expr.at(item)));
                }
                Expr::Spread(inner) | Expr::Inferred(inner) => pending.push(expr.at(*inner)),
                _ => entries.push(expr),
            }
        }
        entries
    }

    /// A call that gives a list of patterns.
    fn read_call(&mut self, scan: &mut Scan<'_, 'w>, router: &Router, call: &CallSite<'w>) {
        let mut router = router.clone();
        let mut lists = Vec::new();
        match call.name {
            "__add__" => lists.extend(call.receiver.into_iter().chain(call.args.at(0))),
            "format_suffix_patterns" => lists.extend(call.args.at(0)),
            "i18n_patterns" => {
                let is_optional = call.args.labelled("prefix_default_language");
                let is_optional = is_optional.and_then(|flag| scan.text(flag));
                if is_optional.as_deref() != Some("False") {
                    let child = Router::Local(scan.unit().id, call.call.id);
                    let prefix = PathPart::of(Some("{language}/"));
                    scan.wiring
                        .mounts
                        .push(Mount::new(router, prefix, child.clone()));
                    router = child;
                }
                lists.extend(call.args.positional());
            }
            _ => {}
        }
        for list in lists {
            self.read_list(scan, &router, list, call.place);
        }
    }

    fn read_pattern(
        &mut self,
        scan: &mut Scan<'_, 'w>,
        router: &Router,
        call: &CallSite<'w>,
        is_alone: bool,
    ) {
        self.read_patterns.insert(call.call.id);
        let (Some(route), Some(view)) = (call.args.get(0, "route"), call.args.get(1, "view"))
        else {
            return;
        };
        let mut path = match route_text(scan, route) {
            Some(regex) if call.name != "path" => path_of_regex(&regex),
            text => PathPart::of(text),
        };
        if let Some(include) = CallSite::of(view, call.place)
            && include.name == "include"
        {
            // A setting before the whole site says where it is deployed, and is no part of its routes.
            if is_alone && path == PathPart::Unknown && setting_name(scan, route).is_some() {
                path = PathPart::EMPTY;
            }
            self.read_include(scan, router, path, &include);
        } else if matches!(view.get(), Expr::Member(_, name, _) if name == "urls") {
            add_unknown(scan, call.place);
        } else {
            let mut endpoint = Endpoint::new(call.place.line, router.clone(), None, path);
            let name = call.args.get(3, "name").and_then(|name| scan.text(name));
            endpoint.name = name.map(Name::from);
            let answers = views::answers(scan, view, call.place);
            class_views::add_endpoints(scan, &endpoint, answers);
        }
    }

    fn read_include(
        &mut self,
        scan: &mut Scan<'_, 'w>,
        parent: &Router,
        prefix: PathPart,
        call: &CallSite<'w>,
    ) {
        let Some(mut included) = call.args.get(0, "arg") else {
            return;
        };
        let mut namespace = call.args.get(1, "namespace");
        if let Expr::Tuple(pair) = included.get()
            && let [patterns, app_name] = pair[..]
        {
            namespace = namespace.or(Some(included.at(app_name)));
            included = included.at(patterns);
        }
        let child = if matches!(included.get(), Expr::Listed(..)) {
            let child = Router::Local(scan.unit().id, call.call.id);
            self.read_list(scan, &child, included, call.place);
            Some(child)
        } else {
            router_of_module(scan, included).or_else(|| named_router(scan, included))
        };
        let Some(child) = child else {
            add_unknown(scan, call.place);
            return;
        };
        let mut mount = Mount::new(parent.clone(), prefix, child);
        mount.namespace = namespace.and_then(|name| scan.text(name)).map(Name::from);
        scan.wiring.mounts.push(mount);
    }
}

/// The patterns of a module that is given by itself or by its dotted name.
fn router_of_module<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Option<Router> {
    let module = match scan.text(expr) {
        Some(dotted) => scan.import(&dotted)?,
        None => scan.module(expr)?,
    };
    Some(Router::Symbol(
        scan.export(module, "urlpatterns")?.symbol()?,
    ))
}

/// A variable that holds patterns, or the `urls` of a router of the REST framework.
fn named_router<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Option<Router> {
    if let Expr::Member(owner, name, _) = expr.get()
        && name == "urls"
        && let Some(router) = rest_routers::router(scan, expr.at(*owner))
    {
        return Some(router);
    }
    let variable = scan.definition(expr).filter(|def| is_variable(*def))?;
    if rest_routers::router(scan, expr).is_some() {
        return None;
    }
    Some(Router::Symbol(variable.symbol()?))
}

fn is_variable(def: DefRef) -> bool {
    matches!(def.get().kind, Kind::Variable | Kind::Constant)
}

pub fn add_unknown(scan: &mut Scan, place: Place) {
    let endpoint = Endpoint::new(place.line, Router::Root, None, PathPart::Unknown);
    scan.wiring.endpoints.push(endpoint);
}
