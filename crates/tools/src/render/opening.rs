//! The opening of the map: the stack, the entry points and the commands of each large package.

use sliver_graph::Overview;

use super::renderer::Renderer;
use crate::wording::some_of;

const PACKAGES_SHOWN: usize = 4;
const PACKAGES_NAMED: usize = 6;
const STACK_SHOWN: usize = 9;
const ENTRY_POINTS_SHOWN: usize = 4;
/// The tree is what was asked for, so the opening takes no more than this part of the room.
const ROOM_DIVISOR: usize = 3;

/// `top` is the folder that the map is of.
pub fn write(out: &mut Renderer, top: &str, overviews: &[Overview]) {
    out.within(out.writer.room() / ROOM_DIVISOR, |out| {
        let is_only_top = top.is_empty() && overviews.iter().all(|overview| overview.folder == top);
        let mut shown = 0;
        for overview in overviews.iter().take(PACKAGES_SHOWN) {
            let rows = rows(overview);
            let text = if is_only_top {
                rows.join("\n")
            } else {
                format!("in {} {}", name(overview), rows.join("\n "))
            };
            if !out.writer.push(&text) {
                break;
            }
            shown += 1;
        }
        if shown > 0 && shown < overviews.len() {
            let others: Vec<_> = overviews[shown..].iter().map(name).collect();
            out.writer.push(&format!(
                "other packages: {}",
                some_of(&others, PACKAGES_NAMED)
            ));
        }
    });
}

fn name(overview: &Overview) -> String {
    if overview.folder.is_empty() {
        "./".to_owned()
    } else {
        format!("{}/", overview.folder)
    }
}

fn rows(overview: &Overview) -> Vec<String> {
    let mut rows = Vec::new();
    if !overview.stack.is_empty() {
        let stack = &overview.stack[..overview.stack.len().min(STACK_SHOWN)];
        rows.push(format!("stack: {}", stack.join(", ")));
    }
    if !overview.entry_points.is_empty() {
        rows.push(format!(
            "entry: {}",
            some_of(&overview.entry_points, ENTRY_POINTS_SHOWN)
        ));
    }
    if !overview.commands.is_empty() {
        rows.push(format!("commands: {}", overview.commands.join(", ")));
    }
    rows
}
