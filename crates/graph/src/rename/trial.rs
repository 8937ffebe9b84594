//! Tries the edits in memory, and compares what each name means before and after them.

use std::collections::BTreeSet;

use sliver_model::{FileId, Result};
use sliver_resolve::{Outcome, World, changed_keys};
use sliver_workspace::Replacement;

use super::{
    Obstacle,
    family::Family,
    searched::{Doubt, Edit, KEY_SEPARATOR, ReadSite, ReadSites, SearchedFile, Word},
    top_level::TopLevel,
    trial_world::TrialWorld,
};
use crate::world::IndexWorld;

/// What has become of a word that named the symbol.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    /// It leads nowhere.
    Lost,
    /// It means something else.
    Captured,
}

/// Where the places of a text are after its replacements.
struct Shifts {
    /// For each replacement, where it ends in the old text and in the new.
    ends: Vec<(usize, usize)>,
}

/// Gives a clash if there is one. A word that would lead nowhere reaches the symbol through a name
/// that stays, such as a key or an alias, so its edit is taken back and all is tried once more.
pub(super) fn settle(
    world: &IndexWorld,
    family: &Family,
    files: &mut [SearchedFile],
) -> Result<Option<Obstacle>> {
    let mut taken_back = BTreeSet::new();
    for is_last_round in [false, true] {
        let trial = TrialWorld::new(world, family, files);
        let mut clash = captured_elsewhere(world, &trial, family)?;
        for file in files
            .iter_mut()
            .filter(|file| !file.file.language.is_prose())
        {
            let id = file.file.id;
            if !trial.is_edited(id) && !file.sites.iter().any(|site| site.names(family)) {
                continue;
            }
            let after = trial.sites(&file.unit)?;
            let shifts = Shifts::of(&file.replacements(family));
            let mut captured = captured_line(family, file, &after, &shifts);
            let mut broken = broken_lines(family, file, &after, &shifts);
            if let Some(top_level) = TopLevel::with_symbol(file) {
                captured = captured.or(top_level.line_with_new_name(&family.to));
                broken.extend(top_level.rival_lines(family));
            }
            file.broken_lines = broken;
            for word in &mut file.words {
                let is_checked = word.edit.is_some() || taken_back.contains(&(id, word.end));
                if !is_checked
                    || !file
                        .sites
                        .ending_at(word.end)
                        .iter()
                        .any(|it| it.names(family))
                {
                    continue;
                }
                match fate(family, after.ending_at(shifts.end_of(word))) {
                    Fate::Kept => {}
                    Fate::Captured if word.edit.is_some() => {
                        captured = captured.or(Some(word.line))
                    }
                    _ if is_last_round => word.doubt = Some(Doubt::Possible),
                    _ => {
                        word.edit = None;
                        taken_back.insert((id, word.end));
                    }
                }
            }
            file.align_followers();
            clash = clash.or(captured.map(|line| (id, line)));
        }
        if let Some((file, line)) = clash {
            let at = world.graph.place_at(file, line)?;
            return Ok(Some(Obstacle::Captured { at }));
        }
        if taken_back.is_empty() {
            break;
        }
    }
    Ok(None)
}

fn fate(family: &Family, sites: &[ReadSite]) -> Fate {
    if sites.iter().any(|site| site.names(family)) {
        return Fate::Kept;
    }
    // The read of a variable is no site.
    let is_lost = |site: &ReadSite| {
        !site.is_variable && !matches!(site.reading.outcome, Outcome::Resolved { .. })
    };
    if sites.iter().any(is_lost) {
        Fate::Lost
    } else {
        Fate::Captured
    }
}

/// A line on which the new name stands already, and would come to mean the symbol.
fn captured_line(
    family: &Family,
    file: &SearchedFile,
    after: &ReadSites,
    shifts: &Shifts,
) -> Option<u32> {
    for start in sliver_languages::word_starts(file.file.language, &file.source.text, &family.to) {
        let end = start + family.to.len() as u32;
        let names_it = |sites: &[ReadSite]| sites.iter().any(|site| site.names(family));
        if names_it(after.ending_at(shifts.moved(end))) && !names_it(file.sites.ending_at(end)) {
            return Some(file.source.line_at(start));
        }
    }
    None
}

/// The same, in the files that are not edited and whose names are looked up in those that are.
fn captured_elsewhere(
    world: &IndexWorld,
    trial: &TrialWorld,
    family: &Family,
) -> Result<Option<(FileId, u32)>> {
    let graph = world.graph;
    let mut readers = BTreeSet::new();
    for unit in trial.edited() {
        for key in changed_keys(world.unit(unit.id), Some(unit)) {
            readers.extend(graph.store.dependents(key)?);
        }
    }
    for id in readers {
        if trial.is_edited(id) || !graph.source(id)?.text.contains(&family.to) {
            continue;
        }
        let file = SearchedFile::read(world, family, id)?;
        if let Some(line) =
            captured_line(family, &file, &trial.sites(&file.unit)?, &Shifts::of(&[]))
        {
            return Ok(Some((id, line)));
        }
    }
    Ok(None)
}

/// The lines that reach the symbol by a spelling made from its name, as a generated getter has.
fn broken_lines(
    family: &Family,
    file: &SearchedFile,
    after: &ReadSites,
    shifts: &Shifts,
) -> Vec<u32> {
    let mut lines = Vec::new();
    for site in file.sites.iter().filter(|site| site.names(family)) {
        let span = site.site.span;
        let is_word = file
            .words
            .binary_search_by_key(&span.end(), |word| word.end)
            .is_ok();
        if !is_word && fate(family, after.ending_at(shifts.moved(span.end()))) != Fate::Kept {
            lines.push(span.line);
        }
    }
    lines
}

impl Shifts {
    fn of(replacements: &[Replacement]) -> Self {
        let mut ends = Vec::new();
        let (mut old, mut new) = (0, 0);
        for Replacement { range, text } in replacements {
            new += range.start - old + text.len();
            old = range.end;
            ends.push((old, new));
        }
        Self { ends }
    }

    fn moved(&self, offset: u32) -> u32 {
        let offset = offset as usize;
        let passed = self.ends.partition_point(|&(old, _)| old <= offset);
        let (old, new) = self.ends[..passed].last().copied().unwrap_or_default();
        (new + offset - old) as u32
    }

    /// Where the name ends that a word has become.
    fn end_of(&self, word: &Word) -> u32 {
        match word.edit {
            Some(Edit::Key { entry_start }) => self.moved(entry_start) - KEY_SEPARATOR.len() as u32,
            _ => self.moved(word.end),
        }
    }
}
