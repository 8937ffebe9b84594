//! How near a file is to a symbol, by the edges between files.

use rustc_hash::FxHashMap;
use sliver_model::{EdgeKind, FileId, Result, SymbolId};

use super::Subject;
use crate::Graph;

/// Nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Distance {
    SameFile,
    /// It uses the symbol or its class, or it holds a subtype or a supertype of that class.
    Uses,
    /// It imports the symbol's file.
    Imports,
    Far,
}

/// The files that are not [`Distance::Far`] from a symbol.
pub(super) struct Vicinity(FxHashMap<FileId, Distance>);

impl Vicinity {
    pub fn of(graph: &Graph, subject: &Subject) -> Result<Self> {
        let mut vicinity = Self(FxHashMap::default());
        let mut anchors = Vec::new();
        if subject.is_current() {
            anchors.push(subject.symbol.id);
        }
        if let Some(owner) = &subject.owner {
            let types = graph.instance_types(owner.id)?;
            anchors.extend(&types.subtypes);
            for class in types.subtypes.iter().chain(&types.supertypes) {
                vicinity.add(class.file(), Distance::Uses);
            }
        }
        for anchor in anchors {
            for edge in graph.edges_to(anchor)?.iter() {
                vicinity.add(edge.file, Distance::Uses);
            }
        }
        if let Some(home) = graph.catalog().by_path(&subject.symbol.path) {
            vicinity.add(home.id, Distance::SameFile);
            for edge in graph.edges_to(SymbolId::of_file(home.id))?.iter() {
                if edge.kind != EdgeKind::Documents {
                    vicinity.add(edge.file, Distance::Imports);
                }
            }
        }
        Ok(vicinity)
    }

    pub fn distance(&self, file: FileId) -> Distance {
        self.0.get(&file).copied().unwrap_or(Distance::Far)
    }

    fn add(&mut self, file: FileId, distance: Distance) {
        let known = self.0.entry(file).or_insert(distance);
        *known = distance.min(*known);
    }
}
