//! Vectorised passes over a body. The instruction set is chosen at run time.

use fearless_simd::{Level, Simd, dispatch, i8x64, mask8x64, prelude::*, u8x64};

pub(super) const LANES: usize = 64;
/// Two vectors are tested together, as most blocks hold nothing of interest.
const BLOCK: usize = 2 * LANES;

/// One byte from each of 64 consecutive positions.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>(pub(super) u8x64<S>);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub(super) fn at(simd: S, bytes: &[u8], start: usize) -> Self {
        Self(u8x64::from_slice(simd, &bytes[start..start + LANES]))
    }

    /// The first 64 positions, and the three bytes after each.
    #[inline(always)]
    pub(super) fn four(simd: S, bytes: &[u8]) -> [Self; 4] {
        let bytes = &bytes[..LANES + 3];
        let [a, b] = [Self::at(simd, bytes, 0), Self::at(simd, bytes, 1)];
        [a, b, Self::at(simd, bytes, 2), Self::at(simd, bytes, 3)]
    }

    /// Whether the byte is above 7F.
    #[inline(always)]
    pub fn is_high(self) -> mask8x64<S> {
        self.0.bitcast::<i8x64<S>>().simd_lt(0)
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
/// tested only if some position in it passes the cheaper `gate`, as all that pass `test` must.
#[inline(always)]
pub(crate) fn scan<S: Simd>(
    simd: S,
    bytes: &[u8],
    gate: Option<impl Fn([Lanes<S>; 4]) -> mask8x64<S>>,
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
    gate: &Option<impl Fn([Lanes<S>; 4]) -> mask8x64<S>>,
    test: &impl Fn([Lanes<S>; 4]) -> mask8x64<S>,
) -> Option<usize> {
    let (first, second) = (Lanes::four(simd, block), Lanes::four(simd, &block[LANES..]));
    if let Some(gate) = gate
        && !(gate(first) | gate(second)).any_true()
    {
        debug_assert!(!(test(first) | test(second)).any_true(), "a gate hides a find");
        return None;
    }
    let (a, b) = (test(first), test(second));
    (a | b).any_true().then(
        #[inline(always)]
        || {
            (u128::from(a.to_bitmask()) | u128::from(b.to_bitmask()) << LANES).trailing_zeros()
                as usize
        },
    )
}

/// Defines `fn name(bytes) -> Option<usize>`, which gives the first position that passes a test
/// of four [`Lanes`]. A gate on the same four may come before it.
macro_rules! finder {
    ($(#[$doc:meta])* fn $name:ident, $(if |[$($gated:tt)*]| $gate:expr,)? |[$($lanes:tt)*]| $test:expr) => {
        $(#[$doc])*
        fn $name(bytes: &[u8]) -> Option<usize> {
            fearless_simd::dispatch!(fearless_simd::Level::new(), simd => {
                let gate = $crate::bytes::vector::finder!(@gate $([$($gated)*], $gate)?);
                $crate::bytes::vector::scan(simd, bytes, gate, #[inline(always)] |[$($lanes)*]| $test)
            })
        }
    };
    (@gate) => { None::<fn(_) -> _> };
    (@gate [$($lanes:tt)*], $gate:expr) => {
        Some(#[inline(always)] |[$($lanes)*]: [$crate::bytes::vector::Lanes<_>; 4]| $gate)
    };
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

/// How often each non-ASCII byte occurs.
pub(crate) fn histogram(bytes: &[u8]) -> [u32; 128] {
    /// From so many non-ASCII bytes on, it is quicker to count all of a vector than to pick them.
    const DENSE: u32 = 12;
    // Two tables, so that a repeated byte does not wait for its last count.
    let mut counts = [[0u32; 256]; 2];
    let mut add = |table: usize, byte: u8| {
        let count = &mut counts[table][usize::from(byte)];
        *count = count.wrapping_add(1);
    };
    let (vectors, tail) = bytes.as_chunks::<LANES>();
    dispatch!(Level::new(), simd => {
        for vector in vectors {
            let mut high = Lanes::at(simd, vector, 0).is_high().to_bitmask();
            if high.count_ones() >= DENSE {
                vector.iter().enumerate().for_each(|(at, &byte)| add(at % 2, byte));
                continue;
            }
            while high != 0 {
                add(0, vector[high.trailing_zeros() as usize % LANES]);
                high &= high - 1;
            }
        }
    });
    tail.iter().for_each(|&byte| add(0, byte));
    std::array::from_fn(|low| counts[0][0x80 + low].wrapping_add(counts[1][0x80 + low]))
}

#[cfg(test)]
mod tests {
    use super::*;

    finder!(fn find_pair, if |[a, ..]| a.is_letter(b'x'), |[a, b, _, d]| a.is_letter(b'x') & b.within(0x80, 0xBF) & d.is(0));

    #[test]
    fn every_position_of_every_length_is_seen() {
        for length in 2..5 * BLOCK {
            for at in 0..length - 1 {
                let mut bytes = vec![0; length];
                bytes[at..at + 2].copy_from_slice(b"X\xA0");
                assert_eq!(find_pair(&bytes), Some(at));
                assert_eq!(histogram(&bytes)[0x20], 1);
            }
            assert_eq!(find_pair(&vec![b'x'; length]), None);
            assert_eq!(histogram(&vec![0xE9; length])[0x69], length as u32);
        }
    }
}
