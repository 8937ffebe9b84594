//! The builder's methods for strings that are put together from parts.

use sliver_model::{Expr, ExprId, UNKNOWN};

use crate::Builder;

/// A sum of more parts than this is a message or a query, and no path.
const MAX_SUMMANDS: usize = 16;

impl Builder {
    /// `left + right`, which is of the given type and may be a string.
    pub fn sum(&mut self, left: ExprId, right: ExprId, of_type: ExprId) -> ExprId {
        let mut parts = match self.interface.expr(left) {
            Expr::Joined(parts, _) => parts.clone(),
            _ => vec![left],
        };
        if parts.len() == MAX_SUMMANDS {
            return of_type;
        }
        parts.push(right);
        self.joined(parts, of_type)
    }

    /// A template of the kind that `printf` takes, filled with these values.
    pub fn printed(&mut self, template: &str, values: &[ExprId], of_type: ExprId) -> ExprId {
        let mut pieces = template.split('%');
        let mut parts = vec![self.literal(pieces.next().unwrap_or_default(), UNKNOWN)];
        let mut values = values.iter().copied();
        for piece in pieces {
            // Flags, widths and positions change the text in ways that are not followed.
            let Some(rest) = piece.strip_prefix(['s', 'd', 'v']) else {
                return of_type;
            };
            parts.push(values.next().unwrap_or(UNKNOWN));
            parts.push(self.literal(rest, UNKNOWN));
        }
        self.joined(parts, of_type)
    }

    /// Whether an expression is a string whose text is kept.
    pub fn is_text(&self, value: ExprId) -> bool {
        matches!(
            self.interface.expr(value),
            Expr::Literal(..) | Expr::Joined(..)
        )
    }
}
