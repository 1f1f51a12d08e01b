//! Reads every byte of an output's files.

use super::{
    manifest::Manifest,
    read::Output,
    settings::{self, SettingsRow},
    snapshot::Snapshot,
    store::{INPUTS, RECORDS},
};
use crate::{Error, Result};
use rayon::prelude::*;
use serde::Serialize;
use std::{collections::BTreeSet, io};
use warcset_tables::{InputRow, ProblemRow, RecordRow, Row, StatsRow, TextRow};

/// What `verify` found.
#[derive(Debug, Default, Serialize)]
pub struct Verification {
    /// The files that are sound.
    pub files: u64,
    /// Their size.
    pub bytes: u64,
    /// Those of them that an earlier release wrote, of which only the rows could be read through.
    pub without_checksums: u64,
    /// A message for each thing that is missing or damaged, with the way to mend it.
    pub faults: Vec<String>,
}

impl Verification {
    fn add(mut self, other: Self) -> Self {
        self.files += other.files;
        self.bytes += other.bytes;
        self.without_checksums += other.without_checksums;
        self.faults.extend(other.faults);
        self
    }

    fn check<R: Row>(&mut self, snapshot: &Snapshot, manifest: Option<&Manifest>) {
        if !snapshot.has::<R>() {
            return;
        }
        let checked = snapshot.footer(R::TABLE).and_then(|footer| {
            let size = manifest.and_then(|manifest| manifest.sizes.get(R::TABLE));
            let checked = match size.is_none_or(|size| *size == footer.bytes()) {
                true => footer.verify::<R>(),
                false => Err(io::Error::other("it is not the file that was written")),
            };
            checked.map(|()| footer).map_err(snapshot.damaged(R::TABLE))
        });
        match checked {
            Ok(footer) => {
                self.files += 1;
                self.bytes += footer.bytes();
                self.without_checksums += u64::from(!footer.has_checksums());
            }
            Err(error) => self.faults.push(error.to_string()),
        }
    }
}

impl Output {
    /// Checks all files, on the current rayon pool, and that a merge has all its shards.
    pub fn verify(&self) -> Result<Verification> {
        let stems = BTreeSet::from_iter([self.stems()?, self.list(RECORDS)?].concat());
        let all = stems.par_iter().map(|stem| self.verify_stem(stem));
        let mut all = all.try_reduce(Verification::default, |a, b| Ok(a.add(b)))?;
        if self.list(SettingsRow::TABLE)?.iter().any(|stem| stem == settings::STEM)
            && self.remembered()?.is_none()
        {
            let advice = "the folder's settings are damaged; give them to the next run";
            all.faults.push(format!("{}/{}: {advice}", self.location(), SettingsRow::TABLE));
        }
        match self.check_whole() {
            Err(error @ Error::Usage(_)) => all.faults.push(error.to_string()),
            other => other?,
        }
        Ok(all)
    }

    /// Checks every byte of one stem's files.
    pub fn verify_stem(&self, stem: &str) -> Result<Verification> {
        let (snapshot, mut found) = (self.snapshot(stem)?, Verification::default());
        let manifest = snapshot.footer_if_whole(INPUTS)?.as_ref().and_then(Manifest::of);
        found.check::<RecordRow>(&snapshot, manifest.as_ref());
        found.check::<StatsRow>(&snapshot, manifest.as_ref());
        found.check::<ProblemRow>(&snapshot, manifest.as_ref());
        found.check::<TextRow>(&snapshot, manifest.as_ref());
        found.check::<InputRow>(&snapshot, None);
        Ok(found)
    }
}
