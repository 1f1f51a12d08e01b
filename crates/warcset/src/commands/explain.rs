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
    path::Path,
    sync::Arc,
};
use warcset_archive::{Archive, FileSource, Oddity};
use warcset_pipeline::{Error, Location};
use warcset_study::explain::{Explanation, flag_meaning};

/// Show why one record, or a loose file, gets its encoding
#[derive(Args)]
#[command(
    after_help = "Examples:\n  warcset explain crawl.warc.gz --offset 5120\n  warcset explain page.html --url http://example.ru/ --content-type 'text/html; charset=latin1'",
    mut_arg("archive", |arg| arg.help("An archive, any warc_filename, or a loose file")),
    mut_arg("url", |arg| arg.help("The latest capture of this URL, or where a loose file is from"))
)]
pub struct Explain {
    #[command(flatten)]
    record: RecordArgs,
    /// The header that a loose file was served with [default: by its extension]
    #[arg(long, value_name = "TYPE", conflicts_with_all = ["index", "offset", "at"])]
    content_type: Option<String>,
    /// Print the explanation as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingsArgs,
}

impl Explain {
    pub fn run(self) -> Result<Exit> {
        let (settings, path) = (self.settings.settings(), Path::new(&self.record.archive));
        let explanation = if self.is_loose(path)? {
            Explanation::of_file(
                path,
                self.record.url.as_deref(),
                self.content_type.as_deref(),
                &settings,
            )?
        } else {
            let found = self.record.find(&settings, true)?;
            found.decide(&settings, |decided| {
                Explanation::of_record(decided, &found.warc_filename, found.index)
            })
        };
        terminal::print(&explanation, self.json, print)?;
        if explanation.flags.contains(&Oddity::RecordDamaged.name()) {
            terminal::warn(format_args!("{}: the record is damaged", explanation.warc_filename));
            return Ok(Exit::BadInput);
        }
        Ok(Exit::Success)
    }

    fn is_loose(&self, path: &Path) -> Result<bool, Error> {
        if self.content_type.is_some() {
            let location = Location::new(path)?;
            let missing = |error| Error::Usage(format!("{location}: {error}"));
            return path.metadata().map(|_| true).map_err(missing);
        } else if self.record.index.is_some() || self.record.offset.is_some() || !path.is_file() {
            return Ok(false);
        }
        let archive = FileSource::open(path).and_then(|source| Archive::open(Arc::new(source)));
        Ok(archive.is_err_and(|error| error.kind() == io::ErrorKind::InvalidData))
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
        return writeln!(out, "\nIt {cause}, so it has no encoding.");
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
    writeln!(
        out,
        "\nverdict: {verdict}; language: {language}; decode_errors: {}",
        or(&it.decode_errors, "unknown")
    )?;
    let mut rows = vec![row!["flag", "meaning"]];
    rows.extend(it.flags.iter().map(|flag| row![flag, flag_meaning(flag)]));
    section(out, "Flags", &rows)
}
