//! A compiled schema.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};
use schema_lsp_core::host;

use crate::{failure, gil};

#[pyclass(frozen, module = "schema_lsp._native")]
pub struct HostCodec(host::HostCodec);

#[pymethods]
impl HostCodec {
    #[new]
    fn new(schema: &Bound<'_, PyString>, profile: &str, has_model: bool) -> PyResult<Self> {
        gil::released(schema, |schema| host::HostCodec::new(schema, profile, has_model)).map(Self)
    }

    fn schema(&self) -> String {
        self.0.schema()
    }

    fn residuals(&self) -> String {
        self.0.residuals()
    }

    fn name(&self) -> Option<String> {
        self.0.name()
    }

    fn packaged(&self, py: Python<'_>, packaging: &str, name: &str, description: Option<&str>) -> PyResult<String> {
        self.0.packaged(packaging, name, description).map_err(|failure| failure::exception(py, failure))
    }

    /// Bytes, because Pydantic would turn a string straight back into UTF-8.
    fn decode<'py>(&self, answer: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyBytes>> {
        let value = gil::released_if_large(answer, |answer| self.0.decode(answer))?;
        Ok(PyBytes::new(answer.py(), value.as_bytes()))
    }

    fn encode(&self, value: &Bound<'_, PyString>) -> PyResult<String> {
        gil::released_if_large(value, |value| self.0.encode(value))
    }

    fn partial(&self, prefix: &Bound<'_, PyString>) -> PyResult<Option<String>> {
        gil::released_if_large(prefix, |prefix| self.0.partial(prefix))
    }
}
