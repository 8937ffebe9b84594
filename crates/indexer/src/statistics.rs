//! Whole-graph statistics over files: PageRank and communities. These alone may lag behind the working tree.

use rustc_hash::FxHashMap;
use sliver_model::{FileId, Result, paths};
use sliver_store::{File, Store};

const DAMPING: f32 = 0.85;
const RANKED_AT: &str = "changes when ranked";

/// Computes the statistics again once a twentieth of the files have changed. The caller holds the index's lock.
pub fn update(store: &mut Store) -> Result<()> {
    let unseen = store.counter("changes")? - store.counter(RANKED_AT)?;
    let size = store.catalog().id_limit();
    if unseen == 0 || (unseen as usize) < size / 20 {
        return Ok(());
    }
    // A thousand uses of one file are not a thousand times the evidence of one.
    let links: Vec<_> = store
        .file_links()?
        .into_iter()
        .map(|(from, to, count)| (from.index(), to.index(), (count as f32).sqrt()))
        .collect();
    let mut order: Vec<_> = store
        .catalog()
        .under("")
        .filter(|file| file.language != sliver_model::Language::Text)
        .cloned()
        .collect();
    let ranks = page_rank(&order, &links, size);
    // By rank alone, a community would be named after some small helper that everything uses.
    let standing = |file: &File| ranks[file.id.index()].sqrt() * file.bytes as f32;
    order.sort_by(|a, b| standing(b).total_cmp(&standing(a)));
    let communities = communities(&order, &links, size);
    store.begin_write()?;
    for file in order {
        store.put_file(File {
            rank: ranks[file.id.index()],
            community: communities[file.id.index()],
            ..file
        })?;
    }
    store.add_to_counter(RANKED_AT, unseen)?;
    store.commit()
}

fn page_rank(files: &[File], links: &[(usize, usize, f32)], size: usize) -> Vec<f32> {
    let (mut start, mut outgoing) = (vec![0.0; size], vec![0.0; size]);
    files.iter().for_each(|file| {
        start[file.id.index()] = if paths::role(&file.path) == paths::Role::Source {
            1.0
        } else {
            0.2
        }
    });
    links
        .iter()
        .for_each(|&(from, _, weight)| outgoing[from] += weight);
    let mut ranks = start.clone();
    for _ in 0..20 {
        let mut next: Vec<f32> = start.iter().map(|share| share * (1.0 - DAMPING)).collect();
        links.iter().for_each(|&(from, to, weight)| {
            next[to] += DAMPING * ranks[from] * weight / outgoing[from]
        });
        ranks = next;
    }
    let scale = files.len() as f32 / ranks.iter().sum::<f32>().max(f32::EPSILON);
    ranks.into_iter().map(|rank| rank * scale).collect()
}

/// Moves each file to the neighbouring community that raises modularity most, which is the first phase of Louvain.
/// Each community is then named by its weightiest file; `files` is in that order.
fn communities(files: &[File], links: &[(usize, usize, f32)], size: usize) -> Vec<Option<FileId>> {
    let mut neighbours = vec![Vec::new(); size];
    for &(from, to, weight) in links {
        neighbours[from].push((to, weight));
        neighbours[to].push((from, weight));
    }
    let degrees: Vec<f32> = neighbours
        .iter()
        .map(|linked| linked.iter().map(|(_, weight)| weight).sum())
        .collect();
    let (mut labels, mut totals, whole): (Vec<_>, _, f32) =
        ((0..size).collect(), degrees.clone(), degrees.iter().sum());
    let mut pull = FxHashMap::<usize, f32>::default();
    for file in (0..6)
        .flat_map(|_| files.iter().rev())
        .map(|file| file.id.index())
    {
        totals[labels[file]] -= degrees[file];
        neighbours[file]
            .iter()
            .for_each(|&(other, weight)| *pull.entry(labels[other]).or_default() += weight);
        let gains = pull
            .drain()
            .map(|(label, weight)| (weight - degrees[file] * totals[label] / whole, label));
        labels[file] = gains
            .max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
            .map_or(labels[file], |(_, label)| label);
        totals[labels[file]] += degrees[file];
    }
    let mut names = vec![None; size];
    files
        .iter()
        .rev()
        .filter(|file| degrees[file.id.index()] > 0.0)
        .for_each(|file| names[labels[file.id.index()]] = Some(file.id));
    labels.into_iter().map(|label| names[label]).collect()
}
