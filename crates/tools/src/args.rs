//! Checks a call's arguments against the table.

use serde_json::{Map, Value, json};
use sliver_model::{Error, Result, shorten};

use crate::table::{REASON, ROOT, SESSION_PARAMS};

const MAX_TARGETS: usize = 500;
const MAX_TARGET_CHARS: usize = 2000;

#[derive(Clone, Copy)]
pub enum Shape {
    /// With its limit in characters.
    Text(usize),
    Number(u64, u64),
    Flag,
    Choice(&'static [&'static str]),
    Targets,
}

pub struct Param {
    pub name: &'static str,
    pub shape: Shape,
    pub is_required: bool,
}

impl Param {
    pub fn schema(&self) -> Value {
        match self.shape {
            Shape::Text(_) => json!({"type": "string"}),
            Shape::Number(..) => json!({"type": "integer"}),
            Shape::Flag => json!({"type": "boolean"}),
            Shape::Choice(choices) => json!({"type": "string", "enum": choices}),
            Shape::Targets => json!({"type": "array", "items": {"type": "string"}}),
        }
    }

    pub fn usage(&self) -> String {
        let shape = match self.shape {
            Shape::Choice(choices) => format!(": {}", choices.join("|")),
            Shape::Targets => ": []".to_owned(),
            _ => String::new(),
        };
        format!(
            "{}{}{shape}",
            self.name,
            if self.is_required { "" } else { "?" }
        )
    }

    /// The value in its one plain form. Models often quote a number, or give one target without its list.
    fn accept(&self, value: &Value) -> Result<Value, String> {
        match self.shape {
            Shape::Text(limit) => match value.as_str() {
                Some(text) if text.chars().count() > limit => {
                    Err(format!("is over the limit of {limit} characters"))
                }
                Some(text) => Ok(text.into()),
                None => Err("must be a string".to_owned()),
            },
            Shape::Number(least, most) => {
                let number = value
                    .as_f64()
                    .or_else(|| value.as_str()?.parse().ok())
                    .filter(|number| {
                        number.fract() == 0.0 && (least as f64..=most as f64).contains(number)
                    });
                number
                    .map(|number| (number as u64).into())
                    .ok_or(format!("must be a whole number from {least} to {most}"))
            }
            Shape::Flag => value
                .as_bool()
                .or_else(|| value.as_str()?.parse().ok())
                .map(Value::from)
                .ok_or("must be true or false".to_owned()),
            Shape::Choice(choices) => {
                let typed = value.as_str().unwrap_or_default().replace(['_', '-'], "");
                choices
                    .iter()
                    .find(|choice| choice.eq_ignore_ascii_case(&typed))
                    .map(|&choice| choice.into())
                    .ok_or(format!("must be one of {}", choices.join(", ")))
            }
            Shape::Targets => {
                let targets = value
                    .as_array()
                    .map_or(std::slice::from_ref(value), Vec::as_slice);
                let is_target = |target: &Value| {
                    target.as_str().is_some_and(|text| {
                        text.len() <= MAX_TARGET_CHARS && !text.trim().is_empty()
                    })
                };
                match targets.len() <= MAX_TARGETS && targets.iter().all(is_target) {
                    true => Ok(targets.into()),
                    false => Err(format!(
                        "must be a list of at most {MAX_TARGETS} names or paths, each of at most {MAX_TARGET_CHARS} characters"
                    )),
                }
            }
        }
    }
}

/// Arguments that have passed their checks.
#[derive(Clone, Default)]
pub struct Args {
    values: Map<String, Value>,
    /// Names that the tool does not take. They are reported and not refused, since the rest of the call may be sound.
    pub ignored: Vec<String>,
}

impl Args {
    pub fn check(own_params: &[Param], given: &Value) -> Result<Self> {
        let none = Map::new();
        let given = given
            .as_object()
            .or(given.is_null().then_some(&none))
            .ok_or(Error::Usage(
                "the arguments must be a JSON object".to_owned(),
            ))?;
        let params = || {
            own_params
                .iter()
                .chain(SESSION_PARAMS)
                .chain([&ROOT, &REASON])
        };
        let mut args = Self::default();
        for param in params() {
            let is_blank = |value: &&Value| {
                value.is_null()
                    || value.as_str().is_some_and(|text| text.trim().is_empty())
                    || value.as_array().is_some_and(Vec::is_empty)
            };
            match given
                .get(param.name)
                .filter(|value| !is_blank(value))
                .map(|value| param.accept(value))
            {
                Some(Ok(value)) => _ = args.values.insert(param.name.to_owned(), value),
                Some(Err(problem)) => {
                    return Err(Error::Usage(format!("{} {problem}", param.name)));
                }
                None if param.is_required => {
                    return Err(Error::Usage(format!("{} is required", param.name)));
                }
                None => {}
            }
        }
        args.ignored = given
            .keys()
            .filter(|key| params().all(|param| param.name != *key))
            .take(3)
            .map(|key| shorten(key, 20))
            .collect();
        args.text("session_id")
            .map_or(Ok(()), sliver_ledger::check_id)?;
        Ok(args)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.values.get(name)?.as_str()
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        Some(self.values.get(name)?.as_u64()? as usize)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.values.get(name).is_some_and(|value| value == true)
    }

    pub fn targets(&self) -> Vec<&str> {
        self.values
            .get("targets")
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect()
    }

    /// What makes two calls the same call. The session id moves on with every reply, so it is no part of that.
    pub fn identity(&self) -> String {
        self.values
            .iter()
            .filter(|(name, _)| *name != "session_id")
            .map(|(name, value)| format!("{name}={value}"))
            .collect()
    }
}
