//! A table as a spreadsheet or an editor saves it.

use crate::{Error, Result};
use std::{fmt::Display, fs::File, io::Read, path::Path};

const LARGEST: u64 = 1 << 30;
/// How many rows of titles and notes may stand above the header.
const MOST_ROWS_ABOVE: usize = 100;
/// Columns past these are found by name, but not looked into unasked.
const MOST_COLUMNS: usize = 256;
const SEPARATORS: [u8; 4] = *b"\t,;|";

/// A row below a table's header.
#[derive(Clone, Debug)]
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
    parse(&read_text(path)?, columns, required).map_err(|cause| fault(path, cause))
}

fn fault(path: &Path, cause: impl Display) -> Error {
    Error::Usage(format!("{}: {cause}", path.display()))
}

/// A table's file, with its line ends as line feeds.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST).read_to_end(&mut bytes));
    if read.map_err(|error| fault(path, error))? as u64 == LARGEST {
        return Err(fault(path, "the table is over 1 GiB"));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n"))
}

/// As [`read_table`], for a text.
pub fn parse<const N: usize>(
    text: &str,
    columns: [&[&str]; N],
    required: usize,
) -> Result<Vec<TableRow<N>>, String> {
    Sheet::parse(text, columns, required).map(Sheet::into_rows)
}

/// A table with all its columns. Each row has its line.
pub struct Sheet<const N: usize> {
    header: (usize, Vec<String>),
    /// Of each wanted column.
    places: [Option<usize>; N],
    rows: Vec<(usize, Vec<String>)>,
}

impl<const N: usize> Sheet<N> {
    /// As [`parse`].
    pub fn parse(text: &str, columns: [&[&str]; N], required: usize) -> Result<Self, String> {
        let as_header = |cells: &[String]| {
            let found = columns.map(|names| places(cells, names));
            found[..required].iter().all(|places| !places.is_empty()).then_some(found)
        };
        let find_header = |separator| {
            let mut rows = rows(text, separator);
            let mut above = rows.by_ref().take(MOST_ROWS_ABOVE);
            let (found, header) = above.find_map(|row| Some((as_header(&row.1)?, row)))?;
            Some((found, header, rows))
        };
        let (found, header, rows) =
            SEPARATORS.into_iter().find_map(find_header).ok_or_else(|| {
                let names = Vec::from_iter(columns[..required].iter().map(|names| names[0]));
                format!("no header with the columns {}", names.join(" and "))
            })?;
        if let Some(twice) = found.iter().position(|places| places.len() > 1) {
            return Err(format!("line {}: two columns are named {}", header.0, columns[twice][0]));
        }
        // Joined files repeat their header.
        let rows = Vec::from_iter(rows.filter(|(_, cells)| as_header(cells).is_none()));
        let is_a_row =
            |line: &str| line.contains("://") && line.contains(SEPARATORS.map(char::from));
        let holds_rows = |cell: &String| cell.lines().skip(1).any(is_a_row);
        if let Some((line, _)) = rows.iter().find(|row| row.1.iter().any(holds_rows)) {
            return Err(format!("line {line}: a quote is not closed, and takes in the rows below"));
        }
        Ok(Self { header, places: found.map(|places| places.first().copied()), rows })
    }

    /// The line that the header is on.
    pub fn header_line(&self) -> usize {
        self.header.0
    }

    /// Whether the optional columns are there too.
    pub fn has_every_column(&self) -> bool {
        self.places.iter().all(Option::is_some)
    }

    /// The place and name of each column that was not asked for. Rows may be longer than the header.
    pub fn other_columns(&self) -> impl Iterator<Item = (usize, &str)> {
        let width = self.rows.iter().map(|row| row.1.len()).max().unwrap_or(0);
        let others =
            (0..width.min(MOST_COLUMNS)).filter(|&place| !self.places.contains(&Some(place)));
        others.map(|place| (place, self.header.1.get(place).map_or("", String::as_str)))
    }

    /// A column's cells that hold anything.
    pub fn cells_at(&self, place: usize) -> impl Iterator<Item = &str> {
        self.rows
            .iter()
            .filter_map(move |row| Some(row.1.get(place)?.as_str()))
            .filter(|it| !it.is_empty())
    }

    /// The wanted cells of each row.
    pub fn into_rows(self) -> Vec<TableRow<N>> {
        let row = |(line, cells): (usize, Vec<String>)| {
            let cell =
                |place: Option<usize>| cells.get(place?).filter(|it| !it.is_empty()).cloned();
            TableRow { line, cells: self.places.map(cell) }
        };
        self.rows.into_iter().map(row).collect()
    }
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
