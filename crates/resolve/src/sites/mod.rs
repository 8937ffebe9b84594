//! Gives each site of a file its one outcome, and turns the outcomes into what is stored.

mod access;
mod conformance;
mod conversions;
mod hierarchy;
mod judge;
mod name_use;
mod picked;
mod reading;
mod shortlist;

pub(crate) use access::Access;
pub use conversions::{Conversion, conversions};
use judge::Judge;
pub use reading::{CallFit, Reading, Readings, read};
use sliver_model::{
    Confidence, Dispatch, Edge, EdgeKind, Name, Reason, Resolution, Site, SymbolId, Unresolved,
    UnresolvedSite,
};

use crate::{
    Modules, Unit, World,
    eval::{Call, Evaluator},
    rules,
    unit::ExprRef,
};

/// What a site means.
#[derive(Debug)]
pub enum Outcome {
    /// The targets are empty for something of the repository that is no symbol, such as a local
    /// variable or a module. If they may not be all, any symbol of the site's name is possible too.
    Resolved {
        targets: Vec<Target>,
        is_complete: bool,
    },
    /// Proven to be a library's, or if `is_standard`, the language's own.
    External {
        path: Name,
        is_standard: bool,
    },
    Unknown(Reason),
}

#[derive(Debug)]
pub struct Target {
    pub symbol: SymbolId,
    pub kind: EdgeKind,
    pub confidence: Confidence,
    pub dispatch: Dispatch,
}

/// Resolves a file, whose bodies must be loaded.
pub fn resolve(world: &dyn World, modules: &Modules, unit: &Unit) -> Resolution {
    let mut judge = Judge::new(Evaluator::new(world, modules, unit));
    let mut resolution = Resolution::default();
    for site in &unit.bodies.sites {
        record(unit, site, judge.judge(site), &mut resolution);
    }
    let mut evaluator = judge.evaluator;
    hierarchy::add_edges(&mut evaluator, &mut resolution.edges);
    resolution.wiring = rules::wiring(&mut evaluator);
    resolution.dependencies = evaluator.into_dependencies();
    resolution.tidy();
    resolution
}

/// The outcome of each of a file's sites, in their order.
pub fn outcomes(world: &dyn World, modules: &Modules, unit: &Unit) -> Vec<Outcome> {
    let mut judge = Judge::new(Evaluator::new(world, modules, unit));
    unit.bodies
        .sites
        .iter()
        .map(|site| judge.judge(site).outcome)
        .collect()
}

/// What is stored for a file that [`resolve`] failed on: every site, by its name.
pub fn unresolved_after_fault(unit: &Unit) -> Resolution {
    let mut resolution = Resolution::default();
    for site in &unit.bodies.sites {
        let access = Access::as_written(named_expr(unit, site));
        let judged = Judged {
            outcome: Outcome::Unknown(Reason::Fault),
            access,
            receiver: None,
        };
        record(unit, site, judged, &mut resolution);
    }
    resolution.tidy();
    resolution
}

/// An outcome, with what is needed to find the site by name if it gives no sure edge.
pub(crate) struct Judged<'w> {
    outcome: Outcome,
    access: Option<Access<'w>>,
    /// The receiver's class, if it is the repository's and lacks the member.
    receiver: Option<SymbolId>,
}

fn call_at<'w>(unit: &'w Unit, site: &Site) -> Option<Call<'w>> {
    if site.kind != EdgeKind::Calls {
        return None;
    }
    Call::of(ExprRef {
        unit,
        id: site.expr,
    })
}

/// The expression that a site's name stands for. For a call, that is the callee.
fn named_expr<'w>(unit: &'w Unit, site: &Site) -> ExprRef<'w> {
    match call_at(unit, site) {
        Some(call) => call.callee,
        None => ExprRef {
            unit,
            id: site.expr,
        },
    }
}

fn record(unit: &Unit, site: &Site, judged: Judged, resolution: &mut Resolution) {
    let from = if site.kind == EdgeKind::Imports {
        unit.symbol(None)
    } else {
        unit.symbol(site.from)
    };
    let line = site.span.line;
    let outcome = match judged.outcome {
        Outcome::Resolved {
            targets,
            is_complete,
        } => {
            for Target {
                symbol,
                kind,
                confidence,
                dispatch,
            } in targets
            {
                // Recursion is worth an edge; a type that mentions itself is not.
                if symbol != from || kind == EdgeKind::Calls {
                    resolution.edges.push(Edge {
                        from,
                        file: unit.id,
                        line,
                        to: symbol,
                        kind,
                        confidence,
                        dispatch,
                    });
                }
            }
            if is_complete {
                return;
            }
            Unresolved::Unknown(Reason::PartlyKnown)
        }
        Outcome::External { path, is_standard } => {
            // Calls tell of a function's effects. A library may turn out to be an alias of a folder
            // that we do not know of, and a subclass may override what its class inherits.
            let is_telling = !is_standard
                || judged.receiver.is_some()
                || site.kind == EdgeKind::Calls && !path.is_empty();
            if !is_telling || site.kind == EdgeKind::Imports {
                return;
            }
            Unresolved::External {
                module: module_of(&path, judged.access),
            }
        }
        Outcome::Unknown(reason) => Unresolved::Unknown(reason),
    };
    let Some(access) = judged.access else { return };
    let argument_count = call_at(unit, site).and_then(|call| call.argument_count());
    resolution.unresolved.push(UnresolvedSite {
        from,
        line,
        kind: site.kind,
        name: access.name.into(),
        form: access.form,
        argument_count: argument_count.and_then(|count| u8::try_from(count).ok()),
        receiver: judged.receiver,
        outcome,
    });
}

/// A path without the name at its end. A module that is called as a whole has none there.
fn module_of(path: &str, access: Option<Access>) -> Name {
    match (path.rsplit_once('.'), access) {
        (Some((module, last)), Some(access)) if last == access.name => module.into(),
        (None, Some(access)) if path == access.name && !access.is_whole_module => Name::default(),
        _ => path.into(),
    }
}
