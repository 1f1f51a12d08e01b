//! One row of an overrides file.

use std::{ops::RangeInclusive, sync::atomic::AtomicBool};
use url::{Position, Url};
use warcset_archive::date::parse_period;
use warcset_charset::{Charset, Support};
use warcset_store::spreadsheet::TableRow;

pub(super) const ALWAYS: RangeInclusive<i64> = i64::MIN..=i64::MAX;
const KEEP: &str = "keep";

#[derive(Debug, Default)]
pub(super) struct Rule {
    pub line: usize,
    pub written: String,
    /// The URL or prefix, as [`canonical`] gives it.
    pub key: String,
    pub is_prefix: bool,
    /// Whether it is a prefix that names a host and no more.
    pub is_host: bool,
    /// `None` for `keep`.
    pub charset: Option<Charset>,
    /// Microseconds since 1970 UTC, both inclusive.
    pub first: i64,
    pub last: i64,
    pub has_matched: AtomicBool,
    pub has_matched_revisit: AtomicBool,
}

impl Rule {
    pub fn of(row: TableRow<4>) -> Result<Self, String> {
        let TableRow { line, cells: [url, charset, from, to] } = row;
        let (written, label) = (url.ok_or("no url")?, charset.ok_or("no charset")?);
        let charset = (!label.eq_ignore_ascii_case(KEEP)).then(|| decodable(&label)).transpose()?;
        let read = |date: Option<String>| match date {
            Some(date) => parse_period(&date)
                .map_err(|cause| format!("cannot read the date {date:?}: {cause}")),
            None => Ok(ALWAYS),
        };
        let (first, last) = (*read(from)?.start(), *read(to)?.end());
        if first > last {
            return Err("`from` is after `to`".into());
        }
        let (url, is_prefix) =
            written.strip_suffix('*').map_or((&*written, false), |url| (url, true));
        let host = url.split_once("://").map_or(url, |it| it.1);
        if host.split('/').next().is_some_and(|host| host.contains('*')) {
            return Err(format!("{written}: a * can only end a url"));
        }
        // A browser's slash after the host would keep `example.com*` from `example.com:8080`.
        let mut key = canonical(url);
        let is_host = is_prefix && !host.contains('/') && key.ends_with('/');
        if is_host {
            key.pop();
        }
        Ok(Self { line, written, key, is_prefix, is_host, charset, first, last, ..Self::default() })
    }

    /// Whether a URL that has `rest` after this prefix is under it. `example.com*` is not about
    /// `example.com.au`.
    pub fn may_go_on_with(&self, rest: &str) -> bool {
        !self.is_host || rest.starts_with(['/', ':'])
    }

    /// All that it means. Folders hold a hash of this, so another form would have them rescanned.
    pub fn describe(&self) -> String {
        let charset = self.charset.map_or(KEEP, Charset::name);
        format!("{} {} {charset} {:?}\n", self.key, self.is_prefix, self.first..=self.last)
    }
}

fn decodable(label: &str) -> Result<Charset, String> {
    match Charset::for_label(label) {
        None => Err(format!("unknown charset {label:?}; `warcset encodings` lists them")),
        Some(it) if it.support() == Support::Unsupported => Err(format!("{it} has no decoder")),
        Some(charset) => Ok(charset),
    }
}

/// The URL as a browser writes it, less its fragment. As in replay, `http://` and `https://` are
/// one, and either may be left out.
pub(super) fn canonical(url: &str) -> String {
    let parsed =
        if url.contains("://") { Url::parse(url) } else { Url::parse(&format!("http://{url}")) };
    match parsed {
        Ok(url) if matches!(url.scheme(), "http" | "https") => {
            url[Position::BeforeHost..Position::AfterQuery].into()
        }
        _ => url.trim_start_matches("http://").trim_start_matches("https://").into(),
    }
}
