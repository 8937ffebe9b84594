//! Targets that are requests: `PUT /items/42`, or a URL alone.

use sliver_model::{
    Result, Role, Symbol, pattern,
    route_path::{self, ANY_METHOD, Fit, METHODS},
};

use crate::{Graph, method_and_path};

/// A request as it was typed.
pub struct TypedRequest {
    pub method: Option<String>,
    path: String,
}

/// How well a route answers a request. The greater is the better.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Match {
    has_own_path: bool,
    /// Whether the request gives the path from its start, and not only its end.
    is_whole: bool,
    fit: Fit,
    is_product: bool,
    /// Whether the two are written alike, down to the names of parameters and the last slash.
    is_verbatim: bool,
    has_own_method: bool,
}

impl TypedRequest {
    pub fn parse(typed: &str) -> Option<Self> {
        let form = pattern!(r"^(?:([A-Za-z]+)\s+)?(?:https?://[^/\s]+)?(/\S*)(?:\s+HTTP/\S+)?$");
        let parts = form.captures(typed.trim())?;
        let method = parts.get(1).map(|method| method.as_str().to_uppercase());
        if let Some(method) = &method
            && method != ANY_METHOD
            && !METHODS.contains(&method.as_str())
        {
            return None;
        }
        // A question mark inside braces marks an optional parameter, and starts no query.
        let path = route_path::normalize(&parts[2]);
        let query = pattern!(r"(?:\?(?:[^}]|$)|#).*");
        Some(Self {
            method: method.filter(|method| method != ANY_METHOD),
            path: query.replace(&path, "").into_owned(),
        })
    }

    /// The same path, for any method.
    pub fn with_any_method(self) -> Self {
        Self {
            method: None,
            ..self
        }
    }

    fn match_with(&self, route: &Symbol) -> Option<Match> {
        let (method, path) = method_and_path(route);
        let has_own_method = self.method.as_deref() == Some(method);
        if self.method.is_some() && !has_own_method && method != ANY_METHOD {
            return None;
        }
        let expected = route_path::segments(path);
        let given = route_path::segments(&self.path);
        let whole = route_path::fit(&expected, &given);
        let is_whole = whole.is_some();
        let fit = whole.or_else(|| {
            let end = &expected[expected.len().checked_sub(given.len())?..];
            route_path::fit(end, &given).filter(Fit::has_literal)
        })?;
        Some(Match {
            has_own_path: !fit.takes_rest() || path == self.path,
            is_whole,
            fit,
            is_product: route.role < Role::Test,
            is_verbatim: path == self.path,
            has_own_method,
        })
    }
}

impl Graph<'_> {
    /// The routes that fit a request best.
    pub fn routes_for(&self, request: &TypedRequest) -> Result<Vec<Symbol>> {
        let mut best = None;
        let mut routes = Vec::new();
        for route in self.routes()? {
            let found = request.match_with(&route);
            if found > best {
                routes.clear();
                best.clone_from(&found);
            }
            if found.is_some() && found == best {
                routes.push(route);
            }
        }
        Ok(routes)
    }
}
