//! The other paths by which an indexed file can be named: through a symbolic link inside the root,
//! or with its accents composed differently, which macOS takes for the same name.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use sliver_model::{RelPath, paths};

use crate::File;

/// Links may lead to each other in a circle.
const MAX_LINKS: usize = 8;

#[derive(Clone, Default)]
pub struct Aliases {
    /// Where each link leads, from the root.
    links: FxHashMap<RelPath, RelPath>,
    /// Each file and folder whose path is not ASCII, by its composed form.
    by_composed: FxHashMap<String, String>,
}

impl Aliases {
    pub fn add(&mut self, file: &File) {
        match &file.link {
            Some(target) => self.links.insert(file.path.clone(), target.clone()),
            None => self.links.remove(&file.path),
        };
        for path in paths::ancestors(&file.path).chain([file.path.as_str()]) {
            if !path.is_ascii() {
                let composed = paths::composed(path).into_owned();
                self.by_composed.insert(composed, path.to_owned());
            }
        }
    }

    pub fn remove(&mut self, file: &File) {
        self.links.remove(&file.path);
    }

    /// `exists` says whether a file or a folder has just that path.
    pub fn real_path<'p>(&self, path: &'p str, exists: impl Fn(&str) -> bool) -> Cow<'p, str> {
        let mut real = Cow::Borrowed(path);
        for _ in 0..MAX_LINKS {
            match self.through_link(&real) {
                Some(target) => real = Cow::Owned(target),
                None => break,
            }
        }
        if !real.is_ascii()
            && !exists(&real)
            && let Some(stored) = self.by_composed.get(&*paths::composed(&real))
        {
            return Cow::Owned(stored.clone());
        }
        real
    }

    fn through_link(&self, path: &str) -> Option<String> {
        if self.links.is_empty() {
            return None;
        }
        let mut starts = paths::ancestors(path).chain([path]);
        let (link, target) = starts.find_map(|start| self.links.get_key_value(start))?;
        paths::join(target, &path[link.len()..])
    }
}
