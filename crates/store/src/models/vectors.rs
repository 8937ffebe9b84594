//! The vectors of passages, and where those passages now are.

use rusqlite::Row;
use rustc_hash::FxHashMap;
use sliver_model::{Error, Lines, Result};

use crate::ModelStore;

const DAY: i64 = 24 * 60 * 60;
/// A vector whose text has gone is kept this long, in case its branch is checked out again.
const UNUSED_AGE: i64 = 30 * DAY;

/// A passage, with the hash of the text that is embedded for it.
pub struct Place {
    pub path: String,
    pub lines: Lines,
    pub hash: i64,
}

pub struct Neighbour {
    pub place: Place,
    /// The version of its file that the lines are of.
    pub version: i64,
    /// The cosine, which is 1 for the same direction.
    pub similarity: f32,
}

/// How many places there are, and what a model has made of them.
#[derive(Clone, Copy, Default)]
pub struct Coverage {
    pub places: u32,
    /// Those that were embedded or refused.
    pub done: u32,
}

impl ModelStore {
    /// The version of each file whose places are stored, by its path.
    pub fn placed_files(&self) -> Result<FxHashMap<String, i64>> {
        let sql = "SELECT path, version FROM files";
        let rows = self
            .db
            .rows(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(rows.into_iter().collect())
    }

    pub fn put_places(&self, path: &str, version: i64, places: &[Place]) -> Result<()> {
        self.remove_places(path)?;
        let sql = "INSERT INTO files (path, version) VALUES (?, ?)";
        self.db.run(sql, (path, version))?;
        let sql = "INSERT INTO places (path, line, end_line, hash) VALUES (?, ?, ?, ?)";
        for Place { lines, hash, .. } in places {
            self.db.run(sql, (path, lines.first, lines.last, hash))?;
        }
        Ok(())
    }

    pub fn remove_places(&self, path: &str) -> Result<()> {
        self.db.run("DELETE FROM files WHERE path = ?", [path])?;
        self.db.run("DELETE FROM places WHERE path = ?", [path])?;
        Ok(())
    }

    /// The first places, from the file at `start` on, whose text the model has not been given.
    pub fn places_to_embed(&self, model: &str, start: &str, limit: u32) -> Result<Vec<Place>> {
        let sql = "SELECT path, line, end_line, hash FROM places WHERE path >= ?2
                   AND NOT EXISTS (SELECT 1 FROM vectors WHERE model = ?1 AND hash = places.hash)
                   ORDER BY path, line LIMIT ?3";
        self.db.rows(sql, (model, start, limit), read_place)
    }

    /// `None` records that the model refused the text, so that it is not sent again.
    pub fn put_vector(&self, model: &str, hash: i64, vector: Option<&[f32]>) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO vectors (model, hash, used, vector)
                   VALUES (?, ?, unixepoch(), ?)";
        self.db.run(sql, (model, hash, vector.map(as_blob)))?;
        Ok(())
    }

    /// Fails if `vector` is not of the length of the model's others. A local server answers with
    /// the model that it has loaded, whichever name it is given.
    pub fn check_dimensions(&self, model: &str, vector: &[f32]) -> Result<()> {
        let sql = "SELECT vec_length(vector) FROM vectors WHERE model = ? AND vector NOTNULL";
        match self.db.value::<u32>(sql, [model])? {
            Some(stored) if stored as usize != vector.len() => Err(Error::Failed(format!(
                "the model now gives {} dimensions, and gave {stored}; name the new model in the \
                 settings",
                vector.len()
            ))),
            _ => Ok(()),
        }
    }

    pub fn coverage(&self, model: &str) -> Result<Coverage> {
        let sql = "SELECT count(*), count(vectors.hash) FROM places
                   LEFT JOIN vectors ON model = ? AND vectors.hash = places.hash";
        let coverage = self.db.row(sql, [model], |row| {
            Ok(Coverage {
                places: row.get(0)?,
                done: row.get(1)?,
            })
        })?;
        Ok(coverage.unwrap_or_default())
    }

    pub fn refused_count(&self, model: &str) -> Result<u32> {
        let sql = "SELECT count(*) FROM places JOIN vectors USING (hash)
                   WHERE model = ? AND vector ISNULL";
        Ok(self.db.value(sql, [model])?.unwrap_or(0))
    }

    /// The places whose vectors are nearest to `vector`, nearest first. Every one is compared.
    pub fn nearest(&self, model: &str, vector: &[f32], limit: u32) -> Result<Vec<Neighbour>> {
        let sql = "SELECT path, line, end_line, hash, version,
                     1 - vec_distance_cosine(vector, ?2) AS similarity
                   FROM files JOIN places USING (path) CROSS JOIN vectors USING (hash)
                   WHERE model = ?1 AND vector NOTNULL
                   ORDER BY similarity DESC, path, line LIMIT ?3";
        self.db.rows(sql, (model, as_blob(vector), limit), |row| {
            Ok(Neighbour {
                place: read_place(row)?,
                version: row.get(4)?,
                similarity: row.get(5)?,
            })
        })
    }

    /// Deletes the vectors that `model` has long had no place for, and old ones of other models.
    pub fn prune_vectors(&self, model: &str, now: i64) -> Result<()> {
        let sql = "UPDATE vectors SET used = ?2
                   WHERE model = ?1 AND used < ?3 AND hash IN (SELECT hash FROM places)";
        self.db.run(sql, (model, now, now - DAY))?;
        let sql = "DELETE FROM vectors WHERE used < ?";
        self.db.run(sql, [now - UNUSED_AGE])?;
        Ok(())
    }
}

fn read_place(row: &Row) -> rusqlite::Result<Place> {
    Ok(Place {
        path: row.get(0)?,
        lines: Lines::new(row.get(1)?, row.get(2)?),
        hash: row.get(3)?,
    })
}

fn as_blob(vector: &[f32]) -> Vec<u8> {
    let bytes = vector.iter().flat_map(|number| number.to_le_bytes());
    bytes.collect()
}

#[test]
fn a_vector_is_pruned_only_when_it_has_long_had_no_place() {
    let folder = tempfile::tempdir().unwrap();
    let store = ModelStore::open(&folder.path().join("models.db")).unwrap();
    let place = |hash| Place {
        path: "a.py".to_owned(),
        lines: Lines::new(1, 2),
        hash,
    };
    let has_vector = |hash| {
        store.put_places("a.py", 1, &[place(hash)]).unwrap();
        store.coverage("m").unwrap().done == 1
    };
    store.put_vector("m", 1, Some(&[1.0])).unwrap();
    store.put_vector("m", 2, Some(&[1.0])).unwrap();
    let now = sliver_model::now();
    store.prune_vectors("m", now + DAY).unwrap();
    assert!(has_vector(1) && has_vector(2));
    store.prune_vectors("m", now + 2 * UNUSED_AGE).unwrap();
    assert!(!has_vector(1) && has_vector(2));
}
