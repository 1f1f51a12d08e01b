//! The detectors that every evaluation has.

use super::{answer::Answer, outside::Hint};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use std::time::{Duration, Instant};
use warcset_charset::{Analysis, Charset, Evidence, Label, Resource};

/// In the order of [`answers`].
pub(in crate::eval) const BUILT_IN: [(&str, &[Hint]); 5] = [
    ("warcset", &[Hint::Header, Hint::Tld, Hint::Site]),
    ("browser", &[Hint::Header, Hint::Tld, Hint::Site]),
    ("declared", &[Hint::Header]),
    ("chardetng", &[Hint::Tld]),
    ("chardetng-generic", &[]),
];

/// `time` is what the analysis took, if this case is timed.
pub(in crate::eval) fn answers(
    resource: &Resource,
    analysis: &Analysis,
    time: Option<Duration>,
) -> [Answer; 5] {
    let (text, started) = (analysis.text.as_ref(), Instant::now());
    let guesses = chardetng(resource.body, resource.tld, time.is_none());
    let guessing = time.map(|_| started.elapsed());
    let [with_tld, generic] = guesses.map(|guess| Answer { time: guessing, ..Answer::of(guess) });
    let own = Answer { time, ..Answer::of(text.map(|text| text.decision.charset)) };
    [
        own.with_confidence(text.map(|text| text.decision.confidence)),
        Answer::of(text.and_then(|text| Some(text.browser.as_ref()?.charset))),
        Answer::of(text.and_then(|text| declared(&text.evidence))),
        with_tld,
        generic,
    ]
}

pub(in crate::eval) fn declared(evidence: &Evidence) -> Option<Charset> {
    let named = |label: &Label| label.charset.filter(|it| it.name() != "replacement");
    let labels = || evidence.http.iter().chain(&evidence.document);
    let known = labels().find_map(|label| label.charset.and(named(label).or(label.meant)));
    evidence.bom.or(known).or_else(|| labels().find_map(|label| label.meant))
}

/// With the TLD and without. It sees the whole body, as a scan's early stop could change its guess.
/// `may_skip` spares it only what cannot.
fn chardetng(body: &[u8], tld: Option<&str>, may_skip: bool) -> [Option<Charset>; 2] {
    // This is its own first rule, which it is slow to apply.
    if !body.is_ascii() && str::from_utf8(body).is_ok() {
        return [Some(Charset::UTF_8); 2];
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    match may_skip && !body.contains(&0x1B) {
        true => detector.feed(&without_idle_ascii(body), true),
        false => detector.feed(body, true),
    };
    // It panics on any other TLD.
    let tld = tld.filter(|tld| tld.is_ascii() && !tld.contains('.')).map(str::to_ascii_lowercase);
    [tld.as_deref().map(str::as_bytes), None]
        .map(|tld| Charset::for_label(detector.guess(tld, Utf8Detection::Allow).name()))
}

/// Of an ASCII run, chardetng's scores turn only on the first two bytes and the last word.
fn without_idle_ascii(body: &[u8]) -> Vec<u8> {
    let mut kept = Vec::new();
    for run in body.chunk_by(|a, b| a.is_ascii() == b.is_ascii()) {
        let ends_word =
            |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'.';
        match run.iter().rposition(ends_word) {
            Some(last) if last > 2 => kept.extend([&run[..2], &run[last..]].into_iter().flatten()),
            _ => kept.extend_from_slice(run),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipping_ascii_never_changes_chardetngs_guess() {
        let mut random = fastrand::Rng::with_seed(1);
        let ascii = b"aenstNMIVX019 .,<>\n";
        for _ in 0..4000 {
            let mut body = Vec::new();
            for _ in 0..random.usize(1..5) {
                body.extend((0..random.usize(..14)).map(|_| ascii[random.usize(..ascii.len())]));
                body.extend((0..random.usize(..4)).map(|_| random.u8(0xA0..)));
            }
            assert_eq!(chardetng(&body, Some("ru"), true), chardetng(&body, Some("ru"), false));
        }
    }
}
