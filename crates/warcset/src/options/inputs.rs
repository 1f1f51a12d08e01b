//! The arguments that name archives, and say how to reach them.

use super::settings::NONE;
use clap::Args;
use std::{
    ffi::{OsStr, OsString},
    fs, io,
    path::{Path, PathBuf},
    sync::OnceLock,
    time::Duration,
};
use warcset_jobs::{find::Collection, inputs::Inputs};
use warcset_store::{Error, Location, Logins, Output, Result, Storage, StorageOptions};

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
    /// Try a request again up to N times, with pauses that double
    #[arg(long, help_heading = REMOTE, value_name = "N", default_value_t = StorageOptions::DEFAULT_RETRIES)]
    retries: u32,
    /// Give a request up when the server is silent for this long
    #[arg(long, help_heading = REMOTE, value_name = "SECONDS", default_value_t = StorageOptions::DEFAULT_TIMEOUT.as_secs(), value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    /// Log in with a cookies.txt, or a file of `[HOST]` lines and each one's `Name: value` headers
    #[arg(long, help_heading = REMOTE, value_name = "FILE")]
    headers_from: Option<PathBuf>,
    #[arg(skip)]
    storage: OnceLock<Storage>,
}

impl RemoteArgs {
    /// The one storage of this run.
    pub fn storage(&self) -> Result<&Storage> {
        if let Some(storage) = self.storage.get() {
            return Ok(storage);
        }
        let mut options = StorageOptions::default();
        (options.anonymous, options.instance_metadata) =
            (self.no_sign_request, self.instance_metadata);
        (options.retries, options.timeout) = (self.retries, Duration::from_secs(self.timeout));
        options.logins = self.headers_from.as_deref().map(logins).transpose()?.unwrap_or_default();
        Ok(self.storage.get_or_init(|| Storage::new(options)))
    }

    pub fn location(&self, given: impl AsRef<OsStr>) -> Result<Location> {
        Location::with_storage(given, self.storage()?)
    }

    /// `--base`, or else the one that a folder has `kept`.
    pub fn base(
        &self,
        given: Option<&OsString>,
        kept: Option<Location>,
    ) -> Result<Option<Location>> {
        match given {
            Some(base) => (base != NONE).then(|| self.location(base)).transpose(),
            None => Ok(kept),
        }
    }
}

fn logins(path: &Path) -> Result<Logins> {
    let fault = |cause: String| Error::Usage(format!("{}: {cause}", path.display()));
    let bytes = fs::read(path).map_err(|error| fault(error.to_string()))?;
    Logins::parse(&encoding_rs::UTF_8.decode(&bytes).0).map_err(fault)
}

/// The archives to read.
#[derive(Args)]
pub struct InputArgs {
    /// Archives, or folders to search for them: paths, or http(s):// or s3:// URLs
    #[arg(value_name = "INPUT", required_unless_present = "inputs_from")]
    inputs: Vec<OsString>,
    /// Read inputs from a list, one to a line, or a CDX or CDXJ index; gzipped or not; - is stdin
    #[arg(long, value_name = "LIST")]
    inputs_from: Option<OsString>,
    /// A prefix to leave out of the inputs' names, and to put before a list's relative entries; or none
    #[arg(long, value_name = "PREFIX")]
    base: Option<OsString>,
    #[command(flatten)]
    remote: RemoteArgs,
}

impl InputArgs {
    pub fn storage(&self) -> Result<&Storage> {
        self.remote.storage()
    }

    pub fn location(&self, given: impl AsRef<OsStr>) -> Result<Location> {
        self.remote.location(given)
    }

    pub fn base(&self, kept: Option<Location>) -> Result<Option<Location>> {
        self.remote.base(self.base.as_ref(), kept)
    }

    /// The tables of a scan or merge, if those are all that is named.
    pub fn tables(&self) -> Result<Option<Collection>> {
        let ([only], None) = (&self.inputs[..], &self.inputs_from) else { return Ok(None) };
        let location = Some(self.location(only)?).filter(Collection::is_named_by);
        location.map(|it| Collection::open(Output::existing(it)?, self.base(None)?)).transpose()
    }

    pub fn find(&self) -> Result<Inputs> {
        self.find_under(self.base(None)?)
    }

    pub fn find_under(&self, base: Option<Location>) -> Result<Inputs> {
        let mut inputs = Inputs::with_storage(base, self.storage()?);
        // The list is first, so that a bad line is found before any request for an input.
        match &self.inputs_from {
            Some(list) if list.as_os_str() == "-" => {
                inputs.add_list("stdin", io::stdin().lock())?
            }
            Some(list) => {
                let list = self.location(list)?;
                let file = list.open().map_err(|error| match list.path() {
                    Some(_) => Error::Usage(format!("{list}: {error}")),
                    None => Error::List(list.to_string(), error),
                })?;
                inputs.add_list(&list.to_string(), file)?;
            }
            None => {}
        }
        for input in &self.inputs {
            inputs.add(self.location(input)?)?;
        }
        inputs.passed_over().iter().for_each(crate::terminal::warn);
        Ok(inputs)
    }
}
