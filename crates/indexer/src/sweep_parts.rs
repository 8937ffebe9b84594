//! Cuts a sweep of a large tree into parts, so that calls can be answered between them.

use std::{collections::BTreeMap, path::Path};

use sliver_model::paths;
use sliver_store::Catalog;
use sliver_workspace::Touched;

/// The parts cover all that is indexed and all that is on disk. Each has about `size` indexed files.
pub fn sweep_parts(catalog: &Catalog, root: &Path, size: usize) -> Vec<Touched> {
    let mut parts = vec![Touched::new()];
    let mut files_in_last = 0;
    let mut pending = vec![(String::new(), catalog.iter().count())];
    while let Some((path, files)) = pending.pop() {
        if files > size
            && let Some(children) = children(catalog, root, &path)
        {
            pending.extend(children);
            continue;
        }
        if files_in_last >= size {
            parts.push(Touched::new());
            files_in_last = 0;
        }
        files_in_last += files;
        parts.last_mut().expect("there is a part").insert(path);
    }
    parts
}

/// What lies directly in a folder, each with the number of indexed files at or under it. A folder
/// that cannot be listed stays whole, and the walk reports it.
fn children(catalog: &Catalog, root: &Path, folder: &str) -> Option<BTreeMap<String, usize>> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for file in catalog.under(folder) {
        let inside = paths::below(&file.path, folder)?;
        *counts.entry(inside.split('/').next()?).or_default() += 1;
    }
    let mut children = BTreeMap::new();
    for entry in root.join(folder).read_dir().ok()? {
        let name = entry.ok()?.file_name();
        children.insert(paths::child(folder, &name.to_string_lossy()), 0);
    }
    for (name, count) in counts {
        children.insert(paths::child(folder, name), count);
    }
    Some(children)
}

#[test]
fn the_parts_cover_what_is_new_and_what_is_gone() {
    use std::{fs, sync::Arc};

    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    for path in ["src/a/1.txt", "src/a/2.txt", "src/b/1.txt", "src/gone.txt"] {
        fs::create_dir_all(root.join(paths::parent(path))).unwrap();
        fs::write(root.join(path), "").unwrap();
    }
    let mut indexer = crate::Indexer::open(root, false, Arc::default()).unwrap();
    indexer.refresh(crate::Refresh::Swept, |_| Ok(())).unwrap();
    fs::rename(root.join("src/gone.txt"), root.join("src/new.txt")).unwrap();

    let parts = sweep_parts(indexer.pinned().unwrap().catalog(), root, 2);
    let parts: Vec<_> = parts.iter().map(Vec::from_iter).collect();
    assert_eq!(parts[0], ["src/b", "src/gone.txt", "src/new.txt"]);
    assert_eq!(parts[1], ["src/a"]);
}
