//! Targets that are paths, with or without lines or a name in that file.

use std::path::Path;

use sliver_model::{IndexStatus, Lines, Result, Symbol, paths, pattern};
use sliver_store::File;

use super::{Target, choose, dotted, earlier_ids::by_earlier_id};
use crate::Graph;

/// Why a path gives nothing, where there is a better answer than "no such thing".
pub enum Refusal {
    OutsideRoot {
        typed: String,
    },
    /// The index has the file's name but not its text.
    Skipped {
        path: String,
        status: IndexStatus,
    },
    /// The workspace leaves it out, by the rule that `reason` names.
    LeftOut {
        path: String,
        reason: String,
    },
}

impl Graph<'_> {
    /// `within` is what follows the path: lines, a name, or nothing.
    pub(super) fn exact_place(&self, typed: &str, within: &str) -> Result<Option<Target>> {
        // A script without an extension may share its name with a function.
        if within.is_empty() && !typed.contains(['.', '/', '\\']) {
            return Ok(None);
        }
        match self
            .relative_path(typed)
            .and_then(|path| self.catalog().readable(&path))
        {
            Some(file) => self.target_in(file, within).map(Some),
            None => Ok(None),
        }
    }

    /// Like [`Self::exact_place`], but a folder or the end of a path is enough.
    pub(super) fn partial_place(&self, typed: &str, within: &str) -> Result<Target> {
        if typed.is_empty() {
            return Ok(Target::Missing);
        }
        if let Some(refusal) = self.refusal(typed) {
            return Ok(Target::Refused(refusal));
        }
        let Some(path) = self.relative_path(typed) else {
            return Ok(Target::Missing);
        };
        if let Some(file) = self.catalog().readable(&path) {
            return self.target_in(file, within);
        }
        if self.catalog().under(&path).next().is_some() {
            return Ok(Target::Folder(path));
        }
        let files = self.files_ending_in(&path);
        if let [file] = files[..] {
            return self.target_in(file, within);
        }
        let files = files.into_iter().map(File::as_symbol).collect();
        Ok(choose(files).unwrap_or(Target::Missing))
    }

    fn target_in(&self, file: &File, within: &str) -> Result<Target> {
        if within.is_empty() {
            return Ok(Target::Symbol(file.as_symbol()));
        }
        if let Some(lines) = parse_lines(within) {
            return Ok(Target::Range(file.as_symbol(), lines));
        }
        let outline = self.outline(file.id)?;
        if let Some(exact) = outline.iter().find(|symbol| symbol.qualified == within) {
            return Ok(Target::Symbol(exact.clone()));
        }
        let mut routes = self.store.routes_in(file.id)?.into_iter();
        if let Some(route) = routes.find(|route| route.qualified == within) {
            return Ok(Target::Symbol(route));
        }
        let dotted = dotted(within);
        let matching = outline.iter().filter(|symbol| is_called(symbol, &dotted));
        let mut matching = self.without_bindings(matching.cloned().collect())?;
        if matching.is_empty() && sliver_languages::links_names(file.language) {
            matching = by_earlier_id(&outline, within);
        }
        Ok(choose(matching).unwrap_or(Target::Missing))
    }

    /// A path as the index keeps it, or `None` if it is outside the root.
    pub fn relative_path(&self, typed: &str) -> Option<String> {
        let path = self.path_from_root(typed)?;
        Some(self.catalog().real_path(&path).into_owned())
    }

    fn path_from_root(&self, typed: &str) -> Option<String> {
        let typed = typed.trim().replace('\\', "/");
        let path = Path::new(&typed);
        if !path.has_root() {
            return paths::join("", &typed);
        }
        // The root may be typed through a link, such as /tmp on macOS, or with a drive letter in
        // another case.
        let root = self.workspace.root();
        let is_root = |folder: &&Path| {
            *folder == root || dunce::canonicalize(folder).is_ok_and(|real| real == root)
        };
        let typed_root = path.ancestors().filter(is_root).last()?;
        let inside = path.strip_prefix(typed_root).ok()?;
        paths::join("", &inside.to_string_lossy().replace('\\', "/"))
    }

    pub fn refusal(&self, typed: &str) -> Option<Refusal> {
        let Some(path) = self.relative_path(typed) else {
            return Some(Refusal::OutsideRoot {
                typed: typed.to_owned(),
            });
        };
        if let Some(file) = self.catalog().by_path(&path) {
            if file.status.is_readable() {
                return None;
            }
            return Some(Refusal::Skipped {
                path,
                status: file.status,
            });
        }
        let exists = self.workspace.root().join(&path).symlink_metadata().is_ok();
        if path.is_empty() || !exists {
            return None;
        }
        let reason = self.workspace.why_left_out(&path)?;
        Some(Refusal::LeftOut { path, reason })
    }

    /// The readable files whose paths end in these names, in any letter case.
    pub fn files_ending_in(&self, ending: &str) -> Vec<&File> {
        let ending = paths::composed(ending);
        self.catalog()
            .iter()
            .filter(|file| {
                file.status.is_readable() && ends_in(&paths::composed(&file.path), &ending)
            })
            .collect()
    }
}

fn ends_in(path: &str, ending: &str) -> bool {
    let Some((folder, end)) = path.split_at_checked(path.len().saturating_sub(ending.len())) else {
        return false;
    };
    end.eq_ignore_ascii_case(ending) && (folder.is_empty() || folder.ends_with('/'))
}

/// Reads `12`, `12-20`, `12-`, `L12-L20` and `12:5`, which has a column.
fn parse_lines(text: &str) -> Option<Lines> {
    let found = pattern!(r"^L?([0-9]{1,9})(?:-L?([0-9]{0,9})|:[0-9]+)?$").captures(text)?;
    let first: u32 = found[1].parse().ok()?;
    let last = match found.get(2) {
        Some(last) => last.as_str().parse().unwrap_or(u32::MAX),
        None => first,
    };
    Some(Lines::new(first.min(last).max(1), first.max(last).max(1)))
}

fn is_called(symbol: &Symbol, dotted: &str) -> bool {
    symbol
        .full_title()
        .strip_suffix(dotted)
        .is_some_and(|outer| outer.is_empty() || outer.ends_with('.'))
}
