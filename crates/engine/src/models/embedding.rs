//! One pass over a root's passages, which embeds those that have no vector, a batch at a time.

use std::{
    fs::{File, TryLockError},
    path::{Path, PathBuf},
};

use sliver_indexer::Refresh;
use sliver_model::{Error, Result, now};
use sliver_retrieval::Retriever;
use sliver_store::{Coverage, ModelStore};
use sliver_tools::{Snapshot, counted};

use super::{Embedder, EmbeddingSettings, check_policy, count_reason, settings, with_store};
use crate::root::Root;

/// Listing passages locks the index, so it is done a few files at a time, with calls in between.
const FILES_PER_STEP: usize = 100;
/// The places that are fetched at once, as a number of batches. Each fetch costs a sync.
const BATCHES_PER_STEP: u32 = 4;

pub struct Pass<'a> {
    embedder: &'a Embedder,
    store_path: PathBuf,
    /// The files before this one are done.
    position: String,
    /// Two processes on one root would pay twice for each passage.
    _lock: File,
}

/// What is to be done next.
pub enum Step {
    /// More files have to be listed first.
    Listing,
    Embed(Vec<Passage>),
    Finished,
}

pub struct Passage {
    hash: i64,
    text: String,
}

/// The `embed` command. Gives its last line.
pub fn embed_now(
    root: &Root,
    reason: Option<&str>,
    progress: &mut dyn FnMut(Coverage),
) -> Result<String> {
    let embedder = root.embedder();
    let embedder = embedder.ok_or_else(settings::missing::<EmbeddingSettings>)?;
    check_policy(root, reason)?;
    count_reason(root, reason)?;
    let Some(mut pass) = Pass::begin(embedder, root.models_path())? else {
        return Err(Error::Failed(
            "another process is embedding this repository; cs_index_status shows how far it is"
                .to_owned(),
        ));
    };
    let coverage = || with_store(root.models_path(), |store| store.coverage(&embedder.model));
    let mut sent = 0;
    loop {
        match pass.next_step(root, reason)? {
            Step::Listing => {}
            Step::Embed(passages) => {
                progress(coverage()?);
                pass.embed(&passages)?;
                sent += passages.len();
            }
            Step::Finished => break,
        }
    }
    let model = &embedder.model;
    let refused = with_store(root.models_path(), |store| store.refused_count(model))?;
    let Coverage { places, done } = coverage()?;
    Ok(format!(
        "Sent {} to {}. {} of {places} have a vector.",
        counted(sent, "passage"),
        embedder.client.description(),
        done - refused
    ))
}

impl<'a> Pass<'a> {
    /// `None` if another process is at it.
    pub fn begin(embedder: &'a Embedder, store_path: &Path) -> Result<Option<Self>> {
        let lock_path = store_path.with_extension("lock");
        let failed = |error| Error::file(&lock_path, error);
        let lock = File::create(&lock_path).map_err(failed)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(failed(error)),
        }
        Ok(Some(Self {
            embedder,
            store_path: store_path.to_owned(),
            position: String::new(),
            _lock: lock,
        }))
    }

    /// The policy and the filters are read again for each step, so a change to them holds at once.
    pub fn next_step(&mut self, root: &Root, reason: Option<&str>) -> Result<Step> {
        check_policy(root, reason)?;
        let config = root.config()?;
        with_store(root.models_path(), |store| {
            root.with_snapshot(Refresh::Changed, &config, |snapshot| {
                self.find_step(snapshot, store)
            })
        })
    }

    pub fn embed(&self, passages: &[Passage]) -> Result<()> {
        let model = &self.embedder.model;
        for batch in passages.chunks(self.embedder.settings.batch_size() as usize) {
            let texts: Vec<_> = batch.iter().map(|passage| passage.text.as_str()).collect();
            let vectors = self.embedder.embed_passages(&texts)?;
            with_store(&self.store_path, |store| {
                store.transaction(|| {
                    for (passage, vector) in batch.iter().zip(&vectors) {
                        if let Some(vector) = vector {
                            store.check_dimensions(model, vector)?;
                        }
                        store.put_vector(model, passage.hash, vector.as_deref())?;
                    }
                    Ok(())
                })
            })?;
        }
        Ok(())
    }

    fn find_step(&mut self, snapshot: &Snapshot, store: &ModelStore) -> Result<Step> {
        let retriever = Retriever::new(&snapshot.graph);
        if retriever.update_places(store, FILES_PER_STEP)? > 0 {
            return Ok(Step::Listing);
        }
        let model = &self.embedder.model;
        let limit = self
            .embedder
            .settings
            .batch_size()
            .saturating_mul(BATCHES_PER_STEP);
        let places = store.places_to_embed(model, &self.position, limit)?;
        let Some(last) = places.last() else {
            store.prune_vectors(model, now())?;
            return Ok(Step::Finished);
        };
        let mut passages: Vec<Passage> = Vec::new();
        for place in &places {
            let Some(text) = retriever.text_of_place(place)? else {
                // Another build listed it, and cuts files differently.
                store.remove_places(&place.path)?;
                return Ok(Step::Listing);
            };
            if passages.iter().all(|passage| passage.hash != place.hash) {
                let hash = place.hash;
                passages.push(Passage { hash, text });
            }
        }
        self.position.clone_from(&last.path);
        Ok(Step::Embed(passages))
    }
}
