//! `schema_lsp._native`: the core's `host` module for Python. JSON crosses as text, and `_native.pyi` has the types.

mod codec;
mod failure;
mod gil;
mod json;
mod room;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;
    use pyo3::types::PyString;
    use schema_lsp_core::host::{self, Failure};
    use schema_lsp_core::schema::pattern::{self, Origin};
    use schema_lsp_core::stack;

    use crate::{failure, gil};

    #[pymodule_export]
    use crate::codec::HostCodec;
    #[pymodule_export]
    use crate::gil::{forget_calls, wait_for_calls};
    #[pymodule_export]
    use crate::json::to_json;
    #[pymodule_export]
    use crate::room::with_room;

    #[pyfunction]
    fn answer_in(reply: &Bound<'_, PyString>, profile: &str) -> PyResult<String> {
        gil::released_if_large(reply, |reply| host::answer_in(reply, profile))
    }

    #[pyfunction]
    fn calls_in(reply: &Bound<'_, PyString>, profile: &str) -> PyResult<String> {
        gil::released_if_large(reply, |reply| host::calls_in(reply, profile))
    }

    #[pyfunction]
    fn check(text: &Bound<'_, PyString>, profile: &str) -> PyResult<String> {
        gil::released(text, |text| host::check(text, profile))
    }

    #[pyfunction]
    fn check_request(body: &Bound<'_, PyString>, profile: &str) -> PyResult<String> {
        gil::released(body, |body| host::check_request(body, profile))
    }

    #[pyfunction]
    fn sent_name(name: &str) -> String {
        host::sent_name(name)
    }

    #[pyfunction]
    fn pattern_with_flags(source: &str, flags: &str) -> Option<String> {
        stack::with_room_for_schema(|| pattern::with_flags(source, flags, Origin::Python))
    }

    #[pyfunction]
    fn check_error(py: Python<'_>, problems: Vec<(Vec<String>, String)>) -> PyErr {
        failure::exception(py, Failure::of_model(problems))
    }
}
