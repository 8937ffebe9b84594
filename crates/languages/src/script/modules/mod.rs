//! JavaScript and TypeScript modules: `oxc_resolver` over a file system made of the indexed files.

mod angular;
mod config;
mod file_system;
mod layout;
mod manifests;
mod nuxt;
mod workspaces;

use std::{path::Path, sync::Arc};

use config::Config;
use file_system::{IndexedFiles, ROOT, served};
use layout::Layout;
use oxc_resolver::{ResolveContext, ResolveOptions, ResolverGeneric, TsconfigDiscovery};
use rustc_hash::FxHashMap;
use sliver_model::{FileId, ModulePath, paths};
use sliver_resolve::{ImplicitImport, Module, ModuleFinder, Probe, ProvidedName, Unit};

use super::{Script, extract::angular::is_template_name};
use crate::modules::{IsFile, Manifests, ModuleRules};

const EXTENSIONS: &[&str] = &[
    ".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mjs", ".cjs", ".mts", ".cts", ".json", ".vue",
    ".svelte",
];
const PREFERRED_CONDITIONS: &[&str] = &["source", "import", "require", "node"];
/// How a specifier starts that is surely an alias of a folder, and no package's name.
const ALIAS_MARKS: &[&str] = &["@/", "~", "#"];
/// Where the source of a package nearly always starts, when its manifest names only a bundle.
const USUAL_ENTRIES: &[&str] = &["src/index.ts", "src/index.tsx", "src/index.js", "index.ts"];

impl ModuleRules for Script {
    /// Any JSON file may be the base of a tsconfig.
    fn may_be_manifest(&self, path: &str) -> bool {
        path.ends_with(".json")
            || paths::file_name(path) == workspaces::PNPM_FILE
            || config::is_config(path)
    }

    fn summarize(&self, path: &str, text: &str) -> Option<String> {
        if config::is_config(path) {
            return config::summarize(path, text);
        }
        match paths::file_name(path) {
            workspaces::PNPM_FILE => workspaces::summarize_pnpm(text),
            name => manifests::summarize(name, text),
        }
    }

    fn problem(&self, path: &str, text: &str) -> Option<String> {
        manifests::problem(paths::file_name(path), text)
    }

    fn finder(&self, mut manifests: Manifests, is_file: IsFile) -> Box<dyn ModuleFinder> {
        let mut configs: Vec<Config> = Vec::new();
        for (_, summary) in manifests.extract_if(.., |path, _| config::is_config(path)) {
            configs.extend(serde_json::from_str(&summary).ok());
        }
        let files = IndexedFiles {
            layout: Arc::new(Layout::new(&manifests)),
            is_file,
        };
        Config::add_defaults(&mut configs, &files.layout);
        let preferred =
            ResolverGeneric::new_with_file_system(files.clone(), options(PREFERRED_CONDITIONS));
        let fallback = preferred.clone_with_options(options(&["types", "require", "browser"]));
        let mut suffixed = FxHashMap::default();
        for (folder, suffixes) in &files.layout.module_suffixes {
            let resolver = preferred.clone_with_options(options_with_suffixes(suffixes));
            suffixed.insert(folder.clone(), resolver);
        }
        Box::new(NodeModules {
            configs,
            suffixed,
            files,
            preferred,
            fallback,
        })
    }
}

/// The names under which a framework may import a file without an `import`.
pub fn provided_names(unit: &Unit) -> Vec<ProvidedName> {
    let mut names = nuxt::provided_names(unit);
    names.extend(angular::provided_names(unit));
    names
}

struct NodeModules {
    configs: Vec<Config>,
    /// For the folder of each tsconfig that has `moduleSuffixes`.
    suffixed: FxHashMap<String, ResolverGeneric<IndexedFiles>>,
    files: IndexedFiles,
    preferred: ResolverGeneric<IndexedFiles>,
    /// With other conditions for `exports`, since a package's first choice may be a bundle with no
    /// source.
    fallback: ResolverGeneric<IndexedFiles>,
}

impl ModuleFinder for NodeModules {
    fn find(&self, probe: &mut Probe, from: &Unit, path: &ModulePath) -> Module {
        let ModulePath::Written(specifier) = path else {
            return Module::File(from.id);
        };
        let importer = served(&from.path);
        let mut folders = paths::ancestors(&from.path);
        let suffixed = folders.find_map(|folder| self.suffixed.get(folder));
        let resolver = suffixed.unwrap_or(&self.preferred);
        if let Some(id) = self.resolve(resolver, probe, &importer, specifier) {
            return Module::File(id);
        }
        if specifier.starts_with('.') {
            return Module::Missing;
        }
        if let Some(module) = self.aliased(resolver, probe, from, specifier) {
            return module;
        }
        if let Some(id) = self.resolve(&self.fallback, probe, &importer, specifier) {
            return Module::File(id);
        }
        if let Some(package) = self
            .files
            .layout
            .installed(&format!("node_modules/{specifier}"))
        {
            let entries = USUAL_ENTRIES
                .iter()
                .map(|entry| paths::child(&package, entry));
            return probe.first_file(entries).unwrap_or(Module::Missing);
        }
        if ALIAS_MARKS.iter().any(|mark| specifier.starts_with(mark)) {
            return Module::Missing;
        }
        Module::External(specifier.trim_start_matches("node:").to_owned())
    }

