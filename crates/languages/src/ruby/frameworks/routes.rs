//! The routes of `config/routes.rb`, whose blocks give a path, a module and a name to what they hold.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{
    Expr, ExprId, paths, route_path,
    wiring::{Endpoint, PathPart, Router},
};
use sliver_resolve::{CallSite, DefRef, Rule, Scan};

use super::{
    LIBRARIES,
    callbacks::filters,
    controller, is_routes_file, option_words,
    requests::with_method,
    resources::{Actions, Resource},
};

pub const RULE: Rule = Rule {
    libraries: LIBRARIES,
    read,
};

pub const VERBS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options"];
/// Besides the verbs. Some only have a block that holds routes.
const WORDS: &str = "authenticate authenticated collection concern concerns constraints controller \
    defaults devise_scope each match member mount namespace new resource resources root scope shallow \
    unauthenticated with_options";
/// Concerns may name each other in a circle.
const MAX_DEPTH: usize = 24;
/// Each optional part of a path doubles its routes.
const MAX_OPTIONAL_PARTS: usize = 4;

/// Whether the extractor has to keep which call's block holds a call of this name.
pub fn is_routing_word(name: &str) -> bool {
    VERBS.contains(&name) || WORDS.split(' ').any(|word| word == name)
}

/// What the blocks around a route give it.
#[derive(Clone, Default)]
pub struct Scope {
    pub path: String,
    /// The folder of its controllers.
    pub module: String,
    pub controller: Option<String>,
    /// What the names of its routes start with.
    pub name: String,
    /// The path and the name without those of the resources around it.
    pub shallow_path: String,
    pub shallow_name: String,
    pub is_shallow: bool,
    pub actions: Actions,
    /// The resource whose own block this is.
    pub resource: Option<Box<Resource>>,
    /// In `member` and `collection`, the name of an action comes first.
    pub names_action_first: bool,
    pub depth: usize,
}

/// One route, as far as it is written.
pub struct Route<'r> {
    pub line: u32,
    pub method: Option<&'r str>,
    pub path: String,
    pub name: Option<String>,
    /// `admin/users#show`
    pub action: Option<String>,
}

pub struct Routes<'r, 's, 'w> {
    pub scan: &'r mut Scan<'s, 'w>,
    /// The calls in the block of each call.
    inside: FxHashMap<ExprId, Vec<CallSite<'w>>>,
    concerns: FxHashMap<String, CallSite<'w>>,
    names: FxHashSet<String>,
}

fn read(scan: &mut Scan) {
    let unit = scan.unit();
    if !is_routes_file(&unit.path) {
        return;
    }
    let nestings = unit.bodies.assignments.iter();
    let outer: FxHashMap<_, _> = nestings.map(|pair| (pair.target, pair.value)).collect();
    let mut calls: Vec<_> = scan.calls().collect();
    calls.retain(|call| is_routing_word(call.name));
    let known: FxHashSet<_> = calls.iter().map(|call| call.call.id).collect();
    let mut routes = Routes {
        scan,
        inside: FxHashMap::default(),
        concerns: FxHashMap::default(),
        names: FxHashSet::default(),
    };
    let mut outermost = Vec::new();
    for call in calls {
        match outer.get(&call.call.id).filter(|id| known.contains(id)) {
            Some(&id) => routes.inside.entry(id).or_default().push(call),
            None => outermost.push(call),
        }
    }
    for call in outermost {
        routes.call(call, &Scope::default());
    }
}

impl<'w> Routes<'_, '_, 'w> {
    fn call(&mut self, call: CallSite<'w>, scope: &Scope) {
        // `ENV.delete(…)` is no route.
        if !matches!(call.callee.get(), Expr::FirstFound(_)) {
            return self.block(call, scope);
        }
        match call.name {
            "namespace" | "scope" | "shallow" | "controller" | "with_options" => {
                let inner = self.scope_of(call, scope);
                self.block(call, &inner);
            }
            "resources" | "resource" => self.resources(call, scope),
            "member" | "collection" | "new" => self.block(call, &scope.on(call.name)),
            "concern" => {
                let name = self.first_text(call).unwrap_or_default();
                self.concerns.insert(name, call);
            }
            "concerns" => {
                for names in call.args.positional() {
                    let names = self.scan.texts(names).into_iter().flatten().collect();
                    self.use_concerns(names, scope);
                }
            }
            "root" | "match" => self.single(call, scope),
            verb if VERBS.contains(&verb) => self.single(call, scope),
            _ => self.block(call, scope),
        }
    }

