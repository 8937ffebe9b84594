//! The settings that keep the servers we know from running the repository's code.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use sliver_model::Language;

use crate::{
    Failure,
    launch::{Launch, is_inside},
    settings::ServerSettings,
};

const TYPESCRIPT_SERVER: &str = "typescript-language-server";
const RUST_ANALYZER_FILES: &[&str] = &["rust-analyzer.toml", ".rust-analyzer.toml"];
const VIRTUAL_ENVIRONMENTS: &[&str] = &[".venv", "venv"];

/// What the server gets when it starts, and whenever it asks for its configuration.
pub(crate) fn options(
    language: Language,
    settings: &ServerSettings,
    launch: &Launch,
    root: &Path,
) -> Result<Value, Failure> {
    let mut options = match language {
        Language::TypeScript | Language::JavaScript => typescript(settings, launch, root)?,
        Language::Python => python(root),
        Language::Rust => rust(settings, root)?,
        _ => json!({}),
    };
    merge(&mut options, Value::Object(settings.options.clone()));
    Ok(options)
}

fn typescript(settings: &ServerSettings, launch: &Launch, root: &Path) -> Result<Value, Failure> {
    let mut options = json!({
        // It would download packages.
        "disableAutomaticTypingAcquisition": true,
        // That one answers from a single file while the project loads.
        "tsserver": { "useSyntaxServer": "never" },
    });
    let own_choice = settings
        .options
        .get("tsserver")
        .and_then(|it| it.get("path"));
    if settings.run_repository_code || own_choice.is_some() {
        return Ok(options);
    }
    // Unless it is given another, the server runs the TypeScript that the repository holds.
    let is_known_server = |word: &Path| word.to_string_lossy().contains(TYPESCRIPT_SERVER);
    match installed_tsserver(launch, root) {
        Some(tsserver) => options["tsserver"]["path"] = json!(tsserver.to_string_lossy()),
        None if launch.words().any(is_known_server) => {
            let reason = "no TypeScript is installed beside it, outside the repository";
            return Err(Failure::NotStarted(reason.to_owned()));
        }
        None => {}
    }
    Ok(options)
}

/// The TypeScript that is installed with the server, or else the one on the `PATH`.
fn installed_tsserver(launch: &Launch, root: &Path) -> Option<PathBuf> {
    let compiler = which::which_in("tsc", Some(&launch.search_path), &launch.folder).ok();
    let neighbours = launch.words().chain(compiler.as_deref());
    for neighbour in neighbours.filter(|path| path.is_absolute()) {
        let Ok(real) = dunce::canonicalize(neighbour) else {
            continue;
        };
        for folder in real.ancestors() {
            let package = folder.join("node_modules").join("typescript");
            let tsserver = package.join("lib").join("tsserver.js");
            // The server passes over a TypeScript whose version it cannot read.
            let is_whole = tsserver.is_file() && package.join("package.json").is_file();
            if is_whole && !is_inside(&tsserver, root) {
                return Some(tsserver);
            }
        }
    }
    None
}

/// Pyright would learn of the installed packages by running the environment's interpreter, which
/// is the repository's. Given their folder, it only reads them.
fn python(root: &Path) -> Value {
    let mut folders = Vec::new();
    for name in VIRTUAL_ENVIRONMENTS {
        let environment = root.join(name);
        folders.push(environment.join("Lib").join("site-packages"));
        // Most repositories have no such folder.
        if let Ok(versions) = fs::read_dir(environment.join("lib")) {
            folders.extend(versions.flatten().map(|it| it.path().join("site-packages")));
        }
    }
    folders.retain(|folder| folder.is_dir());
    let folders: Vec<_> = folders.iter().map(|it| it.to_string_lossy()).collect();
    json!({ "python": { "analysis": { "autoSearchPaths": true, "extraPaths": folders } } })
}

fn rust(settings: &ServerSettings, root: &Path) -> Result<Value, Failure> {
    // Nobody reads the diagnostics, and only a few files are asked about.
    let mut options = json!({ "checkOnSave": false, "cachePriming": { "enable": false } });
    if settings.run_repository_code {
        return Ok(options);
    }
    if let Some(file) = RUST_ANALYZER_FILES.iter().find(|it| root.join(it).exists()) {
        let reason = format!("the repository's {file} could have it run code");
        return Err(Failure::NotStarted(reason));
    }
    options["procMacro"] = json!({ "enable": false });
    options["cargo"] = json!({
        "buildScripts": { "enable": false },
        // These win over `.cargo/config.toml`, whose compiler even `cargo metadata` runs.
        "extraEnv": { "RUSTC": "rustc", "RUSTC_WRAPPER": "", "RUSTC_WORKSPACE_WRAPPER": "" },
    });
    Ok(options)
}

fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, over) => *base = over,
    }
}
