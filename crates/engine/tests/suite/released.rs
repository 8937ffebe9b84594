//! What a release offered and stored keeps working. `released/record.mjs` made the fixture.

use std::{collections::BTreeMap, fs};

use rusqlite::Connection;
use serde::Deserialize;
use serde_json::{Value, json};
use sliver_model::{Error, now};
use sliver_tools::CallOptions;

use crate::{replies::ask, support::Repo};

const STATE: &[u8] = include_bytes!("../released/0.1.0/state.db");
const RELEASE: &str = include_str!("../released/0.1.0/release.json");
/// Text that only the body of `sign` holds.
const SIGN_BODY: &str = "signed with the key of the server";

#[derive(Deserialize)]
struct Release {
    files: BTreeMap<String, String>,
    /// Each tool's input schema.
    schemas: BTreeMap<String, Value>,
}

fn release() -> Release {
    serde_json::from_str(RELEASE).unwrap()
}

/// The project as the release left it a moment ago.
fn upgraded() -> Repo {
    let repo = Repo::of(&[]);
    for (path, text) in release().files {
        repo.write(&path, text);
    }
    let path = repo.project.root().join(".sliver/state.db");
    fs::write(&path, STATE).unwrap();
    let state = Connection::open(path).unwrap();
    for sql in [
        "UPDATE sessions SET used = ?",
        "UPDATE snapshots SET used = ?",
    ] {
        state.execute(sql, [now()]).unwrap();
    }
    repo
}

#[test]
fn notes_stay_with_their_symbols() {
    let repo = upgraded();
    let notes = ask(&repo, "cs_memory", json!({"action": "list"}));
    for note in [
        "note 1 on tokens.ts#Ring.rotate: Keys are naïve: 鍵.",
        "note 2 on scale.py, scale.py#weigh: In kilograms.",
    ] {
        assert!(notes.contains(note), "{notes}");
    }
    let read = ask(&repo, "cs_read", json!({"targets": ["weigh"]}));
    assert!(read.contains("note 2: In kilograms."), "{read}");
}

#[test]
fn a_session_goes_on() {
    let repo = upgraded();
    let args = json!({"targets": ["tokens.ts"], "session_id": "kept.2"});
    let reply = ask(&repo, "cs_read", args);
    assert!(!reply.contains(SIGN_BODY), "{reply}");
    for part in ["the next key", "already_in_context", "session_id: kept.3"] {
        assert!(reply.contains(part), "{reply}");
    }
    let status = ask(&repo, "cs_index_status", json!({}));
    assert!(status.contains("in 5 replies"), "{status}");
    assert!(!status.contains("damaged"), "{status}");
}

#[test]
fn an_edit_is_compared_with_the_text_that_the_release_sent() {
    let repo = upgraded();
    let edited = format!("// A new first line.\n{}", release().files["tokens.ts"]);
    repo.write("tokens.ts", edited);
    let args = json!({"targets": ["tokens.ts"], "session_id": "kept.2"});
    let reply = ask(&repo, "cs_read", args);
    assert!(reply.contains("A new first line"), "{reply}");
    assert!(!reply.contains(SIGN_BODY), "{reply}");
}

#[test]
fn the_settings_still_hold() {
    let repo = upgraded();
    let denied = repo
        .project
        .call("cs_index_repo", &json!({}), &CallOptions::default());
    assert!(matches!(denied, Err(Error::Denied(_))), "{denied:?}");
    let map = ask(&repo, "cs_map", json!({}));
    assert!(
        map.contains("tokens.ts") && !map.contains("old.ts"),
        "{map}"
    );
}

#[test]
fn every_tool_and_argument_is_still_offered() {
    let repo = Repo::of(&[("contextsliver.json", r#"{"memories": true}"#)]);
    let listings = repo.project.listings();
    let schemas = release().schemas;
    assert_eq!(schemas.len(), 10);
    for (tool, old) in schemas {
        let listing = listings.iter().find(|listing| listing.name == tool);
        let new = Value::from(listing.expect(&tool).schema.clone());
        for (name, old_argument) in old["properties"].as_object().unwrap() {
            let new_argument = &new["properties"][name];
            assert_eq!(new_argument["type"], old_argument["type"], "{tool} {name}");
            let keeps_choices = is_subset(&old_argument["enum"], &new_argument["enum"]);
            assert!(keeps_choices, "{tool} {name}");
        }
        assert!(is_subset(&new["required"], &old["required"]), "{tool}");
    }
}

/// A missing list counts as an empty one.
fn is_subset(part: &Value, whole: &Value) -> bool {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    list(part).iter().all(|entry| list(whole).contains(entry))
}
