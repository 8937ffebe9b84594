//! Where a rule starts: the calls, the decorated definitions and the top-level names of its file.

use sliver_model::{Attribute, EdgeKind, Expr, ExprId, Site, wiring::Place};

use super::Scan;
use crate::{DefRef, ExprRef, Unit, eval::Call, sites::Access};

#[derive(Clone, Copy)]
pub struct CallSite<'w> {
    pub place: Place,
    pub call: ExprRef<'w>,
    /// The last name of what is called, as its definition would have it.
    pub name: &'w str,
    pub callee: ExprRef<'w>,
    /// What the name is taken from: an object, or the module that it is imported from.
    pub receiver: Option<ExprRef<'w>>,
    pub args: Arguments<'w>,
}

/// A decorator, an annotation or an attribute, on its definition.
#[derive(Clone, Copy)]
pub struct Decoration<'w> {
    pub def: DefRef<'w>,
    /// Its last name, as it is written.
    pub name: &'w str,
    pub callee: ExprRef<'w>,
    pub receiver: Option<ExprRef<'w>>,
    pub args: Arguments<'w>,
}

#[derive(Clone, Copy)]
pub struct Arguments<'w> {
    unit: &'w Unit,
    ids: &'w [ExprId],
}

impl<'w> Scan<'_, 'w> {
    /// The calls that have a name, in the order in which they were read: inner ones first.
    pub fn calls(&self) -> impl Iterator<Item = CallSite<'w>> + use<'w> {
        let unit = self.unit();
        let sites = unit.bodies.sites.iter();
        sites.filter_map(move |site| CallSite::at(unit, site))
    }

    pub fn calls_named(&self, names: &[&str]) -> Vec<CallSite<'w>> {
        let calls = self.calls();
        calls.filter(|call| names.contains(&call.name)).collect()
    }

    pub fn definitions(&self) -> impl Iterator<Item = DefRef<'w>> + use<'w> {
        let unit = self.unit();
        unit.interface.def_ids().map(move |id| DefRef { unit, id })
    }

    pub fn decorations_named(&self, names: &[&str]) -> Vec<Decoration<'w>> {
        let mut found = Vec::new();
        for def in self.definitions() {
            for attribute in &def.get().attributes {
                if names.contains(&last_name(attribute)) {
                    found.push(Decoration::of(def, attribute));
                }
            }
        }
        found
    }

    /// Those of a definition in any file.
    pub fn decorations_of(&mut self, def: DefRef<'w>) -> Vec<Decoration<'w>> {
        self.evaluator.log_name(def.unit, &def.get().name);
        let attributes = def.get().attributes.iter();
        attributes.map(|one| Decoration::of(def, one)).collect()
    }

    /// The line of the name of one of this file's definitions.
    pub fn place_of(&self, def: DefRef<'w>) -> Place {
        debug_assert!(def.unit.id == self.unit().id, "lines are not logged");
        Place {
            from: def.unit.symbol(Some(def.id)),
            line: def.get().name_span.line,
        }
    }
}

impl<'w> CallSite<'w> {
    fn at(unit: &'w Unit, site: &Site) -> Option<Self> {
        if site.kind != EdgeKind::Calls {
            return None;
        }
        let place = Place {
            from: unit.symbol(site.from),
            line: site.span.line,
        };
        let call = ExprRef {
            unit,
            id: site.expr,
        };
        let site = Self::of(call, place)?;
        (!site.name.is_empty()).then_some(site)
    }

    /// Takes apart an expression of any file, if it is a call. The name is empty where the callee is
    /// a plain variable or has none. What is found through it is put at `place`.
    pub fn of(call: ExprRef<'w>, place: Place) -> Option<Self> {
        let Call { callee, args, .. } = Call::of(call)?;
        let access = Access::as_written(callee);
        Some(Self {
            place,
            call,
            name: access.map_or("", |access| access.name),
            callee,
            receiver: access.and_then(|access| access.receiver),
            args: Arguments {
                unit: call.unit,
                ids: args,
            },
        })
    }
}

impl<'w> Decoration<'w> {
    fn of(def: DefRef<'w>, attribute: &'w Attribute) -> Self {
        let callee = def.expr(attribute.target);
        Self {
            def,
            name: last_name(attribute),
            callee,
            receiver: Access::as_written(callee).and_then(|access| access.receiver),
            args: Arguments {
                unit: def.unit,
                ids: &attribute.args,
            },
        }
    }
}

fn last_name(attribute: &Attribute) -> &str {
    attribute.name.rsplit(['.', ':']).next().unwrap_or_default()
}

impl<'w> Arguments<'w> {
    /// Those of an expression, which has none unless it is a call.
    pub fn of(expr: ExprRef<'w>) -> Self {
        Self {
            unit: expr.unit,
            ids: Call::of(expr).map_or(&[], |call| call.args),
        }
    }

    pub fn all(self) -> impl Iterator<Item = ExprRef<'w>> {
        let unit = self.unit;
        self.ids.iter().map(move |&id| ExprRef { unit, id })
    }

    /// Those without a label.
    pub fn positional(self) -> impl Iterator<Item = ExprRef<'w>> {
        self.all()
            .filter(|argument| !matches!(argument.get(), Expr::Labelled(..)))
    }

    pub fn at(self, index: usize) -> Option<ExprRef<'w>> {
        self.positional().nth(index)
    }

    pub fn labelled(self, label: &str) -> Option<ExprRef<'w>> {
        self.all().find_map(|argument| match argument.get() {
            Expr::Labelled(written, value) if written == label => Some(argument.at(*value)),
            _ => None,
        })
    }

    /// An argument that may be passed either way.
    pub fn get(self, index: usize, label: &str) -> Option<ExprRef<'w>> {
        self.labelled(label).or_else(|| self.at(index))
    }
}
