//! Reads the wanted captures, each original with its revisits, and writes their fixes.

use super::{
    family::{Envelope, Family, Legacy, Member, Outcome},
    index::Moves,
    ledger::{Ledger, sorter, sorting},
    survey::{Key, Need, Survey, Wanted, digest_hash, key_of, payload_key},
};
use crate::{
    find::Collection,
    garbled::{Policy, Reason, remedy::Payload},
};
use std::{
    collections::BTreeMap,
    io::{self, Write},
};
use warcset_archive::{Record, cdx::Pointer, writer as warc};
use warcset_captures::{context::originals::is_revisit, read::Capture};
use warcset_store::{Error, Result, sorter::Sorted};
use warcset_tables::RecordRow;

/// How many captures wait to be read, so that each archive is opened for many of them.
const BATCH: usize = 8 << 10;

/// An original's key, and then its members in the order of time, itself first.
type Order = (Key, bool, Option<i64>);

pub(super) struct Fixes<'a, W> {
    pub collection: &'a Collection,
    pub policy: Policy,
    pub survey: &'a Survey,
    pub ledger: &'a mut Ledger,
    pub file: W,
    /// The file's base name, and how much it holds.
    pub name: &'a str,
    pub size: u64,
    /// `None` unless lines of an index will be replaced.
    pub moves: Option<&'a mut Moves>,
}

/// The members of one family that are read together.
struct Batch {
    original: RecordRow,
    members: Vec<Member>,
    legacy: Legacy,
}

