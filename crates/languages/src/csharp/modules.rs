//! C# projects: which files are compiled together, and what their project files import for them.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{ModulePath, ProjectImport, paths, pattern};
use sliver_resolve::{Module, ModuleFinder, Package, Probe, Unit};

use super::CSharp;
use crate::modules::{IsFile, Manifests, ModuleRules};

/// What these say holds for every project below them.
const SHARED_MANIFESTS: &[&str] = &["Directory.Build.props", "Directory.Build.targets"];

impl ModuleRules for CSharp {
    fn may_be_manifest(&self, path: &str) -> bool {
        is_project(path) || SHARED_MANIFESTS.contains(&paths::file_name(path))
    }

    /// Its `<Using>` and `<ProjectReference>` items, one on each line.
    fn summarize(&self, _path: &str, text: &str) -> Option<String> {
        let text = pattern!(r"(?s)<!--.*?-->").replace_all(text, "");
        let items = pattern!(r"<(Using|ProjectReference)\s[^>]*>").find_iter(&text);
        let lines: Vec<_> = items.map(|item| item.as_str().replace('\n', " ")).collect();
        Some(lines.join("\n"))
    }

    fn finder(&self, manifests: Manifests, _is_file: IsFile) -> Box<dyn ModuleFinder> {
        let mut folders = FxHashMap::<String, Folder>::default();
        for (path, summary) in &manifests {
            let folder = folders.entry(paths::parent(path).to_owned()).or_default();
            folder.is_project |= is_project(path);
            for item in summary.lines() {
                if item.starts_with("<Using") {
                    folder.imports.extend(import(item));
                } else {
                    folder.references.extend(referenced_folder(path, item));
                }
            }
        }
        Box::new(Projects { folders })
    }
}

struct Projects {
    /// Those that hold a manifest.
    folders: FxHashMap<String, Folder>,
}

#[derive(Default)]
struct Folder {
    is_project: bool,
    imports: Vec<ProjectImport>,
    /// The folders of the projects that it refers to.
    references: Vec<String>,
}

impl Projects {
    fn project_of<'u>(&self, unit: &'u Unit) -> Option<&'u str> {
        paths::ancestors(&unit.path)
            .find(|path| self.folders.get(*path).is_some_and(|it| it.is_project))
    }
}

impl ModuleFinder for Projects {
    fn find(&self, _probe: &mut Probe, _from: &Unit, path: &ModulePath) -> Module {
        match path {
            ModulePath::Written(name) => Module::Package(Package::Namespace(name.clone())),
            _ => Module::Missing,
        }
    }

    /// A file in no project may be linked into any.
    fn is_same_project(&self, one: &Unit, other: &Unit) -> bool {
        match (self.project_of(one), self.project_of(other)) {
            (Some(one), Some(other)) => one == other,
            _ => true,
        }
    }

    /// A file in no project may be linked into any.
    fn references_between(&self, from: &Unit, to: &Unit) -> Option<usize> {
        let (Some(start), Some(end)) = (self.project_of(from), self.project_of(to)) else {
            return Some(1);
        };
        let mut seen = FxHashSet::from_iter([start]);
        let mut unvisited = VecDeque::from([(start, 0)]);
        while let Some((project, distance)) = unvisited.pop_front() {
            if project == end {
                return Some(distance);
            }
            for next in self
                .folders
                .get(project)
                .into_iter()
                .flat_map(|it| &it.references)
            {
                if seen.insert(next) {
                    unvisited.push_back((next, distance + 1));
                }
            }
        }
        None
    }

    fn project_imports(&self, from: &Unit) -> Vec<ProjectImport> {
        let folders = paths::ancestors(&from.path).filter_map(|path| self.folders.get(path));
        folders.flat_map(|folder| folder.imports.clone()).collect()
    }
}

fn is_project(path: &str) -> bool {
    paths::extension(path) == "csproj"
}

fn referenced_folder(manifest: &str, item: &str) -> Option<String> {
    let project = attribute(item, "Include")?.replace('\\', "/");
    paths::join(paths::parent(manifest), paths::parent(&project))
}

fn import(item: &str) -> Option<ProjectImport> {
    let path = attribute(item, "Include")?.into();
    if let Some(alias) = attribute(item, "Alias") {
        let name = alias.into();
        return Some(ProjectImport::Alias { name, path });
    }
    match attribute(item, "Static") {
        Some("true" | "True") => Some(ProjectImport::Members(path)),
        _ => Some(ProjectImport::Namespace(path)),
    }
}

fn attribute<'t>(element: &'t str, name: &str) -> Option<&'t str> {
    let mut all = pattern!(r#"(\w+)\s*=\s*["']([^"']*)"#).captures_iter(element);
    Some(all.find(|found| &found[1] == name)?.get(2)?.as_str())
}
