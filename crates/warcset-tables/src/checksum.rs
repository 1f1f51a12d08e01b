//! Checksums of every byte of a file, kept in two of its footer's keys, which other readers pass over.
//!
//! One has the XXH3-64 of each block, so that a reader checks only the blocks that it needs. The
//! other has where the blocks end and the hash of the rest, with that hash's own digits as zeros.
//! It is found without parsing, as a damaged footer must not be parsed.

use parquet::file::metadata::KeyValue;
use std::io::{self, Write};
use twox_hash::XxHash3_64;

pub(crate) const BLOCK: usize = 256 << 10;
pub(crate) const BLOCKS_KEY: &str = "block_checksums";
const TAIL_KEY: &str = "tail_checksum";
const MARK: &str = "warcset-xxh3:";
const DIGITS: usize = 16;
/// Only the writer's name and a few bytes for each column follow the footer's last key.
pub(crate) const LAST_BYTES: usize = 4 << 10;

pub(crate) fn mismatch() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "a checksum does not match")
}

fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", XxHash3_64::oneshot(bytes))
}

/// Where the digits of the tail's start are. Those of its hash follow.
fn find_mark(end: &[u8]) -> Option<usize> {
    let back =
        end.windows(MARK.len()).rev().take(LAST_BYTES).position(|it| it == MARK.as_bytes())?;
    (back >= 2 * DIGITS).then(|| end.len() - back)
}

/// Where a file's tail starts, from its last bytes. `None` if it has no checksums.
pub(crate) fn tail_start(end: &[u8]) -> Option<u64> {
    let at = find_mark(end)?;
    u64::from_str_radix(str::from_utf8(&end[at..at + DIGITS]).ok()?, 16).ok()
}

pub(crate) fn check_tail(mut tail: Vec<u8>) -> io::Result<()> {
    let at = find_mark(&tail).ok_or_else(mismatch)? + DIGITS;
    let stated = Vec::from_iter(tail.splice(at..at + DIGITS, [b'0'; DIGITS]));
    if stated == hash(&tail).as_bytes() { Ok(()) } else { Err(mismatch()) }
}

/// `all` is the value of [`BLOCKS_KEY`].
pub(crate) fn check_block(all: &str, number: usize, block: &[u8]) -> io::Result<()> {
    let stated = all.get(number * DIGITS..(number + 1) * DIGITS);
    if stated == Some(&hash(block)) { Ok(()) } else { Err(mismatch()) }
}

/// An output that notes the checksums of what passes, and can be taken back. Parquet's own
/// `into_inner` turns a full disk into a string.
pub(crate) struct Checksummed<W> {
    output: Option<W>,
    /// The open block or, once the blocks have ended, the tail.
    held: Vec<u8>,
    hashes: String,
    is_in_tail: bool,
}

impl<W: Write> Checksummed<W> {
    pub fn new(output: W) -> Self {
        Self { output: Some(output), held: Vec::new(), hashes: String::new(), is_in_tail: false }
    }

    /// Gives the pairs that must end the footer's keys.
    pub fn end_blocks(&mut self) -> [KeyValue; 2] {
        self.is_in_tail = true;
        let start = self.hashes.len() / DIGITS * BLOCK;
        [
            KeyValue::new(BLOCKS_KEY.into(), std::mem::take(&mut self.hashes)),
            KeyValue::new(TAIL_KEY.into(), format!("{MARK}{start:016x}{:016x}", 0)),
        ]
    }

    /// Writes the tail, once the footer is in it.
    pub fn finish(&mut self) -> io::Result<W> {
        let mut output = self.output.take().ok_or(io::ErrorKind::NotConnected)?;
        let (at, hash) = (find_mark(&self.held).ok_or_else(mismatch)? + DIGITS, hash(&self.held));
        self.held[at..at + DIGITS].copy_from_slice(hash.as_bytes());
        output.write_all(&self.held)?;
        output.flush().map(|()| output)
    }
}

impl<W: Write> Write for Checksummed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_in_tail && self.held.len() == BLOCK {
            self.output.as_mut().ok_or(io::ErrorKind::NotConnected)?.write_all(&self.held)?;
            self.hashes += &hash(&self.held);
            self.held.clear();
        }
        let room = if self.is_in_tail { usize::MAX } else { BLOCK - self.held.len() };
        let taken = &bytes[..bytes.len().min(room)];
        self.held.extend_from_slice(taken);
        Ok(taken.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
