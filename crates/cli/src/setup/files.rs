//! Edits the user's files in place, keeping their encoding and line ends, and reports what it did.

use std::{collections::BTreeSet, fs, io, path::Path};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use sliver_indexer::home;
use sliver_model::{Error, Result, paths};

use super::json;
use crate::Output;

/// Lists the files, folders and JSON keys that were there before init touched them. Uninstall removes whatever it
/// leaves empty, unless it is listed here.
const RECEIPT: &str = "found-by-init";

/// The new text, or why the old one cannot be edited.
pub type Edited = Result<String, String>;

pub struct Editor<'a> {
    root: &'a Path,
    found: BTreeSet<String>,
    changed: Vec<&'a str>,
    failed: Vec<(&'a str, String)>,
}

/// A text file, and how it was saved.
struct Saved {
    text: String,
    mark: Option<&'static Encoding>,
    has_crlf: bool,
}

impl Saved {
    fn read(path: &Path) -> Result<Option<Self>, String> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => return Ok(None),
            outcome => outcome.map_err(|error| error.to_string())?,
        };
        match UTF_8.decode(&bytes) {
            (_, _, true) => Err("it is neither UTF-8 nor UTF-16".to_owned()),
            (text, ..) => {
                // A file with mixed line ends is edited as it is.
                let has_crlf = text.contains('\n') && text.matches('\n').count() == text.matches("\r\n").count();
                Ok(Some(Self {
                    text: if has_crlf { text.replace("\r\n", "\n") } else { text.into_owned() },
                    mark: Encoding::for_bom(&bytes).map(|(encoding, _)| encoding),
                    has_crlf,
                }))
            }
        }
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        let text = if self.mark.is_some() { "\u{feff}" } else { "" }.to_owned()
            + &text.replace('\n', if self.has_crlf { "\r\n" } else { "\n" });
        match self.mark {
            Some(encoding) if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(encoding) if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        }
    }
}

/// Writes beside the file and renames, so that a failure loses nothing. A link keeps pointing at the file.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let Ok(real) = dunce::canonicalize(path) else {
        return fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, bytes));
    };
    let temporary = tempfile::NamedTempFile::new_in(real.parent().unwrap_or(&real))?;
    fs::write(&temporary, bytes)?;
    fs::set_permissions(&temporary, fs::metadata(&real)?.permissions())?;
    temporary.persist(real).map(drop).map_err(|failure| failure.error)
}

impl<'a> Editor<'a> {
    pub fn new(root: &'a Path) -> Self {
        let receipt = fs::read_to_string(root.join(home::FOLDER).join(RECEIPT)).unwrap_or_default();
        Self { root, found: receipt.lines().map(str::to_owned).collect(), changed: Vec::new(), failed: Vec::new() }
    }

    /// `containers` are the JSON keys that the edit would create if they were missing.
    pub fn add(&mut self, file: &'a str, containers: &[&[&str]], edit: impl FnOnce(&str) -> Edited) {
        let (path, folder) = (self.root.join(file), paths::parent(file));
        let mut found = Vec::new();
        found.extend(
            fs::read_dir(self.root.join(folder))
                .is_ok_and(|mut entries| entries.next().is_none())
                .then(|| folder.to_owned()),
        );
        let outcome = self.rewrite(file, |text| {
            found.extend((path.exists() && !text.contains(super::SERVER)).then(|| file.to_owned()));
            found.extend(
                containers
                    .iter()
                    .filter(|keys| json::is_empty_at(text, keys))
                    .map(|keys| format!("{file} {}", keys.join("."))),
            );
            edit(text).map(Some)
        });
        self.found.extend(found);
        self.note(file, outcome);
    }

    /// The edit is told whether a JSON key, given with dots, was there before init.
    pub fn remove(&mut self, file: &'a str, edit: impl FnOnce(&str, &dyn Fn(&str) -> bool) -> Edited) {
        let outcome = self.rewrite(file, |text| {
            if !text.contains(super::SERVER) {
                return Ok(Some(text.to_owned()));
            }
            let left = edit(text, &|keys| self.found.contains(&format!("{file} {keys}")))?;
            let is_empty = matches!(left.split_whitespace().collect::<String>().as_str(), "" | "{}");
            Ok((!is_empty || self.found.contains(file)).then_some(left))
        });
        let folder = paths::parent(file);
        if outcome == Ok(true) && !folder.is_empty() && !self.found.contains(folder) {
            // This fails, as it should, if anything else is in it.
            _ = fs::remove_dir(self.root.join(folder));
        }
        self.note(file, outcome);
    }

    /// Applies an edit, which gives `None` to delete the file. Says whether anything changed.
    fn rewrite(&self, file: &str, edit: impl FnOnce(&str) -> Result<Option<String>, String>) -> Result<bool, String> {
        let path = self.root.join(file);
        if path
            .ancestors()
            .find_map(|existing| dunce::canonicalize(existing).ok())
            .is_some_and(|real| !real.starts_with(self.root))
        {
            return Err("it is a link to a place outside the repository".to_owned());
        }
        let saved = Saved::read(&path)?.unwrap_or(Saved { text: String::new(), mark: None, has_crlf: false });
        match edit(&saved.text)? {
            Some(text) if text == saved.text => return Ok(false),
            Some(text) => replace(&path, &saved.encode(&text)),
            None => fs::remove_file(&path),
        }
        .map(|()| true)
        .map_err(|error| error.to_string())
    }

    fn note(&mut self, file: &'a str, outcome: Result<bool, String>) {
        match outcome {
            Ok(true) => self.changed.push(file),
            Ok(false) => {}
            Err(why) => self.failed.push((file, why)),
        }
    }

    /// Prints what was done, and gives the files that were left alone.
    pub fn finish(self, verb: &str, out: &mut Output) -> Result<Vec<&'a str>> {
        let receipt = self.root.join(home::FOLDER).join(RECEIPT);
        if !self.changed.is_empty() && receipt.parent().is_some_and(Path::is_dir) {
            fs::write(&receipt, self.found.into_iter().collect::<Vec<_>>().join("\n"))
                .map_err(|error| Error::io(receipt.display(), error))?;
        }
        out.line(if self.changed.is_empty() {
            "No configuration file needed a change.".to_owned()
        } else {
            format!("{verb} {}", self.changed.join(", "))
        })?;
        self.failed
            .into_iter()
            .map(|(file, why)| out.line(format!("Left {file} alone: {why}")).map(|()| file))
            .collect()
    }
}
