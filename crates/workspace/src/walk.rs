//! Lists the files to index. The patterns are matched by the `ignore` crate; the walk is our own because it has to
//! watch a folder before listing it, visit only the paths that changed, and say why a path is left out.

use std::{
    collections::BTreeSet,
    fs::{self, DirEntry, Metadata},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use ignore::{
    Match,
    gitignore::{Gitignore, GitignoreBuilder},
};
use rayon::prelude::*;
use sliver_model::{Error, Result, paths};

use crate::{CONFIG_FILE, Config, read_text};

const NEVER_INDEXED: &[&str] = &[
    ".git",
    ".hg",
    ".svn",
    ".jj",
    crate::home::FOLDER,
    "node_modules",
    "bower_components",
    "site-packages",
    "__pycache__",
];
/// A folder that holds one of these is a virtual environment or a build cache.
const MARKERS: &[&str] = &["pyvenv.cfg", "CACHEDIR.TAG", "conda-meta"];

/// Paths to look at again. A folder stands for all that is in it.
pub type Touched = BTreeSet<String>;

/// Whether a change to a file of this name can change which of its neighbours are indexed.
pub fn steers_its_folder(name: &str) -> bool {
    matches!(name, ".gitignore" | ".git") || MARKERS.contains(&name)
}

pub struct Entry {
    pub path: String,
    pub kind: EntryKind,
    pub bytes: u64,
    pub stamp: i64,
    /// Whether its times are old enough that another write would change them.
    pub is_settled: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EntryKind {
    File,
    Special,
    Unreadable,
}

/// Decides which paths under a root are indexed.
pub struct Workspace {
    root: PathBuf,
    pub config: Config,
    include: Gitignore,
    exclude: Gitignore,
    /// The rules from outside the tree, strongest first: folders above the root, `info/exclude`, the user's own.
    outer: Vec<Gitignore>,
    /// The files that all this was read from, and HEAD, with their stamps then.
    sources: Vec<(PathBuf, Option<i64>)>,
}

/// The `.gitignore` files from a folder up to the root.
struct Rules<'a> {
    own: Option<Gitignore>,
    above: Option<&'a Rules<'a>>,
}

fn ignore_file(folder: &Path, file: &Path) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(folder);
    // Git passes over a pattern that it cannot read, too.
    read_text(file)
        .ok()?
        .lines()
        .for_each(|line| _ = builder.add_line(Some(file.to_owned()), line));
    builder.build().ok()
}

fn stamp(metadata: &Metadata) -> (i64, Option<SystemTime>) {
    let modified = metadata.modified().ok();
    #[cfg(unix)]
    let (inode, changed) = {
        use std::os::unix::fs::MetadataExt;
        (
            metadata.ino(),
            SystemTime::UNIX_EPOCH.checked_add(Duration::new(
                metadata.ctime().max(0) as u64,
                metadata.ctime_nsec() as u32,
            )),
        )
    };
    #[cfg(not(unix))]
    let (inode, changed) = (0_u64, modified);
    let nanos = |time: Option<SystemTime>| {
        time.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok())
            .map_or(0, |age| age.as_nanos() as u64)
    };
    (
        sliver_model::hash(
            [metadata.len(), inode, nanos(modified), nanos(changed)]
                .map(u64::to_le_bytes)
                .as_flattened(),
        ),
        changed,
    )
}

fn stamp_of(path: &Path) -> Option<i64> {
    fs::metadata(path).ok().map(|metadata| stamp(&metadata).0)
}

/// The folder that a `.git` is, or points to.
fn git_folder(dot_git: &Path) -> PathBuf {
    let pointer = read_text(dot_git)
        .ok()
        .and_then(|text| Some(dot_git.parent()?.join(text.strip_prefix("gitdir:")?.trim())));
    pointer.unwrap_or_else(|| dot_git.to_owned())
}

