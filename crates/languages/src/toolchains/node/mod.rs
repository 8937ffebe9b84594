//! The packages of JavaScript and TypeScript.

mod publication;
mod runners;

use serde_json::Value;
use sliver_model::{Family, Language, Result, paths, pattern};

use super::{
    Description, Folder, Library, Package, ProjectFiles, Publication, TestRun, Toolchain,
    libraries_among, tasks, test_commands::Invocation,
};

const MANIFEST: &str = "package.json";
const LIBRARIES: &[Library] = &[
    ("next", "Next.js"),
    ("nuxt", "Nuxt"),
    ("@sveltejs/kit", "SvelteKit"),
    ("astro", "Astro"),
    ("@remix-run/react", "Remix"),
    ("@angular/core", "Angular"),
    ("@nestjs/core", "NestJS"),
    ("electron", "Electron"),
    ("react-native", "React Native"),
    ("react", "React"),
    ("vue", "Vue"),
    ("svelte", "Svelte"),
    ("solid-js", "Solid"),
    ("express", "Express"),
    ("fastify", "Fastify"),
    ("koa", "Koa"),
    ("hono", "Hono"),
    ("@trpc/server", "tRPC"),
    ("graphql", "GraphQL"),
    ("@prisma/client", "Prisma"),
    ("typeorm", "TypeORM"),
    ("drizzle-orm", "Drizzle"),
    ("sequelize", "Sequelize"),
    ("mongoose", "Mongoose"),
    ("@reduxjs/toolkit", "Redux"),
    ("zustand", "zustand"),
    ("jotai", "Jotai"),
    ("pinia", "Pinia"),
    ("@tanstack/react-query", "TanStack Query"),
    ("tailwindcss", "Tailwind"),
    ("vite", "Vite"),
    ("webpack", "webpack"),
    ("vitest", "Vitest"),
    ("jest", "Jest"),
    ("mocha", "Mocha"),
    ("@playwright/test", "Playwright"),
    ("cypress", "Cypress"),
];
/// Where frameworks and habit put the start of a program, without the extension.
const USUAL_ENTRIES: &[&str] = &[
    "src/main",
    "app/layout",
    "src/app/layout",
    "pages/_app",
    "src/pages/_app",
    "src/routes/+layout",
    "app/root",
    "src/server",
    "server",
    "src/index",
    "index",
    "src/app",
    "app",
    "main",
];
const EXTENSIONS: &[&str] = &["ts", "tsx", "js", "jsx", "mjs", "cjs", "vue", "svelte"];
const OUTPUT_FOLDERS: &[&str] = &["dist", "build", "lib", "out"];

pub struct Node;

impl Toolchain for Node {
    fn builds(&self, language: Language) -> bool {
        language.family() == Family::Script
    }

    fn is_manifest(&self, name: &str) -> bool {
        name == MANIFEST
    }

    fn describe(&self, package: &Package) -> Result<Description> {
        let manifest = Manifest::of(package.folder)?;
        let manager = Manager::of(package.folder)?;
        let scripts = tasks::usual_names(|name| manifest.script(name).is_some());
        Ok(Description {
            libraries: libraries_among(LIBRARIES, |name| manifest.depends_on(name)),
            entry_points: entry_points(package.folder, &manifest)?,
            commands: scripts.iter().map(|name| manager.script(name)).collect(),
        })
    }

    fn publication(&self, folder: Folder) -> Result<Publication> {
        publication::of(folder)
    }

    fn invocation(&self, files: &dyn ProjectFiles, run: &TestRun) -> Result<Option<Invocation>> {
        runners::invocation(files, &run.path)
    }
}

/// A package.json. One that is missing or half-typed says nothing.
struct Manifest(Value);

impl Manifest {
    fn of(folder: Folder) -> Result<Self> {
        Ok(Self(
            serde_json::from_str(&folder.text(MANIFEST)?).unwrap_or_default(),
        ))
    }

    fn depends_on(&self, name: &str) -> bool {
        let lists = ["dependencies", "devDependencies", "peerDependencies"];
        lists.iter().any(|list| self.0[list].get(name).is_some())
    }

    fn script(&self, name: &str) -> Option<&str> {
        let script = self.0["scripts"][name].as_str()?;
        // What `npm init` writes.
        (!script.contains("no test specified")).then_some(script)
    }
}

