//! chardetng, fed as little as gives its answer.

use crate::{
    Charset, Evidence,
    bytes::{reused::Reused, search::next_non_ascii},
    decide::author::Bytes,
    encoding::{labels, standard},
};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use std::{cell::OnceCell, sync::LazyLock};

/// Non-ASCII bytes before the first look at the guess. Each later look comes after twice as many.
const FIRST_LOOK: usize = 32;
/// A guess that the model does not confirm must hold for this many.
const UNCONFIRMED: usize = 512;
/// No guess is waited for beyond this many.
const MOST: usize = 1 << 20;
/// Punctuation alone tells visual from logical Hebrew, and it takes this many to show.
const HEBREW: usize = 1024;
/// The Latin encodings share most letters, so their scores stay close for longer.
const LATIN: usize = 256;

/// chardetng's guesses, with UTF-8 and ISO-2022-JP allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detection {
    /// With the TLD.
    pub with_tld: Charset,
    /// Without it.
    pub generic: Charset,
}

fn guess(detector: &EncodingDetector, evidence: &Evidence) -> Detection {
    let guess = |tld| labels::of_standard(detector.guess(tld, Utf8Detection::Allow));
    Detection { with_tld: guess(evidence.tld.as_deref().map(str::as_bytes)), generic: guess(None) }
}

/// What chardetng answers when it has nothing to go on.
pub(crate) fn tld_default(evidence: &Evidence) -> Charset {
    static UNFED: LazyLock<EncodingDetector> =
        LazyLock::new(|| EncodingDetector::new(Iso2022JpDetection::Deny));
    labels::of_standard(
        UNFED.guess(evidence.tld.as_deref().map(str::as_bytes), Utf8Detection::Deny),
    )
}

/// The model's answer, which lets the detector stop early if it agrees.
pub(crate) struct Opinion<'a> {
    pub charset: Charset,
    /// Whether the whole body decodes in it without an error or a cut.
    pub is_clean: bool,
    /// `None` if the model did not run.
    pub bytes: Option<&'a Bytes>,
}

/// Whether chardetng would keep `guess` to the end: one malformed or C1 byte rules it out.
fn survives(guess: Charset, body: &[u8], bytes: &Bytes) -> bool {
    let rules_out =
        |character| matches!(character, '\u{80}'..='\u{9F}' | char::REPLACEMENT_CHARACTER);
    match guess.single_bytes() {
        Some(map) => {
            !(0x80..=0xFF).any(|byte| bytes.has(byte) && rules_out(map[usize::from(byte)]))
        }
        None => guess.standard().is_some_and(|encoding| standard::is_valid(encoding, body)),
    }
}

/// Whether `guess` is ruled out already, and so is only the TLD's default for lack of a better one.
fn is_fallback(guess: Charset, fed: &[u8]) -> bool {
    match guess.single_bytes() {
        Some(_) => !survives(guess, fed, &Bytes::of(fed)),
        None => guess.decode(fed).is_some_and(|decoded| decoded.errors > 0),
    }
}

/// chardetng, part of the way through a body.
pub(crate) struct Detector<'a> {
    evidence: &'a Evidence,
    /// `None` once the guess is final.
    feeder: Option<Box<Feeder<'a>>>,
    guess: Detection,
    /// Whether the look before gave the same.
    is_repeated: bool,
}

impl<'a> Detector<'a> {
    /// Takes the first look.
    pub fn new(body: &'a [u8], evidence: &'a Evidence) -> Self {
        let by_structure = |charset| Detection { with_tld: charset, generic: charset };
        let mut detector = Self {
            evidence,
            feeder: None,
            guess: by_structure(Charset::UTF_8),
            is_repeated: false,
        };
        if evidence.utf8_length != Some(body.len()) {
            detector.feeder = Some(Box::new(Feeder::new(body)));
            detector.look();
            detector.is_repeated = false;
        } else if evidence.non_ascii_bytes == 0 && evidence.has_escape {
            // Only ISO-2022-JP is in question, and its own decoder is much the faster judge.
            let from = memchr::memchr(0x1B, body).unwrap_or(0).saturating_sub(2);
            if standard::is_valid(encoding_rs::ISO_2022_JP, &body[from..]) {
                detector.guess = by_structure(Charset::ISO_2022_JP);
            }
        }
        detector
    }

    /// The guess so far.
    pub fn guess(&self) -> Detection {
        self.guess
    }

