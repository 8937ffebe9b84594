//! cs_read: symbols, ranges and files, at one of four levels of detail or folded to a focus.
//!
//! [`targets`] lists what was asked for, [`form`] decides how each is given, and [`writing`] writes
//! them.

mod form;
mod targets;
mod writing;

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_model::{Error, Result};
use sliver_retrieval::{Boundary, Pattern};
use sliver_workspace::CONFIG_FILE;

use crate::{
    args::MAX_REASON_CHARS,
    definition::{Arguments, Effects, Run, Tool},
    lookup::{Lookup, Place},
    reply::Level,
    snapshot::Context,
};

pub const TOOL: Tool = Tool {
    name: "cs_read",
    description: "Source of targets. focus: regexes; folds each to the statements that match. \
                  With no level, long comments are folded (`…12-40`) and only a big file or \
                  class is a skeleton.",
    default_budget: Some(4000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

#[derive(Deserialize, JsonSchema)]
struct Args {
    targets: Vec<String>,
    level: Option<Level>,
    #[serde(default)]
    focus: Vec<String>,
    #[expect(
        dead_code,
        reason = "a common argument, here so that it is always listed"
    )]
    #[schemars(length(max = MAX_REASON_CHARS))]
    reason: Option<String>,
    if_none_match: Option<String>,
}

struct Reading {
    /// With one target the offset is into its rows, and with several into these.
    targets: Vec<Lookup<Place>>,
    level: Option<Level>,
    focus: Option<Pattern>,
    /// The ETags of what the caller has.
    known_etags: Option<String>,
    /// The target as it was typed, if there is only one.
    only_target: Option<String>,
}

impl Run for Args {
    type Output = Reading;

    fn run(&self, context: &Context) -> Result<Reading> {
        let mut focus = None;
        if !self.focus.is_empty() {
            focus = Some(Pattern::new(&self.focus, Boundary::Anywhere)?);
        }
        if !context.may_show_source {
            self.check_shows_no_source()?;
        }
        let targets = targets::list(context.graph, &self.targets)?;
        let mut only_target = None;
        if targets.len() == 1 {
            only_target = self.targets.first().cloned();
        }
        Ok(Reading {
            targets,
            level: self.level,
            focus,
            known_etags: self.if_none_match.clone(),
            only_target,
        })
    }
}

impl Args {
    fn check_shows_no_source(&self) -> Result<()> {
        let asked = if self.level >= Some(Level::Annotated) {
            "this level"
        } else if !self.focus.is_empty() {
            "a focus"
        } else {
            return Ok(());
        };
        Err(Error::Denied(format!(
            "{asked} needs a `reason` (require_reason in {CONFIG_FILE}); card and skeleton do not"
        )))
    }
}
