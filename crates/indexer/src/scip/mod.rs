//! Imports a compiler's SCIP index, and lays its edges over our own while both of their files are
//! unchanged.
//!
//! SCIP says which symbol each name means, but not whether it is called. So `matching` finds the
//! documents that fit the files as they are, `joining` ties their occurrences to our sites, and
//! `overlay` applies the result whenever a file is resolved.

mod joining;
mod matching;
mod overlay;
#[cfg(test)]
mod tests;

use std::{fs, path::Path};

use protobuf::Message;
use scip::types::Index;
use sliver_model::{EdgeKind, Error, Result};
use sliver_store::{IndexCounter, ScipDocument, ScipTarget, Store};

pub(crate) use self::overlay::{content_key, overlay};
use self::{joining::Definitions, matching::match_documents};
use crate::{Indexer, Progress, Refresh, resolving::resolve_dirty};

/// What an import did.
#[derive(Debug, Default)]
pub struct ScipReport {
    pub files: usize,
    pub edges: usize,
    pub external_calls: usize,
    /// Files that the index covers but that have changed since it was made.
    pub outdated: Vec<String>,
}

impl Indexer {
    pub fn import_scip(&mut self, file: &Path) -> Result<ScipReport> {
        let index = read_index(file)?;
        let root = self.root().to_owned();
        let progress = self.progress.clone();
        let mut report = ScipReport::default();
        let outcome = self.refresh(Refresh::Swept, |store| {
            report = import(&index, &root, store, &progress)?;
            Ok(())
        });
        self.release();
        outcome?;
        if report.files == 0 {
            return Err(unusable(
                file,
                "matches no file of this repository as it is now; \
                 it is from another project, or out of date",
            ));
        }
        Ok(report)
    }
}

fn read_index(file: &Path) -> Result<Index> {
    let bytes = fs::read(file).map_err(|error| Error::file(file, error))?;
    match Index::parse_from_bytes(&bytes) {
        Ok(index) if index.metadata.is_some() => Ok(index),
        _ => Err(unusable(file, "is not a SCIP index, or is damaged")),
    }
}

fn unusable(file: &Path, why: &str) -> Error {
    Error::Usage(format!("{} {why}. Nothing was changed", file.display()))
}

fn import(
    index: &Index,
    root: &Path,
    store: &mut Store,
    progress: &Progress,
) -> Result<ScipReport> {
    let matches = match_documents(index, root, store)?;
    let mut report = ScipReport {
        outdated: matches.outdated,
        ..ScipReport::default()
    };
    if matches.current.is_empty() {
        return Ok(report);
    }
    let definitions = Definitions::of(&matches.current);
    store.begin_write()?;
    for file in &matches.current {
        let document = definitions.join(file);
        report.count(&document);
        store.put_scip(file.unit.id, &document)?;
    }
    resolve_dirty(store, progress, None)?;
    store.increase(IndexCounter::Changes, 1)?;
    store.commit()?;
    Ok(report)
}

impl ScipReport {
    fn count(&mut self, document: &ScipDocument) {
        self.files += 1;
        for site in &document.sites {
            match (&site.target, site.kind) {
                // As in the export, imported names are not counted.
                (ScipTarget::Symbol { .. }, EdgeKind::ImportsName) => {}
                (ScipTarget::Symbol { .. }, _) => self.edges += 1,
                (ScipTarget::External { .. }, EdgeKind::Calls) => self.external_calls += 1,
                (ScipTarget::External { .. }, _) => {}
            }
        }
    }
}