    /// Feeds as much again.
    fn look(&mut self) {
        let Some(feeder) = &mut self.feeder else { return };
        let goal = (2 * feeder.non_ascii).clamp(FIRST_LOOK, feeder.non_ascii + MOST);
        let goes_on = feeder.feed(goal);
        let guess = guess(&feeder.detector, self.evidence);
        self.is_repeated = std::mem::replace(&mut self.guess, guess) == guess;
        self.feeder.take_if(|_| !goes_on);
    }

    /// The final guess. Without an opinion, the whole body is fed.
    pub fn conclude(&mut self, opinion: Option<Opinion>) -> Detection {
        let own_bytes = OnceCell::new();
        while let Some(&Feeder { body, position, non_ascii, .. }) = self.feeder.as_deref() {
            let Detection { with_tld, generic } = self.guess;
            let is_final = opinion.as_ref().is_some_and(|opinion| {
                let bytes =
                    opinion.bytes.unwrap_or_else(|| own_bytes.get_or_init(|| Bytes::of(body)));
                let is_latin = generic.is_latin() && with_tld.is_latin();
                let enough = if is_latin { 2 * UNCONFIRMED } else { UNCONFIRMED };
                let is_steady = self.is_repeated && non_ascii >= enough;
                let holds = |guess: Charset| {
                    let is_confirmed = opinion.is_clean
                        && bytes.agree(guess, opinion.charset)
                        && non_ascii >= enough_for(guess);
                    // The opinion's own decoding has shown that a multi-byte guess survives.
                    (is_confirmed && guess.single_bytes().is_none())
                        || ((is_confirmed || is_steady) && survives(guess, body, bytes))
                        || (is_steady && is_fallback(guess, &body[..position]))
                };
                (holds(with_tld) && (generic == with_tld || holds(generic))) || non_ascii >= MOST
            });
            if is_final {
                self.feeder = None;
            }
            self.look();
        }
        self.guess
    }
}

fn enough_for(guess: Charset) -> usize {
    match guess {
        Charset::WINDOWS_1255 | Charset::ISO_8859_8 => HEBREW,
        Charset::WINDOWS_1252 => 2 * FIRST_LOOK,
        _ if guess.is_latin() => LATIN,
        _ => FIRST_LOOK,
    }
}

struct Feeder<'a> {
    detector: EncodingDetector,
    body: &'a [u8],
    position: usize,
    non_ascii: usize,
    buffer: Reused<Vec<u8>>,
}

impl<'a> Feeder<'a> {
    fn new(body: &'a [u8]) -> Self {
        let detector = EncodingDetector::new(Iso2022JpDetection::Allow);
        Self { detector, body, position: 0, non_ascii: 0, buffer: Reused::default() }
    }

    /// Feeds until `goal` non-ASCII bytes have been fed. False if the body ended first.
    fn feed(&mut self, goal: usize) -> bool {
        self.buffer.clear();
        while self.non_ascii < goal && self.position < self.body.len() {
            let start = next_non_ascii(self.body, self.position).unwrap_or(self.body.len());
            self.push_ascii(self.position, start);
            let run = self.body[start..]
                .iter()
                .take(goal - self.non_ascii)
                .take_while(|byte| !byte.is_ascii())
                .count();
            self.buffer.extend_from_slice(&self.body[start..start + run]);
            (self.position, self.non_ascii) = (start + run, self.non_ascii + run);
        }
        let is_last = self.position == self.body.len();
        self.detector.feed(&self.buffer, is_last);
        !is_last
    }

    /// ASCII changes a score only next to other bytes, or as part of the word before them.
    fn push_ascii(&mut self, start: usize, end: usize) {
        let run = &self.body[start..end];
        let word = run
            .iter()
            .rposition(|&byte| !byte.is_ascii_alphanumeric() && byte != b'.')
            .unwrap_or(0);
        self.buffer.extend_from_slice(&run[..word.min(2)]);
        let is_roman = |letter| matches!(letter, b'i' | b'v' | b'x');
        match run[word..] {
            // Two small letters leave every candidate in one state, unless they may be a numeral.
            [a, b, .., y @ b'a'..=b'z', z @ b'a'..=b'z'] if !(is_roman(y) && is_roman(z)) => {
                self.buffer.extend_from_slice(&[a, b][..2 - word.min(1)]);
                self.buffer.extend_from_slice(&[y, z]);
            }
            ref all => self.buffer.extend_from_slice(all),
        }
    }
}
