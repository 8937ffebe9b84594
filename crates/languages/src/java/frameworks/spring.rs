//! Spring's controllers and their mappings, and the Feign clients that are written the same way.

use sliver_model::{
    Expr, Kind,
    route_path::{self, METHODS},
    wiring::{Endpoint, PathPart, Router},
};
use sliver_resolve::{Decoration, DefRef, ExprRef, Rule, Scan, is_within};

pub const RULE: Rule = Rule {
    libraries: &["org.springframework.web.bind.annotation"],
    read,
};

const CONTROLLERS: &[&str] = &["Controller", "RestController"];
const MAPPINGS: &[&str] = &[
    "DeleteMapping",
    "GetMapping",
    "PatchMapping",
    "PostMapping",
    "PutMapping",
    "RequestMapping",
];

/// What a mapping annotation says. A path is `None` if it is made at run time.
struct Mapping {
    /// Empty if it takes them all.
    methods: Vec<String>,
    paths: Vec<Option<String>>,
}

fn read(scan: &mut Scan) {
    for class in scan.definitions() {
        if !class.get().kind.is_class_like() || class.get().attributes.is_empty() {
            continue;
        }
        if let Some(client) = annotation(scan, class, &["FeignClient"]) {
            feign_client(scan, &client);
        } else if class.get().kind == Kind::Class && annotation(scan, class, CONTROLLERS).is_some()
        {
            controller(scan, class);
        }
    }
}

/// A controller has the mappings of its supertypes too. The nearest one for a method holds.
fn controller<'w>(scan: &mut Scan<'_, 'w>, class: DefRef<'w>) {
    let ancestors = scan.ancestors(class);
    let shared = ancestors.iter().find_map(|&owner| Mapping::of(scan, owner));
    let mut nearer: Vec<DefRef> = Vec::new();
    let mut mapped: Vec<DefRef> = Vec::new();
    for owner in ancestors {
        let mut methods = scan.members(owner);
        methods.retain(|member| member.get().kind == Kind::Method);
        for &method in &methods {
            let overriding = nearer.iter().find(|&&other| is_same_method(other, method));
            let handler = overriding.copied().unwrap_or(method);
            if !mapped.contains(&handler)
                && let Some(mapping) = Mapping::of(scan, method)
            {
                mapped.push(handler);
                add_routes(scan, class, handler, &mapping.below(shared.as_ref()));
            }
        }
        nearer.extend(methods);
    }
}

fn add_routes<'w>(
    scan: &mut Scan<'_, 'w>,
    class: DefRef<'w>,
    handler: DefRef<'w>,
    mapping: &Mapping,
) {
    let is_own = handler.unit.id == class.unit.id && handler.get().parent == Some(class.id);
    let line = scan.place_of(if is_own { handler } else { class }).line;
    for path in &mapping.paths {
        for method in mapping.methods_or_any() {
            let path = PathPart::of(path.as_ref());
            let mut endpoint = Endpoint::new(line, Router::Root, method, path);
            endpoint.handlers.extend(handler.symbol());
            scan.wiring.endpoints.push(endpoint);
        }
    }
}

/// Each mapped method of the interface is a request.
fn feign_client<'w>(scan: &mut Scan<'_, 'w>, client: &Decoration<'w>) {
    let shared = Mapping {
        methods: Vec::new(),
        paths: paths(scan, client.args.labelled("path")),
    };
    let shared = match Mapping::of(scan, client.def) {
        Some(mapping) => mapping.below(Some(&shared)),
        None => shared,
    };
    for member in scan.members(client.def) {
        let Some(mapping) = Mapping::of(scan, member) else {
            continue;
        };
        let mapping = mapping.below(Some(&shared));
        let method = mapping.methods.first().map_or("GET", String::as_str);
        for path in mapping.paths.iter().flatten() {
            scan.request(scan.place_of(member), Some(method), path);
        }
    }
}

