//! Builds archives, and reads them into plain values.

use flate2::{Compression, write::GzEncoder};
use std::{
    io::{self, Cursor, Write},
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};
use warcset_archive::{
    Archive, Damage, DamageKind, Event, Oddity, Part, Record, RecordKind, Source,
};

/// A record with these header lines, each ended by CRLF.
pub fn record(fields: &str, block: impl AsRef<[u8]>) -> Vec<u8> {
    with_length(fields, block.as_ref().len(), block)
}

pub fn with_length(fields: &str, length: impl ToString, block: impl AsRef<[u8]>) -> Vec<u8> {
    let head = format!("WARC/1.0\r\n{fields}Content-Length: {}\r\n\r\n", length.to_string());
    [head.as_bytes(), block.as_ref(), b"\r\n\r\n"].concat()
}

pub const RESOURCE: &str = "WARC-Type: resource\r\n";
pub const RESPONSE: &str = "WARC-Type: response\r\nWARC-Target-URI: http://a.example/\r\n";

pub fn resource(block: impl AsRef<[u8]>) -> Vec<u8> {
    record(RESOURCE, block)
}

/// A response with these HTTP lines, each ended by CRLF.
pub fn response(fields: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    record(RESPONSE, [b"HTTP/1.1 200 OK\r\n", fields.as_bytes(), b"\r\n", body.as_ref()].concat())
}

/// Makes a record into a piece of a file.
pub type Pack = fn(Vec<u8>) -> Vec<u8>;

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    gzip_at(1, bytes)
}

pub fn gzip_at(level: u32, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(level));
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn zstd(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// Streamed, so that each member has a data descriptor.
pub fn zip(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new_stream(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner().into_inner()
}

/// Counts what is fetched, and fails from an offset on.
pub struct Metered(Vec<u8>, AtomicUsize, u64);

impl Metered {
    pub fn new(file: Vec<u8>, fails_from: u64) -> Self {
        Self(file, AtomicUsize::new(0), fails_from)
    }

    pub fn fetched(&self) -> usize {
        self.1.load(Ordering::Relaxed)
    }
}

impl Source for Metered {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        self.1.fetch_add(buffer.len(), Ordering::Relaxed);
        if offset >= self.2 {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.0.read_exact_at(buffer, offset)
    }
}

pub fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

/// Bytes that do not compress.
pub fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut state = seed;
    let next = |_| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 56) as u8
    };
    (0..length).map(next).collect()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Seen {
    pub kind: RecordKind,
    pub url: Vec<u8>,
    pub span: Option<(u64, u64)>,
    pub timestamp: Option<i64>,
    pub status: Option<u16>,
    pub block: Vec<u8>,
    pub payload: Option<Vec<u8>>,
    pub payload_length: u64,
    pub oddities: Vec<Oddity>,
}

pub fn see(record: &Record) -> Seen {
    let content = record.content();
    Seen {
        kind: record.kind(),
        url: record.url().unwrap_or_default().to_vec(),
        span: record.span().map(|span| (span.offset, span.length)),
        timestamp: record.timestamp(),
        status: content.http.and_then(|head| head.status),
        block: record.block().to_vec(),
        payload: content.payload.map(Vec::from),
        payload_length: content.payload_length,
        oddities: content.oddities,
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Contents {
    pub records: Vec<Seen>,
    pub damage: Vec<Damage>,
}

impl Contents {
    pub fn of(part: &Part, threads: usize) -> Self {
        let mut contents = Self::default();
        let sink = |event| {
            match event {
                Event::Record { value, .. } => contents.records.push(value),
                Event::Damage(damage) => contents.damage.push(damage),
                _ => {}
            }
            ControlFlow::Continue(())
        };
        pool(threads).install(|| part.read(see, sink)).unwrap();
        contents
    }

    pub fn payloads(&self) -> Vec<String> {
        let payloads = self.records.iter().filter_map(|record| record.payload.as_ref());
        payloads.map(|payload| String::from_utf8_lossy(payload).into()).collect()
    }

    pub fn kinds(&self) -> Vec<DamageKind> {
        self.damage.iter().map(|damage| damage.kind).collect()
    }
}

pub fn open(file: impl AsRef<[u8]>) -> Archive {
    Archive::open(Arc::new(file.as_ref().to_vec())).unwrap()
}

/// Reads on one thread and on three, which must agree.
#[track_caller]
pub fn read_archive(archive: &Archive) -> Contents {
    let contents = Contents::of(&archive.parts()[0], 1);
    assert!(contents == Contents::of(&archive.parts()[0], 3), "the threads disagree");
    contents
}

#[track_caller]
pub fn read(file: impl AsRef<[u8]>) -> Contents {
    read_archive(&open(file))
}

/// Reads a file that must have no damage.
#[track_caller]
pub fn sound(file: impl AsRef<[u8]>) -> Contents {
    let contents = read(file);
    assert_eq!(contents.damage, []);
    contents
}

/// The only record of a sound file.
#[track_caller]
pub fn only(file: impl AsRef<[u8]>) -> Seen {
    let [record] = sound(file).records.try_into().unwrap();
    record
}

/// The first record, as the reader gives it.
pub fn first(file: impl AsRef<[u8]>) -> Record<'static> {
    let mut found = None;
    let sink = |event| {
        if let Event::Record { value, .. } = event {
            found.get_or_insert(value);
        }
        ControlFlow::Continue(())
    };
    open(file).parts()[0].read_from(0, |record| record.to_static(), sink).unwrap();
    found.unwrap()
}
