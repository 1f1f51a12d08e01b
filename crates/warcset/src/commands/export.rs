//! `warcset export`.

use super::{eval::share, other_inputs::OtherInputs};
use crate::{
    Exit,
    options::{InputArgs, SettingsArgs, ThreadsArg},
    terminal::{self, count},
};
use anyhow::Result;
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use std::{
    io::{self, IsTerminal, Write},
    ops::RangeInclusive,
    path::{Path, PathBuf},
};
use warcset_captures::read::Role;
use warcset_charset::Kind;
use warcset_jobs::{
    export::{self, Format, Summary},
    inputs::Input,
};
use warcset_store::Error;

const FILTERS: &str = "Filters";
const KINDS: &[Kind] = &[Kind::Html, Kind::Xml, Kind::Css, Kind::Js, Kind::Json, Kind::Text];
const ROLES: &[Role] = &[Role::Page, Role::Empty, Role::Extract, Role::Crawler, Role::Fix];

/// Write text captures as UTF-8: as WARC, WET, Parquet or lines of JSON. INPUT may be the tables of a scan or merge
#[derive(Args)]
#[command(
    after_help = "Examples:\n  warcset export crawl/ -o utf8.warc.gz\n  warcset export crawl/ -o texts/ --repair\n  warcset export merged -o text.wet.gz\n  warcset export crawl/ -o - --kind html --status 2xx --min-confidence 0.9"
)]
pub struct Export {
    #[command(flatten)]
    other_inputs: OtherInputs,
    #[command(flatten)]
    inputs: InputArgs,
    /// NAME.warc.gz, .wet.gz, .parquet, .jsonl or .jsonl.gz; FOLDER/ for one file for each input, with
    /// resume; either on s3://; or - for stdout
    #[arg(long, short, value_name = "OUTPUT")]
    output: PathBuf,
    /// The form of a folder's files or of stdout [default: parquet, and jsonl]
    #[arg(long, ignore_case = true, value_parser = one_of(Format::ALL, format_name))]
    format: Option<Format>,
    /// Write a folder's files again, even those that are up to date
    #[arg(long)]
    force: bool,
    /// Look at every text, and repair mojibake, mixed encodings and font-encoded text
    #[arg(long)]
    repair: bool,
    #[command(flatten)]
    threads: ThreadsArg,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    /// Only these values of content_kind, such as html,text
    #[arg(long, help_heading = FILTERS, value_delimiter = ',', ignore_case = true, value_parser = one_of(KINDS, Kind::name))]
    kind: Vec<Kind>,
    /// Only these roles; page leaves out empty bodies, text extracts and crawlers' own records
    #[arg(long, help_heading = FILTERS, value_delimiter = ',', ignore_case = true, value_parser = one_of(ROLES, Role::name))]
    role: Vec<Role>,
    /// Only these HTTP statuses, such as 200, 2xx or 200-399
    #[arg(long, help_heading = FILTERS, value_delimiter = ',', value_parser = statuses)]
    status: Vec<RangeInclusive<u16>>,
    /// Only text whose confidence is at least this, from 0 to 1; and only repairs that sure
    /// [default: all text, and repairs from 0.95]
    #[arg(long, help_heading = FILTERS, value_name = "P", value_parser = share)]
    min_confidence: Option<f64>,
    #[command(flatten)]
    settings: SettingsArgs,
}

fn format_name(format: Format) -> &'static str {
    match format {
        Format::Warc => "warc",
        Format::Wet => "wet",
        _ => format.extension(),
    }
}

pub(super) fn one_of<T: Copy + Send + Sync>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().map(|&value| name(value))).try_map(move |given| {
        values.iter().copied().find(|&it| name(it).eq_ignore_ascii_case(&given)).ok_or("unknown")
    })
}

fn statuses(text: &str) -> Result<RangeInclusive<u16>, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let (first, last) = match (text.split_once('-'), text.strip_suffix("xx")) {
        (Some((first, last)), _) => (first.into(), last.into()),
        (_, Some(class)) => (format!("{class}00"), format!("{class}99")),
        _ => (text.clone(), text.clone()),
    };
    let status = |text: String| text.parse().ok().filter(|status| (100..1000).contains(status));
    let range = status(first).zip(status(last)).map(|(first, last)| first..=last);
    range.filter(|range| !range.is_empty()).ok_or("expected a status such as 200, 2xx or 200-399")
}

