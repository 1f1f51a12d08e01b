//! Reads WARC, ARC and WACZ files, plain or compressed with gzip or zstd, and the lines of their
//! indexes. Writes WARC records, and rewrites index lines and WACZs.
//!
//! Damage is a value that travels with the records: after a bad member, header or length the
//! reader reports the stretch and goes on. Only a failure of the [`Source`] itself is an error.
//!
//! ```
//! use std::{ops::ControlFlow, sync::Arc};
//! use warcset_archive::{Archive, Event, Record};
//!
//! let warc = b"WARC/1.1\r\nWARC-Type: resource\r\nContent-Length: 5\r\n\r\nhello\r\n\r\n";
//! let archive = Archive::open(Arc::new(warc.to_vec()))?;
//! let payload = |record: &Record| record.content().payload.map(|bytes| bytes.to_vec());
//! let mut payloads = Vec::new();
//! archive.parts()[0].read(payload, |event| {
//!     if let Event::Record { value, .. } = event {
//!         payloads.extend(value);
//!     }
//!     ControlFlow::Continue(())
//! })?;
//! assert_eq!(payloads, [b"hello"]);
//! # Ok::<(), std::io::Error>(())
//! ```

mod bytes;
pub mod cdx;
mod compression;
mod container;
mod damage;
mod framing;
mod http;
pub mod limits;
mod reading;
mod record;
mod syntax;
pub mod writer;

pub use bytes::source::{FileSource, Source};
pub use container::{archive::Archive, repack::Package};
pub use damage::{Damage, DamageKind, Oddity};
pub use http::{edit::StoredHead, head::HttpHead};
pub use reading::{
    mapper::Mapper,
    part::{Events, Part},
    sequence::Event,
};
pub use record::{Record, RecordKind, Span, content::Content, digest::Digest};
pub use syntax::{date, fields::Fields};
