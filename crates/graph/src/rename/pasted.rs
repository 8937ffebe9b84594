//! The names that a macro may paste together from the old name, or paste into it.

use std::collections::BTreeSet;

use sliver_model::{Result, pattern};
use sliver_store::File;

use super::family::Family;
use crate::{UseSite, read_indexed};

/// The lines on which a macro may make the old name, and those that have a name which a macro may
/// make from it.
pub(super) fn places(family: &Family) -> Result<Vec<UseSite>> {
    let mut places = Vec::new();
    if !family.naming.pastes_names() {
        return Ok(places);
    }
    let (graph, word) = (family.graph, family.word.as_str());
    let language = family.members[0].symbol.language;
    let is_in_reach = |file: &&File| file.status.is_readable() && file.language.can_call(language);
    let mut made = BTreeSet::new();
    let mut with_word = Vec::new();
    for file in graph.catalog().iter().filter(is_in_reach) {
        let text = read_indexed(graph.workspace, file)?;
        for (number, line) in (1..).zip(text.lines()) {
            if !line.contains("##") {
                continue;
            }
            let mut may_make_word = false;
            for pasted in pattern!(r"(\w+)\s*##").captures_iter(line) {
                made.insert(format!("{}{word}", &pasted[1]));
                may_make_word |= pasted[1].ends_with('_') && word.starts_with(&pasted[1]);
            }
            for pasted in pattern!(r"##\s*(\w+)").captures_iter(line) {
                made.insert(format!("{word}{}", &pasted[1]));
                may_make_word |= pasted[1].starts_with('_') && word.ends_with(&pasted[1]);
            }
            if may_make_word {
                places.push(graph.place_at(file.id, number)?);
            }
        }
        if text.contains(word) {
            with_word.push(file.id);
        }
    }
    for id in with_word {
        for (number, line) in (1..).zip(graph.source(id)?.text.lines()) {
            let mut names = line.split(|c: char| !c.is_alphanumeric() && c != '_');
            if names.any(|name| made.contains(name)) {
                places.push(graph.place_at(id, number)?);
            }
        }
    }
    Ok(places)
}
