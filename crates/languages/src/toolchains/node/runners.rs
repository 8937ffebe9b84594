//! Finds which runner takes a test file of JavaScript or TypeScript, where, and with what options.

use sliver_model::{Result, paths, pattern};

use super::{MANIFEST, Manager, Manifest};
use crate::toolchains::{
    Folder, ProjectFiles, as_operand, quoted,
    test_commands::{Invocation, Style},
};

struct Runner {
    /// The word that starts it in a script.
    program: &'static str,
    /// What makes it run some files once.
    arguments: &'static str,
    /// What a manifest depends on, and what a test imports.
    modules: &'static [&'static str],
    /// Its settings, without the extension.
    config: Option<&'static str>,
    /// The options of a script that the tests may need, each followed by a value.
    options: &'static [&'static str],
}

const PLAYWRIGHT: Runner = Runner {
    program: "playwright",
    arguments: " test",
    modules: &["@playwright/test"],
    config: Some("playwright.config"),
    options: &["--config", "-c"],
};
const CYPRESS: Runner = Runner {
    program: "cypress",
    arguments: " run",
    modules: &["cypress"],
    config: Some("cypress.config"),
    options: &["--config-file"],
};
/// The runners of unit tests. One that wraps another comes before it.
const RUNNERS: &[Runner] = &[
    Runner {
        program: "vitest",
        arguments: " run",
        modules: &["vitest"],
        config: Some("vitest.config"),
        options: &["--config", "-c", "--environment"],
    },
    Runner {
        program: "react-scripts",
        arguments: " test --watchAll=false",
        modules: &["react-scripts"],
        config: None,
        options: &["--env"],
    },
    Runner {
        program: "jest",
        arguments: "",
        modules: &["jest", "@jest/globals"],
        config: Some("jest.config"),
        options: &["--config", "-c", "--env"],
    },
    Runner {
        program: "mocha",
        arguments: "",
        modules: &["mocha"],
        config: Some(".mocharc"),
        options: &[
            "--config",
            "--require",
            "-r",
            "--import",
            "--loader",
            "--ui",
            "-u",
            "--timeout",
            "-t",
            "--file",
        ],
    },
    Runner {
        program: "ava",
        arguments: "",
        modules: &["ava"],
        config: Some("ava.config"),
        options: &["--config"],
    },
    Runner {
        program: "ng",
        arguments: " test --watch=false",
        modules: &["@angular/cli"],
        config: None,
        options: &[],
    },
];
/// These come with a runtime, so only a test's imports tell of them.
const BUILT_IN: &[Runner] = &[
    Runner {
        program: "node",
        arguments: " --test",
        modules: &["node:test"],
        config: None,
        options: &["--import", "--require", "-r", "--loader"],
    },
    Runner {
        program: "bun",
        arguments: " test",
        modules: &["bun:test"],
        config: None,
        options: &["--preload"],
    },
];
const CONFIG_EXTENSIONS: &[&str] = &[
    "ts", "mts", "cts", "js", "mjs", "cjs", "json", "yml", "yaml",
];

pub fn invocation(files: &dyn ProjectFiles, path: &str) -> Result<Option<Invocation>> {
    let folder = Folder::of(files, path);
    let package = folder
        .nearest_with(&[MANIFEST])
        .unwrap_or(Folder { files, path: "" });
    let text = files.text(path)?;
    if let Some(runner) = BUILT_IN.iter().find(|runner| runner.is_imported_in(&text)) {
        let mut program = runner.command(&Manifest::of(package)?, path, "");
        if runner.program == "node"
            && Manifest::of(package)?
                .script("test")
                .is_some_and(|script| script.starts_with("tsx "))
        {
            program = format!("{} tsx --test", Manager::of(package)?.executor());
        }
        return Ok(Some(Invocation::of_file(package, program, path)));
    }
    let candidates = if PLAYWRIGHT.is_imported_in(&text) || is_in_playwright_folder(folder)? {
        &[PLAYWRIGHT]
    } else if path.contains(".cy.") || path.contains("cypress/") {
        &[CYPRESS]
    } else {
        let imported = RUNNERS.iter().find(|runner| runner.is_imported_in(&text));
        imported.map_or(RUNNERS, std::slice::from_ref)
    };
    if let Some((runner, home)) = set_up(candidates, folder)? {
        return runner.invocation(home, path).map(Some);
    }
    if let [runner] = candidates {
        return runner.invocation(package, path).map(Some);
    }
    if Manifest::of(package)?.script("test").is_none() {
        return Ok(None);
    }
    // The script may take no file, so it is run whole.
    let program = Manager::of(package)?.script("test");
    Ok(Some(Invocation::new(
        package,
        program,
        Style::Words,
        Vec::new(),
    )))
}

