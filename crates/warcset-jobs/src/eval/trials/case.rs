//! The bytes and the header of one trial.

use crate::eval::condition::Condition;
use std::borrow::Cow;
use twox_hash::XxHash3_64;
use warcset_charset::{Charset, Kind};

const LONGEST_CHARACTER: usize = 4;
/// What servers say by default.
const COMMON_LIES: [&str; 2] = ["ISO-8859-1", "UTF-8"];
/// Encodings that are taken for each other.
const SIBLINGS: [[&str; 2]; 8] = [
    ["windows-1251", "KOI8-R"],
    ["windows-1250", "ISO-8859-2"],
    ["windows-1253", "ISO-8859-7"],
    ["windows-1256", "ISO-8859-6"],
    ["windows-1257", "ISO-8859-4"],
    ["Shift_JIS", "EUC-JP"],
    ["GBK", "Big5"],
    ["gb18030", "Big5"],
];
/// Each is malformed or unassigned in several common encodings.
const STRAY_BYTES: [u8; 4] = [0x81, 0x90, 0x98, 0xFF];

pub(super) struct Case<'a> {
    pub body: Cow<'a, [u8]>,
    /// `None` leaves the capture's own.
    pub content_type: Option<String>,
    pub false_charset: Option<&'static str>,
}

impl<'a> Case<'a> {
    /// `body` is bare already, unless it is to be as found. `None` if the condition cannot apply.
    /// The choices turn on the seed and the bytes alone, so no order or thread changes them.
    pub fn new(
        condition: Condition,
        body: &'a [u8],
        label: Charset,
        kind: Kind,
        seed: u64,
    ) -> Option<Self> {
        let draw = || XxHash3_64::oneshot_with_seed(seed, body);
        let mut case = Self { body: body.into(), content_type: None, false_charset: None };
        match condition {
            Condition::AsFound => return Some(case),
            Condition::Bare => {}
            Condition::Mislabelled => case.false_charset = Some(lie(body, label, draw())?),
            Condition::Damaged => case.body = damage(body, label, draw())?.into(),
        }
        let parameter = case.false_charset.map(|it| format!("; charset={it}")).unwrap_or_default();
        Some(Self { content_type: Some(bare_type(kind).to_owned() + &parameter), ..case })
    }
}

/// A charset that gives another text.
fn lie(body: &[u8], label: Charset, draw: u64) -> Option<&'static str> {
    let sibling = SIBLINGS.iter().find_map(|pair| {
        pair.iter().position(|name| *name == label.name()).map(|own| pair[1 - own])
    });
    let is_false =
        |name: &&str| Charset::for_label(name).is_some_and(|it| !it.gives_same_text(label, body));
    let lies = Vec::from_iter(COMMON_LIES.into_iter().chain(sibling).filter(is_false));
    Some(lies[draw.checked_rem(lies.len() as u64)? as usize])
}

/// A stray byte between two spaces, where it takes no character with it. Plain ASCII has no
/// encoding to mistake, and in UTF-16 one byte would shift all the rest.
fn damage(body: &[u8], label: Charset, draw: u64) -> Option<Vec<u8>> {
    if label.decode(b" a")?.text != " a" || label.gives_same_text(Charset::US_ASCII, body) {
        return None;
    }
    let from = (draw >> 8).checked_rem(body.len() as u64)? as usize;
    let at = memchr::memchr(b' ', &body[from..]).map_or(body.len(), |space| from + space);
    let stray = STRAY_BYTES[draw as usize % STRAY_BYTES.len()];
    Some([&body[..at], &[b' ', stray, b' '], &body[at..]].concat())
}

/// A type without a charset, under which the capture stays the kind that it is.
fn bare_type(kind: Kind) -> &'static str {
    match kind {
        Kind::Html => "text/html",
        Kind::Xml => "text/xml",
        Kind::Css => "text/css",
        Kind::Js => "text/javascript",
        Kind::Json => "application/json",
        _ => "text/plain",
    }
}

/// Keeps `length` bytes from the first that is not plain ASCII, as the markup before that tells no
/// encoding from another. The last character is kept whole.
pub(super) fn truncate(body: &[u8], length: usize, label: Charset) -> &[u8] {
    let start = body.iter().position(|&byte| matches!(byte, 0 | 0x1B | 0x80..)).unwrap_or(0);
    let end = start.saturating_add(length).min(body.len());
    let is_whole = |&end: &usize| {
        label.decode(&body[..end]).is_some_and(|it| !it.text.ends_with(char::REPLACEMENT_CHARACTER))
    };
    &body[..(end..=body.len()).take(LONGEST_CHARACTER).find(is_whole).unwrap_or(end)]
}
