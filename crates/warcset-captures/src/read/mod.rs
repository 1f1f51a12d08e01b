//! Phase one: an archive's captures in file order, each with the decision that it gets alone.
//!
//! ```
//! use std::sync::Arc;
//! use warcset_archive::Archive;
//! use warcset_captures::{Settings, read::{Captures, Item, Keep}};
//!
//! let warc = b"WARC/1.1\r\nWARC-Type: resource\r\nContent-Length: 7\r\n\r\nle caf\xE9\r\n\r\n";
//! let archive = Archive::open(Arc::new(warc.to_vec()))?;
//! let mut texts = Vec::new();
//! for item in Captures::new(&archive, "a.warc", &Settings::default(), Keep::Texts).in_context() {
//!     if let Item::Capture(capture) = item? {
//!         texts.extend(capture.decode(false).map(String::from));
//!     }
//! }
//! assert_eq!(texts, ["le café"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batches;
mod capture;
mod captures;
mod context;
mod deciding;
mod head;
mod header;
mod neighbours;
mod plain_file;
mod reread;
mod response;
mod role;
mod row;
mod settled;
mod text_row;
mod worker;

pub use batches::{Mapped, map_in_order};
pub use capture::{Capture, CaptureView, Keep};
pub(crate) use captures::Step;
pub use captures::{Captures, Item, part_name};
pub use context::{Context, Lent, Revisit};
pub use head::Head;
pub use header::url_of;
pub(crate) use neighbours::Neighbours;
pub use plain_file::PlainFile;
pub use reread::{Reread, changed, record_at};
pub use role::Role;
pub(crate) use settled::Settled;
pub use settled::SettledRows;
pub(crate) use worker::Output;
