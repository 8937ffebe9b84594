//! Keeps a call from being bound to one of several overloads, which names alone cannot tell apart.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{Expr, ExprId, Kind, Name, Space, UNKNOWN, without_ordinal};

use crate::Builder;

/// A call's callee, with the name that is written for it.
pub struct Called<'t> {
    pub name: &'t str,
    /// Its own expression for what the name was looked up as.
    pub callee: ExprId,
}

/// Leaves the calls of overloaded names unknown, and so possible for each overload.
pub fn unbind_overloads(out: &mut Builder, calls: &[Called]) {
    let mut groups = FxHashMap::<_, Vec<_>>::default();
    for id in out.interface.def_ids() {
        let def = out.interface.def(id);
        if def.kind.is_callable() {
            let key = (
                Name::from(without_ordinal(&def.qualified)),
                def.is_declaration,
            );
            groups.entry(key).or_default().push(id);
        }
    }
    let mut overloaded = FxHashSet::default();
    for overloads in groups.into_values().filter(|group| group.len() > 1) {
        for id in overloads {
            // Other files must not take the first of them either.
            out.def(id).is_member = false;
            // A constructor is called by the name of its class.
            if out.def(id).kind != Kind::Constructor {
                overloaded.insert(out.def(id).name.clone());
            }
        }
    }
    for call in calls.iter().filter(|call| overloaded.contains(call.name)) {
        out.set(
            call.callee,
            Expr::Member(UNKNOWN, call.name.into(), Space::VALUE),
        );
    }
}
