//! chardetng's modes, which its API keeps private.

use crate::data;
use compact_str::CompactString;
use std::sync::LazyLock;

static MODES: LazyLock<Vec<(u128, &str)>> = LazyLock::new(|| {
    let rows = data::rows(include_str!("../../data/tld-modes.tsv"));
    let mut modes = Vec::from_iter(rows.map(|[tld, mode]| (key(tld), mode)));
    modes.sort_unstable();
    modes
});

/// A name as a number, which is quicker to compare. It has room for 18 letters, and mixes in any more.
fn key(tld: &str) -> u128 {
    tld.bytes().fold(0, |key, byte| key.rotate_left(7) ^ u128::from(byte))
}

/// chardetng panics on capitals, dots and non-ASCII, and takes two digits for a country.
pub(super) fn normalise(tld: &str) -> Option<CompactString> {
    let tld = tld.trim_end_matches('.');
    let last = &tld[tld.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1)..];
    (last.is_ascii() && !last.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| CompactString::new(last).to_ascii_lowercase())
}

pub(super) fn mode(tld: Option<&str>) -> &'static str {
    match tld.map(|tld| (tld.len(), MODES.binary_search_by_key(&key(tld), |row| row.0))) {
        Some((_, Ok(row))) => MODES[row].1,
        Some((2, _)) => "Western",
        _ => "Generic",
    }
}
