//! The chunked transfer coding.

use crate::{
    compression::decoder::Compression,
    syntax::fields::{lines, starts_with_ignoring_case},
};

/// The longest chunk-size line. Ample for extensions, which are rare and short.
const SIZE_LINE: usize = 1024;
/// Undeclared chunks that lack their end, or their carriage returns, must include one this long.
/// A judgement: a list of small numbers can fit by chance, and servers' chunks are far longer.
const CONVINCING_CHUNK: usize = 16;

/// The joined chunks of `body`, and whether the last chunk was reached.
/// `None` if the body is not chunked, as most that claim to be are not.
pub(crate) fn decode(body: &[u8]) -> Option<(Vec<u8>, bool)> {
    let (mut size, mut rest) = size_line(body)?;
    let first_line_is_exact = body[..body.len() - rest.len()].ends_with(b"\r\n");
    let mut joined = Vec::with_capacity(rest.len());
    loop {
        let is_first = joined.is_empty();
        if size == 0 {
            // Only trailer fields may follow. Anything else is a text that starts with a zero.
            let ends_well = rest.is_empty() || rest.ends_with(b"\r\n");
            let plausible = ends_well && lines(rest).all(is_trailer);
            return (!is_first || plausible).then_some((joined, true));
        }
        let Some((data, after)) = rest.split_at_checked(size) else {
            joined.extend_from_slice(rest);
            return (!is_first || (first_line_is_exact && !rest.is_empty()))
                .then_some((joined, false));
        };
        joined.extend_from_slice(data);
        let next = after.strip_prefix(b"\r\n").or(after.strip_prefix(b"\n"));
        match next.and_then(size_line) {
            Some(line) => (size, rest) = line,
            None if is_first && next.is_none() && after.len() > 1 => return None,
            None => {
                let tail = next.unwrap_or(after).trim_ascii();
                if !is_cut_size_line(tail) {
                    joined.extend_from_slice(next.unwrap_or(after));
                }
                return Some((joined, tail == b"0"));
            }
        }
    }
}

/// As [`decode`], for a body that does not claim to be chunked. Every byte must fit the framing.
pub(crate) fn decode_undeclared(body: &[u8]) -> Option<(Vec<u8>, bool)> {
    if !body.first()?.is_ascii_hexdigit() {
        return None;
    }
    let (mut size, mut rest) = size_line(body)?;
    let (first, mut longest) = (rest, 0);
    let is_convincing = loop {
        if size == 0 {
            let is_exact = longest > 0 && body.ends_with(b"\r\n\r\n");
            break lines(rest).all(is_trailer) && (is_exact || longest >= CONVINCING_CHUNK);
        }
        let Some(after) = rest.get(size..).filter(|after| after.len() > 1) else {
            // Cut inside a chunk. If that is the first, only its data can show that it is one.
            let starts = |start| starts_with_ignoring_case(first.trim_ascii_start(), start);
            break longest >= CONVINCING_CHUNK
                || first.starts_with(Compression::Gzip.magic())
                || ["<!doctype", "<html", "<?xml"].into_iter().any(starts);
        };
        longest = longest.max(size);
        let next = after.strip_prefix(b"\r\n").or(after.strip_prefix(b"\n"))?;
        match size_line(next) {
            Some(line) => (size, rest) = line,
            None => break is_cut_size_line(next) && longest >= CONVINCING_CHUNK,
        }
    };
    is_convincing.then(|| decode(body))?
}

fn is_trailer(line: &[u8]) -> bool {
    line.trim_ascii().is_empty() || line.contains(&b':')
}

/// Whether `rest` is at most the digits of a 64-bit size.
fn is_cut_size_line(rest: &[u8]) -> bool {
    rest.trim_ascii().len() <= 16 && rest.trim_ascii().iter().all(u8::is_ascii_hexdigit)
}

/// The size that a chunk's first line gives, and the bytes after that line.
pub(crate) fn size_line(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let end = memchr::memchr(b'\n', &bytes[..bytes.len().min(SIZE_LINE)])?;
    let digits = bytes[..end].split(|&byte| byte == b';').next()?.trim_ascii();
    let digits = str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'))?;
    Some((usize::from_str_radix(digits, 16).ok()?, &bytes[end + 1..]))
}
