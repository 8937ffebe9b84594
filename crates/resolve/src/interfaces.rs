//! A file's interfaces by their methods, so that a type is checked against few of them.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{DefId, Kind, Name};

use crate::Unit;

#[derive(Default)]
pub struct Interfaces {
    by_method: FxHashMap<Name, Vec<DefId>>,
    /// Each interface is listed once, under that of its methods which the fewest others share.
    by_rarest_method: FxHashMap<Name, Vec<DefId>>,
}

impl Interfaces {
    pub fn of(unit: &Unit) -> Self {
        let mut index = Self::default();
        let top_level = unit.children(None);
        let interfaces: Vec<_> = top_level
            .filter(|def| def.get().kind == Kind::Interface)
            .collect();
        for interface in &interfaces {
            for method in unit.children(Some(interface.id)) {
                let declarers = index
                    .by_method
                    .entry(method.get().name.clone())
                    .or_default();
                if declarers.last() != Some(&interface.id) {
                    declarers.push(interface.id);
                }
            }
        }
        for interface in &interfaces {
            let methods = unit.children(Some(interface.id)).map(|method| method.get());
            let rarest = methods
                .filter(|method| method.is_member)
                .min_by_key(|method| index.declaring(&method.name).len());
            if let Some(rarest) = rarest {
                let listed = index
                    .by_rarest_method
                    .entry(rarest.name.clone())
                    .or_default();
                listed.push(interface.id);
            }
        }
        index
    }

    pub fn declaring(&self, method: &str) -> &[DefId] {
        self.by_method.get(method).map_or(&[], Vec::as_slice)
    }

    /// Those that a type with only these members may implement, in several lists.
    pub fn within_reach_of(&self, members: &FxHashSet<&str>) -> Vec<&[DefId]> {
        let mut found = Vec::new();
        for &member in members {
            found.extend(self.by_rarest_method.get(member).map(Vec::as_slice));
        }
        found
    }
}
