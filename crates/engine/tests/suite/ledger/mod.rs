//! What replies say of the source that a conversation holds.

mod client;
mod model;

use serde_json::{Value, json};
use sliver_tools::CallOptions;

use crate::support::Repo;

fn ask(repo: &Repo, args: Value) -> String {
    let reply = repo.project.call("cs_read", &args, &CallOptions::default());
    reply.unwrap().text
}

fn read(repo: &Repo, target: &str) -> String {
    ask(repo, json!({"targets": [target], "session_id": "s"}))
}

fn settings(first: u32, last: u32) -> String {
    let line = |number| format!("export const setting{number} = 'the value of this setting';\n");
    (first..=last).map(line).collect()
}

#[track_caller]
fn assert_has_line(reply: &str, line: &str) {
    assert!(reply.lines().any(|row| row == line), "{reply}");
}

#[test]
fn moved_lines_are_named_with_their_old_place_once() {
    let repo = Repo::of(&[("a.ts", &settings(1, 40))]);
    read(&repo, "a.ts");
    repo.write("a.ts", settings(101, 110) + &settings(1, 40));
    assert_has_line(
        &read(&repo, "a.ts:30-32"),
        "already_in_context: 30-32 was 20-22",
    );
    assert_has_line(&read(&repo, "a.ts:31-32"), "already_in_context: 31-32");
}

#[test]
fn each_part_that_has_moved_is_named_with_its_old_place() {
    let repo = Repo::of(&[("a.ts", &settings(1, 30))]);
    read(&repo, "a.ts");
    let parts = [
        settings(1, 10),
        settings(101, 102),
        settings(11, 20),
        settings(103, 103),
        settings(21, 30),
    ];
    repo.write("a.ts", parts.concat());
    assert_has_line(
        &read(&repo, "a.ts"),
        "already_in_context: the rest (13-22 was 11-20; 24-33 was 21-30)",
    );
}

#[test]
fn held_lines_are_named_with_their_file_when_there_are_several_targets() {
    let repo = Repo::of(&[("a.ts", &settings(1, 10)), ("b.ts", &settings(11, 20))]);
    let args = json!({"targets": ["a.ts", "b.ts"], "session_id": "s"});
    ask(&repo, args.clone());
    repo.write("b.ts", settings(101, 101) + &settings(11, 20));
    assert_has_line(
        &ask(&repo, args),
        "already_in_context: a.ts:1-10, b.ts:2-11 was 1-10",
    );
}

#[test]
fn a_cut_reply_names_only_what_is_held_before_the_cut() {
    let repo = Repo::of(&[("a.ts", &settings(1, 60))]);
    for target in ["a.ts:1-2", "a.ts:5-6", "a.ts:50-55"] {
        read(&repo, target);
    }
    let args = json!({"targets": ["a.ts:1-60"], "session_id": "s", "budget": 250});
    assert_has_line(&ask(&repo, args), "already_in_context: a.ts:1-2, a.ts:5-6");
}

#[test]
fn a_line_that_never_fits_is_shown_in_part_and_is_not_held() {
    let long = format!("export const words = '{}';\n", "many words ".repeat(300));
    let repo = Repo::of(&[("a.ts", &(settings(1, 40) + &long + &settings(41, 42)))]);
    let reply = ask(
        &repo,
        json!({"targets": ["a.ts:41-43"], "session_id": "s", "budget": 200}),
    );
    assert!(
        reply.contains("bytes, cut)\n… cut; go on with a.ts:42-43"),
        "{reply}"
    );
    assert!(read(&repo, "a.ts:41").contains(&long));
}