impl<W: Write> Fixes<'_, W> {
    pub fn write(mut self) -> Result<()> {
        let members = self.members()?;
        let (mut members, mut unfinished) = (members.cursor().map_err(sorting)?, None::<Batch>);
        while let Some(name) = members.peek().map(|order| order.0.0.clone()) {
            let (mut batches, mut count) = (Vec::from_iter(unfinished.take()), 0);
            while count < BATCH
                && let Some(((key, ..), member)) =
                    members.pop_if(|it| it.0.0 == name).map_err(sorting)?
            {
                count += 1;
                match batches.last_mut().filter(|batch| key_of(&batch.original) == key) {
                    Some(batch) => batch.members.push(member),
                    None if is_revisit(&member.wanted.row) => self.miss(&member.wanted)?,
                    None => {
                        let original = member.wanted.row.clone();
                        batches.push(Batch {
                            original,
                            members: vec![member],
                            legacy: Legacy::default(),
                        });
                    }
                }
            }
            let last = self.write_batches(&name, batches)?;
            unfinished =
                last.filter(|it| members.peek().is_some_and(|next| next.0 == key_of(&it.original)));
        }
        Ok(())
    }

    /// The wanted captures by original. A revisit has what its own record holds.
    fn members(&mut self) -> Result<Sorted<Order, Member>> {
        let Survey { wanted, hidden, .. } = self.survey;
        let (mut wanted, mut members) = (wanted.cursor().map_err(sorting)?, sorter());
        let mut add = |wanted: Wanted, envelope| {
            let row = &wanted.row;
            let order = (payload_key(row), is_revisit(row), row.fetch_time.map(|time| time.0));
            let is_hidden = hidden.contains(&key_of(row));
            members.push(order, &Member { wanted, envelope, is_hidden }).map_err(sorting)
        };
        while let Some(name) = wanted.peek().map(|key| key.0.clone()) {
            let mut revisits = BTreeMap::new();
            while revisits.len() < BATCH
                && let Some((key, one)) = wanted.pop_if(|key| key.0 == name).map_err(sorting)?
            {
                if is_revisit(&one.row) {
                    drop(revisits.insert(key.1, one))
                } else {
                    add(one, None)?
                }
            }
            if revisits.is_empty() {
                continue;
            }
            let rows = Vec::from_iter(revisits.values().map(|it| (it.row.clone(), ())));
            let read = self.collection.part(&name).and_then(|part| {
                let read = |row: RecordRow, (), record: &Record| {
                    (row.warc_record_index, Envelope::of(&part, record))
                };
                self.collection.read_again(&name, rows, read, |(index, envelope)| {
                    let envelope = envelope.map_err(Error::read(&name))?;
                    revisits.remove(&index).map_or(Ok(()), |revisit| add(revisit, Some(envelope)))
                })
            });
            self.ledger.survive(&name, read)?;
            revisits.values().try_for_each(|revisit| self.miss(revisit))?;
        }
        members.finish().map_err(sorting)
    }

    /// Gives the last batch back, without its members, as more may come.
    fn write_batches(&mut self, name: &str, batches: Vec<Batch>) -> Result<Option<Batch>> {
        let (collection, policy, survey) = (self.collection, self.policy, self.survey);
        let mut settings = collection.settings(name)?;
        settings.charset.repair = policy.repair;
        let (replaces_lines, mut done, mut last) = (self.moves.is_some(), 0, None);
        let read = collection.part(name).and_then(|part| {
            let fix = |original: RecordRow, batch: &Batch, record: &Record| {
                let mut legacy = batch.legacy.clone();
                // The last release took an earlier patch's records for pages.
                if record.fields().get(warc::FIX).is_some() {
                    return Ok((Vec::new(), legacy));
                }
                let capture = Capture::of_row(record, &original, &settings);
                let is_sought =
                    digest_hash(&original).is_some_and(|it| survey.sought.contains(&it));
                let family = Family {
                    original: &original,
                    record,
                    envelope: Envelope::of(&part, record)?,
                    payload: Payload::of(&capture, policy).ok_or_else(|| {
                        io::Error::other("a record is not the text that was scanned")
                    })?,
                    policy,
                    is_regular: record.content().oddities.is_empty(),
                    must_keep_digest: replaces_lines && is_sought,
                };
                io::Result::Ok((family.fix(&batch.members, &mut legacy)?, legacy))
            };
            let rows = batches.iter().map(|batch| (batch.original.clone(), batch));
            collection.read_again(name, rows, fix, |fixed| {
                let ((outcomes, legacy), batch) =
                    (fixed.map_err(Error::read(name))?, &batches[done]);
                done += 1;
                last = Some(legacy).filter(|_| done == batches.len());
                batch
                    .members
                    .iter()
                    .zip(outcomes)
                    .try_for_each(|(it, outcome)| self.record(&it.wanted, outcome))
            })
        });
        self.ledger.survive(name, read)?;
        batches[done..]
            .iter()
            .flat_map(|it| &it.members)
            .try_for_each(|it| self.miss(&it.wanted))?;
        let again = |(batch, legacy): (&Batch, _)| Batch {
            original: batch.original.clone(),
            members: Vec::new(),
            legacy,
        };
        Ok(batches.last().zip(last).map(again))
    }

    fn miss(&mut self, wanted: &Wanted) -> Result<()> {
        let reason = wanted.need.listed(Reason::Unreachable).filter(|_| wanted.is_in_scope);
        reason.map_or(Ok(()), |reason| self.ledger.leave_out(&wanted.row, reason))
    }

    fn record(&mut self, Wanted { row, need, .. }: &Wanted, outcome: Outcome) -> Result<()> {
        outcome.left_out.map_or(Ok(()), |reason| self.ledger.leave_out(row, reason))?;
        let Some(made) = outcome.made else { return Ok(()) };
        let summary = &mut self.ledger.summary;
        *(if made.has_new_body { &mut summary.bodies } else { &mut summary.headers }) += 1;
        summary.pinned += u64::from(*need == Need::Pin);
        if let Some(moves) = &mut self.moves {
            let pointer = Pointer {
                file: self.name.into(),
                offset: self.size,
                length: made.fix.len() as u64,
                mime: made.mime,
                digest: Some(made.digest),
                record_digest: Some(warc::record_digest(&made.fix)),
            };
            moves.add(row, pointer).map_err(sorting)?;
        }
        for member in [made.fix, made.request] {
            self.file.write_all(&member).map_err(Error::output(self.name))?;
            self.size += member.len() as u64;
        }
        Ok(())
    }
}
