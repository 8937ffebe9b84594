//! The lists of what a symbol overrides and uses.

use sliver_graph::Dependencies;
use sliver_model::Result;

use super::{
    renderer::Renderer,
    symbols::{self, Rest},
};
use crate::wording::counted;

pub fn write(out: &mut Renderer, dependencies: &Dependencies, rest: Rest) -> Result<()> {
    symbols::write(out, "overrides", &dependencies.overridden, Rest::ByBudget)?;
    symbols::write(out, "dependencies", &dependencies.used, rest)?;
    if dependencies.unknown_calls > 0 {
        let calls = counted(dependencies.unknown_calls, "call");
        out.writer
            .note(&format!("it makes {calls} that could not be resolved"));
    }
    Ok(())
}
