//! The lines of CDX and CDXJ indexes.

use serde::Deserialize;
use std::borrow::Cow;

/// The layouts that pywb knows by their number of fields. `_` is a field of a revisit's original.
const USUAL_LEGENDS: [&str; 6] =
    ["NbamskrMSVg", "NbamskrVg", "NbamskrMVg", "NbamskrMSVg___", "NbamskrVg___", "NbamskrMVg___"];
/// The fault of an index without file names.
pub const NO_FILE: &str = "this index names no archive files";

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
        if line.is_empty() || line.starts_with(['#', '!', '@']) {
            return Ok(None);
        }
        // Indexes that were joined have several.
        if let Some(legend) = Legend::parse(line) {
            self.legend = Some(legend);
            return Ok(None);
        }
        file(line, self.legend.as_ref()).map(Some)
    }
}

fn file<'a>(line: &'a str, legend: Option<&Legend>) -> Result<Cow<'a, str>, &'static str> {
    let json = if line.starts_with("{\"") { Some(0) } else { line.find(" {\"") };
    let found = match (json.filter(|_| line.ends_with('}')), legend) {
        (Some(at), _) => return file_of_json(&line[at..]),
        (None, Some(legend)) if !legend.letters.contains('g') => return Err(NO_FILE),
        (None, Some(legend)) => field(line, legend.delimiter, &legend.letters),
        (None, None) => {
            let count = line.split(' ').count();
            let exact = USUAL_LEGENDS.iter().filter(|letters| letters.len() == count);
            exact.chain(&USUAL_LEGENDS[..2]).find_map(|letters| field(line, ' ', letters))
        }
    };
    let found = found.filter(|file| !file.is_empty());
    found.map(Cow::from).ok_or("not a line of CDX or CDXJ with a file name; is it cut?")
}

fn file_of_json(json: &str) -> Result<Cow<'_, str>, &'static str> {
    #[derive(Deserialize)]
    struct Fields<'a> {
        filename: Option<String>,
        /// OpenWayback's `warcfile:NAME#OFFSET`.
        #[serde(borrow, rename = "ref")]
        reference: Option<Cow<'a, str>>,
    }
    let fields: Fields = serde_json::from_str(json).map_err(|_| "the JSON is malformed")?;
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

/// The field `g`. Writers leave spaces in URLs and in file names, so with too many fields, the
/// status and the offset show on which side of them the surplus is.
fn field<'a>(line: &'a str, delimiter: char, letters: &str) -> Option<&'a str> {
    let fields = Vec::from_iter(line.split(delimiter));
    let (file, surplus) = (letters.find('g')?, fields.len().checked_sub(letters.len())?);
    let is_number = |field: &str| field.bytes().all(|byte| byte.is_ascii_digit());
    let fits = |shift: usize| {
        let of = |letter| letters.find(letter).map(|at| fields[at + shift]);
        (surplus == 0 || of('s').is_none_or(|status| status == "-" || is_number(status)))
            && of('V').is_none_or(|offset| is_number(offset) || fields[file + shift] == "-")
    };
    let (first, last) = match (fits(0), fits(surplus)) {
        (true, _) => (file, file + surplus),
        (_, true) => (file + surplus, file + surplus),
        _ => return None,
    };
    let start = |field: usize| {
        fields[..field].iter().map(|own| own.len() + delimiter.len_utf8()).sum::<usize>()
    };
    Some(&line[start(first)..start(last) + fields[last].len()])
}
