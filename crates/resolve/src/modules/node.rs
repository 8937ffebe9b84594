//! JavaScript and TypeScript modules: `oxc_resolver` over a file system made of the indexed files.
//!
//! That file system looks installed and built. Each package of the repository appears in the top `node_modules`,
//! and a missing build output appears where its source is.

use std::{
    io,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use oxc_resolver::{
    FileMetadata, FileSystem, ResolveContext, ResolveError, ResolveOptions, ResolverGeneric,
    TsconfigDiscovery,
};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};
use sliver_model::paths;

use super::{Manifests, Probe, Target};
use crate::keys::path_key;

pub type IsFile = Arc<dyn Fn(&str) -> bool + Send + Sync>;

const ROOT: &str = if cfg!(windows) { r"C:\root" } else { "/root" };
const ROOT_NAME: &str = "root";
const OUTPUT_FOLDERS: &[&str] = &[
    "dist", "lib", "build", "out", "esm", "cjs", "es", "types", "dts",
];
const SOURCE_EXTENSIONS: &[&str] = &[".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];

/// The fields of a package.json or a tsconfig that resolution reads, as plain JSON.
pub fn essence(name: &str, text: &str) -> Option<String> {
    let is_package = name == "package.json";
    if !is_package
        && !name.starts_with("tsconfig")
        && !name.starts_with("jsconfig")
        && !text.contains("\"compilerOptions\"")
    {
        return None;
    }
    let mut json = text.to_owned();
    json_strip_comments::strip(&mut json).ok()?;
    let mut fields: Map<String, Value> = serde_json::from_str(&json).ok()?;
    if is_package {
        fields.retain(|key, _| {
            matches!(
                key.as_str(),
                "name" | "main" | "module" | "types" | "source" | "exports" | "imports"
            )
        });
    } else {
        fields.retain(|key, _| {
            matches!(
                key.as_str(),
                "extends" | "references" | "include" | "exclude" | "files" | "compilerOptions"
            )
        });
        let options = fields
            .entry("compilerOptions")
            .or_insert(Map::new().into())
            .as_object_mut()?;
        options.retain(|key, _| {
            matches!(
                key.as_str(),
                "baseUrl" | "paths" | "rootDir" | "rootDirs" | "outDir" | "customConditions"
            )
        });
        options.insert("allowJs".into(), true.into());
    }
    Some(Value::Object(fields).to_string())
}

#[derive(Default)]
struct Layout {
    manifests: FxHashMap<String, String>,
    /// The folder of each package, by name.
    packages: FxHashMap<String, String>,
    /// For a package's folder, the `outDir` and `rootDir` of its tsconfigs.
    builds: FxHashMap<String, Vec<(String, String)>>,
}

#[derive(Clone)]
struct Files {
    layout: Arc<Layout>,
    is_file: IsFile,
}

impl Layout {
    fn new(manifests: &Manifests) -> Self {
        let mut layout = Self::default();
        let mut parsed: Vec<(&String, Value)> = manifests
            .iter()
            .filter_map(|(path, essence)| Some((path, serde_json::from_str(essence).ok()?)))
            .collect();
        // Of two packages with one name, the less deeply buried one is the real one.
        parsed.sort_by_key(|(path, _)| path.matches('/').count());
        for (path, json) in &parsed {
            let folder = paths::parent(path).to_owned();
            let option = |key: &str| paths::join("", json["compilerOptions"][key].as_str()?);
            if let Some(name) = json["name"]
                .as_str()
                .filter(|_| paths::role(path) != paths::Role::Fixture)
            {
                layout.packages.entry(name.to_owned()).or_insert(folder);
            } else if let Some(output) = option("outDir") {
                layout
                    .builds
                    .entry(folder)
                    .or_default()
                    .push((output, option("rootDir").unwrap_or("src".into())));
            }
        }
        for (path, mut json) in parsed {
            layout.drop_missing_bases(manifests, path, &mut json);
            let served = path
                .strip_suffix("jsconfig.json")
                .map_or(path.clone(), |folder| format!("{folder}tsconfig.json"));
            layout.manifests.insert(
                if manifests.contains_key(&served) {
                    path.clone()
                } else {
                    served
                },
                json.to_string(),
            );
        }
        layout
    }

    /// A base that is not installed, or not generated yet, must not cost the paths that the tsconfig sets itself.
    fn drop_missing_bases(&self, manifests: &Manifests, path: &str, json: &mut Value) {
        let exists = |base: &Value| {
            let base = base.as_str().or(base["path"].as_str()).unwrap_or_default();
            let found = self
                .installed(&format!("node_modules/{base}"))
                .or_else(|| paths::join(paths::parent(path), base));
            found.is_some_and(|base| {
                [
                    format!("{base}.json"),
                    paths::child(&base, "tsconfig.json"),
                    base,
                ]
                .iter()
                .any(|file| manifests.contains_key(file))
            })
        };
        for key in ["extends", "references"] {
            if let Some(listed) = json.get_mut(key) {
                let bases = listed
                    .as_array()
                    .cloned()
                    .unwrap_or_else(|| vec![listed.clone()]);
                *listed = bases.into_iter().filter(exists).collect();
            }
        }
    }

    /// Where a path under the top `node_modules` really is.
    fn installed(&self, path: &str) -> Option<String> {
        let inside = path.strip_prefix("node_modules/")?;
        let end = inside
            .match_indices('/')
            .nth(usize::from(inside.starts_with('@')))
            .map_or(inside.len(), |(at, _)| at);
        paths::join(self.packages.get(&inside[..end])?, &inside[end..])
    }

    /// The real path, for one that the resolver asks about.
    fn real(&self, path: &Path) -> Option<String> {
        let mut parts = path.components().filter_map(|part| {
            if let Component::Normal(name) = part {
                name.to_str()
            } else {
                None
            }
        });
        parts.next().filter(|&first| first == ROOT_NAME)?;
        let path = parts.collect::<Vec<_>>().join("/");
        if path.contains("node_modules") {
            self.installed(&path)
        } else {
            Some(path)
        }
    }

    /// The sources that a build output may have been made from.
    fn sources(&self, path: &str) -> Vec<String> {
        let emitted = [".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs"]
            .iter()
            .find_map(|extension| path.strip_suffix(extension));
        let package = paths::ancestors(path).find(|folder| {
            self.manifests
                .contains_key(&paths::child(folder, "package.json"))
        });
        let (Some(package), Some(inside)) = (
            package,
            emitted
                .zip(package)
                .and_then(|(base, package)| paths::below(base, package)),
        ) else {
            return Vec::new();
        };
        let configured = self.builds.get(package).into_iter().flatten();
        let mut bases: Vec<_> = configured
            .filter_map(|(output, source)| {
                Some(paths::child(source, paths::below(inside, output)?))
            })
            .collect();
        if let Some((_, rest)) = inside
            .split_once('/')
            .filter(|(folder, _)| OUTPUT_FOLDERS.contains(folder))
        {
            let without_format = rest.split_once('/').map(|(_, rest)| rest);
            bases.extend(
                [rest]
                    .into_iter()
                    .chain(without_format)
                    .map(|rest| format!("src/{rest}"))
                    .chain([rest.to_owned()]),
            );
        }
        bases
            .iter()
            .flat_map(|base| {
                SOURCE_EXTENSIONS
                    .iter()
                    .map(move |extension| paths::child(package, &format!("{base}{extension}")))
            })
            .collect()
    }
}

impl Files {
    fn locate(&self, real: &str) -> Option<String> {
        let exists = |path: &str| (self.is_file)(path) || self.layout.manifests.contains_key(path);
        if exists(real) {
            Some(real.to_owned())
        } else {
            self.layout
                .sources(real)
                .into_iter()
                .find(|source| exists(source))
        }
    }
}

impl FileSystem for Files {
    fn new() -> Self {
        Self {
            layout: Arc::default(),
            is_file: Arc::new(|_| false),
        }
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        self.layout
            .real(path)
            .and_then(|real| self.layout.manifests.get(&real).cloned())
            .ok_or(io::ErrorKind::NotFound.into())
    }

    /// Whatever is no file passes for a folder, so that no lookup depends on which folders exist.
    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let holds_packages = path
            .ancestors()
            .take(2)
            .any(|folder| folder == Path::new(ROOT).join("node_modules"))
            && path
                .file_name()
                .and_then(|name| name.to_str())
                .is_some_and(|name| name == "node_modules" || name.starts_with('@'));
        match self.layout.real(path) {
            Some(real) if self.locate(&real).is_some() => Ok(FileMetadata::new(true, false, false)),
            Some(real)
                if !self.layout.manifests.contains_key(&format!("{real}.json"))
                    || !real.contains("tsconfig") =>
            {
                Ok(FileMetadata::new(false, true, false))
            }
            None if holds_packages => Ok(FileMetadata::new(false, true, false)),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, _: &Path) -> Result<PathBuf, ResolveError> {
        Err(io::Error::from(io::ErrorKind::NotFound).into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }
}

pub struct Resolver {
    files: Files,
    /// One for each set of conditions in `exports`, since a package's first choice may be a bundle with no source.
    resolvers: [ResolverGeneric<Files>; 2],
}

impl Resolver {
    pub fn new(manifests: &Manifests, is_file: IsFile) -> Self {
        let files = Files {
            layout: Arc::new(Layout::new(manifests)),
            is_file,
        };
        let strings = |items: &[&str]| {
            items
                .iter()
                .map(|&item| item.to_owned())
                .collect::<Vec<_>>()
        };
        let alias = |emitted: &str, sources: &[&str]| (emitted.to_owned(), strings(sources));
        let options = |conditions: &[&str]| ResolveOptions {
            cwd: Some(ROOT.into()),
            tsconfig: Some(TsconfigDiscovery::Auto),
            condition_names: strings(conditions),
            extensions: strings(&[
                ".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mjs", ".cjs", ".mts", ".cts", ".json",
                ".vue", ".svelte",
            ]),
            extension_alias: vec![
                alias(".js", &[".ts", ".tsx", ".js", ".jsx", ".d.ts"]),
                alias(".jsx", &[".tsx", ".jsx"]),
                alias(".mjs", &[".mts", ".mjs", ".d.mts"]),
                alias(".cjs", &[".cts", ".cjs", ".d.cts"]),
            ],
            main_fields: strings(&["source", "module", "main", "types"]),
            symlinks: false,
            node_path: false,
            ..ResolveOptions::default()
        };
        let first = ResolverGeneric::new_with_file_system(
            files.clone(),
            options(&["source", "import", "require", "node"]),
        );
        let second = first.clone_with_options(options(&["types", "require", "browser"]));
        Self {
            files,
            resolvers: [first, second],
        }
    }

    pub fn find(&self, probe: &mut Probe, from: &str, specifier: &str) -> Target {
        let importer = Path::new(ROOT).join(from);
        let tsconfig = self.resolvers[0].find_tsconfig(&importer).ok().flatten();
        let (layout, is_relative) = (&self.files.layout, specifier.starts_with('.'));
        for resolver in &self.resolvers[..if is_relative { 1 } else { 2 }] {
            let mut context = ResolveContext::default();
            let resolved = resolver.resolve_with_context(
                importer.parent().unwrap_or(&importer),
                specifier,
                tsconfig.as_deref(),
                &mut context,
            );
            let tried = context
                .file_dependencies
                .iter()
                .chain(&context.missing_dependencies)
                .filter_map(|path| layout.real(path));
            for path in tried.filter(|path| {
                !path.ends_with("package.json") || specifier.ends_with("package.json")
            }) {
                probe.reads.extend(
                    layout
                        .sources(&path)
                        .iter()
                        .chain([&path])
                        .map(|path| path_key(path)),
                );
            }
            let found = resolved
                .ok()
                .and_then(|resolved| self.files.locate(&layout.real(resolved.path())?));
            if let Some(id) = found.and_then(|path| probe.file(&path)) {
                return Target::File(id);
            }
        }
        let Some(base) = layout.installed(&format!("node_modules/{specifier}")) else {
            let is_alias = ["@/", "~", "#"]
                .iter()
                .any(|mark| specifier.starts_with(mark));
            return if is_relative || is_alias {
                Target::Missing
            } else {
                Target::External(specifier.trim_start_matches("node:").to_owned())
            };
        };
        // A package of this repository whose entry is a bundle: its source is nearly always here.
        let entries = ["src/index.ts", "src/index.tsx", "src/index.js", "index.ts"]
            .map(|entry| paths::child(&base, entry));
        entries
            .iter()
            .find_map(|path| probe.file(path))
            .map_or(Target::Missing, Target::File)
    }
}
