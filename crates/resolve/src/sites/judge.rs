//! Decides the outcome of one site.

use sliver_model::{
    Confidence, Dispatch, EdgeKind, Expr, Kind, Name, NameForm, Reason, Site, SymbolId,
};

use super::{Access, Judged, Outcome, Target, call_at, named_expr};
use crate::{
    Conformance, DefRef, LibraryMembers, ProvidedName,
    eval::{Call, Evaluator, External, Found, Value},
    unit::ExprRef,
};

pub(super) fn judge<'w>(evaluator: &mut Evaluator<'w>, site: &Site) -> Judged<'w> {
    evaluator.refuel();
    let expr = named_expr(evaluator.unit, site);
    let outcome = match site.kind {
        EdgeKind::Imports => import(evaluator, expr),
        EdgeKind::Documents => link(evaluator, expr),
        _ => return Use::evaluate(evaluator, site, expr).judge(evaluator),
    };
    let is_code_span = matches!(outcome, Outcome::Unknown(Reason::InDocument));
    let access = if is_code_span {
        Access::as_written(expr)
    } else {
        None
    };
    Judged {
        outcome,
        access,
        receiver: None,
    }
}

fn import<'w>(evaluator: &mut Evaluator<'w>, expr: ExprRef<'w>) -> Outcome {
    let found = evaluator.eval(expr);
    let mut files = Vec::new();
    match (&found.value, found.symbol.and_then(DefRef::symbol)) {
        (Value::File(unit), _) => files.push(unit.id),
        (Value::Package(package, _), _) => {
            for unit in evaluator.providers(&ProvidedName::package(package), evaluator.unit) {
                if evaluator.semantics.is_imported_with_package(&unit.path) {
                    files.push(unit.id);
                }
            }
        }
        (_, Some(symbol)) => files.push(symbol.file()),
        (Value::External(library), None) => return external(evaluator, library),
        (Value::Unknown, None) => return Outcome::Unknown(Reason::NotFound),
        _ => {}
    }
    written_edges(EdgeKind::Imports, files.into_iter().map(SymbolId::of_file))
}

/// A link or a code span in a document.
fn link<'w>(evaluator: &mut Evaluator<'w>, expr: ExprRef<'w>) -> Outcome {
    if let Expr::Global(..) = expr.get() {
        return Outcome::Unknown(Reason::InDocument);
    }
    let found = evaluator.eval(expr);
    match (found.symbol.and_then(DefRef::symbol), found.value) {
        (Some(heading), _) => written_edges(EdgeKind::Documents, [heading]),
        (None, Value::File(unit)) => written_edges(EdgeKind::Documents, [unit.symbol(None)]),
        _ => Outcome::Unknown(Reason::NotFound),
    }
}

fn written_edges(kind: EdgeKind, symbols: impl IntoIterator<Item = SymbolId>) -> Outcome {
    let target = |symbol| Target {
        symbol,
        kind,
        confidence: Confidence::Written,
        dispatch: Dispatch::Any,
    };
    Outcome::Resolved {
        targets: symbols.into_iter().map(target).collect(),
        is_complete: true,
    }
}

fn external(evaluator: &Evaluator, library: &External) -> Outcome {
    Outcome::External {
        path: library.path.as_deref().unwrap_or_default().into(),
        is_standard: library.is_standard(evaluator.semantics),
    }
}

/// A call or a read of a name, evaluated.
struct Use<'w> {
    kind: EdgeKind,
    call: Option<Call<'w>>,
    access: Option<Access<'w>>,
    found: Found<'w>,
    /// What the name is looked up on, if anything.
    receiver: Option<Found<'w>>,
}

impl<'w> Use<'w> {
    fn evaluate(evaluator: &mut Evaluator<'w>, site: &Site, expr: ExprRef<'w>) -> Self {
        let mut found = evaluator.eval(expr);
        let mut access = Access::of(expr, |alternative| evaluator.eval(alternative).is_found());
        let receiver = access
            .and_then(|access| access.receiver)
            .map(|receiver| evaluator.eval(receiver));
        if let Some(access) = &mut access {
            // `const { save } = store; save()` calls the member.
            if access.is_through_variable {
                found = evaluator.eval(access.expr);
            }
            if let Some(Found {
                value: Value::File(_) | Value::Package(..),
                is_partial: false,
                ..
            }) = receiver
            {
                access.form = NameForm::Bare;
            }
        }
        Self {
            kind: site.kind,
            call: call_at(evaluator.unit, site),
            access,
            found,
            receiver,
        }
    }

    fn judge(self, evaluator: &mut Evaluator<'w>) -> Judged<'w> {
        if let Some(def) = self.found.symbol {
            return Judged {
                outcome: self.of_definition(evaluator, def),
                access: self.access,
                receiver: None,
            };
        }
        let receiver = self.receiver_class().and_then(DefRef::symbol);
        Judged {
            outcome: self.without_definition(evaluator),
            access: self.access,
            receiver,
        }
    }

    fn of_definition(&self, evaluator: &mut Evaluator<'w>, first: DefRef<'w>) -> Outcome {
        let def = self.chosen_overload(evaluator, first).unwrap_or(first);
        let is_complete = !self.has_other_meanings(evaluator);
        let Some(symbol) = def.symbol() else {
            if !is_complete {
                return Outcome::Unknown(Reason::PartlyKnown);
            }
            return Outcome::External {
                path: Name::default(),
                is_standard: true,
            };
        };
        let target = Target {
            symbol,
            kind: self.edge_kind(evaluator, def),
            confidence: self.confidence(),
            dispatch: self.dispatch(evaluator, def),
        };
        Outcome::Resolved {
            targets: vec![target],
            is_complete,
        }
    }

    fn chosen_overload(
        &self,
        evaluator: &mut Evaluator<'w>,
        first: DefRef<'w>,
    ) -> Option<DefRef<'w>> {
        let Value::Function(overloads) = &self.found.value else {
            return None;
        };
        // A variable that holds a function is itself what the site names.
        if !overloads.iter().any(|callable| callable.def == Some(first)) {
            return None;
        }
        evaluator.choose(overloads, self.call.as_ref()?)?.def
    }

