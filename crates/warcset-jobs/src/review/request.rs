//! What to show, and what came of it.

use crate::inputs::Outcome;
use serde::Serialize;
use std::path::PathBuf;

/// A page to write.
pub struct Review {
    /// The HTML file.
    pub output: PathBuf,
    /// An answer that is less sure than this needs a person.
    pub min_confidence: f32,
    /// The registered domains or hosts to show. Without any, all are shown.
    pub sites: Vec<String>,
    /// What stands before `TIMESTAMP/URL` in the archive's own replay.
    pub replay_prefix: Option<String>,
    /// How many random captures to show in place of the doubts.
    pub sample: Option<usize>,
    /// Decides the sample, and the order of its readings.
    pub seed: u64,
    /// Other local files that the command reads, which the output must not be.
    pub other_inputs: Vec<PathBuf>,
}

impl Review {
    /// The most groups on a page, which is more than anyone settles in a sitting.
    pub const MOST_GROUPS: usize = 1000;
}

/// What a page holds, and what it leaves out.
#[derive(Default, Serialize)]
pub struct Summary {
    /// The open questions on the page. Each is a group of captures.
    pub questions: u64,
    /// Their captures.
    pub captures: u64,
    /// The groups on the page that the folder's rules have settled.
    pub settled: u64,
    /// The open questions that found no room.
    pub questions_left_out: u64,
    /// Their captures.
    pub captures_left_out: u64,
    /// The sites of the largest of them.
    pub sites_left_out: Vec<String>,
    /// The settled groups that found no room.
    pub settled_left_out: u64,
    /// The garbled captures that a patch was not tried on, so it may leave them out.
    pub untried: u64,
    /// The doubtful captures whose URL no rule can name.
    pub unnameable: u64,
    /// The archives that could not be read, so that some readings are missing.
    pub troubled: Vec<Outcome>,
}

impl Summary {
    /// A sentence on the groups that found no room, if any.
    pub fn left_out(&self) -> Option<String> {
        let Self {
            questions_left_out: questions,
            captures_left_out: captures,
            settled_left_out: settled,
            ..
        } = self;
        match (questions, settled) {
            (0, 0) => None,
            (0, _) => Some(format!(
                "Settled groups left out for lack of room: {settled}. Their rules are in the download, \
                 and --site shows them."
            )),
            _ => Some(format!(
                "Groups left out for lack of room: {questions} open (captures: {captures}) and \
                 {settled} settled. --site shows any site's; the largest are on {}.",
                self.sites_left_out.join(", ")
            )),
        }
    }
}