impl Export {
    pub fn run(self) -> Result<Exit> {
        self.threads.apply()?;
        let is_stdout = self.output == Path::new("-");
        let is_binary = self.format.is_some_and(|format| format != Format::Jsonl);
        if is_stdout && is_binary && io::stdout().is_terminal() {
            return Err(
                Error::Usage("this format is not for a terminal; redirect it".into()).into()
            );
        }
        let (tables, settings) = (self.inputs.tables()?, self.settings.settings());
        let inputs = if tables.is_none() { archives(&self.inputs)? } else { Vec::new() };
        let mut export = export::Export::to(&self.output);
        (export.repair, export.format, export.force) = (self.repair, self.format, self.force);
        export.min_repair_confidence =
            self.min_confidence.map_or(export.min_repair_confidence, |it| it as f32);
        export.other_inputs = self.other_inputs.0;
        let filter = &mut export.filter;
        (filter.kinds, filter.roles, filter.statuses) = (self.kind, self.role, self.status);
        filter.min_confidence = self.min_confidence.unwrap_or(0.0) as f32;

        let (storage, progress) = (self.inputs.storage()?, super::progress(&inputs));
        let summary = match &tables {
            Some(tables) => export.run_on_tables(tables, &settings, &progress),
            None => export.run_with_storage(storage, &inputs, &settings, &progress),
        };
        let summary = match summary {
            // Whoever was reading has seen enough.
            Err(Error::Output(_, error))
                if is_stdout && error.kind() == io::ErrorKind::BrokenPipe =>
            {
                return Ok(Exit::Success);
            }
            summary => summary?,
        };
        drop(progress);
        if summary.skipped_inputs < inputs.len() as u64 {
            let scope =
                if summary.skipped_inputs > 0 { " in the inputs that this run read" } else { "" };
            for rule in settings.overrides.unmatched() {
                terminal::warn(format_args!("{rule}{scope}"));
            }
        }
        let exit = warn_of_gaps(&summary);
        let name = self.inputs.location(&self.output)?.to_string();
        let name = if is_stdout { "stdout" } else { &name };
        let for_people = |out: &mut Vec<u8>, summary: &Summary| describe(out, summary, name);
        match is_stdout {
            true => {
                drop(io::stderr().write_all(&terminal::render(&summary, self.json, for_people)?))
            }
            false => terminal::print(&summary, self.json, for_people)?,
        }
        Ok(exit)
    }
}

fn archives(arguments: &InputArgs) -> Result<Vec<Input>> {
    let inputs = arguments.find()?;
    if inputs.still_open() > 0 {
        terminal::warn(format_args!(
            "skipped {} still being written",
            count(inputs.still_open(), ".open file")
        ));
    }
    Ok(inputs.into_vec())
}

fn warn_of_gaps(summary: &Summary) -> Exit {
    for (number, fate) in [
        (summary.undecodable, "left out for want of a decoder; scan flags them no_decoder"),
        (summary.over_limit, "cut at the payload limit; raise --payload-limit"),
    ] {
        if number > 0 {
            terminal::warn(format_args!("{} {fate}", count(number, "text capture")));
        }
    }
    let exit = super::warn_of(&summary.troubled);
    for file in &summary.kept {
        terminal::warn(format_args!(
            "{file}: kept as it was, since it holds text that this run did not get; remove it to export without that"
        ));
    }
    if summary.kept.is_empty() { exit } else { Exit::BadInput }
}

fn describe(out: &mut Vec<u8>, summary: &Summary, output: &str) -> io::Result<()> {
    let files = match summary.files {
        ..2 => String::new(),
        files => format!(", in {}", count(files, "file")),
    };
    let texts = |number| count(number, "text capture");
    write!(out, "Wrote {} to {}{files}.", texts(summary.exported), terminal::line(output))?;
    if summary.filtered_out > 0 {
        write!(out, " The filters left out {}.", texts(summary.filtered_out))?;
    }
    if summary.unsure_repairs > 0 {
        write!(out, " Left {} unrepaired, below --min-confidence.", texts(summary.unsure_repairs))?;
    }
    if summary.skipped_inputs > 0 {
        write!(out, " Skipped {} as done.", count(summary.skipped_inputs, "input"))?;
    }
    writeln!(out)
}
