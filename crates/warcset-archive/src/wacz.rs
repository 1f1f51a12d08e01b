//! WACZ: archives inside a ZIP file.

use crate::{Damage, DamageKind, Part, Source, source::Slice};
use flate2::read::DeflateDecoder;
use std::{
    io::{self, BufReader, Read, Seek, SeekFrom},
    sync::Arc,
};
use zip::{CompressionMethod, ZipArchive, result::ZipError};

pub(crate) const MAGIC: &[u8] = b"PK\x03\x04";
const SUFFIXES: [&str; 6] = [".warc", ".warc.gz", ".warc.zst", ".arc", ".arc.gz", ".arc.zst"];

/// The archives in a WACZ, wherever they are in it, and what kept any from being opened.
pub(crate) fn open(source: &Arc<dyn Source>) -> io::Result<(Vec<Part>, Vec<Damage>)> {
    let bad =
        |offset, length, message| Damage::new(DamageKind::BadContainer, offset, length, message);
    let entries = match entries(source) {
        Ok(entries) => entries,
        Err(ZipError::Io(error)) if error.kind() != io::ErrorKind::UnexpectedEof => {
            return Err(error);
        }
        Err(error) => {
            // Archives are stored in a WACZ as they are, so records can be found without its directory.
            let damage = bad(0, 0, format!("the ZIP directory cannot be read: {error}"));
            return Ok((Vec::from_iter(Part::open(source.clone(), None)?), vec![damage]));
        }
    };
    let (mut parts, mut damage) = (Vec::new(), Vec::new());
    for Entry { name, method, start, size } in entries {
        let size = size.min(source.size().saturating_sub(start));
        let stored: Arc<dyn Source> = Arc::new(Slice { source: source.clone(), start, size });
        let mut lost = |cause: &str| damage.push(bad(start, size, format!("{name} {cause}")));
        let member = if method == CompressionMethod::STORE {
            stored
        } else if method == CompressionMethod::DEFLATE {
            let (inflated, is_whole) = inflate(stored)?;
            if !is_whole {
                lost("is cut or corrupt");
            }
            inflated
        } else {
            lost("is neither stored nor deflated");
            continue;
        };
        match Part::open(member, Some(name.clone()))? {
            Some(part) => parts.push(part),
            None => lost("is not a WARC or ARC file"),
        }
    }
    Ok((parts, damage))
}

struct Entry {
    name: String,
    method: CompressionMethod,
    start: u64,
    size: u64,
}

fn entries(source: &Arc<dyn Source>) -> Result<Vec<Entry>, ZipError> {
    let mut zip = ZipArchive::new(BufReader::new(Cursor { source: source.clone(), offset: 0 }))?;
    let (mut entries, mut is_wacz) = (Vec::new(), false);
    for index in 0..zip.len() {
        let file = zip.by_index_raw(index)?;
        let name = String::from_utf8_lossy(file.name_raw()).into_owned();
        is_wacz |= name.ends_with("datapackage.json") || name.ends_with("webarchive.yaml");
        // macOS adds a `._` file of attributes for each real one.
        let is_fork = name.starts_with("__MACOSX/");
        if !is_fork && SUFFIXES.iter().any(|suffix| name.to_ascii_lowercase().ends_with(suffix)) {
            let start = file.data_start().ok_or(ZipError::FileNotFound)?;
            entries.push(Entry {
                name,
                method: file.compression(),
                start,
                size: file.compressed_size(),
            });
        }
    }
    if entries.is_empty() && !is_wacz {
        let cause = "a ZIP file, but not a WACZ";
        return Err(io::Error::new(io::ErrorKind::InvalidData, cause).into());
    }
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

/// A deflated member cannot be read at an offset, so it goes to an unnamed temporary file.
fn inflate(stored: Arc<dyn Source>) -> io::Result<(Arc<dyn Source>, bool)> {
    let mut file = tempfile::tempfile()?;
    let mut decoder = DeflateDecoder::new(Cursor { source: stored, offset: 0 });
    let is_whole = match io::copy(&mut decoder, &mut file) {
        Ok(_) => true,
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::InvalidInput | io::ErrorKind::UnexpectedEof
            ) =>
        {
            false
        }
        Err(error) => return Err(error),
    };
    Ok((Arc::new(crate::FileSource::new(file)?), is_whole))
}

struct Cursor {
    source: Arc<dyn Source>,
    offset: u64,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.size().saturating_sub(self.offset).min(buffer.len() as u64);
        if count > 0 {
            self.source.read_exact_at(&mut buffer[..count as usize], self.offset)?;
        }
        self.offset += count;
        Ok(count as usize)
    }
}

impl Seek for Cursor {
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
