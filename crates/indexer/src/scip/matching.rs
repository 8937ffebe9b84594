//! Finds the file of each SCIP document, and tells whether it is still as the compiler saw it.

use std::path::Path;

use rustc_hash::FxHashMap;
use scip::types::{
    Document, Index, Occurrence, PositionEncoding, SymbolRole, occurrence::Typed_range,
};
use sliver_model::{Error, Name, Result, hash, paths};
use sliver_resolve::Unit;
use sliver_store::{Catalog, File, Store};
use sliver_workspace::read_text;

use crate::world::decode_unit;

#[derive(Default)]
pub struct Matches<'i> {
    pub current: Vec<MatchedFile<'i>>,
    /// The paths of files that have changed since the index was made.
    pub outdated: Vec<String>,
}

/// A file with the document that describes its present text.
pub struct MatchedFile<'i> {
    pub unit: Unit,
    pub hash: i64,
    pub document: &'i Document,
    pub occurrences: Occurrences<'i>,
}

pub type Occurrences<'i> = FxHashMap<NameOnLine, Vec<&'i Occurrence>>;

#[derive(PartialEq, Eq, Hash)]
pub struct NameOnLine {
    /// Counted from 1.
    pub line: u32,
    pub name: Name,
}

pub fn match_documents<'i>(index: &'i Index, root: &Path, store: &Store) -> Result<Matches<'i>> {
    let folder = indexed_folder(index, store.catalog());
    let mut matches = Matches::default();
    for document in &index.documents {
        let Some(file) = file_of(document, &folder, store.catalog()) else {
            continue;
        };
        let path = root.join(file.path.as_str());
        let text = read_text(&path).map_err(|error| Error::file(&path, error))?;
        match locate_occurrences(document, &text) {
            Some(occurrences) if hash(&text) == file.hash => matches.current.push(MatchedFile {
                unit: decode_unit(file, &store.facts(file.id)?)?,
                hash: file.hash,
                document,
                occurrences,
            }),
            _ => matches.outdated.push(file.path.to_string()),
        }
    }
    Ok(matches)
}

pub fn is_definition(occurrence: &Occurrence) -> bool {
    occurrence.symbol_roles & SymbolRole::Definition as i32 != 0
}

/// Whether a symbol is valid only within its document.
pub fn is_local(symbol: &str) -> bool {
    symbol.starts_with("local ")
}

/// The index may be of a folder inside the repository, and made on another machine. That folder
/// is the end of its root under which most of its documents are found. The longest wins a tie.
fn indexed_folder(index: &Index, catalog: &Catalog) -> String {
    let project_root = index.metadata.project_root.replace('\\', "/");
    let project_root = format!("{}/", project_root.trim_end_matches('/'));
    let mut best = "";
    let mut most_found = 0;
    for (slash, _) in project_root.match_indices('/') {
        let folder = project_root[slash + 1..].trim_end_matches('/');
        let documents = index.documents.iter();
        let found = documents
            .filter_map(|document| file_of(document, folder, catalog))
            .count();
        if found > most_found {
            best = folder;
            most_found = found;
        }
    }
    best.to_owned()
}

fn file_of<'c>(document: &Document, folder: &str, catalog: &'c Catalog) -> Option<&'c File> {
    let path = paths::join(folder, &document.relative_path.replace('\\', "/"))?;
    let file = catalog.by_path(&path);
    file.filter(|file| file.status.is_parsed())
}

/// Gives `None` if the document is of another text. SCIP keeps no hash of the text, but a symbol's
/// name must stand where it is said to be defined.
fn locate_occurrences<'i>(document: &'i Document, text: &str) -> Option<Occurrences<'i>> {
    let lines: Vec<&str> = text.lines().collect();
    let encoding = document.position_encoding.enum_value_or_default();
    let mut occurrences = Occurrences::default();
    for occurrence in &document.occurrences {
        let place = locate(occurrence, &lines, encoding);
        let is_spelled = |place: &NameOnLine| spells(&place.name, &occurrence.symbol);
        if defines_plain_name(occurrence) && !place.as_ref().is_some_and(is_spelled) {
            return None;
        }
        if let Some(place) = place {
            occurrences.entry(place).or_default().push(occurrence);
        }
    }
    Some(occurrences)
}

/// Whether it defines a type, a value or a method whose symbol holds its name without escapes.
fn defines_plain_name(occurrence: &Occurrence) -> bool {
    let symbol = &occurrence.symbol;
    is_definition(occurrence)
        && !is_local(symbol)
        && symbol.ends_with(['#', '.'])
        && !symbol.contains("<constructor>")
        && !symbol.ends_with("`.")
        && !symbol.ends_with("`().")
}

fn spells(name: &str, symbol: &str) -> bool {
    !name.is_empty()
        && !name.contains(['(', ' '])
        && symbol.contains(name.trim_matches(['\'', '"']))
}

/// Gives `None` for an occurrence that spans lines or lies outside the text.
fn locate(
    occurrence: &Occurrence,
    lines: &[&str],
    encoding: PositionEncoding,
) -> Option<NameOnLine> {
    let [line, start, end] = match (&occurrence.typed_range, &occurrence.range[..]) {
        (Some(Typed_range::SingleLineRange(range)), _) => {
            [range.line, range.start_character, range.end_character]
        }
        (None, &[line, start, end]) => [line, start, end],
        _ => return None,
    };
    let text = lines.get(usize::try_from(line).ok()?)?;
    let bytes = byte_offset(text, start, encoding)..byte_offset(text, end, encoding);
    Some(NameOnLine {
        line: line as u32 + 1,
        name: text.get(bytes)?.into(),
    })
}

fn byte_offset(line: &str, column: i32, encoding: PositionEncoding) -> usize {
    let mut columns_passed = 0;
    for (offset, c) in line.char_indices() {
        columns_passed += match encoding {
            PositionEncoding::UTF8CodeUnitOffsetFromLineStart => c.len_utf8() as i32,
            PositionEncoding::UTF32CodeUnitOffsetFromLineStart => 1,
            // An unstated encoding is most often that of scip-typescript: UTF-16.
            _ => c.len_utf16() as i32,
        };
        if columns_passed > column {
            return offset;
        }
    }
    line.len()
}
