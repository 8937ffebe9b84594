//! Rust modules and crates, by Cargo's conventions.
//!
//! The extractor writes `mod NAME`, `path FILE`, `super LEVELS`, `crate`, or the name of another crate.

use sliver_model::paths;

use super::{Manifests, Probe, Target};

/// The library's name and the path of its root file.
pub fn essence(text: &str) -> Option<String> {
    let manifest: toml::Table = text.parse().ok()?;
    let field = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
    let name = field("lib", "name")
        .or(field("package", "name"))?
        .replace('-', "_");
    Some(format!(
        "{name} {}",
        field("lib", "path").unwrap_or("src/lib.rs")
    ))
}

pub fn find(probe: &mut Probe, manifests: &Manifests, from: &str, specifier: &str) -> Target {
    let path = match specifier.split_once(' ') {
        Some(("mod", name)) => {
            let base = paths::child(&children_folder(from), name);
            // Any file can be the root of a crate, whose modules then stand beside it.
            module_file(probe, &base)
                .or_else(|| module_file(probe, &paths::child(paths::parent(from), name)))
        }
        Some(("path", relative)) => paths::join(paths::parent(from), relative),
        Some((_, levels)) => (0..levels.parse().unwrap_or(1))
            .try_fold(from.to_owned(), |file, _| parent_module(probe, &file)),
        None if specifier == "crate" => {
            std::iter::successors(Some(from.to_owned()), |file| parent_module(probe, file)).last()
        }
        None => match library(manifests, from, specifier) {
            None => return Target::External(specifier.to_owned()),
            found => found,
        },
    };
    path.and_then(|path| probe.file(&path))
        .map_or(Target::Missing, Target::File)
}

fn library(manifests: &Manifests, from: &str, name: &str) -> Option<String> {
    let crates = manifests
        .iter()
        .filter(|(path, _)| paths::file_name(path) == "Cargo.toml");
    let named = crates
        .filter_map(|(path, essence)| Some((path, essence.strip_prefix(name)?.strip_prefix(' ')?)));
    let (manifest, root) = named.max_by_key(|(path, _)| paths::shared_depth(path, from))?;
    paths::join(paths::parent(manifest), root)
}

fn is_crate_root(file: &str) -> bool {
    let (folder, above) = (paths::parent(file), paths::parent(paths::parent(file)));
    let is_target_folder = matches!(paths::file_name(folder), "tests" | "examples" | "benches")
        && !above.split('/').any(|part| part == "src");
    matches!(paths::file_name(file), "lib.rs" | "main.rs")
        || is_target_folder
        || folder.ends_with("src/bin")
}

/// Where the modules that a file declares are kept.
fn children_folder(file: &str) -> String {
    let folder = paths::parent(file);
    if is_crate_root(file) || paths::stem(file) == "mod" {
        folder.to_owned()
    } else {
        paths::child(folder, paths::stem(file))
    }
}

fn module_file(probe: &mut Probe, base: &str) -> Option<String> {
    [format!("{base}.rs"), paths::child(base, "mod.rs")]
        .into_iter()
        .find(|path| probe.file(path).is_some())
}

fn parent_module(probe: &mut Probe, file: &str) -> Option<String> {
    // A folder may belong to an inline module, so the search goes on upwards.
    let folders = paths::ancestors(file)
        .skip(usize::from(paths::stem(file) == "mod"))
        .filter(|_| !is_crate_root(file));
    folders.take(3).find_map(|folder| {
        let mut roots = ["lib.rs", "main.rs"].map(|name| paths::child(folder, name));
        // A package may have both, and the module belongs to the one that declares it.
        let name = paths::below(file, folder)
            .and_then(|rest| rest.split(['/', '.']).next())
            .unwrap_or_default();
        if probe.declares(&roots[1], name) && !probe.declares(&roots[0], name) {
            roots.reverse();
        }
        module_file(probe, folder)
            .or_else(|| roots.into_iter().find(|path| probe.file(path).is_some()))
            .filter(|parent| parent != file && !parent.starts_with('.'))
    })
}
