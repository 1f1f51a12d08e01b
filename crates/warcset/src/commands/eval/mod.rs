//! `warcset eval`.

pub(super) mod changes;
mod print;

use super::other_inputs::OtherInputs;
use crate::{
    Exit,
    options::{self, InputArgs, SettingsArgs, ThreadsArg},
    terminal,
};
use anyhow::Result;
use clap::{
    ArgMatches, Args, Command, FromArgMatches,
    builder::{PossibleValuesParser, TypedValueParser},
};
use std::{collections::BTreeSet, num::NonZeroU32, path::PathBuf, sync::Arc, time::Duration};
use warcset_jobs::eval::{self, Baseline, Condition, Gate, LabelTable, Program, Truth};
use warcset_store::Error;

/// Score warcset, a browser, chardetng and other detectors against known encodings
#[derive(Args)]
#[command(
    after_help = "Examples:\n  warcset eval crawl/ --labels labels.tsv -o scores --min-accuracy 0.99\n  warcset eval crawl/ --from-declared --truncate 8,32,128\n  warcset eval suite/ --detector uchardet=uchardet --conditions bare,damaged --gate uchardet --baseline scores",
    mut_arg("inputs", |arg| arg.help("Archives or folders of them, or the folder of the files that --labels names; without --labels and --from-declared, folders with a subfolder of files for each encoding"))
)]
pub struct Eval {
    // First, as `inputs` takes the values away.
    #[command(flatten)]
    suites: Suites,
    #[command(flatten)]
    other_inputs: OtherInputs,
    #[command(flatten)]
    inputs: InputArgs,
    /// A table with the columns encoding and url or file, and optionally site, fetch_time or content_digest
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Take as labels the declarations that the bytes bear out, and hide them from the detectors
    #[arg(long, conflicts_with = "labels")]
    from_declared: bool,
    /// A folder for results.parquet and summary.json
    #[arg(long, short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What is done to each capture before the detectors see it
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "as-found", value_parser = PossibleValuesParser::new(Condition::NAMES).try_map(|name| name.parse::<Condition>()))]
    conditions: Vec<Condition>,
    /// Chooses the false charsets and the stray bytes
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Also score each body cut to N bytes, counted from its first non-ASCII one
    #[arg(long, value_name = "N", value_delimiter = ',')]
    truncate: Vec<NonZeroU32>,
    /// Take every capture to be from this TLD; com gives the generic mode
    #[arg(long, value_parser = options::tld)]
    tld: Option<String>,
    /// Decide captures as found without their referrers and their sites' other pages
    #[arg(long)]
    alone: bool,
    /// Also score a command that prints an encoding and perhaps a confidence. The body is on its stdin, or in the file {}
    #[arg(long, value_name = "NAME=COMMAND", value_parser = named::<Program>)]
    detector: Vec<(String, Program)>,
    /// How long a command has for one body
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    time_limit: Duration,
    /// Record an outside detector's version
    #[arg(long, value_name = "NAME=VERSION", value_parser = named::<String>)]
    detector_version: Vec<(String, String)>,
    /// Also score an outside detector's answers, in a table like the labels
    #[arg(long, value_name = "NAME=FILE", value_parser = named::<PathBuf>)]
    predictions: Vec<(String, PathBuf)>,
    /// The detector that the gates judge, and that the others are tested against
    #[arg(long, value_name = "NAME", default_value = "warcset")]
    gate: String,
    /// Exit with 4 if its accuracy in any condition is below this, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_accuracy: Option<f64>,
    /// Exit with 4 if it does worse in any condition than in this earlier OUT or --json output
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) threads: ThreadsArg,
    /// Print the scores as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub(crate) settings: SettingsArgs,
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

fn named<T: std::str::FromStr<Err: ToString>>(text: &str) -> Result<(String, T), String> {
    let parts = text.split_once('=').filter(|(name, value)| !name.is_empty() && !value.is_empty());
    let (name, value) = parts.ok_or("expected a name, then = and a value")?;
    Ok((name.into(), value.parse().map_err(|error: T::Err| error.to_string())?))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number from 0.001 to 86400")
}

pub(super) fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a number from 0 to 1, such as 0.99")
}

impl Eval {
    pub fn run(self) -> Result<Exit> {
        self.threads.apply()?;
        let eval = self.request()?;
        let evaluation = eval.run(&self.settings.settings(), &super::progress(eval.archives()))?;
        terminal::print(&evaluation, self.json, print::print)?;
        let exit = super::warn_of(&evaluation.troubled);
        evaluation.warnings.iter().chain(&evaluation.failed_gates).for_each(terminal::warn);
        Ok(if evaluation.failed_gates.is_empty() { exit } else { Exit::GateFailed })
    }

    pub(crate) fn request(&self) -> warcset_store::Result<eval::Eval> {
        // Read now, as this run may write over it.
        let baseline = self.baseline.as_deref().map(|path| Baseline::read(path, &self.gate));
        let (min_accuracy, baseline) = (self.min_accuracy, baseline.transpose()?);
        let lengths = BTreeSet::from_iter(self.truncate.iter().map(|length| length.get() as usize));
        let programs = self.detector.iter().cloned();
        Ok(eval::Eval {
            truth: self.truth()?,
            conditions: self.conditions.clone(),
            truncate: lengths.into_iter().collect(),
            seed: self.seed.into(),
            tld: self.tld.clone(),
            alone: self.alone,
            detectors: programs.map(|(name, program)| (name, Arc::new(program) as _)).collect(),
            time_limit: self.time_limit,
            predictions: self.predictions.clone(),
            versions: self.detector_version.clone(),
            gate: Gate { detector: self.gate.clone(), min_accuracy, baseline },
            output: self.output.clone(),
            other_inputs: self.other_inputs.0.clone(),
        })
    }

    fn truth(&self) -> warcset_store::Result<Truth> {
        let (folders, archives) =
            (self.suites.0.clone(), || self.inputs.find().map(|it| it.into_vec()));
        let labels = self.labels.as_deref().map(|path| LabelTable::read(path, &folders));
        Ok(match labels.transpose()? {
            Some(labels) if labels.is_by_file() => Truth::Files(folders, labels),
            Some(labels) => Truth::Labels(archives()?, labels),
            None if self.from_declared => Truth::Declarations(archives()?),
            None if folders.is_empty() => {
                return Err(Error::Usage(
                    "a list of archives needs --labels or --from-declared".into(),
                ));
            }
            None => Truth::Suites(folders),
        })
    }
}
