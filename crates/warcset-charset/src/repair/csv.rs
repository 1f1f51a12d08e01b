//! The cells of a table, as RFC 4180 has them. Tables are often served as plain text, so their shape
//! tells them.

use memchr::{memchr, memchr2};
use std::ops::Range;

/// A table shows within this many rows, and bytes.
const FIRST_ROWS: usize = 16;
const FIRST_BYTES: usize = 1 << 15;

pub(super) struct Cell {
    /// Without its quotes.
    pub range: Range<usize>,
    pub column: usize,
    pub is_quoted: bool,
}

/// A quote inside a bare cell is text.
pub(super) fn cells(bytes: &[u8], delimiter: u8) -> impl Iterator<Item = Cell> {
    let (mut at, mut column) = (0, 0);
    std::iter::from_fn(move || {
        let start = at;
        let opens = *bytes.get(at)? == b'"';
        while bytes.get(at) == Some(&b'"') {
            at = memchr(b'"', &bytes[at + 1..]).map_or(bytes.len(), |length| at + length + 2);
        }
        let closed = at;
        at += memchr2(delimiter, b'\n', &bytes[at..]).unwrap_or(bytes.len() - at);
        let is_quoted = opens && closed > start + 1 && bytes[closed - 1] == b'"';
        let range = match is_quoted {
            true => start + 1..closed - 1,
            false => start..at - usize::from(bytes[start..at].ends_with(b"\r")),
        };
        let cell = Cell { range, column, is_quoted };
        column = if bytes.get(at) == Some(&delimiter) { column + 1 } else { 0 };
        at += 1;
        Some(cell)
    })
}

/// The delimiter by which a text's first rows all have the same number of cells.
pub(super) fn delimiter(bytes: &[u8]) -> Option<u8> {
    let start = &bytes[..bytes.len().min(FIRST_BYTES)];
    b",\t;".iter().copied().find(|&delimiter| is_table(start, delimiter))
}

fn is_table(start: &[u8], delimiter: u8) -> bool {
    let (mut widths, mut has_quotes) = (Vec::new(), false);
    for Cell { range, column, is_quoted } in cells(start, delimiter) {
        let is_settled = widths.len() == FIRST_ROWS || widths.first() == Some(&1);
        match widths.last_mut() {
            Some(width) if column > 0 => *width = column + 1,
            _ if is_settled => break,
            _ if range.is_empty() && start.get(range.end) != Some(&delimiter) => {}
            _ => widths.push(1),
        }
        has_quotes |= is_quoted;
    }
    // The last row may have been cut.
    widths.truncate(widths.len().saturating_sub(usize::from(start.len() == FIRST_BYTES)));
    // Two lines of prose often have one comma each.
    widths.len() >= if has_quotes { 2 } else { 3 }
        && widths.iter().all(|&width| width > 1 && width == widths[0])
}
