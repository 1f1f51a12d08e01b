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
    path::{Path, PathBuf},
};
use warcset_jobs::{eval::is_evaluation, report};
use warcset_store::Output;

/// Draw the output of a scan, a merge or an eval as one self-contained HTML page
#[derive(Args)]
#[command(after_help = "Example:\n  warcset report out -o report.html")]
pub struct Report {
    #[command(flatten)]
    other_inputs: OtherInputs,
    /// The output of a scan, a merge or an eval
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
        let (folder, spared) = (Path::new(&self.tables), &self.other_inputs.0);
        let captures = if is_evaluation(folder) {
            report::write_study(folder, &self.output, spared)?
        } else {
            let tables = Output::existing(self.remote.location(&self.tables)?)?;
            report::write_sparing(&tables, &self.output, spared)?
        };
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
