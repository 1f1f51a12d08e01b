//! The members of a ZIP file, as sources. A failure to read is an error; damage is a value.

use super::zip_twins::{self, Directory, Twin};
use crate::{
    bytes::source::{FileSource, Slice, Source, Window},
    limits,
};
use flate2::{Decompress, FlushDecompress, Status};
use std::{
    collections::HashSet,
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom, Write},
    os::unix::fs::FileExt,
    sync::Arc,
};
use zip::{CompressionMethod, ZipArchive, result::ZipError};

pub(crate) const MAGIC: &[u8] = b"PK\x03\x04";
/// Compression methods.
const STORED: u16 = 0;
const DEFLATED: u16 = 8;
/// What is inflated between two writes: enough for a system call to cost little beside it.
const STEP: usize = 64 << 10;

/// What is wrong with a member, worded to follow its name.
pub(crate) type Fault = &'static str;

#[derive(Clone, Copy)]
pub(crate) enum Storage {
    Stored,
    Deflated,
    Unreadable(Fault),
}

impl Storage {
    fn of(is_stored: bool, is_deflated: bool) -> Self {
        match (is_stored, is_deflated) {
            (true, _) => Self::Stored,
            (_, true) => Self::Deflated,
            _ => Self::Unreadable("is neither stored nor deflated"),
        }
    }
}

pub(crate) struct Entry {
    pub name: String,
    pub storage: Storage,
    pub start: u64,
    pub size: u64,
    pub crc: u32,
}

impl Entry {
    /// Its bytes as the ZIP file holds them.
    pub fn bytes(&self, zip: &Arc<dyn Source>) -> Arc<dyn Source> {
        Arc::new(Slice { source: zip.clone(), start: self.start, size: self.size })
    }
}

/// The members by name, or why the directory is unusable. Of those with one name, the latest is first.
pub(crate) fn entries(source: &Arc<dyn Source>) -> io::Result<Result<Vec<Entry>, ZipError>> {
    let mut cursor = Cursor { source: &**source, offset: 0, failure: None };
    let listed = list(BufReader::new(&mut cursor));
    let (mut entries, directory) = match (cursor.failure, listed) {
        (Some(failure), _) => return Err(failure),
        (None, Err(damage)) => return Ok(Err(damage)),
        (None, Ok(listed)) => listed,
    };
    entries.extend(zip_twins::find(source, &directory)?.into_iter().map(|twin| {
        let Twin { name, method, start, size, crc } = twin;
        Entry { name, storage: Storage::of(method == STORED, method == DEFLATED), start, size, crc }
    }));
    // Members that share their bytes would let a small file ask for any amount of work.
    entries.sort_by_key(|entry| entry.start);
    let mut next = source.size();
    for entry in entries.iter_mut().rev() {
        entry.start = entry.start.min(next);
        entry.size = entry.size.min(next - entry.start);
        next = entry.start;
    }
    entries.reverse();
    // One that was appended again as it was counts once.
    let mut seen = HashSet::new();
    entries.retain(|entry| seen.insert((entry.name.clone(), entry.size, entry.crc)));
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Ok(entries))
}

fn list(file: impl Read + Seek) -> Result<(Vec<Entry>, Directory), ZipError> {
    let mut zip = ZipArchive::new(file)?;
    let (mut entries, mut listed) = (Vec::new(), HashSet::new());
    for index in 0..zip.len() {
        let file = zip.by_index_raw(index)?;
        let method = file.compression();
        listed.insert(file.central_header_start());
        entries.push(Entry {
            name: String::from_utf8_lossy(file.name_raw()).into_owned(),
            storage: Storage::of(
                method == CompressionMethod::STORE,
                method == CompressionMethod::DEFLATE,
            ),
            start: file.data_start().ok_or(ZipError::FileNotFound)?,
            size: file.compressed_size(),
            crc: file.crc32(),
        });
    }
    Ok((entries, Directory { start: zip.central_directory_start(), prefix: zip.offset(), listed }))
}

