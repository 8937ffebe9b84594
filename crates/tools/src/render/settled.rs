//! What a language server has made of the possible uses.

use sliver_graph::Settled;
use sliver_model::Confidence;

use super::renderer::Renderer;

/// Writes nothing if no server was asked, or if it knew no more than we do.
pub fn write(out: &mut Renderer, settled: &Settled) {
    let mut parts = Vec::new();
    if settled.confirmed > 0 {
        let confidence = Confidence::Compiler;
        parts.push(format!(
            "{} confirmed (confidence {confidence})",
            settled.confirmed
        ));
    }
    if settled.dropped > 0 {
        parts.push(format!("{} ruled out", settled.dropped));
    }
    if !parts.is_empty() {
        out.writer
            .note(&format!("language server: {}", parts.join(", ")));
    }
    if let Some(failure) = &settled.failure {
        out.writer
            .note(&format!("(not all possible sites were checked: {failure})"));
    }
}
