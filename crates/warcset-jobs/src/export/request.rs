//! What an export is asked to do, and what it did.

use super::{filter::Filter, format::Format};
use crate::inputs::Outcome;
use serde::Serialize;
use std::path::{Path, PathBuf};

/// An export to carry out.
#[derive(Clone, Debug)]
pub struct Export<'a> {
    /// A file whose name ends in a format's extension; a folder, which exists or ends in `/`, for
    /// one file for each input; either of them on S3; or `-` for stdout.
    pub output: &'a Path,
    /// Whether mojibake and font encodings are repaired, in every text.
    pub repair: bool,
    /// A text whose repair is less sure than this is exported as it is.
    pub min_repair_confidence: f32,
    /// By default a file's extension says; a folder gets Parquet, and stdout JSON lines.
    pub format: Option<Format>,
    /// Which text captures are taken.
    pub filter: Filter,
    /// Whether a folder's files are written again even if they are up to date.
    pub force: bool,
    /// Files that the caller has read, such as a list of inputs. None is ever replaced.
    pub other_inputs: Vec<PathBuf>,
}

impl<'a> Export<'a> {
    /// An export of every text capture, without repair.
    pub fn to(output: &'a Path) -> Self {
        let (filter, other_inputs) = Default::default();
        Self {
            output,
            repair: false,
            min_repair_confidence: warcset_captures::MIN_CONFIDENCE,
            format: None,
            filter,
            force: false,
            other_inputs,
        }
    }
}

/// What an export did.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// The text captures that were written.
    pub exported: u64,
    /// Those of them that are cut at the payload limit.
    pub over_limit: u64,
    /// Those of them that were not repaired, as the repair was not sure enough.
    pub unsure_repairs: u64,
    /// The text captures that were left out, as their encoding has no decoder.
    pub undecodable: u64,
    /// The damaged and failed inputs.
    pub troubled: Vec<Outcome>,
    /// The text captures that the filter left out.
    pub filtered_out: u64,
    /// The files that were written.
    pub files: u64,
    /// The inputs whose file in the folder was up to date.
    pub skipped_inputs: u64,
    /// The earlier exports that stay, as they hold text that this run did not get.
    pub kept: Vec<String>,
}

impl Summary {
    pub(super) fn add(&mut self, other: Self) {
        self.exported += other.exported;
        self.over_limit += other.over_limit;
        self.unsure_repairs += other.unsure_repairs;
        self.undecodable += other.undecodable;
        self.troubled.extend(other.troubled);
        self.filtered_out += other.filtered_out;
        self.files += other.files;
        self.skipped_inputs += other.skipped_inputs;
        self.kept.extend(other.kept);
    }

    /// The same run, had its file not been put in place.
    pub(super) fn unwritten(self) -> Self {
        Self { exported: 0, over_limit: 0, unsure_repairs: 0, ..self }
    }
}
