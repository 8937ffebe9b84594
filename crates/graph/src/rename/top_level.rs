//! The names that a file binds at its top level, by an import or a definition.

use std::collections::BTreeSet;

use sliver_model::{EdgeKind, without_ordinal};

use super::{
    family::Family,
    searched::{SearchedFile, Word},
};

pub(super) struct TopLevel<'f> {
    file: &'f SearchedFile<'f>,
    /// Where the names of its definitions end.
    defined: BTreeSet<u32>,
}

impl<'f> TopLevel<'f> {
    /// Gives `None` unless the file binds the symbol there.
    pub fn with_symbol(file: &'f SearchedFile<'f>) -> Option<Self> {
        let mut defined = BTreeSet::new();
        for def in &file.unit.interface.defs {
            if def.parent.is_none() && without_ordinal(&def.qualified) == def.name {
                defined.insert(def.name_span.end());
            }
        }
        let top_level = Self { file, defined };
        let mut edited = file.words.iter().filter(|word| word.edit.is_some());
        edited
            .any(|word| top_level.binds(word.end))
            .then_some(top_level)
    }

    fn binds(&self, end: u32) -> bool {
        let mut sites = self.file.sites.ending_at(end).iter();
        let is_imported =
            sites.any(|it| it.site.kind == EdgeKind::ImportsName && it.site.from.is_none());
        let after = self.file.source.text[end as usize..].trim_start_matches(' ');
        let is_under_own_name = !after.starts_with("as ") && !after.starts_with([':', '.']);
        self.defined.contains(&end) || is_imported && is_under_own_name
    }

    /// A line that binds the new name already. If neither name is used, no site would tell.
    pub fn line_with_new_name(&self, to: &str) -> Option<u32> {
        let (language, source) = (self.file.file.language, &self.file.source);
        let mut starts = sliver_languages::word_starts(language, &source.text, to).into_iter();
        let start = starts.find(|start| self.binds(start + to.len() as u32))?;
        Some(source.line_at(start))
    }

    /// The lines that bind the old name to something else, as an import with a fallback does.
    pub fn rival_lines(&self, family: &Family) -> Vec<u32> {
        if family.naming.keeps_spaces_apart() {
            return Vec::new();
        }
        let left = self.file.words.iter().filter(|word| word.edit.is_none());
        let names_other = |word: &&Word| {
            self.binds(word.end)
                && !self
                    .file
                    .sites
                    .ending_at(word.end)
                    .iter()
                    .any(|it| it.names(family))
        };
        left.filter(names_other).map(|word| word.line).collect()
    }
}