    pub fn block(&mut self, call: CallSite<'w>, scope: &Scope) {
        if scope.depth == MAX_DEPTH {
            return;
        }
        let scope = Scope {
            depth: scope.depth + 1,
            ..scope.clone()
        };
        for inner in self.inside.get(&call.call.id).cloned().unwrap_or_default() {
            self.call(inner, &scope);
        }
    }

    pub fn use_concerns(&mut self, names: Vec<String>, scope: &Scope) {
        for name in names {
            // It is taken out meanwhile, so that it cannot lead to itself.
            if let Some(concern) = self.concerns.remove(&name) {
                self.block(concern, scope);
                self.concerns.insert(name, concern);
            }
        }
    }

    fn first_text(&mut self, call: CallSite<'w>) -> Option<String> {
        Some(self.scan.template(call.args.at(0)?))
    }

    pub fn option(&mut self, call: CallSite<'w>, label: &str) -> Option<String> {
        let given = call.args.labelled(label)?;
        if *given.get() == Expr::Nothing {
            return Some(String::new());
        }
        Some(self.scan.template(given))
    }

    fn scope_of(&mut self, call: CallSite<'w>, outer: &Scope) -> Scope {
        let first = self.first_text(call);
        let mut scope = outer.clone();
        if call.name == "controller" {
            scope.controller = first;
            return scope;
        }
        let default = first.clone().filter(|_| call.name == "namespace");
        if let Some(module) = self.option(call, "module").or(default.clone()) {
            scope.module = joined(&scope.module, "/", &module);
        }
        let path = self.option(call, "path").or(first).unwrap_or_default();
        let name = self.option(call, "as").or(default).unwrap_or_default();
        if !path.is_empty() || !name.is_empty() {
            scope = scope.on("nested");
        }
        scope.path = route_path::join(&scope.path, &path);
        scope.shallow_path = route_path::join(&scope.shallow_path, &path);
        scope.name = joined(&scope.name, "_", &name);
        scope.shallow_name = joined(&scope.shallow_name, "_", &name);
        scope.controller = self.option(call, "controller").or(scope.controller);
        scope.actions = self.chosen_actions(call, &outer.actions);
        scope.is_shallow |= call.name == "shallow" || call.args.labelled("shallow").is_some();
        scope
    }

    /// `get "about", to: "pages#about"` and its kin.
    fn single(&mut self, call: CallSite<'w>, outer: &Scope) {
        let place = self.option(call, "on");
        let scope = outer.on(place.as_deref().unwrap_or("nested"));
        let mut target = call.args.labelled("to");
        let path = match (call.name, call.args.all().next()) {
            ("root", _) => {
                target = target.or(call.args.at(0));
                String::new()
            }
            (_, Some(first)) => match first.get() {
                Expr::Labelled(path, value) if !path.is_empty() => {
                    target = Some(first.at(*value));
                    path.to_string()
                }
                _ => self.scan.template(first),
            },
            (_, None) => return,
        };
        let target = target.map(|target| self.scan.template(target));
        let action = self.action_of(call, &scope, &path, target);
        let name = self.name_of(call, &scope, &path);
        let methods = match call.name {
            "root" => vec!["get".to_owned()],
            "match" => option_words(self.scan, call.args, "via").unwrap_or_default(),
            verb => vec![verb.to_owned()],
        };
        let written = self.option(call, "path").filter(|other| !other.is_empty());
        let path = written.unwrap_or(path);
        for method in &methods {
            self.add(Route {
                line: call.place.line,
                method: Some(method.as_str()).filter(|&method| method != "all"),
                path: route_path::join(&scope.path, &path),
                name: name.clone(),
                action: action.clone(),
            });
        }
    }

