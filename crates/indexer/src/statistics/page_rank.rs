//! PageRank: a file matters if files that matter use it.

use sliver_model::Role;
use sliver_store::File;

use super::FileGraph;

const DAMPING: f32 = 0.85;
const ITERATIONS: usize = 20;
/// What a test or an example has to give, where a source file has 1.
const MINOR_FILE_SHARE: f32 = 0.2;

/// The rank of each node, scaled so that the mean over `files` is 1.
pub fn page_rank(graph: &FileGraph, files: &[File]) -> Vec<f32> {
    let mut shares = vec![0.0; graph.node_count];
    for file in files {
        shares[file.id.index()] = match file.role {
            Role::Source => 1.0,
            _ => MINOR_FILE_SHARE,
        };
    }
    let mut outgoing = vec![0.0; graph.node_count];
    for link in &graph.links {
        outgoing[link.from] += link.weight;
    }

    let mut ranks = shares.clone();
    for _ in 0..ITERATIONS {
        let mut next: Vec<f32> = shares.iter().map(|share| share * (1.0 - DAMPING)).collect();
        for link in &graph.links {
            next[link.to] += DAMPING * ranks[link.from] * link.weight / outgoing[link.from];
        }
        ranks = next;
    }

    let scale = files.len() as f32 / ranks.iter().sum::<f32>().max(f32::EPSILON);
    ranks.into_iter().map(|rank| rank * scale).collect()
}
