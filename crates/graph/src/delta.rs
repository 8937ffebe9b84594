//! The symbols that a git diff changes, and what depends on them now.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{Def, Error, Kind, Language, Lines, Result, Symbol, SymbolId, hash};
use sliver_workspace::{Workspace, decode};

use crate::{Graph, Site, Source, Users, read_indexed};
use sliver_workspace::git;

const MAX_FILES: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    Deleted,
    Signature,
    /// What a file exports from elsewhere.
    Exports,
    Moved,
    Body,
    Added,
}

pub struct Change {
    pub kind: ChangeKind,
    /// As it is after the change, or as it was before its deletion. Its id is valid only if `is_current`.
    pub symbol: Symbol,
    /// Whether the working tree has a symbol of this path and name.
    pub is_current: bool,
    /// Its earlier signature, or the file that it moved from.
    pub before: String,
    pub bytes: usize,
    pub users: Users,
}

/// A symbol in one version of a file, with a hash of the lines that are its own and no inner symbol's.
struct Version {
    symbol: Symbol,
    own_text: i64,
    bytes: usize,
}

fn versions(workspace: &Workspace, path: &str, text: Option<String>) -> Vec<Version> {
    let Some(text) = text.filter(|text| text.len() <= workspace.config.max_file_bytes as usize)
    else {
        return Vec::new();
    };
    let language = sliver_languages::detect(path, &text);
    if !sliver_workspace::index_status(path, language, &text).is_readable() {
        return Vec::new();
    }
    let (facts, source) = (
        sliver_languages::extract(language, &text),
        Source::new(text),
    );
    // What a function holds is part of its body, and so is a field that it assigns.
    let bodies: Vec<_> = facts
        .interface
        .defs
        .iter()
        .filter(|def| def.kind.has_body())
        .map(|def| def.lines)
        .collect();
    let mut defs: Vec<&Def> = facts
        .interface
        .defs
        .iter()
        .filter(|def| {
            !bodies
                .iter()
                .any(|body| body.covers(def.lines) && *body != def.lines)
        })
        .collect();
    defs.sort_by_key(|def| std::cmp::Reverse(def.lines.count()));
    let mut owners = vec![defs.len(); source.line_count() as usize + 1];
    for (index, def) in defs.iter().enumerate() {
        owners
            .iter_mut()
            .take(def.lines.last as usize + 1)
            .skip(def.comment_line as usize)
            .for_each(|owner| *owner = index);
    }
    let mut own_texts = vec![String::new(); defs.len() + 1];
    source
        .text
        .lines()
        .zip(&owners[1..])
        .filter(|(line, _)| !line.trim().is_empty())
        .for_each(|(line, &owner)| own_texts[owner].push_str(line));
    let lines = Lines::new(1, source.line_count().max(1));
    let file = Symbol::file(
        sliver_model::FileId(0),
        &sliver_model::RelPath::new(path).unwrap_or_default(),
        language,
        sliver_model::paths::role(path),
        lines.last,
    );
    let symbols = defs.iter().map(|def| Symbol {
        id: SymbolId::new(sliver_model::FileId(0), 1),
        name: def.name.to_string(),
        qualified: def.qualified.to_string(),
        kind: def.kind,
        parent: def
            .parent
            .map(|_| SymbolId::new(sliver_model::FileId(0), 1)),
        lines: def.lines,
        comment_line: def.comment_line,
        signature: def.signature.clone(),
        ..file.clone()
    });
    let version = |(symbol, own): (Symbol, &String)| Version {
        own_text: hash(own),
        bytes: if symbol.kind.has_body() {
            source.slice(symbol.lines).len()
        } else {
            own.len()
        },
        symbol,
    };
    let reexports = source
        .text
        .lines()
        .zip(&owners[1..])
        .filter(|&(line, &owner)| owner == defs.len() && passes_on(path, line))
        .map(|(line, _)| line);
    symbols
        .chain([Symbol {
            signature: reexports.collect(),
            ..file.clone()
        }])
        .zip(&own_texts)
        .map(version)
        .collect()
}

/// Whether a line outside any symbol offers something to the file's importers.
fn passes_on(path: &str, line: &str) -> bool {
    ["export ", "exports.", "module.exports", "pub use "]
        .iter()
        .any(|start| line.starts_with(start))
        || path.ends_with("__init__.py")
}

fn compare(before: Vec<Version>, after: Vec<Version>) -> Vec<Change> {
    let change = |kind, version: Version, before: &str| Change {
        kind,
        symbol: version.symbol,
        is_current: false,
        before: before.to_owned(),
        bytes: version.bytes,
        users: Users::default(),
    };
    let mut gone: FxHashMap<_, _> = before
        .into_iter()
        .map(|version| (version.symbol.public_id(), version))
        .collect();
    let (mut changes, mut added) = (Vec::new(), Vec::new());
    for new in after {
        match gone.remove(&new.symbol.public_id()) {
            // A variable's signature holds its value.
            Some(old)
                if old.symbol.signature != new.symbol.signature
                    && new.symbol.kind <= Kind::Type =>
            {
                changes.push(change(ChangeKind::Signature, new, &old.symbol.signature))
            }
            Some(old)
                if new.symbol.id.is_file() && old.symbol.signature != new.symbol.signature =>
            {
                changes.push(change(ChangeKind::Exports, new, ""))
            }
            Some(old) if old.own_text != new.own_text => {
                changes.push(change(ChangeKind::Body, new, ""))
            }
            Some(_) => {}
            None => added.push(new),
        }
    }
    let identity = |version: &Version| (version.symbol.qualified.clone(), version.own_text);
    let mut movable: FxHashMap<_, _> = gone
        .iter()
        .map(|(id, version)| (identity(version), id.clone()))
        .collect();
    for new in added {
        changes.push(
            match movable
                .remove(&identity(&new))
                .and_then(|id| gone.remove(&id))
            {
                Some(old) => change(ChangeKind::Moved, new, &old.symbol.path),
                None => change(ChangeKind::Added, new, ""),
            },
        );
    }
    changes.extend(
        gone.into_values()
            .map(|old| change(ChangeKind::Deleted, old, "")),
    );
    changes
}

