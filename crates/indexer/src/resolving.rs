//! Resolves the dirty files on the workers, and stores what becomes of their sites.

use sliver_model::{Error, FileId, Resolution, Result};
use sliver_resolve::{Modules, Unit, unresolved_after_fault};
use sliver_store::Store;
use sliver_workspace::pipeline;

use crate::{
    Phase, Progress,
    recent_units::RecentUnits,
    scip,
    sync::LARGE_SYNC,
    wiring,
    world::{StoredWorld, decode_unit},
};

/// Loaded facts are kept for one batch, which bounds memory however large the repository is.
const FILES_PER_BATCH: usize = 600;

/// A parameter, so that a test can supply one that fails.
type Resolver = fn(&StoredWorld, &Modules, &Unit) -> Resolution;

struct Resolved {
    file: FileId,
    resolution: Resolution,
    /// How the resolver failed on it, if it did.
    fault: Option<String>,
}

/// Runs inside the caller's transaction, committing between batches. Gives the number of files.
pub fn resolve_dirty(
    store: &mut Store,
    progress: &Progress,
    recent: Option<&RecentUnits>,
) -> Result<usize> {
    let dirty = store.dirty_files()?;
    let recent = recent.filter(|_| dirty.len() <= LARGE_SYNC);
    progress.start(Phase::Linking, dirty.len());
    for (index, batch) in dirty.chunks(FILES_PER_BATCH).enumerate() {
        if index > 0 {
            store.commit()?;
            store.begin_write()?;
        }
        resolve_batch(store, batch, progress, recent, resolve)?;
    }
    wiring::join_pending(store)?;
    Ok(dirty.len())
}

fn resolve(world: &StoredWorld, modules: &Modules, unit: &Unit) -> Resolution {
    sliver_resolve::resolve(world, modules, unit)
}

fn resolve_batch(
    store: &mut Store,
    batch: &[FileId],
    progress: &Progress,
    recent: Option<&RecentUnits>,
    resolver: Resolver,
) -> Result<()> {
    let catalog = store.catalog().clone();
    let modules = sliver_languages::modules(store.manifests()?, move |path| {
        catalog.readable(&catalog.real_path(path)).is_some()
    });
    let world = StoredWorld::new(store, recent);
    let save = |resolved: Result<Resolved>| {
        let resolved = resolved?;
        progress.advance();
        let mut store = world.store();
        store.put_resolution(resolved.file, &resolved.resolution)?;
        store.set_fault(resolved.file, resolved.fault.as_deref())
    };
    pipeline(
        batch,
        |&file| resolve_file(&world, &modules, file, resolver),
        save,
    )?;
    world.finish()
}

fn resolve_file(
    world: &StoredWorld,
    modules: &Modules,
    id: FileId,
    resolver: Resolver,
) -> Result<Resolved> {
    let Some(file) = world.catalog().get(id) else {
        let message = format!("file {} is to be resolved, but is not indexed", id.0);
        return Err(Error::Unexpected(message));
    };
    let stored = world.store().facts(id)?;
    let unit = decode_unit(file, &stored)?;
    // A panic costs this file its edges, and nothing else.
    let mut resolved = match Error::catch(|| Ok(resolver(world, modules, &unit))) {
        Ok(resolution) => Resolved {
            file: id,
            resolution,
            fault: None,
        },
        Err(error) => {
            tracing::warn!(path = %file.path, %error, "a file could not be resolved");
            Resolved {
                file: id,
                resolution: unresolved_after_fault(&unit),
                fault: Some(format!("not resolved: {error}")),
            }
        }
    };
    let imported = world.store().scip(id)?;
    if let Some(document) = imported
        && document.hash == file.hash
    {
        scip::overlay(&document, &unit, world, &mut resolved.resolution);
    }
    Ok(resolved)
}

#[cfg(test)]
mod tests {
    use std::{fs, sync::Arc};

    use sliver_model::{Reason, Unresolved};

    use super::*;
    use crate::{Indexer, Refresh};

    #[test]
    fn a_panic_marks_its_file_and_leaves_its_sites_unknown_until_it_is_resolved() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.py"), "def save(): ...\nsave()\n").unwrap();
        let mut indexer = Indexer::open(folder.path(), false, Arc::default()).unwrap();
        let fail_then_recover = |store: &mut Store| {
            let file = store.catalog().by_path("a.py").unwrap().id;
            let problem = |store: &Store| store.catalog().get(file).unwrap().problem.clone();
            let progress = Progress::default();

            resolve_batch(store, &[file], &progress, None, |_, _, _| {
                panic!("on purpose")
            })?;
            assert!(problem(store).unwrap().contains("on purpose"));
            let sites = store.unresolved_named("save")?;
            assert_eq!(sites[0].outcome, Unresolved::Unknown(Reason::Fault));

            resolve_batch(store, &[file], &progress, None, resolve)?;
            assert_eq!(problem(store), None);
            assert_eq!(store.unresolved_named("save")?, []);
            assert_eq!(store.edges_in(file)?.len(), 1);
            Ok(())
        };
        indexer.refresh(Refresh::Swept, fail_then_recover).unwrap();
    }
}
