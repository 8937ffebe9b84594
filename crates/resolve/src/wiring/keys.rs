//! Leads each use of a key to the symbols that provide it.

use rustc_hash::FxHashMap;
use sliver_model::{
    SymbolId,
    wiring::{KeyUse, Link, Reach},
};

use super::{WiredFile, keep_best, nearness};

pub struct Keys<'f> {
    providers: FxHashMap<&'f str, Vec<Provider<'f>>>,
}

#[derive(Clone, Copy)]
struct Provider<'f> {
    file: &'f WiredFile,
    symbol: SymbolId,
}

impl<'f> Keys<'f> {
    pub fn of(files: &'f [WiredFile]) -> Self {
        let mut providers = FxHashMap::<&str, Vec<Provider>>::default();
        for file in files {
            for provision in &file.wiring.provisions {
                providers.entry(&provision.key).or_default().push(Provider {
                    file,
                    symbol: provision.symbol,
                });
            }
        }
        Self { providers }
    }

    pub fn links(&self, user: &WiredFile, key_use: &KeyUse) -> Vec<Link> {
        let Some(providers) = self.providers.get(key_use.key.as_str()) else {
            return Vec::new();
        };
        let mut reached = providers.clone();
        match key_use.reach {
            Reach::Every => reached.retain(|other| !other.file.is_test || other.file.id == user.id),
            Reach::Nearest => {
                reached.retain(|other| !other.file.is_test || user.is_test);
                keep_best(&mut reached, |other| nearness(user, other.file));
            }
        }
        let link = |provider: &Provider| Link {
            place: key_use.place,
            to: provider.symbol,
            kind: key_use.kind,
            rule: key_use.rule.clone(),
        };
        reached.iter().map(link).collect()
    }
}
