//! What a user chooses.

use crate::access::Logins;
use std::time::Duration;

/// How a [`Storage`](crate::Storage) reaches URLs. S3's own settings are the `AWS_` variables.
#[derive(Clone, Debug)]
pub struct Options {
    /// Requests to S3 go unsigned.
    pub anonymous: bool,
    /// Without keys, the machine's metadata service may be asked for some.
    pub instance_metadata: bool,
    /// How often a request that brings nothing is tried again.
    pub retries: u32,
    /// How long a server may stay silent.
    pub timeout: Duration,
    /// Headers for the web hosts that need them.
    pub logins: Logins,
}

impl Options {
    /// Lasts about 20 s without a connection, and two to three minutes under refusals.
    pub const DEFAULT_RETRIES: u32 = 7;
    /// As object_store has it.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
}

impl Default for Options {
    fn default() -> Self {
        Self {
            anonymous: false,
            instance_metadata: false,
            retries: Self::DEFAULT_RETRIES,
            timeout: Self::DEFAULT_TIMEOUT,
            logins: Logins::default(),
        }
    }
}
