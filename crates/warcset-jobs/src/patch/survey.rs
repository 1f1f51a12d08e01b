//! Finds in the tables the captures that may need a record.

use super::{
    heritage::Heritage,
    ledger::{Ledger, hash, sorter, sorting},
    twins::{self, Twins},
};
use crate::{
    find::Collection,
    garbled::{self, Fate, Fault, Policy, Reason, row},
};
use serde::{Deserialize, Serialize};
use std::{collections::HashSet, sync::Arc};
use warcset_archive::Digest;
use warcset_captures::context::originals::{is_fix, is_revisit};
use warcset_store::{Result, sorter::Sorted};
use warcset_tables::RecordRow;

/// A row's `warc_filename` and `warc_record_index`.
pub(super) type Key = (Arc<str>, i64);

pub(super) fn key_of(row: &RecordRow) -> Key {
    (row.warc_filename.clone(), row.warc_record_index)
}

/// The key of the record that has a capture's payload.
pub(super) fn payload_key(row: &RecordRow) -> Key {
    let original = row.original_filename.as_deref().zip(row.original_record_index);
    original.map_or_else(|| key_of(row), |(name, index)| (name.into(), index))
}

/// What a capture is read for.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Need {
    /// It replays garbled.
    Fix(Fault),
    /// A browser gets it right only through a page whose fix could spoil it.
    Pin,
    /// It is sound, and shares its payload with one that is not.
    Follow,
    /// The same, but it must replay as it does.
    Stay,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Wanted {
    pub row: RecordRow,
    pub need: Need,
    /// Whether the patch is for its archive.
    pub is_in_scope: bool,
}

pub(super) struct Survey {
    /// Each capture that needs a fix, with all that share its payload.
    pub wanted: Sorted<Key, Wanted>,
    /// Those that another capture of their URL and second hides, or may.
    pub hidden: HashSet<Key>,
    /// Hashes of the digests that revisits without an answer have.
    pub sought: HashSet<u64>,
    /// The `warc_filename` of each patch among the inputs.
    pub patches: HashSet<Arc<str>>,
}

pub(super) fn digest_hash(row: &RecordRow) -> Option<u64> {
    Some(hash(Digest::parse(row.content_digest.as_deref()?)?.value()))
}

impl Survey {
    /// `scope` is the one input that the patch is for, if it is not for all.
    pub fn of(
        collection: &Collection,
        policy: Policy,
        scope: Option<&str>,
        ledger: &mut Ledger,
    ) -> Result<Self> {
        let is_in_scope = |row: &RecordRow| {
            let input = || collection.input(&row.warc_filename);
            scope.is_none_or(|scope| input().is_ok_and(|input| *input.warc_filename == *scope))
        };
        let (mut heritage, mut sought, mut patches) =
            (Heritage::default(), HashSet::new(), HashSet::new());
        collection.each_row(|row| {
            let fate = garbled::fate(&row, policy);
            heritage.note(&row, matches!(fate, Fate::Fix(_)));
            match fate {
                _ if !is_in_scope(&row) => {}
                _ if is_fix(&row) => drop(patches.insert(row.warc_filename)),
                Fate::LeftOut(reason) => ledger.leave_out(&row, reason)?,
                _ if is_revisit(&row) && row.original_filename.is_none() => {
                    ledger.summary.revisits_without_answer += 1;
                    sought.extend(digest_hash(&row));
                }
                _ => {}
            }
            Ok(())
        })?;
        heritage.settle();

        let need = |row: &RecordRow| match garbled::fate(row, policy) {
            Fate::Fix(fault) => Need::Fix(fault),
            _ if !row::is_replayed(row) || row::obstacle(row).is_some() => Need::Stay,
            _ if heritage.is_at_risk(row) => Need::Pin,
            Fate::Sound => Need::Follow,
            _ => Need::Stay,
        };
        let mut payloads = HashSet::new();
        collection.each_row(|row| {
            payloads.extend(need(&row).is_own().then(|| hash(payload_key(&row))));
            Ok(())
        })?;

        let (mut wanted, mut twins) = (sorter(), Twins::default());
        collection.each_row(|row| {
            let is_in_scope = is_in_scope(&row);
            let has_body = is_in_scope && row::is_replayed(&row) && row.fetch_time.is_some();
            if payloads.contains(&hash(payload_key(&row))) && (has_body || !is_revisit(&row)) {
                twins.watch(&row);
                let (key, need) = (key_of(&row), need(&row));
                wanted.push(key, &Wanted { row, need, is_in_scope }).map_err(sorting)?;
            }
            Ok(())
        })?;

        let mut rivals = sorter();
        collection.each_row(|row| {
            let twin = twins
                .of(&row, || need(&row).is_own())
                .filter(|_| !is_fix(&row) && is_in_scope(&row));
            twin.map_or(Ok(()), |(moment, twin)| rivals.push(moment, &twin).map_err(sorting))
        })?;
        let hidden = twins::hidden(&rivals.finish().map_err(sorting)?, collection, ledger)?;
        Ok(Self { wanted: wanted.finish().map_err(sorting)?, hidden, sought, patches })
    }
}

impl Need {
    /// Whether it gets a record whatever becomes of the others with its payload.
    pub fn is_own(self) -> bool {
        matches!(self, Self::Fix(_) | Self::Pin)
    }

    /// The reason as a capture with this need is listed for it, if it is garbled.
    pub fn listed(self, reason: Reason) -> Option<Reason> {
        matches!(self, Self::Fix(_)).then_some(reason)
    }
}
