//! A plain list, each of whose lines must be one path or one URL.

use std::{fmt::Display, io};

const FORMATS: [&str; 5] = ["warc", "arc", "wacz", "wet", "wat"];
const WRAPPERS: [&str; 4] = [".open", ".bad", ".gz", ".zst"];
/// What stands between the cells of a table.
const SEPARATORS: [char; 4] = [' ', ',', ';', '|'];
/// Words of a column's header, as spreadsheets and DuckDB write one above the entries.
const HEADER_WORDS: [&str; 12] = [
    "archive", "file", "filename", "input", "key", "location", "name", "path", "s3", "uri", "url",
    "warc",
];
/// In lines. Further down, a word such as `archive` is taken for a folder.
const LONGEST_TITLE: usize = 3;
/// The hexadecimal digits of an MD5, the shortest digest that manifests use.
const SHORTEST_DIGEST: usize = 32;

/// A path or a URL, as a list has it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    /// From 1.
    pub line: usize,
    pub text: String,
}

/// It never quotes the line, which may hold a password.
pub(super) fn error(line: usize, cause: impl Display) -> io::Error {
    io::Error::other(format!("line {line}: {cause}"))
}

/// Whether a folder search takes a file of this name, in any letter case, for an archive.
#[doc(hidden)]
pub fn is_archive_name(name: &str) -> bool {
    let strip = |name: &'_ str, suffix: &str| {
        let at = name.len().checked_sub(suffix.len())?;
        name.get(at..)?.eq_ignore_ascii_case(suffix).then_some(at)
    };
    let bare = (WRAPPERS.iter())
        .fold(name, |name, wrapper| strip(name, wrapper).map_or(name, |at| &name[..at]));
    FORMATS.iter().any(|format| strip(bare, format).is_some_and(|at| bare[..at].ends_with('.')))
}

pub(super) fn is_web_url(text: &str) -> bool {
    ["http://", "https://"].iter().any(|scheme| starts_with(text, scheme))
}

fn starts_with(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
}

/// Less blank lines, `#` comments, and the title, header, quotes and empty cells of a spreadsheet.
pub(super) fn entries(text: &str, exists: impl Fn(&str) -> bool) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for (line, text) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let text = unquote(text);
        if text.is_empty() || text.starts_with("```") {
            continue;
        }
        // What stands above a header is a title, unless it could be an input.
        let is_prose =
            |text: &str| !is_archive_name(text) && !text.contains("://") && !exists(text);
        if entries.len() <= LONGEST_TITLE
            && is_header(&text)
            && is_prose(&text)
            && entries.iter().all(|above: &Entry| is_prose(&above.text))
        {
            entries.clear();
            continue;
        }
        match flaw(&text) {
            Some(flaw) if !exists(&text) => {
                return Err(error(line, format_args!("not one path or one URL: {flaw}")));
            }
            _ => entries.push(Entry { line, text }),
        }
    }
    Ok(entries)
}

fn unquote(line: &str) -> String {
    let cell =
        line.trim_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '\u{FEFF}'));
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        _ if cell.starts_with('#') => String::new(),
        // A quote that is not doubled ends a cell, so there are several.
        Some(quoted) if !quoted.replace("\"\"", "").contains('"') => quoted.replace("\"\"", "\""),
        _ => cell.to_owned(),
    }
}

fn is_header(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    text == "sep="
        || text
            .split([' ', '_', '-'])
            .all(|word| HEADER_WORDS.contains(&word.trim_end_matches('s')))
}

fn flaw(text: &str) -> Option<&'static str> {
    let before_query = text.split('?').next().unwrap_or(text);
    let cells = || before_query.split(SEPARATORS).map(|cell| cell.trim_matches('"'));
    let is_url = |cell: &str| is_web_url(cell) || starts_with(cell, "s3://");
    let is_digest = |cell: &str| {
        cell.len() >= SHORTEST_DIGEST && cell.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    if text.contains(char::is_control) {
        Some("it has a tab or another control character")
    } else if cells().skip(1).any(is_url)
        || cells().rev().skip(1).any(is_archive_name)
        || text.starts_with('"')
    {
        Some("it has several columns; keep only the archives'")
    } else if text.split_once(' ').is_some_and(|(first, _)| is_digest(first)) {
        Some("it starts with a checksum; keep only the names")
    } else if is_web_url(text) && text.contains(char::is_whitespace) {
        Some("something follows the URL, or a space in it is not written %20")
    } else if text.starts_with(['<', '{'])
        || text == "["
        || text.starts_with("[\"")
        || text.starts_with("[[")
    {
        Some("it looks like HTML or JSON")
    } else {
        None
    }
}
