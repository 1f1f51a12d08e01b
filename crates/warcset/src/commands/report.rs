//! `warcset report`.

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
use warcset_pipeline::{Location, Output};
use warcset_study::report;

/// Draw a scan's results as one self-contained HTML page
#[derive(Args)]
#[command(after_help = "Example:\n  warcset report out -o report.html")]
pub struct Report {
    /// The output of a scan
    #[arg(value_name = "OUT")]
    tables: OsString,
    /// The page to write
    #[arg(long, short, value_name = "FILE", default_value = "report.html")]
    output: PathBuf,
    #[command(flatten)]
    remote: RemoteArgs,
}

impl Report {
    pub fn run(self) -> Result<Exit> {
        self.remote.apply();
        let captures =
            report::write(&Output::existing(Location::new(&self.tables)?)?, &self.output)?;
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
