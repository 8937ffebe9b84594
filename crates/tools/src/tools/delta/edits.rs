//! A small edit as its lines, in the notation of cs_read, less what the conversation holds.

use sliver_graph::{Change, ChangeKind, Edit};
use sliver_ledger::{BlockRow, FileVersion, Told};
use sliver_model::{Lines, Result, hash, shorten};

use crate::{
    render::Renderer,
    reply::{Item, Level},
};

/// A larger edit is only counted, since its reader will want the code around it too.
const MAX_LINES: usize = 10;
const MAX_BYTES: usize = 600;
/// Of something new, only a declaration is worth showing. More is for cs_read.
const MAX_LINES_ADDED: usize = 2;
/// Lines no longer than this together cost less to send than to name.
const POINTER_BYTES: usize = 70;
const REMOVED_LINE_CHARS: usize = 200;

/// The lines of one change, ready to be added to a reply.
pub struct EditLines {
    /// It is empty if the conversation holds all of it.
    pub text: String,
    whole_text: String,
    /// The new lines that are sent, and those that are held.
    sent: Vec<u32>,
    held: Vec<u32>,
}

/// About what a change's lines would cost, if they are few enough to show.
pub fn size_if_small(change: &Change) -> Option<usize> {
    let edit = &change.edit;
    let max_lines = match change.kind {
        ChangeKind::Added if change.is_with_file => 0,
        ChangeKind::Added => MAX_LINES_ADDED,
        _ => MAX_LINES,
    };
    let line_count = edit.added_count() + edit.removed_count();
    if !change.is_hand_written || line_count == 0 || line_count > max_lines {
        return None;
    }
    let bytes = format(edit, &[]).len();
    (bytes <= MAX_BYTES).then_some(bytes)
}

impl EditLines {
    pub fn of(out: &mut Renderer, change: &Change) -> Result<Self> {
        let whole_text = format(&change.edit, &[]);
        let added = change.edit.hunks.iter().flat_map(|hunk| &hunk.added);
        let mut lines = Self {
            text: whole_text.clone(),
            whole_text,
            sent: added.map(|&(line, _)| line).collect(),
            held: Vec::new(),
        };
        if lines.text.len() <= POINTER_BYTES {
            return Ok(lines);
        }
        let rows = lines.recorded();
        if out.ledger.block(&key(change), hash(&lines.text)) == Some(&rows) {
            lines.text.clear();
            lines.held = std::mem::take(&mut lines.sent);
        } else if change.is_in_tree && change.is_current {
            lines.leave_out_held(out, change)?;
        }
        Ok(lines)
    }

    fn leave_out_held(&mut self, out: &mut Renderer, change: &Change) -> Result<()> {
        let source = out.graph.source(change.symbol.id.file())?;
        let held = out.ledger.held_lines(FileVersion {
            path: &change.symbol.path,
            text: &source.text,
            hash: source.hash,
        })?;
        if self.sent.iter().all(|&line| held.holds(line)) {
            let text = format(&change.edit, &self.sent);
            if text.len() + POINTER_BYTES < self.text.len() {
                self.text = text;
                self.held = std::mem::take(&mut self.sent);
            }
        }
        Ok(())
    }

    /// Tells the ledger, once the text is in the reply.
    pub fn record(self, out: &mut Renderer, change: &Change) -> Result<()> {
        let symbol = &change.symbol;
        let is_any_withheld = self.whole_text.len() > self.text.len();
        if is_any_withheld {
            let withheld = crate::count_tokens(&self.whole_text)
                .saturating_sub(crate::count_tokens(&self.text));
            let runs = Lines::runs(self.held.iter().copied());
            let items = runs
                .iter()
                .map(|&lines| Item::new(symbol, lines, Level::Source));
            let pointer = format!("the new lines of {}", symbol.title());
            out.writer.hold(pointer, items, withheld);
            out.ledger.note_withheld(hash(&self.whole_text));
        }
        if !self.text.is_empty() {
            out.ledger.note_block(key(change), self.recorded());
        }
        if !change.is_in_tree || !change.is_current {
            return Ok(());
        }
        let source = out.graph.source(symbol.id.file())?;
        if is_any_withheld {
            out.ledger.note_withheld(source.hash);
        }
        let file = FileVersion {
            path: &symbol.path,
            text: &source.text,
            hash: source.hash,
        };
        // The conversation may hold lines from between the two revisions, whose loss is not told here.
        let held = out.ledger.held_lines(file)?;
        let is_told = |gone: &String| self.whole_text.contains(gone.trim());
        let mut sent = self.sent.clone();
        sent.retain(|&line| held.removed_before(line).iter().all(is_told));
        let told = Told {
            sent: Lines::runs(sent),
            renumbered: Vec::new(),
        };
        out.ledger.note_lines(file, told);
        Ok(())
    }

    fn recorded(&self) -> Vec<BlockRow> {
        vec![BlockRow {
            lines: Lines::default(),
            text: self.whole_text.clone(),
        }]
    }
}

fn key(change: &Change) -> String {
    format!("edit {}", change.symbol.public_id())
}

/// `-→` marks a line that is gone, and a number one that is new. Each row starts with a line break.
fn format(edit: &Edit, held: &[u32]) -> String {
    let mut text = String::new();
    for hunk in &edit.hunks {
        let has_numbered_line = hunk.added.iter().any(|(line, _)| !held.contains(line));
        for (index, line) in hunk.removed.iter().enumerate() {
            let line = shorten(line.trim(), REMOVED_LINE_CHARS);
            if index == 0 && !has_numbered_line {
                text += &format!("\nat {} -→{line}", hunk.line);
            } else {
                text += &format!("\n-→{line}");
            }
        }
        for (number, line) in &hunk.added {
            if !held.contains(number) {
                text += &format!("\n{number}→{line}");
            }
        }
    }
    text
}
