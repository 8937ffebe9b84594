//! A file that has the old name, with what becomes of each occurrence of it.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use sliver_languages::{Occurrence, Usage};
use sliver_model::{EdgeKind, Expr, ExprId, Facts, FileId, Language, Result, Site, SymbolId};
use sliver_resolve::{Outcome, Reading, Unit, World};
use sliver_store::File;
use sliver_workspace::Replacement;

use super::family::Family;
use crate::{Source, world::IndexWorld};

/// What follows a key that is written out.
pub(super) const KEY_SEPARATOR: &str = ": ";

pub(super) struct SearchedFile<'g> {
    pub file: &'g File,
    pub source: Rc<Source>,
    pub unit: Unit,
    pub sites: ReadSites,
    /// Where the words start that are accounted for as code.
    pub explained: Vec<u32>,
    pub words: Vec<Word>,
    /// The lines that the edits may break, though no word on them is in doubt.
    pub broken_lines: Vec<u32>,
}

/// One occurrence of the old name.
pub(super) struct Word {
    pub occurrence: Occurrence,
    pub end: u32,
    pub line: u32,
    pub edit: Option<Edit>,
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Edit {
    Whole,
    /// Only the key of a shorthand, which is then written out.
    Key {
        entry_start: u32,
    },
    /// Only its value.
    Value {
        entry_start: u32,
        separator: &'static str,
    },
}

impl Edit {
    pub fn value_of_shorthand(entry_start: u32) -> Self {
        Self::Value {
            entry_start,
            separator: KEY_SEPARATOR,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Doubt {
    Possible,
    Mention,
}

/// A file's written sites with their outcomes, by where their names end. A name's span may start
/// with a mark that is no part of the word.
#[derive(Default)]
pub(super) struct ReadSites(FxHashMap<u32, Vec<ReadSite>>);

pub(super) struct ReadSite {
    pub site: Site,
    pub reading: Reading,
    /// What its name stands for. For a call, that is the callee.
    pub named: ExprId,
    /// Whether the name is that of a variable, whatever the variable holds.
    pub is_variable: bool,
}

impl<'g> SearchedFile<'g> {
    pub fn read(world: &IndexWorld<'g>, family: &Family, id: FileId) -> Result<Self> {
        let file = world.graph.file(id)?;
        let source = world.graph.source(id)?;
        let (mut facts, mut slots) = (Facts::default(), Vec::new());
        if file.status.is_parsed() && file.language != Language::Text {
            facts = family.extract(file.language, &source.text);
            slots = world
                .unit(id)
                .map(|unit| unit.slots.clone())
                .unwrap_or_default();
        }
        let explained = std::mem::take(&mut facts.explained_words);
        let unit = unit_of(file, facts, slots);
        let word = &family.word;
        let mut words = Vec::new();
        for occurrence in sliver_languages::occurrences(file.language, &source.text, word) {
            words.push(Word {
                occurrence,
                end: occurrence.start + word.len() as u32,
                line: source.line_at(occurrence.start),
                edit: None,
                doubt: None,
            });
        }
        Ok(Self {
            file,
            sites: ReadSites::of(&unit, world.read(&unit)?.sites),
            source,
            unit,
            explained,
            words,
            broken_lines: Vec::new(),
        })
    }

    /// In the order of the text.
    pub fn replacements(&self, family: &Family) -> Vec<Replacement> {
        let mut replacements = Vec::new();
        for word in &self.words {
            let (start, end) = (word.occurrence.start as usize, word.end as usize);
            let mut replace = |range, text| replacements.push(Replacement { range, text });
            match word.edit {
                None => {}
                Some(Edit::Whole) => replace(start..end, family.to.clone()),
                Some(Edit::Key { entry_start }) => {
                    let at = entry_start as usize;
                    replace(at..at, format!("{}{KEY_SEPARATOR}", family.to));
                }
                Some(Edit::Value {
                    entry_start,
                    separator,
                }) => {
                    let at = entry_start as usize;
                    replace(at..at, format!("{}{separator}", family.word));
                    replace(start..end, family.to.clone());
                }
            }
        }
        // A key goes before its whole entry, in which an earlier word may have been edited.
        replacements.sort_by_key(|replacement| (replacement.range.start, replacement.range.end));
        replacements
    }

    /// Gives each word that must agree with another the fate of that one.
    pub fn align_followers(&mut self) {
        for index in 0..self.words.len() {
            let Some(leader_end) = self.words[index].occurrence.follows else {
                continue;
            };
            let Ok(leader) = self
                .words
                .binary_search_by_key(&leader_end, |word| word.end)
            else {
                continue;
            };
            let is_edited = self.words[leader].edit.is_some();
            let word = &mut self.words[index];
            match word.occurrence.usage {
                _ if !is_edited => word.edit = None,
                Usage::Shorthand { entry_start } => {
                    word.edit = Some(Edit::value_of_shorthand(entry_start));
                }
                _ => (word.edit, word.doubt) = (Some(Edit::Whole), None),
            }
        }
    }
}

impl ReadSites {
    pub fn of(unit: &Unit, readings: Vec<Reading>) -> Self {
        let mut sites = Self::default();
        for (site, reading) in unit.bodies.sites.iter().zip(readings) {
            if site.span.length == 0 || site.kind == EdgeKind::Imports {
                continue;
            }
            let named = match unit.expr(site.expr) {
                Expr::Call { callee, .. } | Expr::New { callee, .. } => *callee,
                _ => site.expr,
            };
            sites.0.entry(site.span.end()).or_default().push(ReadSite {
                site: site.clone(),
                is_variable: is_variable(unit, named),
                reading,
                named,
            });
        }
        sites
    }

    pub fn ending_at(&self, end: u32) -> &[ReadSite] {
        self.0.get(&end).map_or(&[], Vec::as_slice)
    }

    pub fn iter(&self) -> impl Iterator<Item = &ReadSite> {
        self.0.values().flatten()
    }
}

impl ReadSite {
    /// The symbol that it names. One that a variable merely passes on comes before that.
    pub fn target(&self) -> Option<SymbolId> {
        match &self.reading.outcome {
            Outcome::Resolved { targets, .. } if !self.is_variable => Some(targets.last()?.symbol),
            _ => None,
        }
    }

    pub fn names(&self, family: &Family) -> bool {
        self.target().is_some_and(|id| family.contains(id))
    }
}

/// Definitions for which the index has no slot get new ones. A clash can part one in two.
pub(super) fn unit_of(file: &File, facts: Facts, mut slots: Vec<u32>) -> Unit {
    let first_free = slots.iter().max().map_or(1, |last| last + 1);
    let missing = facts.interface.defs.len().saturating_sub(slots.len());
    slots.extend((first_free..).take(missing));
    let mut unit = sliver_languages::unit(
        file.id,
        file.path.clone(),
        file.language,
        facts.interface,
        slots,
    );
    unit.bodies = facts.bodies;
    unit
}

fn is_variable(unit: &Unit, named: ExprId) -> bool {
    let Expr::Alias(bound) = unit.expr(named) else {
        return false;
    };
    matches!(
        unit.expr(*bound),
        Expr::Local(_) | Expr::TypeParam { .. } | Expr::Unknown
    )
}
