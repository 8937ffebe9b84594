//! Damaged source and arbitrary arguments: no panic, and no reply over budget.

use fastrand::Rng;
use serde_json::{Map, Value, json};
use sliver_model::Error;
use sliver_tools::{CallOptions, count_tokens};

use crate::support::{Files, Repo, cases};

fn damaged(rng: &mut Rng, text: &str) -> String {
    let mut chars: Vec<_> = text.chars().collect();
    for _ in 0..rng.usize(1..6) {
        let from = rng.usize(..=chars.len());
        let until = (from + rng.usize(..30)).min(chars.len());
        let inserted = [
            "", "(", "}", "\"", "`", "<", "\n", "/*", "é鑰", "[", "::", "=>", "\\", "@", "#",
            "import(", ".",
        ][rng.usize(..17)];
        chars.splice(from..until, inserted.chars());
    }
    chars.into_iter().collect()
}

#[test]
fn damaged_source_makes_no_extractor_panic() {
    let (mut rng, mut files) = (Rng::with_seed(7), Files::new());
    for (number, case) in cases().iter().enumerate() {
        for round in 0..25 {
            files.extend(
                case.files.iter().map(|(path, text)| {
                    (format!("{number}/{round}/{path}"), damaged(&mut rng, text))
                }),
            );
        }
    }
    let repo = Repo::with(&files);
    assert!(repo.export().contains(r#""kind":"calls""#));
    let store = sliver_indexer::Indexer::peek(repo.project.root()).unwrap();
    let problems = store
        .catalog()
        .iter()
        .filter_map(|file| Some((&file.path, file.problem.as_ref()?)));
    let panics: Vec<_> = problems
        .filter(|(_, problem)| !problem.starts_with("syntax error"))
        .map(|(path, problem)| (problem, &files[&**path]))
        .collect();
    assert!(panics.is_empty(), "{panics:#?}");
}

#[test]
fn nesting_past_the_limit_is_named_and_spares_the_rest_of_the_file() {
    let deep = format!(
        "export function before() {{}}\nconst x = {}1{};\nexport function after() {{}}\n",
        "f(\n".repeat(5000),
        ")\n".repeat(5000)
    );
    let repo = Repo::of(&[("deep.ts", &deep)]);
    assert!(repo.export().contains("deep.ts#after"));
    assert!(
        repo.project
            .reindex(false)
            .unwrap()
            .text
            .contains("nested deeper than the limit of 1000")
    );
}

#[test]
fn arbitrary_arguments_give_a_reply_within_budget_or_a_clear_error() {
    let mut files: Files = cases()
        .iter()
        .enumerate()
        .flat_map(|(number, case)| {
            case.files
                .iter()
                .map(move |(path, text)| (format!("{number}/{path}"), text.clone()))
        })
        .collect();
    files.insert("contextsliver.json".into(), r#"{"memories": true}"#.into());
    files.insert("wide.txt".into(), format!("{}\n", "鑰 🗝️".repeat(3000)));
    files.insert("empty.ts".into(), String::new());
    let (repo, mut rng) = (Repo::with(&files), Rng::with_seed(11));
    let mut words: Vec<_> = files
        .keys()
        .flat_map(|path| [path.clone(), format!("{path}:2-9"), format!("{path}:999")])
        .step_by(4)
        .collect();
    let odd = [
        "open",
        "Cat.feed",
        "Shape::area()",
        "wide.txt",
        "wide.txt:1",
        "empty.ts",
        "empty.ts:0-0",
        "",
        ".",
        "..",
        "/",
        "#",
        ":",
        "::",
        "\0",
        "%_",
        "\"",
        "(",
        "鑰",
        "text",
        "a b c",
        "1",
        "x.y.z",
    ];
    words.extend(
        odd.iter()
            .cycle()
            .take(200)
            .map(|&word| word.to_owned())
            .chain(["word ".repeat(300), "🗝️".repeat(300)]),
    );
    let (tools, mut answered) = (repo.project.listings(), 0);
    for _ in 0..1200 {
        let tool = &tools[rng.usize(..tools.len())];
        let mut args = Map::new();
        for (name, schema) in tool.schema["properties"]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(name, _)| !matches!(name.as_str(), "root" | "force"))
        {
            let is_required = tool
                .schema
                .get("required")
                .is_some_and(|required| required.as_array().unwrap().contains(&json!(name)));
            let value = match (name.as_str(), schema["type"].as_str().unwrap()) {
                _ if rng.usize(..60) == 0 => {
                    [json!(-1), json!({}), json!([[]]), json!(1e300), Value::Null][rng.usize(..5)]
                        .clone()
                }
                ("budget", _) => json!([100, 101, 130, 300, 2000][rng.usize(..5)]),
                ("session_id", _) => json!(["s", "s.2", &"9z".repeat(40)][rng.usize(..3)]),
                _ if !is_required && rng.usize(..3) > 0 => continue,
                _ if schema["enum"].is_array() => rng
                    .choice(schema["enum"].as_array().unwrap())
                    .unwrap()
                    .clone(),
                (_, "integer") => json!(rng.usize(1..5)),
                (_, "boolean") => json!(rng.bool()),
                (_, "array") => (0..rng.usize(1..5))
                    .map(|_| json!(rng.choice(&words)))
                    .collect(),
                _ => json!(rng.choice(&words)),
            };
            args.insert(name.clone(), value);
        }
        let args = Value::Object(args);
        match repo.project.call(tool.name, &args, &CallOptions::default()) {
            Ok(reply) => {
                assert!(
                    count_tokens(&reply.text) as u64 <= args["budget"].as_u64().unwrap_or(4000),
                    "{} {args}\n{}",
                    tool.name,
                    reply.text
                );
                assert!(
                    reply.session_id.is_none()
                        || reply
                            .text
                            .lines()
                            .last()
                            .unwrap()
                            .starts_with("session_id: ")
                );
                answered += 1;
            }
            Err(error) => assert!(
                matches!(error, Error::Usage(_)),
                "{} {args}: {error}",
                tool.name
            ),
        }
    }
    assert!(answered > 600, "only {answered} calls were answered");
}
