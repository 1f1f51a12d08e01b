//! chardetng, fed as little as gives its answer.

use crate::{
    Charset, Evidence,
    bytes::search::next_non_ascii,
    decide::author::Bytes,
    encoding::{labels, standard},
};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use std::cell::OnceCell;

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
    let tld = evidence.tld.as_deref().map(str::as_bytes);
    labels::of_standard(
        EncodingDetector::new(Iso2022JpDetection::Deny).guess(tld, Utf8Detection::Deny),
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

/// Without an opinion, the whole body is fed.
pub(crate) fn detect(body: &[u8], evidence: &Evidence, opinion: Option<Opinion>) -> Detection {
    let is_utf8 = evidence.utf8_length == Some(body.len());
    if is_utf8 && (evidence.non_ascii_bytes > 0 || !evidence.has_escape) {
        return Detection { with_tld: Charset::UTF_8, generic: Charset::UTF_8 };
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    if is_utf8 {
        // Only ISO-2022-JP is in question, and its own decoder is much the faster judge.
        let from = memchr::memchr(0x1B, body).unwrap_or(0).saturating_sub(2);
        let is_valid = standard::is_valid(encoding_rs::ISO_2022_JP, &body[from..]);
        let charset = if is_valid { Charset::ISO_2022_JP } else { Charset::UTF_8 };
        return Detection { with_tld: charset, generic: charset };
    }
    let mut feeder = Feeder { body, position: 0, non_ascii: 0, buffer: Vec::new() };
    let (mut look, mut previous, own_bytes) = (FIRST_LOOK, None, OnceCell::new());
    while feeder.feed(&mut detector, look) {
        look = (2 * look).min(look + (1 << 20));
        let Some(opinion) = &opinion else { continue };
        let bytes = opinion.bytes.unwrap_or_else(|| own_bytes.get_or_init(|| Bytes::of(body)));
        let current = guess(&detector, evidence);
        let is_latin = current.generic.is_latin() && current.with_tld.is_latin();
        let enough = if is_latin { 2 * UNCONFIRMED } else { UNCONFIRMED };
        let is_steady = previous.replace(current) == Some(current) && feeder.non_ascii >= enough;
        let holds = |guess: Charset| {
            let is_confirmed = opinion.is_clean
                && bytes.agree(guess, opinion.charset)
                && feeder.non_ascii >= enough_for(guess);
            // The opinion's own decoding has shown that a multi-byte guess survives.
            (is_confirmed && guess.single_bytes().is_none())
                || ((is_confirmed || is_steady) && survives(guess, body, bytes))
        };
        let both_hold = holds(current.with_tld)
            && (current.generic == current.with_tld || holds(current.generic));
        if both_hold || feeder.non_ascii >= MOST {
            return current;
        }
    }
    guess(&detector, evidence)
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
    body: &'a [u8],
    position: usize,
    non_ascii: usize,
    buffer: Vec<u8>,
}

impl Feeder<'_> {
    /// Feeds until `goal` non-ASCII bytes have been fed. False if the body ended first.
    fn feed(&mut self, detector: &mut EncodingDetector, goal: usize) -> bool {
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
        detector.feed(&self.buffer, is_last);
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
        self.buffer.extend_from_slice(&run[word..]);
    }
}
