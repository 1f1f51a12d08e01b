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
use warcset_store::{Error, Output};

/// List the inputs that have vanished, and with --yes remove their tables
#[derive(Args)]
#[command(
    after_help = "Examples:\n  warcset prune out --yes\n  warcset prune out --folder /srv/crawls/2009 --yes"
)]
pub struct Prune {
    /// The output of a scan
    #[arg(value_name = "OUT")]
    output: OsString,
    /// Also look for inputs under this prefix, if they have been moved
    #[arg(long, value_name = "PREFIX")]
    base: Option<OsString>,
    /// A folder that is gone for good. Without this, one that has no input left is taken to be unmounted
    #[arg(long, value_name = "PATH")]
    folder: Vec<OsString>,
    /// Only the input of this warc_filename, vanished or not
    #[arg(long, value_name = "NAME", conflicts_with = "folder")]
    input: Vec<String>,
    /// Remove the tables
    #[arg(long)]
    yes: bool,
    #[command(flatten)]
    remote: RemoteArgs,
}

impl Prune {
    pub fn run(self) -> Result<Exit> {
        let output = Output::existing(self.remote.location(&self.output)?)?;
        let folders =
            self.folder.iter().map(|it| self.remote.location(it)).collect::<Result<_, _>>()?;
        let (base, is_by_name) =
            (self.remote.base(self.base.as_ref(), None)?, !self.input.is_empty());
        let found =
            warcset_jobs::scan::Prune { base, folders, inputs: self.input }.find(&output)?;
        let mut stdout = io::stdout().lock();
        for (folder, names) in &found.away {
            terminal::warn(format_args!(
                "{folder} has none of its {} left, and may be unmounted; if it is gone for good, name it with --folder",
                count(names.len() as u64, "input")
            ));
        }
        if self.yes && !found.away.is_empty() {
            return Err(Error::Usage("nothing was removed".into()).into());
        } else if self.yes {
            found.names.iter().try_for_each(|name| output.prune(name))?;
        }
        let names = Vec::from_iter(found.names.iter().chain(found.away.values().flatten()));
        names.iter().try_for_each(|name| writeln!(stdout, "{}", terminal::line(name)))?;
        let inputs = count(names.len() as u64, if is_by_name { "input" } else { "vanished input" });
        match (names.is_empty(), self.yes) {
            (true, _) => writeln!(stdout, "No input has vanished.")?,
            (_, true) => writeln!(stdout, "Removed the tables of {inputs}.")?,
            _ => writeln!(stdout, "{inputs}; --yes removes their tables.")?,
        }
        Ok(Exit::Success)
    }
}
