//! Loose files that a table labels.

use super::labels::LabelTable;
use crate::eval::name::Name;
use std::path::{Component, Path, PathBuf};
use warcset_store::{Error, Result};

/// A file with its label.
pub(in crate::eval) struct Sample {
    pub path: PathBuf,
    /// The path within its folder, which stands in for a URL in the results.
    pub name: String,
    /// Where it was served from.
    pub url: Option<String>,
    pub label: Name,
    /// Its entry in the labels.
    pub entry: Option<usize>,
}

/// The labelled files that are under `folders`, in the table's order.
pub(in crate::eval) fn samples(folders: &[PathBuf], labels: &LabelTable) -> Result<Vec<Sample>> {
    if folders.is_empty() || !folders.iter().all(|folder| folder.is_dir()) {
        let cause = "it labels files, so each INPUT must be a local folder that they are under";
        return Err(Error::Usage(format!("{}: {cause}", labels.file)));
    }
    let mut samples = Vec::new();
    for (at, entry) in labels.entries.iter().enumerate() {
        let (name, &Ok(label)) = (entry.url(), &entry.name) else { continue };
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            let cause = format!("{name} is not a path under the INPUT folder");
            return Err(Error::Usage(labels.note(entry, cause)));
        }
        let url = (entry.served_from.as_ref())
            .map(|url| if url.contains("://") { url.clone() } else { format!("http://{url}") });
        for path in folders.iter().map(|folder| folder.join(name)).filter(|path| path.is_file()) {
            samples.push(Sample {
                path,
                name: name.into(),
                url: url.clone(),
                label,
                entry: Some(at),
            });
        }
    }
    Ok(samples)
}
