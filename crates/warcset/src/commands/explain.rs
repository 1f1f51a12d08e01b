//! `warcset explain`.

use crate::{
    Exit,
    options::{RecordArgs, SettingsArgs},
    terminal::{self, count, line, row, section},
};
use anyhow::Result;
use clap::Args;
use std::{
    fmt::Display,
    io::{self, Write},
};
use warcset_archive::Oddity;
use warcset_captures::flag_meaning;
use warcset_charset::Text;
use warcset_jobs::explain::{Explanation, Repair};

/// A screenful. `--json` has all the spans, whole.
const MOST_SPANS: usize = 20;
const SPAN_CHARACTERS: usize = 100;

/// Show why one record, or a plain file, gets its encoding
#[derive(Args)]
#[command(
    after_help = "Examples:\n  warcset explain crawl.warc.gz --offset 5120\n  warcset explain out --url http://example.ru/ --at 2004-05-06\n  warcset explain page.html --url http://example.ru/ --content-type 'text/html; charset=latin1'"
)]
pub struct Explain {
    #[command(flatten)]
    record: RecordArgs,
    /// Give the flags that `scan --repair` gives. Repaired spans are shown either way
    #[arg(long)]
    repair: bool,
    /// Print the explanation as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingsArgs,
}

impl Explain {
    pub fn run(self) -> Result<Exit> {
        let mut settings = self.settings.settings();
        settings.charset.repair = self.repair;
        let is_open = |text: &Text| text.may_inherit || text.is_doubtful();
        let found = self.record.find(&settings, |capture| capture.text().is_some_and(is_open))?;
        let explanation = Explanation::of_capture(&found.capture, &found.name, found.index);
        terminal::print(&explanation, self.json, print)?;
        if found.capture.has(Oddity::RecordDamaged) {
            terminal::warn(format_args!("{}: the record is damaged", found.name));
            return Ok(Exit::BadInput);
        }
        Ok(Exit::Success)
    }
}

fn or<T: Display>(value: &Option<T>, absent: &str) -> String {
    value.as_ref().map_or(absent.into(), T::to_string)
}

fn print(out: &mut Vec<u8>, it: &Explanation) -> io::Result<()> {
    let facts = [
        Some(it.warc_filename.clone()),
        it.warc_record_index.map(|index| format!("index {index}")),
        it.warc_record_offset.map(|offset| format!("offset {offset}")),
        it.warc_type.map(Into::into),
        it.payload_bytes.map(|bytes| format!("{} of {}", count(bytes, "byte"), it.content_kind)),
    ];
    it.url.iter().try_for_each(|url| writeln!(out, "{}", line(url)))?;
    writeln!(out, "{}", line(&Vec::from_iter(facts.into_iter().flatten()).join(", ")))?;
    let (Some(charset), Some(source), Some(confidence)) =
        (it.charset, it.charset_source, it.confidence)
    else {
        let cause = if it.payload_bytes.is_some() { "is not text" } else { "holds no payload" };
        writeln!(out, "\nIt {cause}, so it has no encoding.")?;
        return print_flags(out, &it.flags);
    };

    let mut rows = vec![row!["source", "found", "speaks for"]];
    rows.extend(it.evidence.iter().map(|clue| {
        let place = or(&clue.offset.map(|offset| format!(", at byte {offset}")), "");
        row![clue.source, or(&clue.found, "nothing") + &place, or(&clue.charset, "")]
    }));
    section(out, "Evidence", &rows)?;

    let mut rows = vec![row!["step", "answer"]];
    rows.extend(
        it.browser_steps
            .iter()
            .map(|step| row![step.step, or(&step.charset, "none"), or(&step.note, "")]),
    );
    match it.browser_charset.zip(it.browser_source) {
        Some((charset, source)) => {
            section(out, &format!("browser_charset: {charset}, by {source}"), &rows)?
        }
        None if matches!(it.role, Some("extract" | "crawler" | "fix")) => {
            writeln!(out, "\nbrowser_charset: none, as no browser was served this")?
        }
        None => writeln!(out, "\nbrowser_charset: none, as a browser takes this for binary")?,
    }
    if let Some(text) = &it.browser_mojibake {
        writeln!(out, "  A browser shows mojibake: {}", line(text))?;
    }

    let mut rows = vec![row!["candidate", "probability", "text"]];
    rows.extend(it.candidates.iter().map(|one| {
        row![one.charset, format!("{:.3}", one.probability), or(&one.text, "(no decoder)")]
    }));
    section(
        out,
        &format!("charset: {charset}, by {source}, with confidence {confidence:.3}"),
        &rows,
    )?;

    let (verdict, language) = (or(&it.verdict, ""), or(&it.language, "unknown"));
    let text_language = or(&it.text_language.map(|it| format!("; text_language: {it}")), "");
    writeln!(
        out,
        "\nverdict: {verdict}; language: {language}{text_language}; decode_errors: {}",
        or(&it.decode_errors, "unknown")
    )?;
    print_repairs(out, &it.repaired_spans, it.repair_confidence)?;
    print_flags(out, &it.flags)
}

fn print_repairs(out: &mut Vec<u8>, spans: &[Repair], confidence: Option<f32>) -> io::Result<()> {
    if let Some(confidence) = confidence {
        let spans = count(spans.len() as u64, "span");
        writeln!(out, "\n--repair changes {spans}; repair_confidence: {confidence:.3}")?;
    }
    let start = |text: &str| match text.char_indices().nth(SPAN_CHARACTERS) {
        Some((end, _)) => format!("{}…", line(&text[..end])),
        None => line(text).into_owned(),
    };
    for (number, span) in spans.iter().take(MOST_SPANS).enumerate() {
        let gap = if number == 0 { "" } else { "\n" };
        writeln!(out, "{gap}  before  {}\n  after   {}", start(&span.before), start(&span.after))?;
        writeln!(out, "  steps   {}", span.steps.join(", "))?;
    }
    if spans.len() > MOST_SPANS {
        writeln!(out, "\n  These are the first {MOST_SPANS}; --json has them all.")?;
    }
    Ok(())
}

fn print_flags(out: &mut Vec<u8>, flags: &[&str]) -> io::Result<()> {
    let mut rows = vec![row!["flag", "meaning"]];
    rows.extend(flags.iter().map(|flag| row![flag, flag_meaning(flag)]));
    section(out, "Flags", &rows)
}
