//! `warcset merge`.

use super::export::one_of;
use crate::{
    Exit,
    options::{self, RemoteArgs, ThreadsArg, kept},
    terminal::{self, count},
};
use anyhow::Result;
use clap::Args;
use indicatif::HumanCount;
use serde::Serialize;
use std::{
    ffi::OsString,
    io::{self, Write},
    path::PathBuf,
    time::Instant,
};
use warcset_captures::Overrides;
use warcset_jobs::{
    inputs::Memory,
    merge::{Loss, MergeSummary, Moved, Shard},
};
use warcset_store::Output;

/// Resolve the outputs of scans as one collection, and write it in a few large files
#[derive(Args)]
#[command(
    after_help = "Examples:\n  warcset merge out -o merged\n  warcset merge out-2023 out-2024 -o merged --overrides curated.csv\n  warcset merge s3://archive/charsets -o s3://archive/merged --shard 0/16"
)]
pub struct Merge {
    /// The outputs of scans, which are left as they are
    #[arg(value_name = "OUT", required = true)]
    tables: Vec<OsString>,
    /// The folder or s3:// prefix for the merged tables; it keeps its --base and --overrides
    #[arg(long, short, value_name = "DIR")]
    output: OsString,
    /// Look for archives under this prefix, and then where they were scanned; or none
    #[arg(long, value_name = "PREFIX")]
    base: Option<OsString>,
    /// A curator's table of url (or prefix*), charset, and perhaps from and to; or none
    #[arg(long, value_name = "FILE", value_parser = options::overrides())]
    overrides: Option<Overrides>,
    /// Merge only the Kth of N shares of the sites, from 0; shards may share one DIR
    #[arg(long, value_name = "K/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Go on though this loses inputs, text or decisions that DIR or a scan has
    #[arg(long, value_name = "WHAT", value_delimiter = ',', ignore_case = true, value_parser = one_of(Loss::ALL, Loss::name))]
    drop: Vec<Loss>,
    /// Merge though nothing is new
    #[arg(long)]
    force: bool,
    /// Sort this many mebibytes in memory, and the rest on disk
    #[arg(long, value_name = "MIB", default_value_t = warcset_jobs::merge::Merge::default().memory >> 20)]
    sort_memory: usize,
    #[command(flatten)]
    threads: ThreadsArg,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    /// Read flags from a TOML file, whose output is the OUT to merge; flags given here win
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    remote: RemoteArgs,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: MergeSummary,
    kept_settings: Vec<String>,
    seconds: f64,
    output: String,
}

impl Merge {
    pub fn run(self) -> Result<Exit> {
        let started = Instant::now();
        self.threads.apply()?;
        let scans = self.tables.iter().map(|name| Output::existing(self.remote.location(name)?));
        let scans: Vec<Output> = scans.collect::<Result<_, _>>()?;
        let mut target = Output::new(self.remote.location(&self.output)?)?;
        let mut merge = warcset_jobs::merge::Merge::default();
        let with_flags = |mut memory: Memory| -> Result<Memory> {
            memory.base = self.remote.base(self.base.as_ref(), memory.base)?;
            memory.settings.overrides = self.overrides.clone().unwrap_or(memory.settings.overrides);
            Ok(memory)
        };
        let in_force = with_flags(Memory::recall(&target)?)?;
        let kept_settings = kept::flags(&in_force, &with_flags(Memory::default())?);
        (merge.base, merge.overrides) = (in_force.base, in_force.settings.overrides);
        (merge.has_no_rules_on_purpose, merge.drop) = (self.overrides.is_some(), self.drop);
        (merge.shard, merge.force) = (self.shard, self.force);
        merge.memory = self.sort_memory.saturating_mul(1 << 20);
        let summary = merge.run(&scans, &mut target)?;

        for Moved { from, to, .. } in &summary.moved {
            terminal::warn(format_args!("{from} counts once, as {to}, which has all its captures"));
        }
        summary.odd_settings.iter().for_each(terminal::warn);
        summary.unmatched_overrides.iter().for_each(terminal::warn);
        for archive in &summary.unreachable {
            let cause = archive.message.as_deref().unwrap_or_default();
            terminal::warn(format_args!("{}: out of reach: {cause}", archive.warc_filename));
        }
        let exit = if summary.unreachable_rows > 0 { Exit::BadInput } else { Exit::Success };
        let (seconds, output) = (started.elapsed().as_secs_f64(), target.location().to_string());
        terminal::print(&Report { summary, kept_settings, seconds, output }, self.json, print)?;
        Ok(exit)
    }
}

fn print(out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
    let Report { summary, kept_settings, seconds, output } = report;
    kept::print(out, kept_settings)?;
    let (inputs, output) = (count(summary.inputs, "input"), terminal::line(output));
    if summary.up_to_date {
        return writeln!(out, "{output} is up to date with {inputs}.");
    }
    let captures = count(summary.captures, "capture");
    writeln!(out, "Merged {inputs} into {output} in {seconds:.1} s: {captures}.")?;
    if summary.waiting {
        writeln!(out, "The earlier merge stays there until all shards have run.")?;
    }
    let (read, changed) = (count(summary.read_again, "record"), count(summary.changed, "answer"));
    writeln!(out, "Read {read} again, which changed {changed}.")?;
    let revisits = summary.revisits_resolved + summary.revisits_unresolved;
    if revisits > 0 {
        writeln!(
            out,
            "Resolved {} of {}.",
            HumanCount(summary.revisits_resolved),
            count(revisits, "revisit")
        )?;
    }
    if summary.unreachable_rows > 0 {
        let rows = count(summary.unreachable_rows, "row");
        writeln!(out, "Flagged {rows} archive_unreachable; --base says where archives are now.")?;
    }
    Ok(())
}
