//! Finds the tables whose inputs have vanished.

use crate::{Error, Location, Output, Result, location::REDACTED};
use rayon::prelude::*;
use std::io;

/// The names of the inputs that are neither where they were read nor under `base`.
pub fn vanished(output: &Output, base: Option<&Location>) -> Result<Vec<String>> {
    let is_gone = |name: &str, base| match Location::of_name(name.as_ref(), base)?.stat() {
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
        let Some(mark) = output.mark(&stem) else { return Ok(None) };
        // Without its query or password, even an object that is there may seem to be missing.
        if mark.location.as_deref().is_some_and(|location| location.ends_with(REDACTED)) {
            return Ok(None);
        }
        let is_vanished =
            mark.location.as_deref().map_or(Ok(true), |location| is_gone(location, None))?
                && (base.is_none() && mark.location.is_some()
                    || is_gone(&mark.warc_filename, base)?);
        Ok(is_vanished.then(|| mark.warc_filename.to_string()))
    };
    let mut names: Vec<String> = output
        .stems()?
        .into_par_iter()
        .filter_map(|stem| check(stem).transpose())
        .collect::<Result<_>>()?;
    names.sort_unstable();
    Ok(names)
}