    /// Whether the receiver may be of a type on which the name means something else.
    fn has_other_meanings(&self, evaluator: &mut Evaluator<'w>) -> bool {
        let (Some(receiver), Some(access)) = (&self.receiver, self.access) else {
            return false;
        };
        if receiver.is_partial {
            return true;
        }
        let (Value::Union(types), Expr::Member(_, name, space)) =
            (&receiver.value, access.expr.get())
        else {
            return false;
        };
        types
            .iter()
            .any(|other| match evaluator.member(other, name, *space).symbol {
                Some(other) => Some(other) != self.found.symbol && !other.unit.is_prelude(),
                None => false,
            })
    }

    fn edge_kind(&self, evaluator: &Evaluator, target: DefRef) -> EdgeKind {
        if self.kind != EdgeKind::Calls {
            return self.kind;
        }
        if self.is_through_variable() && !target.get().kind.is_callable() {
            return EdgeKind::References;
        }
        match self.found.value {
            Value::Static(_) => evaluator.semantics.edge_for_call_of_type(),
            _ => EdgeKind::Calls,
        }
    }

    fn is_through_variable(&self) -> bool {
        self.access.is_some_and(|access| access.is_through_variable)
    }

    /// Only the way to the symbol matters. What the symbol itself holds may be inferred.
    fn confidence(&self) -> Confidence {
        let is_inferred = self
            .receiver
            .as_ref()
            .is_some_and(|receiver| receiver.is_inferred || receiver.is_partial);
        if is_inferred || self.is_through_variable() {
            Confidence::Inferred
        } else {
            Confidence::Written
        }
    }

    fn dispatch(&self, evaluator: &mut Evaluator<'w>, target: DefRef<'w>) -> Dispatch {
        let (Some(receiver), Some(owner)) = (&self.receiver, target.parent()) else {
            return Dispatch::Any;
        };
        // Where interfaces are met without saying so, a type's lineage does not list them.
        if receiver.is_partial || evaluator.semantics.conformance() == Conformance::ByMethods {
            return Dispatch::Any;
        }
        match &receiver.value {
            Value::Super(_) => return Dispatch::Direct,
            // `Base.save(self)`. A variable may hold a subclass, and a trait stands for any implementer.
            Value::Static(class)
                if receiver.symbol == Some(*class) && class.get().kind == Kind::Class =>
            {
                return Dispatch::Direct;
            }
            _ => {}
        }
        match self.receiver_class() {
            Some(class) if class != owner && evaluator.lineage(class).ancestor(owner).is_some() => {
                class.symbol().map_or(Dispatch::Any, Dispatch::Receiver)
            }
            _ => Dispatch::Any,
        }
    }

    fn receiver_class(&self) -> Option<DefRef<'w>> {
        let receiver = self
            .receiver
            .as_ref()
            .filter(|receiver| !receiver.is_partial)?;
        match &receiver.value {
            Value::Static(class) if class.get().kind.is_class_like() => Some(*class),
            Value::ClassOf(instance) => instance.class(),
            instance => instance.class(),
        }
    }

    fn without_definition(&self, evaluator: &mut Evaluator<'w>) -> Outcome {
        let no_symbol = Outcome::Resolved {
            targets: Vec::new(),
            is_complete: true,
        };
        let Some(access) = self.access else {
            // A variable. Whatever function it holds was named somewhere else, and that is a site.
            return no_symbol;
        };
        if self
            .receiver
            .as_ref()
            .is_some_and(|receiver| receiver.is_partial && receiver.value.is_known())
        {
            return Outcome::Unknown(Reason::PartlyKnown);
        }
        match &self.found.value {
            Value::External(library)
                if library.is_proven() && !self.may_be_extension(evaluator, access) =>
            {
                external(evaluator, library)
            }
            Value::File(_) | Value::Folder(_) | Value::Package(..)
                if self.kind != EdgeKind::Calls =>
            {
                no_symbol
            }
            Value::Param(_) | Value::This(_) | Value::Super(_) | Value::ClassOf(_)
                if self.receiver.is_none() =>
            {
                no_symbol
            }
            _ if evaluator.reached_limit => Outcome::Unknown(Reason::Limit),
            _ => Outcome::Unknown(self.why_unknown()),
        }
    }

    /// Whether one of the repository's interfaces could have added this method to a library's type.
    fn may_be_extension(&self, evaluator: &mut Evaluator, access: Access) -> bool {
        access.form == NameForm::Member
            && evaluator.semantics.library_members() == LibraryMembers::Extensible
            && evaluator.is_provided(&ProvidedName::interface_method(access.name))
    }

    fn why_unknown(&self) -> Reason {
        match self.receiver.as_ref().map(|receiver| &receiver.value) {
            Some(Value::External(_)) => Reason::ThroughLibrary,
            Some(Value::Unknown | Value::Nothing | Value::Param(_) | Value::Record(..)) => {
                Reason::Untyped
            }
            Some(_) | None => Reason::NotFound,
        }
    }
}
