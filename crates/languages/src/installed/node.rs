//! Finds a module in `node_modules`: its declarations if it has any, and else its code.

use serde_json::Value;
use sliver_model::{RelPath, paths};

use super::InstalledFiles;

/// The conditions of `exports` that are followed, the most telling first.
const CONDITIONS: &[&str] = &["types", "import", "require", "node", "default"];
const DECLARATION_ENDINGS: &[&str] = &[
    ".d.ts",
    ".d.mts",
    ".d.cts",
    ".ts",
    ".tsx",
    "/index.d.ts",
    "/index.ts",
];
const CODE_ENDINGS: &[&str] = &[".js", ".mjs", ".cjs", ".jsx", "/index.js"];

/// Its declarations, then its code.
pub fn package_entries(files: &dyn InstalledFiles, folder: &str, specifier: &str) -> Vec<RelPath> {
    let specifier = specifier.trim_start_matches("node:");
    if specifier
        .split('/')
        .any(|part| matches!(part, "" | "." | ".."))
    {
        return Vec::new();
    }
    let slashes_in_name = usize::from(specifier.starts_with('@'));
    let slash = specifier.match_indices('/').nth(slashes_in_name);
    let (name, subpath) = specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at));
    let types = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));

    let nearest = |name: &str, subpath: &str, endings: &[&str]| {
        paths::ancestors(&paths::child(folder, "file")).find_map(|above| {
            let package = paths::child(above, &format!("node_modules/{name}"));
            entry(files, &package, subpath, endings)
        })
    };
    let declarations = nearest(name, subpath, DECLARATION_ENDINGS)
        .or_else(|| nearest(&types, subpath, DECLARATION_ENDINGS));
    let mut found: Vec<_> = declarations
        .into_iter()
        .chain(nearest(name, subpath, CODE_ENDINGS))
        .collect();
    if found.is_empty() {
        found.extend(nearest(
            "@types/node",
            &format!("/{specifier}"),
            DECLARATION_ENDINGS,
        ));
    }
    found
}

/// What an import in an installed file leads to.
pub fn imported(files: &dyn InstalledFiles, importer: &str, specifier: &str) -> Vec<RelPath> {
    let folder = paths::parent(importer);
    if !specifier.starts_with('.') {
        let mut entries = package_entries(files, folder, specifier);
        entries.truncate(1);
        return entries;
    }
    let Some(path) = paths::join(folder, specifier) else {
        return Vec::new();
    };
    let found =
        file(files, &path, DECLARATION_ENDINGS).or_else(|| file(files, &path, CODE_ENDINGS));
    Vec::from_iter(found)
}

/// `subpath` is empty, or starts with a slash.
fn entry(
    files: &dyn InstalledFiles,
    package: &str,
    subpath: &str,
    endings: &[&str],
) -> Option<RelPath> {
    let text = files
        .read(&paths::child(package, "package.json"))
        .unwrap_or_default();
    let manifest: Value = serde_json::from_str(&text).unwrap_or_default();
    let mut written = exported(&manifest["exports"], &format!(".{subpath}"));
    if subpath.is_empty() {
        let fields = ["types", "typings", "main", "module"].iter();
        written.extend(
            fields
                .filter_map(|field| manifest[field].as_str())
                .map(str::to_owned),
        );
    }
    written.push(format!(".{subpath}"));
    written
        .iter()
        .find_map(|path| file(files, &paths::join(package, path)?, endings))
}

/// The files that `exports` gives for a subpath such as `.` or `./client`.
fn exported(exports: &Value, subpath: &str) -> Vec<String> {
    let by_subpath = exports
        .as_object()
        .filter(|map| map.keys().any(|key| key.starts_with('.')));
    let Some(by_subpath) = by_subpath else {
        return if subpath == "." {
            targets(exports)
        } else {
            Vec::new()
        };
    };
    if let Some(exact) = by_subpath.get(subpath) {
        return targets(exact);
    }
    let mut matches = Vec::new();
    for (pattern, value) in by_subpath {
        if let Some((before, after)) = pattern.split_once('*')
            && let Some(star) = subpath
                .strip_prefix(before)
                .and_then(|rest| rest.strip_suffix(after))
        {
            matches.push((star, value));
        }
    }
    let Some((star, value)) = matches.into_iter().min_by_key(|(star, _)| star.len()) else {
        return Vec::new();
    };
    targets(value)
        .iter()
        .map(|target| target.replace('*', star))
        .collect()
}

fn targets(value: &Value) -> Vec<String> {
    match value {
        Value::String(path) => vec![path.clone()],
        Value::Array(choices) => choices.iter().flat_map(targets).collect(),
        Value::Object(_) => CONDITIONS
            .iter()
            .flat_map(|condition| targets(&value[condition]))
            .collect(),
        _ => Vec::new(),
    }
}

/// The file of one of these endings that a path stands for, whatever ending it is written with.
fn file(files: &dyn InstalledFiles, path: &str, endings: &[&str]) -> Option<RelPath> {
    if endings.iter().any(|ending| path.ends_with(ending))
        && let Some(exact) = files.locate(path)
    {
        return Some(exact);
    }
    let stem = CODE_ENDINGS
        .iter()
        .find_map(|ending| path.strip_suffix(ending))
        .unwrap_or(path);
    endings
        .iter()
        .find_map(|ending| files.locate(&format!("{stem}{ending}")))
}
