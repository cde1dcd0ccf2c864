//! Failures as exceptions. Their classes are written in Python, so that they pickle and type-check.

use pyo3::prelude::*;
use schema_lsp_core::host::Failure;

pub fn exception(py: Python<'_>, failure: Failure) -> PyErr {
    py.import("schema_lsp._errors")
        .and_then(|errors| errors.call_method1("of_failure", (failure.kind, failure.message, failure.details)))
        .map_or_else(|error| error, PyErr::from_value)
}

/// For what Python can hold and JSON cannot.
pub fn not_json(py: Python<'_>, path: Vec<String>, message: String) -> PyErr {
    exception(py, Failure { kind: "invalid_json", ..Failure::of_model(vec![(path, message)]) })
}

pub const LONE_SURROGATE: &str = "the text has a lone surrogate, which UTF-8 cannot hold";
