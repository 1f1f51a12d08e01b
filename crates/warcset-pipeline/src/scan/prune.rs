//! Finds the tables whose inputs have vanished.

use crate::{Error, Location, Output, Result, location::REDACTED};
use rayon::prelude::*;
use std::io;

/// The names of the inputs that are neither where they were read nor under `base`.
pub fn vanished(output: &Output, base: Option<&Location>) -> Result<Vec<String>> {
    if output.is_merged()? {
        let advice = "this is the output of a merge; prune the scan's output, and merge again";
        return Err(Error::Usage(format!("{}: {advice}", output.location())));
    }
    let storage = output.location().storage();
    let is_gone = |name: &str, base| match Location::of_name_in(name.as_ref(), base, storage)?
        .stat()
    {
        Ok(_) => Ok(false),
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            Ok(true)
        }
        // What cannot be looked at has not been shown to be gone.
        Err(error) => Err(Error::read(name)(error)),
    };
    let check = |stem: String| -> Result<Option<String>> {
        let Some(row) = output.input_row(&stem)? else { return Ok(None) };
        // Without its query or password, even an object that is there may seem to be missing.
        if row.location.as_deref().is_some_and(|location| location.ends_with(REDACTED)) {
            return Ok(None);
        }
        let is_vanished =
            row.location.as_deref().map_or(Ok(true), |location| is_gone(location, None))?
                && (base.is_none() && row.location.is_some() || is_gone(&row.warc_filename, base)?);
        Ok(is_vanished.then(|| row.warc_filename.to_string()))
    };
    let mut names: Vec<String> = output
        .stems()?
        .into_par_iter()
        .filter_map(|stem| check(stem).transpose())
        .collect::<Result<_>>()?;
    names.sort_unstable();
    Ok(names)
}
