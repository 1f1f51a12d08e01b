//! `warcset export`.

use crate::{
    Exit,
    options::{InputArgs, SettingsArgs, ThreadsArg},
    terminal::{self, count},
};
use anyhow::Result;
use clap::Args;
use std::{io::Write, path::PathBuf};
use warcset_study::export;

/// Write every text capture as UTF-8, to a WARC or a Parquet file
#[derive(Args)]
#[command(
    after_help = "Examples:\n  warcset export crawl/ -o utf8.warc.gz\n  warcset export crawl/ -o text.parquet --repair"
)]
pub struct Export {
    #[command(flatten)]
    inputs: InputArgs,
    /// NAME.warc.gz for conversion records, or NAME.parquet for a table of texts
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Undo double encoding, and decode each stretch of a mixed body by its own encoding
    #[arg(long)]
    repair: bool,
    #[command(flatten)]
    threads: ThreadsArg,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingsArgs,
}

impl Export {
    pub fn run(self) -> Result<Exit> {
        self.threads.apply()?;
        let inputs = self.inputs.find()?;
        if inputs.still_open() > 0 {
            terminal::warn(format_args!(
                "skipped {} still being written",
                count(inputs.still_open(), ".open file")
            ));
        }
        let inputs = inputs.into_vec();
        let mut export = export::Export::to(&self.output);
        export.repair = self.repair;
        let summary = export.run(&inputs, &self.settings.settings(), &super::progress(&inputs))?;
        for (number, fate) in [
            (summary.undecodable, "left out for want of a decoder; scan flags them no_decoder"),
            (summary.over_limit, "cut at the payload limit; raise --payload-limit"),
        ] {
            if number > 0 {
                terminal::warn(format_args!("{} {fate}", count(number, "text capture")));
            }
        }
        let exit = super::warn_of(&summary.troubled);
        terminal::print(&summary, self.json, |out, summary| {
            let name = self.output.to_string_lossy();
            writeln!(
                out,
                "Wrote {} to {}.",
                count(summary.exported, "text capture"),
                terminal::line(&name)
            )
        })?;
        Ok(exit)
    }
}
