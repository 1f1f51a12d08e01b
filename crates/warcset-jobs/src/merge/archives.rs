//! Reads records of a merge's archives again. One that is out of reach is noted, and is no error.

use super::catalog::{Catalog, PartId};
use crate::{
    find::scanned::{Whereabouts, part_of},
    inputs::Outcome,
};
use std::{collections::BTreeMap, io};
use warcset_archive::{Archive, Record};
use warcset_captures::{
    Position,
    read::{Reread, changed},
};
use warcset_store::Error;

/// How many records are asked for at once. Rows wait for them, at about 2 KB each.
pub(super) const BATCH: usize = 4 << 10;

pub(super) struct Archives<'a> {
    catalog: &'a Catalog<'a>,
    whereabouts: Whereabouts,
    /// Requests come sorted, so only the last is kept open.
    archive: Option<(u32, Archive)>,
    part: Option<(PartId, Reread<usize>)>,
    /// The first cause for each input.
    unreachable: BTreeMap<u32, String>,
    pub records_read: u64,
}

impl<'a> Archives<'a> {
    pub fn new(catalog: &'a Catalog<'a>, whereabouts: Whereabouts) -> Self {
        Self {
            catalog,
            whereabouts,
            archive: None,
            part: None,
            unreachable: BTreeMap::new(),
            records_read: 0,
        }
    }

    /// Gives `sink` what `map` makes of each wanted record, or `None` where it could not be read.
    /// `map` itself gives `None` for a record that is not the one that was scanned.
    pub fn read<W: Sync, T: Send>(
        &mut self,
        part: &PartId,
        wanted: &[(Position, W)],
        map: impl Fn(&W, &Record) -> Option<T> + Sync,
        mut sink: impl FnMut(&W, Option<T>) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut is_done = vec![false; wanted.len()];
        if !wanted.is_empty() && !self.unreachable.contains_key(&part.input) {
            let name = &self.catalog.input(part.input).warc_filename;
            log::info!("{name}{}: reading {} records again", part.member, wanted.len());
            let positions = wanted.iter().enumerate().map(|(at, wanted)| (wanted.0, at));
            let mut failure = self.want(part, positions).err();
            while let (None, Some((_, records))) = (&failure, &mut self.part) {
                let batch = records.next_batch(|at, record| (at, map(&wanted[at].1, record)));
                let batch =
                    batch.map_err(|error| failure = Some(error.to_string())).unwrap_or_default();
                if batch.is_empty() {
                    break;
                }
                for (at, value) in batch {
                    failure = failure.or(value.is_none().then(|| changed().to_string()));
                    self.records_read += 1;
                    is_done[at] = true;
                    sink(&wanted[at].1, value)?;
                }
            }
            self.unreachable.extend(failure.map(|cause| (part.input, cause)));
        }
        wanted
            .iter()
            .zip(is_done)
            .filter(|it| !it.1)
            .try_for_each(|(wanted, _)| sink(&wanted.1, None))
    }

    fn want(
        &mut self,
        part: &PartId,
        wanted: impl Iterator<Item = (Position, usize)>,
    ) -> Result<(), String> {
        if let Some((_, records)) = self.part.as_mut().filter(|open| open.0 == *part) {
            records.want(wanted);
            return Ok(());
        }
        let (_, archive) = match &mut self.archive {
            Some(open) if open.0 == part.input => open,
            other => {
                let archive = self.whereabouts.open(self.catalog.input(part.input));
                other.insert((part.input, archive.map_err(|error: Error| error.to_string())?))
            }
        };
        let records =
            Reread::new(part_of(archive, &part.member).map_err(|error| error.to_string())?, wanted);
        self.part = Some((part.clone(), records));
        Ok(())
    }

    pub fn unreachable(&self) -> Vec<Outcome> {
        let outcome = |(&input, cause): (&u32, &String)| {
            Outcome::failed(&self.catalog.input(input).warc_filename, cause)
        };
        self.unreachable.iter().map(outcome).collect()
    }
}
