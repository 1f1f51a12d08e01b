//! `warcset completions` and `man`, both made from the argument definitions.

use super::Cli;
use crate::Exit;
use anyhow::{Context, Result};
use clap::{Args, CommandFactory};
use std::{
    io::{self, Write},
    path::PathBuf,
};

/// Print a completion script for a shell
#[derive(Args)]
#[command(
    after_help = "Example:\n  warcset completions bash > ~/.local/share/bash-completion/completions/warcset"
)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<Exit> {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "warcset", &mut script);
        io::stdout().write_all(&script)?;
        Ok(Exit::Success)
    }
}

/// Print the man page, or write one for every command
#[derive(Args)]
#[command(after_help = "Example:\n  warcset man -o ~/.local/share/man/man1")]
pub struct Man {
    /// The folder to write the pages to
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<Exit> {
        match self.output {
            Some(folder) => std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
                .with_context(|| folder.display().to_string())?,
            None => clap_mangen::Man::new(Cli::command()).render(&mut io::stdout().lock())?,
        }
        Ok(Exit::Success)
    }
}
