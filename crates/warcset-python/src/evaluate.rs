//! `warcset eval`, with Python's functions as detectors.

use crate::{
    background::Pool,
    convert,
    scan::{Stop, TIME_TO_STOP},
};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyBytes};
use std::{
    ffi::OsString,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};
use warcset::{EvalArgs, printable};
use warcset_jobs::eval::{Fault, Hint, Outside, Question, Reply};

/// A `Function` of `_function.py`, which keeps the time limit and catches what is raised.
#[derive(Debug)]
struct Function {
    object: Py<PyAny>,
    command: String,
    hints: Vec<Hint>,
}

/// Its `Reply`.
#[derive(FromPyObject)]
struct Returned {
    encoding: String,
    confidence: Option<f32>,
    seconds: f64,
    error: Option<String>,
    is_late: bool,
}

impl Function {
    fn new(object: Bound<PyAny>) -> PyResult<Self> {
        let keywords: Vec<String> = object.getattr("keywords")?.extract()?;
        let hint = |keyword: String| if keyword == "tld" { Hint::Tld } else { Hint::Header };
        let (command, hints) =
            (object.getattr("command")?.extract()?, keywords.into_iter().map(hint));
        Ok(Self { object: object.unbind(), command, hints: hints.collect() })
    }

    fn call(&self, py: Python, question: &Question) -> PyResult<Returned> {
        let Question { body, content_type, tld, time_limit } = *question;
        let arguments = (PyBytes::new(py, body), content_type, tld, time_limit.as_secs_f64());
        self.object.bind(py).call_method1("ask", arguments)?.extract()
    }
}

impl Outside for Function {
    fn command(&self) -> String {
        self.command.clone()
    }

    fn hints(&self) -> Vec<Hint> {
        self.hints.clone()
    }

    fn ask(&self, question: &Question) -> Reply {
        let returned =
            Python::try_attach(|py| self.call(py, question).map_err(|it| it.to_string()));
        match returned.unwrap_or(Err("Python is shutting down".into())) {
            Ok(Returned { encoding, confidence, seconds, error, is_late }) => {
                let fault = if is_late { Fault::TimedOut } else { Fault::Failed };
                let encoding = error.map_or(Ok(encoding), |cause| Err((fault, cause)));
                Reply { encoding, confidence, time: Duration::from_secs_f64(seconds) }
            }
            Err(cause) => Reply {
                encoding: Err((Fault::Failed, cause)),
                confidence: None,
                time: Duration::ZERO,
            },
        }
    }
}

/// Gives what `eval --json` prints.
#[pyfunction]
pub fn evaluate(
    py: Python,
    inputs: Vec<OsString>,
    flags: Vec<OsString>,
    functions: Vec<(String, Bound<PyAny>)>,
) -> PyResult<Py<PyAny>> {
    let parsed = py.detach(|| EvalArgs::parse(&inputs, &flags));
    let EvalArgs { mut eval, settings, threads } =
        parsed.map_err(|error| match error.downcast() {
            Ok(error) => convert::error(error),
            Err(other) => {
                PyValueError::new_err(printable(&other.to_string().replace('\n', " ")).into_owned())
            }
        })?;
    for (name, object) in functions {
        eval.detectors.push((name, Arc::new(Function::new(object)?)));
    }
    let (pool, stop) = (Pool::new(py, threads)?, Arc::new(Stop::default()));
    let observer = stop.clone();
    let job = pool.start(move || eval.run(&settings, &*observer));
    let evaluation = job.wait(py).inspect_err(|_| {
        stop.0.store(true, Ordering::Relaxed);
        let _ = job.wait_for(py, TIME_TO_STOP);
    })?;
    convert::to_python(py, &evaluation.map_err(convert::error)?)
}
