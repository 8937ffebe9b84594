//! cs_index_repo: looks at every file, and says what had changed.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_indexer::{Changes, Refresh};
use sliver_model::Result;

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    render::{Render, Renderer},
    snapshot::Context,
    wording::{counted, rebuild_notice, some_of},
};

pub const TOOL: Tool = Tool {
    name: "cs_index_repo",
    description: "Reindex; rarely needed.",
    default_budget: None,
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

const PATHS_SHOWN: usize = 5;

#[derive(Deserialize, JsonSchema)]
struct Args {
    #[serde(default)]
    force: bool,
}

impl Run for Args {
    type Output = Changes;

    fn run(&self, context: &Context) -> Result<Changes> {
        Ok(context.snapshot.changes.clone())
    }

    fn refresh(&self) -> Refresh {
        if self.force {
            Refresh::Rebuilt
        } else {
            Refresh::Swept
        }
    }
}

impl Render for Changes {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        if let Some(damage) = &self.rebuilt {
            out.writer.note(&rebuild_notice(damage));
        }
        let kinds = [
            ("added", &self.added),
            ("changed", &self.changed),
            ("removed", &self.removed),
        ];
        if kinds.iter().all(|(_, paths)| paths.is_empty()) {
            out.writer.note("nothing changed; the index is up to date");
            return Ok(());
        }
        for (kind, paths) in kinds {
            if !paths.is_empty() {
                let shown = some_of(paths, PATHS_SHOWN);
                out.writer.note(&format!("{kind} {}: {shown}", paths.len()));
            }
        }
        let files = counted(self.resolved, "file");
        out.writer.note(&format!("resolved {files}"));
        Ok(())
    }
}
