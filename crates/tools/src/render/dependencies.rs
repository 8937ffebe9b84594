//! The lists of what a symbol overrides and uses.

use rustc_hash::FxHashSet;
use sliver_graph::Dependencies;
use sliver_model::Result;

use super::{
    renderer::Renderer,
    symbols::{self, Rest},
};
use crate::wording::{counted, first_of};

/// A brief list gives this few dependencies their places. Of more it gives the first names, which
/// are targets too.
const FEW_DEPENDENCIES: usize = 3;
const DEPENDENCIES_NAMED: usize = 8;

pub fn write(out: &mut Renderer, dependencies: &Dependencies, rest: Rest) -> Result<()> {
    symbols::write(out, "overrides", &dependencies.overridden, Rest::ByBudget)?;
    symbols::write(out, "dependencies", &dependencies.used, rest)?;
    write_unknown_calls(out, dependencies)
}

pub fn write_briefly(out: &mut Renderer, dependencies: &Dependencies) -> Result<()> {
    let mut seen = FxHashSet::default();
    let mut used = dependencies.used.clone();
    used.retain(|&id| seen.insert(id));
    if used.len() <= FEW_DEPENDENCIES {
        return write(out, dependencies, Rest::ByBudget);
    }
    symbols::write(out, "overrides", &dependencies.overridden, Rest::ByBudget)?;
    let mut names = Vec::new();
    for &id in used.iter().take(DEPENDENCIES_NAMED) {
        names.push(out.graph.symbol(id)?.title().to_owned());
    }
    let names = first_of(&names, used.len());
    out.writer
        .note(&format!("dependencies ({}): {names}", used.len()));
    write_unknown_calls(out, dependencies)
}

fn write_unknown_calls(out: &mut Renderer, dependencies: &Dependencies) -> Result<()> {
    let title = "possible dependencies, each the only definition in reach";
    symbols::write(out, title, &dependencies.possible, Rest::ByBudget)?;
    if dependencies.unknown_calls > 0 {
        let calls = counted(dependencies.unknown_calls, "call");
        out.writer
            .note(&format!("it makes {calls} that could not be resolved"));
    }
    Ok(())
}
