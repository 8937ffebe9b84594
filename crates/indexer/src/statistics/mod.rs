//! Statistics over the graph of files: PageRank and communities. These alone may lag behind the
//! working tree.

mod communities;
mod page_rank;

use sliver_model::Result;
use sliver_store::{File, IndexCounter, Store};

use self::{communities::communities, page_rank::page_rank};

/// The statistics are computed again once one file in this many has changed.
const FILES_PER_CHANGE: usize = 20;

/// Its nodes are the indexes of file ids.
struct FileGraph {
    node_count: usize,
    links: Vec<Link>,
}

struct Link {
    from: usize,
    to: usize,
    weight: f32,
}

/// Computes the statistics again if enough has changed. The caller holds the index's lock.
pub fn update(store: &mut Store) -> Result<()> {
    let changes = store.count(IndexCounter::Changes)?;
    let unseen = (changes - store.count(IndexCounter::ChangesWhenRanked)?) as usize;
    if unseen == 0 || unseen < store.catalog().id_limit() / FILES_PER_CHANGE {
        return Ok(());
    }
    let graph = load_graph(store)?;
    let all = store.catalog().under("");
    let code = all.filter(|file| !file.language.is_text());
    let mut files: Vec<File> = code.cloned().collect();

    let ranks = page_rank(&graph, &files);
    // By rank alone, a community would be named after some small helper that everything uses.
    let importance = |file: &File| ranks[file.id.index()].sqrt() * file.bytes as f32;
    files.sort_by(|a, b| importance(b).total_cmp(&importance(a)));
    let communities = communities(&graph, &files);

    store.begin_write()?;
    for file in &files {
        let node = file.id.index();
        store.set_statistics(file.id, ranks[node], communities[node])?;
    }
    store.set_count(IndexCounter::ChangesWhenRanked, changes)?;
    tracing::debug!(files = files.len(), "computed ranks and communities");
    store.commit()
}

fn load_graph(store: &Store) -> Result<FileGraph> {
    let links = store.links()?.into_iter().map(|link| Link {
        from: link.from.index(),
        to: link.to.index(),
        // A thousand uses of one file are not a thousand times the evidence of one.
        weight: (link.edges as f32).sqrt(),
    });
    Ok(FileGraph {
        node_count: store.catalog().id_limit(),
        links: links.collect(),
    })
}
