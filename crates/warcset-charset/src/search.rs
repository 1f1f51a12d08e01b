//! Vectorised passes over a body. The compiler writes the vector code, once for each processor
//! generation, and the best is chosen at run time.

use multiversion::multiversion;

/// As many bytes as one AVX2 register holds.
const LANES: usize = 32;
const BLOCK: usize = 4 * LANES;

/// Whether `mark` is non-zero for any position of a block.
#[inline(always)]
fn any(mark: impl Fn(usize) -> u8) -> bool {
    let mut lanes = [0u8; LANES];
    for (at, lane) in lanes.iter_mut().enumerate() {
        *lane = mark(at) | mark(at + LANES) | mark(at + 2 * LANES) | mark(at + 3 * LANES);
    }
    lanes != [0; LANES]
}

/// The first position whose four bytes pass `test`. Bytes past the end count as 0.
/// `test` must not branch: write `&` and `|`, not `&&` and `||`.
#[inline(always)]
pub(crate) fn scan(bytes: &[u8], skip_ascii: bool, test: impl Fn([u8; 4]) -> bool) -> Option<usize> {
    let mut start = 0;
    let mut padded = [0; BLOCK + 3];
    while start < bytes.len() {
        let rest = &bytes[start..];
        let block = match rest.first_chunk() {
            Some(block) => block,
            None => {
                padded.fill(0);
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            }
        };
        let mark = |at: usize| u8::from(test([block[at], block[at + 1], block[at + 2], block[at + 3]])).wrapping_neg();
        let may_pass = !skip_ascii || block[BLOCK] >= 0x80 || any(|at| block[at] & 0x80);
        if may_pass && any(mark) {
            let mut marks = [0; BLOCK];
            marks.iter_mut().enumerate().for_each(|(at, slot)| *slot = mark(at));
            let words = marks.as_chunks::<8>().0.iter().map(|word| u64::from_le_bytes(*word));
            let (index, word) = words.enumerate().find(|&(_, word)| word != 0)?;
            return Some(start + 8 * index + word.trailing_zeros() as usize / 8).filter(|&at| at < bytes.len());
        }
        start += BLOCK;
    }
    None
}

/// Defines `fn name(bytes) -> Option<usize>`, which gives the first position that passes a test
/// of four bytes. With `non_ascii`, the test must need a high byte among the first two.
macro_rules! finder {
    ($(#[$doc:meta])* $vis:vis fn $name:ident, $($filter:ident,)? |$bytes:pat_param| $test:expr) => {
        $(#[$doc])*
        #[multiversion::multiversion(targets("x86_64+avx2"))]
        $vis fn $name(bytes: &[u8]) -> Option<usize> {
            let skip_ascii = !stringify!($($filter)?).is_empty();
            $crate::search::scan(bytes, skip_ascii, #[inline(always)] |$bytes: [u8; 4]| $test)
        }
    };
}
pub(crate) use finder;

#[inline(always)]
pub(crate) fn within(byte: u8, first: u8, last: u8) -> bool {
    byte.wrapping_sub(first) <= last - first
}

/// Whether `byte` is the lower-case `letter` or its capital.
#[inline(always)]
pub(crate) fn is_letter(byte: u8, letter: u8) -> bool {
    byte | 0x20 == letter
}

pub(crate) fn next_non_ascii(bytes: &[u8], from: usize) -> Option<usize> {
    let rest = bytes.get(from..)?;
    let at = encoding_rs::Encoding::ascii_valid_up_to(rest);
    (at < rest.len()).then_some(from + at)
}

/// The run of non-ASCII bytes around `at`.
pub(crate) fn non_ascii_run(bytes: &[u8], at: usize) -> std::ops::Range<usize> {
    let start = bytes[..at].iter().rposition(u8::is_ascii).map_or(0, |before| before + 1);
    start..bytes[at..].iter().position(u8::is_ascii).map_or(bytes.len(), |length| at + length)
}

pub(crate) fn starts_with_ignoring_case(bytes: &[u8], prefix: &str) -> bool {
    bytes.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

pub(crate) fn find_ignoring_case(bytes: &[u8], word: &str) -> Option<usize> {
    let first = word.as_bytes()[0];
    memchr::memchr2_iter(first, first.to_ascii_uppercase(), bytes)
        .find(|&at| starts_with_ignoring_case(&bytes[at..], word))
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Survey {
    pub non_ascii: usize,
    pub has_nul: bool,
    pub has_escape: bool,
}

#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn survey(bytes: &[u8]) -> Survey {
    let (blocks, tail) = bytes.as_chunks::<{ 2 * LANES }>();
    let mut non_ascii = tail.iter().filter(|byte| !byte.is_ascii()).count();
    // The least of `byte` and of `byte ^ ESC` is 0 exactly where one of them occurs.
    let mut least = [u8::MAX; 2 * LANES];
    for group in blocks.chunks(u8::MAX as usize) {
        let mut counts = [0u8; 2 * LANES];
        for block in group {
            for at in 0..2 * LANES {
                counts[at] += u8::from(block[at] >= 0x80);
                least[at] = least[at].min(block[at]).min(block[at] ^ 0x1B);
            }
        }
        non_ascii += counts.iter().map(|&count| usize::from(count)).sum::<usize>();
    }
    let suspect = if least.contains(&0) { bytes } else { tail };
    let has = |byte| memchr::memchr(byte, suspect).is_some();
    Survey { non_ascii, has_nul: has(0), has_escape: has(0x1B) }
}

/// How often each byte occurs in the blocks that hold a non-ASCII byte.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn histogram(bytes: &[u8]) -> [u32; 256] {
    // Two sets of counters, so that a repeated byte does not wait for its own last store.
    let mut counts = [[0u32; 256]; 2];
    let (blocks, tail) = bytes.as_chunks::<16>();
    for block in blocks.iter().filter(|block| !block.is_ascii()) {
        for (at, &byte) in block.iter().enumerate() {
            counts[at % 2][usize::from(byte)] = counts[at % 2][usize::from(byte)].wrapping_add(1);
        }
    }
    tail.iter().for_each(|&byte| counts[0][usize::from(byte)] |= 1);
    std::array::from_fn(|byte| counts[0][byte].saturating_add(counts[1][byte]))
}
