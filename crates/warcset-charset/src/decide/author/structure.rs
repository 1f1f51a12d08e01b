//! Encodings that their byte structure gives away.

use super::{
    Decision,
    mixture::{is_mainly_legacy, may_be_chance, starts_with_lost_a0},
    runs::{hz_characters, utf7_characters},
    weights::{Confidence, Structure},
};
use crate::{
    Charset, Evidence, Source,
    bytes::search::count_non_ascii,
    encoding::{iso2022, unicode},
    model::Fit,
};

/// The bytes in which a structure must show.
const SAMPLE: usize = 4 << 10;

pub(super) const RECOGNISED: [Charset; 13] = [
    Charset::UTF_8,
    Charset::CESU_8,
    Charset::UTF_16LE,
    Charset::UTF_16BE,
    Charset::UTF_32LE,
    Charset::UTF_32BE,
    Charset::UTF_7,
    Charset::HZ,
    Charset::ISO_2022_JP,
    Charset::ISO_2022_JP_2,
    Charset::CP50221,
    Charset::ISO_2022_KR,
    Charset::ISO_2022_CN,
];

pub(super) fn is_seven_bit(charset: Charset) -> bool {
    RECOGNISED[6..].contains(&charset)
}

pub(super) fn recognise(body: &[u8], evidence: &Evidence) -> Option<Decision> {
    if let Some(bom) = evidence.bom.filter(|&bom| bom != Charset::UTF_8 || evidence.is_utf8) {
        return Some(Decision::sure(bom, Source::Bom));
    }
    let declared = |charset| {
        evidence.labels().find(|label| label.meant == Some(charset)).map(|label| label.source)
    };
    let is_declared = |charset| declared(charset).is_some();
    let charset = by_signature(body)
        .or_else(|| wide(body, evidence))
        .or_else(|| ebcdic(body, evidence))
        .or_else(|| seven_bit(body, evidence, is_declared))
        .or_else(|| damaged_utf8(body, evidence))?;
    let bom = (evidence.bom == Some(charset)).then_some(Source::Bom);
    let found = if charset == Charset::UTF_8 { Source::Utf8 } else { Source::Model };
    let language =
        (charset != Charset::UTF_8).then(|| fit(body, charset)?.language.tag()).flatten();
    Some(Decision {
        confidence: Confidence::Confirmed.value(),
        language,
        ..Decision::sure(charset, bom.or(declared(charset)).unwrap_or(found))
    })
}

/// How well the first non-ASCII words read in `charset`.
fn fit(body: &[u8], charset: Charset) -> Option<Fit> {
    let mut lengths =
        std::iter::successors(Some(SAMPLE), |&length| (length < body.len()).then_some(8 * length));
    lengths.find_map(|length| {
        let text = charset.decode(&body[..body.len().min(length)])?.text;
        Fit::of_non_ascii(text.trim_end_matches(char::REPLACEMENT_CHARACTER))
    })
}

fn by_signature(body: &[u8]) -> Option<Charset> {
    match body {
        [0x0E, 0xFE, 0xFF, ..] => Some(Charset::SCSU),
        [0xFB, 0xEE, 0x28, ..] => Some(Charset::BOCU_1),
        [b'+', b'/', b'v', b'8' | b'9' | b'+' | b'/', ..] if body.is_ascii() => {
            Some(Charset::UTF_7)
        }
        _ => None,
    }
}

/// UTF-16 and UTF-32 without a BOM.
fn wide(body: &[u8], evidence: &Evidence) -> Option<Charset> {
    let start = &body[..body.len().min(SAMPLE)];
    let is_declared =
        evidence.http.as_ref().and_then(|label| label.meant).is_some_and(Charset::is_wide);
    // Chinese can go a long way without a NUL, but not without some control byte.
    let has_controls = || {
        start
            .iter()
            .take(256)
            .filter(|byte| matches!(byte, 0..=8 | 0x0E..=0x1A | 0x1C..=0x1F))
            .count()
            >= 2
    };
    if !evidence.has_nul && !is_declared && (evidence.is_utf8 || !has_controls()) {
        return None;
    }
    let is_text = |unit: u32| matches!(unit, 9 | 10 | 13 | 0x20..0x7F);
    for (charset, read) in [
        (Charset::UTF_32LE, u32::from_le_bytes as fn(_) -> _),
        (Charset::UTF_32BE, u32::from_be_bytes),
    ] {
        let units = start.as_chunks().0.iter().map(|&bytes| read(bytes));
        let valid = units.filter(|&unit| is_text(unit) || (0xA0..0x30000).contains(&unit)).count();
        if valid >= 2 && valid * 4 * 10 >= start.len() / 4 * 4 * 9 {
            return Some(charset);
        }
    }
    let halves = [
        (Charset::UTF_16LE, u16::from_le_bytes as fn(_) -> _),
        (Charset::UTF_16BE, u16::from_be_bytes),
    ];
    let ascii = |read: fn([u8; 2]) -> u16| {
        start.as_chunks().0.iter().filter(|&&bytes| is_text(read(bytes).into())).count()
    };
    let (charset, count) = halves
        .map(|(charset, read)| (charset, ascii(read)))
        .into_iter()
        .max_by_key(|half| half.1)?;
    if count >= 2 && count * 2 * 2 >= start.len() {
        return Some(charset);
    }
    let fits = halves.into_iter().filter_map(|(charset, _)| {
        let text = charset.decode(start)?.text;
        Some((charset, Fit::if_plausible(text.trim_end_matches(char::REPLACEMENT_CHARACTER))?))
    });
    fits.min_by(|a, b| a.1.nats_per_letter.total_cmp(&b.1.nats_per_letter))
        .map(|best| best.0)
        .filter(|_| is_declared || start.len() >= 8)
}

