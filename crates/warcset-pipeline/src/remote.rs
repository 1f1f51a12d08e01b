//! The storage crate as the pipeline uses it.

pub(crate) use warcset_storage::{
    Address, Bucket, Fault, Head, Object, PutMode, Result, UpdateVersion,
};
pub use warcset_storage::{Logins, Options as StorageOptions, Storage};
