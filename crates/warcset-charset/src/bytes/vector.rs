//! Vectorised passes over a body. The instruction set is chosen at run time.

use fearless_simd::{Level, Simd, dispatch, mask8x64, prelude::*, u8x64};

const LANES: usize = 64;
/// Two vectors are tested together, as most blocks hold nothing of interest.
const BLOCK: usize = 2 * LANES;

/// One byte from each of 64 consecutive positions.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>(u8x64<S>);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn at(simd: S, bytes: &[u8], start: usize) -> Self {
        Self(u8x64::from_slice(simd, &bytes[start..start + LANES]))
    }

    #[inline(always)]
    pub fn is(self, byte: u8) -> mask8x64<S> {
        self.0.simd_eq(byte)
    }

    /// Whether the byte is the lower-case `letter` or its capital.
    #[inline(always)]
    pub fn is_letter(self, letter: u8) -> mask8x64<S> {
        (self.0 | 0x20).simd_eq(letter)
    }

    #[inline(always)]
    pub fn within(self, first: u8, last: u8) -> mask8x64<S> {
        (self.0 - first).simd_le(last - first)
    }
}

/// Whether the bytes are these lower-case letters or their capitals. It takes half the operations
/// of asking each [`is_letter`](Lanes::is_letter).
#[inline(always)]
pub(crate) fn are_letters<S: Simd, const N: usize>(
    lanes: [Lanes<S>; N],
    letters: [u8; N],
) -> mask8x64<S> {
    let mut differences = lanes[0].0 ^ letters[0];
    for at in 1..N {
        differences |= lanes[at].0 ^ letters[at];
    }
    (differences & !0x20u8).simd_eq(0)
}

/// The first position whose four bytes pass `test`. Bytes past the end count as 0. A block is
/// tested only if some byte in it passes the cheaper `gate`, as the first of the four must.
#[inline(always)]
pub(crate) fn scan<S: Simd>(
    simd: S,
    bytes: &[u8],
    gate: Option<impl Fn(Lanes<S>) -> mask8x64<S>>,
    test: impl Fn([Lanes<S>; 4]) -> mask8x64<S>,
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
    gate: &Option<impl Fn(Lanes<S>) -> mask8x64<S>>,
    test: &impl Fn([Lanes<S>; 4]) -> mask8x64<S>,
) -> Option<usize> {
    macro_rules! lanes {
        ($($at:expr),*) => { [$(Lanes::at(simd, block, $at)),*] };
    }
    if let Some(gate) = gate {
        let [a, b] = lanes![0, LANES];
        if !(gate(a) | gate(b)).any_true() {
            return None;
        }
    }
    macro_rules! masks {
        ($($at:expr),*) => { [$(test(lanes![$at, $at + 1, $at + 2, $at + 3])),*] };
    }
    let [a, b] = masks![0, LANES];
    (a | b).any_true().then(
        #[inline(always)]
        || {
            (u128::from(a.to_bitmask()) | u128::from(b.to_bitmask()) << LANES).trailing_zeros()
                as usize
        },
    )
}

/// Defines `fn name(bytes) -> Option<usize>`, which gives the first position that passes a test
/// of four [`Lanes`]. A gate on the first of them may come before it.
macro_rules! finder {
    ($(#[$doc:meta])* fn $name:ident, $(if |$first:ident| $gate:expr,)? |[$($lanes:tt)*]| $test:expr) => {
        $(#[$doc])*
        fn $name(bytes: &[u8]) -> Option<usize> {
            fearless_simd::dispatch!(fearless_simd::Level::new(), simd => {
                let gate = $crate::bytes::vector::finder!(@gate $($first, $gate)?);
                $crate::bytes::vector::scan(simd, bytes, gate, #[inline(always)] |[$($lanes)*]| $test)
            })
        }
    };
    (@gate) => { None::<fn(_) -> _> };
    (@gate $first:ident, $gate:expr) => { Some(#[inline(always)] |$first: $crate::bytes::vector::Lanes<_>| $gate) };
}
pub(crate) use finder;

/// The first position of four lower-case letters, in either case.
pub(crate) fn find_letters(bytes: &[u8], letters: [u8; 4]) -> Option<usize> {
    dispatch!(Level::new(), simd => {
        scan(simd, bytes, finder!(@gate), #[inline(always)] |lanes| are_letters(lanes, letters))
    })
}

/// Runs a closure, which must be inlined, with the widest vectors that the compiler can find in it.
#[inline(always)]
pub(crate) fn vectorised(work: impl FnOnce()) {
    dispatch!(Level::new(), _ => work())
}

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
    let mut survey =
        Survey { condensed: Vec::with_capacity(bytes.len() + 2 * LANES), ..Survey::default() };
    let (done, has_either) = dispatch!(Level::new(), simd => condense(simd, bytes, &mut survey));
    let tail = &bytes[done..];
    survey.non_ascii += tail.iter().filter(|byte| !byte.is_ascii()).count();
    let has = |byte| memchr::memchr(byte, if has_either { bytes } else { tail }).is_some();
    Survey { has_nul: has(0), has_escape: has(0x1B), ..survey }
}

/// Condenses all of `bytes`, and counts in all but a short tail. Gives where that starts, and
/// whether NUL or ESC comes before it.
#[inline(always)]
fn condense<S: Simd>(simd: S, bytes: &[u8], survey: &mut Survey) -> (usize, bool) {
    // What is kept of a vector is copied at this fixed length, and then cut.
    const COPY: usize = LANES + 2;
    let vectors = bytes[..bytes.len().saturating_sub(COPY)].as_chunks::<LANES>().0;
    let mut least = u8x64::splat(simd, u8::MAX);
    let (mut marked, mut copied) = ([0; 256], 0);
    for (number, group) in vectors.chunks(marked.len()).enumerate() {
        let mut count = 0;
        for (index, vector) in group.iter().enumerate() {
            let vector = u8x64::from_slice(simd, vector);
            least = least.min(vector.min(vector ^ 0x1B));
            // Always stored and only sometimes counted, as a branch would be mispredicted.
            marked[count % marked.len()] = index as u8;
            count += usize::from(vector.simd_ge(0x80).any_true());
        }
        for &index in &marked[..count] {
            let at = (number * marked.len() + usize::from(index)) * LANES;
            let high = Lanes::at(simd, bytes, at).0.simd_ge(0x80).to_bitmask();
            survey.non_ascii += high.count_ones() as usize;
            let start = (at + high.trailing_zeros() as usize).saturating_sub(1).max(copied);
            copied = at + LANES + 1 - high.leading_zeros() as usize;
            let length = survey.condensed.len() + copied - start;
            survey.condensed.extend_from_slice(&bytes[start..][..COPY]);
            survey.condensed.truncate(length);
        }
    }
    let done = vectors.len() * LANES;
    survey.condensed.extend_from_slice(&bytes[done.saturating_sub(1).max(copied)..]);
    (done, least.simd_eq(0).any_true())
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
            let mut high = u8x64::from_slice(simd, vector).simd_ge(0x80).to_bitmask();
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
