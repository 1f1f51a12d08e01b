//! Joins each revisit to its original, across files and sites.

use super::{
    archives::{Archives, BATCH},
    catalog::RecordId,
    filter::Filter,
    work::{RevisitHead, Task, Work},
};
use crate::find::scanned::is_record_of;
use serde::{Deserialize, Serialize};
use std::io;
use warcset_captures::{
    Position,
    context::originals::{self, Step, Walk, Way},
    read::Head,
};
use warcset_store::sorter::{Budget, Sorted, Sorter};
use warcset_tables::RecordRow;

type TieKey = (Step, RecordId);

/// What a revisit needs to know of its original before that is read.
#[derive(Clone, Serialize, Deserialize)]
struct Original {
    id: RecordId,
    head_hash: Option<i64>,
    is_text: bool,
    is_in_shard: bool,
}

/// For one revisit, its originals come first, the surest of them foremost, and then its row.
#[derive(Serialize, Deserialize)]
enum Match {
    Original(Original),
    Row(Box<RecordRow>),
}

type MatchKey = (RecordId, bool, Option<Way>);

pub(super) struct Revisits {
    sought: Filter,
    ties: Sorter<TieKey, Option<Original>>,
    matches: Sorter<MatchKey, Match>,
}

impl Revisits {
    pub fn new(budget: &Budget) -> Self {
        Self { sought: Filter::new(), ties: Sorter::new(budget), matches: Sorter::new(budget) }
    }

    /// All revisits are added before any other row is offered.
    pub fn add(&mut self, id: RecordId, row: RecordRow) -> io::Result<()> {
        for step in originals::sought_by(&row) {
            self.sought.insert(step.tie.hash[0]);
            self.ties.push((step, id.clone()), &None)?;
        }
        self.matches.push((id, true, None), &Match::Row(row.into()))
    }

    pub fn offer(&mut self, id: &RecordId, row: &RecordRow, is_in_shard: bool) -> io::Result<()> {
        if self.sought.is_empty() {
            return Ok(());
        }
        for step in
            originals::offered_by(row).into_iter().filter(|it| self.sought.may_hold(it.tie.hash[0]))
        {
            let original = Original {
                id: id.clone(),
                head_hash: row.http_head_hash,
                is_text: row.charset.is_some(),
                is_in_shard,
            };
            self.ties.push((step, id.clone()), &Some(original))?;
        }
        Ok(())
    }

    /// Gives `work` each revisit whose original is in the shard, and `unresolved` each that has none.
    pub fn resolve(
        mut self,
        archives: &mut Archives,
        work: &mut Work,
        mut unresolved: impl FnMut(RecordId, RecordRow) -> io::Result<()>,
    ) -> io::Result<()> {
        pair(&self.ties.finish()?, &mut self.matches)?;
        let matches = self.matches.finish()?;
        let mut matches = matches.cursor()?;
        while let Some(part) = matches.peek().map(|key| key.0.part.clone()) {
            let (mut with_own_head, mut surest) = (Vec::new(), None);
            while with_own_head.len() < BATCH
                && let Some(((id, ..), found)) = matches.pop_if(|key| key.0.part == part)?
            {
                let row = match found {
                    Match::Original(original) => {
                        surest.get_or_insert(original);
                        continue;
                    }
                    Match::Row(row) => row,
                };
                match surest.take() {
                    None => unresolved(id, *row)?,
                    Some(original) if !original.is_in_shard => {}
                    Some(original) if original.is_text && may_differ(&row, &original) => {
                        with_own_head.push((Position::of(&row), (id, row, original.id)));
                    }
                    Some(original) => {
                        work.push(original.id, &Task::Revisit(id, row, RevisitHead::Originals))?
                    }
                }
            }
            archives.read(
                &part,
                &with_own_head,
                |(_, row, _), record| is_record_of(row, record).then(|| Head::of_revisit(record)),
                |(id, row, original), head| {
                    let head = match head {
                        Some(Some(head)) => RevisitHead::Own(head),
                        Some(None) => RevisitHead::Originals,
                        None => RevisitHead::Unknown,
                    };
                    work.push(original.clone(), &Task::Revisit(id.clone(), row.clone(), head))
                },
            )?;
        }
        Ok(())
    }
}

/// Whether a revisit's head could say otherwise than its original's. Format version 1 has no hash.
fn may_differ(revisit: &RecordRow, original: &Original) -> bool {
    match revisit.http_head_hash {
        Some(hash) => original.head_hash != Some(hash),
        None => revisit.role.is_none() && revisit.fetch_status.is_some(),
    }
}

/// For each tie of each revisit, finds the last original before it, or else the first after it.
fn pair(
    ties: &Sorted<TieKey, Option<Original>>,
    matches: &mut Sorter<MatchKey, Match>,
) -> io::Result<()> {
    // The leader finds each tie's first original, so that the revisits before it need not be held.
    let (mut leader, mut follower) = (ties.cursor()?, ties.cursor()?);
    while let Some(tie) = leader.peek().map(|key| key.0.tie) {
        let mut first = None;
        while let Some(((step, _), original)) = leader.pop_if(|key| key.0.tie == tie)? {
            first = first.or(original.filter(|_| step.serves_earlier()));
        }
        let mut walk = Walk::new(first);
        while let Some(((step, id), original)) = follower.pop_if(|key| key.0.tie == tie)? {
            if let Some(original) = walk.take(&step, original) {
                matches.push((id, false, Some(tie.way)), &Match::Original(original.clone()))?;
            }
        }
    }
    Ok(())
}
