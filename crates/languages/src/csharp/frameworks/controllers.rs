//! Controllers: the routes that their attributes give, and those that they have by convention.

use sliver_model::{
    Kind, Name, Visibility, route_path,
    wiring::{Endpoint, Router},
};
use sliver_resolve::{Decoration, DefRef, Rule, Scan};

use super::path;

pub const RULE: Rule = Rule {
    libraries: &[],
    read,
};

/// Holds `/{controller}/{action}`, wherever `MapControllerRoute` puts that.
pub const CONVENTIONAL: Router = Router::Named(Name::const_new("conventional controllers"));

const SUFFIX: &str = "Controller";

/// A template is `None` if it is made at run time.
type Template = Option<String>;

/// One way to an action, below its controller's templates.
struct Selector {
    method: Option<String>,
    /// Absent if the action adds nothing to its controller's.
    template: Option<Template>,
}

fn read(scan: &mut Scan) {
    for class in scan.definitions() {
        if is_controller(class) {
            controller(scan, class);
        }
    }
}

fn is_controller(class: DefRef) -> bool {
    let declared = class.get();
    let has = |name| declared.attributes.iter().any(|it| it.name == name);
    declared.kind == Kind::Class
        && !declared.is_abstract
        && (declared.name.ends_with(SUFFIX) || has("ApiController") || has("Controller"))
        && !has("NonController")
}

/// A controller has the actions of its base classes too, and the templates of the nearest with any.
fn controller<'w>(scan: &mut Scan<'_, 'w>, class: DefRef<'w>) {
    let mut ancestors = scan.ancestors(class);
    ancestors.retain(|owner| owner.get().kind == Kind::Class);
    let parts = scan.parts(class);
    let mut prefixes = Vec::new();
    let mut area = None;
    for &owner in parts.iter().chain(&ancestors) {
        let attributes = scan.decorations_of(owner);
        if prefixes.is_empty() {
            for route in attributes
                .iter()
                .filter(|it| matches!(it.name, "Route" | "RoutePrefix"))
            {
                prefixes.extend(template_of(scan, route));
            }
        }
        if let Some(given) = attributes.iter().find(|it| it.name == "Area") {
            area = area.or(template_of(scan, given).flatten());
        }
    }
    let is_main_part = parts.first() == Some(&class);
    let mut nearer: Vec<DefRef> = Vec::new();
    for owner in ancestors {
        let mut methods = scan.members(owner);
        methods.retain(|it| it.get().kind == Kind::Method && !it.get().is_static);
        for &method in &methods {
            let is_own = method.parent() == Some(class);
            let is_inherited = is_main_part && owner != class;
            let overriding = nearer.iter().find(|it| it.get().name == method.get().name);
            let handler = overriding.copied().unwrap_or(method);
            let is_mapped_nearer = handler != method && !selectors(scan, handler).is_empty();
            if (is_own || is_inherited) && !is_mapped_nearer {
                let action = Action {
                    class,
                    handler,
                    area: area.as_deref(),
                };
                let selectors = selectors(scan, method);
                action.add_routes(scan, &prefixes, selectors);
            }
        }
        nearer.extend(methods);
    }
}

struct Action<'a, 'w> {
    class: DefRef<'w>,
    handler: DefRef<'w>,
    area: Option<&'a str>,
}

