//! Applies edits to the user's files, and reports what it did.

use std::{fs, io, path::Path};

use sliver_model::Result;

use super::{
    SERVER,
    receipt::Receipt,
    text_file::{TextFile, folder_of},
};
use crate::streams::Output;

/// The new text, or why the old one cannot be edited.
pub type Edited = Result<String, String>;

pub struct Editor<'a> {
    root: &'a Path,
    receipt: Receipt,
    changed: Vec<&'static str>,
    failures: Vec<Failure>,
}

struct Failure {
    name: &'static str,
    error: io::Error,
}

impl<'a> Editor<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self {
            root,
            receipt: Receipt::load(root),
            changed: Vec::new(),
            failures: Vec::new(),
        }
    }

    /// Puts our part into a file, which is created if need be.
    pub fn add(&mut self, name: &'static str, edit: impl FnOnce(&str) -> Edited) {
        if let Err(error) = self.try_add(name, edit) {
            self.failures.push(Failure { name, error });
        }
    }

    /// Takes our part out of a file, which is deleted if it was there only for that.
    pub fn remove(&mut self, name: &'static str, edit: impl FnOnce(&str) -> Edited) {
        if let Err(error) = self.try_remove(name, edit) {
            self.failures.push(Failure { name, error });
        }
    }

    pub fn left_alone(&self, name: &str) -> bool {
        self.failures.iter().any(|failure| failure.name == name)
    }

    /// Saves the receipt, and prints what was done. `verb` comes before the files that changed.
    pub fn finish(&self, verb: &str, out: &mut Output) -> Result<()> {
        if self.changed.is_empty() {
            out.line("No configuration file needed a change.")?;
        } else {
            self.receipt.save()?;
            out.line(format!("{verb} {}", self.changed.join(", ")))?;
        }
        for Failure { name, error } in &self.failures {
            out.line(format!("Left {name} alone: {error}"))?;
        }
        Ok(())
    }

    fn try_add(&mut self, name: &'static str, edit: impl FnOnce(&str) -> Edited) -> io::Result<()> {
        let file = TextFile::open(self.root, name)?;
        let edited = edit(&file.text).map_err(io::Error::other)?;
        self.receipt.record(name, &file, &edited);
        self.write(name, &file, &edited)
    }

    fn try_remove(
        &mut self,
        name: &'static str,
        edit: impl FnOnce(&str) -> Edited,
    ) -> io::Result<()> {
        let file = TextFile::open(self.root, name)?;
        if !file.text.contains(SERVER) {
            return Ok(());
        }
        if let Some(original) = self.receipt.restorable(name, &file.text) {
            return match original.text.clone() {
                Some(text) => self.write(name, &file, &text),
                None => self.delete(name, &file),
            };
        }
        let rest = edit(&file.text).map_err(io::Error::other)?;
        let original = self.receipt.original(name);
        let existed_before = original.is_some_and(|original| original.text.is_some());
        if holds_nothing(&rest) && !existed_before {
            self.delete(name, &file)
        } else {
            self.write(name, &file, &rest)
        }
    }

    fn write(&mut self, name: &'static str, file: &TextFile, text: &str) -> io::Result<()> {
        if text != file.text {
            file.replace(text)?;
            self.changed.push(name);
        }
        Ok(())
    }

    /// Also deletes the folder that `init` made for the file, unless something else is in it.
    fn delete(&mut self, name: &'static str, file: &TextFile) -> io::Result<()> {
        fs::remove_file(&file.path)?;
        self.changed.push(name);
        let folder = folder_of(&file.path);
        let original = self.receipt.original(name);
        let had_folder =
            folder == self.root || original.is_some_and(|original| original.had_folder);
        if !had_folder && let Err(error) = fs::remove_dir(folder) {
            tracing::debug!("{} stays: {error}", folder.display());
        }
        Ok(())
    }
}

fn holds_nothing(text: &str) -> bool {
    let compact: String = text.split_whitespace().collect();
    compact.is_empty() || compact == "{}"
}
