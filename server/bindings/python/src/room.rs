//! Stack for Pydantic and `json`, which recurse in native code and overflow a small stack without a check.

use std::thread;

use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// Pydantic was measured to take up to half of this for a level, and all of it with a wrap validator.
const BYTES_PER_LEVEL: usize = 10 << 10;
const BASE_BYTES: usize = 32 << 10;
/// Where Pydantic stops. `json` goes deeper, in far smaller frames.
const MOST_LEVELS: usize = 200;
const LARGE_STACK_BYTES: usize = 16 << 20;

/// Calls `work(text)`, which reads JSON, or else `work()`, which follows a value of unknown depth.
///
/// If the stack could be too small, it runs on a thread of its own: the core switches stacks, but Python 3.14 checks
/// that it is on its thread's.
#[pyfunction]
#[pyo3(signature = (work, text = None))]
pub fn with_room<'py>(work: Bound<'py, PyAny>, text: Option<Bound<'py, PyAny>>) -> PyResult<Py<PyAny>> {
    let py = work.py();
    let levels_left = stacker::remaining_stack().unwrap_or(0).saturating_sub(BASE_BYTES) / BYTES_PER_LEVEL;
    let has_room = |text: &Bound<'py, PyAny>| {
        let bytes = text.extract::<&[u8]>().ok().or_else(|| text.extract::<&str>().ok().map(str::as_bytes));
        bytes.is_some_and(|bytes| depth(bytes) <= levels_left)
    };
    if levels_left >= MOST_LEVELS || text.as_ref().is_some_and(has_room) {
        return text.map_or_else(|| work.call0(), |text| work.call1((text,))).map(Bound::unbind);
    }
    let context = py.import("contextvars")?.call_method0("copy_context")?.unbind();
    let arguments = PyTuple::new(py, Vec::from_iter([work].into_iter().chain(text)))?.unbind();
    let run = move || Python::attach(move |py| context.call_method1(py, "run", arguments));
    let running = thread::Builder::new().stack_size(LARGE_STACK_BYTES).spawn(run)?;
    py.detach(|| running.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn depth(json: &[u8]) -> usize {
    let (mut level, mut deepest, mut in_string) = (0_usize, 0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b'{' | b'[' if !in_string => {
                level += 1;
                deepest = deepest.max(level);
            }
            b'}' | b']' if !in_string => level = level.saturating_sub(1),
            _ => {}
        }
    }
    deepest
}
