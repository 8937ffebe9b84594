//! The places where variables change, since the first value of such a one says little.

use rustc_hash::FxHashMap;

use crate::Node;

#[derive(Default)]
pub struct Reassignments {
    /// For each name, the bytes at which it is assigned to, in order.
    places: FxHashMap<Box<str>, Vec<u32>>,
}

impl Reassignments {
    /// `is_assigned` says whether a node is a name that is assigned to.
    pub fn under(root: Node, is_assigned: impl Fn(Node) -> bool) -> Self {
        let mut found = Self::default();
        for name in root.descendants().filter(|&node| is_assigned(node)) {
            let places = found.places.entry(name.text().into()).or_default();
            places.push(name.start());
        }
        found
    }

    /// Whether anything of this name is assigned to inside `scope`.
    pub fn has(&self, name: &str, scope: Node) -> bool {
        let Some(places) = self.places.get(name) else {
            return false;
        };
        let first = places.partition_point(|&place| place < scope.start());
        places.get(first).is_some_and(|&place| place < scope.end())
    }
}