/// The runner that the nearest folder sets up, or else the nearest that is only depended on.
fn set_up<'a, 'f>(
    runners: &'a [Runner],
    folder: Folder<'f>,
) -> Result<Option<(&'a Runner, Folder<'f>)>> {
    let mut depended_on = None;
    for home in folder.upwards() {
        let manifest = Manifest::of(home)?;
        let scripted = runners
            .iter()
            .find(|runner| runner.script(&manifest, "").is_some());
        if let Some(runner) = scripted.or_else(|| {
            runners
                .iter()
                .find(|runner| runner.config_in(home).is_some())
        }) {
            return Ok(Some((runner, home)));
        }
        let declared = runners
            .iter()
            .find(|runner| manifest.depends_on(runner.modules[0]));
        depended_on = depended_on.or(declared.map(|runner| (runner, home)));
    }
    Ok(depended_on)
}

/// Such tests often import a `test` of the project's own, with its fixtures.
fn is_in_playwright_folder(folder: Folder) -> Result<bool> {
    for home in folder.upwards() {
        let Some(config) = PLAYWRIGHT.config_in(home) else {
            continue;
        };
        let text = home.text(&config)?;
        let written = pattern!(r#"testDir:\s*["'`]([^"'`]+)"#).captures(&text);
        let tests = written.and_then(|written| paths::join(home.path, &written[1]));
        return Ok(tests.is_some_and(|tests| paths::below(folder.path, &tests).is_some()));
    }
    Ok(false)
}

impl Runner {
    fn is_imported_in(&self, text: &str) -> bool {
        let mut imports =
            pattern!(r#"(?:from|require\(|import)\s*["']([^"']+)["']"#).captures_iter(text);
        imports.any(|import| self.modules.contains(&&import[1]))
    }

    fn config_in(&self, folder: Folder) -> Option<String> {
        let stem = self.config?;
        let mut names = CONFIG_EXTENSIONS
            .iter()
            .map(|extension| format!("{stem}.{extension}"));
        names.find(|name| folder.has(name))
    }

    /// The words of the command by which a script starts it, in the script that suits `test` best.
    fn script<'m>(&self, manifest: &'m Manifest, test: &str) -> Option<Vec<&'m str>> {
        let mut scripts: Vec<_> = manifest.0["scripts"].as_object()?.iter().collect();
        scripts.retain(|(name, _)| name.contains("test") || name.contains("e2e"));
        scripts.sort_by_key(|(name, _)| {
            // `test:e2e` is for `app.e2e-spec.ts`, and `test:integration` for `integration/a.js`.
            let kind = name.rsplit(':').next().filter(|&kind| kind != "test");
            (!kind.is_some_and(|kind| test.contains(kind)), name.len())
        });
        let commands = scripts.iter().filter_map(|(_, script)| script.as_str());
        commands
            .flat_map(|script| script.split(['&', ';', '|']))
            .map(|command| command.split_whitespace().collect::<Vec<_>>())
            .find(|words| words.iter().any(|word| paths::stem(word) == self.program))
    }

    /// With the variables and the options that the package's own script gives it.
    fn command(&self, manifest: &Manifest, test: &str, executor: &str) -> String {
        let mut variables = String::new();
        let mut options = String::new();
        let script = self.script(manifest, test).unwrap_or_default();
        for (index, &word) in script.iter().enumerate() {
            let name = word.split('=').next().unwrap_or(word);
            if pattern!(r"^[A-Z_]+=[\w./:=-]+$").is_match(word) {
                variables += &format!("{word} ");
            } else if word == "--experimental-vm-modules" && self.program == "jest" {
                variables += &format!("NODE_OPTIONS={word} ");
            } else if word.starts_with("--experimental-") && self.program == "node" {
                options += &format!(" {}", quoted(word));
            } else if self.options.contains(&name) {
                let value = word
                    .split_once('=')
                    .map(|(_, value)| value)
                    .or(script.get(index + 1).copied());
                let value = value.unwrap_or_default().trim_matches(['"', '\'']);
                options += &format!(" {name} {}", quoted(value));
            }
        }
        format!(
            "{variables}{executor}{}{}{options}",
            self.program, self.arguments
        )
    }

    fn invocation(&self, home: Folder, path: &str) -> Result<Invocation> {
        let executor = format!("{} ", Manager::of(home)?.executor());
        let program = self.command(&Manifest::of(home)?, path, &executor);
        let mut selector = as_operand(home.way_to(path));
        if matches!(self.program, "jest" | "react-scripts" | "playwright") {
            // They take a pattern, in which the brackets of `[id]` would be syntax.
            selector = pattern!(r"[\[\](){}+*?^$|]")
                .replace_all(&selector, r"\$0")
                .into_owned();
        }
        let style = match self.program {
            "ng" => Style::Repeated("--include"),
            "cypress" => Style::Joined {
                before: "--spec=",
                between: ",",
                after: "",
            },
            _ => Style::Words,
        };
        Ok(Invocation::new(home, program, style, vec![selector]))
    }
}
