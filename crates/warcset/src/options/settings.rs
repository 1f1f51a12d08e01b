//! The arguments that affect rows.

use crate::terminal;
use clap::{
    Args,
    builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser},
};
use std::{num::NonZeroU16, path::PathBuf};
use warcset_captures::{Overrides, Settings};
use warcset_charset::{Charset, LocaleTable, Rules, Support};

/// Turns off a setting that takes a value.
pub const NONE: &str = "none";

/// A flag's value, or `None` for [`NONE`].
type OrNone<T> = Option<T>;

/// The settings that affect rows. Each is `None` unless it is given.
#[derive(Args)]
#[command(next_help_heading = "Settings")]
pub struct SettingsArgs {
    /// Read flags from a TOML file; flags given here win
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Feed chardetng each whole body instead of stopping once it is sure
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    exact: Option<bool>,
    /// A curator's table of url (or prefix*), charset, and perhaps from and to; or none
    #[arg(long, value_name = "FILE", value_parser = overrides())]
    overrides: Option<Overrides>,
    /// Fill text_language for every text capture, not only where the model runs anyway
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    language: Option<bool>,
    /// Flag captures whose digest is wrong
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    verify_digests: Option<bool>,
    /// Judge a larger payload by its first MIB mebibytes [default: 64]
    #[arg(long, value_name = "MIB")]
    payload_limit: Option<NonZeroU16>,
    /// The order of precedence behind browser_charset [default: current]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(["current", "2009"])
        .map(|name| if name == "2009" { Rules::Of2009 } else { Rules::Current }))]
    rules: Option<Rules>,
    /// Turn the browser's detector off
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    no_detect: Option<bool>,
    /// Turn the browser's detector off for these TLDs alone, such as in,lk; or none
    #[arg(long, value_name = "TLD", value_delimiter = ',', value_parser = tld)]
    no_detect_tld: Vec<String>,
    /// The reader's locale, such as cs or zh-TW: the browser's default, and a weak prior for charset; or none
    #[arg(long, value_name = "TAG", value_parser = |text: &str| or_none(text, locale))]
    locale: Option<OrNone<String>>,
    /// The table that gives the locale's default [default: whatwg]
    #[arg(long, value_name = "TABLE", ignore_case = true, value_parser = locale_table())]
    locale_table: Option<LocaleTable>,
    /// The browser's default, in place of the locale's; or none
    #[arg(long, value_name = "NAME", value_parser = |text: &str| or_none(text, charset))]
    default_charset: Option<OrNone<Charset>>,
}

impl SettingsArgs {
    pub fn settings(&self) -> Settings {
        self.over(Settings::default())
    }

    /// `settings`, with those that are given changed.
    pub fn over(&self, mut settings: Settings) -> Settings {
        set(&mut settings.verify_digests, self.verify_digests);
        set(&mut settings.payload_limit, self.payload_limit.map(|it| usize::from(it.get()) << 20));
        set(&mut settings.overrides, self.overrides.clone());
        let charset = &mut settings.charset;
        set(&mut charset.language, self.language);
        set(&mut charset.exact, self.exact);
        set(&mut charset.rules, self.rules);
        set(&mut charset.no_detect, self.no_detect);
        set(&mut charset.locale, self.locale.clone());
        set(&mut charset.locale_table, self.locale_table);
        set(&mut charset.default_charset, self.default_charset);
        if !self.no_detect_tld.is_empty() {
            // Sorted, so that another order is not another setting.
            let tlds = self.no_detect_tld.iter().filter(|tld| *tld != NONE).cloned();
            charset.no_detect_tld = Vec::from_iter(std::collections::BTreeSet::from_iter(tlds));
        }
        settings
    }
}

fn set<T>(setting: &mut T, given: Option<T>) {
    if let Some(value) = given {
        *setting = value;
    }
}

fn or_none<T, E>(text: &str, parse: fn(&str) -> Result<T, E>) -> Result<OrNone<T>, E> {
    (!text.eq_ignore_ascii_case(NONE)).then(|| parse(text)).transpose()
}

pub fn overrides() -> impl TypedValueParser<Value = Overrides> {
    // The message quotes the file, which must not control a terminal.
    PathBufValueParser::new().try_map(|path| {
        if path.as_os_str() == NONE {
            return Ok(Overrides::default());
        }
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
