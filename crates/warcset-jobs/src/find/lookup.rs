//! Finds one record, and gives it the answer that a scan would.

use crate::{
    find::wanted::{Candidate, Rank, Wanted},
    inputs::Input,
};
use std::{ffi::OsStr, io, ops::ControlFlow, ops::RangeInclusive};
use warcset_archive::{Event, Part, Record, RecordKind};
use warcset_captures::{
    Settings,
    context::Contexts,
    read::{Capture, Context, Keep, part_name, record_at, url_of},
};
use warcset_store::{Error, Location, Result, Storage};

/// Which record is meant.
#[derive(Clone, Debug)]
pub enum Selector {
    /// Its `warc_record_index`.
    Index(u64),
    /// Its `warc_record_offset`.
    Offset(u64),
    /// The capture of this URL that is nearest to a period, given in microseconds since 1970 UTC.
    /// Without one, the latest.
    Url(String, Option<RangeInclusive<i64>>),
}

/// A record that was found.
pub struct Lookup {
    /// Its `warc_filename`.
    pub warc_filename: String,
    /// Its index, unless it was reached by a seek.
    pub index: Option<u64>,
    /// The record.
    pub record: Record<'static>,
    context: Context,
}

impl Lookup {
    /// Analyses the record, and keeps its payload. Its index is 0 if that is not known.
    pub fn capture(&self, settings: &Settings) -> Capture {
        let name = self.warc_filename.as_str().into();
        Capture::of_record(&self.record, name, &self.context, settings, Keep::Records)
            .at_index(self.index.unwrap_or(0))
    }
}

/// Finds a record of the archive that a `warc_filename` names. Unless `alone`, the rest of the
/// archive is read too, if its site or a referrer could change the record's answer.
pub fn lookup_in(
    name: &OsStr,
    base: Option<&Location>,
    storage: &Storage,
    selector: &Selector,
    settings: &Settings,
    alone: bool,
) -> Result<Lookup> {
    let (input, member) = locate(name, base, storage)?;
    let archive = input.open(settings).map_err(Error::read(&input.location))?;
    let parts: Vec<&Part> = archive
        .parts()
        .iter()
        .filter(|part| member.is_none() || part.name() == member.as_deref())
        .collect();
    if parts.is_empty() || (parts.len() > 1 && !matches!(selector, Selector::Url(..))) {
        let names: Vec<_> =
            archive.parts().iter().map(|part| part_name(&input.name, part)).collect();
        return Err(Error::Usage(format!(
            "{}: name one of its archives: {}",
            input.name,
            names.join(", ")
        )));
    }
    let (part, index, record) = find(&parts, selector, &input)?;
    let mut found = Lookup {
        warc_filename: part_name(&input.name, part).to_string(),
        index,
        record,
        context: Context::default(),
    };
    let is_open = || found.capture(settings).profile.is_some_and(|profile| profile.is_open());
    if !alone && is_open() {
        found.context = context(part, &input.name, &found, settings)?;
    }
    Ok(found)
}

/// The file, and the member of a WACZ after any `#`.
fn locate(
    name: &OsStr,
    base: Option<&Location>,
    storage: &Storage,
) -> Result<(Input, Option<String>)> {
    let whole = name.to_string_lossy();
    let splits = whole
        .match_indices('#')
        .map(|(at, _)| (OsStr::new(&whole[..at]), Some(whole[at + 1..].to_owned())));
    let mut candidates: Vec<_> = std::iter::once((name, None)).chain(splits).collect();
    let first = Location::of_name_in(name, base, storage)?;
    first.check_access()?;
    // Over HTTP a fragment is no part of the address, so the whole would be found too.
    if !first.is_s3() && first.path().is_none() {
        candidates.rotate_left(1);
    }
    let mut failure = None;
    for (file, member) in candidates {
        let location = Location::of_name_in(file, base, storage)?;
        // S3 refuses a missing key to those who may not list.
        let is_absent = |kind| {
            kind == io::ErrorKind::NotFound
                || kind == io::ErrorKind::PermissionDenied && location.path().is_none()
        };
        match location.stat() {
            Ok(_) => return Ok((Input { name: location.name(base).into(), location }, member)),
            Err(error) if is_absent(error.kind()) => {
                failure.get_or_insert(match location.path() {
                    Some(_) => Error::Usage(format!("{location}: {error}")),
                    None => Error::read(location)(error),
                });
            }
            Err(error) => return Err(Error::read(location)(error)),
        }
    }
    Err(failure.unwrap_or_else(|| Error::Usage(first.to_string())))
}

