//! A folder with one subfolder for each encoding, as detectors' test suites keep their files.

use super::files::Sample;
use crate::eval::name::Name;
use std::path::Path;
use walkdir::{DirEntry, WalkDir};
use warcset_store::{Error, Location, Result};

const EXPECTED: &str = "not a local folder with files in a subfolder for each encoding; \
    for archives give --labels or --from-declared";

/// The suite's files, sorted. A subfolder that names no encoding is left out, with a note.
pub(in crate::eval) fn samples(root: &Path, notes: &mut Vec<String>) -> Result<Vec<Sample>> {
    // A URL may hold a secret, which a location does not show.
    let location = Location::new(root)?;
    let unfit = || Error::Usage(format!("{location}: {EXPECTED}"));
    if !root.is_dir() {
        return Err(unfit());
    }
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
    let (mut samples, mut name) = (Vec::new(), None);
    for entry in walk.into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(|error| Error::Usage(error.to_string()))?;
        let path = entry.path();
        if entry.depth() == 1 && entry.file_type().is_dir() {
            let note = |cause: &String| {
                notes.push(format!("{}: {cause}, so its files are left out", path.display()))
            };
            name = Name::of_folder(&entry.file_name().to_string_lossy()).inspect_err(note).ok();
        } else if let Some(label) =
            name.filter(|_| entry.depth() > 1 && entry.file_type().is_file())
        {
            let name = path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned();
            samples.push(Sample { path: path.to_owned(), name, url: None, label, entry: None });
        }
    }
    if samples.is_empty() { Err(unfit()) } else { Ok(samples) }
}
