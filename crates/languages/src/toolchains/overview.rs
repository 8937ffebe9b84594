//! Divides a repository into packages, and says what a newcomer asks of the few that matter.

use std::{cmp::Reverse, collections::BTreeMap};

use rustc_hash::FxHashSet;
use sliver_model::{Language, Result, Role, paths};

use super::{Description, Folder, Package, ProjectFiles, TOOLCHAINS, Toolchain, tasks};
use crate::roles::is_in_product;

/// A package or a language with less than one part in this many of the code is a side matter.
const MINOR_SHARE: usize = 25;
/// How many of a workspace's members, the largest first, speak for it.
const MEMBERS_READ: usize = 6;

pub struct ProjectFile<'a> {
    pub path: &'a str,
    pub language: Language,
    pub role: Role,
    pub bytes: usize,
    /// Whether it defines a function named `main`.
    pub has_main: bool,
}

/// A package, or a workspace of several.
#[derive(Default)]
pub struct Overview {
    pub folder: String,
    /// Its languages, then its frameworks and tools.
    pub stack: Vec<&'static str>,
    pub entry_points: Vec<String>,
    /// To be run in its folder.
    pub commands: Vec<String>,
    bytes: usize,
}

/// The packages that hold most of the `listed` files, which lie in `top`. The largest comes first.
pub fn overviews(
    files: &dyn ProjectFiles,
    top: &str,
    listed: &[ProjectFile],
) -> Result<Vec<Overview>> {
    let top = Folder { files, path: top };
    let divided: Vec<_> = TOOLCHAINS
        .iter()
        .map(|&toolchain| (toolchain, packages(toolchain, top, listed)))
        .collect();
    let total: usize = divided
        .iter()
        .flat_map(|(_, packages)| packages)
        .map(size)
        .sum();
    let least_bytes = (total / MINOR_SHARE).max(1);

    let mut found = Vec::new();
    for (toolchain, packages) in &divided {
        for workspace in workspaces(*toolchain, packages, listed) {
            found.extend(describe_workspace(*toolchain, &workspace, least_bytes)?);
        }
    }
    found.sort_by_key(|overview| Reverse(overview.bytes));
    let mut found = without_bare_languages(found);
    add_tasks(top, &mut found)?;
    Ok(found)
}

fn manifest_folders<'a>(
    toolchain: &dyn Toolchain,
    listed: &[ProjectFile<'a>],
) -> FxHashSet<&'a str> {
    let mut folders = FxHashSet::default();
    for file in listed {
        if toolchain.is_manifest(paths::file_name(file.path)) && is_in_product(file.path) {
            folders.insert(paths::parent(file.path));
        }
    }
    folders
}

/// Sorted by folder. Code that lies under no manifest is a package of `top`.
fn packages<'a>(
    toolchain: &dyn Toolchain,
    top: Folder<'a>,
    listed: &'a [ProjectFile<'a>],
) -> Vec<Package<'a>> {
    let folders = manifest_folders(toolchain, listed);
    let empty = |path| Package {
        folder: Folder { path, ..top },
        sources: Vec::new(),
        test: None,
    };
    let mut packages: BTreeMap<_, _> = folders.iter().map(|&path| (path, empty(path))).collect();
    for file in listed.iter().filter(|file| toolchain.builds(file.language)) {
        let nearest = paths::ancestors(file.path).find(|folder| folders.contains(folder));
        let path = nearest.unwrap_or(top.path);
        let package = packages.entry(path).or_insert_with(|| empty(path));
        match file.role {
            Role::Source => package.sources.push(file),
            Role::Test => package.test = package.test.or(Some(file.path)),
            Role::Peripheral | Role::Fixture => {}
        }
    }
    for package in packages.values_mut() {
        package
            .sources
            .sort_by_key(|file| (file.path.matches('/').count(), file.path));
    }
    packages.into_values().collect()
}

/// A package and those below it.
struct Workspace<'a> {
    root: &'a Package<'a>,
    /// With the root, the largest first.
    members: Vec<&'a Package<'a>>,
}

fn workspaces<'a>(
    toolchain: &dyn Toolchain,
    packages: &'a [Package<'a>],
    listed: &[ProjectFile],
) -> Vec<Workspace<'a>> {
    let folders = manifest_folders(toolchain, listed);
    let mut workspaces: Vec<Workspace> = Vec::new();
    for package in packages {
        let holds_it = |workspace: &&mut Workspace| {
            let root = workspace.root.folder.path;
            folders.contains(root) && paths::below(package.folder.path, root).is_some()
        };
        match workspaces.iter_mut().find(holds_it) {
            Some(workspace) => workspace.members.push(package),
            None => workspaces.push(Workspace {
                root: package,
                members: vec![package],
            }),
        }
    }
    for workspace in &mut workspaces {
        workspace
            .members
            .sort_by_cached_key(|member| Reverse(size(member)));
    }
    workspaces
}

