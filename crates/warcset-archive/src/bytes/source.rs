//! Where an archive's bytes come from.

use super::buffer;
use std::{fs::File, io, mem, os::unix::fs::FileExt, path::Path, sync::Arc};

/// Bytes of a known size that several threads can read at once.
pub trait Source: Send + Sync {
    /// The number of bytes.
    fn size(&self) -> u64;
    /// Fills `buffer` from `offset`. Callers never ask for bytes past [`size`](Self::size).
    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()>;
}

/// A local file, with the size that it had when it was opened.
#[derive(Debug)]
pub struct FileSource {
    file: Arc<File>,
    size: u64,
}

impl FileSource {
    /// Opens a regular file.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        // Asked first, because opening a pipe would wait for its writer.
        if !path.as_ref().metadata()?.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let file = File::open(path)?;
        Ok(Self { size: file.metadata()?.len(), file: Arc::new(file) })
    }

    pub(crate) fn shared(file: Arc<File>, size: u64) -> Self {
        Self { file, size }
    }
}

impl Source for FileSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        self.file.read_exact_at(buffer, offset)
    }
}

impl Source for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        io::Read::read_exact(&mut self.get(offset as usize..).unwrap_or_default(), buffer)
    }
}

/// A stretch of another source.
pub(crate) struct Slice {
    pub source: Arc<dyn Source>,
    pub start: u64,
    pub size: u64,
}

impl Source for Slice {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        self.source.read_exact_at(buffer, self.start + offset)
    }
}

/// Appends up to `count` bytes from `offset`, and says how many there were.
pub(crate) fn append(
    source: &dyn Source,
    offset: u64,
    count: usize,
    buffer: &mut Vec<u8>,
) -> io::Result<usize> {
    let count = source.size().saturating_sub(offset).min(count as u64) as usize;
    let filled = buffer.len();
    if count > 0 {
        buffer.resize(filled + count, 0);
        source.read_exact_at(&mut buffer[filled..], offset)?;
    }
    Ok(count)
}

/// Read sizes that start small, as one record may be all that is wanted of a remote file. They
/// end where a system call costs little beside its copying, and the bytes still fit a core's cache.
#[derive(Default)]
pub(crate) struct Refill(usize);

impl Refill {
    pub fn next(&mut self) -> usize {
        self.0 = (2 * self.0).clamp(32 << 10, 256 << 10);
        self.0
    }
}

/// A buffered view that mostly moves forward over a source.
pub(crate) struct Window {
    source: Arc<dyn Source>,
    size: u64,
    start: u64,
    /// Only the first `held` bytes count. The rest is kept, so as not to be zeroed again.
    buffer: Vec<u8>,
    held: usize,
    refill: Refill,
}

impl Drop for Window {
    fn drop(&mut self) {
        let used = self.buffer.len();
        buffer::keep(&buffer::STORED, mem::take(&mut self.buffer), used);
    }
}

impl Window {
    pub fn new(source: Arc<dyn Source>) -> Self {
        let (size, buffer) = (source.size(), buffer::take(&buffer::STORED));
        Self { source, size, start: 0, buffer, held: 0, refill: Refill::default() }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// The bytes from `offset` on: at least `count` of them, unless the source ends first.
    pub fn at_least(&mut self, offset: u64, count: usize) -> io::Result<&[u8]> {
        let end = self.start + self.held as u64;
        if !(self.start..=end).contains(&offset) {
            (self.start, self.held, self.refill) = (offset, 0, Refill::default());
        } else if end >= self.size.min(offset + count as u64) {
            return Ok(&self.buffer[(offset - self.start) as usize..self.held]);
        }
        let used = (offset - self.start) as usize;
        self.buffer.copy_within(used..self.held, 0);
        (self.start, self.held) = (offset, self.held - used);
        // Reading more than is asked for keeps refills rare, whatever the request's size.
        let more = (count + count / 2).saturating_sub(self.held).max(self.refill.next());
        let from = offset + self.held as u64;
        let goal = self.held + self.size.saturating_sub(from).min(more as u64) as usize;
        if goal > self.held {
            self.buffer.resize(self.buffer.len().max(goal), 0);
            self.source.read_exact_at(&mut self.buffer[self.held..goal], from)?;
            self.held = goal;
        }
        Ok(&self.buffer[..self.held])
    }

    /// Exactly `count` bytes from `offset`, unless the source ends first.
    pub fn exactly(&mut self, offset: u64, count: usize) -> io::Result<&[u8]> {
        self.at_least(offset, count).map(|bytes| &bytes[..count.min(bytes.len())])
    }
}
