//! Finds the tables whose inputs have vanished.

use rayon::prelude::*;
use std::{
    collections::{BTreeMap, HashSet},
    io,
};
use warcset_store::{
    Error, Location, Output, Result,
    identity::Digest,
    location::{REDACTED, place_of},
};
use warcset_tables::InputRow;

/// What a prune is told.
#[derive(Debug, Default)]
pub struct Prune {
    /// Where inputs are sought besides the place at which they were read.
    pub base: Option<Location>,
    /// Folders that are gone for good, with all below them.
    pub folders: Vec<Location>,
    /// Names of inputs to remove, vanished or not. With any, no others are sought.
    pub inputs: Vec<String>,
}

/// The names that a prune has found, sorted.
#[derive(Debug, Default)]
pub struct Vanished {
    /// Those that may be removed.
    pub names: Vec<String>,
    /// Those whose folder has none of its inputs left, by folder: its disk may only be away.
    pub away: BTreeMap<String, Vec<String>>,
}

fn folder_of(row: &InputRow) -> &str {
    let place = row.location.as_deref().unwrap_or(&row.warc_filename);
    place.rsplit_once('/').map_or(".", |parts| parts.0)
}

impl Prune {
    /// Looks for each input of a scan's output, on the current rayon pool.
    pub fn find(&self, output: &Output) -> Result<Vanished> {
        if output.is_merged()? {
            let advice = "this is the output of a merge; prune the scan's output, and merge again";
            return Err(Error::Usage(format!("{}: {advice}", output.location())));
        }
        let stems = output.stems()?;
        if !self.inputs.is_empty() {
            return match self
                .inputs
                .iter()
                .find(|it| stems.binary_search(&Output::stem(it)).is_err())
            {
                Some(name) => Err(Error::Usage(format!("{}: no input {name}", output.location()))),
                None => Ok(Vanished { names: self.inputs.clone(), ..Vanished::default() }),
            };
        }
        let look = |stem: &String| {
            let Some(row) = output.input_row(stem)? else { return Ok(None) };
            Ok(Some((self.has_vanished(&row, output)?, row)))
        };
        let mut rows: Vec<_> =
            stems.par_iter().filter_map(|it| look(it).transpose()).collect::<Result<_>>()?;
        rows.sort_by(|a, b| a.1.warc_filename.cmp(&b.1.warc_filename));
        let (gone, present): (Vec<_>, Vec<_>) = rows.iter().partition(|it| it.0);
        let folders: HashSet<&str> = present.iter().map(|it| folder_of(&it.1)).collect();
        let mut by_first: BTreeMap<&str, Vec<&InputRow>> = BTreeMap::new();
        for (_, row) in present {
            if let Some(digest) = &row.digest {
                by_first.entry(Digest::first(digest)).or_default().push(row);
            }
        }
        let mut vanished = Vanished::default();
        for (_, row) in gone {
            let (folder, name) = (folder_of(row), row.warc_filename.to_string());
            let copies =
                row.digest.as_deref().and_then(|digest| by_first.get(Digest::first(digest)));
            if row.captures == 0
                || folders.contains(folder)
                || self.is_named(folder)
                || is_held(row, copies.map_or(&[], Vec::as_slice), output)?
            {
                vanished.names.push(name);
            } else {
                vanished.away.entry(folder.to_owned()).or_default().push(name);
            }
        }
        Ok(vanished)
    }

    fn is_named(&self, folder: &str) -> bool {
        let folder = place_of(folder);
        self.folders.iter().any(|named| {
            let rest = folder.strip_prefix(named.place().trim_end_matches('/'));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    }

    /// Whether it is neither where it was read nor under the base.
    fn has_vanished(&self, row: &InputRow, output: &Output) -> Result<bool> {
        use io::ErrorKind::{NotADirectory, NotFound};
        let storage = output.location().storage();
        let is_gone =
            |name: &str, base| match Location::of_name_in(name.as_ref(), base, storage)?.stat() {
                Ok(_) => Ok(false),
                Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(true),
                // What cannot be looked at has not been shown to be gone.
                Err(error) => Err(Error::read(name)(error)),
            };
        match (row.location.as_deref(), self.base.as_ref()) {
            // Without its query or password, even an object that is there may seem to be missing.
            (Some(place), _) if place.ends_with(REDACTED) || !is_gone(place, None)? => Ok(false),
            (Some(_), None) => Ok(true),
            (_, base) => is_gone(&row.warc_filename, base),
        }
    }
}

/// Whether one of the others stands for it, as when it has moved.
fn is_held(row: &InputRow, others: &[&InputRow], output: &Output) -> Result<bool> {
    let holdings = |row: &InputRow| output.holdings(&Output::stem(&row.warc_filename));
    for other in others {
        if other.digest == row.digest
            || holdings(other)?.zip(holdings(row)?).is_some_and(|(a, b)| a.cover(&b))
        {
            return Ok(true);
        }
    }
    Ok(false)
}
