//! Arguments are taken in the forms that models give them, and a refusal says what would be right.

use serde_json::{Value, json};
use sliver_tools::{Request, table};

use crate::{replies::ask, support::Repo};

fn problem(tool: &str, args: Value) -> Option<String> {
    let request = Request::new(table::named(tool).unwrap(), &args);
    request.err().map(|error| error.to_string())
}

#[test]
fn loose_forms_mean_what_the_plain_ones_do() {
    let repo = Repo::of(&[("a.py", "def greet(name):\n    return name\n")]);
    let plain = json!({"targets": ["greet"], "level": "card", "budget": 200, "fresh": true});
    let loose =
        json!({"targets": "greet", "level": "CARD", "budget": "200", "fresh": "true", "root": " "});
    let body = |args| {
        let reply = ask(&repo, "cs_read", args);
        reply[..reply.rfind("session_id").unwrap()].to_owned()
    };
    assert_eq!(body(loose), body(plain));
    let args = json!({"task": "greet", "strategy": "greedy_by_score"});
    assert_eq!(problem("cs_task", args), None);
}

#[test]
fn a_refusal_names_the_argument_and_its_rule() {
    let check = |tool, args, expected| assert_eq!(problem(tool, args).as_deref(), Some(expected));
    check("cs_map", json!([]), "the arguments must be a JSON object");
    check("cs_read", json!({"targets": []}), "targets is required");
    check("cs_map", json!({"path": 3}), "path must be a string");
    check("cs_map", json!({"fresh": 1}), "fresh must be true or false");
    check(
        "cs_map",
        json!({"budget": 99}),
        "budget must be a whole number from 100 to 200000",
    );
    check(
        "cs_memory",
        json!({"action": "forget", "id": 1.5}),
        "id must be a whole number from 1 to 4294967295",
    );
    check(
        "cs_memory",
        json!({"action": "add", "text": "x".repeat(1001)}),
        "text is over the limit of 1000 characters",
    );
    check(
        "cs_task",
        json!({"task": "x", "strategy": "fast"}),
        "strategy must be one of Balanced, GreedyByScore, ValueOptimized",
    );
    check(
        "cs_read",
        json!({"targets": "x", "level": "all"}),
        "level must be one of card, skeleton, annotated, source",
    );
}
