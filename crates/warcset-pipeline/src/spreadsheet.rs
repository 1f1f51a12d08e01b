//! A table as a spreadsheet or an editor saves it.

use crate::{Error, Result};
use std::{fs::File, io::Read, path::Path};

const LARGEST: u64 = 1 << 30;
/// How many rows of titles and notes may stand above the header.
const MOST_ROWS_ABOVE: usize = 100;
const SEPARATORS: [u8; 4] = *b"\t,;|";

/// A row below a table's header.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableRow<const N: usize> {
    /// The line of the file on which it starts, from 1.
    pub line: usize,
    /// Its cell in each of the wanted columns, trimmed. `None` if that is empty or missing.
    pub cells: [Option<String>; N],
}

/// Reads a table in any usual separator, with blank rows, `#` comments and titles left out.
///
/// Each of `columns` lists its names in lower case, the preferred first. The first `required` must
/// be there. A fault is an [`Error::Usage`] that names the file and the line.
pub fn read_table<const N: usize>(
    path: &Path,
    columns: [&[&str]; N],
    required: usize,
) -> Result<Vec<TableRow<N>>> {
    let rows = parse(&read_text(path)?, columns, required);
    rows.map_err(|cause| Error::Usage(format!("{}: {cause}", path.display())))
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    let fault = |cause: String| Error::Usage(format!("{}: {cause}", path.display()));
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST).read_to_end(&mut bytes));
    if read.map_err(|error| fault(error.to_string()))? as u64 == LARGEST {
        return Err(fault("the table is over 1 GiB".into()));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n"))
}

pub(crate) fn parse<const N: usize>(
    text: &str,
    columns: [&[&str]; N],
    required: usize,
) -> Result<Vec<TableRow<N>>, String> {
    let as_header = |cells: &[String]| {
        let found = columns.map(|names| places(cells, names));
        found[..required].iter().all(|places| !places.is_empty()).then_some(found)
    };
    let find_header = |separator| {
        let mut rows = rows(text, separator);
        let mut above = rows.by_ref().take(MOST_ROWS_ABOVE);
        let (line, header) = above.find_map(|(line, cells)| Some((line, as_header(&cells)?)))?;
        Some((line, header, rows))
    };
    let (line, header, rows) = SEPARATORS.into_iter().find_map(find_header).ok_or_else(|| {
        let names = Vec::from_iter(columns[..required].iter().map(|names| names[0]));
        format!("no header with the columns {}", names.join(" and "))
    })?;
    if let Some(twice) = header.iter().position(|places| places.len() > 1) {
        return Err(format!("line {line}: two columns are named {}", columns[twice][0]));
    }
    let row = |(line, cells): (usize, Vec<String>)| {
        let mut later_lines = cells.iter().flat_map(|cell| cell.lines().skip(1));
        if later_lines.any(|rest| rest.contains("://") && rest.contains(SEPARATORS.map(char::from)))
        {
            return Err(format!("line {line}: a quote is not closed, and takes in the rows below"));
        }
        let cell =
            |places: &Vec<usize>| cells.get(*places.first()?).filter(|it| !it.is_empty()).cloned();
        Ok(TableRow { line, cells: header.each_ref().map(cell) })
    };
    // Joined files repeat their header.
    rows.filter(|(_, cells)| as_header(cells).is_none()).map(row).collect()
}

/// The cells that hold the first of `names` that any holds.
fn places(cells: &[String], names: &[&str]) -> Vec<usize> {
    let holds = |at: usize, name: &str| {
        cells[at].len() == name.len() && cells[at].to_lowercase().replace([' ', '-'], "_") == name
    };
    let mut found =
        names.iter().map(|name| Vec::from_iter((0..cells.len()).filter(|&at| holds(at, name))));
    found.find(|places| !places.is_empty()).unwrap_or_default()
}

/// The rows that hold anything, each with its line.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let mut builder = csv::ReaderBuilder::new();
    let reader =
        builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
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
