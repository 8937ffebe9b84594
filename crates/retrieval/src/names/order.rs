//! The order of the hits of a search by name.

use std::cmp::Reverse;

use sliver_model::{IndexStatus, Kind, Result, Role, Symbol};
use sliver_store::Store;

use super::query::{NameMatch, NameQuery, OwnerMatch};

/// Use counts beyond this do not change the order.
const MANY_USES: u32 = 50;
/// Counting uses takes a query for each hit, so it is left out for a name as common as this.
const MAX_COUNTED_HITS: usize = 500;

pub struct Hit {
    rank: Rank,
    symbol: Symbol,
}

/// Less is better, and an earlier field outweighs all later ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    tier: Tier,
    is_generated: bool,
    is_test: bool,
    name: NameMatch,
    owner: OwnerMatch,
    /// Whether it is of a kind that is seldom looked for.
    is_minor: bool,
    uses: Reverse<u32>,
    name_length: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// The very name that was typed.
    Exact,
    /// That name in any letter case or naming style.
    SameName,
    Partial,
}

impl Hit {
    /// Gives `None` if the symbol does not have the query's owner.
    pub fn new(
        query: &NameQuery,
        name: NameMatch,
        symbol: Symbol,
        status: IndexStatus,
    ) -> Option<Self> {
        let owner = query.match_owner(&symbol)?;
        let tier = if name > NameMatch::SameWords || owner == OwnerMatch::Inside {
            Tier::Partial
        } else if name == NameMatch::Exact && owner == OwnerMatch::Exact && !query.is_plain_word() {
            Tier::Exact
        } else {
            // The `user` of every test must not come before the class `User`.
            Tier::SameName
        };
        let rank = Rank {
            tier,
            is_generated: status == IndexStatus::Generated,
            is_test: matches!(symbol.role, Role::Test | Role::Fixture),
            name,
            owner,
            is_minor: matches!(
                symbol.kind,
                Kind::Field | Kind::Variant | Kind::Heading | Kind::Constructor
            ),
            uses: Reverse(0),
            name_length: symbol.name.len(),
        };
        Some(Self { rank, symbol })
    }

    pub fn follows_all_product_code(&self) -> bool {
        self.rank.tier == Tier::Partial && (self.rank.is_test || self.rank.is_generated)
    }
}

pub fn sorted(store: &Store, mut hits: Vec<Hit>) -> Result<Vec<Symbol>> {
    if hits.len() < MAX_COUNTED_HITS {
        for hit in &mut hits {
            hit.rank.uses = Reverse(store.use_count(hit.symbol.id, MANY_USES)?);
        }
    }
    hits.sort_by(|a, b| {
        a.rank
            .cmp(&b.rank)
            .then_with(|| a.symbol.path.cmp(&b.symbol.path))
            .then_with(|| a.symbol.lines.cmp(&b.symbol.lines))
            .then_with(|| a.symbol.qualified.cmp(&b.symbol.qualified))
    });
    Ok(hits.into_iter().map(|hit| hit.symbol).collect())
}
