//! Named fields, as WARC headers, HTTP heads and `application/warc-fields` blocks hold them.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x64};
use std::{cell::Cell, mem::take, ops::Range};

/// Fields in their written order. Names ignore case, and values are trimmed and unfolded.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    text: Vec<u8>,
    bounds: Vec<Bounds>,
    /// A bit for a hash of each name. Most fields that are asked for are absent.
    names: u64,
}

/// Larger buffers than a usual head's are not kept.
const LARGEST_KEPT: usize = 16 << 10;

thread_local! {
    /// The buffers of the last fields that the thread dropped, as each record has a new HTTP head.
    static SPARE: Cell<(Vec<u8>, Vec<Bounds>)> = const { Cell::new((Vec::new(), Vec::new())) };
}

impl Drop for Fields {
    fn drop(&mut self) {
        if self.text.capacity() <= LARGEST_KEPT {
            self.clear();
            // A thread that is ending has no use for them.
            let _ = SPARE.try_with(|it| it.set((take(&mut self.text), take(&mut self.bounds))));
        }
    }
}

/// Where a field is in the text.
#[derive(Clone, Debug)]
struct Bounds {
    /// `None` for a line that continues the field before it, until it is unfolded.
    name: Option<Range<usize>>,
    value: Range<usize>,
}

impl Fields {
    pub(crate) fn new() -> Self {
        let (text, bounds) = SPARE.try_with(Cell::take).unwrap_or_default();
        Self { text, bounds, names: 0 }
    }

    /// Reads `name: value` lines with any line ends. Other lines are passed over.
    pub fn parse(bytes: &[u8]) -> Self {
        let mut fields = Self::new();
        fields.read(bytes, |_| false);
        fields
    }

    /// The first value of the field `name`.
    // Inlined, a constant name is compared as a few words and not by a call.
    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        for field in self.may_have(name) {
            if self.is_named(field, name) {
                return Some(&self.text[field.value.clone()]);
            }
        }
        None
    }

    /// Every value of the field `name`.
    #[inline(always)]
    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a [u8]> {
        let named = self.may_have(name).iter().filter(move |field| self.is_named(field, name));
        named.map(|field| &self.text[field.value.clone()])
    }

    #[inline(always)]
    fn may_have(&self, name: &str) -> &[Bounds] {
        if self.names & bit_of(name.as_bytes()) == 0 { &[] } else { &self.bounds }
    }

    #[inline(always)]
    fn is_named(&self, field: &Bounds, name: &str) -> bool {
        field.name.as_ref().is_some_and(|written| {
            written.end - written.start == name.len() && is_word(&self.text[written.clone()], name)
        })
    }

    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.bounds.clear();
        self.names = 0;
    }

    pub(crate) fn size(&self) -> usize {
        self.text.len()
    }

    #[inline(always)]
    pub(crate) fn number(&self, name: &str) -> Option<u64> {
        let value = self.get(name)?;
        decimal(value.strip_prefix(b"+").unwrap_or(value))
    }

    pub(crate) fn push(&mut self, name: &[u8], value: &[u8]) {
        let (start, middle) = (self.text.len(), self.text.len() + name.len());
        self.names |= bit_of(name);
        self.text.extend_from_slice(name);
        self.text.extend_from_slice(value.trim_ascii());
        self.bounds.push(Bounds { name: Some(start..middle), value: middle..self.text.len() });
    }

    /// Becomes the fields before the first line that `ends` them. Gives their length, and that
    /// line. They are copied in one piece, which costs far less than a copy of each.
    pub(crate) fn read<'a>(
        &mut self,
        bytes: &'a [u8],
        ends: impl Fn(&[u8]) -> bool,
    ) -> (usize, Option<&'a [u8]>) {
        dispatch!(Level::new(), simd => self.read_with(simd, bytes, ends))
    }

    #[inline(always)]
    fn read_with<'a, S: Simd>(
        &mut self,
        simd: S,
        bytes: &'a [u8],
        ends: impl Fn(&[u8]) -> bool,
    ) -> (usize, Option<&'a [u8]>) {
        self.clear();
        let (mut at, mut last, mut is_folded) = (0, None, false);
        while at < bytes.len() {
            let (line, colon) = first_line(simd, &bytes[at..]);
            if ends(line) {
                last = Some(line);
                break;
            }
            if matches!(line[0], b' ' | b'\t') && !self.bounds.is_empty() {
                self.bounds.push(Bounds { name: None, value: trimmed(line, at) });
                is_folded = true;
            } else if let Some(colon) = colon {
                let (name, value) = (&line[..colon], &line[colon + 1..]);
                let (name, value) = (trimmed(name, at), trimmed(value, at + colon + 1));
                self.names |= bit_of(&bytes[name.clone()]);
                self.bounds.push(Bounds { name: Some(name), value });
            }
            at += line.len();
        }
        self.text.extend_from_slice(&bytes[..at]);
        if is_folded {
            self.unfold();
        }
        (at, last)
    }

    /// Moves each continuation up to the end of its field's value.
    fn unfold(&mut self) {
        let text = &mut self.text;
        self.bounds.dedup_by(|more, Bounds { value, .. }| {
            if more.name.is_none() && !more.value.is_empty() {
                if value.start < value.end {
                    text[value.end] = b' ';
                    value.end += 1;
                }
                text.copy_within(more.value.clone(), value.end);
                value.end += more.value.len();
            }
            more.name.is_none()
        });
    }
}

