//! Runs `grammars/<lang>/fixture.md`. A comment such as `calls: a.ts#open, b.ts#shut; extends: none` gives *all* the
//! edges of those kinds on its line, and `symbol: method A.b` all the symbols that start there.

use std::collections::BTreeSet;

use serde_json::Value;
use sliver_model::EdgeKind;

use crate::support::{Files, Repo, cases};

fn expectations(line: &str) -> Vec<(&str, BTreeSet<String>)> {
    let comment = [" // ", " # ", "<!-- "]
        .iter()
        .find_map(|mark| line.rsplit_once(mark))
        .map_or("", |(_, comment)| comment.trim_end_matches(" -->"));
    let claims = comment
        .split("; ")
        .filter_map(|claim| claim.split_once(": "))
        .filter(|(what, _)| *what == "symbol" || EdgeKind::from_label(what).is_some());
    claims
        .map(|(what, listed)| {
            (
                what,
                listed
                    .split(", ")
                    .filter(|entry| *entry != "none")
                    .map(str::to_owned)
                    .collect(),
            )
        })
        .collect()
}

fn found(records: &[Value], path: &str, line: usize, what: &str) -> BTreeSet<String> {
    let here = records
        .iter()
        .filter(|record| record["path"] == path && record["line"] == line);
    let describe = |record: &Value| match record["type"].as_str()? {
        "symbol" if what == "symbol" => Some(format!(
            "{} {}",
            record["kind"].as_str()?,
            record["id"].as_str()?.split_once('#')?.1
        )),
        "edge" if record["kind"] == what => record["to"].as_str().map(str::to_owned),
        _ => None,
    };
    here.filter_map(describe).collect()
}

#[test]
fn every_expectation_holds() {
    let mut failures = Vec::new();
    for case in cases() {
        let records: Vec<Value> = Repo::with(&case.files)
            .export()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        let mut checked = 0;
        for (path, text) in &case.files {
            for (line, (what, expected)) in text
                .lines()
                .zip(1..)
                .flat_map(|(text, line)| std::iter::repeat(line).zip(expectations(text)))
            {
                let actual = found(&records, path, line, what);
                failures.extend((actual != expected).then(|| {
                    format!(
                        "{}\n  {path}:{line} {what}: expected {expected:?}, found {actual:?}",
                        case.title
                    )
                }));
                checked += 1;
            }
        }
        assert!(checked > 0, "{} expects nothing", case.title);
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_order_in_which_files_appear_does_not_matter() {
    for case in cases() {
        let (expected, files) = (
            Repo::with(&case.files).export(),
            Vec::from_iter(&case.files),
        );
        for order in [files.clone(), files.into_iter().rev().collect()] {
            let repo = Repo::with(&Files::new());
            for (path, text) in order {
                repo.write(path, text);
                repo.project.reindex(false).unwrap();
            }
            assert_eq!(repo.export(), expected, "{}", case.title);
        }
    }
}

#[test]
fn the_way_a_file_was_saved_does_not_matter() {
    let saves: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| text.trim_end().into(),
    ];
    for case in cases() {
        let expected = Repo::with(&case.files).export();
        for save in saves {
            let repo = Repo::with(&Files::new());
            case.files
                .iter()
                .for_each(|(path, text)| repo.write(path, save(text)));
            assert_eq!(repo.export(), expected, "{}", case.title);
        }
    }
}