/// The whole of a small member. One of more than `limit` bytes is given as empty.
pub(crate) fn read(
    zip: &Arc<dyn Source>,
    entry: &Entry,
    limit: usize,
) -> io::Result<Result<Vec<u8>, Fault>> {
    let mut bytes = Vec::new();
    let fault = match entry.storage {
        Storage::Stored if entry.size > limit as u64 => None,
        Storage::Stored => {
            bytes.extend_from_slice(Window::new(entry.bytes(zip)).exactly(0, entry.size as usize)?);
            (crc32fast::hash(&bytes) != entry.crc).then_some("fails its CRC")
        }
        Storage::Deflated => inflate(zip, entry, limit as u64, |data| bytes.write_all(data))?,
        Storage::Unreadable(_) => None,
    };
    Ok(match fault {
        _ if bytes.len() > limit => Ok(Vec::new()),
        Some(fault) => Err(fault),
        None => Ok(bytes),
    })
}

/// Writes what a deflated member holds, until that passes `limit`.
fn inflate(
    zip: &Arc<dyn Source>,
    entry: &Entry,
    limit: u64,
    mut write: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<Option<Fault>> {
    let (mut window, mut inflater) = (Window::new(entry.bytes(zip)), Decompress::new(false));
    let (mut data, mut sum) = (Vec::with_capacity(STEP), crc32fast::Hasher::new());
    while inflater.total_out() <= limit {
        let offset = inflater.total_in();
        data.clear();
        let status =
            inflater.decompress_vec(window.at_least(offset, 1)?, &mut data, FlushDecompress::None);
        write(&data)?;
        sum.update(&data);
        match status {
            Ok(Status::StreamEnd) => {
                return Ok((sum.finalize() != entry.crc).then_some("fails its CRC"));
            }
            Ok(_) if inflater.total_in() > offset || !data.is_empty() => {}
            _ => return Ok(Some("is cut or corrupt")),
        }
    }
    Ok(Some("unpacks to more than the limit"))
}

/// A deflated member cannot be read at an offset. All go to one unnamed temporary file.
pub(crate) struct Unpacker {
    file: Option<Arc<File>>,
    size: u64,
    limit: u64,
}

impl Unpacker {
    pub fn new(zip_size: u64) -> Self {
        Self { file: None, size: 0, limit: zip_size.saturating_mul(limits::DEFLATE_RATIO as u64) }
    }

    /// What could be unpacked, and what is wrong with the member.
    pub fn unpack(
        &mut self,
        zip: &Arc<dyn Source>,
        entry: &Entry,
    ) -> io::Result<(Arc<dyn Source>, Option<Fault>)> {
        // Of no kind that could be taken for a fault of the archive, or for its absence.
        let failed = |error: io::Error| {
            let folder = tempfile::env::temp_dir();
            io::Error::other(format!(
                "cannot unpack {} in {}: {error}",
                entry.name,
                folder.display()
            ))
        };
        let file = match &self.file {
            Some(file) => file.clone(),
            None => self.file.insert(Arc::new(tempfile::tempfile().map_err(failed)?)).clone(),
        };
        let start = self.size;
        let fault = inflate(zip, entry, self.limit.saturating_sub(start), |data| {
            file.write_all_at(data, self.size).map_err(failed)?;
            self.size += data.len() as u64;
            Ok(())
        })?;
        let source = Arc::new(FileSource::shared(file, self.size));
        Ok((Arc::new(Slice { source, start, size: self.size - start }), fault))
    }
}

struct Cursor<'a> {
    source: &'a dyn Source,
    offset: u64,
    /// Kept apart, as the ZIP reader also reports damage as I/O errors.
    failure: Option<io::Error>,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.size().saturating_sub(self.offset).min(buffer.len() as u64);
        if self.failure.is_none() && count > 0 {
            self.failure =
                self.source.read_exact_at(&mut buffer[..count as usize], self.offset).err();
        }
        if self.failure.is_some() {
            return Err(io::ErrorKind::Other.into());
        }
        self.offset += count;
        Ok(count as usize)
    }
}

impl Seek for Cursor<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(delta) => self.source.size().checked_add_signed(delta),
            SeekFrom::Current(delta) => self.offset.checked_add_signed(delta),
        };
        self.offset = offset.ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(self.offset)
    }
}
