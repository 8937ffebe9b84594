//! What the rules of frameworks find in one file, and what joining that across files gives.

use serde::{Deserialize, Serialize};

use crate::{EdgeKind, ExprId, FileId, Name, SymbolId};

/// The rule of an edge from a route to its handler.
pub const HANDLER_RULE: &str = "route";
/// The rule of an edge from a route to what runs before its handler.
pub const MIDDLEWARE_RULE: &str = "middleware";
/// The rule of an edge from a request to its route.
pub const REQUEST_RULE: &str = "request";

/// All that the rules found in one file.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Wiring {
    /// Edges whose targets the rule found by itself.
    pub links: Vec<Link>,
    pub provisions: Vec<Provision>,
    pub key_uses: Vec<KeyUse>,
    pub routers: Vec<RouterSetup>,
    pub copies: Vec<RouterCopy>,
    pub mounts: Vec<Mount>,
    pub endpoints: Vec<Endpoint>,
    pub requests: Vec<Request>,
}

/// A line, and the symbol that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    pub from: SymbolId,
    pub line: u32,
}

/// An edge that a rule makes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Link {
    pub place: Place,
    pub to: SymbolId,
    /// [`EdgeKind::Calls`] if the target runs, and [`EdgeKind::References`] if it is only named.
    pub kind: EdgeKind,
    /// What a reply says after "via": `post_save`, `fixture`.
    pub rule: Name,
}

/// A symbol that answers to a key: the receiver of a signal, or a template under its name.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Provision {
    pub key: Name,
    pub symbol: SymbolId,
}

/// A place that leads to whatever provides a key.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct KeyUse {
    pub place: Place,
    pub key: Name,
    pub reach: Reach,
    pub kind: EdgeKind,
    pub rule: Name,
}

/// Which providers of a key a use leads to.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum Reach {
    /// All of them, as a signal does. A provider in a test is reached only from its own file.
    Every,
    /// Those in the nearest folder, as the name of a template does.
    Nearest,
}

/// Something that holds routes. Another file's router is always known by a symbol.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Router {
    /// The top of the paths, for routes that are written in full.
    Root,
    /// The variable, function or file that holds or makes it.
    Symbol(SymbolId),
    /// The expression that makes it, where no symbol holds that.
    Local(FileId, ExprId),
    /// Whatever is passed to a function at this position.
    Parameter(SymbolId, u32),
    /// One that its framework keeps out of sight, under a name of the rule's choice.
    Named(Name),
    /// What is mounted where a rule cannot tell which router that is.
    Unknown,
}

/// Some segments of a path, in the form that [`route_path::normalize`](crate::route_path::normalize) gives.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum PathPart {
    Known(Name),
    /// It is made at run time.
    Unknown,
}

/// What a router says of itself. All that is said of one router, in any file, is taken together.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct RouterSetup {
    pub router: Router,
    pub standing: Standing,
    pub prefix: Option<PathPart>,
    /// What the names of its routes start with, before a colon.
    pub namespace: Option<Name>,
    pub middleware: Vec<SymbolId>,
}

/// Where a router's paths start if nothing mounts it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Standing {
    /// Nowhere that is known.
    #[default]
    Part,
    /// At the top, unless it may be a [`Router::Unknown`] that is mounted somewhere else.
    Unclaimed,
    /// Nowhere at all. It is one of several ways to serve the same routes, of which a setting mounts one.
    Alternative,
    /// At the top, unless the product's code has an [`Self::Entry`].
    PossibleEntry,
    /// At the top. A setting names it as the first of several [`Self::PossibleEntry`] routers.
    Entry,
    /// At the top.
    Application,
}

/// One result of a function that makes routers. It has the routes that the function gave it, and
/// shares none that it gets later.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct RouterCopy {
    pub copy: Router,
    pub original: Router,
}

/// One router inside another.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Mount {
    pub parent: Router,
    pub child: Router,
    pub prefix: PathPart,
    /// Whether `prefix` stands in place of the child's own, and not before it.
    pub replaces_prefix: bool,
    /// The routes that do without all the prefixes up to and including this one.
    pub exemptions: Vec<Exemption>,
    /// It stands in place of the child's own.
    pub namespace: Option<Name>,
    pub middleware: Vec<SymbolId>,
}

/// The routes below a mount that fit this method and path.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Exemption {
    /// In capitals, or `None` for all.
    pub method: Option<Name>,
    pub path: Name,
}

