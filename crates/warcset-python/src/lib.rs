//! `warcset._native`. The Python code in `python/warcset` gives it types, defaults and warnings.

mod arrow;
mod background;
mod chunks;
mod convert;
mod evaluate;
mod reader;
mod scan;
mod text;

use pyo3::prelude::*;
use std::ffi::OsString;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs a command line, and gives the exit code.
#[pyfunction]
fn main(py: Python, args: Vec<OsString>) -> u8 {
    py.detach(|| warcset::main(args))
}

/// Text from an archive, with the characters that could control a terminal escaped.
#[pyfunction]
fn printable(text: &str) -> String {
    warcset::printable(text).into_owned()
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        arrow::{Batch, arrow_schema_capsule, arrow_stream_capsule},
        background::settle,
        evaluate::evaluate,
        main, printable,
        reader::Reader,
        scan::{check_arguments, scan_to},
        text::{charsets, decode, decode_as, detect, repair},
    };

    #[pymodule_export]
    const VERSION: &str = warcset_captures::VERSION;
}
