//! The symbol whose possible uses are looked for, and how other code can name it.

use sliver_model::{EdgeKind, Kind, Result, Symbol, SymbolId, paths};

use crate::Graph;

pub(crate) struct Subject {
    pub symbol: Symbol,
    pub state: State,
    pub scope: Scope,
    /// What holds it, if that is in the index.
    pub owner: Option<Symbol>,
}

/// How far the code that uses a symbol can be expected to agree with it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum State {
    Current,
    /// Its signature has changed, so a call that does not fit is the very one to find.
    Changed,
    /// It is not in the index, and its id means nothing.
    Gone,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// Reached as `x.name`, through a class or an object.
    Member,
    /// Reached by its bare name, or through its module.
    Module,
    /// Inside a function, which may hand it out.
    Local,
}

impl Subject {
    pub fn current(graph: &Graph, symbol: &Symbol) -> Result<Self> {
        let owner = graph.owner(symbol)?;
        Ok(Self::new(symbol.clone(), State::Current, owner))
    }

    pub fn changed(graph: &Graph, symbol: &Symbol) -> Result<Self> {
        let owner = graph.owner(symbol)?;
        Ok(Self::new(symbol.clone(), State::Changed, owner))
    }

    pub fn gone(graph: &Graph, symbol: &Symbol) -> Result<Self> {
        let owner = match symbol.qualified.rsplit_once('.') {
            Some((outer, _)) => graph.find(&symbol.path, outer)?,
            None => None,
        };
        Ok(Self::new(symbol.clone(), State::Gone, owner))
    }

    fn new(symbol: Symbol, state: State, owner: Option<Symbol>) -> Self {
        let is_member_kind = matches!(
            symbol.kind,
            Kind::Method | Kind::Property | Kind::Field | Kind::Variant
        );
        let scope = match &owner {
            _ if is_member_kind => Scope::Member,
            None => Scope::Module,
            Some(owner) if owner.kind == Kind::Module => Scope::Module,
            Some(owner) if owner.kind.has_body() => Scope::Local,
            Some(_) => Scope::Member,
        };
        Self {
            symbol,
            state,
            scope,
            owner,
        }
    }

    pub fn is_current(&self) -> bool {
        self.state != State::Gone
    }

    /// Whether a value of type `class` can have it as a member.
    pub fn can_be_member_of(&self, graph: &Graph, class: SymbolId) -> Result<bool> {
        match &self.owner {
            Some(owner) => Ok(graph.instance_types(owner.id)?.contains(class)),
            None => Ok(false),
        }
    }

    /// Whether its module is passed around as a whole, which gives away all that it exports.
    pub fn is_in_module_used_as_value(&self, graph: &Graph) -> Result<bool> {
        let module = SymbolId::of_file(self.symbol.id.file());
        let edges = graph.edges_to(module)?;
        Ok(edges.iter().any(|edge| edge.kind == EdgeKind::References))
    }

    /// The word by which code names it.
    pub fn name(&self) -> &str {
        if self.symbol.id.is_file() {
            paths::module_name(&self.symbol.path)
        } else {
            &self.symbol.name
        }
    }

    /// The name of its class or, if it has none, of its module.
    pub fn holder_name(&self) -> &str {
        match self.symbol.title().rsplit('.').nth(1) {
            Some(outer) if !self.symbol.id.is_file() => outer,
            _ => paths::module_name(&self.symbol.path),
        }
    }
}
