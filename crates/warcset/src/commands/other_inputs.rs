//! The files that a command reads besides its archives, so that it never writes over one.

use clap::{ArgMatches, Args, Command, FromArgMatches};
use std::path::PathBuf;

const ARGUMENTS: [&str; 4] = ["config", "inputs_from", "overrides", "headers_from"];

/// Adds no argument. Flatten it first, as the other fields take their values away.
pub struct OtherInputs(pub Vec<PathBuf>);

impl FromArgMatches for OtherInputs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let values = ARGUMENTS.iter().filter_map(|id| matches.try_get_raw(id).ok().flatten());
        Ok(Self(values.flatten().map(Into::into).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|inputs| *self = inputs)
    }
}

impl Args for OtherInputs {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}
