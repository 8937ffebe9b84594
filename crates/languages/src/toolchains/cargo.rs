//! Rust's crates, and `cargo test`.

use sliver_model::{Language, Result, paths};
use toml::Table;

use super::{
    Description, Folder, Library, Offer, Package, ProjectFiles, Publication, TestRun, Toolchain,
    libraries_among, quoted,
    test_commands::{Invocation, Style},
};

const MANIFEST: &str = "Cargo.toml";
const LIBRARIES: &[Library] = &[
    ("axum", "axum"),
    ("actix-web", "actix-web"),
    ("rocket", "Rocket"),
    ("warp", "warp"),
    ("tonic", "tonic"),
    ("tauri", "Tauri"),
    ("bevy", "Bevy"),
    ("leptos", "Leptos"),
    ("ratatui", "Ratatui"),
    ("sqlx", "SQLx"),
    ("diesel", "Diesel"),
    ("sea-orm", "SeaORM"),
    ("rusqlite", "SQLite"),
    ("tokio", "Tokio"),
    ("clap", "clap"),
    ("pyo3", "PyO3"),
    ("napi", "napi"),
    ("wasm-bindgen", "wasm-bindgen"),
];

pub struct Cargo;

impl Toolchain for Cargo {
    fn builds(&self, language: Language) -> bool {
        language == Language::Rust
    }

    fn is_manifest(&self, name: &str) -> bool {
        name == MANIFEST
    }

    fn describe(&self, package: &Package) -> Result<Description> {
        let manifest = manifest(package.folder)?;
        let workspace = manifest.get("workspace");
        let lists = [
            manifest.get("dependencies"),
            workspace.and_then(|table| table.get("dependencies")),
        ];
        let is_declared = |name: &str| lists.iter().flatten().any(|list| list.get(name).is_some());
        let mut entry_points = package.mains();
        if entry_points.is_empty() {
            entry_points.extend(package.folder.first_of(&["src/lib.rs"]));
        }
        let mut commands = Vec::new();
        if !manifest.is_empty() {
            let scope = if workspace.is_some() {
                " --workspace"
            } else {
                ""
            };
            commands = vec!["cargo build".to_owned(), format!("cargo test{scope}")];
        }
        Ok(Description {
            libraries: libraries_among(LIBRARIES, is_declared),
            entry_points,
            commands,
        })
    }

    fn publication(&self, folder: Folder) -> Result<Publication> {
        let own = manifest(folder)?;
        let is_library = folder.has("src/lib.rs") || own.contains_key("lib");
        if is_library && !is_unpublished(folder)? {
            return Ok(Offer::Everything.into());
        }
        Ok(Publication::default())
    }

    fn invocation(&self, files: &dyn ProjectFiles, run: &TestRun) -> Result<Option<Invocation>> {
        let Some(package) = Folder::of(files, &run.path).nearest_with(&[MANIFEST]) else {
            return Ok(None);
        };
        let target = Target::of(package, package.way_to(&run.path))?;
        // A filter matches any part of a test's path, so the end of that path is enough.
        let mut filters: Vec<_> = run
            .cases
            .iter()
            .map(|case| case.title().replace('.', "::"))
            .collect();
        match target.module {
            Some(module) if filters.is_empty() => filters.push(format!("{module}::")),
            Some(module) => filters
                .iter_mut()
                .for_each(|filter| *filter = format!("{module}::{filter}")),
            None => {}
        }
        let program = format!("cargo test{} --", target.option);
        Ok(Some(Invocation::new(
            package,
            program,
            Style::Words,
            filters,
        )))
    }
}

/// What Cargo builds a file into.
struct Target<'a> {
    /// What selects it, if that is sure. It spares building the others.
    option: String,
    /// The name of the file's module, unless the file is the target's root.
    module: Option<&'a str>,
}

impl<'a> Target<'a> {
    /// `path` is from the package's folder.
    fn of(package: Folder, path: &'a str) -> Result<Self> {
        let mut is_root = matches!(paths::stem(path), "lib" | "main");
        let mut option = String::new();
        match path.split('/').collect::<Vec<_>>()[..] {
            // A manifest that lists its tests may name them as it likes.
            ["tests", ..] if lists_tests(&manifest(package)?) => {
                is_root |= paths::parent(path) == "tests"
            }
            ["tests", file] => {
                is_root = true;
                option = format!(" --test {}", quoted(paths::stem(file)));
            }
            ["tests", suite, ..] if package.has(&format!("tests/{suite}/main.rs")) => {
                option = format!(" --test {}", quoted(suite));
            }
            ["src", "bin", _] => is_root = true,
            ["src", "bin", ..] => {}
            ["src", ..] if package.has("src/lib.rs") && !package.has("src/main.rs") => {
                option = " --lib".to_owned();
            }
            _ => {}
        }
        let module = (!is_root).then(|| paths::module_name(path));
        Ok(Self { option, module })
    }
}

/// Whether a crate says `publish = false`, or takes that from its workspace.
fn is_unpublished(package: Folder) -> Result<bool> {
    let own = manifest(package)?;
    let Some(publish) = own.get("package").and_then(|table| table.get("publish")) else {
        return Ok(false);
    };
    if !publish.is_table() {
        return Ok(publish.as_bool() == Some(false));
    }
    for folder in package.upwards() {
        if let Some(workspace) = manifest(folder)?.get("workspace") {
            let shared = workspace
                .get("package")
                .and_then(|table| table.get("publish"));
            return Ok(shared.and_then(toml::Value::as_bool) == Some(false));
        }
    }
    Ok(false)
}

fn lists_tests(manifest: &Table) -> bool {
    let package = manifest.get("package");
    package.is_some_and(|table| table.get("autotests").is_some())
}

/// Empty if it is missing or half-typed.
fn manifest(folder: Folder) -> Result<Table> {
    Ok(folder.text(MANIFEST)?.parse().unwrap_or_default())
}
