//! Stands for `remote` in a build without that feature. URLs keep their names and places, so tables
//! that were made from them can be used, and every request is refused.

use crate::access::{Address, Options};
use std::{fs::File, io, sync::Arc};
use warcset_archive::Source;

fn refuse<T>() -> io::Result<T> {
    let cause = "this build cannot reach URLs; build warcset with its `remote` feature";
    Err(io::Error::new(io::ErrorKind::Unsupported, cause))
}

/// The way to reach URLs, which this build lacks.
#[derive(Clone, Debug, Default)]
pub struct Storage {}

impl Storage {
    /// The options have no effect.
    pub fn new(_: Options) -> Self {
        Self {}
    }

    pub(crate) fn upload(&self, _: &str, _: &str, _: &File, _: &str) -> io::Result<()> {
        refuse()
    }

    pub(crate) fn label(&self, _: &str, _: &str) -> io::Result<Option<String>> {
        refuse()
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Object(Address);

impl Object {
    pub fn new(_: &Storage, address: Address) -> Self {
        Self(address)
    }

    pub fn address(&self) -> &Address {
        &self.0
    }

    pub fn foresee(_: &[&Self]) {}

    pub fn expected_size(&self) -> Option<u64> {
        None
    }

    pub fn check_access(&self) -> io::Result<()> {
        refuse()
    }

    pub fn stat(&self) -> io::Result<(u64, String)> {
        refuse()
    }

    pub fn source(&self) -> io::Result<Arc<dyn Source>> {
        refuse()
    }

    pub fn download(&self) -> io::Result<File> {
        refuse()
    }

    pub fn list(&self) -> io::Result<Vec<(String, Self)>> {
        refuse()
    }
}
