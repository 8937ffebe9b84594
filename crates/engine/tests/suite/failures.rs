//! Only proven damage rebuilds the index, and every failure can be seen.

use std::{fs, path::PathBuf};

use rusqlite::Connection;
use serde_json::{Value, json};
use sliver_model::Error;
use sliver_tools::CallOptions;

use crate::{replies::ask, support::Repo};

const SOURCE: &str = "def greet(name):\n    return 'a greeting long enough to be named: ' + name\n";
const BODY: &str = "a greeting long enough";
const REFUSE: &str = "BEGIN SELECT RAISE(ABORT, 'refused by the test'); END";

fn indexed() -> Repo {
    let repo = Repo::of(&[("a.py", SOURCE)]);
    assert!(read(&repo).contains(BODY));
    repo
}

fn read_args() -> Value {
    json!({"targets": ["greet"], "session_id": "s"})
}

fn read(repo: &Repo) -> String {
    ask(repo, "cs_read", read_args())
}

fn status(repo: &Repo) -> String {
    ask(repo, "cs_index_status", json!({}))
}

/// The file of the database whose name starts with `prefix`.
fn database(repo: &Repo, prefix: &str) -> PathBuf {
    let folder = repo.project.root().join(".sliver");
    for entry in fs::read_dir(&folder).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name.starts_with(prefix) && name.ends_with(".db") {
            return folder.join(name);
        }
    }
    panic!("there is no {prefix} database");
}

fn run_sql(repo: &Repo, prefix: &str, sql: &str) {
    let connection = Connection::open(database(repo, prefix)).unwrap();
    connection.execute_batch(sql).unwrap();
}

fn assert_nothing_was_replaced(repo: &Repo) {
    let status = status(repo);
    assert!(!status.contains("rebuilt"), "{status}");
    assert!(!status.contains("damaged"), "{status}");
}

#[test]
fn an_unreadable_ledger_row_counts_as_not_held() {
    let repo = indexed();
    run_sql(&repo, "state", "UPDATE replies SET data = x'ffffff'");
    assert!(read(&repo).contains(BODY));
    assert_nothing_was_replaced(&repo);
}

#[test]
fn an_unreadable_snapshot_counts_as_not_held() {
    let repo = indexed();
    run_sql(&repo, "state", "UPDATE snapshots SET text = x'ffffff'");
    repo.write("a.py", format!("import os\n{SOURCE}"));
    assert!(read(&repo).contains(BODY));
    assert_nothing_was_replaced(&repo);
}

#[test]
fn a_violated_constraint_reaches_the_caller_and_rebuilds_nothing() {
    let repo = indexed();
    let trigger = format!("CREATE TRIGGER refuse BEFORE INSERT ON symbols {REFUSE}");
    run_sql(&repo, "index", &trigger);
    repo.write("b.py", "def other(): ...\n");
    let outcome = repo
        .project
        .call("cs_read", &read_args(), &CallOptions::default());
    let Err(Error::Unexpected(message)) = outcome else {
        panic!("{outcome:?}");
    };
    assert!(message.contains("refused by the test"), "{message}");
    run_sql(&repo, "index", "DROP TRIGGER refuse");
    assert!(ask(&repo, "cs_map", json!({})).contains("other"));
    assert_nothing_was_replaced(&repo);
}

#[test]
fn a_failed_first_sync_shows_in_the_status() {
    let repo = indexed();
    let trigger = format!("CREATE TRIGGER refuse BEFORE INSERT ON symbols {REFUSE}");
    run_sql(&repo, "index", &trigger);
    repo.write("b.py", "def other(): ...\n");
    repo.project.warm_up();
    run_sql(&repo, "index", "DROP TRIGGER refuse");
    let status = status(&repo);
    assert!(status.contains("the first sync failed"), "{status}");
}

#[test]
fn a_reply_that_cannot_be_recorded_is_still_given_and_shows_in_the_status() {
    let repo = indexed();
    let trigger = format!("CREATE TRIGGER refuse BEFORE INSERT ON replies {REFUSE}");
    run_sql(&repo, "state", &trigger);
    assert!(ask(&repo, "cs_read", json!({"targets": ["greet"]})).contains(BODY));
    let status = status(&repo);
    assert!(status.contains("a reply was not recorded"), "{status}");
    assert!(status.contains("refused by the test"), "{status}");
    assert_nothing_was_replaced(&repo);
}

#[test]
fn a_damaged_state_is_set_aside_and_the_index_is_kept() {
    let repo = indexed();
    run_sql(&repo, "state", "DROP TABLE replies");
    assert!(read(&repo).contains(BODY));
    let status = status(&repo);
    assert!(status.contains("state.db was damaged"), "{status}");
    assert!(!status.contains("rebuilt"), "{status}");
}

#[test]
fn a_damaged_index_is_rebuilt_and_the_reply_and_the_status_say_why() {
    let repo = indexed();
    run_sql(&repo, "index", "DROP TABLE symbols");
    let reply = read(&repo);
    for part in [
        "the index was rebuilt",
        "no table symbols",
        "already_in_context",
    ] {
        assert!(reply.contains(part), "{reply}");
    }
    assert!(!read(&repo).contains("rebuilt"));
    let status = status(&repo);
    for part in ["the index was rebuilt", "no table symbols"] {
        assert!(status.contains(part), "{status}");
    }
    assert!(!status.contains("state.db"), "{status}");
}
