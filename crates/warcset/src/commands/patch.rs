//! `warcset patch`.

use super::other_inputs::OtherInputs;
use crate::{
    Exit,
    options::{RemoteArgs, ThreadsArg},
    terminal::{self, count},
};
use anyhow::{Result, bail};
use clap::Args;
use indicatif::HumanCount;
use std::{
    ffi::OsString,
    io::{self, Write},
    path::PathBuf,
};
use warcset_captures::MIN_CONFIDENCE;
use warcset_jobs::{
    find::Collection,
    garbled::Policy,
    patch::{self, Serve, Summary},
};
use warcset_store::{Error, Output};

/// Write a small WARC that makes a collection replay readably
#[derive(Args)]
#[command(
    after_help = "Examples:\n  warcset patch merged -o fixes.warc.gz && wb-manager add mine fixes.warc.gz\n  warcset patch merged -o fixes.warc.gz --index index.cdxj --index-output fixed.cdxj\n  warcset patch merged --wacz crawl.wacz -o fixed.wacz"
)]
pub struct Patch {
    #[command(flatten)]
    other_inputs: OtherInputs,
    /// The output of a merge, or of a scan, whose revisits have no answers
    #[arg(value_name = "TABLES")]
    tables: OsString,
    /// The WARC to write, or with --wacz the WACZ
    #[arg(long, short, value_name = "FILE.warc.gz")]
    output: PathBuf,
    /// The collection's CDX or CDXJ index, gzipped or not
    #[arg(long, value_name = "OLD", requires = "index_output")]
    index: Option<PathBuf>,
    /// Write that index again, with each fixed capture's line pointing to its fix
    #[arg(long, value_name = "NEW", requires = "index")]
    index_output: Option<PathBuf>,
    /// Write a copy of this WACZ, with the fixes and an index that serves them
    #[arg(long, value_name = "IN.wacz", conflicts_with = "index")]
    wacz: Option<PathBuf>,
    /// List each garbled capture that gets no fix, with the reason
    #[arg(long, value_name = "FILE.csv")]
    left_out: Option<PathBuf>,
    /// Look for archives under this prefix, and then where they were scanned
    #[arg(long, value_name = "PREFIX")]
    base: Option<OsString>,
    /// Also undo mojibake and font encodings, with a body in UTF-8
    #[arg(long)]
    repair: bool,
    /// Leave a capture alone if its charset is less sure than this, and likewise a repair
    #[arg(long, value_name = "P", default_value_t = MIN_CONFIDENCE, value_parser = probability)]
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

pub(super) fn probability(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|it| (0.0..=1.0).contains(it)).ok_or("expected a number from 0 to 1")
}

impl Patch {
    pub fn run(self) -> Result<Exit> {
        self.threads.apply()?;
        let tables = Output::existing(self.remote.location(&self.tables)?)?;
        let base = self.base.as_ref().map(|base| self.remote.location(base)).transpose()?;
        let serve = match (self.index, self.index_output, self.wacz) {
            (Some(old), Some(new), None) => Serve::Index { old, new },
            (None, None, wacz) => wacz.map_or(Serve::Added, Serve::Wacz),
            // A config file's values pass clap's own checks.
            _ => bail!(Error::Usage(
                "--index needs --index-output, and neither goes with --wacz".into()
            )),
        };
        let patch = patch::Patch {
            output: self.output,
            policy: Policy { min_confidence: self.min_confidence, repair: self.repair },
            serve,
            left_out: self.left_out,
            other_inputs: self.other_inputs.0,
        };
        let mut unmatched = |capture: &str| {
            terminal::warn(format_args!(
                "no line of the index is of {capture}, so its fix is not served"
            ))
        };
        let summary = patch.run(&Collection::open(tables, base)?, &mut unmatched)?;
        // With a list of them, a night on which nothing went wrong is silent.
        if patch.left_out.is_none() {
            warn_of_gaps(&summary);
        }
        if summary.signature_removed && summary.written {
            terminal::warn(
                "the WACZ's signature cannot hold for its copy, which has none; sign that again",
            );
        }
        let exit = super::warn_of(&summary.troubled);
        terminal::print(&summary, self.json, |out, summary| describe(out, summary, &patch))?;
        Ok(exit)
    }
}

fn warn_of_gaps(summary: &Summary) {
    for (reason, &number) in &summary.left_out {
        let captures = count(number, "garbled capture");
        terminal::warn(format_args!("left out {captures} {}", reason.explanation()));
    }
    if summary.revisits_without_answer > 0 {
        let revisits = count(summary.revisits_without_answer, "revisit");
        terminal::warn(format_args!(
            "left out {revisits} without an original; merge resolves those that have one"
        ));
    }
}

fn describe(out: &mut Vec<u8>, summary: &Summary, patch: &patch::Patch) -> io::Result<()> {
    let name = patch.output.to_string_lossy();
    let (name, all) = (terminal::line(&name), count(summary.headers + summary.bodies, "record"));
    if !summary.written {
        let done = if patch.output.exists() { "Kept the earlier" } else { "Did not write" };
        return writeln!(out, "{done} {name}, as an archive could not be read.");
    }
    let [headers, bodies] = [summary.headers, summary.bodies].map(HumanCount);
    write!(out, "Wrote {all} to {name}: {headers} with a new header, {bodies} with a new body.")?;
    if !matches!(patch.serve, Serve::Added) {
        write!(out, " Replaced {} of the index.", count(summary.lines_replaced, "line"))?;
    }
    if let Some(list) = &patch.left_out {
        let captures = count(summary.left_out.values().sum(), "garbled capture");
        write!(
            out,
            " Left out {captures}, listed in {}.",
            terminal::line(&list.to_string_lossy())
        )?;
    }
    if patch.left_out.is_some() && summary.revisits_without_answer > 0 {
        write!(
            out,
            " Found no original for {}.",
            count(summary.revisits_without_answer, "revisit")
        )?;
    }
    writeln!(out)
}
