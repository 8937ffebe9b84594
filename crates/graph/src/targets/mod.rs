//! Understands a target as people and agents type it: a name, an id, a path, a path with lines, or a
//! request.

mod earlier_ids;
mod names;
mod places;
mod requests;

pub use names::dotted;
pub use places::Refusal;
pub use requests::TypedRequest;
use sliver_model::{Expr, Kind, Lines, Result, Role, Symbol, pattern};

use crate::Graph;

/// How many of the marks in a target are tried as the place to split it.
const MAX_SPLITS: usize = 8;

pub enum Target {
    /// A symbol, or a whole file.
    Symbol(Symbol),
    /// Lines of a file.
    Range(Symbol, Lines),
    Folder(String),
    Ambiguous(Vec<Symbol>),
    Refused(Refusal),
    Missing,
}

impl Graph<'_> {
    /// Tries an exact path first, then a name, and last a folder or the end of a path.
    pub fn target(&self, typed: &str) -> Result<Target> {
        let typed = typed.trim().trim_matches(['`', '"', '\'']);
        if let Some(target) = self.exact_place(typed, "")? {
            return Ok(target);
        }
        // A path may hold any of these marks itself, so each is tried in turn.
        for (at, _) in typed.match_indices(['#', ':']).take(MAX_SPLITS) {
            let within = typed[at..].trim_start_matches(['#', ':']);
            if let Some(target) = self.exact_place(&typed[..at], within)? {
                return Ok(target);
            }
        }
        if let Some(refusal) = self.refusal_of_file(typed) {
            return Ok(Target::Refused(refusal));
        }
        if let Some(request) = TypedRequest::parse(typed)
            && self
                .relative_path(typed)
                .is_none_or(|path| !self.catalog().has_folder(&path))
            && let Some(target) = choose(self.routes_for(&request)?)
        {
            return Ok(target);
        }
        if let Some(target) = choose(self.without_bindings(self.named(typed)?)?) {
            return Ok(target);
        }
        // The colon of a drive letter belongs to the path.
        let Some(parts) = pattern!(r"^((?:[A-Za-z]:)?[^#:]*)[#:]*(.*)").captures(typed) else {
            return Ok(Target::Missing);
        };
        self.partial_place(&parts[1], &parts[2])
    }

    /// `web/.env` is a file that we do not read, and must not pass for the member `env`. A bare
    /// word such as `build` is still a name.
    fn refusal_of_file(&self, typed: &str) -> Option<Refusal> {
        if !typed.contains(['.', '/', '\\']) {
            return None;
        }
        match self.refusal(typed)? {
            // A name may look like a path that leaves the root, as a heading or a route does.
            Refusal::OutsideRoot { .. } => None,
            refusal => Some(refusal),
        }
    }

    /// Drops the likes of `const { save } = store`, if a function of that name is among `found`.
    fn without_bindings(&self, found: Vec<Symbol>) -> Result<Vec<Symbol>> {
        if !found.iter().any(|symbol| symbol.kind.is_callable()) {
            return Ok(found);
        }
        let mut kept = Vec::new();
        for symbol in found {
            if !self.takes_member_of_its_name(&symbol)? {
                kept.push(symbol);
            }
        }
        Ok(kept)
    }

    fn takes_member_of_its_name(&self, symbol: &Symbol) -> Result<bool> {
        if !matches!(symbol.kind, Kind::Constant | Kind::Variable) {
            return Ok(false);
        }
        let Some(definition) = self.definition(symbol)? else {
            return Ok(false);
        };
        let value = definition.interface.expr(definition.def().value);
        Ok(matches!(value, Expr::Member(_, name, _) if *name == symbol.name))
    }
}

/// Those of an ambiguous target's meanings that are no more obscure than the first.
pub fn likeliest(meanings: &[Symbol]) -> &[Symbol] {
    let mut ranks = meanings.chunk_by(|a, b| Obscurity::of(a) == Obscurity::of(b));
    ranks.next().unwrap_or_default()
}

/// How unlikely a symbol is to be meant when it has namesakes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Obscurity {
    is_test_or_heading: bool,
    /// A constructor, a field, a variant or a declaration goes with something more important.
    is_secondary: bool,
}

impl Obscurity {
    fn of(symbol: &Symbol) -> Self {
        let is_part = matches!(symbol.kind, Kind::Constructor | Kind::Field | Kind::Variant);
        Self {
            is_test_or_heading: symbol.role >= Role::Test || symbol.kind == Kind::Heading,
            is_secondary: is_part || symbol.is_declaration,
        }
    }
}

/// The one symbol that is meant, if all the others are more obscure.
fn choose(mut found: Vec<Symbol>) -> Option<Target> {
    found.sort_by_cached_key(|symbol| {
        let is_nested = symbol.qualified.contains('.');
        let place = (symbol.path.clone(), symbol.lines);
        (Obscurity::of(symbol), is_nested, symbol.kind, place)
    });
    match &found[..] {
        [] => None,
        [first, second, ..] if Obscurity::of(first) == Obscurity::of(second) => {
            Some(Target::Ambiguous(found))
        }
        _ => Some(Target::Symbol(found.swap_remove(0))),
    }
}
