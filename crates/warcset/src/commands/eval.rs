//! `warcset eval`.

use super::other_inputs::OtherInputs;
use crate::{
    Exit,
    options::{self, InputArgs, SettingsArgs, ThreadsArg},
    terminal::{self, count, row, section},
};
use anyhow::Result;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use indicatif::HumanCount;
use std::{
    collections::BTreeSet,
    io::{self, Write},
    num::NonZeroU32,
    path::PathBuf,
};
use warcset_jobs::eval::{self, Baseline, Detector, Evaluation, Group, Truth};
use warcset_store::Error;

const MOST_CONFUSIONS: usize = 3;

/// Score warcset, a browser, chardetng and other detectors against known encodings
#[derive(Args)]
#[command(
    after_help = "Examples:\n  warcset eval crawl/ --labels labels.tsv -o scores --min-accuracy 0.99\n  warcset eval crawl/ --from-declared --truncate 8,32,128\n  warcset eval suite/ --predictions chardet=chardet.tsv",
    mut_arg("inputs", |arg| arg.help("Archives or folders of them; without --labels and --from-declared, folders with a subfolder of files for each encoding"))
)]
pub struct Eval {
    // First, as `inputs` takes the values away.
    #[command(flatten)]
    suites: Suites,
    #[command(flatten)]
    other_inputs: OtherInputs,
    #[command(flatten)]
    inputs: InputArgs,
    /// A table with the columns url and encoding, and optionally fetch_time or content_digest
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Take as labels the declarations that the bytes bear out, and hide them from the detectors
    #[arg(long, conflicts_with = "labels")]
    from_declared: bool,
    /// A folder for results.parquet and summary.json
    #[arg(long, short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Also score each body cut to N bytes, counted from its first non-ASCII one
    #[arg(long, value_name = "N", value_delimiter = ',')]
    truncate: Vec<NonZeroU32>,
    /// Take every capture to be from this TLD; com gives the generic mode
    #[arg(long, value_parser = options::tld)]
    tld: Option<String>,
    /// Also score an outside detector's answers, in a table like the labels
    #[arg(long, value_name = "NAME=FILE", value_parser = predictions)]
    predictions: Vec<(String, PathBuf)>,
    /// Exit with 4 if warcset's accuracy is below this, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_accuracy: Option<f64>,
    /// Exit with 4 if warcset does worse than in this earlier OUT or --json output
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadsArg,
    /// Print the scores as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingsArgs,
}

/// The INPUTs as they were given. A suite's folder holds no archives for [`InputArgs`] to find.
struct Suites(Vec<PathBuf>);

impl FromArgMatches for Suites {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.get_raw("inputs").into_iter().flatten().map(Into::into).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|suites| *self = suites)
    }
}

impl Args for Suites {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

fn predictions(text: &str) -> Result<(String, PathBuf), &'static str> {
    let parts = text.split_once('=').filter(|(name, file)| !name.is_empty() && !file.is_empty());
    parts.map(|(name, file)| (name.into(), file.into())).ok_or("expected NAME=FILE")
}

pub(super) fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a number from 0 to 1, such as 0.99")
}

impl Eval {
    pub fn run(self) -> Result<Exit> {
        self.threads.apply()?;
        // Read first, as this run may write over it.
        let baseline = self.baseline.as_deref().map(Baseline::read).transpose()?;
        let is_suite = self.labels.is_none() && !self.from_declared;
        let inputs = if is_suite { Vec::new() } else { self.inputs.find()?.into_vec() };
        let progress = super::progress(&inputs);
        let mut eval = eval::Eval::new(match self.labels {
            Some(labels) => Truth::Labels(inputs, labels),
            None if self.from_declared => Truth::Declarations(inputs),
            None if self.suites.0.is_empty() => {
                return Err(Error::Usage(
                    "a list of archives needs --labels or --from-declared".into(),
                )
                .into());
            }
            None => Truth::Suites(self.suites.0),
        });
        let lengths = BTreeSet::from_iter(self.truncate);
        eval.truncate = lengths.into_iter().map(|length| length.get() as usize).collect();
        (eval.tld, eval.predictions, eval.output) = (self.tld, self.predictions, self.output);
        eval.other_inputs = self.other_inputs.0;
        let evaluation = eval.run(&self.settings.settings(), &progress)?;
        drop(progress);

        terminal::print(&evaluation, self.json, print)?;
        let exit = super::warn_of(&evaluation.troubled);
        let failures = evaluation.failed_gates(self.min_accuracy, baseline);
        evaluation.warnings.iter().chain(&failures).for_each(terminal::warn);
        Ok(if failures.is_empty() { exit } else { Exit::GateFailed })
    }
}

fn percent(share: f64) -> String {
    // Rounding must not make a score with a miss look perfect.
    format!("{:.1}%", if share < 1.0 { (100.0 * share).min(99.9) } else { 100.0 })
}

fn print(out: &mut Vec<u8>, evaluation: &Evaluation) -> io::Result<()> {
    let detectors = &evaluation.detectors;
    writeln!(out, "Scored {}.", count(evaluation.captures, "capture"))?;
    let mut rows =
        vec![row!["detector", "accuracy", "95% interval", "right", "exact name", "no answer"]];
    rows.extend(detectors.iter().map(|Detector { name, score, .. }| {
        let [right, exact, silent] =
            [score.right, score.exact, score.captures - score.answered].map(HumanCount);
        row![
            name,
            percent(score.accuracy),
            score.interval.map(percent).join("-"),
            right,
            exact,
            silent
        ]
    }));
    section(out, "Answers that give the label's text", &rows)?;
    section(out, "By encoding", &breakdown("label", detectors, |it| &it.by_encoding))?;
    section(out, "By TLD mode", &breakdown("mode", detectors, |it| &it.by_tld_mode))?;
    section(
        out,
        "By non-ASCII bytes",
        &breakdown("bytes", detectors, |it| &it.by_non_ascii_bytes),
    )?;
    section(out, "Cut to a length", &breakdown("bytes", detectors, |it| &it.by_length))?;

    let mut rows = vec![row!["detector", "label", "answer", "captures"]];
    for Detector { name, confusions, .. } in detectors {
        let answered = confusions
            .iter()
            .filter_map(|it| Some(row![name, it.label, it.answer?, HumanCount(it.captures)]));
        rows.extend(answered.take(MOST_CONFUSIONS));
    }
    section(out, "The commonest confusions", &rows)?;

    let mut rows = vec![row!["confidence", "captures", "mean confidence", "accuracy"]];
    rows.extend(detectors.iter().flat_map(|it| &it.calibration).map(
        |Group { name, score, mean_confidence, .. }| {
            let mean = format!("{:.1}%", 100.0 * mean_confidence.unwrap_or(0.0));
            row![name, HumanCount(score.captures), mean, percent(score.accuracy)]
        },
    ));
    section(out, "Calibration of warcset", &rows)
}

/// A row for each group, and a column for each detector that has the groups.
fn breakdown(
    heading: &str,
    detectors: &[Detector],
    groups: fn(&Detector) -> &Vec<Group>,
) -> Vec<Vec<String>> {
    let mut rows = vec![row![heading, "captures"]];
    let first = detectors.iter().take(1).flat_map(groups);
    rows.extend(first.map(|group| row![group.name, HumanCount(group.score.captures)]));
    for detector in detectors.iter().filter(|detector| !groups(detector).is_empty()) {
        let cells = groups(detector).iter().map(|group| percent(group.score.accuracy));
        let cells = std::iter::once(detector.name.clone()).chain(cells);
        rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }
    rows
}
