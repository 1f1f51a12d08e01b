//! S3. object_store finds credentials, signs and writes. Its requests go through our client, so
//! that retries, timeouts and messages are those of any other URL.

mod bucket;
mod connection;
mod container;
mod listing;
mod settings;
mod transport;

pub use bucket::{Bucket, Head};
