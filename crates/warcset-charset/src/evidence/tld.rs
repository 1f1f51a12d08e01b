//! chardetng's modes, which its API keeps private.

use crate::data;
use std::sync::LazyLock;

static MODES: LazyLock<Vec<[&str; 2]>> =
    LazyLock::new(|| data::rows(include_str!("../../data/tld-modes.tsv")).collect());

/// chardetng panics on capitals, dots and non-ASCII, and takes two digits for a country.
pub(super) fn normalise(tld: &str) -> Option<String> {
    let last = tld.trim_end_matches('.').rsplit('.').next()?;
    (last.is_ascii() && !last.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| last.to_ascii_lowercase())
}

pub(super) fn mode(tld: Option<&str>) -> &'static str {
    match tld.map(|tld| (tld.len(), MODES.binary_search_by_key(&tld, |row| row[0]))) {
        Some((_, Ok(row))) => MODES[row][1],
        Some((2, _)) => "Western",
        _ => "Generic",
    }
}
