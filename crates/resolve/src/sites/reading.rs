//! Says more of each site than the index keeps, for those who ask what a change would break.

use sliver_model::{Edge, Expr, Name, NameForm, Signature, Space, SymbolId};

use super::{Access, Outcome, call_at, hierarchy, judge::Judge, named_expr};
use crate::{
    DefRef, Modules, Unit, World,
    eval::{Call, Evaluator, Value},
    unit::ExprRef,
};

/// No one writes a longer chain of members before a name.
const MAX_QUALIFIERS: usize = 8;

pub struct Readings {
    /// One for each of the file's sites, in their order.
    pub sites: Vec<Reading>,
    /// The edges that have no site, such as what a method overrides.
    pub hierarchy: Vec<Edge>,
}

pub struct Reading {
    pub outcome: Outcome,
    /// As the definition would have it. It is empty for a plain variable.
    pub name: Name,
    pub form: NameForm,
    /// Whether it stands for a module or its default export, under a name of the importer's choice.
    pub is_whole_module: bool,
    /// The receiver's class, if it is the repository's and lacks the member.
    pub receiver: Option<SymbolId>,
    /// Whether it is a member of a type that has no name, whose members are no symbols.
    pub is_in_record: bool,
    /// The first name of `a.b.c`, if nothing is known to define or import it.
    pub unbound: Option<Name>,
    /// There is none unless it is a call, of something whose parameters are known.
    pub fit: Option<CallFit>,
}

pub struct CallFit {
    /// The function or the constructor, if it is a symbol.
    pub callee: Option<SymbolId>,
    /// Whether some signature takes the number and the labels of the arguments. Their types are not
    /// looked at.
    pub fits: bool,
}

/// Reads a file, whose bodies must be loaded.
pub fn read(world: &dyn World, modules: &Modules, unit: &Unit) -> Readings {
    let mut judge = Judge::new(Evaluator::new(world, modules, unit));
    let mut sites = Vec::new();
    for site in &unit.bodies.sites {
        let judged = judge.judge(site);
        let evaluator = &mut judge.evaluator;
        evaluator.refuel();
        let mut reading = Reading {
            outcome: judged.outcome,
            name: judged.access.map_or("", |access| access.name).into(),
            form: judged.access.map_or(NameForm::Bare, |access| access.form),
            is_whole_module: judged.access.is_some_and(|access| access.is_whole_module),
            receiver: judged.receiver,
            is_in_record: false,
            unbound: None,
            fit: None,
        };
        if let Outcome::Unknown(_) = reading.outcome {
            reading.unbound = unbound_name(evaluator, named_expr(unit, site));
            reading.is_in_record = judged
                .access
                .is_some_and(|access| is_in_record(evaluator, access));
        } else if let Some(call) = call_at(unit, site) {
            reading.fit = call_fit(evaluator, &call, judged.access);
        }
        sites.push(reading);
    }
    let mut hierarchy = Vec::new();
    hierarchy::add_edges(&mut judge.evaluator, &mut hierarchy);
    Readings { sites, hierarchy }
}

fn is_in_record<'w>(evaluator: &mut Evaluator<'w>, access: Access<'w>) -> bool {
    let Some(receiver) = access.receiver else {
        return false;
    };
    let found = evaluator.eval(receiver);
    matches!(found.value, Value::Record(_, record, _) if !found.is_partial && record.has(access.name, Space::ANY))
}

fn unbound_name<'w>(evaluator: &mut Evaluator<'w>, mut expr: ExprRef<'w>) -> Option<Name> {
    for _ in 0..MAX_QUALIFIERS {
        match expr.get() {
            Expr::Member(inner, ..) | Expr::Alias(inner) => expr = expr.at(*inner),
            Expr::Global(..) | Expr::FirstFound(_) => break,
            _ => return None,
        }
    }
    let found = evaluator.eval(expr);
    let is_unbound = match &found.value {
        Value::External(library) => !library.is_proven(),
        Value::Unknown => true,
        _ => false,
    };
    if !is_unbound || found.symbol.is_some() {
        return None;
    }
    Some(Access::as_written(expr)?.name.into())
}

fn call_fit<'w>(
    evaluator: &mut Evaluator<'w>,
    call: &Call<'w>,
    access: Option<Access<'w>>,
) -> Option<CallFit> {
    let argument_count = call.argument_count()?;
    let callee = evaluator.eval(call.callee).value;
    let overloads = match &callee {
        Value::Static(class) => evaluator.constructors(*class),
        Value::Function(overloads) => overloads.to_vec(),
        _ => return None,
    };
    let function = overloads.first()?.def;
    let mut labels = Vec::new();
    for &argument in call.args {
        if let Expr::Labelled(label, _) = call.callee.at(argument).get() {
            labels.push(label);
        }
    }
    let mut positional = argument_count - labels.len();
    if !matches!(callee, Value::Static(_)) && passes_receiver(evaluator, access, function) {
        positional = positional.saturating_sub(1);
    }
    Some(CallFit {
        callee: function.and_then(DefRef::symbol),
        fits: overloads
            .iter()
            .any(|overload| takes(overload.signature, positional, &labels)),
    })
}

/// Whether the first argument is the receiver, as in `Base.save(self)`.
fn passes_receiver<'w>(
    evaluator: &mut Evaluator<'w>,
    access: Option<Access<'w>>,
    function: Option<DefRef<'w>>,
) -> bool {
    let (Some(access), Some(function)) = (access, function) else {
        return false;
    };
    let Some(receiver) = access.receiver else {
        return false;
    };
    evaluator.semantics.takes_receiver_on_class(function.get())
        && matches!(evaluator.eval(receiver).value, Value::Static(_))
}

fn takes(signature: &Signature, positional: usize, labels: &[&Name]) -> bool {
    if labels.is_empty() {
        return signature.takes(positional);
    }
    let Some(by_label) = signature.params.get(positional..) else {
        return signature.is_variadic;
    };
    let is_known = |label: &&Name| by_label.iter().any(|param| param.name == **label);
    let are_all_given = by_label
        .iter()
        .all(|param| param.is_optional || labels.contains(&&param.name));
    are_all_given && (signature.is_variadic || labels.iter().all(is_known))
}
