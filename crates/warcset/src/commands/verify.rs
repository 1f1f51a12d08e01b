//! `warcset verify`.

use crate::{
    Exit,
    options::{RemoteArgs, ThreadsArg},
    terminal::{self, count},
};
use anyhow::Result;
use clap::Args;
use indicatif::HumanBytes;
use std::{ffi::OsString, io::Write, path::PathBuf};
use warcset_store::Output;

/// Check every byte of the tables against its checksum, and that none is missing
#[derive(Args)]
#[command(
    after_help = "Example:\n  warcset verify out || warcset scan crawl/ -o out --verify-tables"
)]
pub struct Verify {
    /// The output of a scan or a merge
    #[arg(value_name = "TABLES")]
    tables: OsString,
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

impl Verify {
    pub fn run(self) -> Result<Exit> {
        self.threads.apply()?;
        let found = Output::existing(self.remote.location(&self.tables)?)?.verify()?;
        found.faults.iter().for_each(terminal::warn);
        terminal::print(&found, self.json, |out, found| {
            let (files, faults) =
                (count(found.files, "sound file"), count(found.faults.len() as u64, "fault"));
            writeln!(out, "{files} ({}), and {faults}.", HumanBytes(found.bytes))?;
            if found.without_checksums > 0 {
                let files = count(found.without_checksums, "file");
                writeln!(
                    out,
                    "No checksums in {files} of an earlier release; the next scan or merge adds them."
                )?;
            }
            Ok(())
        })?;
        Ok(if found.faults.is_empty() { Exit::Success } else { Exit::BadInput })
    }
}
