//! Gives each matching line its symbol, and orders the lines by how likely they are to be needed.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{EdgeKind, FileId, IndexStatus, Lines, RelPath, Result, Role, Symbol, shorten};
use sliver_store::File;

use crate::{
    MatchedLine, PathFilter, Pattern, Retriever,
    scan::{FileMatches, Scan},
};

/// How much is shown of a long line, and how many bytes of that come before the match.
const SHOWN_CHARS: usize = 140;
const LEAD_BYTES: usize = 40;

#[derive(Default)]
pub struct Hits {
    /// By rank. Within a rank the files take turns, so that any first part covers many of them.
    pub found: Vec<Hit>,
    /// The files that were not searched, because they changed after they were indexed.
    pub skipped: Vec<RelPath>,
}

/// A line that matches.
#[derive(Clone)]
pub struct Hit {
    pub line: u32,
    /// The line without its indentation, or the part of a long one around the match.
    pub text: String,
    /// The innermost symbol around it, or its file.
    pub symbol: Rc<Symbol>,
    pub rank: Rank,
}

/// What kind of line a hit is, the most useful first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rank {
    /// The match is in the name that product code defines here.
    Definition,
    /// Product code, with its templates and settings.
    Code,
    /// Examples, benchmarks and vendored code.
    Peripheral,
    Document,
    Test,
    Import,
    Generated,
    Data,
}

impl Hit {
    pub fn file(&self) -> FileId {
        self.symbol.id.file()
    }

    /// Whether it is in a test file, in a test's helper, or in a test among product code.
    pub fn is_in_test(&self) -> bool {
        self.symbol.role >= Role::Test
    }

    /// Whether it is a line of product code that does more than import.
    pub fn is_primary(&self) -> bool {
        self.rank <= Rank::Code
    }
}

impl Retriever<'_> {
    /// Every line that `pattern` matches in the files that `filter` takes.
    pub fn grep(&self, pattern: &Pattern, filter: &PathFilter) -> Result<Hits> {
        self.rank_hits(self.scan(pattern, filter)?)
    }

    pub(crate) fn rank_hits(&self, scan: Scan) -> Result<Hits> {
        let mut found = Vec::new();
        let mut turns = Vec::new();
        for matches in &scan.files {
            let mut counts = FxHashMap::<Rank, usize>::default();
            for hit in self.hits_in(matches)? {
                let turn = counts.entry(hit.rank).or_default();
                turns.push(*turn);
                *turn += 1;
                found.push(hit);
            }
        }
        let mut ordered: Vec<_> = found.into_iter().zip(turns).collect();
        ordered.sort_by_key(|(hit, turn)| (hit.rank, *turn));
        Ok(Hits {
            found: ordered.into_iter().map(|(hit, _)| hit).collect(),
            skipped: scan.skipped,
        })
    }

    fn hits_in(&self, matches: &FileMatches) -> Result<Vec<Hit>> {
        let file = matches.file;
        let mut symbols = FxHashMap::default();
        let mut defined = FxHashSet::default();
        let mut hits = Vec::new();
        for line in &matches.lines {
            let place = Lines::new(line.number, line.number);
            let around = self.graph.enclosing(file.id, place)?;
            let symbol = symbols.entry(around.id).or_insert_with(|| Rc::new(around));
            let mut rank = Rank::of(file, symbol);
            // Within a symbol, its name is written first where it is defined.
            if rank == Rank::Code && matches_name(line, symbol) && defined.insert(symbol.id) {
                rank = Rank::Definition;
            }
            hits.push(Hit {
                line: line.number,
                text: excerpt(line),
                symbol: Rc::clone(symbol),
                rank,
            });
        }
        self.mark_imports(file, &mut hits)?;
        Ok(hits)
    }

    fn mark_imports(&self, file: &File, hits: &mut [Hit]) -> Result<()> {
        // The facts are loaded only for a file with a hit where imports usually are.
        let could_import = |hit: &Hit| hit.symbol.id.is_file() && hit.rank < Rank::Import;
        if file.language.is_prose() || !hits.iter().any(could_import) {
            return Ok(());
        }
        let mut import_lines = FxHashSet::default();
        for site in self.store.facts(file.id)?.bodies()?.sites {
            if matches!(site.kind, EdgeKind::Imports | EdgeKind::ImportsName) {
                import_lines.insert(site.span.line);
            }
        }
        for hit in hits {
            if could_import(hit) && import_lines.contains(&hit.line) {
                hit.rank = Rank::Import;
            }
        }
        Ok(())
    }
}

impl Rank {
    fn of(file: &File, symbol: &Symbol) -> Self {
        if file.status == IndexStatus::Bulk {
            Self::Data
        } else if file.status == IndexStatus::Generated {
            Self::Generated
        } else if symbol.role >= Role::Test {
            Self::Test
        } else if sliver_languages::is_document(&file.path) {
            Self::Document
        } else if symbol.role == Role::Peripheral {
            Self::Peripheral
        } else {
            Self::Code
        }
    }
}

fn matches_name(line: &MatchedLine, symbol: &Symbol) -> bool {
    if symbol.id.is_file() || line.number < symbol.lines.first {
        return false;
    }
    let mut names = line.text.match_indices(&symbol.name);
    names.any(|(start, name)| start < line.match_end && line.match_start < start + name.len())
}

fn excerpt(line: &MatchedLine) -> String {
    let text = line.text.trim();
    let indentation = line.text.len() - line.text.trim_start().len();
    let match_start = line.match_start.saturating_sub(indentation);
    let is_match_shown = line.match_end.saturating_sub(indentation) + LEAD_BYTES <= SHOWN_CHARS;
    if is_match_shown || match_start <= LEAD_BYTES || text.chars().count() <= SHOWN_CHARS {
        return shorten(text, SHOWN_CHARS);
    }
    let start = text.floor_char_boundary(match_start - LEAD_BYTES);
    format!("…{}", shorten(&text[start..], SHOWN_CHARS))
}
