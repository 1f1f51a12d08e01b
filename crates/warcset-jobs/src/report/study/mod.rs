//! The page about a folder that `eval` wrote.

mod plot;
mod sections;
mod summary;

use super::{document::document, html::number};
use sections::{Sections, percent};
use std::{
    fs,
    path::{Path, PathBuf},
};
use summary::Summary;
use warcset_store::{
    Error, Result,
    file::{AtomicFile, Content, Guard},
};

/// Writes the report on an evaluation, never over one of `other_inputs`, and gives the number of
/// captures that it covers.
pub fn write_study(folder: &Path, path: &Path, other_inputs: &[PathBuf]) -> Result<u64> {
    let source = folder.join("summary.json");
    let json = fs::read(&source).map_err(Error::read(source.display()))?;
    let Summary { captures, detectors, record } = serde_json::from_slice(&json).map_err(|_| {
        Error::Usage(format!("{}: not the JSON of an evaluation", source.display()))
    })?;
    let guard = Guard::new(Content::Text, other_inputs.iter().chain([&source]));
    let file = AtomicFile::create(path, &guard)?;

    let gate = record.gate.as_deref().unwrap_or("warcset");
    let mut detectors = Vec::from_iter(detectors.iter().map(|(name, it)| (name.as_str(), it)));
    detectors.sort_by_key(|&(name, _)| name != gate);
    let mut figures = vec![("Captures", number(captures))];
    figures.extend(record.sites.map(|sites| ("Sites", number(sites))));
    figures.push(("Detectors", number(detectors.len() as u64)));
    figures.extend(detectors.first().map(|&(name, it)| (name, percent(it.all.accuracy))));
    let sections = Sections { detectors, record: &record }.all();
    let page = document(
        &format!("Detectors in {}", folder.display()),
        "An answer is right when it decodes a body to the same text as the label does.",
        &figures,
        &sections.map_err(Error::output(path.display()))?,
    );
    file.commit_with(page.as_bytes())?;
    Ok(captures)
}
