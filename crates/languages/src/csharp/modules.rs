//! C# projects: which files are compiled together, and what their project files import for them.

use rustc_hash::FxHashMap;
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

    /// Its `<Using>` items, one on each line.
    fn summarize(&self, _path: &str, text: &str) -> Option<String> {
        let text = pattern!(r"(?s)<!--.*?-->").replace_all(text, "");
        let items = pattern!(r"<Using\s[^>]*>").find_iter(&text);
        let lines: Vec<_> = items.map(|item| item.as_str().replace('\n', " ")).collect();
        Some(lines.join("\n"))
    }

    fn finder(&self, manifests: Manifests, _is_file: IsFile) -> Box<dyn ModuleFinder> {
        let mut folders = FxHashMap::<String, Folder>::default();
        for (path, summary) in &manifests {
            let folder = folders.entry(paths::parent(path).to_owned()).or_default();
            folder.is_project |= is_project(path);
            folder.imports.extend(summary.lines().filter_map(import));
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

    fn project_imports(&self, from: &Unit) -> Vec<ProjectImport> {
        let folders = paths::ancestors(&from.path).filter_map(|path| self.folders.get(path));
        folders.flat_map(|folder| folder.imports.clone()).collect()
    }
}

fn is_project(path: &str) -> bool {
    paths::extension(path) == "csproj"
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
