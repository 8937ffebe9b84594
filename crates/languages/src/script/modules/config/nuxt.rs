//! What a Nuxt config says about the folders that are imported from without an `import`.

use serde::{Deserialize, Serialize};
use sliver_model::paths;
use sliver_syntax::Node;

use super::literals::Literals;

#[derive(Default, Serialize, Deserialize)]
pub struct Nuxt {
    /// Where the application's code may be: its `srcDir`, or else `app` and the project's folder.
    pub sources: Vec<String>,
    /// The folders that it extends.
    pub layers: Vec<String>,
    /// The folders inside a source whose files' exports are imported.
    pub import_folders: Vec<ImportFolder>,
    /// The first that holds a component names it.
    pub component_folders: Vec<ComponentFolder>,
}

#[derive(Serialize, Deserialize)]
pub struct ImportFolder {
    pub path: String,
    pub is_recursive: bool,
}

#[derive(Serialize, Deserialize)]
pub struct ComponentFolder {
    /// Inside a source.
    pub path: String,
    pub prefix: String,
    /// Whether the folders below it are part of a component's name.
    pub has_path_prefix: bool,
}

impl Nuxt {
    pub fn read(literals: &Literals, text: &str) -> Self {
        let mut nuxt = Self::default();
        let mut sources = strings(literals, literals.options("srcDir"));
        if sources.is_empty() {
            sources = vec!["app".to_owned(), ".".to_owned()];
        }
        let places =
            |written: Vec<String>| written.into_iter().filter_map(|it| literals.place(&it));
        nuxt.sources.extend(places(sources));
        let mut layers = strings(literals, literals.options("extends"));
        layers.retain(|layer| Literals::is_path(layer));
        nuxt.layers.extend(places(layers));
        nuxt.read_import_folders(literals, text);
        nuxt.read_component_folders(literals);
        nuxt
    }

    fn read_import_folders(&mut self, literals: &Literals, text: &str) {
        let imports = literals.options("imports");
        let listed = imports.filter_map(|imports| literals.option(imports, "dirs"));
        let mut globs = strings(literals, listed.chain(literals.options("storesDirs")));
        globs.extend(["composables", "utils"].map(String::from));
        if text.contains("@pinia/nuxt") {
            globs.push("stores".to_owned());
        }
        for glob in &globs {
            let folder = glob.split('*').next().unwrap_or_default();
            self.import_folders.push(ImportFolder {
                path: inside_source(folder),
                is_recursive: glob.contains("**") || glob.contains("*/"),
            });
        }
    }

    fn read_component_folders(&mut self, literals: &Literals) {
        for option in literals.options("components") {
            let list = literals.option(option, "dirs").unwrap_or(option);
            if list.is("array") {
                let folders = list
                    .children()
                    .filter_map(|it| component_folder(literals, it));
                self.component_folders.extend(folders);
            }
        }
        for path in ["components/global", "components/islands", "components"] {
            self.component_folders.push(ComponentFolder {
                path: path.to_owned(),
                prefix: String::new(),
                has_path_prefix: true,
            });
        }
        // A folder inside another takes its components from that one. The sort is stable.
        self.component_folders
            .sort_by_key(|folder| std::cmp::Reverse(folder.path.matches('/').count()));
    }

    /// The aliases that Nuxt sets, for a project in this folder.
    pub fn aliases(&self, project: &str) -> Vec<(&'static str, String)> {
        let mut aliases = vec![
            ("~~", project.to_owned()),
            ("@@", project.to_owned()),
            ("#shared", paths::child(project, "shared")),
            ("#server", paths::child(project, "server")),
        ];
        for source in &self.sources {
            aliases.push(("~", source.clone()));
            aliases.push(("@", source.clone()));
        }
        aliases
    }
}

/// Reads `"~/widgets"` or `{ path, prefix, pathPrefix }`.
fn component_folder<'t>(literals: &Literals<'t>, entry: Node<'t>) -> Option<ComponentFolder> {
    let option = |name| literals.option(entry, name);
    let path = literals.string(option("path").unwrap_or(entry))?;
    let prefix = option("prefix").and_then(|prefix| literals.string(prefix));
    Some(ComponentFolder {
        path: inside_source(&path),
        prefix: prefix.unwrap_or_default(),
        has_path_prefix: option("pathPrefix").is_none_or(|flag| !flag.is("false")),
    })
}

fn inside_source(folder: &str) -> String {
    let inside = folder.trim_start_matches(['~', '@', '.', '/']);
    inside.trim_end_matches('/').to_owned()
}

/// The strings of options that each take one string, or a list of them.
fn strings<'t>(literals: &Literals<'t>, options: impl Iterator<Item = Node<'t>>) -> Vec<String> {
    let mut strings = Vec::new();
    for option in options {
        if option.is("array") {
            strings.extend(option.children().filter_map(|item| literals.string(item)));
        } else {
            strings.extend(literals.string(option));
        }
    }
    strings
}
