//! Finds symbols by name: exactly, by prefix, by parts, or despite a typo.

use sliver_model::{Kind, Result, Symbol, paths, words};

use crate::Retriever;
use sliver_graph::dotted;

/// How many symbols of one name are looked at.
const MAX_NAMESAKES: u32 = 2000;
/// Use counts beyond this do not change the order.
const MANY_USES: u32 = 50;

/// How well a name answers a query, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Exact,
    SameWords,
    FirstWords,
    Prefix,
    Parts,
    Inside,
    Typo,
}

fn lowercase_parts(text: &str) -> Vec<String> {
    words::parts(text)
        .into_iter()
        .map(str::to_lowercase)
        .collect()
}

fn judge(name: &str, query: &str, parts: &[String]) -> Option<Match> {
    let own = lowercase_parts(name);
    let (joined, wanted) = (own.concat(), parts.concat());
    if name == query {
        Some(Match::Exact)
    } else if joined == wanted {
        Some(Match::SameWords)
    } else if own.starts_with(parts) {
        Some(Match::FirstWords)
    } else if joined.starts_with(&wanted) {
        Some(Match::Prefix)
    } else if parts
        .iter()
        .all(|part| own.iter().any(|own| own.starts_with(part.as_str())))
    {
        Some(Match::Parts)
    } else {
        (wanted.len() > 3 && joined.contains(&wanted)).then_some(Match::Inside)
    }
}

impl Retriever<'_> {
    /// Up to `limit` symbols that pass `keep`, best first, and whether there are more.
    pub fn search(
        &self,
        query: &str,
        limit: usize,
        keep: &dyn Fn(&Symbol) -> bool,
    ) -> Result<(Vec<Symbol>, bool)> {
        let cleaned =
            dotted(query.trim_matches(|c: char| !c.is_alphanumeric() && !"_$#".contains(c)));
        let (owner, name) = cleaned
            .rsplit_once('.')
            .filter(|_| !cleaned.contains(' '))
            .unwrap_or(("", &cleaned));
        let (owner, parts) = (
            owner.rsplit('.').next().unwrap_or_default().to_lowercase(),
            lowercase_parts(name),
        );
        let Some(longest) = parts.iter().max_by_key(|part| part.len()) else {
            return Ok((Vec::new(), false));
        };
        // SQLite folds the case of ASCII only, so the scan goes by that much of the part.
        let probe = longest
            .split(|c: char| !c.is_ascii())
            .max_by_key(|run| run.len())
            .unwrap_or_default();
        let mut names: Vec<_> = self
            .store
            .names_containing(probe)?
            .into_iter()
            .filter_map(|found| Some((judge(&found, name, &parts)?, found)))
            .collect();
        let keep = |symbol: &Symbol| {
            keep(symbol)
                && (owner.is_empty()
                    || format!("{} {}", symbol.path, symbol.qualified)
                        .to_lowercase()
                        .contains(&owner))
        };
        if names.is_empty() && parts.len() > 1 {
            return self.search_across_owner(&parts, limit, &keep);
        }
        names.sort_by(|a, b| (a.0, a.1.len(), &a.1).cmp(&(b.0, b.1.len(), &b.1)));
        self.best_of(names, limit, &keep)
    }

    /// `auth login` for `Auth.login`: one word is the name, and the others are in what holds it.
    fn search_across_owner(
        &self,
        parts: &[String],
        limit: usize,
        keep: &dyn Fn(&Symbol) -> bool,
    ) -> Result<(Vec<Symbol>, bool)> {
        let mut found = Vec::new();
        for split in 1..parts.len().min(6) {
            for name in [parts[split..].concat(), parts[split..].join("_")] {
                let holds_rest = |symbol: &Symbol| {
                    parts[..split]
                        .iter()
                        .all(|part| symbol.qualified.to_lowercase().contains(part))
                };
                let named = self
                    .store
                    .symbols_named(&name, MAX_NAMESAKES)?
                    .into_iter()
                    .filter(|symbol| holds_rest(symbol) && keep(symbol));
                found.extend(
                    named
                        .filter(|symbol| !found.contains(symbol))
                        .collect::<Vec<_>>(),
                );
            }
        }
        let has_more = found.len() > limit;
        found.truncate(limit);
        Ok((found, has_more))
    }

    /// The symbols whose names are a slip or two away.
    pub fn nearest(
        &self,
        query: &str,
        limit: usize,
        keep: &dyn Fn(&Symbol) -> bool,
    ) -> Result<Vec<Symbol>> {
        let wanted = dotted(query)
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let length = wanted.chars().count() as u32;
        let slips = (length / 4).min(2);
        // Each slip changes at most two letters of the set, which rules most names out cheaply.
        let letters = |text: &str| {
            text.bytes().fold(0_u64, |set, byte| {
                set | 1 << (byte.to_ascii_lowercase() & 63)
            })
        };
        let wanted_letters = letters(&wanted);
        let similar = self
            .store
            .names_of_length(length - slips, length + slips)?
            .into_iter()
            .filter(|name| (letters(name) ^ wanted_letters).count_ones() <= 2 * slips);
        let mut close: Vec<_> = similar
            .map(|name| (strsim::osa_distance(&name.to_lowercase(), &wanted), name))
            .filter(|(distance, _)| *distance <= slips as usize)
            .collect();
        close.sort();
        let least = close.first().map(|(distance, _)| *distance);
        Ok(self
            .best_of(
                close
                    .into_iter()
                    .filter(|(distance, _)| Some(*distance) == least)
                    .map(|(_, name)| (Match::Typo, name))
                    .collect(),
                limit,
                keep,
            )?
            .0)
    }

    fn best_of(
        &self,
        names: Vec<(Match, String)>,
        limit: usize,
        keep: &dyn Fn(&Symbol) -> bool,
    ) -> Result<(Vec<Symbol>, bool)> {
        let (mut found, mut names) = (Vec::new(), names.into_iter());
        // More than asked for, so that a well-used symbol can pass one whose name is merely shorter.
        while found.len() <= 3 * limit
            && let Some((quality, name)) = names.next()
        {
            let named = self.store.symbols_named(&name, MAX_NAMESAKES)?.into_iter();
            found.extend(
                named
                    .filter(|symbol| symbol.name == name && keep(symbol))
                    .map(|symbol| (quality, symbol)),
            );
        }
        let counts_uses = found.len() < 500;
        let mut ranked = Vec::new();
        for (quality, symbol) in found {
            let uses = if counts_uses {
                self.store.use_count(symbol.id, MANY_USES)?
            } else {
                0
            };
            let is_minor = matches!(
                symbol.kind,
                Kind::Field | Kind::Variant | Kind::Heading | Kind::Constructor
            );
            let is_test =
                sliver_graph::is_test(&symbol) || paths::role(&symbol.path) == paths::Role::Fixture;
            ranked.push((
                (
                    quality > Match::SameWords,
                    is_test,
                    quality,
                    is_minor,
                    MANY_USES - uses,
                    symbol.name.len(),
                ),
                symbol,
            ));
        }
        ranked.sort_by(|a, b| (a.0, &a.1.path, a.1.lines).cmp(&(b.0, &b.1.path, b.1.lines)));
        let has_more = ranked.len() > limit;
        Ok((
            ranked
                .into_iter()
                .take(limit)
                .map(|(_, symbol)| symbol)
                .collect(),
            has_more,
        ))
    }
}
