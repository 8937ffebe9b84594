//! The `pack` command, which writes the tree and the files as one text.

use std::{fs, path::Path};

use jiff::Timestamp;
use serde_json::json;
use sliver_engine::{PackOptions, Project};
use sliver_model::{Error, Result};

use crate::{
    arguments::{Format, Pack},
    streams::Output,
};

pub fn run(project: &Project, options: &Pack, out: &mut Output) -> Result<()> {
    // An earlier pack must not end up inside the one that replaces it.
    let output = options.output.as_deref();
    let earlier_pack = output.and_then(|file| path_in_root(project.root(), file));
    let content = project.pack(&PackOptions {
        with_structure: !options.no_structure,
        with_contents: !options.no_contents,
        task: options.task.as_deref(),
        budget: options.budget.map(|budget| budget as usize),
        reason: options.reason.as_deref(),
        without: earlier_pack.as_deref(),
    })?;
    let text = if options.json || options.format == Format::Json {
        let timestamp = format!("{:.0}", Timestamp::now());
        json!({"content": content, "timestamp": timestamp}).to_string()
    } else {
        content.trim_end().to_owned()
    };
    match output {
        Some(file) => fs::write(file, text + "\n").map_err(|error| Error::file(file, error)),
        None => out.line(text),
    }
}

/// A file's path as the index keeps it, if it exists under the root.
fn path_in_root(root: &Path, file: &Path) -> Option<String> {
    let real = dunce::canonicalize(file).ok()?;
    let relative = real.strip_prefix(root).ok()?;
    Some(relative.to_str()?.replace('\\', "/"))
}
