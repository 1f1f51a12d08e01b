//! `scan`'s and `eval`'s arguments for the Python package, which so has the command's settings and messages.

use crate::{
    commands::{Cli, Command, Scan},
    config,
};
use anyhow::{Result, bail};
use std::ffi::OsString;
use warcset_captures::Settings;
use warcset_jobs::{
    eval::Eval,
    inputs::{Inputs, Observer},
    scan::ScanReport,
};

/// No input can be taken for a flag.
fn parse(command: &str, inputs: &[OsString], flags: &[OsString]) -> Result<Cli> {
    let mut args = Vec::from(["warcset", command].map(OsString::from));
    args.extend(flags.iter().cloned().chain(["--".into()]).chain(inputs.iter().cloned()));

    config::parse_from(args).map_err(|error| match error.downcast::<clap::Error>() {
        // Without the usage and the hint at --help.
        Ok(error) => {
            let message = error.to_string();
            let first = message.split("\n\n").next().unwrap_or_default();
            anyhow::anyhow!("{}", first.trim_start_matches("error: "))
        }
        Err(other) => other,
    })
}

/// A parsed `warcset eval`.
pub struct EvalArgs {
    /// What it asks for.
    pub eval: Eval,
    /// The settings that affect answers.
    pub settings: Settings,
    /// The number of threads, or 0 for one for each core.
    pub threads: usize,
}

impl EvalArgs {
    /// Also finds the inputs, and reads the labels and the baseline.
    pub fn parse(inputs: &[OsString], flags: &[OsString]) -> Result<Self> {
        let Command::Eval(args) = parse("eval", inputs, flags)?.command else {
            bail!("not eval's arguments")
        };
        Ok(Self {
            eval: args.request()?,
            settings: args.settings.settings(),
            threads: args.threads.count(),
        })
    }
}

/// A parsed `warcset scan`.
pub struct ScanArgs(Scan);

impl ScanArgs {
    /// Takes the inputs apart from the flags.
    pub fn parse(inputs: &[OsString], flags: &[OsString]) -> Result<Self> {
        match parse("scan", inputs, flags)? {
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
