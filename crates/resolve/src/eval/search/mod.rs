//! Evaluates a [`Search`]: goes outwards from a name until a declaration suits its use.

mod candidates;
mod choice;
mod fit;
mod receivers;

use std::rc::Rc;

use candidates::Candidate;
use choice::Choice;
use sliver_model::{Purpose, Search, Space};

use super::{Call, Evaluator, External, Found, Value};
use crate::unit::ExprRef;

/// What a site needs to know of a search, besides its result.
#[derive(Clone, Default)]
pub struct Searched<'w> {
    /// The receiver that was used, written or implicit.
    pub receiver: Option<Found<'w>>,
    /// Whether it found something that is no symbol, such as a variable that holds a function.
    pub is_no_symbol: bool,
    /// Whether a type that is not known could have led to another declaration.
    pub is_doubtful: bool,
}

struct Searcher<'e, 'w> {
    evaluator: &'e mut Evaluator<'w>,
    expr: ExprRef<'w>,
    search: &'w Search,
    call: Option<Call<'w>>,
    scopes: Option<Rc<Scopes<'w>>>,
    leftovers: Leftovers<'w>,
}

/// The declarations of the name that are in scope, in groups of equal rank, the nearest first.
#[derive(Default)]
struct Scopes<'w> {
    /// Those of the implicit receivers, which only matter here if they are extensions.
    members: Vec<Vec<Candidate<'w>>>,
    /// Those of the imports, the package, the star imports and the prelude.
    top_level: Vec<Vec<Candidate<'w>>>,
    /// A library's, which is imported by name.
    imported: Option<External>,
}

/// What was passed on the way, and counts if nothing is found that surely suits.
#[derive(Default)]
struct Leftovers<'w> {
    /// Extensions of types that the receiver may or may not have.
    unsure: Vec<Choice<'w>>,
    /// The nearest declaration that would suit, but for the arguments.
    misfit: Option<Choice<'w>>,
    /// The member that the nearest receiver with a library's type may have, and that receiver.
    of_library: Option<(External, Found<'w>)>,
    /// A lambda was passed whose type is not known, so it may have a receiver.
    may_have_receiver: bool,
    /// A receiver was passed whose type is not known.
    has_unknown_receiver: bool,
    /// An implicit receiver was passed whose type is a library's.
    passed_library_receiver: bool,
}

impl<'w> Evaluator<'w> {
    pub(super) fn search(&mut self, expr: ExprRef<'w>, search: &'w Search) -> Found<'w> {
        let call = match search.purpose {
            Purpose::Call(call) => Call::of(expr.at(call)),
            _ => None,
        };
        let searcher = Searcher {
            evaluator: self,
            expr,
            search,
            call,
            scopes: None,
            leftovers: Leftovers::default(),
        };
        let (found, searched) = searcher.run();
        if expr.unit.id == self.unit.id {
            self.searches.insert(expr.id, searched);
        }
        found
    }

    /// How a search of the file that is being resolved came out, once it has been evaluated.
    pub fn searched(&self, expr: ExprRef<'w>) -> Option<Searched<'w>> {
        self.searches.get(&expr.id).cloned()
    }
}

