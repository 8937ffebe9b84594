//! What defines a tool. Its schema, its checks and its lines of help all derive from this.

use std::{path::Path, rc::Rc};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use sliver_indexer::Refresh;
use sliver_model::{Error, Result};
use sliver_workspace::{CONFIG_FILE, Config};

use crate::{
    args::{self, CommonArgs, Param, params_of},
    render::Render,
    snapshot::Context,
};

pub struct Tool {
    pub name: &'static str,
    /// These words are paid for in every conversation, so they are few.
    pub description: &'static str,
    /// Only a tool that returns code or lists has one, and takes part in sessions.
    pub(crate) default_budget: Option<usize>,
    pub(crate) effects: Effects,
    pub(crate) arguments: Arguments,
}

/// What a tool does besides reading the index, which is only a cache. Nor does a patch count
/// that is left beside it.
#[derive(Clone, Copy, PartialEq)]
pub enum Effects {
    ReadOnly,
    /// It is offered only where memories are turned on.
    WritesMemories,
}

/// A tool's own arguments, and what it does with them.
pub trait Run: DeserializeOwned + JsonSchema + 'static {
    type Output: Render + 'static;

    /// Does what is slow and needs no index, while other calls can still use that.
    fn prepare(&self, _root: &Path) {}

    /// The prose whose meaning it would search by.
    fn question(&self) -> Option<&str> {
        None
    }

    /// Finds the answer, and writes no text.
    fn run(&self, context: &Context) -> Result<Self::Output>;

    /// How the index is brought up to date first.
    fn refresh(&self) -> Refresh {
        Refresh::Changed
    }
}

/// A type that implements [`Run`], in a form that fits in a table.
pub struct Arguments {
    pub params: fn() -> Vec<Param>,
    pub parse: fn(&Map<String, Value>) -> Result<Job>,
}

/// A tool with its arguments, ready to run.
pub struct Job {
    pub refresh: Refresh,
    pub question: Option<String>,
    pub prepare: Box<dyn Fn(&Path)>,
    pub run: BoundRun,
}

pub type BoundRun = Box<dyn Fn(&Context) -> Result<AnyOutput>>;
pub type AnyOutput = Rc<dyn Render>;

/// A tool as a client sees it.
pub struct Listing {
    pub name: &'static str,
    pub description: String,
    pub schema: Map<String, Value>,
    /// Whether it leaves the repository and the memories as they are.
    pub is_read_only: bool,
    /// Whether it is about the index and not the code, and so is seldom called and says little.
    pub is_housekeeping: bool,
}

impl Tool {
    /// The name without its `cs_`, as the gateway takes it.
    pub fn action(&self) -> &'static str {
        self.name.trim_start_matches("cs_")
    }

    pub fn is_read_only(&self) -> bool {
        self.effects == Effects::ReadOnly
    }

    pub fn takes_session(&self) -> bool {
        self.default_budget.is_some()
    }

    /// The names of the arguments that must be given.
    pub fn required(&self) -> Vec<String> {
        let mut params = (self.arguments.params)();
        params.retain(|param| param.is_required);
        params.into_iter().map(|param| param.name).collect()
    }

    /// `cs_map(path?, query?)`
    pub fn usage(&self) -> String {
        let params: Vec<_> = (self.arguments.params)().iter().map(Param::usage).collect();
        format!("{}({})", self.name, params.join(", "))
    }

    pub fn listing(&self, config: &Config) -> Listing {
        let mut properties = Map::new();
        for param in (self.arguments.params)() {
            properties.insert(param.name.clone(), param.schema());
        }
        for param in params_of::<CommonArgs>() {
            let is_listed = match param.name.as_str() {
                "root" => true,
                "reason" => self.takes_session() && config.require_reason,
                _ => self.takes_session(),
            };
            if is_listed {
                properties.insert(param.name.clone(), param.schema());
            }
        }
        let mut schema = Map::new();
        schema.insert("type".to_owned(), json!("object"));
        schema.insert("properties".to_owned(), properties.into());
        let required = self.required();
        if !required.is_empty() {
            schema.insert("required".to_owned(), required.into());
        }
        Listing {
            name: self.name,
            description: self.description.to_owned(),
            schema,
            is_read_only: self.is_read_only(),
            is_housekeeping: self.default_budget.is_none(),
        }
    }

    pub fn is_allowed(&self, config: &Config) -> bool {
        self.check_allowed(config).is_ok()
    }

    pub fn check_allowed(&self, config: &Config) -> Result<()> {
        let name = self.name;
        let is_in = |names: &[String]| names.iter().any(|listed| listed == name);
        if is_in(&config.tools.deny) || !config.tools.allow.as_deref().is_none_or(is_in) {
            return Err(Error::Denied(format!(
                "{name} is not allowed by `tools` in {CONFIG_FILE}"
            )));
        }
        if self.effects == Effects::WritesMemories && !config.memories {
            return Err(Error::Denied(format!(
                "{name} is off; set \"memories\": true in {CONFIG_FILE}"
            )));
        }
        Ok(())
    }
}

impl Arguments {
    pub const fn of<Args: Run>() -> Self {
        Self {
            params: params_of::<Args>,
            parse: parse::<Args>,
        }
    }
}

fn parse<Args: Run>(values: &Map<String, Value>) -> Result<Job> {
    let args: Rc<Args> = Rc::new(args::deserialize(values)?);
    let prepared = args.clone();
    Ok(Job {
        refresh: args.refresh(),
        question: args.question().map(str::to_owned),
        prepare: Box::new(move |root| prepared.prepare(root)),
        run: Box::new(move |context| Ok(Rc::new(args.run(context)?))),
    })
}
