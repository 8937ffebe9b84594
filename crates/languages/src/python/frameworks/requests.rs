//! What leads to a route: the calls of test clients, requests and httpx, and `reverse` and `url_for`.

use std::collections::HashSet;

use sliver_model::{Expr, ExprId, Role, route_path::HOLE};
use sliver_resolve::{CallSite, ExprRef, Rule, Scan, is_within};

use super::{
    class_views::HTTP_METHODS,
    flask,
    library_names::{LibraryNames, last_name, library_paths},
};
use crate::roles;

pub const RULE: Rule = Rule {
    libraries: &[
        "django",
        "fastapi",
        "starlette",
        "flask",
        "quart",
        "requests",
        "httpx",
    ],
    read,
};

const DJANGO_LOOKUPS: LibraryNames = LibraryNames {
    packages: &["django", "rest_framework"],
    names: &["reverse", "reverse_lazy", "redirect", "resolve_url"],
};
const FLASK_LOOKUPS: LibraryNames = LibraryNames {
    packages: flask::PACKAGES,
    names: &["url_for"],
};
const HTTP_LIBRARIES: [&str; 3] = ["requests", "httpx", "aiohttp"];
/// These take the method before the URL.
const GENERAL_CALLS: [&str; 3] = ["request", "stream", "generic"];

fn read(scan: &mut Scan) {
    let unit = scan.unit();
    let has_tests = unit.interface.defs.iter().any(|def| def.is_test);
    let role = roles::role(&unit.path, unit.language, has_tests);
    let decorations = scan.decorations_named(&HTTP_METHODS);
    let mut file = Reader {
        is_test: matches!(role, Role::Test | Role::Fixture),
        decorators: decorations.iter().map(|one| one.callee.id).collect(),
        blueprint: flask::blueprint_of_file(scan),
        sent_lookups: HashSet::new(),
    };
    for call in scan.calls() {
        if HTTP_METHODS.contains(&call.name) || call.name == "websocket_connect" {
            let method = if call.name == "websocket_connect" {
                "get"
            } else {
                call.name
            };
            let url = call.args.get(0, "url").or(call.args.labelled("path"));
            file.read_request(scan, &call, Some(method), url);
        } else if GENERAL_CALLS.contains(&call.name) {
            let method = call.args.get(0, "method").and_then(|name| scan.text(name));
            file.read_request(scan, &call, method.as_deref(), call.args.get(1, "url"));
        }
    }
    for call in scan.calls() {
        if !file.sent_lookups.contains(&call.call.id)
            && let Some(name) = file.route_name(scan, &call)
        {
            let method = (call.name == "redirect").then_some("get");
            scan.request_by_name(call.place, method, &name);
        }
    }
}

struct Reader {
    is_test: bool,
    /// `@app.get("/")` is a call too, but makes a route.
    decorators: HashSet<ExprId>,
    blueprint: Option<String>,
    /// The calls such as `reverse(…)` whose result is requested, and so has a known method.
    sent_lookups: HashSet<ExprId>,
}

impl Reader {
    fn read_request<'w>(
        &mut self,
        scan: &mut Scan<'_, 'w>,
        call: &CallSite<'w>,
        method: Option<&str>,
        url: Option<ExprRef<'w>>,
    ) {
        let (Some(url), Some(receiver)) = (url, call.receiver) else {
            return;
        };
        if self.decorators.contains(&call.callee.id) {
            return;
        }
        let start = before_query(scan, url);
        if let Some(lookup) = CallSite::of(start, call.place)
            && let Some(name) = self.route_name(scan, &lookup)
        {
            if start.unit.id == scan.unit().id {
                self.sent_lookups.insert(start.id);
            }
            scan.request_by_name(call.place, method, &name);
            return;
        }
        let written = returned_by_helper(scan, start).unwrap_or(url);
        let template = scan.template(written);
        if self.may_be_own_url(&template) && self.is_client(scan, receiver) {
            scan.request(call.place, method, &template);
        }
    }

    /// Outside tests, a base that is not known is most likely that of some other service.
    fn may_be_own_url(&self, template: &str) -> bool {
        if template.starts_with(HOLE) {
            return self.is_test && template.contains('/');
        }
        template.starts_with('/') || template.starts_with("http")
    }

    fn is_client<'w>(&self, scan: &mut Scan<'_, 'w>, receiver: ExprRef<'w>) -> bool {
        let paths = library_paths(scan, receiver);
        if paths.iter().any(|path| is_client_path(path)) {
            return true;
        }
        // A test's client is often an untyped fixture, or a wrapper of the repository's own.
        let is_other_library = !paths.is_empty() && scan.class_of(receiver).is_none();
        let is_factory = matches!(
            receiver.get(),
            Expr::Member(_, name, _) if name.ends_with("factory")
        );
        self.is_test && !is_other_library && !is_factory
    }

    /// The name of the route whose URL a call gives.
    fn route_name<'w>(&self, scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> Option<String> {
        let is_starlette_name = matches!(call.name, "url_for" | "url_path_for");
        if !is_starlette_name && !DJANGO_LOOKUPS.names.contains(&call.name) {
            return None;
        }
        let argument = call
            .args
            .get(0, "viewname")
            .or(call.args.labelled("endpoint"));
        let name = scan.text(argument?)?;
        if FLASK_LOOKUPS.has(scan, call.callee) {
            if name.starts_with('.') {
                let blueprint = self.blueprint.as_ref()?;
                return Some(flask::route_name(&format!("{blueprint}{name}")));
            }
            return Some(flask::route_name(&name));
        }
        // Starlette's are methods of requests and applications, which are seldom typed.
        let is_lookup = if is_starlette_name {
            scan.definition(call.callee).is_none()
        } else {
            DJANGO_LOOKUPS.has(scan, call.callee)
        };
        is_lookup.then_some(name)
    }
}

fn is_client_path(path: &str) -> bool {
    let is_test_client = path.split('.').any(|name| {
        matches!(
            name,
            "client" | "async_client" | "test_client" | "TestClient" | "FlaskClient" | "TestApp"
        )
    });
    let is_django_client = matches!(last_name(path), "Client" | "AsyncClient" | "APIClient")
        && (is_within(path, "django") || is_within(path, "rest_framework"));
    is_test_client || is_django_client || HTTP_LIBRARIES.iter().any(|name| is_within(path, name))
}

/// What `item_url(7)` gives, where that is a function of the repository.
fn returned_by_helper<'w>(scan: &mut Scan<'_, 'w>, url: ExprRef<'w>) -> Option<ExprRef<'w>> {
    match url.get() {
        Expr::Call { callee, .. } => scan.returned_by(url.at(*callee)),
        _ => None,
    }
}

/// The `reverse(…)` of `reverse(…) + "?page=2"`.
fn before_query<'w>(scan: &mut Scan<'_, 'w>, url: ExprRef<'w>) -> ExprRef<'w> {
    let origin = scan.origin(url);
    if let Expr::Joined(parts, _) = origin.get()
        && let [first, second, ..] = parts[..]
        && scan.template(origin.at(second)).starts_with('?')
    {
        return scan.origin(origin.at(first));
    }
    origin
}