impl Mapping {
    fn of<'w>(scan: &mut Scan<'_, 'w>, def: DefRef<'w>) -> Option<Self> {
        let found = annotation(scan, def, MAPPINGS)?;
        let mut methods = Vec::new();
        if found.name != "RequestMapping" {
            methods.push(found.name.trim_end_matches("Mapping").to_uppercase());
        } else if let Some(given) = found.args.labelled("method") {
            for method in scan.items(given).unwrap_or(vec![given]) {
                methods.extend(method_of(scan, method));
            }
        }
        // An annotation of the repository's own passes its value on to the mapping that it carries.
        let mut path = path_argument(&found);
        if found.def != def {
            for used in scan.decorations_of(def) {
                if scan.definition(used.callee) == Some(found.def) {
                    path = path_argument(&used).or(path);
                }
            }
        }
        Some(Self {
            methods,
            paths: paths(scan, path),
        })
    }

    /// A method's mapping, with that of its class.
    fn below(mut self, outer: Option<&Self>) -> Self {
        let Some(outer) = outer else { return self };
        for method in &outer.methods {
            if !self.methods.contains(method) {
                self.methods.push(method.clone());
            }
        }
        let mut paths = Vec::new();
        for prefix in &outer.paths {
            for path in &self.paths {
                let both = prefix.as_ref().zip(path.as_ref());
                paths.push(both.map(|(prefix, path)| route_path::join(prefix, path)));
            }
        }
        Self { paths, ..self }
    }

    fn methods_or_any(&self) -> Vec<Option<&str>> {
        if self.methods.is_empty() {
            return vec![None];
        }
        self.methods.iter().map(|it| Some(it.as_str())).collect()
    }
}

fn path_argument<'w>(annotation: &Decoration<'w>) -> Option<ExprRef<'w>> {
    let args = annotation.args;
    args.get(0, "value").or(args.labelled("path"))
}

fn paths<'w>(scan: &mut Scan<'_, 'w>, argument: Option<ExprRef<'w>>) -> Vec<Option<String>> {
    let mut paths = Vec::new();
    for text in argument.map(|it| scan.texts(it)).unwrap_or_default() {
        // A placeholder or an expression is filled in from settings.
        let known = text.filter(|text| !text.contains("${") && !text.contains("#{"));
        // A pattern in a variable never reaches past its segment.
        paths.push(known.map(|path| path.replace(":.+}", "}").replace(":.*}", "}")));
    }
    if paths.is_empty() {
        paths.push(Some(String::new()));
    }
    paths
}

/// Spring's annotation of one of these names on a definition, or on an annotation that it has.
pub fn annotation<'w>(
    scan: &mut Scan<'_, 'w>,
    def: DefRef<'w>,
    names: &[&str],
) -> Option<Decoration<'w>> {
    let mut candidates = scan.decorations_of(def);
    for direct in candidates.clone() {
        if let Some(composed) = scan.definition(direct.callee) {
            candidates.extend(scan.decorations_of(composed));
        }
    }
    let mut candidates = candidates.into_iter();
    candidates.find(|one| names.contains(&one.name) && is_springs(scan, one.callee))
}

/// A name that a star import brings has no package in its path.
pub fn is_springs<'w>(scan: &mut Scan<'_, 'w>, name: ExprRef<'w>) -> bool {
    let path = scan.library_path(name);
    path.is_some_and(|path| is_within(&path, "org.springframework") || !path.contains('.'))
}

/// The `GET` of `RequestMethod.GET` or `HttpMethod.GET`.
pub fn method_of<'w>(scan: &mut Scan<'_, 'w>, constant: ExprRef<'w>) -> Option<String> {
    let path = scan.library_path(constant)?;
    let name = path.rsplit('.').next()?;
    METHODS.contains(&name).then(|| name.to_owned())
}

fn is_same_method(one: DefRef, other: DefRef) -> bool {
    let arity = |method: DefRef| match method.value().get() {
        Expr::Function(signature) => signature.params.len(),
        _ => 0,
    };
    one.get().name == other.get().name && arity(one) == arity(other)
}
