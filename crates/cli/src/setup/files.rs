//! Edits the user's files in place, keeping their encoding and line ends, and reports what it did.

use std::{fs, io, path::Path};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde_json::{Map, Value, json};
use sliver_model::{Error, Result, hash};
use sliver_workspace::home;

use crate::Output;

/// Holds each file's text from before init, so that uninstall can put back one that nobody has edited since.
const RECEIPT: &str = "before-init.json";

/// The new text, or why the old one cannot be edited.
pub type Edited = Result<String, String>;

pub struct Editor<'a> {
    root: &'a Path,
    /// By file: `text` (null if it did not exist), `had_folder`, and a hash of what init `wrote`.
    receipt: Map<String, Value>,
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
            Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => {
                return Ok(None);
            }
            outcome => outcome.map_err(|error| error.to_string())?,
        };
        match UTF_8.decode(&bytes) {
            (_, _, true) => Err("it is neither UTF-8 nor UTF-16".to_owned()),
            (text, ..) => {
                // A file with mixed line ends is edited as it is.
                let has_crlf = text.contains('\n')
                    && text.matches('\n').count() == text.matches("\r\n").count();
                Ok(Some(Self {
                    text: if has_crlf {
                        text.replace("\r\n", "\n")
                    } else {
                        text.into_owned()
                    },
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
            Some(encoding) if encoding == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Some(encoding) if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            _ => text.into_bytes(),
        }
    }
}

/// Writes beside the file and renames, so that a failure loses nothing. A link keeps pointing at the file.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let Ok(real) = dunce::canonicalize(path) else {
        return fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| fs::write(path, bytes));
    };
    let temporary = tempfile::NamedTempFile::new_in(real.parent().unwrap_or(&real))?;
    fs::write(&temporary, bytes)?;
    fs::set_permissions(&temporary, fs::metadata(&real)?.permissions())?;
    temporary
        .persist(real)
        .map(drop)
        .map_err(|failure| failure.error)
}

impl<'a> Editor<'a> {
    pub fn new(root: &'a Path) -> Self {
        let receipt = fs::read(root.join(home::FOLDER).join(RECEIPT))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self {
            root,
            receipt: receipt.unwrap_or_default(),
            changed: Vec::new(),
            failed: Vec::new(),
        }
    }

    /// What the receipt says of a file, if the file is still as init left it.
    fn untouched(&self, file: &str, text: &str) -> Option<Value> {
        self.receipt
            .get(file)
            .filter(|entry| entry["wrote"] == hash(text))
            .cloned()
    }

    pub fn add(&mut self, file: &'a str, edit: impl FnOnce(&str) -> Edited) {
        let (path, mut entry) = (self.root.join(file), None);
        let outcome = self.rewrite(file, |text| {
let edited = edit(text)?;
let original = || json!({"text": path.exists().then_some(text), "had_folder": path.parent().is_some_and(Path::is_dir)});
entry = if text.contains(super::SERVER) { self.untouched(file, text) } else { Some(original()) };
entry.iter_mut().for_each(|entry| entry["wrote"] = hash(&edited).into());
Ok(Some(edited))
});
        self.receipt
            .extend(entry.map(|entry| (file.to_owned(), entry)));
        self.note(file, outcome);
    }

    pub fn remove(&mut self, file: &'a str, edit: impl FnOnce(&str) -> Edited) {
        let outcome = self.rewrite(file, |text| {
            if !text.contains(super::SERVER) {
                return Ok(Some(text.to_owned()));
            } else if let Some(entry) = self.untouched(file, text) {
                return Ok(entry["text"].as_str().map(str::to_owned));
            }
            let left = edit(text)?;
            let is_empty = matches!(
                left.split_whitespace().collect::<String>().as_str(),
                "" | "{}"
            );
            Ok((!is_empty
                || self
                    .receipt
                    .get(file)
                    .is_some_and(|entry| entry["text"].is_string()))
            .then_some(left))
        });
        let had_folder = self
            .receipt
            .get(file)
            .is_some_and(|entry| entry["had_folder"] == true);
        if let Some((folder, _)) = file
            .rsplit_once('/')
            .filter(|_| outcome == Ok(true) && !had_folder)
        {
            // This fails, as it should, if anything else is in it.
            _ = fs::remove_dir(self.root.join(folder));
        }
        self.note(file, outcome);
    }

    /// Applies an edit, which gives `None` to delete the file. Says whether anything changed.
    fn rewrite(
        &self,
        file: &str,
        edit: impl FnOnce(&str) -> Result<Option<String>, String>,
    ) -> Result<bool, String> {
        let path = self.root.join(file);
        if path
            .ancestors()
            .find_map(|existing| dunce::canonicalize(existing).ok())
            .is_some_and(|real| !real.starts_with(self.root))
        {
            return Err("it is a link to a place outside the repository".to_owned());
        }
        let saved = Saved::read(&path)?.unwrap_or(Saved {
            text: String::new(),
            mark: None,
            has_crlf: false,
        });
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
        if let Some(folder) = receipt
            .parent()
            .filter(|folder| !self.changed.is_empty() && folder.is_dir())
        {
            // Configurations may hold keys, and only its owner can read a temporary file.
            let write = |file: tempfile::NamedTempFile| {
                fs::write(&file, Value::Object(self.receipt).to_string())?;
                file.persist(&receipt).map_err(|failure| failure.error)
            };
            tempfile::NamedTempFile::new_in(folder)
                .and_then(write)
                .map_err(|error| Error::file(&receipt, error))?;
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
