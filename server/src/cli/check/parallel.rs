//! Works on many things at once, and hands over the results in their order.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rayon::iter::{ParallelBridge, ParallelIterator};

use schema_lsp_core::stack;

/// A thread that replaces a file waits for the disk, and another can use its core meanwhile.
const WRITERS_PER_CORE: usize = 2;

pub fn in_order<T: Sync, R: Send>(
    items: &[T],
    writes_files: bool,
    work: impl Fn(&T) -> R + Sync,
    mut accept: impl FnMut(R) + Send,
) -> Result<(), String> {
    if items.len() <= 1 {
        items.iter().map(work).for_each(&mut accept);
        return Ok(());
    }
    let pool = pool_of(items.len(), if writes_files { WRITERS_PER_CORE } else { 1 })?;
    let queue = Mutex::new((0, BTreeMap::new(), accept));
    pool.install(|| {
        items.iter().enumerate().par_bridge().for_each(|(index, item)| {
            let result = work(item);
            let Ok(mut queue) = queue.lock() else { return };
            let (next, waiting, accept) = &mut *queue;
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(next) {
                accept(result);
                *next += 1;
            }
        });
    });
    Ok(())
}

pub fn pool(items: usize) -> Result<rayon::ThreadPool, String> {
    pool_of(items, 1)
}

fn pool_of(items: usize, threads_per_core: usize) -> Result<rayon::ThreadPool, String> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let builder = rayon::ThreadPoolBuilder::new().num_threads(items.clamp(1, cores * threads_per_core));
    builder.stack_size(stack::BYTES).build().map_err(|error| format!("cannot start threads: {error}"))
}
