//! Writing for people. Archived text and file names never get to control a terminal.

use crate::secrets;
use serde::Serialize;
use std::{
    borrow::Cow,
    fmt::Display,
    io::{self, Write},
};

fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: &str, is_kept: impl Fn(char) -> bool) -> Cow<'_, str> {
    let is_unsafe = |c: char| is_control(c) && !is_kept(c);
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

/// A message as it may be shown: on one line, and without the secrets of its URLs.
pub fn message(text: &str) -> Cow<'static, str> {
    line(&secrets::hide(text)).into_owned().into()
}

/// A fault of the command line, which quotes what was typed.
pub fn refuse(error: &clap::Error) {
    let text = error.render().to_string();
    let safe = lines(&secrets::hide(&text));
    // Only clap's own printing has colours.
    let _ = if safe == text { error.print() } else { io::stderr().write_all(safe.as_bytes()) };
}

/// One line on stderr. A closed stderr is no reason to stop.
pub fn warn(text: impl Display) {
    let _ = writeln!(io::stderr(), "warcset: {}", message(&text.to_string()));
}

/// `1 input`, `2,048 inputs`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(number), if number == 1 { "" } else { "s" })
}

/// A formatting width may not pass 65,535, and a cell may.
fn pad(cell: &str, width: usize) -> String {
    cell.to_owned() + &" ".repeat(width - cell.chars().count())
}

/// Rows in aligned columns.
pub fn table(output: &mut impl Write, rows: &[Vec<&str>]) -> io::Result<()> {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| line(cell).chars().count()).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    for row in rows {
        let cells: Vec<String> =
            row.iter().zip(&widths).map(|(cell, &width)| pad(&line(cell), width)).collect();
        writeln!(output, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}

/// An indented table under a title, unless there is only its header. Numbers align right.
pub fn section(output: &mut impl Write, title: &str, rows: &[Vec<String>]) -> io::Result<()> {
    let [header, body @ ..] = rows else { return Ok(()) };
    if body.is_empty() {
        return Ok(());
    }
    let mut rows = rows.to_vec();
    for column in 0..header.len() {
        let is_number =
            |cell: &String| cell.chars().all(|c| c.is_ascii_digit() || ",.%-".contains(c));
        if column > 0 && body.iter().all(|row| row.get(column).is_none_or(is_number)) {
            let cells = Vec::from_iter(rows.iter_mut().filter_map(|row| row.get_mut(column)));
            let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
            cells
                .into_iter()
                .for_each(|cell| cell.insert_str(0, &" ".repeat(width - cell.chars().count())));
        }
    }
    let rows =
        rows.iter().map(|row| [""].into_iter().chain(row.iter().map(String::as_str)).collect());
    writeln!(output, "\n{}", line(title))?;
    table(output, &Vec::from_iter(rows))
}

/// Prints a command's result, as JSON or for people. The work is done by now, so a reader that has
/// gone must not hide the exit code.
pub fn print<T: Serialize>(
    result: &T,
    as_json: bool,
    for_people: impl FnOnce(&mut Vec<u8>, &T) -> io::Result<()>,
) -> io::Result<()> {
    match io::stdout().write_all(&render(result, as_json, for_people)?) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// What [`print()`] would print.
pub fn render<T: Serialize>(
    result: &T,
    as_json: bool,
    for_people: impl FnOnce(&mut Vec<u8>, &T) -> io::Result<()>,
) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    if as_json {
        // JSON lets C1 and bidirectional controls stand, and a terminal would obey them.
        for character in serde_json::to_string(result)?.chars() {
            match is_control(character) {
                true => write!(text, "\\u{:04x}", character as u32)?,
                false => write!(text, "{character}")?,
            }
        }
        writeln!(text)?;
    } else {
        for_people(&mut text, result)?;
    }
    Ok(text)
}

/// A table's row, of anything that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;
