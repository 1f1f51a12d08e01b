//! The storage crate as the pipeline uses it, and the process's default [`Storage`].

pub(crate) use warcset_storage::{
    Address, Bucket, Fault, Head, Object, PutMode, Result, UpdateVersion,
};
pub use warcset_storage::{Logins, Options as StorageOptions, Storage};

use std::{sync::LazyLock, time::Duration};

/// For callers that name no storage. The program itself always names one.
pub(crate) fn default_storage() -> &'static Storage {
    static DEFAULT: LazyLock<Storage> = LazyLock::new(Storage::default);
    &DEFAULT
}

/// The options of the process's default [`Storage`], which [`Location::new`] uses.
///
/// [`Location::new`]: crate::Location::new
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Access {
    /// Requests to S3 go unsigned.
    pub anonymous: bool,
    /// Without keys, the machine's or container's metadata service may be asked for some.
    pub instance_metadata: bool,
    /// How often a request that brings nothing is tried again.
    pub retries: u32,
    /// How long a server may stay silent.
    pub timeout: Duration,
}

impl Access {
    /// What holds until [`apply`](Self::apply) is called.
    pub const DEFAULT: Self = Self {
        anonymous: false,
        instance_metadata: false,
        retries: StorageOptions::DEFAULT_RETRIES,
        timeout: StorageOptions::DEFAULT_TIMEOUT,
    };

    /// Sets it for the whole process. Call it before the first URL is used.
    #[deprecated(note = "make a `Storage`, and give it to `Location::with_storage`")]
    pub fn apply(self) {
        let mut options = StorageOptions::default();
        (options.anonymous, options.instance_metadata) = (self.anonymous, self.instance_metadata);
        (options.retries, options.timeout) = (self.retries, self.timeout);
        default_storage().set_options(options);
    }
}
