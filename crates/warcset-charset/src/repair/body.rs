//! Bodies that no one decoder reads: they have stretches in another encoding, or have lost bytes.

use super::{
    edit, fonts,
    mojibake::{self, RESTORE, Scope},
    prose::Format,
    steps::{SPLIT_MIXED, Steps},
    undecoded, wide,
};
use crate::{
    Charset, Evidence,
    bytes::search::count,
    encoding::{Output, unicode::find_cesu8_pair},
};
use memchr::memchr_iter;

const RESTORE_LINE_ENDS: &str = "restore-line-ends";
const NOISE_SAMPLE: usize = 512;
/// A body is put together from no more sources than this.
const MOST_ENCODINGS: usize = 4;

/// A body's text, and how it was got, where `charset` alone does not give it. `has_errors` says
/// whether that rejects any bytes.
pub(super) fn decode(
    body: &[u8],
    evidence: &Evidence,
    charset: Charset,
    has_errors: impl FnOnce() -> bool,
) -> Option<(String, Steps)> {
    if evidence.has_nul
        && let Some(found) = with_utf16(body, charset)
    {
        return Some(found);
    } else if evidence.has_escape
        && let Some(text) = with_iso_2022_jp(body, charset)
    {
        return Some((text, Steps::sure([SPLIT_MIXED])));
    } else if evidence.is_utf8 || charset.is_wide() || charset == Charset::CESU_8 || is_noise(body)
    {
        return None;
    } else if charset == Charset::UTF_8 && find_cesu8_pair(body).is_some() {
        return Some((Charset::CESU_8.decode(body)?.text.into(), Steps::sure(["decode:CESU-8"])));
    }
    let is_utf8 = charset == Charset::UTF_8;
    let may_be_mixed = is_utf8 || has_errors() || mojibake::has_utf8_stretch(body, charset);
    let found = may_be_mixed.then(|| by_stretches(body, evidence, charset))?;
    // The dearest test goes last.
    found.filter(|_| is_utf8 || !fonts::is_glyph_codes(body, evidence.kind))
}

/// Whether bytes start with as many controls as random ones have. Some Vietnamese encodings keep a
/// few capitals there.
pub(super) fn is_noise(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(NOISE_SAMPLE)];
    let is_control = |byte: u8| (byte.wrapping_sub(1) < 6) | (byte.wrapping_sub(0x10) < 10);
    count(start, is_control) * 32 > NOISE_SAMPLE
}

fn with_utf16(body: &[u8], charset: Charset) -> Option<(String, Steps)> {
    if let Some((text, wide)) = wide::with_line_ends_restored(body) {
        return Some((text, Steps::sure([RESTORE_LINE_ENDS, &format!("decode:{wide}")])));
    }
    let is_narrow = charset.standard().is_some_and(|encoding| encoding.is_ascii_compatible());
    let text = wide::split(body, if is_narrow { charset } else { Charset::WINDOWS_1252 })?;
    Some((text, Steps::sure([SPLIT_MIXED])))
}

/// The text of an 8-bit body that has stretches of ISO-2022-JP, as a host's footer makes of a page.
fn with_iso_2022_jp(mut body: &[u8], charset: Charset) -> Option<String> {
    charset.standard().filter(|encoding| encoding.is_ascii_compatible())?;
    let (mut output, mut has_stretch) = (Output::default(), false);
    let is_kanji = |bytes: &[u8]| matches!(bytes, [0x1B, b'$', b'B' | b'@', ..]);
    while let Some(start) = memchr_iter(0x1B, body).find(|&at| is_kanji(&body[at..])) {
        let length = memchr::memmem::find(&body[start..], b"\x1B(")? + 3;
        let stretch = Charset::ISO_2022_JP.decode(body.get(start..start + length)?)?;
        if stretch.errors > 0 {
            return None;
        }
        charset.decode_into(&body[..start], &mut output);
        output.text.push_str(&stretch.text);
        (body, has_stretch) = (&body[start + length..], true);
    }
    has_stretch.then(|| {
        charset.decode_into(body, &mut output);
        output.text
    })
}

fn by_stretches(body: &[u8], evidence: &Evidence, charset: Charset) -> Option<(String, Steps)> {
    let mut text = mojibake::made_reversible(undecoded::decode(body, charset)?, body, charset);
    let mut steps = Steps::default();
    let format = Format::of(&text, evidence.kind);
    for _ in 0..MOST_ENCODINGS {
        let Some(mending) = mojibake::propose(&text, format, Scope::Bytes(charset)) else { break };
        let step = if mending.right == charset { RESTORE } else { SPLIT_MIXED };
        let Some(applied) = edit::apply(&text, evidence.kind, mending.edits) else { break };
        text = applied.0;
        steps.add([step], mending.confidence);
        // Another layer under the same chain is mojibake, and no stretch of the body.
        if !text.contains(|c| undecoded::byte(c).is_some()) {
            break;
        }
    }
    (!steps.names.is_empty()).then(|| (undecoded::finish(&text, charset), steps))
}