/// A declared EBCDIC page, if the bytes have its space and letters.
fn ebcdic(body: &[u8], evidence: &Evidence) -> Option<Charset> {
    let mut declared =
        evidence.labels().filter_map(|label| label.meant).filter(|charset| !charset.is_standard());
    let charset = declared.find(|charset| charset.is_ebcdic())?;
    let count = |byte| memchr::memchr_iter(byte, body).count();
    (count(b' ') + count(b'>') <= count(0x40) / 4 && evidence.non_ascii_bytes * 4 > body.len())
        .then_some(charset)
}

fn seven_bit(
    body: &[u8],
    evidence: &Evidence,
    is_declared: impl Fn(Charset) -> bool,
) -> Option<Charset> {
    // A stray byte or two does not make a seven-bit text something else.
    let outweighs_errors = |charset: &Charset| {
        evidence.non_ascii_bytes == 0
            || charset.decode(body).is_some_and(|decoded| {
                let is_letter = |c: &char| !c.is_ascii() && *c != char::REPLACEMENT_CHARACTER;
                decoded.text.chars().filter(is_letter).count() as u64 > 2 * decoded.errors
            })
    };
    let by_escapes = evidence.has_escape.then(|| iso2022::recognise(body)).flatten();
    let shifts = || {
        (is_declared(Charset::ISO_2022_KR) && body.contains(&0x0E)).then_some(Charset::ISO_2022_KR)
    };
    if let Some(charset) = by_escapes.or_else(shifts).filter(outweighs_errors) {
        return Some(charset);
    }
    if evidence.non_ascii_bytes > 2 || (evidence.non_ascii_bytes > 0 && evidence.is_utf8) {
        return None;
    }
    let is_convincing = |charset, characters: usize, least| {
        (characters > 0 && is_declared(charset))
            || (characters >= least && fit(body, charset).is_some_and(|fit| fit.is_plausible()))
    };
    (is_convincing(Charset::HZ, hz_characters(body), 2).then_some(Charset::HZ)).or_else(|| {
        is_convincing(Charset::UTF_7, utf7_characters(body, is_declared(Charset::UTF_7)), 3)
            .then_some(Charset::UTF_7)
    })
}

/// UTF-8 with a few bad bytes. In legacy text most sequences are malformed.
fn damaged_utf8(body: &[u8], evidence: &Evidence) -> Option<Charset> {
    if evidence.is_utf8 {
        return None;
    }
    let (mut sequences, mut errors, mut lost_a0, mut rest) = (0, 0, 0, body);
    loop {
        let error = simdutf8::compat::from_utf8(rest).err();
        let (valid, after) = rest.split_at(error.map_or(rest.len(), |error| error.valid_up_to()));
        sequences += count_non_ascii(valid) / 2;
        let Some(length) = error.and_then(|error| error.error_len()) else { break };
        if after[0] == 0xED && unicode::find_cesu8_pair(&after[..after.len().min(6)]).is_some() {
            return Charset::CESU_8
                .decode(body)
                .filter(|decoded| decoded.errors == 0)
                .map(|_| Charset::CESU_8);
        }
        lost_a0 += usize::from(starts_with_lost_a0(after));
        (errors, rest) = (errors + 1, &after[length..]);
        if errors > 12 + sequences {
            return None;
        }
    }
    (sequences >= Structure::LeastUtf8.count()
        && sequences >= Structure::Mostly.count() * (errors - lost_a0) + lost_a0
        && !may_be_chance(body, evidence)
        && !is_mainly_legacy(body, evidence))
    .then_some(Charset::UTF_8)
}
