//! Arguments that several commands share.

use anyhow::{Context, Result};
use clap::{
    ArgGroup, Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use jiff::{ToSpan, civil::DateTime, tz::Offset};
use std::{ffi::OsString, io, num::NonZeroU16, ops::RangeInclusive, path::PathBuf, time::Duration};
use warcset_charset::{Charset, LocaleTable, Rules, Support};
use warcset_pipeline::{Access, Error, Inputs, Location, Lookup, Selector, Settings, lookup};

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
        let charset = &mut settings.charset;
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

#[derive(Args)]
pub struct ThreadsArg {
    /// Worker threads [default: one for each core]
    #[arg(long, short = 'j', value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadsArg {
    /// Sizes the global pool.
    pub fn apply(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global().context("cannot start threads")
    }
}

const REMOTE: &str = "HTTP and S3";

/// How to reach URLs. [`InputArgs`] and [`RecordArgs`] include it.
#[derive(Args)]
pub struct RemoteArgs {
    /// Use S3 without credentials, for public buckets
    #[arg(long, help_heading = REMOTE)]
    no_sign_request: bool,
    /// Without keys in the environment, ask the cloud's metadata service for this machine's role
    #[arg(long, help_heading = REMOTE)]
    instance_metadata: bool,
    /// Try a request again up to N times, with pauses that double from 0.2 s
    #[arg(long, help_heading = REMOTE, value_name = "N", default_value_t = Access::DEFAULT.retries)]
    retries: u32,
    /// Give a request up when the server is silent for this long
    #[arg(long, help_heading = REMOTE, value_name = "SECONDS", default_value_t = Access::DEFAULT.timeout.as_secs(), value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
}

impl RemoteArgs {
    pub fn apply(&self) {
        let mut access = Access::DEFAULT;
        (access.anonymous, access.instance_metadata) =
            (self.no_sign_request, self.instance_metadata);
        (access.retries, access.timeout) = (self.retries, Duration::from_secs(self.timeout));
        access.apply();
    }
}

/// The archives to read.
#[derive(Args)]
pub struct InputArgs {
    /// Archives, or folders to search for them: paths, or http(s):// or s3:// URLs
    #[arg(value_name = "INPUT", required_unless_present = "inputs_from")]
    inputs: Vec<OsString>,
    /// Read inputs from a list, a path or URL, one to a line and gzipped or not; - is stdin
    #[arg(long, value_name = "LIST")]
    inputs_from: Option<OsString>,
    /// A prefix to leave out of the inputs' names, and to put before a list's relative entries
    #[arg(long, value_name = "PREFIX")]
    base: Option<OsString>,
    #[command(flatten)]
    remote: RemoteArgs,
}

impl InputArgs {
    pub fn find(&self) -> Result<Inputs> {
        self.remote.apply();
        let mut inputs = Inputs::new(self.base.as_ref().map(Location::new).transpose()?);
        for input in &self.inputs {
            inputs.add(Location::new(input)?)?;
        }
        match &self.inputs_from {
            Some(list) if list.as_os_str() == "-" => {
                inputs.add_list("stdin", io::stdin().lock())?
            }
            Some(list) => {
                let list = Location::new(list)?;
                let file = list.open().map_err(|error| match list.path() {
                    Some(_) => Error::Usage(format!("{list}: {error}")),
                    None => Error::List(list.to_string(), error),
                })?;
                inputs.add_list(&list.to_string(), file)?;
            }
            None => {}
        }
        Ok(inputs)
    }
}

/// One record of one archive.
#[derive(Args)]
#[command(group(ArgGroup::new("record").args(["index", "offset", "url"])))]
pub struct RecordArgs {
    /// An archive, or any warc_filename
    pub archive: OsString,
    /// The record's warc_record_index
    #[arg(long, value_name = "N")]
    pub index: Option<u64>,
    /// The record's warc_record_offset, which needs no search
    #[arg(long, value_name = "N")]
    pub offset: Option<u64>,
    /// The latest capture of this URL
    #[arg(long)]
    pub url: Option<String>,
    /// With --url, the capture nearest to YYYYMMDDhhmmss or a prefix of it
    #[arg(long, value_name = "TIMESTAMP", requires = "url", conflicts_with_all = ["index", "offset"], value_parser = period)]
    at: Option<RangeInclusive<i64>>,
    /// The prefix that a scan left out of the name
    #[arg(long, value_name = "PREFIX")]
    base: Option<OsString>,
    /// Never read the rest of the archive for a referrer or the site's other pages
    #[arg(long)]
    alone: bool,
    #[command(flatten)]
    remote: RemoteArgs,
}

impl RecordArgs {
    /// With `needs_answer` false, the rest of the archive is not read.
    pub fn find(&self, settings: &Settings, needs_answer: bool) -> Result<Lookup, Error> {
        self.remote.apply();
        let by_url = self.url.clone().map(|url| Selector::Url(url, self.at.clone()));
        let selector =
            self.index.map(Selector::Index).or(self.offset.map(Selector::Offset)).or(by_url);
        let selector = selector
            .ok_or_else(|| Error::Usage("name a record with --index, --offset or --url".into()))?;
        let base = self.base.as_ref().map(Location::new).transpose()?;
        lookup(&self.archive, base.as_ref(), &selector, settings, self.alone || !needs_answer)
    }
}

/// The period that a prefix of a Wayback timestamp covers, in microseconds.
fn period(digits: &str) -> Result<RangeInclusive<i64>, &'static str> {
    const EXPECTED: &str = "expected YYYYMMDDhhmmss or a prefix of it";
    if !(1..=14).contains(&digits.len()) || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(EXPECTED);
    }
    let fields = |filler: &str| {
        let padded = digits.to_owned() + &filler.repeat(14 - digits.len());
        [0..4, 4..6, 6..8, 8..10, 10..12, 12..14]
            .map(|range| padded[range].parse::<i16>().unwrap_or(0))
    };
    let [year, month, day, hour, minute, second] = fields("0");
    let first = DateTime::new(
        year,
        month.max(1) as i8,
        day.max(1) as i8,
        hour as i8,
        minute as i8,
        second as i8,
        0,
    );
    let [year, month, day, hour, minute, second] = fields("9");
    let last = jiff::civil::Date::new(year.min(9998), month.min(12) as i8, 1).and_then(|date| {
        let date = date.checked_add((day.min(date.days_in_month().into()) - 1).days())?;
        Ok(date.at(hour.min(23) as i8, minute.min(59) as i8, second.min(59) as i8, 999_999_000))
    });
    let micros = |time: Result<DateTime, jiff::Error>| {
        Some(Offset::UTC.to_timestamp(time.ok()?).ok()?.as_microsecond())
    };
    micros(first)
        .zip(micros(last))
        .map(|(first, last)| first..=last)
        .filter(|period| !period.is_empty())
        .ok_or(EXPECTED)
}
