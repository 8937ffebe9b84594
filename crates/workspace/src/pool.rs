//! The worker threads. Their stacks are large enough for the deepest file that the limits let through.

use std::sync::{LazyLock, mpsc};

use rayon::{ThreadPool, prelude::*};
use sliver_model::Result;

/// What a thread needs to extract and resolve a file that is nested to the limit.
const STACK_BYTES: usize = 64 << 20;

static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let threads = std::thread::available_parallelism()
        .map_or(2, usize::from)
        .min(12);
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES)
        .build()
        .expect("worker threads start")
});

/// Runs `work` on a worker, where rayon's parallel iterators use the other workers.
pub fn in_parallel<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    POOL.install(work)
}

/// Maps `items` on the workers while this thread consumes the results, of which only a few wait at a time.
pub fn pipeline<I: Sync, O: Send>(
    items: &[I],
    produce: impl Fn(&I) -> O + Sync,
    consume: impl FnMut(O) -> Result<()>,
) -> Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    // Results travel in bundles, since waking the consumer costs more than most files do.
    let (bundle, (sender, receiver)) = (
        (items.len() / 64).clamp(1, 16),
        mpsc::sync_channel::<Vec<O>>(4),
    );
    POOL.in_place_scope(|scope| {
        // A send fails once the consumer has given up, which stops the rest.
        scope.spawn(|_| {
            _ = items
                .chunks(bundle)
                .par_bridge()
                .try_for_each_with(sender, |sender, items| {
                    sender.send(items.iter().map(&produce).collect()).ok()
                })
        });
        receiver.into_iter().flatten().try_for_each(consume)
    })
}

/// Gives the system back what a large sync has freed, so that an idle server is small.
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
