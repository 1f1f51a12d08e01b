//! The counts behind a report, taken one set of files at a time.

use crate::inputs::is_within;
use std::collections::{BTreeMap, BTreeSet};
use warcset_store::{Output, Result};
use warcset_tables::{Counter, InputRow, ProblemRow, StatsRow, Text, table};

const MOST_TROUBLED: usize = 25;

table! {
    /// The columns of `records` that `stats` cannot stand in for.
    struct Capture as "records" {
        /// As in `records`.
        url_host_name: Option<Text>,
        /// As in `records`.
        bom_charset: Option<Text>,
        /// As in `records`.
        http_charset: Option<Text>,
        /// As in `records`.
        document_charset: Option<Text>,
        /// As in `records`.
        tld_mode: Option<Text>,
        /// As in `records`.
        detected_charset: Option<Text>,
        /// As in `records`.
        detected_charset_generic: Option<Text>,
        /// As in `records`.
        browser_charset: Option<Text>,
        /// As in `records`.
        browser_source: Option<Text>,
        /// As in `records`.
        charset: Option<Text>,
        /// As in `records`.
        verdict: Option<Text>,
        /// As in `records`.
        flags: Vec<Text>,
        /// As in `records`.
        browser_is_right: Option<bool>,
        /// As in `records`.
        warc_type: Option<Text>,
        /// As in `records`.
        role: Option<Text>,
        /// As in `records`.
        content_kind: Option<Text>,
        /// As in `records`.
        repair: Option<Vec<Text>>,
        /// As in `records`.
        original_record_index: Option<i64>,
    }
}

/// Older tables have no roles, and counted every capture.
fn is_page(role: &Option<Text>) -> bool {
    role.as_deref().is_none_or(|role| role == "page")
}

/// Sheets, scripts and data are nearly all ASCII, and would swamp the shares of what people read.
fn is_code(kind: &Option<Text>) -> bool {
    matches!(kind.as_deref(), Some("css" | "js" | "json"))
}

/// Why a browser garbles a text. The macro `garbled_by` in views.sql has the same rule.
fn garbled_by(flags: &[Text], verdict: Option<&str>) -> &'static str {
    let faults = ["text_lost", "font_encoding", "double_encoded", "mixed_encoding", "needs_repair"];
    let fault = faults.into_iter().find(|fault| flags.iter().any(|flag| flag == fault));
    fault.unwrap_or(if verdict == Some("contradicted") { "false_label" } else { "no_usable_label" })
}

/// One name for encodings that share a decoder.
fn decoder(charset: &str) -> &str {
    match charset {
        "gb18030" => "GBK",
        "ISO-8859-8-I" => "ISO-8859-8",
        other => other,
    }
}

/// What one TLD mode did to chardetng's guesses.
#[derive(Default)]
pub(super) struct Mode {
    pub guesses: u64,
    pub changed: u64,
    pub helped: u64,
    pub hurt: u64,
}

#[derive(Default)]
pub(super) struct Revisits {
    pub all: u64,
    /// Those to which a merge has given an original.
    pub resolved: u64,
    pub mojibake: u64,
}

pub(super) struct Troubled {
    pub input: InputRow,
    pub problems: u64,
    pub skipped_bytes: u64,
    pub first_message: Text,
}

#[derive(Default)]
pub(super) struct Survey {
    pub inputs: u64,
    pub captures: u64,
    /// The captures that are left out of the counts below, by role or by kind of code.
    pub other_roles: Counter<Text>,
    pub revisits: Revisits,
    pub versions: Counter<Text>,
    pub charsets: Counter<Text>,
    pub years: Counter<(Option<i16>, Text)>,
    pub tlds: Counter<(Option<Text>, Text)>,
    pub sources: Counter<Text>,
    pub browser_sources: Counter<Text>,
    pub verdicts: Counter<Text>,
    /// What was declared, and what is so.
    pub contradictions: Counter<(Text, Text)>,
    /// What is so, what a browser uses, where it has that from, and why the text is garbled.
    pub mojibake: Counter<[Text; 4]>,
    pub sites: Counter<Text>,
    pub modes: BTreeMap<Text, Mode>,
    pub flags: Counter<Text>,
    pub repaired_pages: u64,
    /// The pages that each step applies to.
    pub repair_steps: Counter<Text>,
    pub troubled_inputs: u64,
    /// The first few of them.
    pub troubled: Vec<Troubled>,
}

