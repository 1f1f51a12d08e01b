//! `warcset review`.

use super::{other_inputs::OtherInputs, patch::probability};
use crate::{
    Exit,
    options::{RemoteArgs, ThreadsArg},
    terminal::{self, count},
};
use anyhow::Result;
use clap::{Args, builder::RangedU64ValueParser};
use std::{ffi::OsString, io::Write, path::PathBuf};
use warcset_captures::MIN_CONFIDENCE;
use warcset_jobs::{find::Collection, review};
use warcset_store::Output;

/// Write one HTML page on which a curator settles a collection's doubts
#[derive(Args)]
#[command(after_help = "Example:
  warcset review merged -o review.html
  # choose in a browser, and download overrides.csv
  warcset merge out -o merged --overrides overrides.csv")]
pub struct Review {
    #[command(flatten)]
    other_inputs: OtherInputs,
    /// The output of a merge, or of a scan
    #[arg(value_name = "TABLES")]
    tables: OsString,
    /// The page to write
    #[arg(long, short, value_name = "FILE", default_value = "review.html")]
    output: PathBuf,
    /// Ask about every answer that is less sure than this
    #[arg(long, value_name = "P", default_value_t = MIN_CONFIDENCE, value_parser = probability)]
    min_confidence: f32,
    /// Show only this registered domain or host; may be repeated
    #[arg(long, value_name = "SITE")]
    site: Vec<String>,
    /// Link each capture to the archive's replay, at this prefix and then TIMESTAMP/URL
    #[arg(long, value_name = "URL", value_parser = replay_prefix)]
    replay_prefix: Option<String>,
    /// Show N random captures instead, with no detector named, and download labels for eval
    #[arg(long, value_name = "N", value_parser = sample_size())]
    sample: Option<usize>,
    /// Decides which captures --sample draws
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Look for archives under this prefix, and then where they were scanned
    #[arg(long, value_name = "PREFIX")]
    base: Option<OsString>,
    #[command(flatten)]
    threads: ThreadsArg,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    /// Read flags from a TOML file, whose output is TABLES; flags given here win
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    remote: RemoteArgs,
}

fn sample_size() -> RangedU64ValueParser<usize> {
    (1..=review::Review::MOST_GROUPS as u64).into()
}

/// The page is mailed, so its links get no other scheme and no login.
fn replay_prefix(text: &str) -> Result<String, &'static str> {
    match text.split_once("://") {
        Some(("http" | "https", rest)) if !rest.starts_with('/') && !rest.is_empty() => {
            match rest.split('/').next().is_some_and(|host| host.contains('@')) {
                true => Err("the page would show this login to everyone who gets it"),
                false => Ok(format!("{}/", text.trim_end_matches('/'))),
            }
        }
        _ => Err("expected a URL that starts with http:// or https://"),
    }
}

impl Review {
    pub fn run(self) -> Result<Exit> {
        self.threads.apply()?;
        let tables = Output::existing(self.remote.location(&self.tables)?)?;
        let base = self.base.as_ref().map(|base| self.remote.location(base)).transpose()?;
        let review = review::Review {
            output: self.output,
            min_confidence: self.min_confidence,
            sites: self.site,
            replay_prefix: self.replay_prefix,
            sample: self.sample,
            seed: self.seed,
            other_inputs: self.other_inputs.0,
        };
        let summary = review.run(&Collection::open(tables, base)?)?;
        summary.left_out().into_iter().for_each(terminal::warn);
        if summary.untried > 0 {
            let untried = count(summary.untried, "garbled capture");
            terminal::warn(format_args!(
                "tried no fix on {untried}; `patch --left-out` lists any that get none"
            ));
        }
        if summary.unnameable > 0 {
            let unnameable = count(summary.unnameable, "doubtful capture");
            terminal::warn(format_args!("left out {unnameable} whose URL no rule can name"));
        }
        let exit = super::warn_of(&summary.troubled);
        terminal::print(&summary, self.json, |out, summary| {
            let name = review.output.to_string_lossy();
            let (name, captures) = (terminal::line(&name), count(summary.captures, "capture"));
            if review.sample.is_some() {
                return writeln!(out, "Wrote {name}: a sample of {captures}.");
            }
            let questions = count(summary.questions, "question");
            let settled = count(summary.settled, "settled group");
            writeln!(out, "Wrote {name}: {questions} on {captures}, and {settled}.")
        })?;
        Ok(exit)
    }
}
