//! Damaged source and arbitrary arguments: no panic, and no reply over budget.

use fastrand::Rng;
use serde_json::{Map, Value, json};
use sliver_model::Error;
use sliver_tools::{CallOptions, Reply, count_tokens};

use crate::support::{Files, Repo, cases, sample, seeded_rng};

/// About how many damaged copies of cases are indexed, however many cases there are.
const DAMAGED_COPIES: usize = 1500;
const INSERTIONS: &[&str] = &[
    "", "(", "}", "\"", "`", "<", "\n", "/*", "é鑰", "[", "::", "=>", "\\", "@", "#", "import(",
    ".",
];

const CALLS: usize = 1200;
const CASES_PER_LANGUAGE: usize = 3;
const DEFAULT_BUDGET: u64 = 4000;
const ODD_WORDS: &[&str] = &[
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

#[test]
fn damaged_source_makes_no_extractor_or_resolver_panic() {
    let mut rng = seeded_rng();
    let cases = cases();
    let mut files = Files::new();
    for (number, case) in cases.iter().enumerate() {
        for round in 0..DAMAGED_COPIES.div_ceil(cases.len()) {
            for (path, text) in &case.files {
                files.insert(format!("{number}/{round}/{path}"), damaged(&mut rng, text));
            }
        }
    }
    let repo = Repo::with(&files);
    assert!(repo.export().contains(r#""kind":"calls""#));
    // A panic in either step becomes the file's problem.
    for file in repo.store().catalog().iter() {
        if let Some(problem) = &file.problem {
            let text = &files[file.path.as_str()];
            let is_expected = problem.starts_with("syntax error")
                || problem.starts_with("a manifest that cannot be parsed")
                || problem.starts_with("it is not in Jupyter's format");
            assert!(is_expected, "{}: {problem}\n{text}", file.path);
        }
    }
}

fn damaged(rng: &mut Rng, text: &str) -> String {
    let mut chars: Vec<_> = text.chars().collect();
    for _ in 0..rng.usize(1..6) {
        let from = rng.usize(..=chars.len());
        let until = (from + rng.usize(..30)).min(chars.len());
        chars.splice(from..until, rng.choice(INSERTIONS).unwrap().chars());
    }
    chars.into_iter().collect()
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
    let summary = repo.project.reindex(false).unwrap().text;
    assert!(summary.contains("nested deeper than the limit of 1000"));
}

#[test]
fn arbitrary_arguments_give_a_reply_within_budget_or_a_clear_error() {
    let mut rng = seeded_rng();
    let files = varied_files(&mut rng);
    let repo = Repo::with(&files);
    let words = argument_words(&repo);
    let tools = repo.project.listings();
    let mut answered = 0;
    for _ in 0..CALLS {
        let tool = rng.choice(&tools).unwrap();
        let args = random_arguments(&mut rng, &tool.schema, &words);
        let call = format!("{} {args}", tool.name);
        match repo.project.call(tool.name, &args, &CallOptions::default()) {
            Ok(reply) => {
                check_reply(&reply, &args, &call);
                answered += 1;
            }
            Err(Error::Usage(_)) => {}
            Err(error) => panic!("{call}: {error}"),
        }
    }
    assert!(answered > CALLS / 2, "only {answered} calls were answered");
    assert_eq!(repo.store().catalog().iter().count(), files.len());
}

fn check_reply(reply: &Reply, args: &Value, call: &str) {
    let budget = args["budget"].as_u64().unwrap_or(DEFAULT_BUDGET);
    let tokens = count_tokens(&reply.text) as u64;
    assert!(tokens <= budget, "{call}\n{}", reply.text);
    if reply.session_id.is_some() {
        let last_line = reply.text.lines().last().unwrap();
        assert!(last_line.starts_with("session_id: "), "{call}");
    }
}

fn varied_files(rng: &mut Rng) -> Files {
    let mut files = Files::new();
    let cases = sample(rng, cases(), CASES_PER_LANGUAGE);
    for (number, case) in cases.into_iter().enumerate() {
        for (path, text) in case.files {
            files.insert(format!("{number}/{path}"), text);
        }
    }
    files.insert("contextsliver.json".into(), r#"{"memories": true}"#.into());
    files.insert("wide.txt".into(), format!("{}\n", "鑰 🗝️".repeat(3000)));
    files.insert("empty.ts".into(), String::new());
    files
}

/// Paths, ranges and names of the repository, and as many words that are odd.
fn argument_words(repo: &Repo) -> Vec<String> {
    let store = repo.store();
    let mut words = Vec::new();
    for file in store.catalog().under("") {
        let path = &file.path;
        words.extend([
            path.to_string(),
            format!("{path}:2-9"),
            format!("{path}:999"),
        ]);
        if let Some(symbol) = store.symbols_in(file.id).unwrap().pop() {
            words.push(symbol.name);
        }
    }
    let odd = ODD_WORDS.iter().cycle().take(words.len());
    words.extend(odd.map(|&word| word.to_owned()));
    words.extend(["word ".repeat(300), "🗝️".repeat(300)]);
    words
}

fn random_arguments(rng: &mut Rng, schema: &Map<String, Value>, words: &[String]) -> Value {
    let required = schema.get("required").and_then(Value::as_array);
    let is_required = |name| required.is_some_and(|names| names.contains(&json!(name)));
    let mut args = Map::new();
    for (name, property) in schema["properties"].as_object().unwrap() {
        let value = match name.as_str() {
            "root" | "force" => continue,
            _ if rng.usize(..60) == 0 => ill_typed_value(rng),
            "budget" => json!(rng.choice([100, 101, 130, 300, 2000])),
            "session_id" => json!(rng.choice(["s", "s.2", &"9z".repeat(40)])),
            _ if !is_required(name) && rng.usize(..3) > 0 => continue,
            _ => well_typed_value(rng, property, words),
        };
        args.insert(name.clone(), value);
    }
    Value::Object(args)
}

fn ill_typed_value(rng: &mut Rng) -> Value {
    let values = [json!(-1), json!({}), json!([[]]), json!(1e300), Value::Null];
    rng.choice(values).unwrap()
}

fn well_typed_value(rng: &mut Rng, property: &Value, words: &[String]) -> Value {
    if let Some(choices) = property["enum"].as_array() {
        return rng.choice(choices).unwrap().clone();
    }
    match property["type"].as_str().unwrap() {
        "integer" => json!(rng.usize(1..5)),
        "boolean" => json!(rng.bool()),
        "array" => (0..rng.usize(1..5))
            .map(|_| json!(rng.choice(words)))
            .collect(),
        _ => json!(rng.choice(words)),
    }
}
