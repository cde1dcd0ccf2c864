//! The threads that code is read on.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};
use schema_lsp_core::stack;

fn builder() -> ThreadPoolBuilder {
    ThreadPoolBuilder::new().stack_size(stack::BYTES)
}

/// Gives this thread helpers of its own for good. An edit is mostly too little work to share, and handing all of it to
/// another thread and back would only add to its time.
pub fn enlist_helpers() {
    if rayon::current_thread_index().is_none() {
        std::mem::forget(builder().use_current_thread().build());
    }
}

pub fn in_parallel<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    static SHARED: LazyLock<ThreadPool> =
        LazyLock::new(|| builder().build().expect("the system has room for a few threads"));
    if rayon::current_thread_index().is_some() { work() } else { SHARED.install(work) }
}
