//! Content-Type, as Fetch extracts it.

use crate::markup::until;
use compact_str::CompactString;
use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MimeType<'a> {
    /// Type and subtype in lower case.
    pub essence: CompactString,
    pub charset: Option<Cow<'a, [u8]>>,
}

impl<'a> MimeType<'a> {
    /// The last usable piece wins, and inherits the charset of equal pieces just before it.
    pub fn extract(header: &'a [u8]) -> Option<Self> {
        if memchr::memchr(b',', header).is_none() {
            return Self::parse(header).filter(|only| only.essence != "*/*");
        }
        let (mut winner, mut inherited) = (None::<Self>, None);
        for mut piece in
            pieces(header).filter_map(Self::parse).filter(|piece| piece.essence != "*/*")
        {
            if winner.is_none_or(|last| last.essence != piece.essence) {
                inherited.clone_from(&piece.charset);
            } else if piece.charset.is_none() {
                piece.charset.clone_from(&inherited);
            }
            winner = Some(piece);
        }
        winner
    }

    fn parse(piece: &'a [u8]) -> Option<Self> {
        let (essence, mut rest) = until(piece, |byte| byte == b';');
        // Where the standard gives up on `text/html charset=x`, Firefox keeps the type.
        let essence = until(essence.trim_ascii(), |byte| byte.is_ascii_whitespace()).0;
        let essence = str::from_utf8(essence).ok()?;
        let is_token = |word: &[u8]| {
            let allowed =
                |byte: &u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(byte);
            !word.is_empty() && word.iter().all(allowed)
        };
        let (kind, subtype) = until(essence.as_bytes(), |byte| byte == b'/');
        if !(is_token(kind) && is_token(subtype.get(1..)?)) {
            return None;
        }
        let mut charset = None;
        while charset.is_none()
            && let Some(parameter) = rest.strip_prefix(b";")
        {
            let name;
            (name, rest) = until(parameter.trim_ascii_start(), |byte| byte == b';' || byte == b'=');
            let Some(written) = rest.strip_prefix(b"=") else { continue };
            let (quoted, after) =
                quoted_string(written).map_or((None, written), |(text, after)| (Some(text), after));
            let plain;
            (plain, rest) = until(after, |byte| byte == b';');
            if name.eq_ignore_ascii_case(b"charset") {
                let plain = Some(plain.trim_ascii_end()).filter(|value| !value.is_empty());
                charset = quoted.map(Cow::Owned).or(plain.map(Cow::Borrowed));
            }
        }
        let mut essence = CompactString::new(essence);
        essence.make_ascii_lowercase();
        Some(Self { essence, charset })
    }
}

/// Splits at commas outside double quotes.
fn pieces(header: &[u8]) -> impl Iterator<Item = &[u8]> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    header.split(move |&byte| {
        if !std::mem::take(&mut is_escaped) {
            is_escaped = is_quoted && byte == b'\\';
            is_quoted ^= byte == b'"';
        }
        byte == b',' && !is_quoted
    })
}

/// The value of the quoted string that `bytes` start with, and the rest.
fn quoted_string(bytes: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let (mut value, mut rest) = (Vec::new(), bytes.strip_prefix(b"\"")?);
    loop {
        match rest {
            [] => return Some((value, rest)),
            [b'"', after @ ..] => return Some((value, after)),
            [b'\\', byte, after @ ..] | [byte, after @ ..] => {
                value.push(*byte);
                rest = after;
            }
        }
    }
}