impl Workspace {
    pub fn empty(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            config: Config::default(),
            include: Gitignore::empty(),
            exclude: Gitignore::empty(),
            outer: Vec::new(),
            sources: Vec::new(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Reads the settings and the outer rules again if they, or the checked-out branch, changed. Says whether it did.
    pub fn reload(&mut self) -> Result<bool> {
        if !self.sources.is_empty()
            && self
                .sources
                .iter()
                .all(|(path, stamp)| stamp_of(path) == *stamp)
        {
            return Ok(false);
        }
        let root = &self.root;
        let mut rule_files: Vec<(&Path, PathBuf)> = Vec::new();
        let mut sources = vec![root.join(CONFIG_FILE)];
        let top = root.ancestors().find(|folder| folder.join(".git").exists());
        if let Some(top) = top {
            let git = git_folder(&top.join(".git"));
            let common = read_text(&git.join("commondir"))
                .map_or(git.clone(), |relative| git.join(relative.trim()));
            let above = root
                .ancestors()
                .skip(1)
                .take_while(|folder| folder.starts_with(top));
            rule_files.extend(above.map(|folder| (folder, folder.join(".gitignore"))));
            rule_files.push((top, common.join("info").join("exclude")));
            sources.push(git.join("HEAD"));
        }
        rule_files.extend(
            ignore::gitignore::gitconfig_excludes_path().map(|file| (top.unwrap_or(root), file)),
        );
        sources.extend(rule_files.iter().map(|(_, file)| file.clone()));
        let sources = sources
            .into_iter()
            .map(|path| (stamp_of(&path), path))
            .map(|(stamp, path)| (path, stamp))
            .collect();
        let config = Config::load(root)?;
        let patterns = |key: &str, lines: &[String]| {
            let mut builder = GitignoreBuilder::new(root);
            let invalid =
                |error: ignore::Error| Error::Usage(format!("{CONFIG_FILE}: {key}: {error}"));
            lines
                .iter()
                .try_for_each(|line| {
                    builder
                        .add_line(
                            None,
                            &line
                                .strip_prefix("./")
                                .map_or(line.clone(), |rest| format!("/{rest}")),
                        )
                        .map(drop)
                })
                .map_err(invalid)?;
            builder.build().map_err(invalid)
        };
        let outer = rule_files
            .iter()
            .filter_map(|(folder, file)| ignore_file(folder, file));
        // A repository that ignores the whole root, as one of dotfiles may, has no say in it.
        let outer = outer
            .filter(|rules| {
                rules.path() == root || !rules.matched_path_or_any_parents(root, true).is_ignore()
            })
            .collect();
        *self = Self {
            include: patterns("include", &config.include)?,
            exclude: patterns("exclude", &config.exclude)?,
            outer,
            sources,
            config,
            root: root.clone(),
        };
        Ok(true)
    }

    /// Why a path is left out, given the rules of its folder. Its folders are taken to be indexed.
    fn reason(&self, rules: &Rules, path: &Path, is_folder: bool) -> Option<String> {
        if path
            .file_name()
            .and_then(|name| name.to_str())
            .is_some_and(|name| NEVER_INDEXED.contains(&name))
        {
            return Some("installed dependencies and version control are never indexed".to_owned());
        }
        let inner = std::iter::successors(Some(rules), |rules| rules.above)
            .filter_map(|rules| rules.own.as_ref());
        if let Some(Match::Ignore(glob)) = inner
            .chain(&self.outer)
            .map(|rules| rules.matched(path, is_folder))
            .find(|verdict| !verdict.is_none())
        {
            let file = glob
                .from()
                .and_then(|file| file.strip_prefix(&self.root).ok())
                .map_or("git".into(), Path::to_string_lossy);
            return Some(format!("ignored by {file}: {}", glob.original()));
        }
        if let Match::Ignore(glob) = self.exclude.matched(path, is_folder) {
            return Some(format!("excluded by {CONFIG_FILE}: {}", glob.original()));
        }
        let is_included = || {
            self.include
                .matched_path_or_any_parents(path, false)
                .is_ignore()
        };
        (!is_folder && !self.include.is_empty() && !is_included() && !is_manifest_name(path))
            .then(|| format!("not matched by include in {CONFIG_FILE}"))
    }

    /// Why a path under the root is not indexed, if a rule leaves it out. It need not exist.
    pub fn why_left_out(&self, path: &str) -> Option<String> {
        fn descend(
            workspace: &Workspace,
            above: Option<&Rules>,
            folder: &Path,
            rest: &str,
        ) -> Option<String> {
            let rules = Rules {
                own: ignore_file(folder, &folder.join(".gitignore")),
                above,
            };
            let (name, rest) = rest.split_once('/').unwrap_or((rest, ""));
            let path = folder.join(name);
            if path.is_symlink() {
                return Some("symbolic links are not followed".to_owned());
            }
            let is_folder = !rest.is_empty() || path.is_dir();
            let own_reason = workspace.reason(&rules, &path, is_folder).or_else(|| {
                foreign_folder(&path, |name| path.join(name).exists()).map(str::to_owned)
            });
            own_reason.or_else(|| {
                (!rest.is_empty())
                    .then(|| descend(workspace, Some(&rules), &path, rest))
                    .flatten()
            })
        }
        descend(self, None, &self.root, path)
    }

    /// Every indexed file, or those at and under the `touched` paths. `entering` is called before a folder is listed.
    pub fn walk(&self, touched: Option<&Touched>, entering: &(dyn Fn(&str) + Sync)) -> Vec<Entry> {
        match touched {
            Some(touched) if touched.is_empty() => Vec::new(),
            _ => crate::in_parallel(|| {
                self.walk_folder(
                    "",
                    None,
                    touched.filter(|touched| !touched.contains("")),
                    entering,
                )
            }),
        }
    }

    fn walk_folder(
        &self,
        folder: &str,
        above: Option<&Rules>,
        touched: Option<&Touched>,
        entering: &(dyn Fn(&str) + Sync),
    ) -> Vec<Entry> {
        entering(folder);
        let absolute = if folder.is_empty() {
            self.root.clone()
        } else {
            self.root.join(folder)
        };
        let listed: Vec<(String, DirEntry)> = match fs::read_dir(&absolute) {
            Ok(entries) => entries
                .flatten()
                .map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry))
                .collect(),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Vec::new(),
            Err(_) => {
                return vec![Entry {
                    path: folder.to_owned(),
                    kind: EntryKind::Unreadable,
                    bytes: 0,
                    stamp: 1,
                    is_settled: true,
                }];
            }
        };
        let holds = |name: &str| listed.iter().any(|(listed, _)| listed == name);
        if !folder.is_empty() && foreign_folder(&absolute, holds).is_some() {
            return Vec::new();
        }
        let rules = Rules {
            own: holds(".gitignore")
                .then(|| ignore_file(&absolute, &absolute.join(".gitignore")))
                .flatten(),
            above,
        };
        let (mut files, mut folders, now) = (Vec::new(), Vec::new(), SystemTime::now());
        for (name, entry) in &listed {
            let (path, is_folder) = (
                paths::child(folder, name),
                entry.file_type().is_ok_and(|kind| kind.is_dir()),
            );
            let inner = touched.filter(|touched| !touched.contains(&path));
            let leads_on = |touched: &Touched| {
                let prefix = format!("{path}/");
                is_folder
                    && touched
                        .range(prefix.clone()..)
                        .next()
                        .is_some_and(|next| next.starts_with(&prefix))
            };
            if !inner.is_none_or(leads_on)
                || self.reason(&rules, &entry.path(), is_folder).is_some()
            {
                continue;
            } else if is_folder {
                folders.push((path, inner));
            } else if let Ok(metadata) = entry.metadata() {
                let (stamp, changed) = stamp(&metadata);
                let kind = if metadata.is_file() {
                    EntryKind::File
                } else {
                    EntryKind::Special
                };
                files.push(Entry {
                    path,
                    kind,
                    bytes: metadata.len(),
                    stamp,
                    is_settled: changed.is_some_and(|changed| is_settled(changed, now)),
                });
            }
        }
        // The handles of the entries keep the folder open, and a deep tree could run out of descriptors.
        drop(listed);
        files.par_extend(
            folders.par_iter().flat_map_iter(|(path, inner)| {
                self.walk_folder(path, Some(&rules), *inner, entering)
            }),
        );
        files
    }
}

