//! Arguments that several commands share.

mod inputs;
pub mod kept;
mod record;
mod settings;

pub use inputs::{InputArgs, RemoteArgs};
pub use record::RecordArgs;
pub use settings::{SettingsArgs, charset, overrides, tld};

use anyhow::{Context, Result};
use clap::Args;

#[derive(Args)]
pub struct ThreadsArg {
    /// Worker threads [default: one for each core]
    #[arg(long, short = 'j', value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadsArg {
    /// As rayon takes it: 0 is one for each core.
    pub fn count(&self) -> usize {
        self.threads.map_or(0, usize::from)
    }

    /// Sizes the global pool.
    pub fn apply(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.count());
        pool.build_global().context("cannot start threads")
    }
}
