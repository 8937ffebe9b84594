//! One tool that stands for all the others, for clients in which each definition costs tokens.

use serde_json::{Map, Value, json};
use sliver_model::{Error, Result, words::identifiers};
use sliver_tools::{CommonArgs, Listing, Reply, Request, TOOLS, Tool, count_tokens};
use sliver_workspace::Config;

use crate::{batch::Batch, policy::allowed_tools};

pub const NAME: &str = "cs";
pub const INSTRUCTIONS: &str = "A live graph of this repository; use cs before grep or reading \
                                whole files. Pass the latest session_id.";
const HELP_ENDING: &str = "A target is a name, Class.method, path or path:from-to. \
                           args may also hold offset, fresh and root.";
const MAX_STEPS: usize = 20;
/// A shorter word of a query is found in every description.
const MIN_WORD_BYTES: usize = 3;

pub(crate) enum GatewayCall {
    Help { query: String },
    Tools(Batch),
}

pub(crate) fn parse(given: &Value) -> Result<GatewayCall> {
    let steps = match &given["batch"] {
        Value::Null => &[],
        Value::Array(steps) if steps.len() <= MAX_STEPS => steps.as_slice(),
        _ => {
            return Err(Error::Usage(format!(
                "batch must be a list of at most {MAX_STEPS} {{action, args}}"
            )));
        }
    };
    if !steps.is_empty() {
        let requests = steps.iter().map(request).collect::<Result<_>>()?;
        let batch = Batch::new(requests, CommonArgs::parse(given)?)?;
        return Ok(GatewayCall::Tools(batch));
    }
    if given["action"] == "help" {
        let args = arguments(given);
        let query = args["query"].as_str().unwrap_or_default().to_owned();
        return Ok(GatewayCall::Help { query });
    }
    Ok(GatewayCall::Tools(Batch::of_one(request(given)?)))
}

pub(crate) fn listing(config: &Config) -> Listing {
    let tools = allowed_tools(config);
    let mut actions = Vec::new();
    for tool in tools.iter().filter(|tool| tool.takes_session()) {
        actions.push(match tool.required().first() {
            Some(argument) => format!("{}{{{argument}}}", tool.action()),
            None => tool.action().to_owned(),
        });
    }
    let properties = json!({
        "action": {"type": "string"},
        "args": {"type": "object"},
        "batch": {"type": "array", "items": {"type": "object"}},
        "session_id": {"type": "string"},
        "budget": {"type": "integer"},
    });
    Listing {
        name: NAME,
        description: format!(
            "Code graph. Actions: {}, help{{query}}. batch: several {{action,args}} in one budget.",
            actions.join(", ")
        ),
        schema: Map::from_iter([
            ("type".to_owned(), json!("object")),
            ("properties".to_owned(), properties),
        ]),
        is_read_only: tools.iter().all(|tool| tool.is_read_only()),
        is_housekeeping: false,
    }
}

/// The actions that match the query best, which is all of them if none matches.
pub(crate) fn help(config: &Config, query: &str) -> Reply {
    let mut rows = Vec::new();
    for tool in allowed_tools(config) {
        rows.push(format!("{}: {}", usage(tool), tool.description));
    }
    let best = rows.iter().map(|row| relevance(row, query)).max();
    rows.retain(|row| Some(relevance(row, query)) == best);
    let text = format!("{}\n{HELP_ENDING}", rows.join("\n"));
    Reply {
        tokens: count_tokens(&text),
        text,
        ..Reply::default()
    }
}

/// A point for each word that the row holds, and another if its action starts with that word.
fn relevance(row: &str, query: &str) -> usize {
    let row = row.to_lowercase();
    let mut points = 0;
    for word in identifiers(query).filter(|word| word.len() >= MIN_WORD_BYTES) {
        let word = word.trim_start_matches("cs_").to_lowercase();
        if row.starts_with(&word) {
            points += 2;
        } else if row.contains(&word) {
            points += 1;
        }
    }
    points
}

fn request(step: &Value) -> Result<Request> {
    let typed = step["action"].as_str().unwrap_or_default();
    let is_meant = |tool: &&Tool| tool.action() == typed || tool.name == typed;
    let Some(tool) = TOOLS.iter().find(is_meant) else {
        let actions: Vec<_> = TOOLS.iter().map(Tool::action).collect();
        let actions = actions.join(", ");
        return Err(Error::Usage(format!(
            "action must be help or one of {actions}"
        )));
    };
    // The caller has seen no schema, so the error gives one.
    Request::new(tool, &arguments(step))
        .map_err(|error| Error::Usage(format!("{error}: {}", usage(tool))))
}

/// A step's `args`, with whatever was put beside them instead.
fn arguments(step: &Value) -> Value {
    let mut arguments = step.as_object().cloned().unwrap_or_default();
    arguments.retain(|name, _| !matches!(name.as_str(), "action" | "args" | "batch"));
    if let Some(args) = step["args"].as_object() {
        arguments.extend(args.clone());
    }
    Value::Object(arguments)
}

/// `map(path?, query?)`
fn usage(tool: &Tool) -> String {
    tool.usage().replacen(tool.name, tool.action(), 1)
}
