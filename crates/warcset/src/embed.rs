//! `scan`'s arguments for the Python package, which so has the command's settings and messages.

use crate::{
    commands::{Cli, Command, Scan},
    config,
};
use anyhow::{Result, bail};
use std::ffi::OsString;
use warcset_captures::Settings;
use warcset_jobs::{
    inputs::{Inputs, Observer},
    scan::ScanReport,
};

/// A parsed `warcset scan`.
pub struct ScanArgs(Scan);

impl ScanArgs {
    /// No input can be taken for a flag.
    pub fn parse(inputs: &[OsString], flags: &[OsString]) -> Result<Self> {
        let mut args = Vec::from(["warcset", "scan"].map(OsString::from));
        args.extend(flags.iter().cloned().chain(["--".into()]).chain(inputs.iter().cloned()));
        let parsed =
            config::parse_from(args).map_err(|error| match error.downcast::<clap::Error>() {
                // Without the usage and the hint at --help.
                Ok(error) => {
                    let message = error.to_string();
                    let first = message.split("\n\n").next().unwrap_or_default();
                    anyhow::anyhow!("{}", first.trim_start_matches("error: "))
                }
                Err(other) => other,
            })?;
        match parsed {
            Cli { command: Command::Scan(scan), .. } if !scan.dry_run => Ok(Self(scan)),
            _ => bail!("--dry-run is for the command alone"),
        }
    }

    /// The settings that affect rows.
    pub fn settings(&self) -> Settings {
        self.0.settings()
    }

    /// The number of threads, or 0 for one for each core.
    pub fn threads(&self) -> usize {
        self.0.threads.count()
    }

    /// Finds the inputs.
    pub fn inputs(&self) -> warcset_store::Result<Inputs> {
        self.0.inputs.find()
    }

    /// Scans, on the current rayon pool.
    pub fn scan(&self, observer: &dyn Observer) -> warcset_store::Result<ScanReport> {
        self.0.scan(observer)
    }
}
