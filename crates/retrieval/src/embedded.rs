//! Which passages are embedded, as what text, and keeping the list of them in step with the index.

use sliver_model::{IndexStatus, Lines, Result, Role, hash, shorten};
use sliver_store::{File, ModelStore, Place};

use crate::Retriever;

/// About 300 tokens, which the smallest models still read. The start of a function says most.
const EMBEDDED_CHARS: usize = 1000;
/// Outside a function, a passage with fewer terms is a class's head, a field or a bracket.
const MIN_TERMS_OUTSIDE_FUNCTION: u32 = 30;
/// Raise this when passages are cut or written differently, so that every file is listed again.
const RECIPE: i64 = 1;

/// What tells one state of a file's passages from another. `None` for a file that is not embedded:
/// only the product's own code is, since tests and documents would treble the cost.
pub fn embedded_version(file: &File) -> Option<i64> {
    let is_product_code =
        file.status == IndexStatus::Full && file.role == Role::Source && !file.language.is_prose();
    is_product_code.then_some(file.hash ^ RECIPE)
}

impl Retriever<'_> {
    /// Lists the passages of up to `limit` files that have changed, and forgets files that have
    /// gone. Gives the number of files that are left to do.
    pub fn update_places(&self, models: &ModelStore, limit: usize) -> Result<usize> {
        let mut placed = models.placed_files()?;
        let mut changed = Vec::new();
        for file in self.graph.catalog().under("") {
            if let Some(version) = embedded_version(file)
                && placed.remove(file.path.as_str()) != Some(version)
            {
                changed.push((file, version));
            }
        }
        let gone = placed;
        if changed.is_empty() && gone.is_empty() {
            return Ok(0);
        }
        models.transaction(|| {
            for path in gone.keys() {
                models.remove_places(path)?;
            }
            for &(file, version) in changed.iter().take(limit) {
                models.put_places(&file.path, version, &self.places_in(file)?)?;
            }
            Ok(())
        })?;
        Ok(changed.len().saturating_sub(limit))
    }

    /// The text to embed for a place. `None` if its file has changed or is now withheld.
    pub fn text_of_place(&self, place: &Place) -> Result<Option<String>> {
        match self.graph.catalog().by_path(&place.path) {
            Some(file) if embedded_version(file).is_some() => {
                let text = self.embedded_text(file, place.lines)?;
                Ok((hash(&text) == place.hash).then_some(text))
            }
            _ => Ok(None),
        }
    }

    fn places_in(&self, file: &File) -> Result<Vec<Place>> {
        let Some(index) = self.store.passage_index(file.id)? else {
            return Ok(Vec::new());
        };
        let mut places = Vec::new();
        for passage in index.passages() {
            let owner = self.graph.enclosing(file.id, passage.lines)?;
            // What lies in no symbol is mostly a licence and imports.
            let is_telling = passage.is_function
                || passage.length >= MIN_TERMS_OUTSIDE_FUNCTION && !owner.id.is_file();
            if is_telling && owner.role == Role::Source {
                places.push(Place {
                    path: file.path.to_string(),
                    lines: passage.lines,
                    hash: hash(self.embedded_text(file, passage.lines)?),
                });
            }
        }
        Ok(places)
    }

    /// It has neither the path nor the indentation, so code that is moved keeps its vector.
    fn embedded_text(&self, file: &File, lines: Lines) -> Result<String> {
        let mut text = String::new();
        let owner = self.graph.enclosing(file.id, lines)?;
        if !owner.id.is_file() {
            text.push_str(owner.title());
        }
        for word in self.graph.source(file.id)?.slice(lines).split_whitespace() {
            text.extend([" ", word]);
        }
        Ok(shorten(&text, EMBEDDED_CHARS))
    }
}
