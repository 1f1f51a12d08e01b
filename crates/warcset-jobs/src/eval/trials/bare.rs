//! A body that no longer says what it is in.

use warcset_captures::declarations;
use warcset_charset::{Analysis, Charset};

/// With "encoding", Python's and Emacs's "coding".
const KEYS: [&[u8]; 2] = [b"charset", b"coding"];
const LONGEST_LABEL: usize = 40;

/// Without its BOM, and with spaces in place of its declarations.
pub(super) fn strip(body: &[u8], analysis: &Analysis, label: Charset) -> Vec<u8> {
    // A code unit's width, and the place of its lowest byte.
    let (bom, width, low): (&[u8], _, _) = match label.name() {
        "UTF-8" => (b"\xEF\xBB\xBF", 1, 0),
        "UTF-16LE" => (b"\xFF\xFE", 2, 0),
        "UTF-16BE" => (b"\xFE\xFF", 2, 1),
        "UTF-32LE" => (b"\xFF\xFE\0\0", 4, 0),
        "UTF-32BE" => (b"\0\0\xFE\xFF", 4, 3),
        _ => (b"", 1, 0),
    };
    let body = body.strip_prefix(bom).unwrap_or(body);
    if width == 1 {
        return blank_mentions(declarations::hide(body, analysis));
    }
    let narrow = Vec::from_iter(body.chunks_exact(width).map(|unit| {
        if unit.iter().filter(|&&byte| byte != 0).count() == 1 { unit[low] } else { 0 }
    }));
    let (hidden, mut wide) = (blank_mentions(declarations::hide(&narrow, analysis)), body.to_vec());
    for (unit, (old, new)) in wide.chunks_exact_mut(width).zip(narrow.into_iter().zip(hidden)) {
        if old != new {
            unit.fill(0);
            unit[low] = new;
        }
    }
    wide
}

/// Other detectors heed `charset=NAME` where browsers do not, as in a comment or in plain text.
fn blank_mentions(mut body: Vec<u8>) -> Vec<u8> {
    let mut from = 0;
    while let Some(found) = memchr::memchr2(b'=', b':', &body[from..]) {
        let sign = from + found;
        from = sign + 1;
        let before = body[..sign].trim_ascii_end();
        let ends_with = |key: &&[u8]| {
            before[before.len().saturating_sub(key.len())..].eq_ignore_ascii_case(key)
        };
        if !KEYS.iter().any(ends_with) {
            continue;
        }
        let start = from + body[from..].iter().take_while(|it| b" \t\"'".contains(it)).count();
        let is_in_label = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
        let length = body[start..].iter().take(LONGEST_LABEL).take_while(is_in_label).count();
        let name = &mut body[start..start + length];
        if str::from_utf8(name).ok().and_then(Charset::for_label).is_some() {
            name.fill(b' ');
        }
    }
    body
}

#[cfg(test)]
mod tests {
    use super::*;
    use warcset_charset::{Resource, Settings, analyze};

    fn stripped(body: &[u8], label: &str) -> String {
        let resource = Resource { content_type: Some(b"text/html"), ..Resource::new(body) };
        let label = Charset::for_label(label).unwrap();
        let bare = strip(body, &analyze(&resource, &Settings::default()), label);
        assert!(!bare.starts_with(b"\xEF") && !bare.starts_with(b"\xFE"));
        Vec::from_iter(label.decode(&bare).unwrap().text.split_whitespace()).join(" ")
    }

    #[test]
    fn only_what_names_an_encoding_goes() {
        let text =
            "\u{FEFF}<meta charset=gbk><!-- CharSet = 'koi8-r' -->ё coding: utf-8 coding: fun";
        let bare = "<!-- CharSet = ' ' -->ё coding: coding: fun";
        assert_eq!(stripped(text.as_bytes(), "UTF-8"), bare);
        let wide = Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
        assert_eq!(stripped(&wide, "UTF-16BE"), bare);
    }
}
