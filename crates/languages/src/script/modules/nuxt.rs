//! Nuxt's auto-imports: the composables, utilities and components that a file uses unimported.

use sliver_model::{Language, paths};
use sliver_resolve::{ImplicitImport, Package, Probe, ProvidedName, Unit};

use super::config::{ComponentFolder, Config, Nuxt};
use crate::script::extract::pascal_case;

const DEFAULT: &str = "default";
/// Provided by a file that passes on all the exports of another.
const ANY_NAME: &str = "*";
/// What a file provides cannot depend on a config. So only files in folders of these names offer
/// their exports, and a config chooses among them.
const IMPORT_FOLDERS: &[&str] = &[
    "composables",
    "constants",
    "helpers",
    "store",
    "stores",
    "types",
    "utils",
];
const SERVER_FOLDERS: &[&str] = &["server/utils", "server/types"];
const SHARED_FOLDERS: &[&str] = &["shared/utils", "shared/types"];

/// The names under which a file may be auto-imported, if its project turns out to be Nuxt's.
pub fn provided_names(unit: &Unit) -> Vec<ProvidedName> {
    if unit.language == Language::Vue {
        return vec![component_key(&pascal_case(paths::module_name(&unit.path)))];
    }
    let mut folders = paths::parent(&unit.path).split('/');
    if !folders.any(|folder| IMPORT_FOLDERS.contains(&folder)) {
        return Vec::new();
    }
    let mut names = Vec::new();
    for export in &unit.interface.exports.fields {
        if export.name == DEFAULT {
            names.push(export_key(&default_export_name(&unit.path)));
        } else {
            names.push(export_key(&export.name));
        }
    }
    if !unit.interface.exports.spreads.is_empty() {
        names.push(export_key(ANY_NAME));
    }
    names
}

fn export_key(name: &str) -> ProvidedName {
    ProvidedName::top_level(&Package::Named("#imports".into()), name)
}

/// How a component's name starts depends on the config, so it is found by its last word.
fn component_key(name: &str) -> ProvidedName {
    let last_word = &name[name.rfind(char::is_uppercase).unwrap_or(0)..];
    ProvidedName::top_level(&Package::Named("#components".into()), last_word)
}

/// The exports that a name may mean in a file, those of its own project first.
pub fn implicit_imports(
    configs: &[Config],
    probe: &mut Probe,
    from: &Unit,
    name: &str,
) -> Vec<ImplicitImport> {
    let mut imports = Vec::new();
    let layers = layers_of(configs, &from.path);
    let is_server = layers
        .iter()
        .any(|layer| layer.inside(&from.path, "server").is_some());
    for layer in layers {
        for key in [export_key(name), export_key(ANY_NAME)] {
            for unit in probe.providers(&key) {
                if unit.id != from.id && layer.imports_from(&unit.path, is_server) {
                    imports.push(ImplicitImport::new(unit, name));
                    if default_export_name(&unit.path) == name {
                        imports.push(ImplicitImport::new(unit, DEFAULT));
                    }
                }
            }
        }
        if is_server || !name.starts_with(char::is_uppercase) {
            continue;
        }
        for unit in probe.providers(&component_key(name)) {
            let own_name = layer.component_name(&unit.path);
            if own_name.is_some_and(|own| own == name || name.strip_prefix("Lazy") == Some(&own)) {
                imports.push(ImplicitImport::new(unit, DEFAULT));
            }
        }
    }
    imports
}

#[derive(Clone, Copy)]
struct Layer<'a> {
    folder: &'a str,
    nuxt: &'a Nuxt,
}

/// The project that holds a file, and the layers that it is made of.
fn layers_of<'a>(configs: &'a [Config], path: &str) -> Vec<Layer<'a>> {
    let all = configs.iter().filter_map(|config| {
        Some(Layer {
            folder: &config.scope,
            nuxt: config.nuxt.as_ref()?,
        })
    });
    let holders = all
        .clone()
        .filter(|layer| paths::below(path, layer.folder).is_some());
    let Some(own) = holders.max_by_key(|layer| layer.folder.len()) else {
        return Vec::new();
    };
    // A layer sees the project that it lies in, too.
    let outer = all
        .clone()
        .find(|outer| outer.extends(own) && paths::below(own.folder, outer.folder).is_some());
    let mut layers = vec![outer.unwrap_or(own)];
    let mut next = 0;
    while let Some(&layer) = layers.get(next) {
        for base in all.clone().filter(|base| layer.extends(*base)) {
            if !layers.iter().any(|known| known.folder == base.folder) {
                layers.push(base);
            }
        }
        next += 1;
    }
    layers
}

impl Layer<'_> {
    fn extends(self, base: Self) -> bool {
        paths::parent(base.folder) == paths::child(self.folder, "layers")
            || self.nuxt.layers.iter().any(|layer| layer == base.folder)
    }

    /// What is left of a path inside a folder of one of the sources, or of the project.
    fn inside<'p>(self, path: &'p str, folder: &str) -> Option<&'p str> {
        let sources = self.nuxt.sources.iter().map(String::as_str);
        let mut roots = sources.chain([self.folder]);
        roots.find_map(|root| paths::below(paths::below(path, root)?, folder))
    }

    fn imports_from(self, path: &str, is_server: bool) -> bool {
        let holds = |folder: &&str| self.inside(path, folder).is_some();
        if SHARED_FOLDERS.iter().any(holds) {
            return true;
        }
        if is_server {
            return SERVER_FOLDERS.iter().any(holds);
        }
        self.nuxt.import_folders.iter().any(|folder| {
            let rest = self.inside(path, &folder.path);
            rest.is_some_and(|rest| folder.is_recursive || !paths::module_path(rest).contains('/'))
        })
    }

    fn component_name(self, path: &str) -> Option<String> {
        let mut folders = self.nuxt.component_folders.iter();
        folders.find_map(|folder| Some(component_name(folder, self.inside(path, &folder.path)?)))
    }
}

/// `base/form/Input.vue` is `BaseFormInput`, and so is `base/form/FormInput.vue`.
fn component_name(folder: &ComponentFolder, path: &str) -> String {
    let path = paths::module_path(path);
    let own = pascal_case(paths::stem(path));
    let mut prefix = pascal_case(&folder.prefix);
    if folder.has_path_prefix {
        // A folder in parentheses only groups.
        let named = paths::parent(path)
            .split('/')
            .filter(|it| !it.starts_with('('));
        prefix.extend(named.map(pascal_case));
    }
    for (at, _) in prefix.match_indices(char::is_uppercase) {
        let rest = own.strip_prefix(&prefix[at..]);
        if rest.is_some_and(|rest| !rest.starts_with(char::is_lowercase)) {
            return format!("{}{own}", &prefix[..at]);
        }
    }
    prefix + &own
}

/// The default export of `use-cart.ts` is imported as `useCart`.
fn default_export_name(path: &str) -> String {
    let mut name = pascal_case(paths::module_name(path));
    if let Some(first) = name.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    name
}
