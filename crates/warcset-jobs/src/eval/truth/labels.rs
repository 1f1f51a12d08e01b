//! A table of encodings by URL or by file: labels, or an outside detector's answers.

use crate::eval::name::Name;
use jiff::{Timestamp, civil::DateTime, tz::Offset};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};
use warcset_store::{Error, Result, TableRow, is_archive_name, read_table};

/// With `charset`, a selection from `records` serves as it is.
const COLUMNS: [&[&str]; 8] = [
    &["url", "file"],
    &["encoding", "charset"],
    &["url"],
    &["file"],
    &["fetch_time"],
    &["content_digest"],
    &["site"],
    &["confidence"],
];
type Row = TableRow<8>;

/// What tells a capture from others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::eval) struct Key {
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

#[derive(Clone, Debug)]
pub(in crate::eval) struct Entry {
    pub line: usize,
    key: Key,
    /// `Err` has the cause, or nothing if the cell gives no answer.
    pub name: Result<Name, Option<String>>,
    /// A file's URL.
    pub served_from: Option<String>,
    pub site: Option<String>,
    pub confidence: Option<f32>,
}

impl Entry {
    pub fn url(&self) -> &str {
        &self.key.url
    }
}

/// A table with the column `encoding`, and `url` or `file`.
#[derive(Clone, Debug)]
pub struct LabelTable {
    pub(in crate::eval) path: PathBuf,
    pub(in crate::eval) file: String,
    pub(in crate::eval) entries: Vec<Entry>,
    is_by_file: bool,
    by_address: HashMap<String, Vec<usize>>,
}

impl LabelTable {
    /// A table with both columns goes by `file` if that names a loose file under one of `folders`.
    pub fn read(path: &Path, folders: &[PathBuf]) -> Result<Self> {
        let (file, rows) = (path.display().to_string(), read_table(path, COLUMNS, 2)?);
        let is_loose = |name: &String| {
            !is_archive_name(name) && folders.iter().any(|it| it.join(tidy(name)).is_file())
        };
        let cells = || rows.iter().map(|Row { cells: [_, _, url, file, ..], .. }| (url, file));
        let mut files = cells().filter_map(|(_, file)| file.as_ref());
        let is_by_file = match cells().any(|(url, _)| url.is_some()) {
            true => files.any(is_loose),
            false => files.next().is_some(),
        };
        let entries =
            entries(rows, is_by_file).map_err(|cause| Error::Usage(format!("{file}: {cause}")))?;
        let mut by_address: HashMap<_, Vec<_>> = HashMap::new();
        for (at, entry) in entries.iter().enumerate() {
            by_address.entry(entry.key.address()).or_default().push(at);
        }
        Ok(Self { path: path.into(), file, entries, is_by_file, by_address })
    }

    /// Whether it names loose files, and not captures.
    pub fn is_by_file(&self) -> bool {
        self.is_by_file
    }

    /// Labels, unlike predictions, must each name an encoding.
    pub(in crate::eval) fn check_as_labels(&self) -> Result<()> {
        if self.entries.is_empty() {
            return Err(Error::Usage(format!("{}: no labels below the header", self.file)));
        }
        self.entries.iter().try_for_each(|entry| {
            let Err(cause) = &entry.name else { return Ok(()) };
            let cause = cause.as_deref().unwrap_or("no encoding");
            Err(Error::Usage(self.note(entry, format!("{cause}; `warcset encodings` lists them"))))
        })
    }

    /// The entry that names a capture most closely. Two that do so equally must agree.
    pub(in crate::eval) fn find(&self, capture: &Key) -> Result<Option<usize>> {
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
    pub(in crate::eval) fn note(&self, entry: &Entry, message: impl std::fmt::Display) -> String {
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

/// A path as any system writes it.
fn tidy(file: &str) -> String {
    let parts = file.split(['/', '\\']).enumerate();
    let parts = parts.filter(|&(at, part)| part != "." && (at == 0 || !part.is_empty()));
    Vec::from_iter(parts.map(|(_, part)| part)).join("/")
}

fn entries(rows: Vec<Row>, is_by_file: bool) -> Result<Vec<Entry>, String> {
    let (mut entries, mut seen) = (Vec::<Entry>::new(), HashMap::new());
    for TableRow { line, cells, .. } in rows {
        let [_, encoding, url, file, time, digest, site, confidence] = cells;
        let [encoding, time, digest] = [&encoding, &time, &digest].map(Option::as_deref);
        let unreadable = |time| {
            format!("line {line}: cannot read the time {time:?}; write it as 2004-12-31T23:59:59Z")
        };
        let time =
            time.map(|time| microsecond(time).ok_or_else(|| unreadable(time))).transpose()?;
        let name = match encoding.filter(|label| !label.eq_ignore_ascii_case("none")) {
            Some(label) => Name::parse(label).map_err(Some),
            None => Err(None),
        };
        let missing = |column| format!("line {line}: no {column}");
        let (key, served_from) = match is_by_file {
            true => (Key::new(&tidy(&file.ok_or_else(|| missing("file"))?), None, None), url),
            false => (Key::new(&url.ok_or_else(|| missing("url"))?, time, digest), None),
        };
        let confidence = confidence.map(|it| it.replace(',', ".").parse().unwrap_or(f32::NAN));
        let entry = Entry { line, key, name, served_from, site, confidence };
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
