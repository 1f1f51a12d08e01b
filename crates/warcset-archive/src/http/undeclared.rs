//! Wrappers that no HTTP field declares: chunks and compression, in any order.
//!
//! Crawlers and proxies drop fields, and scripts compress what their server compresses again.
//! Without a field to go by, only the bytes can show a wrapper, so the tests here are strict.

use super::{
    chunked,
    content_coding::{self, Decoded},
};
use crate::{compression::decoder::Compression, damage::Oddity, limits};

/// How much a script may print before its gzip data: room for a few dozen PHP warnings.
const LONGEST_PREFIX: usize = 16 << 10;
/// How much is decompressed to tell text from a binary file: as much as a browser sniffs.
const SAMPLE: usize = 512;
const COMPRESSED_TYPES: [&str; 8] =
    ["gzip", "gunzip", "zstd", "zlib", "compress", "tar", "gtar", "tgz"];
const COMPRESSED_SUFFIXES: [&str; 7] = [".gz", ".gzip", ".tgz", ".svgz", ".zst", ".tzst", ".zz"];

/// A body as its fields leave it.
pub(crate) struct Served<'a> {
    pub url: &'a [u8],
    pub content_type: &'a [u8],
    pub disposition: &'a [u8],
    pub body: &'a [u8],
    /// The declared codings that the body was not in, outermost first.
    pub unmet: &'a [&'a [u8]],
    /// How many codings have been undone.
    pub codings: usize,
}

impl Served<'_> {
    /// What the body's further wrappers hold, if it has any.
    pub fn unwrapped(mut self, limit: usize, oddities: &mut Vec<Oddity>) -> Option<Vec<u8>> {
        let (mut unwrapped, had_unmet) = (None::<Vec<u8>>, !self.unmet.is_empty());
        for _ in self.codings..limits::CONTENT_CODINGS {
            let body = unwrapped.as_deref().unwrap_or(self.body);
            let Some((data, notes)) = self.unwrap_once(body, unwrapped.is_some(), limit) else {
                break;
            };
            notes.into_iter().flatten().for_each(|oddity| oddity.add_to(oddities));
            unwrapped = Some(data);
        }
        if had_unmet && self.unmet.is_empty() {
            oddities.retain(|&oddity| oddity != Oddity::NotContentCoded);
        }
        unwrapped
    }

    fn unwrap_once(&mut self, body: &[u8], is_inner: bool, limit: usize) -> Option<Unwrapped> {
        if let Some((joined, is_whole)) = chunked::decode_undeclared(body) {
            let broken = (!is_whole).then_some(Oddity::ChunksBroken);
            return Some((joined, [Some(Oddity::UndeclaredChunks), broken]));
        }
        // A declared coding may have lain under a wrapper that is now gone.
        if let [name, rest @ ..] = self.unmet
            && let Some(found) = is_inner
                .then(|| decoded(name, body, limit, None))
                .flatten()
                .or_else(|| after_prefix(name, body, limit))
        {
            self.unmet = rest;
            return Some(found);
        }
        let name = content_coding::by_signature(body)?;
        if self.is_compressed_download() || !holds_text(name, body) {
            return None;
        }
        let found = decoded(name, body, limit, Some(Oddity::UndeclaredContentCoding))?;
        // Text can start with zlib's two bytes, so its checksum must hold too.
        if name == b"deflate" && found.1[1].is_some() {
            return None;
        }
        self.unmet = self.unmet.get(1..).unwrap_or_default();
        Some(found)
    }

    /// Whether the compression is the file's own, by its type or its name.
    fn is_compressed_download(&self) -> bool {
        let lower = |bytes: &[u8]| String::from_utf8_lossy(bytes).to_ascii_lowercase();
        let [url, content_type, disposition] =
            [self.url, self.content_type, self.disposition].map(lower);
        let essence = content_type.split(';').next().unwrap_or_default();
        let is_compressed = |word: &str| COMPRESSED_TYPES.iter().any(|name| word.starts_with(name));
        // The name may end the path, a query's value, or a parameter of either field.
        let mut names = [&url, &disposition, &content_type]
            .into_iter()
            .flat_map(|text| text.split(['?', '&', '#', ';', '"', '\'']));
        essence.split(['/', '-', '+', '.']).any(is_compressed)
            || names
                .any(|name| COMPRESSED_SUFFIXES.iter().any(|end| name.trim_end().ends_with(end)))
    }
}

/// What one wrapper held, what kind it was, and whether it was broken.
type Unwrapped = (Vec<u8>, [Option<Oddity>; 2]);

fn decoded(name: &[u8], body: &[u8], limit: usize, note: Option<Oddity>) -> Option<Unwrapped> {
    match content_coding::decode(name, body, limit) {
        Decoded::Whole(data) => Some((data, [note, None])),
        Decoded::Partial(data) => Some((data, [note, Some(Oddity::ContentCodingBroken)])),
        Decoded::NotCoded | Decoded::Unsupported => None,
    }
}

/// Text that a script printed before it turned compression on, and then the data.
fn after_prefix(name: &[u8], body: &[u8], limit: usize) -> Option<Unwrapped> {
    if !name.eq_ignore_ascii_case(b"gzip") && !name.eq_ignore_ascii_case(b"x-gzip") {
        return None;
    }
    let start = &body[..body.len().min(LONGEST_PREFIX)];
    let (prefix, coded) = body.split_at(memchr::memmem::find(start, Compression::Gzip.magic())?);
    // A binary file, such as a tar, may hold a gzip file of its own.
    if prefix.is_empty() || prefix.contains(&0) {
        return None;
    }
    let (mut data, notes) = decoded(name, coded, limit, Some(Oddity::TextBeforeContentCoding))?;
    data.splice(..0, prefix.iter().copied());
    Some((data, notes))
}

/// Whether compressed data starts as text does, or as a further wrapper. Any other is left alone.
fn holds_text(name: &[u8], body: &[u8]) -> bool {
    let Some((start, _)) = decoded(name, body, SAMPLE, None) else { return false };
    let is_control = |byte: &u8| matches!(byte, 0..=8 | 0x0B | 0x10..=0x1A | 0x1C..=0x1F);
    let is_utf16 = matches!(
        *start,
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [b'<', 0, _, 0, ..] | [0, b'<', 0, _, ..]
    );
    let first_chunk = chunked::size_line(&start).map(|(_, data)| data);
    // One control byte in a hundred is a stray; in binary data it is one in ten.
    start.iter().filter(|byte| is_control(byte)).count() <= start.len() / 100
        || is_utf16
        || content_coding::by_signature(first_chunk.unwrap_or(&start)).is_some()
}
