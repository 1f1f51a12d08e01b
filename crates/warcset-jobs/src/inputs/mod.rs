//! What every job that reads archives starts with: its inputs, and how each of them went.

mod gather;
mod list;
mod memory;
mod observer;
mod origin;
mod outcome;
mod read;

pub use gather::{Input, Inputs};
pub use memory::Memory;
pub use observer::Observer;
pub use origin::Origin;
pub use outcome::{Outcome, Status};
pub(crate) use {
    origin::first_holdings,
    read::{is_within, read},
};
