//! `warcset cat`.

use crate::{
    Exit,
    options::{self, RecordArgs, SettingsArgs},
    terminal,
};
use anyhow::{Context, Result, bail};
use clap::Args;
use std::io::{self, IsTerminal, Write};
use warcset_archive::{Oddity, RecordKind};
use warcset_charset::{Charset, Source, repair};
use warcset_pipeline::Decided;

/// Print one record's text as UTF-8
#[derive(Args)]
#[command(
    after_help = "Examples:\n  warcset cat crawl.warc.gz --offset 5120\n  warcset cat crawl.warc.gz --url http://example.ru/ --at 2004 --repair"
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
    /// Undo double encoding, and decode each stretch of a mixed body by its own encoding
    #[arg(long)]
    repair: bool,
    #[command(flatten)]
    settings: SettingsArgs,
}

impl Cat {
    pub fn run(self) -> Result<Exit> {
        let settings = self.settings.settings();
        let mut found = self.record.find(&settings, false)?;
        // A referrer can change a browser's answer for any text, but `charset` only where it is weighed.
        let could_change = |decided: &Decided| {
            decided.text().is_some_and(|text| {
                let is_settled =
                    matches!(text.decision.source, Source::Bom | Source::Ascii | Source::Utf8);
                text.is_doubtful() || (text.may_inherit && !is_settled)
            })
        };
        if !self.raw && self.charset.is_none() && found.decide(&settings, could_change) {
            found = self.record.find(&settings, true)?;
        }
        let name = &found.warc_filename;
        found.decide(&settings, |decided| {
            self.print(decided, name)?;
            let has = |oddity| decided.content.oddities.contains(&oddity);
            if has(Oddity::PayloadOverLimit) {
                terminal::warn(format_args!(
                    "{name}: only the payload's start was printed; raise --payload-limit"
                ));
            } else if has(Oddity::RecordDamaged) {
                terminal::warn(format_args!(
                    "{name}: the record is damaged, so its payload may be cut or garbled"
                ));
            } else {
                return Ok(Exit::Success);
            }
            Ok(Exit::BadInput)
        })
    }

    fn print(&self, decided: &Decided, name: &str) -> Result<()> {
        let mut stdout = io::stdout().lock();
        let record = decided.record;
        if record.kind() == RecordKind::Revisit {
            let original =
                record.uri("WARC-Refers-To-Target-URI").or(record.url()).unwrap_or_default();
            bail!(
                "{name}: a revisit holds no payload; its original is a capture of {}",
                String::from_utf8_lossy(original)
            );
        }
        // A record that is no capture, such as a request, has its block printed.
        let body = decided.content.payload.as_deref().unwrap_or(record.block());
        if self.raw && !stdout.is_terminal() {
            stdout.write_all(body)?;
            return Ok(stdout.flush()?);
        }
        let decode = |charset: Charset| charset.decode(body).map(|decoded| decoded.text);
        let text = match (self.charset, decided.text(), decided.analysis) {
            _ if self.raw => decode(Charset::UTF_8),
            (Some(charset), ..) => decode(charset),
            (_, Some(text), _) if self.repair => repair(decided.resource, text),
            (_, Some(text), _) => decode(text.decision.charset),
            (_, None, Some(analysis)) => bail!(
                "{name}: the record is {}, not text; use --raw or --charset",
                analysis.sniffed_type
            ),
            (_, None, None) => decode(Charset::UTF_8),
        };
        let charset = decided.text().map_or("its encoding", |text| text.decision.charset.name());
        let text = text.with_context(|| {
            format!("{name}: there is no decoder for {charset}; use --raw or --charset")
        })?;
        let text = if stdout.is_terminal() { terminal::lines(&text).into() } else { text };
        stdout.write_all(text.as_bytes())?;
        Ok(stdout.flush()?)
    }
}
