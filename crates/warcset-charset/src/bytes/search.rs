//! Small searches in undecoded bytes.

use crate::bytes::vector::{self, finder};

finder!(fn find_non_ascii, |[a, ..]| a.is_high());

pub(crate) fn next_non_ascii(bytes: &[u8], from: usize) -> Option<usize> {
    Some(from + find_non_ascii(bytes.get(from..)?)?)
}

/// `test` has no branch, and the sums fit a byte, so that the compiler uses whole vectors.
#[inline]
pub(crate) fn count(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    let of_chunk = |chunk: &[u8]| chunk.iter().fold(0, |count, &byte| count + u8::from(test(byte)));
    bytes.chunks(128).map(|chunk| usize::from(of_chunk(chunk))).sum()
}

pub(crate) fn count_non_ascii(bytes: &[u8]) -> usize {
    count(bytes, |byte| !byte.is_ascii())
}

/// The run of non-ASCII bytes around `at`.
pub(crate) fn non_ascii_run(bytes: &[u8], at: usize) -> std::ops::Range<usize> {
    let start = bytes[..at].iter().rposition(u8::is_ascii).map_or(0, |before| before + 1);
    start..bytes[at..].iter().position(u8::is_ascii).map_or(bytes.len(), |length| at + length)
}

pub(crate) fn non_ascii_runs(bytes: &[u8]) -> impl Iterator<Item = std::ops::Range<usize>> {
    let run_from = |from| next_non_ascii(bytes, from).map(|at| non_ascii_run(bytes, at));
    std::iter::successors(run_from(0), move |run| run_from(run.end))
}

pub(crate) fn until(bytes: &[u8], stop: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    bytes.split_at(bytes.iter().position(|&byte| stop(byte)).unwrap_or(bytes.len()))
}

pub(crate) fn starts_with_ignoring_case(bytes: &[u8], prefix: &str) -> bool {
    bytes.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// `word` starts with four lower-case letters.
pub(crate) fn find_ignoring_case(bytes: &[u8], word: &str) -> Option<usize> {
    let (letters, mut from) = (*word.as_bytes().first_chunk()?, 0);
    loop {
        let at = from + vector::find_letters(&bytes[from..], letters)?;
        if starts_with_ignoring_case(&bytes[at..], word) {
            return Some(at);
        }
        from = at + 1;
    }
}
