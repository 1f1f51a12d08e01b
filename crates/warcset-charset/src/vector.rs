//! Vectorised passes over a body. The instruction set is chosen at run time.

use fearless_simd::{Level, Simd, dispatch, mask8x32, prelude::*, u8x32};

const LANES: usize = 32;
/// Four vectors are tested together, as most blocks hold nothing of interest.
const BLOCK: usize = 4 * LANES;

/// One byte from each of 32 consecutive positions.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>(u8x32<S>);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn at(simd: S, bytes: &[u8], start: usize) -> Self {
        Self(u8x32::from_slice(simd, &bytes[start..start + LANES]))
    }

    #[inline(always)]
    pub fn is(self, byte: u8) -> mask8x32<S> {
        self.0.simd_eq(byte)
    }

    /// Whether the byte is the lower-case `letter` or its capital.
    #[inline(always)]
    pub fn is_letter(self, letter: u8) -> mask8x32<S> {
        (self.0 | 0x20).simd_eq(letter)
    }

    #[inline(always)]
    pub fn within(self, first: u8, last: u8) -> mask8x32<S> {
        (self.0 - first).simd_le(last - first)
    }
}

/// The first position whose four bytes pass `test`. Bytes past the end count as 0. A block is
/// tested only if some byte in it passes the cheaper `gate`, as the first of the four must.
#[inline(always)]
pub(crate) fn scan<S: Simd>(
    simd: S,
    bytes: &[u8],
    gate: Option<impl Fn(Lanes<S>) -> mask8x32<S>>,
    test: impl Fn([Lanes<S>; 4]) -> mask8x32<S>,
) -> Option<usize> {
    let mut start = 0;
    while let Some(block) = bytes[start..].first_chunk() {
        if let Some(at) = scan_block(simd, block, &gate, &test) {
            return Some(start + at);
        }
        start += BLOCK;
    }
    let mut padded = [0; 2 * BLOCK + 3];
    padded[..bytes.len() - start].copy_from_slice(&bytes[start..]);
    for from in (0..bytes.len() - start).step_by(BLOCK) {
        if let Some(at) = scan_block(simd, padded[from..].first_chunk()?, &gate, &test) {
            return Some(start + from + at).filter(|&at| at < bytes.len());
        }
    }
    None
}

#[inline(always)]
fn scan_block<S: Simd>(
    simd: S,
    block: &[u8; BLOCK + 3],
    gate: &Option<impl Fn(Lanes<S>) -> mask8x32<S>>,
    test: &impl Fn([Lanes<S>; 4]) -> mask8x32<S>,
) -> Option<usize> {
    macro_rules! lanes {
        ($($at:expr),*) => { [$(Lanes::at(simd, block, $at)),*] };
    }
    if let Some(gate) = gate {
        let [a, b, c, d] = lanes![0, LANES, 2 * LANES, 3 * LANES];
        if !(gate(a) | gate(b) | gate(c) | gate(d)).any_true() {
            return None;
        }
    }
    macro_rules! masks {
        ($($at:expr),*) => { [$(test(lanes![$at, $at + 1, $at + 2, $at + 3])),*] };
    }
    let [a, b, c, d] = masks![0, LANES, 2 * LANES, 3 * LANES];
    if !(a | b | c | d).any_true() {
        return None;
    }
    let halves =
        [a.to_bitmask() | b.to_bitmask() << LANES, c.to_bitmask() | d.to_bitmask() << LANES];
    Some((u128::from(halves[0]) | u128::from(halves[1]) << 64).trailing_zeros() as usize)
}

