//! Reads objects over HTTP and from S3, and writes files to S3.
//!
//! A [`Storage`] holds all the state: the threads, the connections, and how each host has been
//! answering. An [`Object`] is one URL, read through a storage.

mod client;
mod fault;
mod hosts;
mod network;
mod object;
mod ranges;
mod refusal;
mod runtime;
mod s3;
mod storage;
mod streak;
mod sync;
mod transfer;
mod web;

pub(crate) use fault::{Fault, Result};
pub(crate) use object::Object;
pub(crate) use object_store::{PutMode, UpdateVersion};
pub(crate) use s3::{Bucket, Head};
pub use storage::Storage;
