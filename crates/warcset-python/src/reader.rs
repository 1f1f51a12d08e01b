//! Chunks of captures for Python, each made while the one before it is in use.

use crate::{
    arrow::Batch,
    background::{Job, Pool},
    chunks::{Chunk, Chunks, Entry, Interruption},
    convert,
    scan::parse,
};
use pyo3::{IntoPyObjectExt, prelude::*, types::PyBytes};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    sync::Arc,
};
use warcset::ScanArgs;
use warcset_captures::read::Keep;
use warcset_jobs::inputs::Input;
use warcset_store::Location;

/// Gives pairs: a [`Batch`] or a list of (columns, payload, text, identified type), and the
/// interruption after it.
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

/// An earlier working directory, and the inputs that were given relative to it, now absolute.
type Origin = (PathBuf, Vec<PathBuf>);

/// The inputs, with the names that they had when they were given.
fn find(args: &ScanArgs, origin: Option<Origin>) -> warcset_store::Result<Vec<Input>> {
    let mut inputs = args.inputs()?.into_vec();
    if let Some((folder, given)) = origin {
        let folder = Location::new(folder)?;
        let was_relative = |path: &Path| given.iter().any(|given| path.starts_with(given));
        for input in &mut inputs {
            if input.name.starts_with('/') && input.location.path().is_some_and(was_relative) {
                input.name = input.location.name(Some(&folder)).into();
            }
        }
        inputs.sort_by(|a, b| a.name.cmp(&b.name));
    }
    inputs.into_iter().map(Input::anchored).collect()
}

#[pymethods]
impl Reader {
    #[new]
    #[pyo3(signature = (inputs, flags, *, arrow = false, identified = false, origin = None))]
    fn new(
        py: Python,
        inputs: Vec<OsString>,
        flags: Vec<OsString>,
        arrow: bool,
        identified: bool,
        origin: Option<Origin>,
    ) -> PyResult<Self> {
        let args = parse(&inputs, &flags)?;
        let (pool, settings) = (Pool::new(py, args.threads())?, args.settings());
        let found = pool.start(move || find(&args, origin)).wait(py)?;
        let (inputs, has_text) = (found.map_err(convert::error)?, settings.text.is_some());
        let keep = match (arrow, has_text) {
            (false, _) if identified => Keep::Records,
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
    (convert::to_python(py, &entry.row)?, payload, entry.text, entry.identified_type)
        .into_py_any(py)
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
