//! One tool that stands for all the others, for clients in which every tool definition costs tokens.

use serde_json::{Map, Value, json};
use sliver_model::{Error, Result};

use crate::Project;
use sliver_tools::{CallOptions, CommonArgs, Listing, Reply, Request, TOOLS, Tool, count_tokens};

pub const NAME: &str = "cs";
pub const INSTRUCTIONS: &str = "A live graph of this repository; use cs before grep or reading whole files. Pass the latest session_id.";
const MAX_BATCH: usize = 20;

fn action_name(tool: &Tool) -> &'static str {
    &tool.name["cs_".len()..]
}

impl Project {
    fn allowed_tools(&self) -> Vec<&'static Tool> {
        let config = self.config().unwrap_or_default();
        TOOLS
            .iter()
            .filter(|tool| tool.check_allowed(&config).is_ok())
            .collect()
    }

    pub fn gateway_listing(&self) -> Listing {
        let tools = self.allowed_tools();
        let usage = |tool: &&Tool| match tool.required().first() {
            Some(param) => format!("{}{{{}}}", action_name(tool), param),
            None => action_name(tool).to_owned(),
        };
        let actions: Vec<_> = tools
            .iter()
            .filter(|tool| tool.takes_session())
            .map(usage)
            .collect();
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
        }
    }

    pub fn call_gateway(&self, given: &Value, options: &CallOptions) -> Result<Reply> {
        if let Some(batch) = given
            .get("batch")
            .filter(|batch| !batch.is_null() && **batch != json!([]))
        {
            let steps = batch
                .as_array()
                .filter(|steps| steps.len() <= MAX_BATCH)
                .ok_or(Error::Usage(format!(
                    "batch must be a list of at most {MAX_BATCH} {{action, args}}"
                )))?;
            return self.run(
                &steps.iter().map(step).collect::<Result<Vec<_>>>()?,
                &CommonArgs::parse(given)?,
                options,
            );
        }
        if given["action"] == "help" {
            return Ok(self.help(arguments(given)["query"].as_str().unwrap_or_default()));
        }
        let request = step(given)?;
        let shared = request.common.clone();
        self.run(&[request], &shared, options)
    }

    /// The actions whose names or descriptions share a word with the query, or else all of them.
    fn help(&self, query: &str) -> Reply {
        let rows: Vec<_> = self
            .allowed_tools()
            .iter()
            .map(|tool| format!("{}: {}", &tool.usage()["cs_".len()..], tool.description))
            .collect();
        let words: Vec<_> = sliver_model::words::identifiers(query)
            .filter(|word| word.len() > 2)
            .map(|word| word.trim_start_matches("cs_").to_lowercase())
            .collect();
        let score = |row: &String| {
            words
                .iter()
                .map(|word| {
                    usize::from(row.to_lowercase().contains(word))
                        + usize::from(row.starts_with(word))
                })
                .sum::<usize>()
        };
        let best = rows.iter().map(score).max();
        let found: Vec<_> = rows
            .iter()
            .filter(|row| Some(score(row)) == best)
            .map(String::as_str)
            .collect();
        let text = format!(
            "{}\nA target is a name, Class.method, path or path:from-to. args may also hold offset, fresh and root.",
            found.join("\n")
        );
        Reply {
            tokens: count_tokens(&text),
            text,
            ..Reply::default()
        }
    }
}

/// A step's `args`, with whatever was put beside them instead.
fn arguments(given: &Value) -> Value {
    let beside = given
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| !matches!(key.as_str(), "action" | "args" | "batch"));
    Value::Object(
        beside
            .chain(given["args"].as_object().into_iter().flatten())
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect(),
    )
}

fn step(given: &Value) -> Result<Request> {
    let action = given["action"]
        .as_str()
        .unwrap_or_default()
        .trim_start_matches("cs_");
    let tool = TOOLS
        .iter()
        .find(|tool| action_name(tool) == action)
        .ok_or_else(|| {
            Error::Usage(format!(
                "action must be help or one of {}",
                TOOLS.iter().map(action_name).collect::<Vec<_>>().join(", ")
            ))
        })?;
    let args = Request::new(tool, &arguments(given))
        .map_err(|error| Error::Usage(format!("{error}: {}", &tool.usage()["cs_".len()..])))?;
    Ok(args)
}
