//! Reads objects over HTTP and from S3, and writes files to S3.
//!
//! A [`Storage`] holds all the state: the threads, the connections, and how each host has been
//! answering. An [`Object`] is one URL, read through a storage.
//!
//! ```no_run
//! use warcset_storage::{Address, Object, Storage};
//!
//! let address = Address::parse("https://example.org/crawl.warc.gz").unwrap()?;
//! let source = Object::new(&Storage::default(), address).source()?;
//! println!("{} bytes", source.size());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod address;
mod client;
mod fault;
mod hosts;
mod logins;
mod network;
mod object;
mod options;
mod ranges;
mod refusal;
mod runtime;
mod s3;
mod scope;
mod storage;
mod streak;
mod sync;
mod transfer;
mod web;

pub use address::Address;
pub use fault::{Fault, Result};
pub use logins::Logins;
pub use object::Object;
pub use object_store::{PutMode, UpdateVersion};
pub use options::Options;
pub use s3::{Bucket, Head};
pub use storage::Storage;
pub use transfer::Version;
