//! The lines of CDX and CDXJ indexes.

mod line;

pub use line::{Line, Pointer};

use serde::Deserialize;
use std::{borrow::Cow, ops::Range};

/// The layouts that pywb knows by their number of fields. `_` is a field of a revisit's original.
const USUAL_LEGENDS: [&str; 6] =
    ["NbamskrMSVg", "NbamskrVg", "NbamskrMVg", "NbamskrMSVg___", "NbamskrVg___", "NbamskrMVg___"];
/// The fault of an index without file names.
pub const NO_FILE: &str = "this index names no archive files";
const MALFORMED: &str = "the JSON is malformed";
const CUT: &str = "not a line of CDX or CDXJ with a file name; is it cut?";

/// Whether a text is an index, by its first line, which may be cut.
pub fn is_index(text: &str) -> bool {
    let mut lines = text.trim_start_matches('\u{FEFF}').lines().map(str::trim);
    let Some(first) = lines.find(|line| !line.is_empty() && !line.starts_with('#')) else {
        return false;
    };
    let is_time = |field: &str| {
        field.bytes().filter(u8::is_ascii_digit).count() >= 10
            && field.bytes().all(|byte| byte.is_ascii_digit() || b"-:.TZ".contains(&byte))
    };
    let fields = Vec::from_iter(first.split(' ').take(7));
    let has_json = fields.iter().any(|field| field.starts_with('{'));
    Legend::parse(first).is_some()
        || ["{\"", "!OpenWayback-CDXJ", "!meta "].iter().any(|start| first.starts_with(start))
        || fields.get(1).is_some_and(|field| is_time(field)) && (has_json || fields.len() == 7)
}

/// Reads an index line by line, as a legend holds for those below it.
#[derive(Default)]
pub struct Parser {
    legend: Option<Legend>,
}

impl Parser {
    /// The archive file that a line names, which may be `-`. `None` for a line that is no capture's.
    pub fn file<'a>(&mut self, line: &'a str) -> Result<Option<Cow<'a, str>>, &'static str> {
        let line = line.trim_start_matches('\u{FEFF}').trim();
        if self.passes_over(line) {
            return Ok(None);
        } else if let Some(start) = start_of_json(line) {
            return file_of_json(&line[start..]).map(Some);
        }
        let file = fields(line, self.legend.as_ref())?.into_iter().find(|field| field.0 == b'g');
        file.map(|field| Some(line[field.1].into())).ok_or(CUT)
    }

    /// Whether a line is no capture's.
    fn passes_over(&mut self, line: &str) -> bool {
        let line = line.trim_start_matches('\u{FEFF}').trim();
        // Indexes that were joined have several.
        let legend = Legend::parse(line).map(|legend| self.legend = Some(legend));
        legend.is_some() || line.is_empty() || line.starts_with(['#', '!', '@'])
    }
}

fn start_of_json(line: &str) -> Option<usize> {
    let start = if line.starts_with("{\"") { Some(0) } else { line.find(" {\"").map(|at| at + 1) };
    start.filter(|_| line.ends_with('}'))
}

/// Where each field of a line of CDX is, by its letter.
fn fields(line: &str, legend: Option<&Legend>) -> Result<Vec<(u8, Range<usize>)>, &'static str> {
    let found = match legend {
        Some(legend) if !legend.letters.contains('g') => return Err(NO_FILE),
        Some(legend) => split(line, legend.delimiter, &legend.letters),
        None => {
            let count = line.split(' ').count();
            let exact = USUAL_LEGENDS.iter().filter(|letters| letters.len() == count);
            exact.chain(&USUAL_LEGENDS[..2]).find_map(|letters| split(line, ' ', letters))
        }
    };
    found.filter(|fields| fields.iter().any(|it| it.0 == b'g' && !it.1.is_empty())).ok_or(CUT)
}

fn file_of_json(json: &str) -> Result<Cow<'_, str>, &'static str> {
    #[derive(Deserialize)]
    struct Fields<'a> {
        filename: Option<String>,
        /// OpenWayback's `warcfile:NAME#OFFSET`.
        #[serde(borrow, rename = "ref")]
        reference: Option<Cow<'a, str>>,
    }
    let fields: Fields = serde_json::from_str(json).map_err(|_| MALFORMED)?;
    let referred = || Some(fields.reference?.strip_prefix("warcfile:")?.rsplit_once('#')?.0.into());
    fields.filename.or_else(referred).filter(|file| !file.is_empty()).map(Cow::from).ok_or(NO_FILE)
}

/// The line that says which letter each field has.
struct Legend {
    delimiter: char,
    letters: String,
}

impl Legend {
    fn parse(line: &str) -> Option<Self> {
        let (delimiter, rest) = {
            let (before, after) = line.split_at_checked(line.get(..4)?.find("CDX")?)?;
            let delimiter = after[3..].chars().next()?;
            (before.chars().all(|c| c == delimiter).then_some(delimiter)?, &after[3..])
        };
        let letters = Vec::from_iter(rest.split(delimiter).filter(|letter| !letter.is_empty()));
        (letters.len() > 1 && letters.iter().all(|letter| letter.len() == 1))
            .then(|| Self { delimiter, letters: letters.concat() })
    }
}

/// Writers leave spaces in URLs and in file names, so with too many fields, the status and the
/// offset show on which side of them the surplus is.
fn split(line: &str, delimiter: char, letters: &str) -> Option<Vec<(u8, Range<usize>)>> {
    let fields = Vec::from_iter(line.split(delimiter));
    let (file, surplus) = (letters.find('g')?, fields.len().checked_sub(letters.len())?);
    let is_number = |field: &str| field.bytes().all(|byte| byte.is_ascii_digit());
    let fits = |shift: usize| {
        let of = |letter| letters.find(letter).map(|at| fields[at + shift]);
        (surplus == 0 || of('s').is_none_or(|status| status == "-" || is_number(status)))
            && of('V').is_none_or(|offset| is_number(offset) || fields[file + shift] == "-")
    };
    let wide = match (fits(0), fits(surplus)) {
        (true, _) => file,
        (_, true) => letters.find('a').filter(|&url| url < file).unwrap_or(0),
        _ => return None,
    };
    let (mut fields, mut next) = (fields.iter(), 0);
    let place = |(at, letter)| {
        let own = fields.by_ref().take(if at == wide { 1 + surplus } else { 1 });
        let start = next;
        next += own.map(|field| field.len() + delimiter.len_utf8()).sum::<usize>();
        (letter, start..next - delimiter.len_utf8())
    };
    Some(letters.bytes().enumerate().map(place).collect())
}
