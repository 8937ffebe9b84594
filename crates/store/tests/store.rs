//! What is written comes back, and only a damaged file is called damaged.

use std::{fmt::Debug, fs, path::Path};

use rusqlite::Connection;
use sliver_model::{
    Confidence, Dependency, Dispatch, Edge, EdgeKind, Error, Facts, FileId, IndexStatus, Language,
    Lines, NameForm, Reason, RelPath, Resolution, Result, Role, SymbolId, Unresolved,
    UnresolvedSite,
};
use sliver_store::{
    EncodedFacts, FileRecord, MentionCounter, Mentions, Passage, PassageIndexBuilder, Posting,
    State, Store, TextIndex, as_name,
};
use tempfile::TempDir;

fn new_store() -> (TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("index.db")).unwrap();
    store.create_indexes().unwrap();
    (folder, store)
}

/// Adds a file that has facts and is not dirty.
fn add_file(store: &mut Store, path: &str) -> FileId {
    let record = FileRecord {
        path: RelPath::new(path).unwrap(),
        language: Language::Python,
        status: IndexStatus::Full,
        role: Role::Source,
        stamp: 1,
        hash: 2,
        bytes: 3,
        lines: 4,
        problem: None,
        link: None,
    };
    let file = store.put_file(&record).unwrap();
    let facts = EncodedFacts::new(&Facts::default());
    store.put_facts(file, &facts, &[]).unwrap();
    store.put_resolution(file, &Resolution::default()).unwrap();
    file
}

/// Every kind of dispatch, and both kinds of unresolved site.
fn varied_resolution(file: FileId) -> Resolution {
    let from = SymbolId::new(file, 1);
    let class = SymbolId::new(FileId(70_000), 9);
    let edge = |line, dispatch| Edge {
        from,
        file,
        line,
        to: SymbolId::new(file, 2),
        kind: EdgeKind::Calls,
        confidence: Confidence::Written,
        dispatch,
    };
    let unknown = UnresolvedSite {
        from,
        line: 4,
        kind: EdgeKind::Calls,
        name: "save".into(),
        form: NameForm::Member,
        argument_count: Some(2),
        receiver: Some(class),
        outcome: Unresolved::Unknown(Reason::NotFound),
    };
    let external = UnresolvedSite {
        line: 5,
        name: "open".into(),
        receiver: None,
        outcome: Unresolved::External {
            module: "fs".into(),
        },
        ..unknown.clone()
    };
    Resolution {
        wiring: Default::default(),
        edges: vec![
            edge(1, Dispatch::Any),
            edge(2, Dispatch::Direct),
            edge(3, Dispatch::Receiver(class)),
        ],
        unresolved: vec![unknown, external],
        dependencies: vec![Dependency {
            key: 7,
            names: 0b011,
        }],
    }
}

fn put_words(store: &Store, file: FileId, words: &[&str]) {
    let mut counter = MentionCounter::default();
    for word in words {
        counter.add(word);
    }
    store.remove_text(file).unwrap();
    store
        .put_text(file, &TextIndex::of_mentions(&counter))
        .unwrap();
}

fn tamper(path: &Path, sql: &str) {
    Connection::open(path).unwrap().execute_batch(sql).unwrap();
}

#[track_caller]
fn assert_corrupt<T: Debug>(outcome: Result<T>, database: &Path) {
    let is_blamed = matches!(&outcome, Err(Error::Corrupt { path, .. }) if path == database);
    assert!(is_blamed, "{outcome:?}");
}

#[test]
fn a_resolution_comes_back_and_is_replaced_whole() {
    let (_folder, mut store) = new_store();
    let file = add_file(&mut store, "a.py");
    let resolution = varied_resolution(file);
    store.put_resolution(file, &resolution).unwrap();
    assert_eq!(store.edges_in(file).unwrap(), resolution.edges);
    assert_eq!(store.unresolved_in(file).unwrap(), resolution.unresolved);
    assert_eq!(
        store.unresolved_named("save").unwrap(),
        resolution.unresolved[..1]
    );
    assert_eq!(store.totals().unwrap().unresolved_calls, 1);

    store.put_resolution(file, &Resolution::default()).unwrap();
    assert_eq!(store.edges_in(file).unwrap(), []);
    assert_eq!(store.unresolved_named("save").unwrap(), []);
}

