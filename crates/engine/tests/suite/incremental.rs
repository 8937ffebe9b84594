//! Any sequence of edits gives the contents of a fresh index, and does no more work than it must.

use fastrand::Rng;
use serde_json::json;
use sliver_engine::Project;
use sliver_model::{paths, words};
use sliver_tools::CallOptions;

use crate::support::{
    Case, Files, Repo, assert_same_contents, cases, sample, sample_frameworks, seeded_rng,
};

const CASES_PER_LANGUAGE: usize = 4;
const EDITS_PER_CASE: usize = 15;

#[derive(Clone, Copy, Debug)]
enum Edit {
    Delete,
    Restore,
    Move,
    TakeAnotherText,
    MarkAsGenerated,
    DropLine,
    RepeatLine,
    Rename,
}

/// Renames are drawn twice as often, since they change what names mean in the most ways.
const EDITS: [Edit; 9] = [
    Edit::Delete,
    Edit::Restore,
    Edit::Move,
    Edit::TakeAnotherText,
    Edit::MarkAsGenerated,
    Edit::DropLine,
    Edit::RepeatLine,
    Edit::Rename,
    Edit::Rename,
];

#[test]
fn any_sequence_of_edits_gives_the_contents_of_a_fresh_index() {
    let mut rng = seeded_rng();
    let mut cases = cases();
    cases.retain(|case| case.files.len() > 1);
    for case in sample(&mut rng, cases, CASES_PER_LANGUAGE) {
        check_random_edits(&mut rng, &case);
    }
}

#[test]
fn the_rules_of_every_framework_are_as_incremental_as_the_rest() {
    let mut rng = seeded_rng();
    let mut cases = cases();
    cases.retain(|case| case.files.len() > 1);
    let sampled = sample_frameworks(&mut rng, cases);
    assert!(!sampled.is_empty());
    for case in sampled {
        check_random_edits(&mut rng, &case);
    }
}

fn check_random_edits(rng: &mut Rng, case: &Case) {
    let repo = Repo::with(&case.files);
    repo.sync();
    let mut files = case.files.clone();
    let mut history = Vec::new();
    for _ in 0..EDITS_PER_CASE {
        // Faults show in working code, so the damage is undone every few steps.
        let start = if rng.usize(..3) == 0 {
            &case.files
        } else {
            &files
        };
        let mut next = start.clone();
        history.push(edit_one_file(rng, &mut next, &case.files));
        write_difference(&repo, &files, &next);
        files = next;
        assert_same_contents(
            &repo.contents(&case.files),
            &Repo::with(&files).contents(&case.files),
            &format!("{}: {history:?}\n{files:#?}", case.title),
        );
    }
}

/// Says what it did.
fn edit_one_file(rng: &mut Rng, files: &mut Files, original: &Files) -> String {
    let (path, first_text) = rng.choice(original).unwrap();
    let text = files.remove(path).unwrap_or_else(|| first_text.clone());
    let edit = rng.choice(EDITS).unwrap();
    let mut new_path = path.clone();
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let new_text = match edit {
        Edit::Delete => return format!("{edit:?} {path}"),
        Edit::Restore => first_text.clone(),
        Edit::Move => {
            let folder = paths::child(paths::parent(path), "moved");
            new_path = paths::child(&folder, paths::file_name(path));
            text
        }
        Edit::TakeAnotherText => rng.choice(original.values()).unwrap().clone(),
        Edit::MarkAsGenerated => format!("// @generated\n{text}"),
        Edit::DropLine | Edit::RepeatLine if lines.is_empty() => text,
        Edit::DropLine => {
            lines.remove(rng.usize(..lines.len()));
            lines.concat()
        }
        Edit::RepeatLine => {
            let repeated = lines[rng.usize(..lines.len())];
            lines.insert(rng.usize(..lines.len()), repeated);
            lines.concat()
        }
        Edit::Rename => {
            let other_text = rng.choice(original.values()).unwrap();
            let old_name = random_word(rng, &text);
            let new_name = random_word(rng, other_text);
            text.replacen(old_name, new_name, rng.usize(1..3))
        }
    };
    files.insert(new_path, new_text);
    format!("{edit:?} {path}")
}

fn random_word<'t>(rng: &mut Rng, text: &'t str) -> &'t str {
    let words: Vec<_> = words::identifiers(text).collect();
    rng.choice(words).unwrap_or("x")
}

fn write_difference(repo: &Repo, before: &Files, after: &Files) {
    for path in before.keys() {
        if !after.contains_key(path) {
            repo.remove(path);
        }
    }
    for (path, text) in after {
        if before.get(path) != Some(text) {
            repo.write(path, text);
        }
    }
}

const LIBRARY: &str = "\
export function open(): number { return 1; }
export function make() { return new A(); }
class A {}
class B {}
";

