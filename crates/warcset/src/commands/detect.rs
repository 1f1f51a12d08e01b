//! `warcset detect`.

use crate::{
    Exit,
    options::{SettingsArgs, ThreadsArg},
    terminal::{self, row},
};
use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use serde::Serialize;
use std::{
    io,
    path::{Path, PathBuf},
};
use warcset_captures::{Settings, read::PlainFile};
use warcset_store::{Error, is_archive_name};
use warcset_tables::{Candidate, RecordRow, Text};

/// Print the encoding of plain files, and how sure it is
#[derive(Args)]
#[command(
    after_help = "Examples:\n  warcset detect *.txt\n  warcset detect page.html --url http://example.ru/ --json"
)]
pub struct Detect {
    /// Files that are not archives; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Where the files are from, which gives them a TLD
    #[arg(long)]
    url: Option<String>,
    /// The header that they were served with [default: by the extension, or sniffed]
    #[arg(long, value_name = "TYPE")]
    content_type: Option<String>,
    #[command(flatten)]
    threads: ThreadsArg,
    /// Print a JSON array, with an object for each file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingsArgs,
}

/// A file's name, and the columns of `records` that tell of its encoding.
#[derive(Serialize)]
struct Detection {
    file: String,
    charset: Option<Text>,
    confidence: Option<f32>,
    charset_source: Option<Text>,
    candidates: Option<Vec<Candidate>>,
    content_kind: Option<Text>,
    language: Option<Text>,
    text_language: Option<Text>,
    browser_charset: Option<Text>,
    verdict: Option<Text>,
    decode_errors: Option<i64>,
    flags: Vec<Text>,
}

impl Detection {
    fn new(path: &Path, row: RecordRow) -> Self {
        Self {
            file: path.to_string_lossy().into(),
            charset: row.charset,
            confidence: row.confidence,
            charset_source: row.charset_source,
            candidates: row.candidates,
            content_kind: row.content_kind,
            language: row.language,
            text_language: row.text_language,
            browser_charset: row.browser_charset,
            verdict: row.verdict,
            decode_errors: row.decode_errors,
            flags: row.flags,
        }
    }
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

impl Detect {
    pub fn run(self) -> Result<Exit> {
        self.threads.apply()?;
        if self.files.iter().filter(|path| is_stdin(path)).count() > 1 {
            return Err(Error::Usage("stdin can be read only once".into()).into());
        }
        let settings = self.settings.settings();
        let results: Vec<_> = self.files.par_iter().map(|it| self.detect(it, &settings)).collect();
        let (mut detections, mut exit) = (Vec::new(), Exit::Success);
        for result in results {
            match result {
                Ok(detection) => detections.push(detection),
                Err(error) => {
                    terminal::warn(&error);
                    let is_usage = exit == Exit::Usage || matches!(error, Error::Usage(_));
                    exit = if is_usage { Exit::Usage } else { Exit::BadInput };
                }
            }
        }
        terminal::print(&detections, self.json, |out, detections| print(out, detections))?;
        Ok(exit)
    }

    fn detect(&self, path: &Path, settings: &Settings) -> Result<Detection, Error> {
        let usage = |cause: &str| Err(Error::Usage(format!("{}: {cause}", path.display())));
        let file = if is_stdin(path) {
            PlainFile::read(io::stdin().lock(), settings).map_err(Error::read("stdin"))?
        } else if path.try_exists().is_ok_and(|exists| !exists) {
            return usage("no such file");
        } else if path.is_dir() {
            return usage("a folder; name its files");
        } else if self.content_type.is_none() && is_archive_name(&path.to_string_lossy()) {
            return usage("an archive; `warcset scan` decides each of its captures");
        } else {
            PlainFile::open(path, settings)?
        };
        let capture = file.decide(self.url.as_deref(), self.content_type.as_deref(), settings);
        Ok(Detection::new(path, capture.into_row()))
    }
}

fn print(out: &mut Vec<u8>, detections: &[Detection]) -> io::Result<()> {
    let mut rows = vec![row!["file", "charset", "confidence", "language"]];
    rows.extend(detections.iter().map(|it| {
        let confidence = it.confidence.map(|it| format!("{it:.3}")).unwrap_or_default();
        let language = it.text_language.as_deref().or(it.language.as_deref()).unwrap_or_default();
        row![it.file, it.charset.as_deref().unwrap_or("(binary)"), confidence, language]
    }));
    let rows = rows.iter().map(|row| row.iter().map(String::as_str).collect());
    if detections.is_empty() { Ok(()) } else { terminal::table(out, &Vec::from_iter(rows)) }
}
