//! What a refresh stores about files, and when it rebuilds the index.

use std::{fs, sync::Arc};

use sliver_indexer::{Changes, Indexer, OWN_BLOCK, Refresh};
use sliver_model::{Error, Role};
use sliver_store::{IndexCounter, Store};
use tempfile::TempDir;

struct Tree {
    indexer: Indexer,
    folder: TempDir,
}

impl Tree {
    fn of(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let indexer = Indexer::open(folder.path(), false, Arc::default()).unwrap();
        let mut tree = Self { indexer, folder };
        for (path, text) in files {
            tree.write(path, text);
        }
        tree.refresh();
        tree
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.folder.path().join(path), text).unwrap();
    }

    fn refresh(&mut self) -> Changes {
        self.indexer.refresh(Refresh::Swept, |_| Ok(())).unwrap()
    }

    fn store(&self) -> &Store {
        self.indexer.pinned().unwrap()
    }

    fn mentions(&self, name: &str) -> Vec<String> {
        let mut found = Vec::new();
        for mentions in self.store().mentions(name).unwrap() {
            let file = self.store().catalog().get(mentions.file).unwrap();
            found.push(format!("{} {}", file.path, mentions.count));
        }
        found.sort();
        found
    }
}

#[test]
fn mentions_are_the_whole_words_that_are_not_explained() {
    let [start, end] = OWN_BLOCK;
    let tree = Tree::of(&[
        (
            "a.py",
            "def on(): ...\non()  # on, not On, once or on_off\nx = 'on'\n",
        ),
        ("b.js", "class B { #on() { this.#on(); } } // $on\n"),
        ("page.html", "<a click=\"$on\">on</a>\n"),
        (
            "AGENTS.md",
            &format!("{start}\né on\n{end}\nSwitch it on.\n"),
        ),
    ]);
    assert_eq!(
        tree.mentions("on"),
        ["AGENTS.md 1", "a.py 2", "page.html 2"]
    );
    assert_eq!(tree.mentions("$on"), ["b.js 1", "page.html 1"]);
}

#[test]
fn a_generated_file_has_mentions_besides_its_sites() {
    let mut tree = Tree::of(&[("stub.py", "# @generated\nsave()  # save\n")]);
    assert_eq!(tree.mentions("save"), ["stub.py 1"]);
    tree.write("stub.py", "# @generated\nsave()  # save\n# save\n");
    tree.refresh();
    assert_eq!(tree.mentions("save"), ["stub.py 2"]);
}

#[test]
fn a_test_counts_only_where_its_runner_would_take_it() {
    let python = "def test_connection(): ...\n";
    let tree = Tree::of(&[
        ("probe.py", python),
        ("test_probe.py", python),
        ("probe.rs", "#[test]\nfn test_connection() {}\n"),
    ]);
    let symbols = tree.store().symbols_named("test_connection", 9).unwrap();
    assert_eq!(symbols.len(), 3);
    for symbol in symbols {
        let is_test = symbol.path.as_str() != "probe.py";
        assert_eq!(symbol.is_test_case, is_test, "{}", symbol.path);
        assert_eq!(symbol.role == Role::Test, is_test, "{}", symbol.path);
    }
}

#[test]
fn only_damage_to_the_index_rebuilds_it_and_that_is_reported_once() {
    let mut tree = Tree::of(&[("a.py", "def f(): ...\n")]);
    let damage_to = |path| Error::Corrupt {
        path,
        detail: "a torn page".into(),
    };

    let of_state = damage_to(tree.indexer.state_path());
    tree.indexer.discard_damaged(&of_state).unwrap();
    let failing = |_: &mut Store| Err(Error::Unexpected("a fault of ours".into()));
    assert!(tree.indexer.refresh(Refresh::Swept, failing).is_err());
    let changes = tree.refresh();
    assert!(changes.rebuilt.is_none() && changes.added.is_empty());

    let of_index = damage_to(tree.store().path().to_owned());
    tree.indexer.discard_damaged(&of_index).unwrap();
    let changes = tree.refresh();
    assert_eq!(changes.added, ["a.py"]);
    assert!(changes.rebuilt.unwrap().contains("a torn page"));
    assert_eq!(tree.refresh().rebuilt, None);
    assert_eq!(tree.store().count(IndexCounter::Rebuilds).unwrap(), 1);
}

// Elsewhere a write through another link may raise an event.
#[cfg(target_os = "linux")]
#[test]
fn a_sweep_in_parts_finds_a_write_that_raised_no_event() {
    let (folder, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for number in 0..4600 {
        let inner = folder.path().join(format!("d{}", number % 10));
        fs::create_dir_all(&inner).unwrap();
        fs::write(inner.join(format!("{number}.txt")), "").unwrap();
    }
    let link = outside.path().join("link");
    fs::hard_link(folder.path().join("d7/7.txt"), &link).unwrap();
    let mut indexer = Indexer::open(folder.path(), true, Arc::default()).unwrap();
    indexer.refresh(Refresh::Swept, |_| Ok(())).unwrap();

    fs::write(link, "unseen").unwrap();
    let parts = indexer.sweep_parts().unwrap();
    assert!(parts.len() > 1);
    let mut changed = Vec::new();
    for part in parts {
        indexer.look_at(part);
        changed.extend(
            indexer
                .refresh(Refresh::Changed, |_| Ok(()))
                .unwrap()
                .changed,
        );
    }
    assert_eq!(changed, ["d7/7.txt"]);
}
