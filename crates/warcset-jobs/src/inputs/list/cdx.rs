//! The archive files that a CDX or CDXJ index names. Nothing else is taken from it.

use super::line::{Entry, error, is_web_url};
use std::{
    borrow::Cow,
    collections::HashMap,
    io::{self, BufRead, Read},
};
pub(super) use warcset_archive::cdx::is_index;
use warcset_archive::cdx::{NO_FILE, Parser};
use warcset_store::is_archive_name;

/// A line holds a URL twice, and pywb's may hold a request's body too.
const LONGEST_LINE: u64 = 16 << 20;

/// Each file once, with the first line that names it.
pub(super) fn files(mut index: impl BufRead) -> io::Result<Vec<Entry>> {
    let (mut files, mut parser) = (HashMap::<String, usize>::new(), Parser::default());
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
        let Some(file) = parser.file(&line).map_err(|cause| error(number, cause))? else {
            continue;
        };
        has_captures = true;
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
