//! Arguments: reads their rules off the structs that hold them, and checks a call against those.
//!
//! A tool's arguments are a struct that derives `Deserialize` and `JsonSchema`. A field is required
//! unless it is an `Option` or has a serde default. `#[schemars(length(max = …))]` limits a string
//! and `#[schemars(range(min = …, max = …))]` a number. Doc comments are not sent to clients.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};
use sliver_model::{Error, Result, shorten};

pub const MAX_REASON_CHARS: usize = 500;
/// The limit of a string that states none, and of each string in a list.
const MAX_TEXT_CHARS: usize = 2000;
const MAX_LIST_LENGTH: usize = 500;
/// Unknown names come from the caller, so a reply repeats only a little of them.
const MAX_IGNORED: usize = 3;
const IGNORED_NAME_CHARS: usize = 20;

/// The arguments that every tool accepts beside its own.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CommonArgs {
    pub session_id: Option<String>,
    #[schemars(range(min = 100, max = 200_000))]
    pub budget: Option<usize>,
    pub fresh: bool,
    pub offset: usize,
    #[schemars(length(max = MAX_REASON_CHARS))]
    pub reason: Option<String>,
    pub root: Option<String>,
}

impl CommonArgs {
    /// Takes these arguments from `given`, whatever else it holds.
    pub fn parse(given: &Value) -> Result<Self> {
        Self::from_checked(&check(&params_of::<Self>(), given)?.values)
    }

    pub(crate) fn from_checked(values: &Map<String, Value>) -> Result<Self> {
        let common: Self = deserialize(values)?;
        if let Some(id) = &common.session_id {
            sliver_ledger::check_id(id)?;
        }
        Ok(common)
    }
}

/// The rules for one argument.
pub struct Param {
    pub name: String,
    pub is_required: bool,
    shape: Shape,
}

enum Shape {
    Text { max_chars: usize },
    Number { min: u64, max: u64 },
    Flag,
    Choice(Vec<String>),
    List,
}

/// A call's arguments, each in the one plain form that serde takes.
pub struct Checked {
    pub values: Map<String, Value>,
    /// Names that the tool does not take. They are reported and not refused, since the rest of
    /// the call may be sound.
    pub ignored: Vec<String>,
}

/// The rules for each field of a struct of arguments, in the order of the fields.
pub fn params_of<Args: JsonSchema>() -> Vec<Param> {
    let mut settings = SchemaSettings::default();
    settings.inline_subschemas = true;
    let schema = Value::from(settings.into_generator().into_root_schema_for::<Args>());
    let mut params = Vec::new();
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        params.push(Param {
            name: name.clone(),
            is_required: strings(&schema["required"]).contains(&name.as_str()),
            shape: Shape::of(property),
        });
    }
    params
}

pub fn check(params: &[Param], given: &Value) -> Result<Checked> {
    let given = match given {
        Value::Object(given) => given,
        Value::Null => &Map::new(),
        _ => return Err(Error::Usage("the arguments must be a JSON object".into())),
    };
    let mut values = Map::new();
    for param in params {
        let name = &param.name;
        let value = given.get(name).unwrap_or(&Value::Null);
        if !is_blank(value) {
            let Some(plain) = param.shape.coerce(value) else {
                let problem = param.shape.problem(value);
                return Err(Error::Usage(format!("{name} {problem}")));
            };
            values.insert(name.clone(), plain);
        } else if param.is_required {
            return Err(Error::Usage(format!("{name} is required")));
        }
    }
    let mut ignored = Vec::new();
    for name in given.keys() {
        let is_known = params.iter().any(|param| param.name == *name);
        if !is_known && ignored.len() < MAX_IGNORED {
            ignored.push(shorten(name, IGNORED_NAME_CHARS));
        }
    }
    Ok(Checked { values, ignored })
}

/// Fills a struct from values that have passed [`check`].
pub fn deserialize<Args: DeserializeOwned>(values: &Map<String, Value>) -> Result<Args> {
    Args::deserialize(values).map_err(|error| Error::Usage(error.to_string()))
}

impl Param {
    /// The schema that a client is given. It leaves the limits out, which cost tokens in every
    /// conversation and are seldom met.
    pub fn schema(&self) -> Value {
        match &self.shape {
            Shape::Text { .. } => json!({"type": "string"}),
            Shape::Number { .. } => json!({"type": "integer"}),
            Shape::Flag => json!({"type": "boolean"}),
            Shape::Choice(choices) => json!({"type": "string", "enum": choices}),
            Shape::List => json!({"type": "array", "items": {"type": "string"}}),
        }
    }

