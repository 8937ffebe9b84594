//! Searches of an index that the files have moved on from.

use std::{fs, sync::Arc};

use sliver_graph::Graph;
use sliver_indexer::{Indexer, Refresh};
use sliver_retrieval::{PathFilter, Retriever};

#[test]
fn a_file_that_changes_during_a_text_search_is_skipped_and_named() {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| fs::write(folder.path().join(path), text).unwrap();
    write("server.ts", "export const state = 'listening';\n");
    write("output.txt", "listening\n");
    let mut indexer = Indexer::open(folder.path(), false, Arc::default()).unwrap();
    indexer.refresh(Refresh::Swept, |_| Ok(())).unwrap();
    write("output.txt", "listening\nstill listening\n");

    let graph = Graph::new(indexer.pinned().unwrap(), indexer.workspace());
    let searched = Retriever::new(&graph)
        .search_text("listening", &PathFilter::default())
        .unwrap()
        .hits;
    let hits: Vec<_> = searched.found.iter().map(|hit| hit.text.as_str()).collect();
    assert_eq!(hits, ["export const state = 'listening';"]);
    let skipped: Vec<_> = searched.skipped.iter().map(|path| path.as_str()).collect();
    assert_eq!(skipped, ["output.txt"]);
}
