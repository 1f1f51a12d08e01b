//! `warcset scan`.

use crate::{
    Exit,
    options::{InputArgs, SettingsArgs, ThreadsArg, kept},
    progress::Progress,
    terminal::{self, count},
};
use anyhow::Result;
use clap::{Args, ValueEnum};
use indicatif::{HumanBytes, HumanCount};
use serde_json::json;
use std::{
    collections::BTreeMap,
    ffi::OsString,
    io::{self, Write},
};
use warcset_captures::{Settings, TextForm};
use warcset_jobs::{
    inputs::{Inputs, Memory, Observer},
    scan::{Plan, Redo, ScanReport, scan},
};
use warcset_store::Output;

const MOST_LISTED: usize = 12;

/// Decide the encoding of every capture, and write Parquet tables
#[derive(Args)]
#[command(
    after_help = "Examples:\n  warcset scan crawl/ -o out\n  warcset scan --inputs-from warc.paths.gz --base /data -o out --json\n  warcset scan s3://archive/crawl/ -o s3://archive/charsets"
)]
pub struct Scan {
    #[command(flatten)]
    pub inputs: InputArgs,
    /// The folder or s3:// prefix for the tables; it keeps its settings, and inputs that it has are skipped
    #[arg(long, short, value_name = "OUT")]
    pub output: OsString,
    #[command(flatten)]
    pub threads: ThreadsArg,
    /// Also write each capture's text, as the table `text`
    #[arg(long, value_name = "FORM", num_args = 0..=1, require_equals = true, default_missing_value = "full")]
    text: Option<TextArg>,
    /// Look for mojibake in every text, and with --text undo it
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    repair: Option<bool>,
    /// Also redo the inputs that an older version did
    #[arg(long)]
    upgrade: bool,
    /// Read the tables of finished inputs, and redo those with a changed bit
    #[arg(long)]
    verify_tables: bool,
    /// Redo every input, even one that has lost captures since
    #[arg(long)]
    force: bool,
    /// List what would be done, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingsArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum TextArg {
    /// What `cat` prints
    #[value(alias = "true")]
    Full,
    /// What a reader sees: no markup, scripts or styles
    Visible,
    /// No text, whatever a config file or the folder says
    #[value(alias = "false")]
    None,
}

impl Scan {
    /// Those that are given, as if the folder were new.
    pub fn settings(&self) -> Settings {
        self.settings_over(Settings::default())
    }

    fn settings_over(&self, kept: Settings) -> Settings {
        let mut settings = self.settings.over(kept);
        settings.charset.repair = self.repair.unwrap_or(settings.charset.repair);
        settings.text = match self.text {
            Some(TextArg::Full) => Some(TextForm::Full),
            Some(TextArg::Visible) => Some(TextForm::Visible),
            Some(TextArg::None) => None,
            None => settings.text,
        };
        settings
    }

    fn redo(&self) -> Redo {
        match (self.force, self.upgrade, self.verify_tables) {
            (true, ..) => Redo::Everything,
            (_, true, true) => Redo::OlderOrDamaged,
            (_, true, _) => Redo::Older,
            (.., true) => Redo::Damaged,
            _ => Redo::Nothing,
        }
    }

    /// The inputs and the settings, and those flags among them that the folder has kept.
    fn request(&self, output: &Output) -> warcset_store::Result<(Inputs, Settings, Vec<String>)> {
        let Memory { base, settings } = Memory::recall(output)?;
        let in_force =
            Memory { base: self.inputs.base(base)?, settings: self.settings_over(settings) };
        let kept = kept::flags(
            &in_force,
            &Memory { base: self.inputs.base(None)?, settings: self.settings() },
        );
        Ok((self.inputs.find_under(in_force.base)?, in_force.settings, kept))
    }