type Hit<'a> = (&'a Part, Option<u64>, Record<'static>);

fn find<'a>(parts: &[&'a Part], selector: &Selector, input: &Input) -> Result<Hit<'a>> {
    let (part, unreadable) = (parts[0], Error::read(&input.location));
    let lacking = |what: String| Error::NotFound(format!("{}: no record {what}", input.name));
    match *selector {
        Selector::Offset(offset) => {
            let is_there = |record: &Record| record.span().is_none_or(|span| span.offset == offset);
            let record = record_at(part, offset).map_err(unreadable)?.filter(is_there);
            Ok((part, None, record.ok_or_else(|| lacking(format!("at offset {offset}")))?))
        }
        Selector::Index(index) => {
            let record = by_index(part, index).map_err(unreadable)?;
            Ok((part, Some(index), record.ok_or_else(|| lacking(format!("with index {index}")))?))
        }
        Selector::Url(ref url, ref period) => {
            let wanted = Wanted::new(url, period.as_ref());
            wanted.accept(by_url(parts, &wanted).map_err(unreadable)?, &input.name)
        }
    }
}

fn by_index(part: &Part, wanted: u64) -> io::Result<Option<Record<'static>>> {
    let mut found = None;
    part.read_from(
        0,
        |record| record.to_static(),
        |event| match event {
            Event::Record { index, value, .. } if index == wanted => {
                found = Some(value);
                ControlFlow::Break(())
            }
            _ => ControlFlow::Continue(()),
        },
    )?;
    Ok(found)
}

fn by_url<'a>(parts: &[&'a Part], wanted: &Wanted) -> io::Result<Option<(Rank, Hit<'a>)>> {
    let rank = |record: &Record| {
        let url = url_of(record).filter(|_| record.kind().is_capture())?;
        let rank = wanted.rank(&url, || Candidate {
            time: record.timestamp(),
            status: record.http_head().and_then(|head| head.status),
            is_revisit: record.kind() == RecordKind::Revisit,
            has_original: false,
            is_extract: record.kind() == RecordKind::Conversion,
        })?;
        Some((rank, record.to_static()))
    };
    let mut best = None;
    for &part in parts {
        part.read(rank, |event| {
            if let Event::Record { index, value: Some((rank, record)), .. } = event
                && best.as_ref().is_none_or(|(best, _)| rank >= *best)
            {
                best = Some((rank, (part, Some(index), record)));
            }
            ControlFlow::Continue(())
        })?;
    }
    Ok(best)
}

/// Reads the whole part, to learn what it says about one record.
fn context(part: &Part, input: &str, found: &Lookup, settings: &Settings) -> Result<Context> {
    let (url, offset) = (url_of(&found.record), found.record.span().map(|span| span.offset));
    let mut alone = None;
    let contexts = Contexts::of(part, input, settings, |capture| {
        let position = capture.position();
        let is_at_offset = || position.offset == offset && capture.url() == url.as_deref();
        if found.index.map_or_else(is_at_offset, |index| index == position.index) {
            alone.get_or_insert_with(|| capture.clone());
        }
    })?;
    Ok(alone.map(|capture| contexts.get(&capture)).unwrap_or_default())
}
