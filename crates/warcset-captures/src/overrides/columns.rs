//! The columns of an overrides file. Dates that were passed over would make a rule hold for ever.

use warcset_store::spreadsheet::{Sheet, TableRow};

const COLUMNS: [&[&str]; 4] = [&["url"], &["charset", "encoding"], &["from"], &["to"]];
const PERIOD_WORDS: [&str; 16] = [
    "from", "to", "start", "end", "since", "until", "till", "begin", "after", "before", "date",
    "dates", "year", "years", "period", "time",
];
const NOTE_WORDS: [&str; 4] = ["note", "notes", "comment", "comments"];

/// Beside both `from` and `to`, any other dates are plainly notes.
pub(super) fn rows(text: &str) -> Result<Vec<TableRow<4>>, String> {
    let sheet = Sheet::parse(text, COLUMNS, 2)?;
    if !sheet.has_every_column()
        && let Some((place, name)) = sheet.other_columns().find(|&(place, name)| {
            let cells = Vec::from_iter(sheet.cells_at(place));
            !cells.is_empty()
                && !has_word(name, &NOTE_WORDS)
                && (has_word(name, &PERIOD_WORDS) || cells.into_iter().all(looks_like_date))
        })
    {
        let name = if name.is_empty() { (place + 1).to_string() } else { format!("{name:?}") };
        return Err(format!(
            "line {}: the column {name} seems to hold dates; name it `from` or `to` if it bounds \
             the rules, or else `note`",
            sheet.header_line()
        ));
    }
    Ok(sheet.into_rows())
}

fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&&*word.to_lowercase()))
}

/// In any spelling: a year, or three numbers, with no more letters than a month's name has.
fn looks_like_date(cell: &str) -> bool {
    let numbers =
        Vec::from_iter(cell.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()));
    let has_year = |it: &&str| it.len() >= 4 && ["19", "20"].contains(&&it[..2]);
    let words = cell.split(|c: char| !c.is_alphabetic()).filter(|word| word.chars().count() > 1);
    (numbers.iter().any(has_year) || numbers.len() == 3) && words.count() <= 1
}
