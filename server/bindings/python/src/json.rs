//! A Python value as JSON text. Unlike `json.dumps` it does not recurse, keeps a `Decimal`'s digits, and says where
//! a value is not JSON.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple, PyType};
use schema_lsp_core::limits::{MAX_BYTES, MAX_DEPTH};

use crate::failure::{LONE_SURROGATE, not_json};

static DECIMAL: PyOnceLock<Py<PyType>> = PyOnceLock::new();

/// `stand_in` is asked for what to write in place of an object of any other type, and returns it if there is none.
#[pyfunction]
#[pyo3(signature = (value, stand_in = None))]
pub fn to_json<'py>(value: Bound<'py, PyAny>, stand_in: Option<Bound<'py, PyAny>>) -> PyResult<Bound<'py, PyString>> {
    let py = value.py();
    let mut writer = Writer { py, text: Vec::new(), open: Vec::new(), stand_in };
    writer.start(value, true)?;
    while let Some(value) = writer.next()? {
        writer.start(value, true)?;
    }
    PyString::from_bytes(py, &writer.text)
}

struct Writer<'py> {
    py: Python<'py>,
    text: Vec<u8>,
    open: Vec<Container<'py>>,
    stand_in: Option<Bound<'py, PyAny>>,
}

/// Its entries are copied out, since another thread may change it.
struct Container<'py> {
    source: Bound<'py, PyAny>,
    /// `None` for an array.
    keys: Option<Vec<Bound<'py, PyAny>>>,
    values: Vec<Bound<'py, PyAny>>,
    started: usize,
}

impl<'py> Writer<'py> {
    /// Writes a scalar, or opens a container.
    fn start(&mut self, value: Bound<'py, PyAny>, may_stand_in: bool) -> PyResult<()> {
        if let Ok(text) = value.cast::<PyString>() {
            self.string(text)
        } else if value.is_none() {
            self.literal("null")
        } else if let Ok(truth) = value.cast::<PyBool>() {
            self.literal(if truth.is_true() { "true" } else { "false" })
        } else if value.is_instance_of::<PyInt>() {
            match value.extract::<i64>() {
                Ok(small) => self.literal(&small.to_string()),
                // `str` refuses an integer of more than 4,300 digits.
                Err(_) => self.decimal(&self.decimal_type()?.call1((value,))?),
            }
        } else if let Ok(float) = value.cast::<PyFloat>() {
            let number = serde_json::Number::from_f64(float.value());
            self.literal(&number.ok_or_else(|| self.not_finite(float.value()))?.to_string())
        } else if let Ok(dict) = value.cast::<PyDict>() {
            let (keys, values) = dict.iter().unzip();
            self.open(value, Some(keys), values)
        } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            let values = value.try_iter()?.collect::<PyResult<_>>()?;
            self.open(value, None, values)
        } else if let Ok(mapping) = value.cast::<PyMapping>() {
            let (keys, values) = (mapping.keys()?.iter().collect(), mapping.values()?.iter().collect());
            self.open(value, Some(keys), values)
        } else if value.is_instance(self.decimal_type()?)? {
            self.decimal(&value)
        } else {
            let other = self.stand_in.as_ref().filter(|_| may_stand_in).map(|ask| ask.call1((&value,))).transpose()?;
            match other.filter(|other| !other.is(&value)) {
                Some(other) => self.start(other, false),
                None => Err(self.fault(format!("JSON cannot hold a value of type `{}`", value.get_type().name()?))),
            }
        }
    }

    /// Closes what is finished, and writes all that comes before the next value.
    fn next(&mut self) -> PyResult<Option<Bound<'py, PyAny>>> {
        if self.text.len() > MAX_BYTES {
            return Err(not_json(self.py, Vec::new(), format!("the value is larger than {} MiB", MAX_BYTES >> 20)));
        }
        while let Some(container) = self.open.last_mut() {
            let index = container.started;
            let Some(value) = container.values.get(index).cloned() else {
                self.text.push(if container.keys.is_some() { b'}' } else { b']' });
                self.open.pop();
                continue;
            };
            container.started += 1;
            if index > 0 {
                self.text.push(b',');
            }
            if let Some(key) = container.keys.as_ref().and_then(|keys| keys.get(index)).cloned() {
                let Ok(name) = key.cast::<PyString>() else {
                    return Err(self.fault(format!("the key is of type `{}`, not `str`", key.get_type().name()?)));
                };
                self.string(name)?;
                self.text.push(b':');
            }
            return Ok(Some(value));
        }
        Ok(None)
    }

    fn open(
        &mut self,
        source: Bound<'py, PyAny>,
        keys: Option<Vec<Bound<'py, PyAny>>>,
        values: Vec<Bound<'py, PyAny>>,
    ) -> PyResult<()> {
        if self.open.iter().any(|container| container.source.is(&source)) {
            return Err(self.fault("the value contains itself, and JSON cannot hold a cycle".to_owned()));
        }
        if self.open.len() == MAX_DEPTH {
            return Err(not_json(self.py, Vec::new(), format!("the value is nested more than {MAX_DEPTH} deep")));
        }
        self.text.push(if keys.is_some() { b'{' } else { b'[' });
        self.open.push(Container { source, keys, values, started: 0 });
        Ok(())
    }

    fn string(&mut self, text: &Bound<'py, PyString>) -> PyResult<()> {
        let text = text.to_str().map_err(|_| self.fault(LONE_SURROGATE.to_owned()))?;
        serde_json::to_writer(&mut self.text, text).map_err(|error| self.fault(error.to_string()))
    }

    fn decimal(&mut self, number: &Bound<'py, PyAny>) -> PyResult<()> {
        let digits = self.decimal_type()?.call_method1("__str__", (number,))?.to_string();
        if number.call_method0("is_finite")?.is_truthy()? {
            self.literal(&digits)
        } else {
            Err(self.not_finite(digits))
        }
    }

    fn decimal_type(&self) -> PyResult<&Bound<'py, PyType>> {
        DECIMAL.import(self.py, "decimal", "Decimal")
    }

    fn literal(&mut self, text: &str) -> PyResult<()> {
        self.text.extend_from_slice(text.as_bytes());
        Ok(())
    }

    fn not_finite(&self, number: impl std::fmt::Display) -> PyErr {
        self.fault(format!("JSON cannot hold the number {number}"))
    }

    /// A fault in the value that is being written.
    fn fault(&self, message: String) -> PyErr {
        let segment = |container: &Container<'py>| {
            let index = container.started - 1;
            container.keys.as_ref().and_then(|keys| keys.get(index)).map_or(index.to_string(), ToString::to_string)
        };
        not_json(self.py, self.open.iter().map(segment).collect(), message)
    }
}
