//! The arguments that affect rows.

use crate::terminal;
use clap::{
    Args,
    builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser},
};
use std::{num::NonZeroU16, path::PathBuf};
use warcset_charset::{Charset, LocaleTable, Rules, Support};
use warcset_pipeline::{Overrides, Settings};

/// The settings that affect rows.
#[derive(Args)]
#[command(next_help_heading = "Settings")]
pub struct SettingsArgs {
    /// Read flags from a TOML file; flags given here win
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Feed chardetng each whole body instead of stopping once it is sure
    #[arg(long)]
    exact: bool,
    /// A curator's table of url (or prefix*), charset, and perhaps from and to
    #[arg(long, value_name = "FILE", value_parser = overrides())]
    overrides: Option<Overrides>,
    /// Fill text_language for every text capture, not only where the model runs anyway
    #[arg(long)]
    language: bool,
    /// Flag captures whose digest is wrong
    #[arg(long)]
    verify_digests: bool,
    /// Judge a larger payload by its first MIB mebibytes
    #[arg(long, value_name = "MIB", default_value = "64")]
    payload_limit: NonZeroU16,
    /// The order of precedence behind browser_charset
    #[arg(long, default_value = "current", ignore_case = true, value_parser = PossibleValuesParser::new(["current", "2009"])
        .map(|name| if name == "2009" { Rules::Of2009 } else { Rules::Current }))]
    rules: Rules,
    /// Turn the browser's detector off
    #[arg(long)]
    no_detect: bool,
    /// Turn the browser's detector off for these TLDs alone, such as in,lk
    #[arg(long, value_name = "TLD", value_delimiter = ',', value_parser = tld)]
    no_detect_tld: Vec<String>,
    /// The reader's locale, such as cs or zh-TW: the browser's default, and a weak prior for charset
    #[arg(long, value_name = "TAG", value_parser = locale)]
    locale: Option<String>,
    /// The table that gives the locale's default
    #[arg(long, value_name = "TABLE", default_value = "whatwg", ignore_case = true, value_parser = locale_table())]
    locale_table: LocaleTable,
    /// The browser's default, in place of the locale's
    #[arg(long, value_name = "NAME", value_parser = charset)]
    default_charset: Option<Charset>,
}

impl SettingsArgs {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.verify_digests = self.verify_digests;
        settings.payload_limit = usize::from(self.payload_limit.get()) << 20;
        settings.overrides = self.overrides.clone().unwrap_or_default();
        let charset = &mut settings.charset;
        charset.language = self.language;
        (charset.exact, charset.rules, charset.no_detect) =
            (self.exact, self.rules, self.no_detect);
        // Sorted, so that another order is not another setting.
        charset.no_detect_tld =
            std::collections::BTreeSet::from_iter(self.no_detect_tld.clone()).into_iter().collect();
        (charset.locale, charset.locale_table) = (self.locale.clone(), self.locale_table);
        charset.default_charset = self.default_charset;
        settings
    }
}

pub fn overrides() -> impl TypedValueParser<Value = Overrides> {
    // The message quotes the file, which must not control a terminal.
    PathBufValueParser::new().try_map(|path| {
        Overrides::read(&path).map_err(|error| terminal::line(&error.to_string()).into_owned())
    })
}

fn locale_table() -> impl TypedValueParser<Value = LocaleTable> {
    let named = |name: String| {
        LocaleTable::ALL.iter().copied().find(|table| table.name().eq_ignore_ascii_case(&name))
    };
    PossibleValuesParser::new(LocaleTable::ALL.iter().map(|table| table.name()))
        .map(move |name| named(name).unwrap_or_default())
}

pub fn tld(text: &str) -> Result<String, &'static str> {
    let tld = text.trim().trim_start_matches('.').to_ascii_lowercase();
    let is_label =
        !tld.is_empty() && tld.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if is_label { Ok(tld) } else { Err("expected one label, in punycode, such as ru or xn--p1ai") }
}

fn locale(text: &str) -> Result<String, &'static str> {
    // A POSIX name such as cs_CZ.UTF-8 is a tag with something after it.
    let tag = text
        .trim()
        .split(['.', '@'])
        .next()
        .unwrap_or_default()
        .replace('_', "-")
        .to_ascii_lowercase();
    let is_subtag = |subtag: &str| {
        (1..=8).contains(&subtag.len()) && subtag.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    if tag.split('-').all(is_subtag) {
        Ok(tag)
    } else {
        Err("expected a language tag, such as cs or zh-TW")
    }
}

pub fn charset(label: &str) -> Result<Charset, String> {
    match Charset::for_label(label) {
        Some(charset) if charset.support() == Support::Unsupported => {
            Err(format!("{charset} has no decoder"))
        }
        Some(charset) => Ok(charset),
        None => Err("unknown encoding; `warcset encodings` lists them".into()),
    }
}