/// A path within a router, and what answers it.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Endpoint {
    pub line: u32,
    pub router: Router,
    /// In capitals, or `None` for any.
    pub method: Option<Name>,
    pub path: PathPart,
    /// Whether it is a page for a browser, which the client of an API does not ask for.
    pub is_page: bool,
    /// The name by which code asks for its URL, without namespaces.
    pub name: Option<Name>,
    pub handlers: Vec<SymbolId>,
    pub middleware: Vec<SymbolId>,
    /// What else the framework runs for it, such as the hooks of a generic view.
    pub effects: Vec<Effect>,
}

/// Something that a framework runs, and the rule by which it does.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Effect {
    pub target: EffectTarget,
    pub rule: Name,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum EffectTarget {
    Symbol(SymbolId),
    /// Everything that provides this key.
    Key(Name),
}

/// A place that calls a route, or asks for its URL.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Request {
    pub place: Place,
    /// In capitals, or `None` if it is not known.
    pub method: Option<Name>,
    pub address: Address,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum Address {
    /// With [`route_path::HOLE`](crate::route_path::HOLE) for each part that is not known.
    Url(Name),
    /// A route's name, after its namespaces and a colon for each.
    Name(Name),
}

/// What one file's wiring comes to.
#[derive(Debug, Default, PartialEq, Hash)]
pub struct JoinedWiring {
    pub routes: Vec<Route>,
    /// Sorted, with one for each place and target.
    pub links: Vec<Link>,
    /// The lines of endpoints whose full path is not known.
    pub unknown_routes: Vec<u32>,
}

/// An endpoint with its full path. It is stored as a symbol.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Route {
    pub id: SymbolId,
    /// `METHOD /full/path`.
    pub name: String,
    /// The name, with `~2` on a namesake in the same file.
    pub qualified: String,
    pub line: u32,
}

impl Wiring {
    pub fn is_empty(&self) -> bool {
        self.links.is_empty() && self.is_self_contained()
    }

    /// Whether joining it needs no other file, and changes none.
    pub fn is_self_contained(&self) -> bool {
        self.key_uses.is_empty() && self.requests.is_empty() && !self.has_offers()
    }

    /// Whether the wiring of other files can lead into it.
    pub fn has_offers(&self) -> bool {
        !(self.provisions.is_empty()
            && self.routers.is_empty()
            && self.copies.is_empty()
            && self.mounts.is_empty()
            && self.endpoints.is_empty())
    }

    /// All that other files can see of it. Lines play no part, so that an edit above a route joins
    /// no other file again.
    pub fn offers(&self) -> Self {
        let mut offers = Self {
            links: Vec::new(),
            key_uses: Vec::new(),
            requests: Vec::new(),
            ..self.clone()
        };
        for endpoint in &mut offers.endpoints {
            endpoint.line = 0;
        }
        offers
    }
}

impl PathPart {
    pub const EMPTY: Self = Self::Known(Name::const_new(""));

    /// A path in any framework's syntax, or `None` for one that is made at run time.
    pub fn of(written: Option<impl AsRef<str>>) -> Self {
        match written {
            Some(path) => Self::Known(crate::route_path::normalize(path.as_ref()).into()),
            None => Self::Unknown,
        }
    }
}

impl Effect {
    pub fn symbol(symbol: SymbolId, rule: &str) -> Self {
        Self {
            target: EffectTarget::Symbol(symbol),
            rule: rule.into(),
        }
    }

    pub fn key(key: &str, rule: &str) -> Self {
        Self {
            target: EffectTarget::Key(key.into()),
            rule: rule.into(),
        }
    }
}

impl RouterSetup {
    /// One that says nothing yet.
    pub fn of(router: Router) -> Self {
        Self {
            router,
            standing: Standing::Part,
            prefix: None,
            namespace: None,
            middleware: Vec::new(),
        }
    }
}

impl Mount {
    pub fn new(parent: Router, prefix: PathPart, child: Router) -> Self {
        Self {
            parent,
            child,
            prefix,
            replaces_prefix: false,
            exemptions: Vec::new(),
            namespace: None,
            middleware: Vec::new(),
        }
    }
}

impl Endpoint {
    /// `method` may be in any letter case. It has no handler yet.
    pub fn new(line: u32, router: Router, method: Option<&str>, path: PathPart) -> Self {
        Self {
            line,
            router,
            method: method.map(|method| method.to_uppercase().into()),
            path,
            is_page: false,
            name: None,
            handlers: Vec::new(),
            effects: Vec::new(),
            middleware: Vec::new(),
        }
    }
}
