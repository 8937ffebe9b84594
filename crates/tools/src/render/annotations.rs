//! Says where each call in some source leads. The list stands below it, so that it stays verbatim.

use sliver_model::{FileId, Lines, Result};

use super::renderer::Renderer;
use crate::wording::some_of;

const LINES_PER_CALLEE: usize = 4;

pub fn write(out: &mut Renderer, file: FileId, shown: &[Lines]) -> Result<()> {
    let mut edges = out.graph.calls_in(file, Lines::new(1, u32::MAX))?;
    edges.retain(|edge| shown.iter().any(|lines| lines.contains(edge.line)));
    if edges.is_empty() {
        return Ok(());
    }
    edges.sort_by_key(|edge| (edge.to, edge.line));
    let mut by_callee: Vec<_> = edges.chunk_by(|a, b| a.to == b.to).collect();
    by_callee.sort_by_key(|calls| calls[0].line);
    out.writer.push("calls, by line");
    for (index, calls) in by_callee.iter().enumerate() {
        let callee = out.graph.symbol(calls[0].to)?;
        let numbers: Vec<_> = calls.iter().map(|call| call.line.to_string()).collect();
        let numbers = some_of(&numbers, LINES_PER_CALLEE);
        let row = format!("  {numbers}: {} {}", callee.title(), callee.place());
        if !out.writer.push(&row) {
            let rest = by_callee.len() - index;
            out.writer.note(&format!("  … {rest} more: raise budget"));
            break;
        }
    }
    Ok(())
}
