//! A merge's shards count only together: all of one number, and made from the same inputs and rules.

use super::{
    manifest::Manifest,
    read::Output,
    store::{Change, Commit, INPUTS, Staged},
};
use crate::{Error, Result};
use std::io;

/// Ends the label of a shard that lacked an archive, so that the next merge tries again.
pub const INCOMPLETE: &str = "incomplete";
/// An output inside a merge's, where the shards of another number wait for each other.
const WAITING: &str = ".next";

impl Output {
    /// Refuses a merge of which a shard is missing, or is older than the others.
    pub fn check_whole(&self) -> Result<()> {
        match self.shard_fault()? {
            Some(fault) => Err(Error::Usage(format!(
                "{}: only part of a merge: {fault}; merge each --shard",
                self.location()
            ))),
            None => Ok(()),
        }
    }

    fn shard_fault(&self) -> Result<Option<String>> {
        let mut shards =
            Vec::from_iter(self.stems()?.iter().filter_map(|stem| Self::shard_of(stem)));
        shards.sort_unstable();
        let Some(&(_, count)) = shards.first() else { return Ok(None) };
        if shards.iter().any(|shard| shard.1 != count) {
            return Ok(Some("it has shards of two numbers".into()));
        } else if let Some(gap) =
            (0..count).find(|&at| shards.get(at as usize) != Some(&(at, count)))
        {
            return Ok(Some(format!("shard {gap}/{count} is missing")));
        }
        let mut first: Option<(u32, String)> = None;
        for shard in (0..count).filter(|_| count > 1) {
            let label = self.stated_label(&Self::merged_stem(shard, count))?.unwrap_or_default();
            // Version 2 wrote the mark alone.
            match (label.trim_end_matches(INCOMPLETE), &first) {
                ("", _) => {}
                (basis, None) => first = Some((shard, basis.to_owned())),
                (basis, Some((other, theirs))) if basis != theirs => {
                    let cause = "were made from other inputs or rules";
                    return Ok(Some(format!("shards {other}/{count} and {shard}/{count} {cause}")));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn stated_label(&self, stem: &str) -> Result<Option<String>> {
        Ok(self.footer(INPUTS, stem)?.as_ref().and_then(Manifest::of).and_then(|it| it.label))
    }

    /// Puts a shard in place, and takes those of other numbers away. While those are a whole merge,
    /// it waits instead until its fellows are there, and gives false.
    pub fn publish_shard(&self, stem: &str, files: Vec<Staged>, label: &str) -> Result<bool> {
        let count = |stem: &str| Self::shard_of(stem).map(|shard| shard.1);
        let is_stale = |other: &str| count(other).is_some() && count(other) != count(stem);
        let replaces_whole = count(stem) > Some(1)
            && self.stems()?.iter().any(|other| is_stale(other))
            && self.shard_fault()?.is_none();
        let mut waiting = Self::new(self.location().join(WAITING)?)?;
        if !replaces_whole {
            self.publish(stem, files, label, is_stale)?;
            return Ok(true);
        }
        waiting.prepare_as_is()?;
        let files = files.into_iter().map(|(table, file)| waiting.copy(table, file.into_file()));
        waiting.publish(stem, files.collect::<Result<_>>()?, label, is_stale)?;
        if waiting.stems()?.is_empty() || waiting.shard_fault()?.is_some() {
            // Another shard may have put them all in place meanwhile.
            return Ok(self.stated_label(stem)?.as_deref() == Some(label));
        }
        match self.take_over(&waiting, &is_stale) {
            Err(_) if self.stated_label(stem)?.as_deref() == Some(label) => Ok(true),
            taken => taken.map(|()| true),
        }
    }

    fn take_over(&self, waiting: &Self, is_stale: &dyn Fn(&str) -> bool) -> Result<()> {
        let (stems, mut commits) = (waiting.stems()?, Vec::new());
        for stem in &stems {
            let snapshot = waiting.snapshot(stem)?;
            let copy = |table| self.copy(table, snapshot.open(table).map_err(waiting.error())?);
            let files =
                snapshot.tables().into_iter().chain([INPUTS]).map(copy).collect::<Result<_>>()?;
            let change = Change::replace(&[&waiting.stated_label(stem)?.unwrap_or_default()]);
            commits.push(Commit { stem: stem.clone(), files, change });
        }
        // A shard that found them all at the same moment may be clearing them away.
        if stems.first().and_then(|stem| Self::shard_of(stem)).map(|it| it.1 as usize)
            != Some(stems.len())
        {
            return Err(self.error()(io::Error::other(
                "the shards changed meanwhile; merge again",
            )));
        }
        self.store.publish(commits, is_stale).map_err(self.error())?;
        stems.iter().try_for_each(|stem| waiting.remove(stem))?;
        waiting.store.abandon().map_err(waiting.error())
    }

    fn copy(&self, table: &'static str, mut file: std::fs::File) -> Result<Staged> {
        let mut copy = || {
            let mut staged = self.store.stage(table)?;
            io::Seek::rewind(&mut file)?;
            io::copy(&mut file, staged.as_file_mut()).map(|_| (table, staged))
        };
        copy().map_err(self.error())
    }
}
