//! `warcset cat`.

use crate::{
    Exit,
    options::{self, RecordArgs, SettingsArgs},
    terminal,
};
use anyhow::{Context, Result, bail};
use clap::Args;
use std::io::{self, IsTerminal, Write};
use warcset_archive::{Oddity, Record, RecordKind};
use warcset_captures::read::Capture;
use warcset_charset::{Charset, Source, Text};

/// Print the text of one record, or of a plain file, as UTF-8
#[derive(Args)]
#[command(
    after_help = "Examples:\n  warcset cat crawl.warc.gz --offset 5120\n  warcset cat out --url http://example.ru/ --at 2004-05-06 --repair\n  warcset cat old.html > utf8.html"
)]
pub struct Cat {
    #[command(flatten)]
    record: RecordArgs,
    /// Print the payload's bytes, with only chunking and content encoding undone
    #[arg(long, conflicts_with_all = ["charset", "repair"])]
    raw: bool,
    /// Decode by this encoding instead of the decided one
    #[arg(long, value_name = "NAME", value_parser = options::charset, conflicts_with = "repair")]
    charset: Option<Charset>,
    /// Look at the whole text, and repair mojibake, mixed encodings and font-encoded text
    #[arg(long)]
    repair: bool,
    #[command(flatten)]
    settings: SettingsArgs,
}

impl Cat {
    pub fn run(self) -> Result<Exit> {
        // A referrer can change a browser's answer for any text, but `charset` only where it is weighed.
        let could_change = |text: &Text| {
            let is_settled = matches!(
                text.decision.source,
                Source::Bom | Source::Ascii | Source::Utf8 | Source::Override
            );
            text.is_doubtful() || (text.may_inherit && !is_settled)
        };
        let needs_charset = !self.raw && self.charset.is_none();
        let found = self.record.find(&self.settings.settings(), |capture| {
            needs_charset && capture.text().is_some_and(could_change)
        })?;
        let (capture, name) = (&found.capture, &found.name);
        self.print(capture, name)?;
        let fault = if capture.has(Oddity::PayloadOverLimit) {
            "only the payload's start was printed; raise --payload-limit"
        } else if capture.has(Oddity::RecordDamaged) {
            "the record is damaged, so its payload may be cut or garbled"
        } else {
            return Ok(Exit::Success);
        };
        terminal::warn(format_args!("{name}: {fault}"));
        Ok(Exit::BadInput)
    }

    fn print(&self, capture: &Capture, name: &str) -> Result<()> {
        let mut stdout = io::stdout().lock();
        let body = match (capture.payload(), capture.record()) {
            (Some(payload), _) => payload,
            (_, Some(record)) if record.kind() == RecordKind::Revisit => {
                let original = record.uri("WARC-Refers-To-Target-URI").or(record.url());
                bail!(
                    "{name}: a revisit holds no payload; its original is a capture of {}; \
                     `cat TABLES --url URL` finds that in any scanned archive",
                    String::from_utf8_lossy(original.unwrap_or_default())
                );
            }
            // A record that is no capture, such as a request, has its block printed.
            (_, record) => record.map(Record::block).unwrap_or_default(),
        };
        if self.raw && !stdout.is_terminal() {
            stdout.write_all(body)?;
            return Ok(stdout.flush()?);
        }
        let decode = |charset: Charset| charset.decode(body).map(|decoded| decoded.text);
        let text = match (self.charset, capture.analysis()) {
            (Some(charset), _) => decode(charset),
            (_, Some(_)) if self.raw => decode(Charset::UTF_8),
            (_, Some(analysis)) if analysis.text.is_some() => capture.decode(self.repair),
            (_, Some(analysis)) => bail!(
                "{name}: the payload is {}, not text; use --raw or --charset",
                analysis.sniffed_type
            ),
            (_, None) => decode(Charset::UTF_8),
        };
        let charset = capture.charset().map_or("its encoding", Charset::name);
        let text = text.with_context(|| {
            format!("{name}: there is no decoder for {charset}; use --raw or --charset")
        })?;
        let text = if stdout.is_terminal() { terminal::lines(&text).into() } else { text };
        stdout.write_all(text.as_bytes())?;
        Ok(stdout.flush()?)
    }
}