/// One overview if the workspace is built from its root, and else one for each large member.
fn describe_workspace(
    toolchain: &dyn Toolchain,
    workspace: &Workspace,
    least_bytes: usize,
) -> Result<Vec<Overview>> {
    let Workspace { root, members } = workspace;
    let bytes: usize = members.iter().map(|member| size(member)).sum();
    if bytes < least_bytes {
        return Ok(Vec::new());
    }
    let mut large = Vec::new();
    for &member in members.iter().take(MEMBERS_READ) {
        if large.is_empty() || size(member) * MINOR_SHARE >= bytes {
            large.push((member, toolchain.describe(member)?));
        }
    }
    let mut whole = toolchain.describe(root)?;
    let stands_alone = matches!(&large[..], [(_, only)] if !only.commands.is_empty());
    if stands_alone || whole.commands.is_empty() {
        let lesser = large.split_off(1).into_iter();
        large.extend(lesser.filter(|(member, _)| size(member) >= least_bytes));
        let each = large
            .into_iter()
            .map(|(member, description)| overview(member, &[member], description));
        return Ok(each.collect());
    }
    // A program may be a thin shell around the large libraries.
    whole
        .entry_points
        .extend(members.iter().flat_map(|member| member.mains()));
    for (_, description) in large {
        whole.libraries.extend(description.libraries);
        whole.entry_points.extend(description.entry_points);
    }
    Ok(vec![overview(root, members, whole)])
}

fn overview(root: &Package, members: &[&Package], description: Description) -> Overview {
    let mut by_language = BTreeMap::<&str, usize>::new();
    for file in members.iter().flat_map(|member| &member.sources) {
        *by_language.entry(title(file.language)).or_default() += file.bytes;
    }
    let bytes = by_language.values().sum();
    let mut stack: Vec<_> = by_language.keys().copied().collect();
    stack.retain(|language| by_language[language] * MINOR_SHARE >= bytes);
    stack.sort_by_key(|language| Reverse(by_language[language]));
    stack.extend(description.libraries);
    Overview {
        folder: root.folder.path.to_owned(),
        stack: distinct(stack),
        entry_points: distinct(description.entry_points),
        commands: description.commands,
        bytes,
    }
}

/// A language with no entry point or command, such as a server's scripts for the browser, only
/// adds to the stack of a larger package in its folder.
fn without_bare_languages(overviews: Vec<Overview>) -> Vec<Overview> {
    let mut kept: Vec<Overview> = Vec::new();
    for overview in overviews {
        let is_bare = overview.entry_points.is_empty() && overview.commands.is_empty();
        match kept
            .iter_mut()
            .find(|larger| larger.folder == overview.folder)
        {
            Some(larger) if is_bare => larger.stack.extend(overview.stack),
            _ => kept.push(overview),
        }
    }
    kept
}

/// What a Makefile or the like declares comes before what a toolchain does by default.
fn add_tasks(top: Folder, found: &mut Vec<Overview>) -> Result<()> {
    if found.iter().all(|overview| overview.folder != top.path) {
        found.push(Overview {
            folder: top.path.to_owned(),
            ..Overview::default()
        });
    }
    let mut seen = FxHashSet::default();
    for overview in found.iter_mut() {
        if seen.insert(overview.folder.clone()) {
            let folder = Folder {
                path: &overview.folder,
                ..top
            };
            overview.commands.splice(..0, tasks::commands(folder)?);
        }
    }
    found.retain(|overview| !overview.stack.is_empty() || !overview.commands.is_empty());
    Ok(())
}

fn size(package: &Package) -> usize {
    package.sources.iter().map(|file| file.bytes).sum()
}

fn distinct<T: PartialEq>(all: Vec<T>) -> Vec<T> {
    let mut kept = Vec::new();
    for each in all {
        if !kept.contains(&each) {
            kept.push(each);
        }
    }
    kept
}

fn title(language: Language) -> &'static str {
    match language {
        Language::TypeScript | Language::Tsx => "TypeScript",
        Language::JavaScript => "JavaScript",
        Language::Vue => "Vue",
        Language::Svelte => "Svelte",
        Language::Astro => "Astro",
        Language::Python => "Python",
        Language::Go => "Go",
        Language::Rust => "Rust",
        Language::Java => "Java",
        Language::Kotlin => "Kotlin",
        Language::C => "C",
        Language::Cpp => "C++",
        Language::CSharp => "C#",
        Language::Php => "PHP",
        Language::Ruby => "Ruby",
        Language::Swift => "Swift",
        Language::Dart => "Dart",
        Language::Scala => "Scala",
        Language::Lua => "Lua",
        Language::Elixir => "Elixir",
        Language::ObjectiveC => "Objective-C",
        other => other.label(),
    }
}
