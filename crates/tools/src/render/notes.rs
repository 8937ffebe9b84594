//! Shows memories beside the code that they are about.

use sliver_ledger::BlockRow;
use sliver_model::{Result, Symbol};

use super::renderer::Renderer;
use crate::notes::{freshness, is_about};

/// Shows each note on a symbol once in a conversation, and again if it turns stale.
pub fn write(out: &mut Renderer, symbol: &Symbol) -> Result<()> {
    for memory in &out.memories {
        if !is_about(memory, symbol) {
            continue;
        }
        let key = format!("note {}", memory.id);
        let remark = freshness(out.graph, memory)?.remark();
        let rows = vec![BlockRow {
            text: format!("{key}{remark}: {}", memory.text),
            ..BlockRow::default()
        }];
        let is_held = out.ledger.block(&key, 0) == Some(&rows);
        if !is_held && out.writer.push(&rows[0].text) {
            out.ledger.note_block(key, rows);
        }
    }
    Ok(())
}
