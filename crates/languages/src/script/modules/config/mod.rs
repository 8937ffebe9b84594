//! The configs of bundlers and frameworks. They are programs, and are never run: only what they
//! write as literals is read.

mod aliases;
mod literals;
mod nuxt;

pub use aliases::Alias;
use literals::Literals;
pub use nuxt::{ComponentFolder, Nuxt};
use serde::{Deserialize, Serialize};
use sliver_model::paths;

use super::layout::Layout;
use crate::script::extract;

const EXTENSIONS: &[&str] = &["js", "ts", "mjs", "mts", "cjs", "cts"];
/// The tools whose config is called `<tool>.config.js`, and may declare aliases.
const TOOLS: &[&str] = &[
    "astro", "babel", "craco", "electron", "next", "nuxt", "quasar", "rollup", "rsbuild", "rspack",
    "svelte", "vite", "vitest", "vue",
];
/// A config in such a folder serves the package around that folder.
const CONFIG_FOLDERS: &[&str] = &[
    ".config",
    "build",
    "config",
    "configs",
    "internals",
    "scripts",
    "webpack",
];

/// What resolution reads of one config.
#[derive(Default, Serialize, Deserialize)]
pub struct Config {
    /// The folder whose files it applies to.
    pub scope: String,
    /// Of those that apply to a specifier, the first that leads to a file counts.
    pub aliases: Vec<Alias>,
    pub nuxt: Option<Nuxt>,
}

impl Config {
    /// Gives a framework's defaults to each package that depends on it and has no config for it.
    pub fn add_defaults(configs: &mut Vec<Self>, layout: &Layout) {
        let users = |framework| layout.frameworks.get(framework).into_iter().flatten();
        for scope in users("@sveltejs/kit") {
            let has_lib = |it: &Self| it.aliases.iter().any(|alias| alias.name == "$lib");
            if !configs.iter().any(|it| it.scope == *scope && has_lib(it)) {
                configs.push(Self {
                    scope: scope.clone(),
                    aliases: vec![Alias::of_folder("$lib", paths::child(scope, "src/lib"))],
                    nuxt: None,
                });
            }
        }
        for scope in users("nuxt") {
            // A module or a monorepo depends on Nuxt for the projects inside it.
            let is_inside = |it: &Self| paths::below(&it.scope, scope).is_some();
            if !configs.iter().any(|it| it.nuxt.is_some() && is_inside(it)) {
                configs.extend(read(&paths::child(scope, "nuxt.config.ts"), ""));
            }
        }
    }
}

pub fn is_config(path: &str) -> bool {
    if !EXTENSIONS.contains(&paths::extension(path)) {
        return false;
    }
    let tool = paths::stem(path);
    // Webpack's are often split, as in `webpack.common.js`.
    tool == "webpack" || TOOLS.contains(&tool) && paths::file_name(path).contains(".config.")
}

/// Gives JSON, or `None` for a config that says nothing about modules.
pub fn summarize(path: &str, text: &str) -> Option<String> {
    serde_json::to_string(&read(path, text)?).ok()
}

fn read(path: &str, text: &str) -> Option<Config> {
    let tree = extract::tree(text);
    let scope = scope_of(path);
    let literals = Literals::new(tree.root(), paths::parent(path), scope);
    let tool = paths::stem(path);
    let mut config = Config {
        scope: scope.to_owned(),
        aliases: aliases::declared(&literals, tool),
        nuxt: None,
    };
    let is_svelte_kit = tool == "svelte" && literals.options("kit").next().is_some()
        || tool == "vite" && text.contains("@sveltejs/kit/vite");
    if is_svelte_kit {
        config.aliases.extend(aliases::of_svelte_kit(&literals));
    } else if tool == "vue" {
        config
            .aliases
            .push(Alias::of_folder("@", paths::child(scope, "src")));
    } else if tool == "nuxt" {
        let nuxt = Nuxt::read(&literals, text);
        for (name, folder) in nuxt.aliases(scope) {
            config.aliases.push(Alias::of_folder(name, folder));
        }
        config.nuxt = Some(nuxt);
    }
    if config.aliases.is_empty() {
        return None;
    }
    Some(config)
}

fn scope_of(config: &str) -> &str {
    let is_project = |folder: &&str| !CONFIG_FOLDERS.contains(&paths::file_name(folder));
    paths::ancestors(config).find(is_project).unwrap_or("")
}
