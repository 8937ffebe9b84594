//! Understands a target as people and agents type it: a name, an id, a path, or a path with lines.

use std::path::Path;

use sliver_model::{Kind, Lines, Result, Symbol, paths, pattern};
use sliver_store::File;

use crate::Graph;

pub enum Target {
    /// A symbol, or a whole file.
    Symbol(Symbol),
    /// Lines of a file.
    Range(Symbol, Lines),
    Folder(String),
    Ambiguous(Vec<Symbol>),
    /// A path that is not indexed, and why.
    Refused(String),
    Missing,
}

impl Graph<'_> {
    pub fn target(&self, typed: &str) -> Result<Target> {
        let typed = typed.trim().trim_matches(['`', '"', '\'']);
        if let Some(target) = self.path_target(typed, "", false)? {
            return Ok(target);
        }
        // A path may hold any of these marks itself, so each is tried in turn.
        for (at, _) in typed.match_indices(['#', ':']).take(8) {
            if let Some(target) = self.path_target(
                &typed[..at],
                typed[at..].trim_start_matches(['#', ':']),
                false,
            )? {
                return Ok(target);
            }
        }
        if let Some(target) = choose(self.named(typed)?) {
            return Ok(target);
        }
        let (path, rest) = pattern!(r"^((?:[A-Za-z]:)?[^#:]*)[#:]*(.*)")
            .captures(typed)
            .map_or((typed, ""), |found| found.extract::<2>().1.into());
        Ok(self
            .path_target(path, rest, true)?
            .or_else(|| self.refusal(path).map(Target::Refused))
            .unwrap_or(Target::Missing))
    }

    /// A path as the index keeps it, or `None` if it is outside the root.
    pub fn relative_path(&self, typed: &str) -> Option<String> {
        let typed = typed.trim().replace('\\', "/");
        let (path, root) = (Path::new(&typed), self.workspace.root());
        if !path.has_root() {
            return paths::join("", &typed);
        }
        // The root may be typed through a link, such as /tmp on macOS, or with a drive letter in another case.
        let is_root = |folder: &&Path| {
            *folder == root || dunce::canonicalize(folder).is_ok_and(|real| real == root)
        };
        let inside = path
            .strip_prefix(path.ancestors().filter(is_root).last()?)
            .ok()?;
        paths::join("", &inside.to_string_lossy().replace('\\', "/"))
    }

    /// Why a path gives nothing, if there is a better answer than "no such thing".
    pub fn refusal(&self, typed: &str) -> Option<String> {
        let Some(path) = self.relative_path(typed) else {
            return Some(format!("{typed} is outside the repository"));
        };
        let reason = match self.catalog().by_path(&path) {
            Some(file) => (!file.status.is_readable()).then(|| file.status.to_string()),
            None if path.is_empty()
                || self
                    .workspace
                    .root()
                    .join(&path)
                    .symlink_metadata()
                    .is_err() =>
            {
                None
            }
            None => self.workspace.why_left_out(&path),
        };
        reason.map(|reason| format!("{path} is not indexed ({reason})"))
    }

    /// The readable files whose paths end in these names, in any letter case.
    pub fn files_ending_in(&self, ending: &str) -> Vec<&File> {
        let ends_so = |path: &str| {
            let split = path
                .len()
                .checked_sub(ending.len())
                .and_then(|at| path.split_at_checked(at));
            split.is_some_and(|(folder, end)| {
                end.eq_ignore_ascii_case(ending) && (folder.is_empty() || folder.ends_with('/'))
            })
        };
        self.catalog()
            .iter()
            .filter(|file| file.status.is_readable() && ends_so(&file.path))
            .collect()
    }

    /// With `by_ending`, the end of a path is enough.
    fn path_target(&self, typed: &str, rest: &str, by_ending: bool) -> Result<Option<Target>> {
        let Some(path) = self.relative_path(typed).filter(|_| !typed.is_empty()) else {
            return Ok(None);
        };
        let mut files: Vec<&File> = self.catalog().readable(&path).into_iter().collect();
        if files.is_empty() && by_ending && self.refusal(typed).is_none() {
            if self.catalog().under(&path).next().is_some() {
                return Ok(Some(Target::Folder(path)));
            }
            files = self.files_ending_in(&path);
        }
        let [file] = files[..] else {
            return Ok(choose(files.into_iter().map(File::as_symbol).collect()));
        };
        // A script without an extension may share its name with a function.
        if rest.is_empty() && !by_ending && !typed.contains(['.', '/', '\\']) {
            return Ok(None);
        }
        if let Some(found) =
            pattern!(r"^L?([0-9]{1,9})(?:(-)L?([0-9]{0,9})|:[0-9]+)?$").captures(rest)
        {
            let first = found[1].parse().unwrap_or(1).max(1);
            let last = found
                .get(3)
                .map_or(first, |last| last.as_str().parse().unwrap_or(u32::MAX));
            return Ok(Some(Target::Range(
                file.as_symbol(),
                Lines::new(first.min(last).max(1), first.max(last)),
            )));
        } else if rest.is_empty() {
            return Ok(Some(Target::Symbol(file.as_symbol())));
        }
        let outline = self.outline(file.id)?;
        let (dotted, exact) = (
            dotted(rest),
            outline.iter().find(|symbol| symbol.qualified == rest),
        );
        let matching = outline.iter().filter(|symbol| {
            exact.map_or_else(|| is_called(symbol, &dotted), |exact| exact.id == symbol.id)
        });
        Ok(choose(matching.cloned().collect()).or(Some(Target::Missing)))
    }

    /// The symbols that a name, `Class.method` or `module.name` may mean.
    pub fn named(&self, typed: &str) -> Result<Vec<Symbol>> {
        let dotted = dotted(typed);
        let name = dotted
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .split('~')
            .next()
            .unwrap_or_default();
        let mut found = self.store.symbols_qualified(name, &dotted)?;
        if found.is_empty() {
            found = self.store.symbols_named(typed, 1000)?;
        }
        // The qualifier may be a module, as in `models.query.QuerySet`.
        for (at, _) in dotted.match_indices('.').take(8) {
            if found.is_empty() {
                let module = dotted[..at].replace('.', "/");
                found = self.store.symbols_qualified(name, &dotted[at + 1..])?;
                found.retain(|symbol| symbol.path.contains(&module));
            }
        }
        if found.iter().any(|symbol| symbol.name == name) {
            found.retain(|symbol| symbol.name == name);
        }
        if let ([], Some((owner, _))) = (&found[..], dotted.rsplit_once('.'))
            && !owner.contains('.')
        {
            let classes = self
                .store
                .symbols_named(owner, 20)?
                .into_iter()
                .filter(|symbol| symbol.kind.is_class_like());
            found.extend(self.inherited(classes.collect(), name)?);
        }
        Ok(found)
    }

    /// The nearest member of this name in some types or their supertypes.
    pub(crate) fn inherited(&self, mut types: Vec<Symbol>, name: &str) -> Result<Option<Symbol>> {
        for index in 0..50 {
            let Some(class) = types.get(index).cloned() else {
                break;
            };
            if let Some(member) = self
                .members(&class)?
                .into_iter()
                .find(|member| member.name == name)
            {
                return Ok(Some(member));
            }
            types.extend(self.supertypes(&class)?);
        }
        Ok(None)
    }
}

