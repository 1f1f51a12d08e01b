//! A table of encodings by URL: labels, or an outside detector's answers.

use super::name::Name;
use jiff::{Timestamp, civil::DateTime, tz::Offset};
use std::{collections::HashMap, fs::File, io::Read, path::Path};
use warcset_pipeline::{Error, Result};

const LARGEST: u64 = 1 << 30;
/// How many rows of titles and notes may stand above the header.
const MOST_ROWS_ABOVE: usize = 100;
const COLUMNS: [&str; 4] = ["url", "encoding", "fetch_time", "content_digest"];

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
        let (file, mut bytes) = (path.display().to_string(), Vec::new());
        let fault = |cause: String| Error::Usage(format!("{}: {cause}", path.display()));
        let read = File::open(path).and_then(|file| file.take(LARGEST).read_to_end(&mut bytes));
        if read.map_err(|error| fault(error.to_string()))? as u64 == LARGEST {
            return Err(fault("the table is over 1 GiB".into()));
        }
        let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        let entries = entries(&text).map_err(fault)?;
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

/// The rows that hold anything, each with its line.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let mut builder = csv::ReaderBuilder::new();
    let reader =
        builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // Text in memory, with rows of any length, cannot fail to be read.
    let rows = reader.into_records().flatten().map(|record| {
        let (byte, line) = record.position().map_or((0, 1), |at| (at.byte(), at.line()));
        // A record's position is before the empty lines that precede it.
        let empty = text.as_bytes()[byte as usize..].iter().take_while(|&&b| b == b'\n').count();
        let cell = |cell: &str| {
            let cell = cell.trim();
            // A quote after a space is no quote to the reader.
            cell.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(cell).to_owned()
        };
        (line as usize + empty, record.iter().map(cell).collect::<Vec<_>>())
    });
    rows.filter(|(_, cells)| {
        cells.iter().any(|cell| !cell.is_empty()) && !cells[0].starts_with('#')
    })
}

/// For each of [`COLUMNS`], the cells that name it, if this is a header.
fn header(cells: &[String]) -> Option<[Vec<usize>; 4]> {
    let names: Vec<_> =
        cells.iter().map(|cell| cell.to_lowercase().replace([' ', '-'], "_")).collect();
    let named = |name: &str| Vec::from_iter((0..names.len()).filter(|&at| names[at] == name));
    let mut columns = COLUMNS.map(named);
    if columns[1].is_empty() {
        // So that a selection from `records` serves as it is.
        columns[1] = named("charset");
    }
    (!columns[0].is_empty() && !columns[1].is_empty()).then_some(columns)
}

fn entries(text: &str) -> Result<Vec<Entry>, String> {
    let find_header = |delimiter| {
        let mut rows = rows(text, delimiter);
        let mut above = rows.by_ref().take(MOST_ROWS_ABOVE);
        let (line, columns) = above.find_map(|(line, cells)| Some((line, header(&cells)?)))?;
        Some((line, columns, rows))
    };
    let (line, columns, rows) = (b"\t,;|".iter().copied().find_map(find_header))
        .ok_or("no header with the columns url and encoding")?;
    if let Some(twice) = columns.iter().position(|cells| cells.len() > 1) {
        return Err(format!("line {line}: two columns are named {}", COLUMNS[twice]));
    }
    let (mut entries, mut seen) = (Vec::<Entry>::new(), HashMap::new());
    for (line, cells) in rows.filter(|(_, cells)| header(cells).is_none()) {
        let [url, encoding, time, digest] = columns.each_ref().map(|column| {
            cells.get(*column.first()?).map(String::as_str).filter(|it| !it.is_empty())
        });
        let url = url.ok_or_else(|| format!("line {line}: no url"))?;
        if cells
            .iter()
            .flat_map(|cell| cell.lines().skip(1))
            .any(|rest| rest.contains("://") && rest.contains(['\t', ',', ';', '|']))
        {
            return Err(format!("line {line}: a quote is not closed, and takes in the rows below"));
        }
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
