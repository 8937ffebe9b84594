//! Finds the types at the places where a value has to be of another type.

use sliver_model::{EdgeKind, Expr, Site, SymbolId};

use crate::{DefRef, Modules, Unit, World, eval::Evaluator, unit::ExprRef};

/// A value of one of the repository's types, in a place that asks for another of them.
pub struct Conversion<'u> {
    pub site: &'u Site,
    pub given: SymbolId,
    pub expected: SymbolId,
}

/// The file's bodies must be loaded.
pub fn conversions<'u>(
    world: &dyn World,
    modules: &Modules,
    unit: &'u Unit,
) -> Vec<Conversion<'u>> {
    let mut evaluator = Evaluator::new(world, modules, unit);
    let mut class_of = |id| {
        evaluator.refuel();
        let value = evaluator.eval(ExprRef { unit, id }).value;
        value.class().and_then(DefRef::symbol)
    };
    let mut found = Vec::new();
    for site in &unit.bodies.sites {
        if site.kind == EdgeKind::Overrides
            && let Expr::Tuple(pair) = unit.expr(site.expr)
            && let [value, place] = pair[..]
            && let Some(expected) = class_of(place)
            && let Some(given) = class_of(value)
            && given != expected
        {
            found.push(Conversion {
                site,
                given,
                expected,
            });
        }
    }
    found
}
