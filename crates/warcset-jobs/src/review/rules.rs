//! The rules that a folder has, for the download to carry on.

use serde::Serialize;
use warcset_archive::date::parse_period;
use warcset_captures::Overrides;
use warcset_store::{Error, Result, TableRow, spreadsheet};

const COLUMNS: [&[&str]; 5] = [
    &["url"],
    &["charset", "encoding"],
    &["from"],
    &["to"],
    &["note", "notes", "comment", "comments"],
];

/// As it was written, and with its period in seconds since 1970.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Rule {
    url: Option<String>,
    charset: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    first: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last: Option<i64>,
    is_earlier: bool,
}

pub(super) fn of(overrides: &Overrides) -> Result<Vec<Rule>> {
    if overrides.text().is_empty() {
        return Ok(Vec::new());
    }
    let rows = spreadsheet::parse(overrides.text(), COLUMNS, 2)
        .map_err(|cause| Error::Usage(format!("{}: {cause}", overrides.file())))?;
    let period = |date: &Option<String>| parse_period(date.as_deref()?).ok();
    let rule = |TableRow { cells: [url, charset, from, to, note], .. }| Rule {
        first: period(&from).map(|it| it.start().div_euclid(1_000_000)),
        last: period(&to).map(|it| it.end().div_euclid(1_000_000)),
        url,
        charset,
        from,
        to,
        note,
        is_earlier: true,
    };
    Ok(rows.into_iter().map(rule).collect())
}
