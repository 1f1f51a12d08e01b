//! `warcset scan`.

use crate::{
    Exit,
    options::{InputArgs, SettingsArgs, ThreadsArg},
    progress::Progress,
    terminal::{self, count},
};
use anyhow::Result;
use clap::Args;
use indicatif::{HumanBytes, HumanCount};
use serde::Serialize;
use std::{
    collections::BTreeMap,
    ffi::OsString,
    io::{self, Write},
    time::Instant,
};
use warcset_pipeline::{Location, Output, Plan, Redo, Summary, run};

const MOST_LISTED: usize = 12;

/// Decide the encoding of every capture, and write four Parquet tables
#[derive(Args)]
#[command(
    after_help = "Examples:\n  warcset scan crawl/ -o out\n  warcset scan --inputs-from warc.paths.gz --base /data -o out --json\n  warcset scan s3://archive/crawl/ -o s3://archive/charsets"
)]
pub struct Scan {
    #[command(flatten)]
    inputs: InputArgs,
    /// The folder or s3:// prefix for the tables; inputs that it already has are skipped
    #[arg(long, short, value_name = "OUT")]
    output: OsString,
    #[command(flatten)]
    threads: ThreadsArg,
    /// Also redo the inputs that an older version did
    #[arg(long)]
    upgrade: bool,
    /// Redo every input
    #[arg(long)]
    force: bool,
    /// List what would be done, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingsArgs,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    skipped_open: u64,
    seconds: f64,
    output: String,
}

impl Scan {
    pub fn run(self) -> Result<Exit> {
        let started = Instant::now();
        self.threads.apply()?;
        let (settings, inputs) = (self.settings.settings(), self.inputs.find()?);
        let skipped_open = inputs.still_open();
        let mut output = Output::new(Location::new(&self.output)?)?;
        if !self.dry_run {
            output.prepare()?;
        }
        let redo = match (self.force, self.upgrade) {
            (true, _) => Redo::Everything,
            (_, true) => Redo::Older,
            _ => Redo::Nothing,
        };
        let plan = Plan::new(inputs.into_vec(), &output, &settings, redo)?;
        if self.dry_run {
            self.print_plan(&plan, skipped_open)?;
            return Ok(Exit::Success);
        }
        let progress = Progress::new(plan.bytes());
        let summary = run(plan, &output, &settings, &progress)?;
        drop(progress);

        let exit = if summary.troubled.is_empty() { Exit::Success } else { Exit::BadInput };
        let report = Report {
            summary,
            skipped_open,
            seconds: started.elapsed().as_secs_f64(),
            output: output.location().to_string(),
        };
        let printed = match self.json {
            true => writeln!(io::stdout(), "{}", serde_json::to_string(&report)?),
            false => report.print(&mut io::stdout().lock()),
        };
        // The tables are written, so a reader that has gone must not hide the exit code.
        printed.or_else(|error| {
            if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
        })?;
        Ok(exit)
    }

    fn print_plan(&self, plan: &Plan, skipped_open: u64) -> io::Result<()> {
        let mut stdout = io::BufWriter::new(io::stdout().lock());
        if self.json {
            let task = |(input, reason): (&warcset_pipeline::Input, warcset_pipeline::Reason)| serde_json::json!({"warc_filename": &*input.name, "reason": reason.name()});
            let tasks: Vec<_> = plan.tasks().map(task).collect();
            let plan = serde_json::json!({"would_scan": tasks, "bytes": plan.bytes(), "skipped": plan.skipped(), "skipped_open": skipped_open});
            writeln!(stdout, "{plan}")?;
        } else {
            for (input, reason) in plan.tasks() {
                writeln!(stdout, "{:8} {}", reason.name(), terminal::line(&input.name))?;
            }
            writeln!(
                stdout,
                "Would scan {} ({}).",
                count(plan.tasks().len() as u64, "input"),
                HumanBytes(plan.bytes())
            )?;
            print_skipped(&mut stdout, plan.skipped(), 0, skipped_open)?;
        }
        stdout.flush()
    }
}

impl Report {
    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let summary = &self.summary;
        let inputs = count(summary.complete + summary.damaged + summary.failed, "input");
        let (captures, bytes) = (count(summary.captures, "capture"), HumanBytes(summary.bytes));
        writeln!(out, "Scanned {inputs} ({bytes}) in {:.1} s: {captures}.", self.seconds)?;
        if !summary.troubled.is_empty() {
            writeln!(
                out,
                "{} damaged and {} failed: see the problems table.",
                summary.damaged, summary.failed
            )?;
        }
        print_skipped(out, summary.skipped, summary.older_version, self.skipped_open)?;
        if !summary.charsets.is_empty() {
            print_shares(out, "Text captures by charset", &summary.charsets)?;
            print_shares(out, "Decided by", &summary.charset_sources)?;
            let verdicts = |verdict| summary.verdicts.get(verdict).copied().unwrap_or(0);
            let tested = count(verdicts("contradicted") + verdicts("consistent"), "testable label");
            writeln!(
                out,
                "\n{} of {tested} contradicted by the bytes.",
                HumanCount(verdicts("contradicted"))
            )?;
        }
        let files =
            format!("{}/records/*.parquet", terminal::line(self.output.trim_end_matches('/')))
                .replace('\'', "''");
        writeln!(
            out,
            "\nTry in DuckDB:\n  SELECT charset, count(*) FROM '{files}' GROUP BY ALL ORDER BY 2 DESC;"
        )
    }
}

fn print_skipped(out: &mut impl Write, done: u64, older: u64, open: u64) -> io::Result<()> {
    if done > 0 {
        writeln!(out, "Skipped {} already done.", count(done, "input"))?;
    }
    if older > 0 {
        writeln!(
            out,
            "An older version did {} of them; --upgrade redoes those.",
            HumanCount(older)
        )?;
    }
    if open > 0 {
        writeln!(out, "Skipped {} still being written.", count(open, ".open file"))?;
    }
    Ok(())
}

fn print_shares(
    out: &mut impl Write,
    title: &str,
    counts: &BTreeMap<String, u64>,
) -> io::Result<()> {
    let total: u64 = counts.values().sum();
    let mut rows: Vec<(String, u64)> = counts.clone().into_iter().collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.1));
    if rows.len() > MOST_LISTED + 1 {
        let rest = rows.split_off(MOST_LISTED);
        rows.push((count(rest.len() as u64, "other"), rest.iter().map(|row| row.1).sum()));
    }
    writeln!(out, "\n{title}")?;
    for (name, number) in rows {
        let share = 100.0 * number as f64 / total as f64;
        writeln!(out, "  {name:18} {:>11} {share:5.1}%", HumanCount(number).to_string())?;
    }
    Ok(())
}
