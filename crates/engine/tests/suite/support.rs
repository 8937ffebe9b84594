use std::{collections::BTreeMap, fs, path::Path};

use sliver_engine::Project;

pub type Files = BTreeMap<String, String>;

pub struct Repo {
    pub project: Project,
    _folder: tempfile::TempDir,
}

impl Repo {
    pub fn with(files: &Files) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let repo = Self {
            project: Project::open(Some(folder.path()), false).unwrap(),
            _folder: folder,
        };
        files.iter().for_each(|(path, text)| repo.write(path, text));
        repo
    }

    pub fn of(files: &[(&str, &str)]) -> Self {
        Self::with(
            &files
                .iter()
                .map(|&(path, text)| (path.to_owned(), text.to_owned()))
                .collect(),
        )
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.project.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.project.root().join(path)).unwrap();
    }

    pub fn export(&self) -> String {
        let mut out = Vec::new();
        self.project.export(&mut out).unwrap();
        String::from_utf8(out).unwrap()
    }
}

/// A heading of a `grammars/<lang>/fixture.md`, with the files in its fences.
pub struct Case {
    pub title: String,
    pub files: Files,
}

pub fn cases() -> Vec<Case> {
    let mut folders: Vec<_> =
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../grammars"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
    folders.sort();
    let mut cases = Vec::new();
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        let text = sliver_workspace::read_text(&folder.join("cases/basics.md"))
            .expect("every language has a fixture");
        let mut open: Option<String> = None;
        for line in text.lines() {
            match (&open, line.strip_prefix("## "), line.split_once(" path=")) {
                (Some(_), ..) if line == "```" => open = None,
                (Some(path), ..) => cases
                    .last_mut()
                    .map(|case: &mut Case| case.files.entry(path.clone()).or_default())
                    .unwrap()
                    .extend([line, "\n"]),
                (None, Some(title), _) => cases.push(Case {
                    title: format!("{}: {title}", folder.file_name().unwrap().display()),
                    files: Files::new(),
                }),
                (None, _, Some((_, path))) => open = Some(path.to_owned()),
                _ => {}
            }
        }
    }
    cases
}
