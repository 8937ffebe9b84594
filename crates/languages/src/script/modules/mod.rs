//! JavaScript and TypeScript modules: `oxc_resolver` over a file system made of the indexed files.

mod file_system;
mod layout;
mod manifests;

use std::{path::Path, sync::Arc};

use file_system::{IndexedFiles, ROOT};
use layout::Layout;
use oxc_resolver::{ResolveContext, ResolveOptions, ResolverGeneric, TsconfigDiscovery};
use sliver_model::{FileId, ModulePath, paths};
use sliver_resolve::{Module, ModuleFinder, Probe, Unit};

use super::Script;
use crate::modules::{IsFile, Manifests, ModuleRules};

const EXTENSIONS: &[&str] = &[
    ".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mjs", ".cjs", ".mts", ".cts", ".json", ".vue",
    ".svelte",
];
/// How a specifier starts that is surely an alias of a folder, and no package's name.
const ALIAS_MARKS: &[&str] = &["@/", "~", "#"];
/// Where the source of a package nearly always starts, when its manifest names only a bundle.
const USUAL_ENTRIES: &[&str] = &["src/index.ts", "src/index.tsx", "src/index.js", "index.ts"];

impl ModuleRules for Script {
    /// Any JSON file may be the base of a tsconfig.
    fn may_be_manifest(&self, path: &str) -> bool {
        path.ends_with(".json")
    }

    fn summarize(&self, path: &str, text: &str) -> Option<String> {
        manifests::summarize(paths::file_name(path), text)
    }

    fn finder(&self, manifests: Manifests, is_file: IsFile) -> Box<dyn ModuleFinder> {
        let files = IndexedFiles {
            layout: Arc::new(Layout::new(&manifests)),
            is_file,
        };
        let preferred = ResolverGeneric::new_with_file_system(
            files.clone(),
            options(&["source", "import", "require", "node"]),
        );
        let fallback = preferred.clone_with_options(options(&["types", "require", "browser"]));
        Box::new(NodeModules {
            files,
            preferred,
            fallback,
        })
    }
}

struct NodeModules {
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
        let importer = Path::new(ROOT).join(from.path.as_str());
        if let Some(id) = self.resolve(&self.preferred, probe, &importer, specifier) {
            return Module::File(id);
        }
        if specifier.starts_with('.') {
            return Module::Missing;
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
}

impl NodeModules {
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
        main_fields: strings(&["source", "module", "main", "types"]),
        symlinks: false,
        node_path: false,
        ..ResolveOptions::default()
    }
}

fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(|&item| item.to_owned()).collect()
}