#[derive(Clone, Copy)]
enum Manager {
    Npm,
    Pnpm,
    Yarn,
    Bun,
}

impl Manager {
    fn of(package: Folder) -> Result<Self> {
        let signs: [(Self, &str, &[&str]); 4] = [
            (
                Self::Pnpm,
                "pnpm@",
                &["pnpm-lock.yaml", "pnpm-workspace.yaml"],
            ),
            (Self::Yarn, "yarn@", &["yarn.lock"]),
            (Self::Bun, "bun@", &["bun.lock", "bun.lockb"]),
            (Self::Npm, "npm@", &["package-lock.json"]),
        ];
        for folder in package.upwards() {
            let manifest = Manifest::of(folder)?;
            let declared = manifest.0["packageManager"].as_str().unwrap_or_default();
            let by_name = signs.iter().find(|(_, name, _)| declared.starts_with(name));
            let by_lock = || signs.iter().find(|(.., locks)| folder.has_any(locks));
            if let Some(&(manager, ..)) = by_name.or_else(by_lock) {
                return Ok(manager);
            }
        }
        Ok(Self::Npm)
    }

    fn script(self, name: &str) -> String {
        match self {
            Self::Npm if matches!(name, "test" | "start") => format!("npm {name}"),
            Self::Npm => format!("npm run {name}"),
            // These are commands of the managers' own too.
            Self::Pnpm if name == "run" => format!("pnpm run {name}"),
            Self::Yarn if matches!(name, "run" | "check") => format!("yarn run {name}"),
            Self::Pnpm => format!("pnpm {name}"),
            Self::Yarn => format!("yarn {name}"),
            Self::Bun => format!("bun run {name}"),
        }
    }

    /// What runs a program of an installed package.
    fn executor(self) -> &'static str {
        match self {
            Self::Npm => "npx",
            Self::Pnpm => "pnpm exec",
            Self::Yarn => "yarn run",
            Self::Bun => "bunx",
        }
    }
}

fn entry_points(folder: Folder, manifest: &Manifest) -> Result<Vec<String>> {
    let mut written: Vec<&str> = match &manifest.0["bin"] {
        Value::Object(programs) => programs.values().filter_map(Value::as_str).collect(),
        only => Vec::from_iter(only.as_str()),
    };
    for script in ["start", "dev"]
        .iter()
        .filter_map(|name| manifest.script(name))
    {
        let started = pattern!(
            r"\b(?:node|nodemon|tsx|ts-node|ts-node-dev|bun) (?:(?:-\S+|watch|run) )*([\w./-]+)"
        );
        written.extend(
            started
                .captures(script)
                .and_then(|found| found.get(1))
                .map(|path| path.as_str()),
        );
    }
    let page = folder.text("index.html")?;
    let module = pattern!(r#"<script[^>]* type="module"[^>]* src="([^"]+)""#).captures(&page);
    written.extend(
        module
            .and_then(|found| found.get(1))
            .map(|path| path.as_str()),
    );
    written.extend(manifest.0["main"].as_str());

    let mut found: Vec<_> = written
        .iter()
        .filter_map(|path| source_of(folder, path))
        .collect();
    if found.is_empty() {
        found.extend(
            USUAL_ENTRIES
                .iter()
                .find_map(|stem| with_extension(folder, stem)),
        );
    }
    Ok(found)
}

/// The file that a manifest names, or the source that it is built from.
fn source_of(folder: Folder, written: &str) -> Option<String> {
    let path = paths::join("", written)?;
    let stem = path.strip_suffix(".js").unwrap_or(&path);
    let built_from = stem
        .split_once('/')
        .filter(|(top, _)| OUTPUT_FOLDERS.contains(top))
        .and_then(|(_, rest)| with_extension(folder, &format!("src/{rest}")));
    built_from
        .or_else(|| folder.first_of(&[&path]))
        .or_else(|| with_extension(folder, stem))
}

fn with_extension(folder: Folder, stem: &str) -> Option<String> {
    let mut names = EXTENSIONS
        .iter()
        .map(|extension| format!("{stem}.{extension}"));
    names
        .find(|name| folder.has(name))
        .map(|name| folder.child(&name))
}
