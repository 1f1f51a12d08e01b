//! Bodies that are plainly text, though their type says otherwise.

use super::controls::explains_controls;
use crate::{Kind, bytes::search::starts_with_ignoring_case, markup::Tags};

/// How much of the start and of the end is looked at. Some formats have a header of text.
const SAMPLE: usize = 4 << 10;
/// Fewer than one in a thousand random strings of this many bytes have no control byte.
const TOO_LONG_FOR_CHANCE: usize = 64;
const GZIP_TYPES: [&str; 4] =
    ["application/gzip", "application/x-gzip", "application/x-gunzip", "application/gzipped"];
const PAGE_ELEMENTS: [&str; 16] = [
    "html", "head", "body", "meta", "title", "script", "style", "link", "frameset", "center",
    "table", "div", "p", "h1", "br", "a",
];

/// What a body is whose type is `essence`, which names no text.
pub(super) fn kind(body: &[u8], essence: &str) -> Kind {
    let start = &body[..body.len().min(SAMPLE)];
    let end = &body[body.len().saturating_sub(SAMPLE)..];
    if is_eight_bit_text(start, end) || explains_controls(start, end) {
        match markup_kind(start.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(start)) {
            // The crawler or the server has unpacked a download.
            Kind::Text | Kind::Xml if GZIP_TYPES.contains(&essence) => Kind::Binary,
            kind => kind,
        }
    } else if is_utf16_text(start, u16::from_le_bytes) || is_utf16_text(start, u16::from_be_bytes) {
        Kind::Text
    } else {
        Kind::Binary
    }
}

/// Any control but white space, and ESC, which ISO-2022 and terminals use.
fn is_binary(unit: u16) -> bool {
    matches!(unit, 0..=8 | 0x0E..=0x1A | 0x1C..=0x1F)
}

fn is_eight_bit_text(start: &[u8], end: &[u8]) -> bool {
    // DOS ends a text with Ctrl-Z.
    let is_clean = |part: &[u8]| {
        !part.strip_suffix(b"\x1A").unwrap_or(part).iter().any(|&byte| is_binary(byte.into()))
    };
    if start.is_empty() || !is_clean(start) || !is_clean(end) {
        return false;
    }
    let is_utf8 = match str::from_utf8(start) {
        Ok(_) => true,
        Err(error) => error.error_len().is_none() && start.len() == SAMPLE,
    };
    // Quiet sound and pale pictures have no low bytes either, and so no spaces or lines.
    let blanks = start.iter().filter(|byte| b" \n\r".contains(byte)).count();
    is_utf8 || blanks >= if start.len() < TOO_LONG_FOR_CHANCE { 2 } else { 1 }
}

fn is_utf16_text(start: &[u8], read: fn([u8; 2]) -> u16) -> bool {
    let units = || start.as_chunks().0.iter().map(|&bytes| read(bytes));
    let has_bom = units().next() == Some(0xFEFF);
    let is_mostly_ascii = || 4 * units().filter(|&unit| unit < 0x7F).count() >= start.len();
    start.len() >= 4
        && !units().any(is_binary)
        && (has_bom || (is_mostly_ascii() && units().any(|unit| matches!(unit, 0x0A | 0x20))))
}

/// Less strict than a browser's sniffing, which must not make a script of an upload.
fn markup_kind(start: &[u8]) -> Kind {
    let start = start.trim_ascii_start();
    let root = Tags::new(start).find(|tag| !tag.is_end);
    let is_page = root.is_some_and(|root| PAGE_ELEMENTS.iter().any(|name| root.is(name)));
    if starts_with_ignoring_case(start, "<!doctype html") || (start.starts_with(b"<") && is_page) {
        Kind::Html
    } else if start.starts_with(b"<?xml") {
        Kind::Xml
    } else {
        Kind::Text
    }
}
