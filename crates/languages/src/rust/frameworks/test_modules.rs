//! The `#[cfg(test)]` modules inside a file, whose routers say nothing of the product's routes.

use sliver_model::{Kind, Lines};
use sliver_resolve::Scan;

pub struct TestModules(Vec<Lines>);

impl TestModules {
    pub fn of(scan: &Scan) -> Self {
        let mut modules = Vec::new();
        for def in &scan.unit().interface.defs {
            if def.kind == Kind::Module && def.is_test {
                modules.push(def.lines);
            }
        }
        Self(modules)
    }

    /// Those whose requests are likely to be for routes of their own.
    pub fn with_routes(scan: &Scan) -> Self {
        let routes = scan.calls_named(&["route"]);
        let Self(mut modules) = Self::of(scan);
        modules.retain(|lines| routes.iter().any(|call| lines.contains(call.place.line)));
        Self(modules)
    }

    pub fn contain(&self, line: u32) -> bool {
        self.0.iter().any(|lines| lines.contains(line))
    }
}
