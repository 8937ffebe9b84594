//! The worker threads. Their stacks are large enough for the deepest file that the limits let through.

use std::sync::{LazyLock, mpsc};

use rayon::{ThreadPool, prelude::*};
use sliver_model::Result;

static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let threads = std::thread::available_parallelism().map_or(2, usize::from).min(12);
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(sliver_syntax::STACK_BYTES)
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
    let (sender, receiver) = mpsc::sync_channel(32);
    POOL.in_place_scope(|scope| {
        // A send fails once the consumer has given up, which stops the rest.
        scope.spawn(|_| {
            _ = items.iter().par_bridge().try_for_each_with(sender, |sender, item| sender.send(produce(item)).ok())
        });
        receiver.into_iter().try_for_each(consume)
    })
}