fn library_with_users() -> Repo {
    let repo = Repo::of(&[
        ("package.json", r#"{"name": "a", "version": "1"}"#),
        ("lib.ts", LIBRARY),
        ("opens.ts", "import { open } from './lib';\nopen();\n"),
        ("makes.ts", "import { make } from './lib';\nmake().run();\n"),
        ("waits.ts", "import { later } from './later';\nlater();\n"),
    ]);
    assert_eq!(repo.sync(), 4);
    repo
}

#[test]
fn an_edit_resolves_only_the_files_that_read_what_it_changed() {
    let repo = library_with_users();

    repo.write("lib.ts", LIBRARY);
    assert_eq!(repo.sync(), 0, "the same text");

    let new_body = LIBRARY.replace("return 1", "return open() + 2");
    repo.write("lib.ts", format!("\n\n{new_body}"));
    assert_eq!(repo.sync(), 1, "a body");

    repo.write("lib.ts", LIBRARY.replace("new A", "new B"));
    assert_eq!(repo.sync(), 2, "a value that leaks out of a body");

    repo.write("later.ts", "export function later() {}\n");
    assert_eq!(repo.sync(), 2, "a file that was missed");

    repo.write("package.json", r#"{"name": "a", "version": "2"}"#);
    assert_eq!(repo.sync(), 0, "a manifest's version");
}

#[test]
fn a_new_export_seldom_resolves_the_users_of_the_others() {
    let repo = library_with_users();
    let mut text = LIBRARY.to_owned();
    let mut needless_syncs = 0;
    for number in 0..20 {
        text.push_str(&format!("export const unused{number} = 1;\n"));
        repo.write("lib.ts", &text);
        if repo.sync() != 1 {
            needless_syncs += 1;
        }
    }
    // Names are logged in a Bloom filter, so now and then a new one wakes a user for nothing.
    assert!(needless_syncs <= 1, "{needless_syncs}");
}

#[test]
fn a_reader_of_many_names_is_resolved_only_for_a_new_name_that_it_missed() {
    let names: Vec<_> = (0..100).map(|number| format!("step{number}")).collect();
    let define = |name: &str| format!("def {name}(): ...\n");
    let mut library: String = names.iter().map(|name| define(name)).collect();
    let calls: Vec<_> = names.iter().map(|name| format!("lib.{name}()")).collect();
    let reader = format!("import lib\nlib.later()\n{}\n", calls.join("\n"));
    let repo = Repo::of(&[("lib.py", &library), ("main.py", &reader)]);
    repo.sync();
    for (added, resolved) in [("unused", 1), ("later", 2)] {
        library += &define(added);
        repo.write("lib.py", &library);
        assert_eq!(repo.sync(), resolved, "{added}");
    }
    repo.write("lib.py", library.replace("later", "sooner"));
    assert_eq!(repo.sync(), 2, "a name that is taken away");
}

#[test]
fn what_a_call_has_loaded_is_dropped_when_any_process_writes() {
    let repo = library_with_users();
    let callers = || {
        let args = json!({"symbol_name": "open"});
        let options = CallOptions::default();
        let reply = repo.project.call("cs_get_context", &args, &options);
        reply.unwrap().text
    };
    let user = "import { open } from './lib';\nopen();\n";
    assert!(callers().contains("opens.ts"));

    repo.write("second.ts", user);
    assert!(callers().contains("second.ts"), "its own write");

    repo.remove("second.ts");
    let other = Project::open(Some(repo.project.root()), false).unwrap();
    other.reindex(false).unwrap();
    assert!(!callers().contains("second.ts"), "another's write");
}

#[test]
fn an_edit_inside_a_body_resolves_one_file_in_every_typed_language() {
    check_body_edit(&[
        ("lib.py", "def size() -> int:\n    return 1\n"),
        ("main.py", "from lib import size\nsize()\n"),
    ]);
    check_body_edit(&[
        ("lib.php", "<?php function size(): int { return 1; }"),
        ("main.php", "<?php size();"),
    ]);
    check_body_edit(&[
        ("lib.go", "package a\nfunc Size() int { return 1 }\n"),
        ("main.go", "package a\nfunc main() { Size() }\n"),
    ]);
    check_body_edit(&[
        ("src/lib.rs", "mod user;\npub fn size() -> u8 { return 1; }"),
        ("src/user.rs", "fn run() { crate::size(); }\n"),
    ]);
    check_body_edit(&[
        ("Lib.java", "class Lib { static int size() { return 1; } }"),
        ("Main.java", "class Main { int n = Lib.size(); }\n"),
    ]);
}

/// The first file has a function that returns 1, which the second calls.
fn check_body_edit(files: &[(&str, &str); 2]) {
    let (path, text) = files[0];
    let repo = Repo::of(files);
    assert!(repo.export().contains(r#""kind":"calls""#), "{path}");
    repo.write(path, text.replace("return 1", "return 1 + 2"));
    assert_eq!(repo.sync(), 1, "{path}");
}