/// `include` names source. Manifests are still needed to resolve it.
fn is_manifest_name(path: &Path) -> bool {
    let name = path
        .file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default();
    // Any JSON file may be the base of a tsconfig, but one that is has "config" in its name or its folder's.
    let is_configuration = path
        .iter()
        .rev()
        .take(2)
        .any(|part| part.to_string_lossy().contains("config"));
    let manifests = [
        "package.json",
        "pyproject.toml",
        "setup.py",
        "setup.cfg",
        "go.mod",
        "Cargo.toml",
    ];
    manifests.contains(&name) || name.ends_with(".json") && is_configuration
}

fn foreign_folder(folder: &Path, holds: impl Fn(&str) -> bool) -> Option<&'static str> {
    if MARKERS.iter().any(|marker| holds(marker)) {
        Some("virtual environments and build caches are never indexed")
    } else {
        (holds(".git") && git_folder(&folder.join(".git")).join("commondir").exists())
            .then_some("a git worktree has an index of its own")
    }
}

/// File times move in ticks: of a few milliseconds on most systems, and of up to two seconds where they are whole.
fn is_settled(changed: SystemTime, now: SystemTime) -> bool {
    let is_whole = changed
        .duration_since(SystemTime::UNIX_EPOCH)
        .is_ok_and(|time| time.subsec_nanos() == 0);
    now.duration_since(changed)
        .is_ok_and(|age| age > Duration::from_millis(if is_whole { 2000 } else { 40 }))
}