/// Defines `fn name(bytes) -> Option<usize>`, which gives the first position that passes a test
/// of four [`Lanes`]. A gate on the first of them may come before it.
macro_rules! finder {
    ($(#[$doc:meta])* fn $name:ident, $(if |$first:ident| $gate:expr,)? |[$($lanes:tt)*]| $test:expr) => {
        $(#[$doc])*
        fn $name(bytes: &[u8]) -> Option<usize> {
            fearless_simd::dispatch!(fearless_simd::Level::new(), simd => {
                let gate = $crate::vector::finder!(@gate $($first, $gate)?);
                $crate::vector::scan(simd, bytes, gate, #[inline(always)] |[$($lanes)*]| $test)
            })
        }
    };
    (@gate) => { None::<fn(_) -> _> };
    (@gate $first:ident, $gate:expr) => { Some(#[inline(always)] |$first: $crate::vector::Lanes<_>| $gate) };
}
pub(crate) use finder;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Survey {
    pub non_ascii: usize,
    pub has_nul: bool,
    pub has_escape: bool,
    /// The body less its long stretches of ASCII: every run of non-ASCII bytes, with at least one
    /// byte on either side. It is UTF-8 exactly if the body is, and is most often far shorter.
    pub condensed: Vec<u8>,
}

pub(crate) fn survey(bytes: &[u8]) -> Survey {
    let mut survey = Survey { condensed: Vec::with_capacity(bytes.len()), ..Survey::default() };
    let (done, has_either) = dispatch!(Level::new(), simd => condense(simd, bytes, &mut survey));
    let tail = &bytes[done..];
    survey.condensed.extend_from_slice(tail);
    survey.non_ascii += tail.iter().filter(|byte| !byte.is_ascii()).count();
    let has = |byte| memchr::memchr(byte, if has_either { bytes } else { tail }).is_some();
    Survey { has_nul: has(0), has_escape: has(0x1B), ..survey }
}

/// Surveys all but a short tail. Gives where that starts, and whether NUL or ESC comes before it.
#[inline(always)]
fn condense<S: Simd>(simd: S, bytes: &[u8], survey: &mut Survey) -> (usize, bool) {
    const VECTORS: usize = 8;
    const GROUP: usize = VECTORS * LANES;
    let mut least = u8x32::splat(simd, u8::MAX);
    let (mut start, mut before) = (0, 0u8);
    while let Some(group) = bytes[start..].first_chunk::<{ GROUP + 1 }>() {
        let mut most = u8x32::splat(simd, 0);
        for index in 0..VECTORS {
            let vector = Lanes::at(simd, group, index * LANES).0;
            least = least.min(vector.min(vector ^ 0x1B));
            most |= vector;
        }
        if most.simd_ge(0x80).any_true() || !(before | group[GROUP]).is_ascii() {
            let (mut kept, mut count) = ([[0; LANES]; VECTORS], 0);
            for index in 0..VECTORS {
                let vector = Lanes::at(simd, group, index * LANES).0;
                let high = vector.simd_ge(0x80).to_bitmask();
                survey.non_ascii += high.count_ones() as usize;
                // Always stored and only sometimes counted, as a branch would be mispredicted.
                vector.store_slice(&mut kept[count % VECTORS]);
                count += usize::from(
                    high | u64::from((before | group[(index + 1) * LANES]) & 0x80) != 0,
                );
                before = group[(index + 1) * LANES - 1];
            }
            let length = survey.condensed.len();
            survey.condensed.extend_from_slice(kept.as_flattened());
            survey.condensed.truncate(length + count * LANES);
        }
        start += GROUP;
    }
    (start, least.simd_eq(0).any_true())
}

/// How often each non-ASCII byte occurs.
pub(crate) fn histogram(bytes: &[u8]) -> [u32; 128] {
    let mut counts = [0u32; 128];
    let (vectors, tail) = bytes.as_chunks::<LANES>();
    let mut add = |byte: u8| {
        counts[usize::from(byte & 0x7F)] = counts[usize::from(byte & 0x7F)].wrapping_add(1)
    };
    dispatch!(Level::new(), simd => {
        for vector in vectors {
            let mut high = u8x32::from_slice(simd, vector).simd_ge(0x80).to_bitmask();
            while high != 0 {
                add(vector[high.trailing_zeros() as usize % LANES]);
                high &= high - 1;
            }
        }
    });
    tail.iter().copied().filter(|byte| !byte.is_ascii()).for_each(add);
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    finder!(fn find_pair, if |a| a.is_letter(b'x'), |[a, b, _, d]| a.is_letter(b'x') & b.within(0x80, 0xBF) & d.is(0));

    #[test]
    fn every_position_of_every_length_is_seen() {
        for length in 2..5 * BLOCK {
            for at in 0..length - 1 {
                let mut bytes = vec![0; length];
                bytes[at..at + 2].copy_from_slice(b"X\xA0");
                assert_eq!(find_pair(&bytes), Some(at));
                let survey = survey(&bytes);
                assert_eq!(survey.non_ascii, 1);
                assert!(survey.condensed.windows(2).any(|pair| pair == b"X\xA0"));
                assert_eq!(histogram(&bytes)[0x20], 1);
            }
            assert_eq!(find_pair(&vec![b'x'; length]), None);
        }
    }
}
