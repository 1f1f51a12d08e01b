//! The archive files that a CDX or CDXJ index names. Nothing else is taken from it.

use super::{
    line::{Entry, error, is_web_url},
    names::is_archive_name,
};
use serde::Deserialize;
use std::{
    borrow::Cow,
    collections::HashMap,
    io::{self, BufRead, Read},
};

/// A line holds a URL twice, and pywb's may hold a request's body too.
const LONGEST_LINE: u64 = 16 << 20;
/// The layouts that pywb knows by their number of fields. `_` is a field of a revisit's original.
const USUAL_LEGENDS: [&str; 6] =
    ["NbamskrMSVg", "NbamskrVg", "NbamskrMVg", "NbamskrMSVg___", "NbamskrVg___", "NbamskrMVg___"];
const NO_FILE: &str = "this index names no archive files";

/// By its first line, which may be cut.
pub(super) fn is_index(text: &str) -> bool {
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

/// Each file once, with the first line that names it.
pub(super) fn files(mut index: impl BufRead) -> io::Result<Vec<Entry>> {
    let (mut files, mut legend) = (HashMap::<String, usize>::new(), None);
    let (mut bytes, mut has_captures) = (Vec::new(), false);
    for number in 1.. {
        bytes.clear();
        match index.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? as u64 {
            0 => break,
            LONGEST_LINE => return Err(error(number, "the line is over 16 MiB")),
            _ => {}
        }
        // Captured URLs come in any encoding.
        let line =
            str::from_utf8(&bytes).map_or_else(|_| String::from_utf8_lossy(&bytes), Cow::from);
        let line = line.trim_start_matches('\u{FEFF}').trim();
        if line.is_empty() || line.starts_with(['#', '!', '@']) {
            continue;
        }
        // Indexes that were joined have several.
        if let Some(next) = Legend::parse(line) {
            legend = Some(next);
            continue;
        }
        has_captures = true;
        let file = file(line, legend.as_ref()).map_err(|cause| error(number, cause))?;
        if file != "-" && !files.contains_key(&*file) {
            // It would be a captured site's if the fields were not as they seem.
            if is_web_url(&file) && !is_archive_name(file.split('?').next().unwrap_or_default()) {
                return Err(error(number, "the file's URL is not that of an archive"));
            }
            files.insert(file.into_owned(), number);
        }
    }
    if has_captures && files.is_empty() {
        return Err(io::Error::other(NO_FILE));
    }
    let mut entries = Vec::from_iter(files.into_iter().map(|(text, line)| Entry { line, text }));
    entries.sort_unstable_by_key(|entry| entry.line);
    Ok(entries)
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