    fn action_of(
        &mut self,
        call: CallSite<'w>,
        scope: &Scope,
        path: &str,
        target: Option<String>,
    ) -> Option<String> {
        let own = self.option(call, "controller").or(scope.controller.clone());
        let words = path.trim_matches('/').replace('-', "_");
        let action = match (target.or(self.option(call, "action")), own) {
            (Some(whole), _) if whole.contains('#') => whole,
            (Some(action), own) => format!("{}#{action}", own?),
            (None, Some(own)) if !words.contains('/') => format!("{own}#{words}"),
            (None, _) => format!("{}#{}", paths::parent(&words), paths::file_name(&words)),
        };
        let module = self.option(call, "module").unwrap_or_default();
        Some(in_module(&joined(&scope.module, "/", &module), &action))
    }

    fn name_of(&mut self, call: CallSite<'w>, scope: &Scope, path: &str) -> Option<String> {
        let own = match self.option(call, "as") {
            Some(name) => name,
            None if call.name == "root" => "root".to_owned(),
            None if path.contains([':', '*', '(']) => return None,
            None => path.trim_matches('/').replace(['/', '-'], "_"),
        };
        Some(if scope.names_action_first {
            joined(&own, "_", &scope.name)
        } else {
            joined(&scope.name, "_", &own)
        })
    }

    pub fn add(&mut self, route: Route) {
        let mut endpoint = Endpoint::new(route.line, Router::Root, route.method, PathPart::Unknown);
        if let Some((name, action)) = route.action.as_deref().and_then(|it| it.split_once('#'))
            && let Some(class) = controller(self.scan, name)
        {
            // An action that only has a view is the class's.
            let handler = self.scan.member(class, action).unwrap_or(class);
            endpoint.handlers.extend(DefRef::symbol(handler));
            endpoint.middleware = filters(self.scan, class, action);
        }
        if let Some(name) = route.name {
            endpoint.name = Some(if self.names.insert(name.clone()) {
                name.into()
            } else {
                with_method(route.method.unwrap_or_default(), &name).into()
            });
        }
        if route.path.contains(route_path::HOLE) {
            return self.scan.wiring.endpoints.push(endpoint);
        }
        for path in spellings(&route.path.replace("(.:format)", "")) {
            self.scan.wiring.endpoints.push(Endpoint {
                path: PathPart::of(Some(path)),
                ..endpoint.clone()
            });
            endpoint.name = None;
        }
    }
}

/// A path without and with each of its optional parts.
fn spellings(path: &str) -> Vec<String> {
    let mut all = vec![path.to_owned()];
    for _ in 0..MAX_OPTIONAL_PARTS {
        let mut next = Vec::new();
        for path in all {
            let close = path.find(')');
            let open = close.and_then(|close| path[..close].rfind('('));
            let (Some(open), Some(close)) = (open, close) else {
                next.push(path);
                continue;
            };
            let (before, after) = (&path[..open], &path[close + 1..]);
            next.push(format!("{before}{after}"));
            next.push(format!("{before}{}{after}", &path[open + 1..close]));
        }
        all = next;
    }
    let mut paths = Vec::new();
    for path in all {
        // Rails takes a parameter after any mark, as in `/~:name`.
        let path = format!("/{}", route_path::segments(&braced(&path)).join("/"));
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
    paths
}

fn braced(path: &str) -> String {
    let mut pieces = path.split(':');
    let mut braced = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        braced.push_str(&format!("{{{}}}{rest}", &piece[..piece.len() - rest.len()]));
    }
    braced
}

/// A controller's name that starts with a slash is in no module.
pub fn in_module(module: &str, controller: &str) -> String {
    match controller.strip_prefix('/') {
        Some(absolute) => absolute.to_owned(),
        None => joined(module, "/", controller),
    }
}

pub fn joined(first: &str, between: &str, second: &str) -> String {
    if first.is_empty() || second.is_empty() {
        format!("{first}{second}")
    } else {
        format!("{first}{between}{second}")
    }
}