    /// Scans, on the current rayon pool.
    pub fn scan(&self, observer: &dyn Observer) -> warcset_store::Result<ScanReport> {
        let output = self.inputs.location(&self.output)?;
        let (inputs, settings, kept) = self.request(&Output::new(output.clone())?)?;
        let mut report = scan(inputs, output, &settings, self.redo(), observer)?;
        report.kept_settings = kept;
        Ok(report)
    }

    pub fn run(self) -> Result<Exit> {
        self.threads.apply()?;
        if self.dry_run {
            let output = Output::new(self.inputs.location(&self.output)?)?;
            let (inputs, settings, kept) = self.request(&output)?;
            let skipped_open = inputs.still_open();
            let plan = Plan::new(inputs.into_vec(), &output, &settings, self.redo())?;
            print_plan(&plan, skipped_open, &kept, self.json)?;
            return Ok(Exit::Success);
        }
        let report = self.scan(&Progress::new(0))?;
        warn(&report);
        terminal::print(&report, self.json, print_report)?;
        Ok(if report.summary.troubled.is_empty() { Exit::Success } else { Exit::BadInput })
    }
}

fn warn(report: &ScanReport) {
    let scope = if report.summary.skipped > 0 { " in the inputs that this run read" } else { "" };
    for message in &report.unmatched_overrides {
        terminal::warn(format_args!("{message}{scope}"));
    }
    if report.without_text > 0 {
        let inputs = count(report.without_text, "input");
        terminal::warn(format_args!("the text table lacks {inputs}, scanned without --text"));
    }
}

fn print_plan(plan: &Plan, skipped_open: u64, kept: &[String], as_json: bool) -> io::Result<()> {
    let tasks = (plan.tasks())
        .map(|(input, reason)| json!({"warc_filename": &*input.name, "reason": reason.name()}));
    let facts = json!({
        "would_scan": Vec::from_iter(tasks),
        "bytes": plan.bytes(),
        "unknown_sizes": plan.unknown_sizes(),
        "skipped": plan.skipped(),
        "skipped_open": skipped_open,
        "kept_settings": kept,
    });
    terminal::print(&facts, as_json, |out, _| {
        kept::print(out, kept)?;
        for (input, reason) in plan.tasks() {
            writeln!(out, "{:8} {}", reason.name(), terminal::line(&input.name))?;
        }
        let unknown = match plan.unknown_sizes() {
            0 => String::new(),
            inputs => format!(", and {} of unknown size", HumanCount(inputs)),
        };
        let inputs = count(plan.tasks().len() as u64, "input");
        writeln!(out, "Would scan {inputs} ({}{unknown}).", HumanBytes(plan.bytes()))?;
        print_skipped(out, plan.skipped(), 0, skipped_open)
    })
}

fn print_report(out: &mut Vec<u8>, report: &ScanReport) -> io::Result<()> {
    let summary = &report.summary;
    kept::print(out, &report.kept_settings)?;
    if report.upgraded > 0 {
        writeln!(out, "Upgraded the tables of {}.", count(report.upgraded, "input"))?;
    }
    let inputs = count(summary.complete + summary.damaged + summary.failed, "input");
    let (captures, bytes) = (count(summary.captures, "capture"), HumanBytes(summary.bytes));
    writeln!(out, "Scanned {inputs} ({bytes}) in {:.1} s: {captures}.", report.seconds)?;
    if !summary.troubled.is_empty() {
        writeln!(
            out,
            "{} damaged and {} failed: see the warnings and the problems table.",
            summary.damaged, summary.failed
        )?;
    }
    print_skipped(out, summary.skipped, summary.older_version, report.skipped_open)?;
    if !summary.charsets.is_empty() {
        print_shares(out, "Pages by charset", &summary.charsets)?;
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
        format!("{}/records/*.parquet", terminal::line(report.output.trim_end_matches('/')))
            .replace('\'', "''");
    writeln!(
        out,
        "\nTry in DuckDB:\n  SELECT charset, count(*) FROM '{files}' GROUP BY ALL ORDER BY 2 DESC;"
    )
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