impl<'w> Searcher<'_, 'w> {
    fn run(mut self) -> (Found<'w>, Searched<'w>) {
        let written = self.search.receiver;
        let written = written.map(|id| self.evaluator.eval(self.expr.at(id)));
        let choice = match &written {
            Some(receiver) => self.on_receiver(receiver),
            None => self.without_receiver(),
        };
        match choice.or_else(|| self.among_leftovers()) {
            Some(choice) => self.conclude(choice),
            None => self.not_found(written),
        }
    }

    fn without_receiver(&mut self) -> Option<Choice<'w>> {
        let locals = self.locals();
        if let Some(choice) = self.best_plain(&locals, None) {
            return Some(choice);
        }
        for receiver in self.implicit_receivers() {
            if matches!(receiver.value, Value::Unknown) {
                self.leftovers.may_have_receiver = true;
            } else if self.evaluator.is_untyped(&receiver.value) {
                self.leftovers.has_unknown_receiver = true;
            } else if let Some(choice) = self.on_receiver(&receiver) {
                return Some(choice);
            } else if matches!(receiver.value, Value::External(_)) {
                self.leftovers.passed_library_receiver = true;
            }
        }
        let scopes = self.scopes();
        for (rank, group) in scopes.top_level.iter().enumerate() {
            // What a library has is not known, but an import of it hides the package's namesakes.
            let is_hidden = rank > 0 && rank + 1 < scopes.top_level.len();
            if is_hidden && scopes.imported.is_some() {
                continue;
            }
            if let Some(choice) = self.best_plain(group, None) {
                return Some(choice);
            }
        }
        // An extension is then all that is left, and some lambda must have its receiver.
        if self.leftovers.may_have_receiver || self.leftovers.has_unknown_receiver {
            return self.extension_of(&Found::default());
        }
        None
    }

    fn on_receiver(&mut self, receiver: &Found<'w>) -> Option<Choice<'w>> {
        if self.evaluator.is_untyped(&receiver.value) {
            self.leftovers.has_unknown_receiver = true;
        }
        let forms = self.forms_of(receiver);
        // The prelude leaves out most parameters, so its member may not be what takes these arguments.
        let mut loose = None;
        for form in &forms {
            let members = self.members_of(&form.value);
            if let Some(external) = members.of_library {
                let of_library = &mut self.leftovers.of_library;
                of_library.get_or_insert((external, form.clone()));
            }
            match self.best_plain(&members.candidates, Some(form)) {
                Some(choice) if choice.is_loose => loose = loose.or(Some(choice)),
                Some(choice) => return Some(choice),
                None => {}
            }
        }
        for form in &forms {
            if let Some(choice) = self.extension_of(form) {
                return Some(choice);
            }
        }
        loose
    }

    fn extension_of(&mut self, receiver: &Found<'w>) -> Option<Choice<'w>> {
        let mut receiver = receiver.clone();
        match receiver.value {
            Value::Static(class) if self.search.purpose == Purpose::Reference => {
                receiver.value = self.evaluator.open_instance(class);
            }
            Value::Static(_) | Value::Package(..) | Value::Super(_) => return None,
            _ => {}
        }
        let locals = self.locals();
        let scopes = self.scopes();
        let groups = [&locals].into_iter().chain(&scopes.members);
        for group in groups.chain(&scopes.top_level) {
            if let Some(choice) = self.best_extension(group, &receiver) {
                return Some(choice);
            }
        }
        None
    }

    fn among_leftovers(&mut self) -> Option<Choice<'w>> {
        if let Some(choice) = self.only_likely_extension() {
            return Some(choice);
        }
        if self.search.receiver.is_none()
            && let Some(variable) = self.untyped_local()
        {
            return Some(variable);
        }
        // The call is being written, or its function has just changed.
        let may_be_another = self.leftovers.of_library.is_some()
            || self.leftovers.has_unknown_receiver
            || self.scopes().imported.is_some()
            || self.is_standard_name();
        let misfit = self.leftovers.misfit.take()?;
        let is_class = matches!(misfit.candidate.found.value, Value::Static(_));
        (is_class || !may_be_another).then_some(misfit)
    }

    fn is_standard_name(&self) -> bool {
        let semantics = self.evaluator.semantics;
        let exports = &semantics.prelude().interface.exports;
        semantics.is_builtin(&self.search.name) || exports.has(&self.search.name, Space::METHOD)
    }

    fn not_found(&mut self, written: Option<Found<'w>>) -> (Found<'w>, Searched<'w>) {
        // One of several extensions may be meant, so nothing is proven to be a library's.
        if self.leftovers.unsure.iter().any(Choice::is_in_repository) {
            return (Found::default(), Searched::on(written.unwrap_or_default()));
        }
        let imported = self.scopes().imported.clone();
        let of_library = self.leftovers.of_library.take();
        let Some(receiver) = written else {
            return self.bare_name_not_found(imported, of_library);
        };
        let external = match of_library {
            Some((external, _)) => Some(external),
            None if self.leftovers.has_unknown_receiver => None,
            None if self.is_standard_name() => imported.or(Some(External::standard_member())),
            None => imported,
        };
        let found = Found::from(external.map_or(Value::Unknown, Value::External));
        (found.reached_through(&receiver), Searched::on(receiver))
    }

    fn bare_name_not_found(
        &mut self,
        imported: Option<External>,
        of_library: Option<(External, Found<'w>)>,
    ) -> (Found<'w>, Searched<'w>) {
        let name = &self.search.name;
        let global = imported.unwrap_or_else(|| External::global(name, self.evaluator.semantics));
        let mut searched = Searched::default();
        // A capital marks a class, which more likely comes with a star import than from a receiver.
        if !global.is_proven() && !global.starts_with_capital() {
            if self.leftovers.may_have_receiver || self.leftovers.has_unknown_receiver {
                searched = Searched::on(Found::default());
            } else if let Some((member, receiver)) = of_library {
                return (Value::External(member).into(), Searched::on(receiver));
            }
        }
        (Value::External(global).into(), searched)
    }
}

impl<'w> Searched<'w> {
    fn on(receiver: Found<'w>) -> Self {
        Self {
            receiver: Some(receiver),
            ..Self::default()
        }
    }
}
