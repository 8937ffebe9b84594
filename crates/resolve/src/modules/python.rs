//! Python modules. The import roots are found from the layout, since no file states them all.

use sliver_model::paths;

use super::{Manifests, Probe, Target};

pub fn find(probe: &mut Probe, manifests: &Manifests, from: &str, specifier: &str) -> Target {
    let dotted = specifier.trim_start_matches('.');
    let relative = dotted.replace('.', "/");
    if let Some(levels) = (specifier.len() - dotted.len()).checked_sub(1) {
        let base = paths::ancestors(from)
            .nth(levels)
            .and_then(|folder| paths::join(folder, &relative));
        return base
            .and_then(|base| module_at(probe, &base))
            .unwrap_or(Target::Missing);
    }
    let top = dotted.split('.').next().unwrap_or(dotted);
    let roots = roots(probe, manifests, from);
    // As in Python, a regular package anywhere on the path wins over a plain folder, and hides any later one.
    let regular = roots
        .iter()
        .find(|root| module_file(probe, &paths::child(root, top)).is_some());
    let found = match regular {
        Some(root) => module_at(probe, &paths::child(root, &relative)).or(Some(Target::Missing)),
        None => roots
            .iter()
            .find_map(|root| module_at(probe, &paths::child(root, &relative))),
    };
    found.unwrap_or_else(|| Target::External(dotted.to_owned()))
}

/// Folders above the file that are not packages, nearest first, then the repository's other projects.
fn roots(probe: &mut Probe, manifests: &Manifests, from: &str) -> Vec<String> {
    let above = paths::ancestors(from)
        .filter(|folder| probe.file(&paths::child(folder, "__init__.py")).is_none());
    let projects = manifests
        .iter()
        .filter(|(_, essence)| essence.is_empty())
        .map(|(path, _)| paths::parent(path));
    let projects =
        projects.filter(|project| paths::role(&paths::child(project, "x")) == paths::Role::Source);
    above
        .chain(projects)
        .flat_map(|root| [root.to_owned(), paths::child(root, "src")])
        .collect()
}

fn module_file(probe: &mut Probe, base: &str) -> Option<Target> {
    let candidates = [
        paths::child(base, "__init__.py"),
        format!("{base}.py"),
        paths::child(base, "__init__.pyi"),
        format!("{base}.pyi"),
    ];
    candidates
        .iter()
        .find_map(|path| probe.file(path))
        .map(Target::File)
}

pub fn module_at(probe: &mut Probe, base: &str) -> Option<Target> {
    module_file(probe, base).or_else(|| probe.folder(base).then(|| Target::Folder(base.to_owned())))
}