    /// `level?: card|skeleton`
    pub fn usage(&self) -> String {
        let name = &self.name;
        let mark = if self.is_required { "" } else { "?" };
        match &self.shape {
            Shape::Choice(choices) => format!("{name}{mark}: {}", choices.join("|")),
            Shape::List => format!("{name}{mark}: []"),
            _ => format!("{name}{mark}"),
        }
    }
}

impl Shape {
    fn of(schema: &Value) -> Self {
        let choices = choices(schema);
        let types = strings(&schema["type"]);
        if !choices.is_empty() {
            Self::Choice(choices)
        } else if types.contains(&"integer") {
            Self::Number {
                min: schema["minimum"].as_u64().unwrap_or(0),
                max: schema["maximum"].as_u64().unwrap_or(u32::MAX.into()),
            }
        } else if types.contains(&"boolean") {
            Self::Flag
        } else if types.contains(&"array") {
            Self::List
        } else {
            let limit = schema["maxLength"].as_u64();
            Self::Text {
                max_chars: limit.map_or(MAX_TEXT_CHARS, |limit| limit as usize),
            }
        }
    }

    /// The value in its plain form, if it has one. Models often quote a number, spell a choice in
    /// their own way, or give one string without its list.
    fn coerce(&self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Self::Text { max_chars }, Value::String(text))
                if text.chars().count() <= *max_chars =>
            {
                Some(value.clone())
            }
            (Self::Number { min, max }, Value::Number(number)) => {
                whole_number(number.as_f64()?, *min, *max)
            }
            (Self::Number { min, max }, Value::String(text)) => {
                whole_number(text.parse().ok()?, *min, *max)
            }
            (Self::Flag, Value::Bool(_)) => Some(value.clone()),
            (Self::Flag, Value::String(text)) => text.parse().ok().map(Value::Bool),
            (Self::Choice(choices), Value::String(text)) => {
                let typed = text.replace(['_', '-'], "");
                let is_meant = |choice: &&String| choice.eq_ignore_ascii_case(&typed);
                choices.iter().find(is_meant).cloned().map(Value::String)
            }
            (Self::List, Value::Array(entries))
                if entries.len() <= MAX_LIST_LENGTH && entries.iter().all(is_list_entry) =>
            {
                Some(value.clone())
            }
            (Self::List, _) if is_list_entry(value) => Some(json!([value])),
            _ => None,
        }
    }

    /// What is wrong with a value that [`Self::coerce`] refused.
    fn problem(&self, value: &Value) -> String {
        match self {
            Self::Text { max_chars } if value.is_string() => {
                format!("is over the limit of {max_chars} characters")
            }
            Self::Text { .. } => "must be a string".to_owned(),
            Self::Number { min, max } => format!("must be a whole number from {min} to {max}"),
            Self::Flag => "must be true or false".to_owned(),
            Self::Choice(choices) => format!("must be one of {}", choices.join(", ")),
            Self::List => format!(
                "must be a string or a list of at most {MAX_LIST_LENGTH} strings, \
                 each of at most {MAX_TEXT_CHARS} characters"
            ),
        }
    }
}

/// The variants of an enum. Its schema nests them when they are documented or the enum is optional.
fn choices(schema: &Value) -> Vec<String> {
    let mut found = Vec::new();
    for key in ["enum", "const"] {
        found.extend(strings(&schema[key]).into_iter().map(str::to_owned));
    }
    for key in ["oneOf", "anyOf"] {
        for alternative in schema[key].as_array().into_iter().flatten() {
            found.extend(choices(alternative));
        }
    }
    found
}

/// A string, or the strings of a list.
fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(values) => values.iter().filter_map(Value::as_str).collect(),
        _ => Vec::new(),
    }
}

/// Models fill in the arguments that they do not mean to give with such values.
fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(values) => values.is_empty(),
        _ => false,
    }
}

fn is_list_entry(value: &Value) -> bool {
    matches!(value, Value::String(text) if text.len() <= MAX_TEXT_CHARS) && !is_blank(value)
}

fn whole_number(number: f64, min: u64, max: u64) -> Option<Value> {
    if number.fract() != 0.0 || !(min as f64..=max as f64).contains(&number) {
        return None;
    }
    Some(Value::from(number as u64))
}