/// The members of something that came, went or moved as a whole need no lines of their own, unless they are still used.
fn fold(changes: &mut Vec<Change>) {
    let wholes: FxHashSet<_> = changes
        .iter()
        .filter(|change| {
            !matches!(
                change.kind,
                ChangeKind::Body | ChangeKind::Signature | ChangeKind::Exports
            )
        })
        .map(|change| (change.kind as u8, change.symbol.public_id()))
        .collect();
    let with_symbols: FxHashSet<_> = changes
        .iter()
        .filter(|change| !change.symbol.id.is_file())
        .map(|change| change.symbol.path.clone())
        .collect();
    changes.retain(
        |Change {
             kind,
             symbol,
             users,
             ..
         }| match symbol.qualified.rsplit_once('.') {
            _ if symbol.id.is_file() => {
                matches!(kind, ChangeKind::Body | ChangeKind::Exports)
                    || !with_symbols.contains(&symbol.path)
            }
            Some(_) if *kind == ChangeKind::Deleted && !users.sites.is_empty() => true,
            Some((outer, _)) => {
                !wholes.contains(&(*kind as u8, format!("{}#{outer}", symbol.path)))
            }
            None => true,
        },
    );
}

impl Graph<'_> {
    /// Riskiest first. Without `head`, the working tree is compared with `base`.
    pub fn delta(&self, base: &str, head: Option<&str>) -> Result<Vec<Change>> {
        let (workspace, catalog) = (self.workspace, self.catalog());
        let root = workspace.root();
        let (base, head) = (
            git::commit(root, base)?,
            head.map(|head| git::commit(root, head)).transpose()?,
        );
        let mut paths = git::changed_paths(root, &base, head.as_deref())?;
        paths.retain(|path| match catalog.by_path(path) {
            Some(file) => file.status.is_readable(),
            None => !sliver_workspace::is_secret(path) && workspace.why_left_out(path).is_none(),
        } && !path.contains('\n'));
        if paths.len() > MAX_FILES {
            return Err(Error::Usage(format!(
                "the diff has {} files, over the limit of {MAX_FILES}; choose a nearer base",
                paths.len()
            )));
        }
        let at = |commit: &str| {
            Ok::<Vec<_>, Error>(
                git::contents(root, commit, &paths)?
                    .into_iter()
                    .map(|bytes| bytes.map(|bytes| decode(&bytes)))
                    .collect(),
            )
        };
        let working = || {
            paths
                .iter()
                .map(|path| {
                    catalog
                        .by_path(path)
                        .map(|file| read_indexed(workspace, file))
                        .transpose()
                })
                .collect()
        };
        let texts = [at(&base)?, head.as_deref().map_or_else(working, at)?];
        let [before, after] = texts.map(|texts| {
            sliver_workspace::in_parallel(|| {
                paths
                    .par_iter()
                    .zip(texts)
                    .flat_map_iter(|(path, text)| versions(workspace, path, text))
                    .collect()
            })
        });
        let mut changes = compare(before, after);
        changes
            .iter_mut()
            .try_for_each(|change| self.find_users(change))?;
        fold(&mut changes);
        changes.sort_by_cached_key(|change| {
            let dependents = change.users.sites.len() + change.users.heirs.len();
            let is_aside = crate::is_test(&change.symbol)
                || matches!(change.symbol.language, Language::Markdown | Language::Text);
            (
                is_aside,
                dependents == 0,
                change.kind,
                usize::MAX - dependents,
                change.symbol.path.clone(),
                change.symbol.lines,
            )
        });
        Ok(changes)
    }

    fn find_users(&self, change: &mut Change) -> Result<()> {
        let file = self.catalog().readable(&change.symbol.path);
        let current = match file {
            Some(file) if change.symbol.id.is_file() => Some(file.as_symbol()),
            Some(file) => self
                .outline(file.id)?
                .iter()
                .find(|symbol| symbol.qualified == change.symbol.qualified)
                .cloned(),
            None => None,
        };
        if let Some(current) = current {
            (change.symbol.id, change.is_current) = (current.id, true);
            // An edit at the top level of a file is nearly always to its imports, which its importers do not feel.
            if !current.id.is_file()
                || current.language == Language::Text
                || change.kind == ChangeKind::Exports
            {
                change.users = self.users(&current)?;
                change.users.docs.extend(self.mentions(&current)?);
            }
        }
        // What still calls a symbol that is gone, or gone from where it was, now has an unresolved call of its name.
        if !change.is_current || change.kind == ChangeKind::Moved {
            change
                .users
                .sites
                .extend(self.possible_callers(&change.symbol)?);
            let mentions = self
                .store
                .unresolved_named(change.symbol.title())?
                .into_iter()
                .filter(|site| site.kind == sliver_model::EdgeKind::Documents);
            change
                .users
                .docs
                .extend(mentions.map(|site| Site::loose(&site, sliver_model::EdgeKind::Documents)));
        }
        self.sort_sites(&mut change.users.sites);
        self.sort_sites(&mut change.users.docs);
        Ok(())
    }
}
