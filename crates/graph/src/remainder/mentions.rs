//! Where a name stands in templates, settings, strings and comments.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use sliver_model::{IndexStatus, Result, Role};
use sliver_store::{File, Mentions};

use super::Subject;
use crate::{Graph, UseSite};

/// How likely a mention is to be a use that a change would break, likeliest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    TemplateOrSetting,
    Code,
    Test,
    Document,
    Data,
}

impl Graph<'_> {
    pub(super) fn mentions(
        &self,
        subject: &Subject,
        code_spans: &[UseSite],
    ) -> Result<Vec<Mentions>> {
        let mut counts = FxHashMap::default();
        for Mentions { file, count } in self.store.mentions(subject.name())? {
            counts.insert(file, count);
        }
        for span in code_spans {
            *counts.entry(span.file).or_default() += 1;
        }
        let mut files = Vec::new();
        for &id in counts.keys() {
            let file = self.file(id)?;
            // A file's name inside itself is no use of it.
            if !subject.symbol.id.is_file() || file.path != subject.symbol.path {
                files.push(file);
            }
        }
        files.sort_by_cached_key(|file| (Weight::of(file), Reverse(counts[&file.id]), &file.path));
        Ok(files
            .iter()
            .map(|file| Mentions {
                file: file.id,
                count: counts[&file.id],
            })
            .collect())
    }
}

impl Weight {
    fn of(file: &File) -> Self {
        if file.status != IndexStatus::Full {
            Self::Data
        } else if sliver_languages::is_document(&file.path) {
            Self::Document
        } else if file.role >= Role::Test {
            Self::Test
        } else if file.language.is_prose() {
            Self::TemplateOrSetting
        } else {
            Self::Code
        }
    }
}
