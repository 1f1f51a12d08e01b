//! Lists of inputs: one to a line, or the files that an index names.

mod cdx;
mod line;

pub(crate) use line::Entry;

use flate2::read::MultiGzDecoder;
use std::io::{self, BufReader, Cursor, Read};

/// Ten million paths fit. An index has no limit, as it is not held.
const LARGEST: u64 = 1 << 30;
/// Holds the first line of an index, or enough of it.
const HEAD: u64 = 64 << 10;

/// The entries of a list or an index, gzipped or not. `exists` vouches for a line that looks odd.
pub(crate) fn entries(list: impl Read, exists: impl Fn(&str) -> bool) -> io::Result<Vec<Entry>> {
    let (head, list) = peek(list)?;
    let (head, list) = peek(match head.starts_with(b"\x1F\x8B") {
        true => Box::new(MultiGzDecoder::new(list)) as Box<dyn Read>,
        false => Box::new(list),
    })?;
    if cdx::is_index(&String::from_utf8_lossy(&head)) {
        return cdx::files(BufReader::with_capacity(HEAD as usize, list));
    }
    let not_a_list = || io::Error::other("not a list of inputs in UTF-8");
    let start = encoding_rs::UTF_8.decode(&head).0;
    if start.contains('\0') || start.starts_with("WARC/") || start.starts_with("filedesc:") {
        return Err(not_a_list());
    }
    let mut bytes = Vec::new();
    if list.take(LARGEST).read_to_end(&mut bytes)? as u64 == LARGEST {
        return Err(io::Error::other("the list is over 1 GiB"));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let before = &text[..text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0)];
        return Err(line::error(1 + before.matches('\n').count(), not_a_list()));
    }
    // An index in UTF-16 is known only now.
    if cdx::is_index(&text) { cdx::files(text.as_bytes()) } else { line::entries(&text, exists) }
}

/// The first bytes, and the whole again.
fn peek(mut reader: impl Read) -> io::Result<(Vec<u8>, impl Read)> {
    let mut head = Vec::new();
    reader.by_ref().take(HEAD).read_to_end(&mut head)?;
    Ok((head.clone(), Cursor::new(head).chain(reader)))
}

#[cfg(test)]
mod tests;