/// `None` unless it is all digits, and fits.
pub(crate) fn decimal(digits: &[u8]) -> Option<u64> {
    let add = |number: u64, &byte: &u8| {
        number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into())
    };
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())
}

/// With its line feed, and where its first colon is. One vector shows both for most lines.
#[inline(always)]
fn first_line<S: Simd>(simd: S, bytes: &[u8]) -> (&[u8], Option<usize>) {
    let (mut line_feeds, mut colons, mut seen) = (0, 0, 0);
    if let Some(start) = bytes.first_chunk::<64>() {
        let start = u8x64::from_slice(simd, start);
        (line_feeds, colons) =
            (start.simd_eq(b'\n').to_bitmask(), start.simd_eq(b':').to_bitmask());
        seen = 64;
    }
    let line = &bytes[..find(line_feeds, seen, b'\n', bytes).map_or(bytes.len(), |at| at + 1)];
    (line, find(colons, seen, b':', line))
}

/// Where `byte` first stands, given a bit for each place where it does among the first `seen`.
#[inline(always)]
fn find(bits: u64, seen: usize, byte: u8, bytes: &[u8]) -> Option<usize> {
    match bits {
        0 => Some(seen + memchr::memchr(byte, bytes.get(seen..)?)?),
        _ => Some(bits.trailing_zeros() as usize).filter(|&at| at < bytes.len()),
    }
}

/// By its length and its last letter, in either case.
#[inline(always)]
fn bit_of(name: &[u8]) -> u64 {
    1 << ((11 * name.len() + usize::from(name.last().map_or(0, |last| last | 0x20))) % 64)
}

/// Where `bytes`, which start at `at`, are without the white space around them.
#[inline]
fn trimmed(bytes: &[u8], at: usize) -> Range<usize> {
    let bytes = bytes.trim_ascii_end();
    at + bytes.len() - bytes.trim_ascii_start().len()..at + bytes.len()
}

/// Whether `bytes` are `word` in any case. Most are in its own, which is the quicker to test.
#[inline]
pub(crate) fn is_word(bytes: &[u8], word: &str) -> bool {
    bytes == word.as_bytes() || bytes.eq_ignore_ascii_case(word.as_bytes())
}

/// Lines with their line feeds. The last may lack one.
pub(crate) fn lines(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = memchr::memchr(b'\n', bytes).map_or(bytes.len(), |at| at + 1);
        let line;
        (line, bytes) = bytes.split_at(length);
        (length > 0).then_some(line)
    })
}

/// Whether `line` is a line feed after any number of carriage returns.
pub(crate) fn is_blank(line: &[u8]) -> bool {
    line.strip_suffix(b"\n").is_some_and(|rest| rest.iter().all(|&byte| byte == b'\r'))
}

#[inline]
pub(crate) fn starts_with_ignoring_case(bytes: &[u8], prefix: &str) -> bool {
    bytes.get(..prefix.len()).is_some_and(|start| is_word(start, prefix))
}
