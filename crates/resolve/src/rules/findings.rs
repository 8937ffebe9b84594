//! Short forms for adding to a file's wiring. Routers, mounts and endpoints go into its lists directly.

use sliver_model::{
    EdgeKind, SymbolId,
    route_path::HOLE,
    wiring::{
        Address, Effect, EffectTarget, KeyUse, Link, Place, Provision, Reach, Request, Router,
        RouterSetup, Standing,
    },
};

use super::Scan;

impl Scan<'_, '_> {
    /// The framework runs `to` on behalf of this place. A reply says "via" and the rule.
    pub fn runs(&mut self, place: Place, to: SymbolId, rule: &str) {
        self.link(place, to, EdgeKind::Calls, rule);
    }

    /// This place names `to` in a way that the language does not see.
    pub fn names(&mut self, place: Place, to: SymbolId, rule: &str) {
        self.link(place, to, EdgeKind::References, rule);
    }

    fn link(&mut self, place: Place, to: SymbolId, kind: EdgeKind, rule: &str) {
        self.wiring.links.push(Link {
            place,
            to,
            kind,
            rule: rule.into(),
        });
    }

    /// All rules share one set of keys, so a key starts with what it is a key of: `event:saved`.
    pub fn provides(&mut self, key: &str, symbol: SymbolId) {
        self.wiring.provisions.push(Provision {
            key: key.into(),
            symbol,
        });
    }

    /// This place runs everything that provides the key.
    pub fn runs_every(&mut self, place: Place, key: &str, rule: &str) {
        self.uses_key(place, key, Reach::Every, EdgeKind::Calls, rule);
    }

    /// This place runs each of these.
    pub fn causes(&mut self, place: Place, effects: Vec<Effect>) {
        for Effect { target, rule } in effects {
            match target {
                EffectTarget::Symbol(to) => self.runs(place, to, &rule),
                EffectTarget::Key(key) => self.runs_every(place, &key, &rule),
            }
        }
    }

    /// This place names the nearest provider of the key.
    pub fn names_nearest(&mut self, place: Place, key: &str, rule: &str) {
        self.uses_key(place, key, Reach::Nearest, EdgeKind::References, rule);
    }

    pub fn uses_key(&mut self, place: Place, key: &str, reach: Reach, kind: EdgeKind, rule: &str) {
        self.wiring.key_uses.push(KeyUse {
            place,
            key: key.into(),
            reach,
            kind,
            rule: rule.into(),
        });
    }

    /// The paths of this router start at the top, unless it is mounted.
    pub fn application(&mut self, router: Router) {
        self.wiring.routers.push(RouterSetup {
            standing: Standing::Application,
            ..RouterSetup::of(router)
        });
    }

    /// The paths of this router start at the top, unless it is or may be mounted.
    pub fn unclaimed(&mut self, router: Router) {
        self.wiring.routers.push(RouterSetup {
            standing: Standing::Unclaimed,
            ..RouterSetup::of(router)
        });
    }

    /// A request for a URL as [`Self::template`] gives it. A hole at its start stands for a base URL
    /// that may have segments of its own.
    pub fn request(&mut self, place: Place, method: Option<&str>, url: &str) {
        if !url.trim_start_matches(HOLE).is_empty() {
            self.add_request(place, method, Address::Url(url.into()));
        }
    }

    /// A request for a route by its name: `namespace:name`.
    pub fn request_by_name(&mut self, place: Place, method: Option<&str>, name: &str) {
        self.add_request(place, method, Address::Name(name.into()));
    }

    fn add_request(&mut self, place: Place, method: Option<&str>, address: Address) {
        self.wiring.requests.push(Request {
            place,
            method: method.map(|method| method.to_uppercase().into()),
            address,
        });
    }
}
