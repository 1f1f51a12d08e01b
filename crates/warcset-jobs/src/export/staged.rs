//! A file of an export on its way to a disk or to S3.

use super::label::{self, Label};
use crate::inputs::Input;
use std::{
    fs::File,
    io::{self, BufWriter, Write},
};
use warcset_store::{
    Error, Location, Output, Result,
    file::{AtomicFile, Guard, is_table_name},
};

/// Dropping it leaves what was there.
pub(super) enum Staged {
    Local(AtomicFile),
    Remote(BufWriter<File>),
}

impl Staged {
    pub fn create(file: &Location, guard: &Guard, inputs: &[Input]) -> Result<Self> {
        if let Some(path) = file.path() {
            return AtomicFile::create(path, guard).map(Self::Local);
        }
        check_object(file, inputs)?;
        let staged = tempfile::tempfile().map_err(Error::output(std::env::temp_dir().display()))?;
        Ok(Self::Remote(BufWriter::new(staged)))
    }

    /// Puts it at the location that it was created for. A label lets a later run skip it.
    pub fn commit(self, file: &Location, label: Option<&Label>) -> io::Result<()> {
        match (self, file.path().zip(label)) {
            (Self::Remote(staged), _) => file.upload(
                &staged.into_inner()?,
                &label.map_or(label::START.into(), Label::to_string),
            ),
            (Self::Local(staged), None) => staged.commit(),
            (Self::Local(staged), Some((path, label))) => label.attach(path, || staged.commit()),
        }
    }
}

/// On S3, only what an export uploaded is replaced.
fn check_object(object: &Location, inputs: &[Input]) -> Result<()> {
    object.check_upload()?;
    let name = object.to_string();
    let is_output = |prefix| {
        Location::with_storage(prefix, object.storage()).and_then(Output::existing).is_ok()
    };
    let objection = match name.rsplitn(3, '/').collect::<Vec<_>>()[..] {
        _ if inputs.iter().any(|input| input.location == *object) => "is one of the inputs",
        [_, folder, prefix] if is_table_name(folder) && is_output(prefix) => {
            "is in the folder of a scan's table"
        }
        _ if is_free(object).map_err(Error::output(object))? => return Ok(()),
        _ => "exists, and no export uploaded it",
    };
    Err(Error::Usage(format!("{name} {objection}; write elsewhere")))
}

fn is_free(object: &Location) -> io::Result<bool> {
    match object.label()? {
        Some(label) => Ok(label.starts_with(label::START)),
        None => match object.stat() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(true),
            found => found.map(|_| false),
        },
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Local(file) => file.write(bytes),
            Self::Remote(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Local(file) => file.flush(),
            Self::Remote(file) => file.flush(),
        }
    }
}
