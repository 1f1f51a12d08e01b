//! The arguments that name archives, and say how to reach them.

use anyhow::Result;
use clap::Args;
use std::{ffi::OsString, io, time::Duration};
use warcset_pipeline::{Access, Error, Inputs, Location};

const REMOTE: &str = "HTTP and S3";

/// How to reach URLs. [`InputArgs`] and [`RecordArgs`] include it.
#[derive(Args)]
pub struct RemoteArgs {
    /// Use S3 without credentials, for public buckets
    #[arg(long, help_heading = REMOTE)]
    no_sign_request: bool,
    /// Without keys in the environment, ask the cloud's metadata service for this machine's role
    #[arg(long, help_heading = REMOTE)]
    instance_metadata: bool,
    /// Try a request again up to N times, with pauses that double from 0.2 s
    #[arg(long, help_heading = REMOTE, value_name = "N", default_value_t = Access::DEFAULT.retries)]
    retries: u32,
    /// Give a request up when the server is silent for this long
    #[arg(long, help_heading = REMOTE, value_name = "SECONDS", default_value_t = Access::DEFAULT.timeout.as_secs(), value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
}

impl RemoteArgs {
    pub fn apply(&self) {
        let mut access = Access::DEFAULT;
        (access.anonymous, access.instance_metadata) =
            (self.no_sign_request, self.instance_metadata);
        (access.retries, access.timeout) = (self.retries, Duration::from_secs(self.timeout));
        access.apply();
    }
}

/// The archives to read.
#[derive(Args)]
pub struct InputArgs {
    /// Archives, or folders to search for them: paths, or http(s):// or s3:// URLs
    #[arg(value_name = "INPUT", required_unless_present = "inputs_from")]
    inputs: Vec<OsString>,
    /// Read inputs from a list, a path or URL, one to a line and gzipped or not; - is stdin
    #[arg(long, value_name = "LIST")]
    inputs_from: Option<OsString>,
    /// A prefix to leave out of the inputs' names, and to put before a list's relative entries
    #[arg(long, value_name = "PREFIX")]
    base: Option<OsString>,
    #[command(flatten)]
    remote: RemoteArgs,
}

impl InputArgs {
    pub fn find(&self) -> Result<Inputs> {
        self.remote.apply();
        let mut inputs = Inputs::new(self.base.as_ref().map(Location::new).transpose()?);
        for input in &self.inputs {
            inputs.add(Location::new(input)?)?;
        }
        match &self.inputs_from {
            Some(list) if list.as_os_str() == "-" => {
                inputs.add_list("stdin", io::stdin().lock())?
            }
            Some(list) => {
                let list = Location::new(list)?;
                let file = list.open().map_err(|error| match list.path() {
                    Some(_) => Error::Usage(format!("{list}: {error}")),
                    None => Error::List(list.to_string(), error),
                })?;
                inputs.add_list(&list.to_string(), file)?;
            }
            None => {}
        }
        Ok(inputs)
    }
}
