//! The text of strings, through constants, templates and sums.

use sliver_model::{Expr, route_path::HOLE, wiring::PathPart};

use super::{Scan, values::MAX_NESTING};
use crate::ExprRef;

/// Strings that double at each step would otherwise grow without bound.
const MAX_TEXT_BYTES: usize = 1000;

#[derive(Default)]
struct Text {
    written: String,
    has_holes: bool,
}

impl<'w> Scan<'_, 'w> {
    /// The text of a string, if all of it is known.
    pub fn text(&mut self, expr: ExprRef<'w>) -> Option<String> {
        let mut text = Text::default();
        self.write_text(expr, MAX_NESTING, &mut text);
        (!text.has_holes).then_some(text.written)
    }

    /// The text of a string, with a [`HOLE`] for each part that is not known.
    pub fn template(&mut self, expr: ExprRef<'w>) -> String {
        let mut text = Text::default();
        self.write_text(expr, MAX_NESTING, &mut text);
        text.written
    }

    /// A route's path or prefix. An argument that was left out is the empty one.
    pub fn path(&mut self, argument: Option<ExprRef<'w>>) -> PathPart {
        match argument {
            Some(expr) => PathPart::of(self.text(expr)),
            None => PathPart::EMPTY,
        }
    }

    /// The text of each item of a list, or of a string that stands alone.
    pub fn texts(&mut self, expr: ExprRef<'w>) -> Vec<Option<String>> {
        let items = self.items(expr).unwrap_or_else(|| vec![expr]);
        items.into_iter().map(|item| self.text(item)).collect()
    }

    fn write_text(&mut self, expr: ExprRef<'w>, nesting: u32, text: &mut Text) {
        let origin = self.origin(expr);
        match origin.get() {
            Expr::Literal(literal, _) => text.written.push_str(literal),
            Expr::Joined(parts, _) if nesting > 0 && text.written.len() < MAX_TEXT_BYTES => {
                for &part in parts {
                    self.write_text(origin.at(part), nesting - 1, text);
                }
            }
            _ => {
                text.written.push_str(HOLE);
                text.has_holes = true;
            }
        }
    }
}
