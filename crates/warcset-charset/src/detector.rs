//! chardetng, fed as little as gives its answer.

use crate::{Charset, Evidence, encoding::labels, resolver::Bytes, search::next_non_ascii};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Non-ASCII bytes before the first look at the guess. Each later look comes after twice as many.
const FIRST_LOOK: usize = 32;
/// A guess that the model does not confirm must hold for this many.
const UNCONFIRMED: usize = 1024;
/// Punctuation alone tells visual from logical Hebrew, and it takes this many to show.
const HEBREW: usize = 1024;
const CONTEXT: usize = 12;

/// chardetng's guesses, with UTF-8 and ISO-2022-JP allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
        let decoded = encoding_rs::ISO_2022_JP
            .decode_without_bom_handling_and_without_replacement(&body[from..]);
        let charset = if decoded.is_some() { Charset::ISO_2022_JP } else { Charset::UTF_8 };
        return Detection { with_tld: charset, generic: charset };
    }
    let mut feeder = Feeder { body, position: 0, non_ascii: 0, buffer: Vec::new() };
    let (mut look, mut previous) = (FIRST_LOOK, None);
    while feeder.feed(&mut detector, look) {
        look = (2 * look).min(look + (1 << 20));
        let Some(opinion) = &opinion else { continue };
        let current = guess(&detector, evidence);
        let is_steady =
            previous.replace(current) == Some(current) && feeder.non_ascii >= UNCONFIRMED;
        let is_confirmed = |charset| {
            let is_hebrew = matches!(charset, Charset::WINDOWS_1255 | Charset::ISO_8859_8);
            opinion.is_clean
                && opinion.bytes.is_some_and(|bytes| bytes.agree(charset, opinion.charset))
                && !(is_hebrew && feeder.non_ascii < HEBREW)
        };
        let holds = |charset| is_confirmed(charset) || (is_steady && survives(charset, body));
        if holds(current.with_tld) && holds(current.generic) {
            if current.with_tld.single_bytes().is_none() && current.generic.single_bytes().is_none()
            {
                return current;
            }
            let Some(bytes) = opinion.bytes else { return current };
            feeder.feed_unseen_controls(&mut detector, bytes);
            let after = guess(&detector, evidence);
            if holds(after.with_tld) && holds(after.generic) {
                return after;
            }
            // The extra words have spoilt this detector for an exact answer.
            return detect(body, evidence, None);
        }
    }
    guess(&detector, evidence)
}

/// Whether chardetng would keep `charset` to the end: one malformed or C1 byte rules it out.
fn survives(charset: Charset, body: &[u8]) -> bool {
    let is_ruled_out = |c| matches!(c, '\u{80}'..='\u{9F}' | char::REPLACEMENT_CHARACTER);
    charset.decode(body).is_some_and(|decoded| !decoded.text.contains(is_ruled_out))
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

    /// Feeds the words that could rule out a twin of the guess, as a dash does ISO-8859-2.
    fn feed_unseen_controls(&self, detector: &mut EncodingDetector, bytes: &Bytes) {
        let rest = &self.body[self.position..];
        for at in (0x80..0xA0)
            .filter(|&byte| bytes.has(byte))
            .filter_map(|byte| memchr::memchr(byte, rest))
            .take(2)
        {
            let near = at.saturating_sub(CONTEXT)..rest.len().min(at + CONTEXT);
            let start = rest[near.start..at]
                .iter()
                .rposition(u8::is_ascii_whitespace)
                .map_or(near.start, |n| near.start + n);
            let end = rest[at..near.end]
                .iter()
                .position(u8::is_ascii_whitespace)
                .map_or(near.end, |n| at + n);
            detector.feed(&[b" ", &rest[start..end], b" "].concat(), false);
        }
    }
}
