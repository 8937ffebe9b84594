//! Names as they are written: in code, and in strings.

use sliver_model::{Expr, wiring::Place};

use super::Scan;
use crate::{DefRef, ExprRef, Package, ProvidedName, sites::Access};

/// A string that its extractor gave a site, because it reads like the name of some code or a file.
pub struct NamedString<'w> {
    pub place: Place,
    pub expr: ExprRef<'w>,
    pub text: &'w str,
}

impl<'w> Scan<'_, 'w> {
    pub fn named_strings(&self) -> Vec<NamedString<'w>> {
        let unit = self.unit();
        let mut strings = Vec::new();
        for site in &unit.bodies.sites {
            let expr = self.expr(site.expr);
            if let Expr::Literal(text, _) = expr.get() {
                let place = Place {
                    from: unit.symbol(site.from),
                    line: site.span.line,
                };
                strings.push(NamedString { place, expr, text });
            }
        }
        strings
    }

    /// The top-level definitions of this name in the files of a package, nearest first.
    pub fn in_package(&mut self, package: &Package, name: &str) -> Vec<DefRef<'w>> {
        let provided = ProvidedName::top_level(package, name);
        let mut found = Vec::new();
        for unit in self.evaluator.providers(&provided, self.unit()) {
            self.evaluator.log_name(unit, name);
            found.extend(unit.children_named(None, name));
        }
        found
    }

    /// The last name of an expression, as its definition would have it.
    pub fn written_name(&self, expr: ExprRef<'w>) -> Option<&'w str> {
        Some(Access::as_written(expr)?.name)
    }
}
