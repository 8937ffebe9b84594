//! Which tools may be listed and called.
//!
//! In another root two policies hold: the one that the agent was started under, and that root's.

use sliver_model::Result;
use sliver_tools::{TOOLS, Tool};
use sliver_workspace::Config;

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
