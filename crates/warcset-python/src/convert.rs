//! Rust values and errors as Python's.

use pyo3::{
    IntoPyObjectExt,
    exceptions::{PyLookupError, PyValueError},
    prelude::*,
    types::PyDict,
};
use serde::Serialize;
use serde_json::Value;
use std::io;
use warcset::printable;
use warcset_store::Error;

pub fn to_python(py: Python, value: &impl Serialize) -> PyResult<Py<PyAny>> {
    object(py, serde_json::to_value(value).map_err(io::Error::other)?)
}

fn object(py: Python, value: Value) -> PyResult<Py<PyAny>> {
    match value {
        Value::Null => Ok(py.None()),
        Value::Bool(value) => value.into_py_any(py),
        Value::Number(number) => match number.as_i64() {
            Some(integer) => integer.into_py_any(py),
            None => number.as_f64().into_py_any(py),
        },
        Value::String(text) => text.into_py_any(py),
        Value::Array(items) => {
            let items = items.into_iter().map(|item| object(py, item));
            items.collect::<PyResult<Vec<_>>>()?.into_py_any(py)
        }
        Value::Object(fields) => {
            let dict = PyDict::new(py);
            for (key, value) in fields {
                dict.set_item(key, object(py, value)?)?;
            }
            dict.into_py_any(py)
        }
    }
}

/// An I/O error keeps its kind, and so its class, such as `FileNotFoundError`.
pub fn error(error: Error) -> PyErr {
    let message = printable(&error.to_string()).into_owned();
    match error {
        Error::Read(_, cause) | Error::List(_, cause) | Error::Output(_, cause) => {
            io::Error::new(cause.kind(), message).into()
        }
        Error::NotFound(_) => PyLookupError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
