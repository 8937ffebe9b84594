//! Decides the outcome of a call or a read of a name.

use sliver_model::{
    Confidence, Dispatch, EdgeKind, Expr, Kind, Name, NameForm, Reason, Site, Visibility,
};

use super::{Access, Judged, Outcome, Target, call_at, picked::Picked};
use crate::{
    Conformance, DefRef, LibraryMembers, ProvidedName,
    eval::{Call, Evaluator, External, Found, Lambdas, Value},
    unit::ExprRef,
};

/// A call or a read of a name, evaluated.
pub struct NameUse<'w> {
    kind: EdgeKind,
    call: Option<Call<'w>>,
    access: Option<Access<'w>>,
    found: Found<'w>,
    /// The variable that is used, if that was picked out of another value.
    picked: Option<Picked<'w>>,
    /// What the name is looked up on, if anything.
    receiver: Option<Found<'w>>,
    /// Whether the search for the name could have ended elsewhere.
    is_doubtful: bool,
}

struct Overload<'w> {
    def: DefRef<'w>,
    is_sure: bool,
}

enum Forwarded<'w> {
    Nothing,
    To(DefRef<'w>),
    /// A member of the same name, of something whose type is not known.
    Unknown,
}

impl<'w> NameUse<'w> {
    pub fn evaluate(evaluator: &mut Evaluator<'w>, site: &Site, expr: ExprRef<'w>) -> Self {
        let mut found = evaluator.eval(expr);
        let mut access = Access::of(expr, |alternative| evaluator.eval(alternative).is_found());
        let mut receiver = access
            .and_then(|access| access.receiver)
            .map(|receiver| evaluator.eval(receiver));
        let mut is_doubtful = false;
        if let Some(searched) = access.and_then(|access| evaluator.searched(access.expr)) {
            receiver = searched.receiver;
            is_doubtful = searched.is_doubtful;
            if searched.is_no_symbol {
                access = None;
            }
        }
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
        let name = access
            .filter(|access| !access.is_whole_module)
            .map(|access| access.name);
        if let Some(library) = evaluator.external_at_site(&found, receiver.as_ref(), name) {
            found = Value::External(library).into();
        }
        Self {
            kind: site.kind,
            call: call_at(evaluator.unit, site),
            access,
            found,
            picked: Picked::of(expr),
            receiver,
            is_doubtful,
        }
    }

    pub fn judge(self, evaluator: &mut Evaluator<'w>) -> Judged<'w> {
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
        // The framework's rule makes this edge.
        if self
            .access
            .is_some_and(|access| matches!(access.expr.get(), Expr::Injected { .. }))
        {
            return Outcome::Resolved {
                targets: Vec::new(),
                is_complete: true,
            };
        }
        if self.is_ambiguous(evaluator) {
            return Outcome::Unknown(Reason::PartlyKnown);
        }
        let Some(Overload { def, is_sure }) = self.overload(evaluator, first) else {
            return Outcome::Unknown(Reason::NotFound);
        };
        let mut is_complete = is_sure && !self.has_other_meanings(evaluator);
        let Some(symbol) = def.symbol() else {
            if !is_complete {
                return Outcome::Unknown(Reason::PartlyKnown);
            }
            return Outcome::External {
                path: Name::default(),
                is_standard: true,
            };
        };
        let mut named = Target {
            symbol,
            kind: self.edge_kind(evaluator, def),
            confidence: self.confidence(),
            dispatch: self.dispatch(evaluator, def),
        };
        let mut targets = Vec::new();
        match self.forwarded(evaluator, def) {
            Forwarded::Nothing => {}
            Forwarded::Unknown => is_complete = false,
            Forwarded::To(function) => targets.extend(forwarded_target(function, def, &mut named)),
        }
        if evaluator.semantics.links_names() {
            is_complete &= self.add_linked(evaluator, def, &named, &mut targets);
        } else {
            targets.push(named);
        }
        Outcome::Resolved {
            targets,
            is_complete,
        }
    }

    /// Adds the target with its definition in place of `def`. Says whether no other can be meant.
    fn add_linked(
        &self,
        evaluator: &mut Evaluator<'w>,
        def: DefRef<'w>,
        named: &Target,
        targets: &mut Vec<Target>,
    ) -> bool {
        let linked = evaluator.link(def);
        // A declaration is that of every build's definition.
        let is_declaration = self.kind == EdgeKind::ImportsName;
        let count = if is_declaration {
            linked.definitions.len()
        } else {
            1
        };
        for definition in &linked.definitions[..count] {
            targets.extend(
                definition
                    .symbol()
                    .map(|symbol| Target { symbol, ..*named }),
            );
        }
        let has_rival = match (&self.found.value, &self.call) {
            (Value::Function(overloads), Some(call)) => evaluator.has_rival(overloads, def, call),
            (Value::Function(overloads), None) => overloads.iter().any(|other| {
                other
                    .def
                    .is_some_and(|other| evaluator.doubts_of_sameness(def, other) != Some(0))
            }),
            _ => false,
        };
        let may_be_macro = self.found.is_partial && def.get().kind.is_callable();
        !has_rival && !may_be_macro && (is_declaration || linked.is_sure)
    }

    /// What a call of a variable reaches, if the variable merely passes a function on, as in
    /// `export const { save } = store` or `const parse = parseStrictly`.
    fn forwarded(&self, evaluator: &mut Evaluator<'w>, variable: DefRef<'w>) -> Forwarded<'w> {
        if self.call.is_none()
            || variable.get().kind.is_callable()
            || matches!(self.found.value, Value::Static(_))
        {
            return Forwarded::Nothing;
        }
        if let Some(function) = self.found.value.function_def() {
            return Forwarded::To(function);
        }
        let Some(held) = Access::as_written(variable.value()) else {
            return Forwarded::Nothing;
        };
        let found = evaluator.eval(held.expr);
        match found.symbol {
            Some(other) => Forwarded::To(other),
            None if held.name == variable.get().name && found.value.may_be_anything() => {
                Forwarded::Unknown
            }
            None => Forwarded::Nothing,
        }
    }

