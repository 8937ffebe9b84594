//! Which tools may be listed and called.
//!
//! In another root two policies hold: the one that the agent was started under, and that root's.

use sliver_model::Result;
use sliver_tools::{TOOLS, Tool, table};
use sliver_workspace::{CONFIG_FILE, Config};

use crate::{batch::Batch, root::Root};

pub fn check(config: &Config, batch: &Batch) -> Result<()> {
    for request in &batch.requests {
        request.tool.check_allowed(config)?;
    }
    Ok(())
}

pub fn allowed_tools(config: &Config) -> Vec<&'static Tool> {
    TOOLS
        .iter()
        .filter(|tool| tool.is_allowed(config))
        .collect()
}

/// Why source may not go to a model, if the policy would not let an agent read it unasked.
pub fn withholds_source(config: &Config, reason: Option<&str>) -> Option<String> {
    if let Err(denial) = table::READ.check_allowed(config) {
        return Some(format!("no source is sent, since {denial}"));
    }
    if config.require_reason && reason.is_none_or(|reason| reason.trim().is_empty()) {
        return Some(format!(
            "no source is sent without --reason (require_reason in {CONFIG_FILE})"
        ));
    }
    None
}

/// With broken settings the tools are still listed, so that a call can say what is wrong.
pub fn config_for_listing(root: &Root) -> Config {
    root.config().unwrap_or_else(|error| {
        tracing::warn!("the default tools are listed: {error}");
        Config::default()
    })
}

/// The settings for a call that has passed the policy of `home` and goes to another root.
pub fn visiting(home: &Config, other: Config) -> Config {
    Config {
        require_reason: home.require_reason || other.require_reason,
        ..other
    }
}
