//! Reads the cases: a `##` heading for each, and a fence with `path=…` for each of its files.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

/// Each file's text, by its path.
pub type Files = BTreeMap<String, String>;

pub struct Case {
    pub title: String,
    pub files: Files,
}

pub fn cases() -> Vec<Case> {
    let grammars = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../grammars");
    let mut cases = Vec::new();
    for language in sorted_entries(&grammars) {
        for suite in files_under(&language.join("cases")) {
            let name = suite.strip_prefix(&grammars).unwrap().display().to_string();
            cases.extend(parse(&name, &fs::read_to_string(&suite).unwrap()));
        }
    }
    cases
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in sorted_entries(folder) {
        if entry.is_dir() {
            files.extend(files_under(&entry));
        } else {
            files.push(entry);
        }
    }
    files
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn parse(suite: &str, text: &str) -> Vec<Case> {
    let mut cases = Vec::new();
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        if let Some(heading) = line.strip_prefix("## ") {
            cases.push(Case {
                title: format!("{suite}: {heading}"),
                files: Files::new(),
            });
        } else if let Some((_, path)) = line.split_once(" path=")
            && line.starts_with("```")
        {
            let fence = &line[..line.len() - line.trim_start_matches('`').len()];
            let body = lines.by_ref().take_while(|line| *line != fence);
            let case = cases
                .last_mut()
                .expect("a heading stands before the first fence");
            case.files.insert(
                path.to_owned(),
                body.flat_map(|line| [line, "\n"]).collect(),
            );
        }
    }
    cases
}