    /// Whether the call may mean any of several implementations.
    fn is_ambiguous(&self, evaluator: &mut Evaluator<'w>) -> bool {
        let (Value::Function(overloads), Some(call)) = (&self.found.value, &self.call) else {
            return false;
        };
        let choice = evaluator.choose_implementation(overloads, call);
        choice.is_some_and(|choice| !choice.is_sure)
    }

    /// Gives `None` if no overload takes the call, and it may be of one that cannot be seen.
    fn overload(&self, evaluator: &mut Evaluator<'w>, first: DefRef<'w>) -> Option<Overload<'w>> {
        if evaluator.semantics.checks_applicability()
            && let (Value::Function(overloads), Some(call)) = (&self.found.value, &self.call)
            && overloads.iter().any(|callable| callable.def == Some(first))
        {
            return match evaluator.choose_applicable(overloads, call, Lambdas::Read) {
                Some(choice) => Some(Overload {
                    def: choice.callable.def.unwrap_or(first),
                    is_sure: choice.is_sure,
                }),
                // The call is being written, or its function has just changed.
                None if overloads[0].receiver_cost.is_none()
                    && !self.may_be_inherited(evaluator, first) =>
                {
                    Some(Overload {
                        def: first,
                        is_sure: overloads.len() == 1,
                    })
                }
                None => None,
            };
        }
        Some(Overload {
            def: self.chosen_overload(evaluator, first).unwrap_or(first),
            is_sure: true,
        })
    }

    /// Whether a base class from a library may have another method of this one's name.
    fn may_be_inherited(&self, evaluator: &mut Evaluator<'w>, method: DefRef<'w>) -> bool {
        let is_on_this = self
            .receiver
            .as_ref()
            .is_some_and(|receiver| matches!(receiver.value, Value::This(_) | Value::Super(_)));
        let Some(class) = method.parent() else {
            return false;
        };
        evaluator.is_root_member(&method.get().name)
            || is_on_this
                && method.get().visibility != Visibility::Private
                && evaluator.lineage(class).is_open()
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
        if self.is_doubtful {
            return true;
        }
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
                Some(other) => Some(other) != self.found.symbol && other.unit.is_in_repository(),
                None => false,
            })
    }

    fn edge_kind(&self, evaluator: &Evaluator, target: DefRef) -> EdgeKind {
        if self.kind != EdgeKind::Calls {
            return self.kind;
        }
        // A field whose type is a function's is as good as a method.
        let is_function = target.get().kind.is_callable()
            || target.get().kind == Kind::Field && matches!(self.found.value, Value::Function(_));
        if self.is_through_variable() && !is_function {
            return EdgeKind::References;
        }
        if self.is_through_variable() {
            return evaluator.semantics.edge_for_call_of_variable();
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
        if is_inferred || self.is_doubtful || self.is_through_variable() {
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
            return self
                .picked
                .and_then(|picked| picked.outcome(evaluator, &self.found, self.kind))
                .unwrap_or(no_symbol);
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

pub fn external(evaluator: &Evaluator, library: &External) -> Outcome {
    Outcome::External {
        path: library.path.as_deref().unwrap_or_default().into(),
        is_standard: library.is_standard(evaluator.semantics),
    }
}

/// A variable that keeps its function's name is little more than an import, so the call is the
/// function's and the variable is only read. Under another name it is the other way round.
fn forwarded_target(function: DefRef, variable: DefRef, named: &mut Target) -> Option<Target> {
    let mut target = Target {
        symbol: function.symbol()?,
        kind: EdgeKind::References,
        confidence: Confidence::Inferred,
        dispatch: Dispatch::Any,
    };
    let name = &function.get().name;
    let is_taken_from_owner = matches!(variable.get().kind, Kind::Constant | Kind::Variable)
        && Access::as_written(variable.value())
            .is_some_and(|held| held.receiver.is_some() && held.name == name);
    if is_taken_from_owner && variable.get().name == name && function.get().kind.is_callable() {
        std::mem::swap(&mut target.kind, &mut named.kind);
    }
    Some(target)
}
