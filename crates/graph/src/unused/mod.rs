//! The symbols that nothing uses, may use or mentions.
//!
//! An agent deletes what this lists, so every doubt keeps a symbol off it. Possible uses are matched
//! by name alone, which takes one pass over the index however many namesakes there are.

mod census;
mod exports;
mod file_facts;
mod lineage;
mod mentions;
mod reasons;
mod written_paths;

use census::Census;
use file_facts::FileFacts;
use mentions::MentionSearch;
use reasons::Reasons;
use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{FileId, IndexStatus, Kind, Result, Symbol};
use sliver_store::File;
use written_paths::WrittenPaths;

use crate::Graph;

/// Why a symbol that no code uses may still be needed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exemption {
    /// Code outside the repository can import it.
    Public,
    Entry,
    /// A route runs it.
    Handler,
    Override,
    Decorated,
    /// The language, a library or a lookup at run time may reach it without its name.
    Implicit,
    /// It is imported or re-exported, and no more.
    Imported,
    /// A variable whose value comes from a call, which may be made for its effects.
    Computed,
    /// A field or a variant, which data may fill or a serializer may read.
    Field,
    Test,
    /// It is in an example, or in vendored or generated code.
    Peripheral,
    /// Its language is indexed by name only.
    Untyped,
}

pub struct UnusedSymbol {
    pub symbol: Symbol,
    pub exemption: Option<Exemption>,
    /// The line of a statement in its own file that exports it, and has to go with it.
    pub export_line: Option<u32>,
    /// Whether a neighbour starts on its first line, so that its lines cannot just be deleted.
    pub shares_line: bool,
}

pub struct Unused {
    /// In the order of files and lines. What lies inside an unused symbol is left out.
    pub symbols: Vec<UnusedSymbol>,
    /// Skipped files of code, whose uses are not known.
    pub unseen: Vec<FileId>,
}

impl Graph<'_> {
    /// Those that are declared at or under `path`.
    pub fn unused(&self, path: &str) -> Result<Unused> {
        let census = Census::take(self)?;
        let reasons = Reasons::new(self, &census)?;
        let mut search = MentionSearch::new(self);
        let mut written_paths = WrittenPaths::new(self);
        let mut symbols = Vec::new();
        for file in self.catalog().under(path) {
            if file.status.is_parsed() && !file.language.is_prose() {
                let facts = FileFacts::load(self, file)?;
                let mut found = unused_in(&facts, &census, &reasons, &mut search)?;
                if !census.reached_files.contains(&file.id) {
                    exempt_if_loaded_by_path(&mut found, &facts, &mut written_paths)?;
                }
                symbols.extend(found);
            }
        }
        let mut languages: Vec<_> = Vec::new();
        for unused in symbols.iter().filter(|unused| unused.exemption.is_none()) {
            if !languages.contains(&unused.symbol.language) {
                languages.push(unused.symbol.language);
            }
        }
        let could_use_them = |file: &&File| {
            !file.status.is_readable()
                && file.status != IndexStatus::Special
                && languages.iter().any(|&other| file.language.can_call(other))
        };
        let unseen = self.catalog().under("").filter(could_use_them);
        Ok(Unused {
            symbols,
            unseen: unseen.map(|file| file.id).collect(),
        })
    }
}

/// Any export may be needed of a file that nothing imports, if its path is written somewhere.
fn exempt_if_loaded_by_path(
    found: &mut [UnusedSymbol],
    facts: &FileFacts,
    written_paths: &mut WrittenPaths,
) -> Result<()> {
    for unused in found {
        if unused.exemption.is_none()
            && !facts.export_names(unused.symbol.id).is_empty()
            && written_paths.has(facts.file)?
        {
            unused.exemption = Some(Exemption::Entry);
        }
    }
    Ok(())
}

fn unused_in(
    facts: &FileFacts,
    census: &Census,
    reasons: &Reasons,
    search: &mut MentionSearch,
) -> Result<Vec<UnusedSymbol>> {
    let mut found = Vec::new();
    // A class is needed for the sake of its `main`, or of a method that a framework runs.
    let mut inherited = FxHashMap::default();
    for symbol in facts.symbols.iter().rev() {
        // A module is only a place, and its contents are judged one by one.
        if symbol.kind == Kind::Module || census.may_be_used(symbol) {
            continue;
        }
        let mut exemption = reasons.exemption(facts, symbol);
        exemption = exemption.or(inherited.get(&symbol.id).copied());
        if let Some(parent) = symbol.parent
            && let Some(reason @ (Exemption::Entry | Exemption::Handler | Exemption::Decorated)) =
                exemption
        {
            inherited.insert(parent, reason);
        }
        // What a framework finds by itself goes with the class that it is nested in.
        if let Some(parent) = symbol.parent
            && symbol.kind == Kind::Class
            && exemption == Some(Exemption::Implicit)
        {
            inherited.entry(parent).or_insert(Exemption::Implicit);
        }
        let export_line = census.export_lines.get(&symbol.id).copied();
        if search.is_mentioned(symbol, export_line)? {
            continue;
        }
        if exemption.is_none()
            && (search.may_be_built(symbol)? || search.may_be_registered(symbol)?)
        {
            exemption = Some(Exemption::Implicit);
        }
        found.push(UnusedSymbol {
            symbol: symbol.clone(),
            exemption,
            export_line,
            shares_line: facts.shares_line(symbol),
        });
    }
    found.reverse();

    let deletable = found.iter().filter(|unused| unused.exemption.is_none());
    let deletable: FxHashSet<_> = deletable.map(|unused| unused.symbol.id).collect();
    found.retain(|UnusedSymbol { symbol, .. }| {
        let mut holders = facts.with_holders(symbol.id).skip(1);
        !holders.any(|holder| deletable.contains(&holder.id) && holder.lines.covers(symbol.lines))
    });
    Ok(found)
}
