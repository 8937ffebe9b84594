//! Finds what may still mean a symbol or a file that is gone: sites of unknown type, and text.

use rustc_hash::FxHashSet;
use sliver_model::{Kind, Result, Symbol, SymbolId, paths, words};

use super::{
    Cause, Certainty, Inspection,
    fates::Fate,
    line_in,
    mentions::{MentionReader, Spelling},
};
use crate::{UseSite, Users, delta::version::owner_title, remainder::Subject};

impl Inspection<'_> {
    pub(super) fn find_leftovers(&mut self) -> Result<()> {
        let graph = self.graph;
        let mut reader = MentionReader::new(graph);
        let mut found: Vec<(Certainty, Cause, UseSite)> = Vec::new();
        let mut asked = FxHashSet::default();
        for (fate, cause) in self.fates.departed() {
            let old = &fate.old;
            // A family of overrides goes together, and leaves the same sites behind.
            let is_repeat = old.kind == Kind::Method && !asked.insert(&old.name);
            if is_repeat || !self.has_lost_its_name(fate)? {
                continue;
            }
            let left = graph.complete(Users::default(), &Subject::gone(graph, old)?)?;
            if old.kind != Kind::File {
                for &site in &left.remainder.possible {
                    found.push((Certainty::Possible, cause.clone(), site));
                }
            }
            let spelling = self.spelling(fate)?;
            let mut files: Vec<_> = left.remainder.mentions.iter().map(|it| it.file).collect();
            files.extend(left.sure.docs.iter().map(|site| site.file));
            files.dedup();
            for file in files {
                for line in reader.lines(file, &spelling)? {
                    let place = line_in(SymbolId::of_file(file), line);
                    found.push((Certainty::Mention, cause.clone(), place));
                }
            }
        }
        for (certainty, cause, site) in found {
            self.findings.add(certainty, cause, site);
        }
        self.unread_files += reader.unread_count();
        Ok(())
    }

    /// A symbol that has moved, or whose class has another of its name, can still be named so.
    fn has_lost_its_name(&self, fate: &Fate) -> Result<bool> {
        let old = &fate.old;
        if old.kind == Kind::File {
            return Ok(true);
        }
        let is_unnamed = old.is_test_case || old.kind == Kind::Constructor;
        if is_unnamed || fate.calls_super || fate.new.is_some() && !fate.is_renamed() {
            return Ok(false);
        }
        let path = fate.new.map_or(&old.path, |new| &new.path);
        match self.current.find(path, owner_title(old))? {
            Some(owner) => Ok(self.graph.inherited(vec![owner], &old.name)?.is_none()),
            None => Ok(true),
        }
    }

    fn spelling(&self, fate: &Fate) -> Result<Spelling> {
        let old = &fate.old;
        let name = old.name.clone();
        if old.kind == Kind::File {
            return Ok(Spelling::Paths(path_spellings(old, fate.new)));
        }
        let has_namesakes = self.graph.store.has_symbol_named(&name)?;
        if has_namesakes || sliver_languages::is_standard_name(old.language, &name) {
            let holder = match owner_title(old) {
                "" => paths::module_name(&old.path),
                owner => owner.rsplit('.').next().unwrap_or(owner),
            };
            let holder = holder.to_lowercase();
            return Ok(Spelling::WordWith { name, holder });
        }
        if words::parts(&name).len() < 2 {
            return Ok(Spelling::WordAsCode(name));
        }
        Ok(Spelling::Word(name))
    }
}

/// `app/crud.py` is written as `crud.py`, `app/crud` or `app.crud`. What its new path has too, or
/// what many files are called, is left out.
fn path_spellings(old: &Symbol, new: Option<&Symbol>) -> Vec<String> {
    let module = paths::module_path(&old.path);
    let folder = paths::file_name(paths::parent(module));
    let mut spellings = Vec::new();
    if module == old.path.as_str() {
        spellings.push(old.name.clone());
    }
    if !folder.is_empty() {
        spellings.push(format!("{folder}/{}", paths::stem(module)));
        spellings.push(format!("{folder}.{}", paths::stem(module)));
    }
    if let Some(new) = new {
        let kept = path_spellings(new, None);
        spellings.retain(|spelling| !kept.contains(spelling));
    }
    spellings
}