/// `Class::method()`, `Class#method` and `Class.prototype.method` all become `Class.method`.
pub fn dotted(typed: &str) -> String {
    let name = typed
        .split('(')
        .next()
        .unwrap_or(typed)
        .trim()
        .replace("::", ".")
        .replace("->", ".")
        .replace(".prototype.", ".");
    pattern!(r"([^.])#").replace_all(&name, "$1.").into_owned()
}

fn is_called(symbol: &Symbol, dotted: &str) -> bool {
    symbol
        .title()
        .strip_suffix(dotted)
        .is_some_and(|outer| outer.is_empty() || outer.ends_with('.'))
}

/// What a C or C++ header says of something that is defined elsewhere.
pub(crate) fn is_declaration(symbol: &Symbol) -> bool {
    paths::extension(&symbol.path).starts_with('h')
        && symbol.language == sliver_model::Language::Cpp
        && symbol.lines.count() < 3
}

/// The one that is meant, if the others are only its constructor or declaration, a field, a heading or a test's own namesake.
fn choose(mut found: Vec<Symbol>) -> Option<Target> {
    let standing = |symbol: &Symbol| {
        (
            paths::role(&symbol.path) >= paths::Role::Test || symbol.kind == Kind::Heading,
            matches!(symbol.kind, Kind::Constructor | Kind::Field | Kind::Variant)
                || is_declaration(symbol),
        )
    };
    found.sort_by_cached_key(|symbol| {
        (
            standing(symbol),
            symbol.qualified.contains('.'),
            symbol.kind,
            symbol.path.clone(),
            symbol.lines,
        )
    });
    match &found[..] {
        [] => None,
        [first, second, ..] if standing(first) == standing(second) => {
            Some(Target::Ambiguous(found))
        }
        _ => Some(Target::Symbol(found.swap_remove(0))),
    }
}
