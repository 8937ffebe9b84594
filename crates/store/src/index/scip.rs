//! What an imported SCIP index says of each file.

use serde::{Deserialize, Serialize};
use sliver_model::{DefId, EdgeKind, FileId, Name, Result};

use crate::{Store, blob, database::corrupt};

/// What the compiler says of one file.
#[derive(Serialize, Deserialize)]
pub struct ScipDocument {
    /// The hash of the text of which it says so.
    pub hash: i64,
    pub sites: Vec<ScipSite>,
}

#[derive(Serialize, Deserialize)]
pub struct ScipSite {
    pub from: Option<DefId>,
    pub line: u32,
    pub kind: EdgeKind,
    /// Empty for a relation that is not written, such as an override.
    pub name: Name,
    pub target: ScipTarget,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum ScipTarget {
    /// The hash pins the file's text, and so the meaning of the index into its definitions.
    Symbol {
        path: String,
        hash: i64,
        def: DefId,
    },
    External {
        package: Name,
    },
}

impl Store {
    pub fn scip(&self, file: FileId) -> Result<Option<ScipDocument>> {
        let sql = "SELECT document FROM scip WHERE file = ?";
        let Some(bytes) = self.db.value::<Vec<u8>>(sql, [file.0])? else {
            return Ok(None);
        };
        let document = blob::decode(&bytes).map_err(|error| corrupt(self.path(), error))?;
        Ok(Some(document))
    }

    /// Stores a file's document, and marks the file to be resolved.
    pub fn put_scip(&self, file: FileId, document: &ScipDocument) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO scip (file, document) VALUES (?, ?)";
        self.db.run(sql, (file.0, blob::encode(document)))?;
        self.mark_dirty(file)
    }

    pub(super) fn remove_scip(&self, file: FileId) -> Result<()> {
        self.db.run("DELETE FROM scip WHERE file = ?", [file.0])?;
        Ok(())
    }
}
