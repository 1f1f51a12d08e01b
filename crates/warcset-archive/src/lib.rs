//! Reads WARC, ARC and WACZ files, plain or compressed with gzip or zstd.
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

mod arc;
mod archive;
mod boundary;
mod buffer;
mod checksum;
mod chunked;
mod content;
mod content_coding;
mod damage;
mod date;
mod decoder;
mod digest;
mod extent;
mod fields;
mod framer;
mod gzip;
mod header;
mod http;
mod layout;
mod libdeflate;
pub mod limits;
mod members;
mod overruns;
mod part;
mod ranges;
mod read_ahead;
mod recognise;
mod record;
mod search;
mod sequence;
mod source;
mod stream;
mod tasks;
mod undeclared;
mod wacz;
mod zip_file;

pub use archive::Archive;
pub use content::Content;
pub use damage::{Damage, DamageKind, Oddity};
pub use fields::Fields;
pub use http::HttpHead;
pub use part::{Events, Part};
pub use record::{Record, RecordKind, Span};
pub use sequence::Event;
pub use source::{FileSource, Source};