    fn is_declared(&self, from: &Unit, library: &str) -> bool {
        let mut packages = self
            .files
            .layout
            .frameworks
            .get(library)
            .into_iter()
            .flatten();
        packages.any(|package| paths::below(&from.path, package).is_some())
    }

    fn implicit_imports(&self, probe: &mut Probe, from: &Unit, name: &str) -> Vec<ImplicitImport> {
        if is_template_name(name) {
            return Vec::from_iter(angular::implicit_import(probe, from, name));
        }
        nuxt::implicit_imports(&self.configs, probe, from, name)
    }
}

impl NodeModules {
    /// Follows the aliases of the nearest configs that have one for this specifier.
    fn aliased(
        &self,
        resolver: &ResolverGeneric<IndexedFiles>,
        probe: &mut Probe,
        from: &Unit,
        specifier: &str,
    ) -> Option<Module> {
        // Any file at the top will do, as the place from which a target is relative.
        let importer = Path::new(ROOT).join("config");
        for folder in paths::ancestors(&from.path) {
            let mut is_alias = false;
            let mut files = Vec::new();
            for config in self.configs.iter().filter(|config| config.scope == folder) {
                files.extend(config.aliases.iter().find_map(|alias| {
                    let target = alias.apply(specifier)?;
                    is_alias |= !alias.name.is_empty();
                    self.resolve(resolver, probe, &importer, &format!("./{target}"))
                }));
            }
            files.dedup();
            // Which of two configs builds a file is not known.
            if let [only] = files[..] {
                return Some(Module::File(only));
            }
            if is_alias {
                return Some(Module::Missing);
            }
        }
        None
    }

    fn resolve(
        &self,
        resolver: &ResolverGeneric<IndexedFiles>,
        probe: &mut Probe,
        importer: &Path,
        specifier: &str,
    ) -> Option<FileId> {
        // A tsconfig that cannot be loaded costs its aliases, whose imports then show as unknown.
        let tsconfig = self.preferred.find_tsconfig(importer).ok().flatten();
        let mut context = ResolveContext::default();
        let resolved = resolver.resolve_with_context(
            importer.parent()?,
            specifier,
            tsconfig.as_deref(),
            &mut context,
        );
        for tried in context
            .file_dependencies
            .iter()
            .chain(&context.missing_dependencies)
        {
            let Some(path) = self.files.real_path(tried) else {
                continue;
            };
            // A change to a manifest resolves every file again anyway.
            if path.ends_with("package.json") && !specifier.ends_with("package.json") {
                continue;
            }
            probe.depend_on(&path);
            for source in self.files.layout.sources(&path) {
                probe.depend_on(&source);
            }
        }
        let path = self.files.real_path(resolved.ok()?.path())?;
        probe.file(&self.files.locate(&path)?)
    }
}

fn options(conditions: &[&str]) -> ResolveOptions {
    let alias = |emitted: &str, sources: &[&str]| (emitted.to_owned(), strings(sources));
    ResolveOptions {
        cwd: Some(ROOT.into()),
        tsconfig: Some(TsconfigDiscovery::Auto),
        condition_names: strings(conditions),
        extensions: strings(EXTENSIONS),
        extension_alias: vec![
            alias(".js", &[".ts", ".tsx", ".js", ".jsx", ".d.ts"]),
            alias(".jsx", &[".tsx", ".jsx"]),
            alias(".mjs", &[".mts", ".mjs", ".d.mts"]),
            alias(".cjs", &[".cts", ".cjs", ".d.cts"]),
        ],
        main_fields: strings(&["source", "module", "main", "types", "typings"]),
        symlinks: false,
        node_path: false,
        ..ResolveOptions::default()
    }
}

/// With the suffixes `.ios` and none, `./a` is `a.ios.ts` before it is `a.ts`.
fn options_with_suffixes(suffixes: &[String]) -> ResolveOptions {
    let with_suffixes = |extensions: &[String]| {
        let mut endings = Vec::new();
        for extension in extensions {
            endings.extend(suffixes.iter().map(|suffix| format!("{suffix}{extension}")));
        }
        endings
    };
    let mut options = options(PREFERRED_CONDITIONS);
    options.extensions = with_suffixes(&options.extensions);
    for (_, sources) in &mut options.extension_alias {
        *sources = with_suffixes(sources);
    }
    options
}

fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(|&item| item.to_owned()).collect()
}
