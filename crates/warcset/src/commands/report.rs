//! `warcset report`.

use super::other_inputs::OtherInputs;
use crate::{
    Exit,
    options::RemoteArgs,
    terminal::{self, count},
};
use anyhow::Result;
use clap::Args;
use std::{
    ffi::OsString,
    io::{self, Write},
    path::PathBuf,
};
use warcset_jobs::report;
use warcset_store::Output;

/// Draw the tables of a scan or a merge as one self-contained HTML page
#[derive(Args)]
#[command(after_help = "Example:\n  warcset report out -o report.html")]
pub struct Report {
    #[command(flatten)]
    other_inputs: OtherInputs,
    /// The output of a scan or a merge
    #[arg(value_name = "TABLES")]
    tables: OsString,
    /// The page to write
    #[arg(long, short, value_name = "FILE", default_value = "report.html")]
    output: PathBuf,
    /// Read flags from a TOML file, whose output is TABLES; flags given here win
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    remote: RemoteArgs,
}

impl Report {
    pub fn run(self) -> Result<Exit> {
        let tables = Output::existing(self.remote.location(&self.tables)?)?;
        let captures = report::write_sparing(&tables, &self.output, &self.other_inputs.0)?;
        let name = self.output.to_string_lossy();
        writeln!(
            io::stdout(),
            "Wrote {}, on {}.",
            terminal::line(&name),
            count(captures, "capture")
        )?;
        Ok(Exit::Success)
    }
}
