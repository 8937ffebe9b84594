//! Lists the places that a call asks for, with those of one file together.

use sliver_graph::Graph;
use sliver_model::{FileId, Result};

use crate::lookup::{self, Lookup, Place};

/// The files come in the order in which they were first asked for, and the places of each in the
/// order of its text. A name with a few meanings gives a place for each.
pub fn list(graph: &Graph, typed: &[String]) -> Result<Vec<Lookup<Place>>> {
    let mut groups: Vec<Vec<Lookup<Place>>> = Vec::new();
    for target in typed.iter().flat_map(|typed| each_range(typed)) {
        match lookup::places(graph, &target)? {
            Lookup::Found(places) => {
                for place in places {
                    add(&mut groups, handler_or_itself(graph, place)?);
                }
            }
            Lookup::Missed(miss) => groups.push(vec![Lookup::Missed(miss)]),
        }
    }
    for group in &mut groups {
        group.sort_by_key(|target| match target {
            Lookup::Found(place) => place.lines().first,
            Lookup::Missed(_) => 0,
        });
    }
    Ok(groups.into_iter().flatten().collect())
}

/// A route is one line, and who asks to read it means the code that answers it.
fn handler_or_itself(graph: &Graph, mut place: Place) -> Result<Place> {
    if place.symbol.id.is_route()
        && let Some(handler) = graph.handlers(place.symbol.id)?.main.into_iter().next()
    {
        place.symbol = handler;
    }
    Ok(place)
}

fn add(groups: &mut Vec<Vec<Lookup<Place>>>, place: Place) {
    let file = Some(place.symbol.id.file());
    match groups.iter_mut().find(|group| file_of(&group[0]) == file) {
        Some(group) => group.push(Lookup::Found(place)),
        None => groups.push(vec![Lookup::Found(place)]),
    }
}

pub fn file_of(target: &Lookup<Place>) -> Option<FileId> {
    match target {
        Lookup::Found(place) => Some(place.symbol.id.file()),
        Lookup::Missed(_) => None,
    }
}

/// `a.ts:1-5,20-30` is two targets.
fn each_range(typed: &str) -> Vec<String> {
    let is_range = |text: &str| text.trim().split('-').all(|end| end.parse::<u32>().is_ok());
    match typed.rsplit_once(':') {
        Some((path, ranges)) if ranges.split(',').all(is_range) => {
            let target = |range: &str| format!("{path}:{}", range.trim());
            ranges.split(',').map(target).collect()
        }
        _ => vec![typed.to_owned()],
    }
}
