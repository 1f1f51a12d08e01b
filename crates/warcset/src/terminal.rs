//! Writing for people. Archived text and file names never get to control a terminal.

use std::{
    borrow::Cow,
    fmt::Display,
    io::{self, Write},
};

fn escape(text: &str, is_kept: impl Fn(char) -> bool) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        (c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'))
            && !is_kept(c)
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unsafe(character) {
            safe.extend(character.escape_default())
        } else {
            safe.push(character)
        }
    }
    safe.into()
}

/// Text on one line, with its control characters spelt out.
pub fn line(text: &str) -> Cow<'_, str> {
    escape(text, |_| false)
}

/// The same, but line ends and tabs stay.
pub fn lines(text: &str) -> String {
    escape(&text.replace("\r\n", "\n"), |c| c == '\n' || c == '\t').into_owned()
}

/// One line on stderr. A closed stderr is no reason to stop.
pub fn warn(message: impl Display) {
    let _ = writeln!(io::stderr(), "warcset: {}", line(&message.to_string()));
}

/// `1 input`, `2,048 inputs`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(number), if number == 1 { "" } else { "s" })
}

/// Rows in aligned columns.
pub fn table(output: &mut impl Write, rows: &[Vec<&str>]) -> io::Result<()> {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    for row in rows {
        let cells: Vec<String> = row
            .iter()
            .zip(&widths)
            .map(|(cell, &width)| format!("{:width$}", line(cell)))
            .collect();
        writeln!(output, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}
