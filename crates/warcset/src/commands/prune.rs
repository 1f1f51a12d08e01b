//! `warcset prune`.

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
};
use warcset_pipeline::{Output, vanished};

/// List the inputs that have vanished, and with --yes remove their tables
#[derive(Args)]
#[command(after_help = "Example:\n  warcset prune out --yes")]
pub struct Prune {
    /// The output of a scan
    #[arg(value_name = "OUT")]
    output: OsString,
    /// Also look for inputs under this prefix, if they have been moved
    #[arg(long, value_name = "PREFIX")]
    base: Option<OsString>,
    /// Remove the tables
    #[arg(long)]
    yes: bool,
    #[command(flatten)]
    remote: RemoteArgs,
}

impl Prune {
    pub fn run(self) -> Result<Exit> {
        let output = Output::existing(self.remote.location(&self.output)?)?;
        let base = self.base.map(|base| self.remote.location(base)).transpose()?;
        let names = vanished(&output, base.as_ref())?;
        if self.yes {
            names.iter().try_for_each(|name| output.remove(&Output::stem(name)))?;
        }
        let mut stdout = io::stdout().lock();
        names.iter().try_for_each(|name| writeln!(stdout, "{}", terminal::line(name)))?;
        let inputs = count(names.len() as u64, "vanished input");
        match (names.is_empty(), self.yes) {
            (true, _) => writeln!(stdout, "No input has vanished.")?,
            (_, true) => writeln!(stdout, "Removed the tables of {inputs}.")?,
            _ => writeln!(stdout, "{inputs}; --yes removes their tables.")?,
        }
        Ok(Exit::Success)
    }
}
