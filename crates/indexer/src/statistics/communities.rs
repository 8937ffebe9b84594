//! Communities of files, by the first phase of the Louvain method: each file moves to the
//! neighbouring community that raises modularity most.

use rustc_hash::FxHashMap;
use sliver_model::FileId;
use sliver_store::File;

use super::FileGraph;

/// Few files still move after this many.
const ROUNDS: usize = 6;

#[derive(Clone)]
struct Neighbour {
    node: usize,
    weight: f32,
}

struct Partition {
    neighbours: Vec<Vec<Neighbour>>,
    /// The weight of each node's links.
    degrees: Vec<f32>,
    total_degree: f32,
    /// Each node's community.
    communities: Vec<usize>,
    /// The sum of the degrees in each community.
    community_degrees: Vec<f32>,
}

/// For each node that has links, the file that its community is named after: the first of its
/// members in `files`, which has the most important first.
pub fn communities(graph: &FileGraph, files: &[File]) -> Vec<Option<FileId>> {
    let mut partition = Partition::of_single_nodes(graph);
    for _ in 0..ROUNDS {
        for file in files.iter().rev() {
            partition.move_to_best_community(file.id.index());
        }
    }
    let mut names = vec![None; graph.node_count];
    for file in files {
        let node = file.id.index();
        if partition.degrees[node] > 0.0 {
            names[partition.communities[node]].get_or_insert(file.id);
        }
    }
    let communities = partition.communities.into_iter();
    communities.map(|community| names[community]).collect()
}

impl Partition {
    fn of_single_nodes(graph: &FileGraph) -> Self {
        let mut neighbours = vec![Vec::new(); graph.node_count];
        let mut degrees = vec![0.0; graph.node_count];
        for link in &graph.links {
            let weight = link.weight;
            for (end, node) in [(link.from, link.to), (link.to, link.from)] {
                neighbours[end].push(Neighbour { node, weight });
                degrees[end] += weight;
            }
        }
        Self {
            neighbours,
            total_degree: degrees.iter().sum(),
            communities: (0..graph.node_count).collect(),
            community_degrees: degrees.clone(),
            degrees,
        }
    }

    fn move_to_best_community(&mut self, node: usize) {
        let degree = self.degrees[node];
        self.community_degrees[self.communities[node]] -= degree;

        let mut weights: FxHashMap<usize, f32> = FxHashMap::default();
        for neighbour in &self.neighbours[node] {
            *weights.entry(self.communities[neighbour.node]).or_default() += neighbour.weight;
        }
        let mut best = self.communities[node];
        let mut best_gain = f32::NEG_INFINITY;
        for (community, weight) in weights {
            let expected = degree * self.community_degrees[community] / self.total_degree;
            let gain = weight - expected;
            // A tie goes to the higher number, so that the map's order does not matter.
            if gain > best_gain || gain == best_gain && community > best {
                best = community;
                best_gain = gain;
            }
        }

        self.communities[node] = best;
        self.community_degrees[best] += degree;
    }
}
