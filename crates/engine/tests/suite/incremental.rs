//! Any sequence of edits gives the export of a fresh index, and does no more work than it must.

use fastrand::Rng;
use sliver_model::{paths, words};

use crate::support::{Files, Repo, cases};

const EDITS_PER_CASE: usize = 20;

/// Changes one file of `files`, and says how.
fn edit(rng: &mut Rng, files: &mut Files, original: &Files) -> String {
    let (path, first_text) = rng.choice(original).unwrap();
    let text = files.get(path).unwrap_or(first_text).clone();
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let names: Vec<_> = original
        .values()
        .flat_map(|text| words::identifiers(text))
        .collect();
    let at = rng.usize(..lines.len().max(1));
    let (what, edited) = match rng.usize(..8) {
        0 => ("delete", None),
        1 => ("restore", Some(first_text.clone())),
        2 => {
            files.insert(
                format!(
                    "{}moved/{}",
                    paths::child(paths::parent(path), ""),
                    paths::file_name(path)
                ),
                text.clone(),
            );
            ("move", None)
        }
        3 => (
            "take another file's text",
            rng.choice(original.values().collect::<Vec<_>>()).cloned(),
        ),
        4 if !lines.is_empty() => (
            "drop a line of",
            Some(
                lines
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| *index != at)
                    .map(|(_, line)| *line)
                    .collect(),
            ),
        ),
        5 if !lines.is_empty() => {
            lines.insert(rng.usize(..lines.len()), lines[at]);
            ("repeat a line of", Some(lines.concat()))
        }
        _ => {
            let own: Vec<_> = words::identifiers(&text).collect();
            (
                "rename in",
                Some(text.replacen(
                    rng.choice(own).unwrap_or("x"),
                    rng.choice(names).unwrap(),
                    rng.usize(1..3),
                )),
            )
        }
    };
    match edited {
        Some(text) => files.insert(path.clone(), text),
        None => files.remove(path),
    };
    format!("{what} {path}")
}

/// `SEED=n` tries other sequences.
#[test]
fn any_sequence_of_edits_gives_the_export_of_a_fresh_index() {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut rng = Rng::with_seed(seed);
    for case in cases().into_iter().filter(|case| case.files.len() > 1) {
        let (repo, mut files, mut done) = (Repo::with(&case.files), case.files.clone(), Vec::new());
        for _ in 0..EDITS_PER_CASE {
            // Faults show in working code, so the damage is undone every few steps.
            let mut next = if rng.usize(..3) == 0 {
                case.files.clone()
            } else {
                files.clone()
            };
            done.push(edit(&mut rng, &mut next, &case.files));
            files
                .keys()
                .filter(|path| !next.contains_key(*path))
                .for_each(|path| repo.remove(path));
            next.iter()
                .filter(|(path, text)| files.get(*path) != Some(text))
                .for_each(|(path, text)| repo.write(path, text));
            files = next;
            assert_eq!(
                repo.export(),
                Repo::with(&files).export(),
                "seed {seed}, {}: {done:?}\n{files:#?}",
                case.title
            );
        }
    }
}

#[test]
fn an_edit_resolves_only_the_files_that_read_what_it_changed() {
    let library = "export function open(): number { return 1; }\nexport function make() { return new A(); }\nclass A {}\nclass B {}\n";
    let repo = Repo::of(&[
        ("package.json", r#"{"name": "a", "version": "1"}"#),
        ("lib.ts", library),
        ("opens.ts", "import { open } from './lib';\nopen();\n"),
        ("makes.ts", "import { make } from './lib';\nmake().run();\n"),
        ("waits.ts", "import { later } from './later';\nlater();\n"),
    ]);
    assert_eq!(repo.project.reindex(false).unwrap().changes.resolved, 4);
    for (why, path, text, resolved) in [
        ("the same text", "lib.ts", library.to_owned(), 0),
        (
            "a body",
            "lib.ts",
            format!("\n\n{}", library.replace("return 1", "return open() + 2")),
            1,
        ),
        (
            "a value that leaks out of a body",
            "lib.ts",
            library.replace("new A", "new B"),
            2,
        ),
        (
            "a file that was missed",
            "later.ts",
            "export function later() {}\n".to_owned(),
            2,
        ),
        (
            "a manifest's version",
            "package.json",
            r#"{"name": "a", "version": "2"}"#.to_owned(),
            0,
        ),
    ] {
        repo.write(path, text);
        assert_eq!(
            repo.project.reindex(false).unwrap().changes.resolved,
            resolved,
            "{why}"
        );
    }
    // Reads are logged in a Bloom filter, so now and then a new name wakes a reader for nothing.
    let add_export = |count: usize| {
        repo.write(
            "lib.ts",
            (0..count).fold(library.to_owned(), |text, number| {
                format!("{text}export const unused{number} = 1;\n")
            }),
        );
        repo.project.reindex(false).unwrap().changes.resolved
    };
    assert!(
        (1..=20)
            .map(add_export)
            .filter(|&resolved| resolved == 1)
            .count()
            >= 19
    );
}

#[test]
fn an_edit_inside_a_body_resolves_one_file_in_every_typed_language() {
    for (library, text, user, using) in [
        (
            "lib.py",
            "def size() -> int:\n    return 1\n",
            "main.py",
            "from lib import size\nsize()\n",
        ),
        (
            "lib.go",
            "package a\nfunc Size() int { return 1 }\n",
            "main.go",
            "package a\nfunc main() { Size() }\n",
        ),
        (
            "src/lib.rs",
            "mod user;\npub fn size() -> u8 { return 1; }\n",
            "src/user.rs",
            "fn run() { crate::size(); }\n",
        ),
        (
            "Lib.java",
            "class Lib { static int size() { return 1; } }\n",
            "Main.java",
            "class Main { int n = Lib.size(); }\n",
        ),
    ] {
        let repo = Repo::of(&[(library, text), (user, using)]);
        assert!(repo.export().contains(r#""kind":"calls""#), "{library}");
        repo.write(library, text.replace("return 1", "return 1 + 2"));
        assert_eq!(
            repo.project.reindex(false).unwrap().changes.resolved,
            1,
            "{library}"
        );
    }
}