impl Survey {
    pub fn of(output: &Output) -> Result<Self> {
        let mut survey = Self::default();
        for stem in output.stems()? {
            let files = output.snapshot(&stem)?;
            let listed = survey.troubled.len();
            files.rows()?.try_for_each(|row| row.map(|row| survey.add_input(row)))?;
            if survey.troubled.len() > listed {
                files.rows()?.try_for_each(|row| row.map(|row| survey.add_problem(row, listed)))?;
            }
            files.rows()?.try_for_each(|row| row.map(|row| survey.add_stats(row)))?;
            files.rows()?.try_for_each(|row| row.map(|row| survey.add_capture(row)))?;
        }
        Ok(survey)
    }

    fn add_input(&mut self, input: InputRow) {
        self.inputs += 1;
        self.versions.add(input.tool_version.clone(), 1);
        if input.status == "complete" {
            return;
        }
        self.troubled_inputs += 1;
        if self.troubled.len() < MOST_TROUBLED {
            let first_message = "".into();
            self.troubled.push(Troubled { input, problems: 0, skipped_bytes: 0, first_message });
        }
    }

    /// A merged file has the problems of many inputs: those of `troubled[first..]`, and others.
    fn add_problem(&mut self, problem: ProblemRow, first: usize) {
        let owns = |it: &&mut Troubled| is_within(&problem.warc_filename, &it.input.warc_filename);
        let Some(troubled) = self.troubled[first..].iter_mut().find(owns) else { return };
        troubled.problems += 1;
        troubled.skipped_bytes += problem.skipped_bytes.unsigned_abs();
        if troubled.problems == 1 {
            troubled.first_message = problem.message;
        }
    }

    fn add_stats(&mut self, row: StatsRow) {
        let count = row.captures.unsigned_abs();
        self.captures += count;
        let Some(charset) =
            row.charset.filter(|_| is_page(&row.role) && !is_code(&row.content_kind))
        else {
            return;
        };
        self.years.add((row.fetch_year, charset.clone()), count);
        self.tlds.add((row.url_host_tld, charset.clone()), count);
        self.charsets.add(charset, count);
        self.sources.add(row.charset_source.unwrap_or_default(), count);
        self.browser_sources.add(row.browser_source.unwrap_or("download".into()), count);
        self.verdicts.add(row.verdict.unwrap_or_default(), count);
    }

    fn add_capture(&mut self, row: Capture) {
        let is_revisit = row.warc_type.as_deref() == Some("revisit");
        if is_revisit {
            self.revisits.all += 1;
            self.revisits.resolved += u64::from(row.original_record_index.is_some());
            self.revisits.mojibake += u64::from(row.browser_is_right == Some(false));
        } else if !is_page(&row.role) {
            return self.other_roles.add(row.role.unwrap_or_default(), 1);
        }
        row.flags.iter().for_each(|flag| self.flags.add(flag.clone(), 1));
        let Some(charset) = row.charset.filter(|_| is_page(&row.role)) else { return };
        if is_code(&row.content_kind) {
            return self.other_roles.add(row.content_kind.unwrap_or_default(), 1);
        }
        let steps = BTreeSet::from_iter(row.repair.into_iter().flatten());
        self.repaired_pages += u64::from(!steps.is_empty());
        steps.into_iter().for_each(|step| self.repair_steps.add(step, 1));
        if let (Some(name), Some(with), Some(without)) =
            (row.tld_mode, row.detected_charset, row.detected_charset_generic)
        {
            let mode = self.modes.entry(name).or_default();
            mode.guesses += 1;
            if with != without {
                mode.changed += 1;
                // The view `texts` has the same rule.
                let is_borne_out = row.browser_is_right == Some(true)
                    && row.browser_charset.as_ref() == Some(&with);
                let is_right = is_borne_out || decoder(&with) == decoder(&charset);
                let was_right = decoder(&without) == decoder(&charset);
                mode.helped += u64::from(is_right && !was_right);
                mode.hurt += u64::from(was_right && !is_right);
            }
        }
        if row.verdict.as_deref() == Some("contradicted") {
            let declared = row.bom_charset.or(row.http_charset).or(row.document_charset);
            self.contradictions.add((declared.unwrap_or_default(), charset.clone()), 1);
        }
        if row.browser_is_right == Some(false) {
            let [shown, source] =
                [row.browser_charset, row.browser_source].map(Option::unwrap_or_default);
            let cause = garbled_by(&row.flags, row.verdict.as_deref());
            self.mojibake.add([charset, shown, source, cause.into()], 1);
            self.sites.add(row.url_host_name.unwrap_or("(no host)".into()), 1);
        }
    }
}
