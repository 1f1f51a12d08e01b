//! Chunks of captures for Python, each made while the one before it is in use.

use crate::{
    arrow::Batch,
    background::{Job, Pool},
    chunks::{Chunk, Chunks, Entry, Interruption},
    convert,
    scan::parse,
};
use pyo3::{IntoPyObjectExt, prelude::*, types::PyBytes};
use std::{ffi::OsString, sync::Arc};
use warcset_captures::read::Keep;

/// Gives pairs: a [`Batch`] or a list of (columns, payload, text), and the interruption after it.
#[pyclass]
pub struct Reader {
    /// `None` at the end, so that the threads end too.
    next: Option<(Arc<Pool>, Job<Pulled>)>,
    is_arrow: bool,
    has_text: bool,
    /// How many inputs were found.
    #[pyo3(get)]
    inputs: usize,
}

type Pulled = (Option<Chunk>, Chunks);

fn pull(pool: Arc<Pool>, mut chunks: Chunks) -> (Arc<Pool>, Job<Pulled>) {
    let job = pool.start(move || (chunks.next(), chunks));
    (pool, job)
}

#[pymethods]
impl Reader {
    #[new]
    fn new(py: Python, inputs: Vec<OsString>, flags: Vec<OsString>, arrow: bool) -> PyResult<Self> {
        let args = parse(&inputs, &flags)?;
        let (pool, settings) = (Pool::new(py, args.threads())?, args.settings());
        let found = pool.start(move || args.inputs().map(|inputs| inputs.into_vec())).wait(py)?;
        let (inputs, has_text) = (found.map_err(convert::error)?, settings.text.is_some());
        let keep = match (arrow, has_text) {
            (false, _) => Keep::Payloads,
            (true, true) => Keep::Texts,
            (true, false) => Keep::Nothing,
        };
        let count = inputs.len();
        let next = Some(pull(pool, Chunks::new(inputs, settings, keep)));
        Ok(Self { next, is_arrow: arrow, has_text, inputs: count })
    }

    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<Py<PyAny>>> {
        let Some((pool, job)) = &self.next else { return Ok(None) };
        let (chunk, chunks) = job.wait(py)?;
        self.next = chunk.is_some().then(|| pull(pool.clone(), chunks));
        let Some(Chunk { entries, interruption }) = chunk else { return Ok(None) };
        let captures = match self.is_arrow {
            true => py.detach(|| Batch::new(entries, self.has_text))?.into_py_any(py)?,
            false => {
                let captures = entries.into_iter().map(|entry| capture(py, entry));
                captures.collect::<PyResult<Vec<_>>>()?.into_py_any(py)?
            }
        };
        let interruption =
            interruption.map(|interruption| describe(py, interruption)).transpose()?;
        (captures, interruption).into_py_any(py).map(Some)
    }
}

fn capture(py: Python, entry: Entry) -> PyResult<Py<PyAny>> {
    let payload = entry.payload.map(|payload| PyBytes::new(py, &payload));
    (convert::to_python(py, &entry.row)?, payload, entry.text).into_py_any(py)
}

/// Damage as a row of `problems`, and a failure as an exception that has not been raised.
fn describe(py: Python, interruption: Interruption) -> PyResult<Py<PyAny>> {
    match interruption {
        Interruption::Damage { name, kind, offset, length, message } => {
            (&*name, kind, message, offset, length).into_py_any(py)
        }
        Interruption::Failure(error) => convert::error(error).into_value(py).into_py_any(py),
    }
}
