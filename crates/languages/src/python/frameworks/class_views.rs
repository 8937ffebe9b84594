//! What Python's web frameworks share: a view is a function with a list of HTTP methods, or a class
//! with a method for each.

use sliver_model::{
    Expr, SymbolId,
    wiring::{Effect, Endpoint},
};
use sliver_resolve::{DefRef, ExprRef, Scan};

pub const HTTP_METHODS: [&str; 8] = [
    "get", "post", "put", "patch", "delete", "head", "options", "trace",
];

/// How a view answers one HTTP method.
#[derive(Default)]
pub struct Answer {
    /// `None` for any method.
    pub method: Option<String>,
    pub handlers: Vec<SymbolId>,
    pub effects: Vec<Effect>,
}

impl Answer {
    pub fn by(method: Option<&str>, handler: Option<DefRef>) -> Self {
        Self {
            method: method.map(str::to_owned),
            handlers: handler.and_then(DefRef::symbol).into_iter().collect(),
            effects: Vec::new(),
        }
    }

    /// The class is a handler too if it inherits the member, so that a change of it reaches the route.
    pub fn by_member<'w>(
        scan: &mut Scan<'_, 'w>,
        method: Option<&str>,
        class: DefRef<'w>,
        name: &str,
    ) -> Self {
        let member = scan.member(class, name);
        let mut answer = Self::by(method, member);
        if member.and_then(DefRef::parent) != Some(class) {
            answer.handlers.extend(class.symbol());
        }
        answer
    }
}

/// The answers of a view of Flask or Starlette. Without `methods`, a function takes `GET`. An empty
/// list stands for methods that are not known.
pub fn answers<'w>(
    scan: &mut Scan<'_, 'w>,
    view: Option<DefRef<'w>>,
    methods: Option<Vec<String>>,
) -> Vec<Answer> {
    let mut answers = Vec::new();
    let class = view.filter(|view| view.get().kind.is_class_like());
    if let Some(class) = class {
        for method in HTTP_METHODS {
            let is_routed = methods
                .as_ref()
                .is_none_or(|listed| listed.is_empty() || listed.iter().any(|one| one == method));
            if is_routed && scan.member(class, method).is_some() {
                answers.push(Answer::by_member(scan, Some(method), class, method));
            }
        }
        if !answers.is_empty() {
            return answers;
        }
    }
    let methods = methods.unwrap_or_else(|| vec!["get".to_owned()]);
    let mut methods: Vec<_> = methods.iter().map(|name| Some(name.as_str())).collect();
    if methods.is_empty() {
        methods.push(None);
    }
    for method in methods {
        answers.push(match class {
            Some(class) => Answer::by_member(scan, method, class, "dispatch_request"),
            None => Answer::by(method, view),
        });
    }
    answers
}

/// The methods in a list, in small letters. It is empty unless all of them are known.
pub fn listed_methods<'w>(scan: &mut Scan<'_, 'w>, list: ExprRef<'w>) -> Vec<String> {
    let mut methods = Vec::new();
    for item in scan.items(list).unwrap_or_default() {
        let origin = scan.origin(item);
        match origin.get() {
            // `HTTPMethod.GET`
            Expr::Member(_, name, _) | Expr::Literal(name, _) => {
                methods.push(name.as_str().to_lowercase())
            }
            _ => return Vec::new(),
        }
    }
    if !methods
        .iter()
        .all(|name| HTTP_METHODS.contains(&name.as_str()))
    {
        return Vec::new();
    }
    methods
}

/// Adds a copy of `endpoint` for each answer.
pub fn add_endpoints(scan: &mut Scan, endpoint: &Endpoint, answers: Vec<Answer>) {
    for answer in answers {
        scan.wiring.endpoints.push(Endpoint {
            method: answer.method.map(|method| method.to_uppercase().into()),
            handlers: answer.handlers,
            effects: answer.effects,
            ..endpoint.clone()
        });
    }
}

/// The items of the list that a loop's variable goes through, or else the expression itself.
pub fn each_value<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Vec<ExprRef<'w>> {
    let origin = scan.origin(expr);
    let mut at = origin;
    // The extractor spells a loop as calls of these.
    while let Expr::Call { callee, .. } = at.get()
        && let Expr::Member(list, name, _) = at.at(*callee).get()
        && matches!(name.as_str(), "__element__" | "__iter__" | "__next__")
    {
        at = at.at(*list);
    }
    if at.id == origin.id {
        return vec![expr];
    }
    scan.items(at).unwrap_or_default()
}
