//! What a user says of URLs: which, how to reach them, and with what secrets. It makes no request.
#![cfg_attr(not(feature = "remote"), allow(dead_code, reason = "only requests use the secrets"))]

mod address;
mod logins;
mod options;
mod scope;

pub(crate) use address::Address;
pub use logins::Logins;
#[cfg(feature = "remote")]
pub(crate) use logins::copy_user;
pub use options::Options;
