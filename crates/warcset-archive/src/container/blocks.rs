//! A WACZ's compressed index: blocks of gzip, and the `.idx` that lists them.

use crate::writer;
use memchr::memmem;
use std::io::{self, BufRead, Cursor, Read};

/// As in py-wacz and Browsertrix, a reader fetches a few hundred lines for one look-up.
const LINES: usize = 300;

/// Reads as the blocks of sorted lines.
pub(super) struct Blocks<R> {
    lines: R,
    /// The next block's first line.
    next: Vec<u8>,
    block: Cursor<Vec<u8>>,
    offset: usize,
    /// The `.idx` of the blocks so far.
    pub listing: Vec<u8>,
}

/// A line's key and time.
fn prefix(line: &[u8]) -> &[u8] {
    &line[..memmem::find(line, b" {").unwrap_or(line.trim_ascii_end().len())]
}

impl<R: BufRead> Blocks<R> {
    pub fn new(lines: R, name: &str) -> Self {
        let meta = format!("!meta 0 {{\"format\": \"cdxj-gzip-1.0\", \"filename\": \"{name}\"}}\n");
        Self { lines, next: Vec::new(), block: Cursor::default(), offset: 0, listing: meta.into() }
    }

    fn next_block(&mut self) -> io::Result<Vec<u8>> {
        let mut text = std::mem::take(&mut self.next);
        if text.is_empty() && self.lines.read_until(b'\n', &mut text)? == 0 {
            return Ok(text);
        }
        let first = prefix(&text).to_vec();
        for count in 1.. {
            // ReplayWeb.page keeps one block for a prefix.
            let is_over = self.lines.read_until(b'\n', &mut self.next)? == 0;
            if is_over || (count >= LINES && prefix(&self.next) != first) {
                break;
            }
            text.append(&mut self.next);
        }
        let block = writer::gzip(&[&text])?;
        let (offset, length, digest) = (self.offset, block.len(), writer::record_digest(&block));
        let place = format!(r#" {{"offset": {offset}, "length": {length}, "digest": "{digest}"}}"#);
        self.listing.extend([&first, place.as_bytes(), b"\n"].concat());
        self.offset += length;
        Ok(block)
    }
}

impl<R: BufRead> Read for Blocks<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.fill_buf()?.is_empty() {
            self.block = Cursor::new(self.next_block()?);
        }
        self.block.read(buffer)
    }
}
