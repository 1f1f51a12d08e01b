//! `warcset patch`.

use super::other_inputs::OtherInputs;
use crate::{
    Exit,
    options::{RemoteArgs, ThreadsArg},
    terminal::{self, count},
};
use anyhow::Result;
use clap::Args;
use indicatif::HumanCount;
use std::{ffi::OsString, io::Write, path::PathBuf};
use warcset_jobs::{find::Collection, patch};
use warcset_store::Output;

/// Write a small WARC that makes a collection replay readably
#[derive(Args)]
#[command(
    after_help = "Example:\n  warcset patch merged -o fixes.warc.gz && wb-manager add mine fixes.warc.gz"
)]
pub struct Patch {
    #[command(flatten)]
    other_inputs: OtherInputs,
    /// The output of a merge, or of a scan, whose revisits have no answers
    #[arg(value_name = "TABLES")]
    tables: OsString,
    /// The WARC to write
    #[arg(long, short, value_name = "FILE.warc.gz")]
    output: PathBuf,
    /// Look for archives under this prefix, and then where they were scanned
    #[arg(long, value_name = "PREFIX")]
    base: Option<OsString>,
    /// Also undo mojibake and font encodings, with a body in UTF-8
    #[arg(long)]
    repair: bool,
    /// Leave a capture alone if its charset is less sure than this, and likewise a repair
    #[arg(long, value_name = "P", default_value_t = patch::Patch::MIN_CONFIDENCE, value_parser = probability)]
    min_confidence: f32,
    #[command(flatten)]
    threads: ThreadsArg,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    /// Read flags from a TOML file; flags given here win
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    remote: RemoteArgs,
}

fn probability(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|it| (0.0..=1.0).contains(it)).ok_or("expected a number from 0 to 1")
}

impl Patch {
    pub fn run(self) -> Result<Exit> {
        self.threads.apply()?;
        let tables = Output::existing(self.remote.location(&self.tables)?)?;
        let base = self.base.as_ref().map(|base| self.remote.location(base)).transpose()?;
        let mut patch = patch::Patch::to(&self.output);
        (patch.repair, patch.min_confidence) = (self.repair, self.min_confidence);
        patch.other_inputs = self.other_inputs.0;
        let summary = patch.run(&Collection::open(tables, base)?)?;
        for (number, noun, cause) in [
            (
                summary.unsure,
                "garbled capture",
                "with an unsure charset or repair; lower --min-confidence, or merge with --overrides",
            ),
            (summary.needing_repair, "garbled capture", "that only --repair can fix"),
            (summary.over_limit, "garbled capture", "over the payload limit"),
            (
                summary.adding_markup,
                "garbled capture",
                "whose fix would bring markup or script to life",
            ),
            (
                summary.revisits_without_answer,
                "revisit",
                "without an original; merge resolves those that have one",
            ),
        ] {
            if number > 0 {
                terminal::warn(format_args!("left out {} {cause}", count(number, noun)));
            }
        }
        let exit = super::warn_of(&summary.troubled);
        terminal::print(&summary, self.json, |out, summary| {
            let name = self.output.to_string_lossy();
            let (name, all) =
                (terminal::line(&name), count(summary.headers + summary.bodies, "record"));
            match summary.written {
                true => writeln!(
                    out,
                    "Wrote {all} to {name}: {} with a new header, {} with a new body.",
                    HumanCount(summary.headers),
                    HumanCount(summary.bodies)
                ),
                false => writeln!(out, "Kept the earlier {name}, as an archive could not be read."),
            }
        })?;
        Ok(exit)
    }
}
