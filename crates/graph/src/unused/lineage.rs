//! Which classes a library or a base class may find, and whose methods a library may call.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_languages::liveness;
use sliver_model::{Edge, EdgeKind, Expr, ExprId, Interface, Kind, Result, SymbolId};

use super::file_facts::FileFacts;
use crate::{Graph, read_indexed};

/// A supertype is a name under a few wrappers at most, such as its type arguments.
const MAX_WRAPPERS: usize = 8;

type Links = FxHashMap<SymbolId, Vec<SymbolId>>;

#[derive(Default)]
pub(super) struct Lineage {
    bases: Links,
    subtypes: Links,
    with_library_base: Vec<SymbolId>,
    /// The classes of which any object with the right methods can take the place.
    duck_classes: Vec<SymbolId>,
    /// What some site calls, which for a class makes an instance.
    called: FxHashSet<SymbolId>,
}

pub(super) struct ManagedClasses {
    /// Those that a library or a base class may find and make.
    pub found: FxHashSet<SymbolId>,
    /// Those whose methods a library may call, which their mixins are too.
    pub called: FxHashSet<SymbolId>,
    /// Those that no code here makes, so that a library may, and their bases.
    pub made_elsewhere: FxHashSet<SymbolId>,
}

impl Lineage {
    pub fn note_file(&mut self, facts: &FileFacts, edges: &[Edge]) {
        for edge in edges {
            if matches!(edge.kind, EdgeKind::Extends | EdgeKind::Implements) {
                self.bases.entry(edge.from).or_default().push(edge.to);
                self.subtypes.entry(edge.to).or_default().push(edge.from);
            } else if edge.kind == EdgeKind::Calls {
                self.called.insert(edge.to);
            }
        }
        let rules = liveness(facts.file.language);
        for symbol in &facts.symbols {
            let Some(def) = facts.def(symbol.id) else {
                continue;
            };
            // A decorated class is made for the code that asks for it, which then names its methods.
            if symbol.kind == Kind::Class
                && def.attributes.is_empty()
                && sliver_languages::has_duck_typing(symbol.language)
            {
                self.duck_classes.push(symbol.id);
            }
            let active = def.supertypes.iter().filter(|&&supertype| {
                !written_name(&facts.interface, supertype).is_some_and(|it| rules.is_inert_base(it))
            });
            if active.count() > self.bases.get(&symbol.id).map_or(0, Vec::len) {
                self.with_library_base.push(symbol.id);
            }
        }
    }

    pub fn has_subtypes(&self, class: SymbolId) -> bool {
        self.subtypes.contains_key(&class)
    }

    pub fn managed_classes(&self, graph: &Graph) -> Result<ManagedClasses> {
        let below_library = closure(self.with_library_base.clone(), &self.subtypes);
        let mut found = closure(self.watchful_bases(graph)?, &self.subtypes);
        found.extend(&below_library);
        let mut never_made = self.duck_classes.clone();
        never_made.retain(|class| !self.called.contains(class) && !self.has_subtypes(*class));
        Ok(ManagedClasses {
            made_elsewhere: closure(never_made, &self.bases),
            found,
            called: closure(below_library.into_iter().collect(), &self.bases),
        })
    }

    /// The base classes whose files have a means of keeping track of subclasses.
    fn watchful_bases(&self, graph: &Graph) -> Result<Vec<SymbolId>> {
        let mut has_hook = FxHashMap::default();
        let mut watchful = Vec::new();
        for &base in self.subtypes.keys() {
            let file = graph.file(base.file())?;
            let hooks = liveness(file.language).subclass_hooks();
            if hooks.is_empty() || graph.load_symbol(base)?.kind != Kind::Class {
                continue;
            }
            let is_watchful = match has_hook.get(&file.id) {
                Some(&known) => known,
                None => {
                    let text = read_indexed(graph.workspace, file)?;
                    hooks.iter().any(|hook| text.contains(hook))
                }
            };
            has_hook.insert(file.id, is_watchful);
            if is_watchful {
                watchful.push(base);
            }
        }
        Ok(watchful)
    }
}

/// Some classes, and all that `links` lead to from them.
fn closure(mut pending: Vec<SymbolId>, links: &Links) -> FxHashSet<SymbolId> {
    let mut reached = FxHashSet::default();
    while let Some(class) = pending.pop() {
        if reached.insert(class) {
            pending.extend(links.get(&class).into_iter().flatten());
        }
    }
    reached
}

/// The last name of a supertype that is not defined in its subtype's file.
fn written_name(interface: &Interface, mut id: ExprId) -> Option<&str> {
    for _ in 0..MAX_WRAPPERS {
        id = match interface.expr(id) {
            Expr::Global(name, _) | Expr::Member(_, name, _) => return Some(name),
            Expr::Alias(inner) | Expr::Type(inner, _) => *inner,
            Expr::FirstFound(choices) => *choices.last()?,
            _ => return None,
        };
    }
    None
}