impl<'w> Action<'_, 'w> {
    fn add_routes(
        &self,
        scan: &mut Scan<'_, 'w>,
        prefixes: &[Template],
        mut selectors: Vec<Selector>,
    ) {
        let attributes = scan.decorations_of(self.handler);
        if attributes.iter().any(|it| it.name == "NonAction") {
            return;
        }
        if selectors.is_empty() && self.needs_no_attribute(scan) {
            selectors.push(Selector {
                method: None,
                template: None,
            });
        }
        let renamed = attributes.iter().find(|it| it.name == "ActionName");
        let renamed = renamed.and_then(|it| template_of(scan, it)).flatten();
        let own_name = &self.handler.get().name;
        let name = renamed
            .as_deref()
            .unwrap_or(own_name.trim_end_matches("Async"));
        for selector in selectors {
            let mut router = Router::Root;
            let mut templates = combined(prefixes, selector.template);
            if templates.is_empty() {
                router = CONVENTIONAL;
                let area = if self.area.is_some() { "[area]/" } else { "" };
                templates.push(Some(format!("{area}[controller]/[action]")));
            }
            for template in templates {
                let template = template.map(|it| self.with_tokens_replaced(&it, name));
                let is_own = self.handler.parent() == Some(self.class);
                let line = scan
                    .place_of(if is_own { self.handler } else { self.class })
                    .line;
                let method = selector.method.as_deref();
                let mut endpoint =
                    Endpoint::new(line, router.clone(), method, path(template.as_deref()));
                endpoint.handlers.extend(self.handler.symbol());
                scan.wiring.endpoints.push(endpoint);
            }
        }
    }

    /// Any public method of one of the framework's controllers is an action, but for its hooks.
    fn needs_no_attribute(&self, scan: &mut Scan<'_, 'w>) -> bool {
        let method = self.handler.get();
        if method.visibility != Visibility::Public
            || method.name.starts_with("OnAction")
            || method.name == "Dispose"
        {
            return false;
        }
        let bases = scan.library_bases(self.class);
        bases.iter().any(|base| base.ends_with(".ControllerBase"))
    }

    fn with_tokens_replaced(&self, template: &str, action: &str) -> String {
        let class = &self.class.get().name;
        let controller = class.strip_suffix(SUFFIX).unwrap_or(class);
        let mut text = template.to_owned();
        for (tokens, value) in [
            (["[controller]", "[Controller]"], controller),
            (["[action]", "[Action]"], action),
            (["[area]", "[Area]"], self.area.unwrap_or_default()),
        ] {
            for token in tokens {
                text = text.replace(token, value);
            }
        }
        text
    }
}

/// A verb with a template is a way of its own. Those without one apply to each `[Route]`.
fn selectors<'w>(scan: &mut Scan<'_, 'w>, method: DefRef<'w>) -> Vec<Selector> {
    let mut selectors = Vec::new();
    let mut verbs = Vec::new();
    let mut routes = Vec::new();
    for attribute in scan.decorations_of(method) {
        let verb = attribute.name.strip_prefix("Http").map(str::to_uppercase);
        if let Some(verb) = verb.filter(|it| route_path::METHODS.contains(&it.as_str())) {
            match template_of(scan, &attribute) {
                None => verbs.push(Some(verb)),
                template => selectors.push(Selector {
                    method: Some(verb),
                    template,
                }),
            }
        } else if attribute.name == "AcceptVerbs" {
            verbs.extend(attribute.args.positional().map(|verb| scan.text(verb)));
            routes.extend(
                attribute
                    .args
                    .labelled("Route")
                    .map(|it| Some(scan.text(it))),
            );
        } else if attribute.name == "Route" {
            routes.push(template_of(scan, &attribute));
        }
    }
    match (verbs.is_empty(), routes.is_empty()) {
        (true, false) => verbs.push(None),
        (false, true) => routes.push(None),
        _ => {}
    }
    for template in routes {
        for method in &verbs {
            selectors.push(Selector {
                method: method.clone(),
                template: template.clone(),
            });
        }
    }
    selectors
}

fn combined(prefixes: &[Template], own: Option<Template>) -> Vec<Template> {
    match own {
        None => prefixes.to_vec(),
        Some(Some(own)) if !own.starts_with(['/', '~']) && !prefixes.is_empty() => {
            let prefixes = prefixes.iter();
            prefixes
                .map(|prefix| Some(route_path::join(prefix.as_ref()?, &own)))
                .collect()
        }
        Some(own) => vec![own.map(|it| it.trim_start_matches('~').to_owned())],
    }
}

fn template_of<'w>(scan: &mut Scan<'_, 'w>, attribute: &Decoration<'w>) -> Option<Template> {
    Some(scan.text(attribute.args.get(0, "template")?))
}
