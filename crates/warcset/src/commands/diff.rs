//! `warcset diff`.

use crate::{
    Exit,
    options::RemoteArgs,
    terminal::{self, count, row, section},
};
use anyhow::Result;
use clap::Args;
use indicatif::HumanCount;
use std::{
    ffi::OsString,
    io::{self, Write},
    path::Path,
};
use warcset_jobs::{
    diff::{self, Transition},
    eval::{Changes, is_evaluation},
};
use warcset_store::{Error, Output};

const MOST_LISTED: usize = 10;

/// Compare the outputs of two scans, merges or evals, row by row
#[derive(Args)]
#[command(
    after_help = "Examples:\n  warcset diff out-old out-new --fail-on-change\n  warcset diff scores-old scores-new --gate chardet"
)]
pub struct Diff {
    /// The output of one scan, merge or eval
    a: OsString,
    /// The output of another
    b: OsString,
    /// Exit with 4 if a row's charset, browser_charset, text or answer differs, or only one side has it
    #[arg(long)]
    fail_on_change: bool,
    /// Exit with 4 if this detector does worse in the second eval, by more than chance explains
    #[arg(long, value_name = "NAME")]
    gate: Option<String>,
    /// Print the differences as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    remote: RemoteArgs,
}

impl Diff {
    pub fn run(self) -> Result<Exit> {
        match [&self.a, &self.b].map(|folder| is_evaluation(Path::new(folder))) {
            [true, true] => self.evaluations(),
            [false, false] if self.gate.is_none() => self.tables(),
            [false, false] => Err(Error::Usage("--gate is for two outputs of eval".into()).into()),
            _ => Err(Error::Usage("only one of the two is an output of eval".into()).into()),
        }
    }

    fn evaluations(self) -> Result<Exit> {
        let changes = Changes::between(Path::new(&self.a), Path::new(&self.b))?;
        let mut has_failed = self.fail_on_change && changes.has_changes();
        if let Some(name) = &self.gate {
            let lacking =
                || Error::Usage(format!("the two do not both have a detector named {name}"));
            if changes.detectors.get(name).ok_or_else(lacking)?.is_regression() {
                terminal::warn(format_args!("{name} does worse, by more than chance explains"));
                has_failed = true;
            }
        }
        terminal::print(&changes, self.json, super::eval::changes::print)?;
        Ok(if has_failed { Exit::GateFailed } else { Exit::Success })
    }

    fn tables(self) -> Result<Exit> {
        let open = |name| -> Result<_> { Ok(Output::existing(self.remote.location(name)?)?) };
        let diff = diff::Diff::between(&open(&self.a)?, &open(&self.b)?)?;
        if diff.compared == 0 && diff.only_in_a > 0 && diff.only_in_b > 0 {
            terminal::warn(
                "no input has the same name on both sides; scan with --base to make them alike",
            );
        }
        terminal::print(&diff, self.json, print)?;
        Ok(if self.fail_on_change && diff.has_changes() { Exit::GateFailed } else { Exit::Success })
    }
}

fn print(out: &mut Vec<u8>, diff: &diff::Diff) -> io::Result<()> {
    let ending = if diff.has_changes() { "" } else { ": no change" };
    writeln!(out, "Compared {}{ending}.", count(diff.compared, "capture"))?;
    let counts = [
        ("charset changed", diff.charset_changed),
        ("text changed", diff.text_changed),
        ("browser_charset changed", diff.browser_charset_changed),
        ("url changed", diff.url_changed),
        ("only in A", diff.only_in_a),
        ("only in B", diff.only_in_b),
    ];
    for (name, number) in counts.into_iter().filter(|count| count.1 > 0) {
        writeln!(out, "  {name:24}{:>11}", HumanCount(number).to_string())?;
    }
    section(out, "Changes of charset or text", &transitions(&diff.transitions))?;
    section(out, "Changes of browser_charset", &transitions(&diff.browser_transitions))?;

    let mut rows = vec![row!["side", "input"]];
    for (side, inputs) in [("A", &diff.inputs_only_in_a), ("B", &diff.inputs_only_in_b)] {
        rows.extend(inputs.iter().map(|input| row![side, input]));
    }
    section(out, "Some inputs that only one side has", &rows)?;

    let mut rows = vec![row!["name", "A", "B", "inputs"]];
    rows.extend(diff.settings.iter().map(|it| row![it.name, it.a, it.b, HumanCount(it.inputs)]));
    section(out, "Settings and versions", &rows)
}

fn transitions(transitions: &[Transition]) -> Vec<Vec<String>> {
    let mut rows = vec![row!["A", "B", "captures", "examples"]];
    for transition in transitions.iter().take(MOST_LISTED) {
        let [from, to] =
            [&transition.from, &transition.to].map(|it| it.as_deref().unwrap_or("none"));
        let mut cells = row![from, to, HumanCount(transition.captures)];
        for example in &transition.examples {
            let key = || format!("{} --index {}", example.warc_filename, example.warc_record_index);
            cells.push(example.url.clone().unwrap_or_else(key));
            rows.push(std::mem::replace(&mut cells, row!["", "", ""]));
        }
    }
    if let Some(rest) = transitions.get(MOST_LISTED..).filter(|rest| !rest.is_empty()) {
        let captures = HumanCount(rest.iter().map(|transition| transition.captures).sum());
        rows.push(row![count(rest.len() as u64, "other"), "", captures]);
    }
    rows
}
