//! The values of JSON and CSS.

use super::{Escapes, Visit};
use crate::bytes::search::starts_with_ignoring_case;
use memchr::{memchr, memchr2, memmem};

pub(super) fn starts_as_json(document: &str) -> bool {
    let start = document.trim_start();
    let is_opening = |c: char| c == '[' || c == '{' || c.is_ascii_whitespace();
    let first = start.trim_start_matches(is_opening);
    if first.len() == start.len() || !first.starts_with('"') {
        return false;
    }
    let after = first[string_end(first.as_bytes(), 0)..].strip_prefix('"');
    after.is_some_and(|after| after.trim_start().starts_with([':', ',', ']']))
}

/// Where the string ends whose opening quote is at `at`.
fn string_end(bytes: &[u8], at: usize) -> usize {
    let mut from = at + 1;
    while let Some(next) = bytes.get(from..).and_then(|rest| memchr2(bytes[at], b'\\', rest)) {
        if bytes[from + next] != b'\\' {
            return from + next;
        }
        from += next + 2;
    }
    bytes.len()
}

pub(super) fn walk_json(document: &str, visit: &mut Visit) {
    let (bytes, mut from) = (document.as_bytes(), 0);
    while let Some(next) = bytes.get(from..).and_then(|rest| memchr(b'"', rest)) {
        let end = string_end(bytes, from + next);
        visit(from + next + 1..end, Escapes::Json);
        from = end + 1;
    }
}

/// Comments and strings, but not the addresses in `url()` and after `@import`.
pub(super) fn walk_css(document: &str, visit: &mut Visit) {
    let (bytes, mut at, mut is_address) = (document.as_bytes(), 0, false);
    while let Some(rest) = bytes.get(at..).filter(|rest| !rest.is_empty()) {
        match rest {
            [b'/', b'*', inside @ ..] => {
                let end = at + 2 + memmem::find(inside, b"*/").unwrap_or(inside.len());
                visit(at + 2..end, Escapes::Code);
                at = end + 1;
            }
            [b'"' | b'\'', ..] => {
                let end = string_end(bytes, at);
                if !is_address {
                    visit(at + 1..end, Escapes::Code);
                }
                at = end;
            }
            [b'\\', ..] => at += 1,
            [b')' | b';' | b'}', ..] => is_address = false,
            _ => {
                let starts = ["url(", "image-set(", "@import"];
                is_address |= starts.iter().any(|start| starts_with_ignoring_case(rest, start));
            }
        }
        at += 1;
    }
}
