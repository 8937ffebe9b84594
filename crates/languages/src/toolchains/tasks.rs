//! The tasks that a folder declares for any language: in a Makefile, a justfile, a Taskfile or
//! scripts.

use regex::Regex;
use sliver_model::{Result, pattern};

use super::Folder;

/// What a newcomer wants done, each with the names that it goes by, the likeliest first.
const PURPOSES: &[&[&str]] = &[
    &["dev", "start:dev", "start", "serve", "run"],
    &["build", "compile", "bundle"],
    &["test", "tests", "test:unit", "test-unit", "unit"],
    &[
        "test:e2e",
        "e2e",
        "test-e2e",
        "integration-test",
        "test-integration",
    ],
    &["lint", "check"],
    &["typecheck", "type-check", "test:typecheck", "check-types"],
];
const SCRIPTS: &[&str] = &[
    "build.sh",
    "scripts/build.sh",
    "test.sh",
    "scripts/test.sh",
    "script/test",
];

/// For each purpose, the name under which it is declared.
pub fn usual_names(is_declared: impl Fn(&str) -> bool) -> Vec<&'static str> {
    let first_declared =
        |names: &&[&'static str]| names.iter().copied().find(|name| is_declared(name));
    PURPOSES.iter().filter_map(first_declared).collect()
}

pub fn commands(folder: Folder) -> Result<Vec<String>> {
    let rule = pattern!(r"(?m)^@?([\w-]+)[^:=\n]*:(?:[^=]|$)");
    let yaml_key = pattern!(r"(?m)^  ([\w:-]+):");
    let runners: [(&str, &[&str], &Regex); 3] = [
        ("make", &["GNUmakefile", "Makefile", "makefile"], rule),
        ("just", &["justfile", "Justfile", ".justfile"], rule),
        ("task", &["Taskfile.yml", "Taskfile.yaml"], yaml_key),
    ];
    let mut commands = Vec::new();
    for (program, names, declaration) in runners {
        let Some(path) = folder.first_of(names) else {
            continue;
        };
        let text = folder.files.text(&path)?;
        let declared: Vec<_> = declaration.captures_iter(&text).collect();
        for task in usual_names(|name| declared.iter().any(|found| &found[1] == name)) {
            commands.push(format!("{program} {task}"));
        }
    }
    if commands.is_empty() {
        let scripts = SCRIPTS.iter().filter(|script| folder.has(script));
        commands.extend(scripts.map(|script| format!("bash {script}")));
    }
    Ok(commands)
}
