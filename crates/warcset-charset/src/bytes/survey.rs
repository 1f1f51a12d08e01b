//! The one pass that every text gets. What comes after it reads only the places that it has marked.

use super::{
    reused::Reused,
    search::count_non_ascii,
    vector::{LANES, Lanes, are_letters},
};
use fearless_simd::{Level, Simd, dispatch, mask8x64, prelude::*, u8x64};
use std::hash::Hasher;
use twox_hash::{
    XxHash3_64,
    xxhash3_64::{RawHasher, SecretBuffer},
};

/// The vectors of a block, which stays in the first-level cache until all its work is done.
const VECTORS: usize = 256;
/// A vector, and the three bytes that the tests of its last positions read.
const WINDOW: usize = LANES + 3;
/// What is kept of a vector is copied at this fixed length, and then cut.
const COPY: usize = LANES + 2;

/// Some positions of a text: where a vector starts, and a bit for each of its bytes.
#[derive(Default)]
pub(crate) struct Marks(Reused<Vec<(usize, u64)>>);

impl Marks {
    #[inline(always)]
    fn add(&mut self, start: usize, bits: u64) {
        // Always stored and only sometimes kept, as a branch would be mispredicted.
        let length = self.0.len() + usize::from(bits != 0);
        self.0.push((start, bits));
        self.0.truncate(length);
    }

    /// In order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|&(start, bits)| {
            let rest = |bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
            std::iter::successors(Some(bits), rest)
                .map(move |bits| start + bits.trailing_zeros() as usize)
        })
    }
}

#[derive(Default)]
pub(crate) struct Survey {
    pub non_ascii: usize,
    pub has_nul: bool,
    pub has_escape: bool,
    /// The text less its long stretches of ASCII: every run of non-ASCII bytes, with at least one
    /// byte on either side. It is UTF-8 exactly if the text is, and is most often far shorter.
    pub condensed: Reused<Vec<u8>>,
    /// What may be the word `font`.
    pub fonts: Marks,
    /// What may be a character reference, but for `&amp;`, `&nbsp;`, `&quot;`, `&lt;` and `&gt;`.
    pub references: Marks,
    /// XXH3-64 of the text after its BOM. It is given up on where the text is plainly not UTF-8.
    pub hash: Option<u64>,
    /// How far `condensed` has come in the text.
    copied: usize,
}

impl Survey {
    pub fn of(bytes: &[u8]) -> Self {
        let mut survey = Self::default();
        let bom = if bytes.starts_with(b"\xEF\xBB\xBF") { 3 } else { 0 };
        dispatch!(Level::new(), simd => survey.pass(simd, bytes, bom, true));
        survey
    }

    /// For a decoder's text, in which a BOM is a character. Only with `condenses` are its non-ASCII
    /// bytes counted and copied.
    pub fn of_decoded(text: &str, condenses: bool) -> Self {
        let mut survey = Self::default();
        dispatch!(Level::new(), simd => survey.pass(simd, text.as_bytes(), 0, condenses));
        survey
    }

    #[inline(always)]
    fn pass<S: Simd>(&mut self, simd: S, bytes: &[u8], mut hashed: usize, condenses: bool) {
        let whole = bytes.len().saturating_sub(COPY) / LANES * LANES;
        let mut hasher = (whole > VECTORS * LANES).then(|| RawHasher::new(SecretBuffer::default()));
        let (mut least, mut may_be_utf8) = (u8x64::splat(simd, u8::MAX), true);
        let mut lists = [[0u8; VECTORS]; 3];
        for start in (0..whole).step_by(VECTORS * LANES) {
            let end = whole.min(start + VECTORS * LANES);
            let (mut rest, mut index, mut counts) = (&bytes[start..end + 3], 0u8, [0; 3]);
            while let Some(window) = rest.first_chunk::<WINDOW>() {
                let lanes @ [a, ..] = Lanes::four(simd, window);
                least = least.min(a.0.min(a.0 ^ 0x1B));
                let found = [a.is_high(), a.is(b'&'), may_be_font(lanes)];
                for list in 0..3 {
                    // As in `Marks::add`, there is no branch.
                    lists[list][counts[list] % VECTORS] = index;
                    counts[list] += usize::from(found[list].any_true());
                }
                (rest, index) = (&rest[LANES..], index.wrapping_add(1));
            }
            let [high, ampersands, fonts] = [0, 1, 2].map(|list| {
                lists[list][..counts[list]].iter().map(|&index| start + usize::from(index) * LANES)
            });
            for at in high.take_while(|_| condenses) {
                self.condense(simd, bytes, at);
            }
            for at in ampersands {
                self.references.add(at, may_be_reference(Lanes::four(simd, &bytes[at..])));
            }
            for at in fonts {
                self.fonts.add(at, may_be_font(Lanes::four(simd, &bytes[at..])).to_bitmask());
            }
            if let Some(hasher) = hasher.as_mut().filter(|_| may_be_utf8) {
                hasher.write(&bytes[std::mem::replace(&mut hashed, end)..end]);
                may_be_utf8 = starts_as_utf8(&self.condensed);
            }
        }

        let (tail, mut padded) = (&bytes[whole..], [0; 2 * LANES + WINDOW]);
        padded[..tail.len()].copy_from_slice(tail);
        for at in (0..tail.len()).step_by(LANES) {
            let lanes = Lanes::four(simd, &padded[at..]);
            self.references.add(whole + at, may_be_reference(lanes));
            self.fonts.add(whole + at, may_be_font(lanes).to_bitmask());
        }
        if condenses {
            self.non_ascii += count_non_ascii(&padded[..3 * LANES]);
            self.condensed.extend_from_slice(&bytes[whole.saturating_sub(1).max(self.copied)..]);
        }
        if least.simd_eq(0).any_true() || memchr::memchr2(0, 0x1B, tail).is_some() {
            [self.has_nul, self.has_escape] =
                [0, 0x1B].map(|it| memchr::memchr(it, bytes).is_some());
        }
        self.hash = may_be_utf8.then(|| match &mut hasher {
            Some(hasher) => {
                hasher.write(&bytes[hashed..]);
                hasher.finish()
            }
            None => XxHash3_64::oneshot(&bytes[hashed..]),
        });
    }

