//! The inside of a tag.

use crate::bytes::search::{starts_with_ignoring_case, until};
use memchr::memchr;

/// The first value of the attribute `name` in the rest of a tag.
pub(crate) fn attribute<'a>(attributes: &'a [u8], name: &str) -> Option<&'a [u8]> {
    Attributes(attributes)
        .find(|found| found.0.eq_ignore_ascii_case(name.as_bytes()))
        .map(|found| found.1)
}

/// Names and values. Afterwards the rest starts with `>`, or is empty if the tag never ends.
pub(super) struct Attributes<'a>(pub &'a [u8]);

impl<'a> Iterator for Attributes<'a> {
    type Item = (&'a [u8], &'a [u8]);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let rest = until(self.0, |byte| !byte.is_ascii_whitespace() && byte != b'/').1;
        self.0 = rest;
        if *rest.first()? == b'>' {
            return None;
        }
        let (name, rest) = rest.split_at(
            1 + until(&rest[1..], |byte| byte <= b'>' && (ends_name(byte) || byte == b'=')).0.len(),
        );
        let value;
        (value, self.0) =
            match rest.trim_ascii_start().strip_prefix(b"=").map(<[u8]>::trim_ascii_start) {
                None => (&[][..], rest),
                Some([quote @ (b'"' | b'\''), rest @ ..]) => memchr(*quote, rest)
                    .map_or((&[][..], &[][..]), |end| (&rest[..end], &rest[end + 1..])),
                Some(rest) => until(rest, |byte| byte.is_ascii_whitespace() || byte == b'>'),
            };
        Some((name, value))
    }
}

#[inline]
pub(super) fn ends_name(byte: u8) -> bool {
    // One test passes the letters.
    byte <= b'>' && (byte.is_ascii_whitespace() || byte == b'/' || byte == b'>')
}

/// Whether `bytes` start with exactly this element name.
pub(crate) fn names(bytes: &[u8], name: &str) -> bool {
    starts_with_ignoring_case(bytes, name)
        && bytes.get(name.len()).is_some_and(|&byte| ends_name(byte))
}
