//! The worker threads, whose stacks hold the deepest file that the limits let through.

use std::{
    sync::{LazyLock, mpsc},
    thread,
};

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use sliver_model::Result;

/// What a thread needs to extract and resolve a file that is nested to the limit.
const STACK_BYTES: usize = 64 << 20;
/// One thread writes all that the workers produce, so more of them would only wait.
const MAX_WORKERS: usize = 12;
/// Results travel in bundles, since waking the consumer costs more than most files do.
const MAX_BUNDLE_ITEMS: usize = 16;
/// A short list is still cut into this many bundles, to keep every worker busy.
const MIN_BUNDLES: usize = 64;
const MAX_WAITING_BUNDLES: usize = 4;

static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let cores = thread::available_parallelism().map_or(2, usize::from);
    ThreadPoolBuilder::new()
        .num_threads(cores.min(MAX_WORKERS))
        .stack_size(STACK_BYTES)
        .build()
        .expect("worker threads start")
});

/// Runs `work` on a worker, where rayon's parallel iterators use the other workers.
pub fn in_parallel<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    POOL.install(work)
}

/// Maps `items` on the workers while this thread consumes the results, in no fixed order. Only a
/// few results wait at a time, and the consumer's first error stops the work.
pub fn pipeline<I: Sync, O: Send>(
    items: &[I],
    produce: impl Fn(&I) -> O + Sync,
    mut consume: impl FnMut(O) -> Result<()>,
) -> Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    let (sender, receiver) = mpsc::sync_channel(MAX_WAITING_BUNDLES);
    POOL.in_place_scope(|scope| {
        scope.spawn(|_| produce_bundles(items, &produce, sender));
        for bundle in receiver {
            for result in bundle {
                consume(result)?;
            }
        }
        Ok(())
    })
}

fn produce_bundles<I: Sync, O: Send>(
    items: &[I],
    produce: &(impl Fn(&I) -> O + Sync),
    sender: mpsc::SyncSender<Vec<O>>,
) {
    let size = (items.len() / MIN_BUNDLES).clamp(1, MAX_BUNDLE_ITEMS);
    let bundles = items.chunks(size).par_bridge();
    let sent = bundles.try_for_each(|bundle| sender.send(bundle.iter().map(produce).collect()));
    if sent.is_err() {
        tracing::debug!("the workers stop early, since their consumer has given up");
    }
}

/// Gives the system back what a large sync has freed, so that an idle server is small. Each worker
/// calls `drop_caches` first.
pub fn release_memory(drop_caches: fn()) {
    POOL.broadcast(|_| {
        drop_caches();
        mimalloc::collect(true);
    });
    mimalloc::collect(true);
    // SQLite allocates through the C library, and glibc keeps what is freed until it is asked.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

#[test]
fn an_error_of_the_consumer_ends_the_pipeline() {
    let items = vec![0; 10_000];
    let refuse = |_| Err(sliver_model::Error::Failed("full".to_owned()));
    let error = pipeline(&items, |&item| item, refuse).unwrap_err();
    assert_eq!(error.to_string(), "full");
}
