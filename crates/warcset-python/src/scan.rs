//! `warcset scan`, called from Python.

use crate::{background::Pool, convert};
use pyo3::{exceptions::PyValueError, prelude::*};
use std::{
    ffi::OsString,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};
use warcset::{ScanArgs, printable};
use warcset_jobs::inputs::Observer;

/// Ample for a scan to commit the inputs that are done. One that waits for a server stops later.
pub const TIME_TO_STOP: Duration = Duration::from_secs(3);

pub fn parse(inputs: &[OsString], flags: &[OsString]) -> PyResult<ScanArgs> {
    let refusal = |message: String| PyValueError::new_err(printable(&message).into_owned());
    ScanArgs::parse(inputs, flags).map_err(|error| refusal(error.to_string().replace('\n', " ")))
}

/// Raises what [`scan_to`] would for a bad setting.
#[pyfunction]
pub fn check_arguments(inputs: Vec<OsString>, flags: Vec<OsString>) -> PyResult<()> {
    parse(&inputs, &flags).map(drop)
}

#[derive(Default)]
pub struct Stop(pub AtomicBool);

impl Observer for Stop {
    fn should_stop(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Gives what `scan --json` prints.
#[pyfunction]
pub fn scan_to(py: Python, inputs: Vec<OsString>, flags: Vec<OsString>) -> PyResult<Py<PyAny>> {
    let (args, stop) = (parse(&inputs, &flags)?, Arc::new(Stop::default()));
    let (pool, observer) = (Pool::new(py, args.threads())?, stop.clone());
    let job = pool.start(move || args.scan(&*observer));
    let report = job.wait(py).inspect_err(|_| {
        stop.0.store(true, Ordering::Relaxed);
        let _ = job.wait_for(py, TIME_TO_STOP);
    })?;
    convert::to_python(py, &report.map_err(convert::error)?)
}
