//! Where the repository's packages are, and which sources their build outputs come from.

use rustc_hash::FxHashMap;
use serde_json::Value;
use sliver_model::paths;

use super::{manifests::FRAMEWORKS_FIELD, workspaces::Workspaces};
use crate::{modules::Manifests, roles};

const OUTPUT_FOLDERS: &[&str] = &[
    "dist", "lib", "build", "out", "esm", "cjs", "es", "types", "dts",
];
const OUTPUT_EXTENSIONS: &[&str] = &[".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs"];
const SOURCE_EXTENSIONS: &[&str] = &[".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];
/// Tsconfigs may extend each other in a circle.
const MAX_BASES: usize = 8;

#[derive(Default)]
pub struct Layout {
    /// The text that the resolver is given for each manifest.
    pub manifests: FxHashMap<String, String>,
    /// For the folder of each tsconfig that sets them, or whose base does.
    pub module_suffixes: FxHashMap<String, Vec<String>>,
    /// The folders of the packages that depend on each framework.
    pub frameworks: FxHashMap<String, Vec<String>>,
    /// The folder of each package, by name.
    packages: FxHashMap<String, String>,
    /// What the tsconfigs in a folder build.
    builds: FxHashMap<String, Vec<Build>>,
}

/// A tsconfig's `outDir` and `rootDir`.
struct Build {
    output: String,
    source: String,
}

impl Layout {
    pub fn new(summaries: &Manifests) -> Self {
        let mut parsed: Vec<(&str, Value)> = Vec::new();
        for (path, summary) in summaries {
            parsed.push((path, serde_json::from_str(summary).unwrap_or_default()));
        }
        // Of two packages with one name, the less deeply buried one is the real one.
        parsed.sort_by_key(|(path, _)| path.matches('/').count());
        let mut layout = Self::default();
        let workspaces = Workspaces::new(&parsed);
        for (path, json) in &parsed {
            layout.note(path, json, &workspaces);
        }
        for (path, _) in &parsed {
            if paths::file_name(path) == "tsconfig.json"
                && let Some(suffixes) = module_suffixes(&parsed, path)
            {
                let folder = paths::parent(path).to_owned();
                layout.module_suffixes.insert(folder, suffixes);
            }
        }
        for (path, mut json) in parsed {
            layout.drop_missing_bases(summaries, path, &mut json);
            layout
                .manifests
                .insert(served_path(summaries, path), json.to_string());
        }
        layout
    }

    fn note(&mut self, path: &str, json: &Value, workspaces: &Workspaces) {
        let folder = paths::parent(path).to_owned();
        let frameworks = json[FRAMEWORKS_FIELD].as_array().into_iter().flatten();
        for framework in frameworks.filter_map(Value::as_str) {
            let folders = self.frameworks.entry(framework.to_owned()).or_default();
            folders.push(folder.clone());
        }
        let option = |key: &str| paths::join("", json["compilerOptions"][key].as_str()?);
        if let Some(name) = json["name"].as_str()
            && !roles::is_in_fixtures(path)
            && workspaces.installs(name, &folder)
        {
            self.packages.entry(name.to_owned()).or_insert(folder);
        } else if let Some(output) = option("outDir") {
            let source = option("rootDir").unwrap_or("src".into());
            self.builds
                .entry(folder)
                .or_default()
                .push(Build { output, source });
        }
    }

    /// A base that is not installed, or not generated yet, must not cost the paths that the
    /// tsconfig sets itself.
    fn drop_missing_bases(&self, summaries: &Manifests, path: &str, json: &mut Value) {
        for key in ["extends", "references"] {
            let Some(listed) = json.get_mut(key) else {
                continue;
            };
            let mut bases = match listed.take() {
                Value::Array(bases) => bases,
                only => vec![only],
            };
            bases.retain(|base| self.has_base(summaries, path, base));
            *listed = bases.into();
        }
    }

    fn has_base(&self, summaries: &Manifests, config: &str, base: &Value) -> bool {
        let written = base.as_str().or(base["path"].as_str()).unwrap_or_default();
        let in_package = self.installed(&format!("node_modules/{written}"));
        let Some(base) = in_package.or_else(|| paths::join(paths::parent(config), written)) else {
            return false;
        };
        let spellings = [
            format!("{base}.json"),
            paths::child(&base, "tsconfig.json"),
            base,
        ];
        spellings.iter().any(|file| summaries.contains_key(file))
    }

    /// Where a path under the top `node_modules` really is.
    pub fn installed(&self, path: &str) -> Option<String> {
        let inside = path.strip_prefix("node_modules/")?;
        let slashes_in_name = usize::from(inside.starts_with('@'));
        let name_end = inside
            .match_indices('/')
            .nth(slashes_in_name)
            .map_or(inside.len(), |(at, _)| at);
        let (name, rest) = inside.split_at(name_end);
        paths::join(self.packages.get(name)?, rest)
    }

    /// The sources that a build output may have been made from.
    pub fn sources(&self, path: &str) -> Vec<String> {
        let Some(base) = OUTPUT_EXTENSIONS
            .iter()
            .find_map(|extension| path.strip_suffix(extension))
        else {
            return Vec::new();
        };
        let is_package = |folder: &&str| {
            self.manifests
                .contains_key(&paths::child(folder, "package.json"))
        };
        let Some(package) = paths::ancestors(path).find(is_package) else {
            return Vec::new();
        };
        let Some(output) = paths::below(base, package) else {
            return Vec::new();
        };
        let mut sources = Vec::new();
        for source in self.source_bases(package, output) {
            for extension in SOURCE_EXTENSIONS {
                sources.push(paths::child(package, &format!("{source}{extension}")));
            }
        }
        sources
    }

    /// Paths inside a package, without their extensions.
    fn source_bases(&self, package: &str, output: &str) -> Vec<String> {
        let mut bases = Vec::new();
        for build in self.builds.get(package).into_iter().flatten() {
            if let Some(rest) = paths::below(output, &build.output) {
                bases.push(paths::child(&build.source, rest));
            }
        }
        if let Some((folder, rest)) = output.split_once('/')
            && OUTPUT_FOLDERS.contains(&folder)
        {
            bases.push(format!("src/{rest}"));
            // As in `dist/esm/a.js`.
            if let Some((_format, rest)) = rest.split_once('/') {
                bases.push(format!("src/{rest}"));
            }
            bases.push(rest.to_owned());
        }
        bases
    }
}

/// A tsconfig's `moduleSuffixes`, which may come from a base that it names by its path.
fn module_suffixes(configs: &[(&str, Value)], tsconfig: &str) -> Option<Vec<String>> {
    let mut wanted = tsconfig.to_owned();
    for _ in 0..MAX_BASES {
        let stem = wanted.trim_end_matches(".json");
        let is_wanted = |path: &str| path.strip_suffix(".json") == Some(stem);
        let (path, json) = configs.iter().find(|(path, _)| is_wanted(path))?;
        if let Some(suffixes) = json["compilerOptions"].get("moduleSuffixes") {
            return serde_json::from_value(suffixes.clone()).ok();
        }
        wanted = paths::join(paths::parent(path), json["extends"].as_str()?)?;
    }
    None
}

/// The resolver looks only for tsconfig.json, so a jsconfig.json is served under that name.
fn served_path(summaries: &Manifests, path: &str) -> String {
    if let Some(folder) = path.strip_suffix("jsconfig.json") {
        let tsconfig = format!("{folder}tsconfig.json");
        if !summaries.contains_key(&tsconfig) {
            return tsconfig;
        }
    }
    path.to_owned()
}
