//! The index of each language's cases depends only on their text: not on the order in which the
//! files appear, nor on how they were saved.

use crate::support::{Files, Repo, assert_same_contents, cases, sample, seeded_rng};

const CASES_PER_LANGUAGE: usize = 4;

#[test]
fn the_order_in_which_files_appear_does_not_matter() {
    let mut cases = cases();
    cases.retain(|case| case.files.len() > 1);
    for case in sample(&mut seeded_rng(), cases, CASES_PER_LANGUAGE) {
        let expected = Repo::with(&case.files).contents(&case.files);
        let forwards: Vec<_> = case.files.iter().collect();
        let backwards: Vec<_> = case.files.iter().rev().collect();
        for order in [forwards, backwards] {
            let repo = Repo::with(&Files::new());
            for (path, text) in order {
                repo.write(path, text);
                repo.sync();
            }
            assert_same_contents(&repo.contents(&case.files), &expected, &case.title);
        }
    }
}

#[test]
fn the_way_a_file_was_saved_does_not_matter() {
    let mut files = Files::new();
    let cases = sample(&mut seeded_rng(), cases(), CASES_PER_LANGUAGE);
    for (number, case) in cases.into_iter().enumerate() {
        for (path, text) in case.files {
            files.insert(format!("{number}/{path}"), text);
        }
    }
    let expected = Repo::with(&files).contents(&files);
    let saved_as = |how: &str, save: fn(&str) -> Vec<u8>| {
        let repo = Repo::with(&Files::new());
        for (path, text) in &files {
            repo.write(path, save(text));
        }
        assert_same_contents(&repo.contents(&files), &expected, how);
    };
    saved_as("with a byte order mark and CRLF", |text| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into()
    });
    saved_as("as UTF-16", |text| {
        let marked = format!("\u{feff}{text}");
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
    });
    saved_as("without the last line's end", |text| {
        text.strip_suffix('\n').unwrap_or(text).into()
    });
}
