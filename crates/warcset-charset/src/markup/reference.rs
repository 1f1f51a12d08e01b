//! Character references in text, as the HTML Standard resolves them.

use crate::{bytes::search::until, data};
use encoding_rs::WINDOWS_1252;
use std::sync::LazyLock;

const LONGEST_NAME: usize = "CounterClockwiseContourIntegral".len();
const LONGEST_WITHOUT_SEMICOLON: usize = "eacute".len();
const BUCKETS: usize = 2048;

struct Named {
    name: &'static [u8],
    first: char,
    second: Option<char>,
    needs_semicolon: bool,
}

/// By the hash of their names.
static NAMED: LazyLock<Vec<Vec<Named>>> = LazyLock::new(|| {
    let named = |[name, first, second, semicolon]: [&'static str; 4]| Named {
        name: name.as_bytes(),
        first: data::code_point(first),
        second: (!second.is_empty()).then(|| data::code_point(second)),
        needs_semicolon: semicolon != "optional",
    };
    let mut buckets = Vec::from_iter((0..BUCKETS).map(|_| Vec::new()));
    for row in data::rows(include_str!("../../data/references.tsv")).map(named) {
        buckets[bucket(row.name)].push(row);
    }
    buckets
});

fn bucket(name: &[u8]) -> usize {
    name.iter().fold(0usize, |hash, &byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
        % BUCKETS
}

fn name_in(rest: &[u8]) -> &[u8] {
    until(&rest[..rest.len().min(LONGEST_NAME)], |byte| !byte.is_ascii_alphanumeric()).0
}

pub(crate) struct Reference {
    pub first: char,
    pub second: Option<char>,
    /// Its bytes after the ampersand.
    pub length: usize,
}

impl Reference {
    /// The reference that an ampersand starts, given what comes after it.
    pub fn after_ampersand(rest: &[u8]) -> Option<Self> {
        let single = |first, length| Some(Self { first, second: None, length });
        match rest {
            [b'n', b'b', b's', b'p', b';', ..] => single('\u{A0}', 5),
            [b'a', b'm', b'p', b';', ..] => single('&', 4),
            [b'l', b't', b';', ..] => single('<', 3),
            [b'g', b't', b';', ..] => single('>', 3),
            [b'q', b'u', b'o', b't', b';', ..] => single('"', 5),
            [b'#', b'x' | b'X', ..] => Self::numeric(rest, 2, 16),
            [b'#', ..] => Self::numeric(rest, 1, 10),
            _ => Self::named(rest),
        }
    }

    /// The same, unless it is a name without its semicolon.
    pub fn terminated(rest: &[u8]) -> Option<Self> {
        if rest.starts_with(b"#") {
            return Self::after_ampersand(rest);
        }
        let length = name_in(rest).len();
        rest.get(length).filter(|&&next| next == b';')?;
        Self::after_ampersand(rest).filter(|found| found.length > length)
    }

    fn numeric(rest: &[u8], prefix: usize, radix: u32) -> Option<Self> {
        let digits = rest[prefix..].iter().map_while(|&byte| char::from(byte).to_digit(radix));
        let (code, end) = digits.fold((0u32, prefix), |(code, end), digit| {
            (code.saturating_mul(radix).saturating_add(digit), end + 1)
        });
        let first = match code {
            0 => char::REPLACEMENT_CHARACTER,
            0x80..0xA0 => {
                WINDOWS_1252.decode_without_bom_handling(&[code as u8]).0.chars().next()?
            }
            _ => char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER),
        };
        let length = end + usize::from(rest.get(end) == Some(&b';'));
        (end > prefix).then_some(Self { first, second: None, length })
    }

    fn named(rest: &[u8]) -> Option<Self> {
        let find = |name: &[u8]| NAMED[bucket(name)].iter().find(|row| row.name == name);
        let found = |row: &Named, length| Self { first: row.first, second: row.second, length };
        let name = name_in(rest);
        if rest.get(name.len()) == Some(&b';')
            && let Some(row) = find(name)
        {
            return Some(found(row, name.len() + 1));
        }
        // The longest old name that the letters start with: `&notit;` is `¬it;`.
        (2..=name.len().min(LONGEST_WITHOUT_SEMICOLON)).rev().find_map(|length| {
            find(&name[..length]).filter(|row| !row.needs_semicolon).map(|row| found(row, length))
        })
    }
}