#[test]
fn a_change_marks_only_the_files_that_looked_up_its_name() {
    let (_folder, mut store) = new_store();
    let file = add_file(&mut store, "a.py");
    store
        .put_resolution(file, &varied_resolution(file))
        .unwrap();
    let dirty_after = |key, names| {
        store.mark_dependents(Dependency { key, names }).unwrap();
        store.dirty_files().unwrap()
    };
    assert_eq!(dirty_after(8, 0b001), []);
    assert_eq!(dirty_after(7, 0b100), []);
    assert_eq!(dirty_after(7, 0b001), [file]);
}

#[test]
fn mentions_are_counted_by_file_and_follow_edits() {
    let (_folder, mut store) = new_store();
    let first = add_file(&mut store, "a.py");
    let second = add_file(&mut store, "b.py");
    let mentions = |file, count| Mentions { file, count };
    put_words(&store, first, &["on"; 912]);
    put_words(&store, second, &["on", "On", "once"]);
    let both = [mentions(first, 912), mentions(second, 1)];
    assert_eq!(store.mentions("on").unwrap(), both);
    assert_eq!(store.mentions("on?").unwrap(), both);
    assert_eq!(store.mentions("ON").unwrap(), []);

    put_words(&store, first, &["on", "on"]);
    put_words(&store, second, &[]);
    assert_eq!(store.mentions("on").unwrap(), [mentions(first, 2)]);
}

#[test]
fn postings_are_found_by_their_term() {
    let (_folder, mut store) = new_store();
    let file = add_file(&mut store, "a.py");
    let passage = Passage {
        lines: Lines::new(1, 4),
        length: 9,
        is_function: true,
    };
    let in_name = Posting {
        passage: 0,
        count: 3,
        in_name: true,
        in_owner: false,
    };
    let in_owner = Posting {
        passage: 1,
        count: 0,
        in_name: false,
        in_owner: true,
    };
    let mut builder = PassageIndexBuilder::default();
    builder.add(passage, [(20, in_name)].into_iter());
    builder.add(passage, [(20, in_owner), (10, in_owner)].into_iter());
    let text = TextIndex::new(&MentionCounter::default(), builder, &[]);
    store.put_text(file, &text).unwrap();

    let index = store.passage_index(file).unwrap().unwrap();
    let postings = |term| index.postings(term).collect::<Vec<_>>();
    assert_eq!(index.passages(), [passage, passage]);
    assert_eq!(postings(10), [in_owner]);
    assert_eq!(postings(15), []);
    assert_eq!(postings(20), [in_name, in_owner]);
    assert_eq!(store.files_with_term(as_name(20)).unwrap(), [file]);
    assert_eq!(store.files_with_term(as_name(10)).unwrap(), []);
}

#[test]
fn a_fault_of_ours_is_not_taken_for_damage() {
    let (_folder, mut store) = new_store();
    let file = add_file(&mut store, "a.py");
    let stored_twice = store.put_facts(file, &EncodedFacts::new(&Facts::default()), &[]);
    assert!(matches!(stored_twice, Err(Error::Unexpected(_))));
}

#[test]
fn a_blob_that_does_not_decode_is_damage_to_the_index() {
    let (_folder, mut store) = new_store();
    let file = add_file(&mut store, "a.py");
    store
        .put_resolution(file, &varied_resolution(file))
        .unwrap();
    tamper(
        store.path(),
        "UPDATE facts SET interface = x'ff';
         UPDATE unresolved SET sites = x'ff';
         INSERT INTO passages SELECT id, x'0009' FROM files",
    );
    assert_corrupt(store.interface(file), store.path());
    assert_corrupt(store.unresolved_in(file), store.path());
    assert_corrupt(store.passage_index(file), store.path());
}

#[test]
fn a_file_that_is_not_the_database_is_damage_under_its_own_path() {
    let (folder, store) = new_store();
    tamper(store.path(), "DROP TABLE edges");
    assert_corrupt(store.edges_in(FileId(1)), store.path());
    assert_corrupt(Store::open(store.path()).map(drop), store.path());

    let state = folder.path().join("state.db");
    fs::write(&state, "no database ".repeat(100)).unwrap();
    assert_corrupt(State::open(&state).map(drop), &state);
}

#[test]
fn a_state_of_a_newer_version_is_refused_and_not_called_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.db");
    tamper(&path, "PRAGMA user_version = 1000");
    assert!(matches!(State::open(&path), Err(Error::Usage(_))));
}