    #[inline(always)]
    fn condense<S: Simd>(&mut self, simd: S, bytes: &[u8], at: usize) {
        let high = Lanes::at(simd, bytes, at).is_high().to_bitmask();
        self.non_ascii += high.count_ones() as usize;
        let start = (at + high.trailing_zeros() as usize).saturating_sub(1).max(self.copied);
        self.copied = at + LANES + 1 - high.leading_zeros() as usize;
        let length = self.condensed.len() + self.copied - start;
        self.condensed.extend_from_slice(&bytes[start..][..COPY]);
        self.condensed.truncate(length);
    }
}

#[inline(always)]
fn may_be_font<S: Simd>([a, _, c, d]: [Lanes<S>; 4]) -> mask8x64<S> {
    are_letters([a, c, d], *b"fnt")
}

#[inline(always)]
fn may_be_reference<S: Simd>([a, b, c, d]: [Lanes<S>; 4]) -> u64 {
    let is_needed = (b.is(b'a') & c.is(b'm'))
        | (b.is(b'n') & c.is(b'b'))
        | (b.is(b'q') & c.is(b'u'))
        | (c.is(b't') & d.is(b';'));
    // Negated as a mask, it is taken apart lane by lane.
    (a.is(b'&') & (b.is(b'#') | b.within(b'A', b'z'))).to_bitmask() & !is_needed.to_bitmask()
}

fn starts_as_utf8(bytes: &[u8]) -> bool {
    let error = simdutf8::compat::from_utf8(&bytes[..bytes.len().min(LANES)]).err();
    error.is_none_or(|error| error.error_len().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    const PIECES: [&[u8]; 12] = [
        b"FONT",
        b"&eacute;",
        b"&#1",
        b"&amp;",
        b"&lt;",
        b"& ",
        b"\0",
        b"\x1B",
        b"\xC3\xA9",
        b"\xE6\x97\xA5",
        b"\xEF\xBB\xBF",
        b"\xE9",
    ];

    /// Pieces among ASCII, some of them at the end of a block.
    fn text() -> impl Strategy<Value = Vec<u8>> {
        let block = VECTORS * LANES;
        let gap = prop_oneof![Just(0), 0..3 * LANES, block - 8..block + 8];
        prop::collection::vec((gap, prop::sample::select(&PIECES[..])), 0..8).prop_map(|parts| {
            parts.into_iter().flat_map(|(gap, piece)| [&b"x".repeat(gap), piece].concat()).collect()
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn it_finds_what_a_look_at_each_byte_finds(text in text()) {
            let survey = Survey::of(&text);
            let starts = |words: &[&[u8]]| Vec::from_iter(
                (0..text.len()).filter(|&at| words.iter().any(|word| text[at..].starts_with(word)))
            );
            let high = |bytes: &[u8]| Vec::from_iter(bytes.iter().copied().filter(|it| *it > 0x7F));
            prop_assert_eq!(Vec::from_iter(survey.fonts.iter()), starts(&PIECES[..1]));
            prop_assert_eq!(Vec::from_iter(survey.references.iter()), starts(&PIECES[1..3]));
            prop_assert_eq!([survey.has_nul, survey.has_escape], [0, 0x1B].map(|it| text.contains(&it)));
            prop_assert_eq!(survey.non_ascii, high(&text).len());
            prop_assert_eq!(high(&survey.condensed), high(&text));
            prop_assert_eq!(str::from_utf8(&survey.condensed).is_ok(), str::from_utf8(&text).is_ok());
            if let Ok(text) = str::from_utf8(&text) {
                let hash = |text: &str| Some(XxHash3_64::oneshot(text.as_bytes()));
                prop_assert_eq!(survey.hash, hash(text.strip_prefix('\u{FEFF}').unwrap_or(text)));
                prop_assert_eq!(Survey::of_decoded(text, false).hash, hash(text));
            }
        }
    }
}
