//! A list has one path or URL on each line. With a header it is a table, with them in one column.

use std::{fmt::Display, io};
use warcset_store::is_archive_name;
use warcset_store::spreadsheet::{self, TableRow};

/// The names of a table's column of inputs, the preferred first.
const COLUMN: &str = "warc_filename location path paths file_path warc_path s3_path filename \
    filenames file_name file files warc_file warc_files archive archives warc warcs input inputs \
    key s3_key s3_uri s3_url warc_url url urls uri name";
/// What stands between the cells of a table.
const SEPARATORS: [char; 4] = [' ', ',', ';', '|'];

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

pub(super) fn is_web_url(text: &str) -> bool {
    let starts_with =
        |start: &str| text.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    starts_with("http://") || starts_with("https://")
}

pub(super) fn entries(text: &str, exists: impl Fn(&str) -> bool) -> io::Result<Vec<Entry>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines = Vec::from_iter(text.lines());
    let entries = match table(&text, &lines, &exists) {
        Some(rows) => {
            let rows = rows.into_iter().filter(|row| cell(lines[row.line - 1]).is_some());
            rows.map(|row| entry(row, &lines, &exists)).collect::<io::Result<_>>()?
        }
        None => {
            let entry = |(line, text): (usize, &str)| Some(Entry { line, text: cell(text)? });
            Vec::from_iter((1..).zip(lines).filter_map(entry))
        }
    };
    match entries.iter().find(|entry| is_ambiguous(&entry.text) && !exists(&entry.text)) {
        Some(entry) => Err(error(
            entry.line,
            "not one path or one URL; give a table a header with `path`, and write a space in a URL as %20",
        )),
        None => Ok(entries),
    }
}

/// The rows below a header. What stands above them is left out, so none of it may be an input.
fn table(text: &str, lines: &[&str], exists: impl Fn(&str) -> bool) -> Option<Vec<TableRow<1>>> {
    let has_input = |line: String| {
        let mut cells = line.split(SEPARATORS).flat_map(|cells| cells.split(['\t', '"']));
        exists(&line) || line.contains("://") || cells.any(is_archive_name)
    };
    // One name at a time, as the reader takes any row with a wanted name for another header.
    COLUMN.split(' ').filter_map(|name| spreadsheet::parse(text, [&[name]], 1).ok()).find(|rows| {
        let above = rows.first().map_or(lines.len(), |row| row.line - 1);
        !lines.iter().take(above).filter_map(|line| cell(line)).any(has_input)
    })
}

fn entry(row: TableRow<1>, lines: &[&str], exists: impl Fn(&str) -> bool) -> io::Result<Entry> {
    let TableRow { line, cells: [text], .. } = row;
    let text = text.unwrap_or_default();
    // Beside other columns, it may be a total, or a captured page's URL, which must not be asked for.
    let is_sure = cell(lines[line - 1]).as_ref() == Some(&text)
        || is_archive_name(text.split('?').next().unwrap_or(&text))
        || (!text.is_empty() && !is_web_url(&text) && (text.ends_with('/') || exists(&text)));
    match is_sure {
        true => Ok(Entry { line, text }),
        false => Err(error(line, "this row names no archive; remove it, or list the inputs alone")),
    }
}

/// A line less the quotes and empty cells that a spreadsheet adds. `None` if it is blank, a comment or a fence.
fn cell(line: &str) -> Option<String> {
    let cell =
        line.trim_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '\u{FEFF}'));
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        _ if cell.is_empty() || cell.starts_with('#') || cell.starts_with("```") => None,
        Some(quoted) if !quoted.replace("\"\"", "").contains('"') => {
            Some(quoted.replace("\"\"", "\""))
        }
        _ => Some(cell.to_owned()),
    }
}

/// Whether it could be several things. With separators in it, it must end in an archive's name or a
/// slash, and hold no other input and no gap.
fn is_ambiguous(text: &str) -> bool {
    let path = text.split('?').next().unwrap_or(text);
    let cells = || path.split(SEPARATORS);
    let is_one = || {
        (is_archive_name(path) || path.ends_with('/'))
            && !path.contains("  ")
            && !cells().rev().skip(1).any(is_archive_name)
            && !cells().skip(1).any(|cell| cell.contains("://"))
    };
    text.contains(|c: char| c.is_control() || c == '"')
        || (is_web_url(text) && text.contains(char::is_whitespace))
        || (path.contains(SEPARATORS) && !is_one())
}
