//! What an evaluation is asked to do.

use crate::inputs::Input;
use std::path::{Path, PathBuf};

/// The captures to score, and where their right encodings come from.
#[derive(Clone, Debug)]
pub enum Truth {
    /// Archives, and a table with the columns `url` and `encoding`.
    Labels(Vec<Input>, PathBuf),
    /// Archives, whose declarations are taken where the bytes bear them out, and then hidden.
    Declarations(Vec<Input>),
    /// Folders with one subfolder for each encoding.
    Suites(Vec<PathBuf>),
}

/// An evaluation to carry out.
#[derive(Clone, Debug)]
pub struct Eval {
    /// What is scored.
    pub truth: Truth,
    /// Also scores each body cut to these many bytes, counted from its first non-ASCII one.
    pub truncate: Vec<usize>,
    /// The TLD that every capture is taken to have.
    pub tld: Option<String>,
    /// Outside detectors, each with a table of its answers in the form of the labels.
    pub predictions: Vec<(String, PathBuf)>,
    /// The folder for `results.parquet` and `summary.json`.
    pub output: Option<PathBuf>,
    /// Files that the caller has read, such as a list of inputs. None is ever replaced.
    pub other_inputs: Vec<PathBuf>,
}

impl Eval {
    /// An evaluation of the built-in detectors on whole bodies, which writes nothing.
    pub fn new(truth: Truth) -> Self {
        let (truncate, predictions, other_inputs) = Default::default();
        Self { truth, truncate, tld: None, predictions, output: None, other_inputs }
    }

    pub(super) fn hides_declarations(&self) -> bool {
        matches!(self.truth, Truth::Declarations(_))
    }

    pub(super) fn archives(&self) -> &[Input] {
        match &self.truth {
            Truth::Labels(inputs, _) | Truth::Declarations(inputs) => inputs,
            Truth::Suites(_) => &[],
        }
    }

    pub(super) fn labels(&self) -> Option<&Path> {
        if let Truth::Labels(_, path) = &self.truth { Some(path) } else { None }
    }

    /// The local files that it reads, other than a suite's.
    pub(super) fn input_files(&self) -> impl Iterator<Item = &Path> {
        let tables = self.predictions.iter().map(|(_, path)| path).chain(&self.other_inputs);
        (self.archives().iter().filter_map(|input| input.location.path()))
            .chain(self.labels())
            .chain(tables.map(PathBuf::as_path))
    }
}
