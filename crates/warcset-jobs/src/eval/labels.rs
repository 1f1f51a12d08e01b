//! A table of encodings by URL: labels, or an outside detector's answers.

use super::name::Name;
use jiff::{Timestamp, civil::DateTime, tz::Offset};
use std::{collections::HashMap, path::Path};
use warcset_store::{Error, Result, TableRow, read_table};

/// With `charset`, a selection from `records` serves as it is.
const COLUMNS: [&[&str]; 4] =
    [&["url"], &["encoding", "charset"], &["fetch_time"], &["content_digest"]];

/// What tells a capture from others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key {
    url: String,
    second: Option<i64>,
    digest: Option<String>,
}

impl Key {
    pub fn new(url: &str, microsecond: Option<i64>, digest: Option<&str>) -> Self {
        let digest = digest.map(|digest| digest.to_ascii_uppercase().replace("SHA1:", ""));
        Self { url: url.into(), second: microsecond.map(|time| time.div_euclid(1_000_000)), digest }
    }

    /// The URL as a browser would write it.
    fn address(&self) -> String {
        url::Url::parse(&self.url).map_or_else(|_| self.url.clone(), Into::into)
    }
}

pub(super) struct Entry {
    pub line: usize,
    key: Key,
    /// `Err` has the cause, or nothing if the cell gives no answer.
    pub name: Result<Name, Option<String>>,
}

impl Entry {
    pub fn url(&self) -> &str {
        &self.key.url
    }
}

pub(super) struct LabelTable {
    pub file: String,
    pub entries: Vec<Entry>,
    by_address: HashMap<String, Vec<usize>>,
}

impl LabelTable {
    pub fn read(path: &Path) -> Result<Self> {
        let file = path.display().to_string();
        let entries = entries(read_table(path, COLUMNS, 2)?)
            .map_err(|cause| Error::Usage(format!("{file}: {cause}")))?;
        let mut by_address: HashMap<_, Vec<_>> = HashMap::new();
        for (at, entry) in entries.iter().enumerate() {
            by_address.entry(entry.key.address()).or_default().push(at);
        }
        Ok(Self { file, entries, by_address })
    }

    /// The entry that names a capture most closely. Two that do so equally must agree.
    pub fn find(&self, capture: &Key) -> Result<Option<usize>> {
        let closeness = |&at: &usize| {
            let Key { url, second, digest } = &self.entries[at].key;
            let fits = (second.is_none() || *second == capture.second)
                && (digest.is_none() || *digest == capture.digest);
            let named = u8::from(second.is_some()) + u8::from(digest.is_some());
            fits.then_some(((*url == capture.url, named), at))
        };
        let candidates = self.by_address.get(&capture.address()).into_iter().flatten();
        let fitting: Vec<_> = candidates.filter_map(closeness).collect();
        let Some(&(closest, best)) = fitting.iter().max() else { return Ok(None) };
        let disagrees = |&&(closeness, at): &&(_, usize)| {
            closeness == closest && self.entries[at].name != self.entries[best].name
        };
        match fitting.iter().find(disagrees) {
            Some(&(_, other)) => {
                let cause = conflict(&self.entries[other], &self.entries[best]);
                Err(Error::Usage(format!("{}: {cause}", self.file)))
            }
            None => Ok(Some(best)),
        }
    }

    /// A message about one entry.
    pub fn note(&self, entry: &Entry, message: impl std::fmt::Display) -> String {
        format!("{}: line {}: {message}", self.file, entry.line)
    }
}

fn conflict(first: &Entry, second: &Entry) -> String {
    format!(
        "line {}: {} has another encoding on line {}; fetch_time or content_digest tells captures apart",
        second.line,
        second.url(),
        first.line
    )
}

fn entries(rows: Vec<TableRow<4>>) -> Result<Vec<Entry>, String> {
    let (mut entries, mut seen) = (Vec::<Entry>::new(), HashMap::new());
    for TableRow { line, cells, .. } in rows {
        let [url, encoding, time, digest] = cells.each_ref().map(Option::as_deref);
        let url = url.ok_or_else(|| format!("line {line}: no url"))?;
        let unreadable = |time| {
            format!("line {line}: cannot read the time {time:?}; write it as 2004-12-31T23:59:59Z")
        };
        let time =
            time.map(|time| microsecond(time).ok_or_else(|| unreadable(time))).transpose()?;
        let name = match encoding.filter(|label| !label.eq_ignore_ascii_case("none")) {
            Some(label) => Name::parse(label).map_err(Some),
            None => Err(None),
        };
        let entry = Entry { line, key: Key::new(url, time, digest), name };
        match *seen.entry(entry.key.clone()).or_insert(entries.len()) {
            first if first == entries.len() => entries.push(entry),
            first if entries[first].name == entry.name => {}
            first => return Err(conflict(&entries[first], &entry)),
        }
    }
    Ok(entries)
}

/// ISO 8601 or a Wayback timestamp. Without a zone it is UTC.
fn microsecond(text: &str) -> Option<i64> {
    let civil = || {
        let wayback = DateTime::strptime("%Y%m%d%H%M%S", text);
        Offset::UTC
            .to_timestamp(wayback.or_else(|_| text.trim_end_matches(" UTC").parse()).ok()?)
            .ok()
    };
    text.parse::<Timestamp>().ok().or_else(civil).map(Timestamp::as_microsecond)
}
