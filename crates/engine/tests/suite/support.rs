//! A repository in a temporary folder, and the languages' cases to fill it with.

#[path = "../../../languages/tests/cases/suite.rs"]
mod suite;

use std::{collections::BTreeSet, fs};

use fastrand::Rng;
use sliver_engine::Project;
use sliver_indexer::Indexer;
use sliver_model::{Dispatch, SymbolId, words};
use sliver_store::{File, IndexCounter, Store, terms_of};
use sliver_workspace::read_text;
pub use suite::{Case, Files, cases};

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
        for (path, text) in files {
            repo.write(path, text);
        }
        repo
    }

    pub fn of(files: &[(&str, &str)]) -> Self {
        let repo = Self::with(&Files::new());
        for (path, text) in files {
            repo.write(path, text);
        }
        repo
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

    /// Brings the index up to date, and says how many files that resolved.
    pub fn sync(&self) -> usize {
        let changes = self.project.reindex(false).unwrap().changes;
        assert_eq!(changes.rebuilt, None);
        changes.resolved
    }

    /// The fresh index. A rebuild would hide the fault that caused it, so none may have happened.
    pub fn store(&self) -> Store {
        self.sync();
        let store = Indexer::peek(self.project.root()).unwrap();
        assert_eq!(store.count(IndexCounter::Rebuilds).unwrap(), 0);
        store
    }

    /// Everything that the fresh index holds, in words that do not depend on how files and symbols
    /// were numbered. The text index is asked for each word of the files, and of `other_files`.
    pub fn contents(&self, other_files: &Files) -> BTreeSet<String> {
        let store = self.store();
        let mut contents = BTreeSet::from([format!("{:?}", store.totals().unwrap())]);
        let mut texts: Vec<String> = other_files.values().cloned().collect();
        for file in store.catalog().iter() {
            let lines = describe_file(&store, file).into_iter();
            contents.extend(lines.map(|line| format!("{}: {line}", file.path)));
            texts.push(read_text(&self.project.root().join(&*file.path)).unwrap());
        }
        let all_words = texts.iter().flat_map(|text| words::identifiers(text));
        for word in all_words.collect::<BTreeSet<_>>() {
            contents.extend(describe_word(&store, word));
        }
        for unknown in store.unknown_routes().unwrap() {
            let path = &store.catalog().get(unknown.file).unwrap().path;
            contents.insert(format!("{path}: unknown routes {:?}", unknown.lines));
        }
        for name in store.names_containing("").unwrap() {
            contents.insert(format!("name {name}"));
        }
        contents
    }
}

/// Names the lines that differ, since the contents are too long to read.
#[track_caller]
pub fn assert_same_contents(actual: &BTreeSet<String>, expected: &BTreeSet<String>, context: &str) {
    let extra: Vec<_> = actual.difference(expected).collect();
    let missing: Vec<_> = expected.difference(actual).collect();
    assert!(
        extra.is_empty() && missing.is_empty(),
        "{context}\nextra: {extra:#?}\nmissing: {missing:#?}"
    );
}

/// `SEED=n` tries other samples and other sequences.
pub fn seeded_rng() -> Rng {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    println!("SEED={seed}");
    Rng::with_seed(seed)
}

/// At most `count` of each language's cases, so that a test stays quick as the cases grow.
pub fn sample(rng: &mut Rng, cases: Vec<Case>, count: usize) -> Vec<Case> {
    sample_each(rng, cases, count, language_of)
}

/// One case of each suite of a framework.
pub fn sample_frameworks(rng: &mut Rng, mut cases: Vec<Case>) -> Vec<Case> {
    cases.retain(|case| suite_of(case).contains("frameworks"));
    sample_each(rng, cases, 1, suite_of)
}

fn sample_each(
    rng: &mut Rng,
    cases: Vec<Case>,
    count: usize,
    group_of: fn(&Case) -> &str,
) -> Vec<Case> {
    let mut cases = cases.into_iter().peekable();
    let mut chosen = Vec::new();
    while let Some(first) = cases.next() {
        let name = group_of(&first).to_owned();
        let mut group = vec![first];
        while let Some(case) = cases.next_if(|case| group_of(case) == name) {
            group.push(case);
        }
        rng.shuffle(&mut group);
        chosen.extend(group.into_iter().take(count));
    }
    chosen
}

fn language_of(case: &Case) -> &str {
    case.title.split(['/', '\\']).next().unwrap()
}

fn suite_of(case: &Case) -> &str {
    case.title.split(": ").next().unwrap()
}

fn describe_file(store: &Store, file: &File) -> Vec<String> {
    let id = |symbol: SymbolId| match store.symbol(symbol).unwrap() {
        Some(symbol) => symbol.public_id(),
        None => panic!("{} refers to a symbol that is gone", file.path),
    };
    let mut lines = vec![format!(
        "{} {} {} {} lines, problem {:?}",
        file.language, file.status, file.role, file.lines, file.problem
    )];
    let definitions = store.symbols_in(file.id).unwrap();
    for mut symbol in [definitions, store.routes_in(file.id).unwrap()].concat() {
        let parent = symbol.parent.take().map(id);
        symbol.id = SymbolId(0);
        lines.push(format!("{symbol:?} in {parent:?}"));
    }
    for edge in store.edges_in(file.id).unwrap() {
        let dispatch = match edge.dispatch {
            Dispatch::Receiver(class) => id(class),
            other => format!("{other:?}"),
        };
        let (from, to) = (id(edge.from), id(edge.to));
        let rule = store.rule_of(&edge).unwrap();
        lines.push(format!(
            "line {}: {from} {} {to} at {}, on {dispatch}, by {rule:?}",
            edge.line, edge.kind, edge.confidence
        ));
    }
    for mut site in store.unresolved_in(file.id).unwrap() {
        let from = id(site.from);
        let receiver = site.receiver.take().map(id);
        site.from = SymbolId(0);
        lines.push(format!("{site:?} from {from} on {receiver:?}"));
    }
    if let Some(index) = store.passage_index(file.id).unwrap() {
        lines.push(format!("{:?}", index.passages()));
    }
    lines
}

fn describe_word(store: &Store, word: &str) -> Vec<String> {
    let path = |id| &store.catalog().get(id).expect("an indexed file").path;
    let mut lines = Vec::new();
    for mentions in store.mentions(word).unwrap() {
        let path = path(mentions.file);
        lines.push(format!("{path}: mentions {word} {} times", mentions.count));
    }
    for term in terms_of(word) {
        for file in store.files_with_term(term).unwrap() {
            lines.push(format!("{}: holds {term} of {word}", path(file)));
        }
    }
    lines
}
