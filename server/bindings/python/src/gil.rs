//! Runs the core on a Python string, and lets other threads run meanwhile.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyString;
use schema_lsp_core::host::Failure;

use crate::failure::{LONE_SURROGATE, exception, not_json};

/// Beside a busy thread, taking the GIL back costs up to 5 ms, which is far more than a short text takes.
const LARGE_BYTES: usize = 16 << 10;

/// The calls that are running without the GIL.
static CALLS: AtomicUsize = AtomicUsize::new(0);

pub fn released<R: Send>(
    text: &Bound<'_, PyString>,
    work: impl FnOnce(&str) -> Result<R, Failure> + Send,
) -> PyResult<R> {
    let (py, text) = (text.py(), utf8(text)?);
    let call = Call::start();
    py.detach(move || {
        let _call = call;
        work(text)
    })
    .map_err(|failure| exception(py, failure))
}

pub fn released_if_large<R: Send>(
    text: &Bound<'_, PyString>,
    work: impl FnOnce(&str) -> Result<R, Failure> + Send,
) -> PyResult<R> {
    match utf8(text)? {
        short if short.len() < LARGE_BYTES => work(short).map_err(|failure| exception(text.py(), failure)),
        _ => released(text, work),
    }
}

fn utf8<'a>(text: &'a Bound<'_, PyString>) -> PyResult<&'a str> {
    text.to_str().map_err(|_| not_json(text.py(), Vec::new(), LONE_SURROGATE.to_owned()))
}

struct Call;

impl Call {
    fn start() -> Self {
        CALLS.fetch_add(1, SeqCst);
        Self
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        CALLS.fetch_sub(1, SeqCst);
    }
}

/// Before a fork: a lock that a running call holds would stay held in the child. This keeps the GIL, so that
/// no new call starts.
#[pyfunction]
pub fn wait_for_calls() {
    while CALLS.load(SeqCst) > 0 {
        std::thread::sleep(Duration::from_micros(100));
    }
}

/// In the child of a fork, which has none of the other threads.
#[pyfunction]
pub fn forget_calls() {
    CALLS.store(0, SeqCst);
}
