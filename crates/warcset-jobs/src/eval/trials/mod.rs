//! Makes each capture's cases, and puts them to the detectors.

mod bare;
mod case;
pub(super) mod judge;
pub(super) mod trial;
