//! A file as Parquet reads it: by position, so that its readers do not disturb each other, and with
//! no byte given out before its checksum has matched.

use crate::checksum::{self, BLOCK, LAST_BYTES};
use bytes::Bytes;
use parquet::{
    errors::Result,
    file::reader::{ChunkReader, Length},
};
use std::{
    fs::File,
    io::{self, BufReader, Read},
    os::unix::fs::FileExt,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

/// A smaller file is read at once, as each page of each column would cost two system calls.
const SMALL_FILE: u64 = 64 << 10;
/// Parquet streams only page headers, which are shorter than this.
const HEADER_BYTES: usize = 256;

#[derive(Clone)]
enum Data {
    Small(Bytes),
    Large(Arc<File>),
}

#[derive(Clone)]
pub(crate) struct Source {
    data: Data,
    size: u64,
    /// The blocks' checksums, and which of them have matched.
    blocks: Option<Arc<(String, Vec<AtomicBool>)>>,
}

impl Source {
    pub fn open(file: File) -> io::Result<Self> {
        let size = file.metadata()?.len();
        let mut source = Self { data: Data::Large(file.into()), size, blocks: None };
        if size < SMALL_FILE {
            source.data = Data::Small(source.unchecked(0, size as usize)?);
        }
        Ok(source)
    }

    /// Checks the end of the file, which has the footer, and gives the number of blocks before it.
    /// `None` if the file has no checksums.
    pub fn check_tail(&self) -> io::Result<Option<usize>> {
        let last = self.size.min(LAST_BYTES as u64);
        let end = self.unchecked(self.size - last, last as usize)?;
        let Some(start) = checksum::tail_start(&end) else { return Ok(None) };
        // The tail is the footer, up to a block, and what Parquet had buffered.
        let footer = end[..end.len() - 4].last_chunk().map_or(0, |it| u32::from_le_bytes(*it));
        let is_plausible = |length: &u64| *length <= u64::from(footer) + 2 * BLOCK as u64;
        let length = self.size.checked_sub(start).filter(is_plausible);
        let tail = self.unchecked(start, length.ok_or_else(checksum::mismatch)? as usize)?;
        checksum::check_tail(tail.into()).map(|()| Some(start as usize / BLOCK))
    }

    pub fn with_blocks(self, count: usize, checksums: &str) -> Self {
        let matched = Vec::from_iter((0..count).map(|_| AtomicBool::new(false)));
        Self { blocks: Some(Arc::new((checksums.to_owned(), matched))), ..self }
    }

    /// Checks each block that a stretch touches, once.
    pub fn check(&self, start: u64, length: u64) -> io::Result<()> {
        let Some((checksums, matched)) = self.blocks.as_deref() else { return Ok(()) };
        let end = start.saturating_add(length).div_ceil(BLOCK as u64) as usize;
        for (number, has_matched) in
            matched.iter().enumerate().take(end).skip(start as usize / BLOCK)
        {
            if !has_matched.load(Relaxed) {
                let block = self.unchecked((number * BLOCK) as u64, BLOCK)?;
                checksum::check_block(checksums, number, &block)?;
                has_matched.store(true, Relaxed);
            }
        }
        Ok(())
    }

    fn unchecked(&self, start: u64, length: usize) -> io::Result<Bytes> {
        match &self.data {
            _ if start.saturating_add(length as u64) > self.size => {
                Err(io::Error::new(io::ErrorKind::InvalidData, "the file is cut short"))
            }
            Data::Small(bytes) => Ok(bytes.slice(start as usize..start as usize + length)),
            Data::Large(file) => {
                let mut bytes = vec![0; length];
                file.read_exact_at(&mut bytes, start).map(|()| bytes.into())
            }
        }
    }

    fn checked(&self, start: u64, length: usize) -> io::Result<Bytes> {
        self.check(start, length as u64).and_then(|()| self.unchecked(start, length))
    }
}

impl Length for Source {
    fn len(&self) -> u64 {
        self.size
    }
}

impl ChunkReader for Source {
    type T = BufReader<Cursor>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        Ok(BufReader::with_capacity(HEADER_BYTES, Cursor(self.clone(), start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        Ok(self.checked(start, length)?)
    }
}

pub(crate) struct Cursor(Source, u64);

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.1.min(self.0.size);
        let count = buffer.len().min((self.0.size - start) as usize);
        buffer[..count].copy_from_slice(&self.0.checked(start, count)?);
        self.1 += count as u64;
        Ok(count)
    }
}
