//! Of several scans of one archive, the one that counts.

use super::{
    catalog::{Catalog, Moved, Scanned},
    losses::{Loss, Losses},
};
use crate::{find::scanned::settings_of, inputs::Status};
use serde_json::{Map, Value};
use std::{cell::OnceCell, cmp::Reverse, collections::BTreeMap};
use warcset_store::{
    Error, Result,
    identity::{Digest, Holdings},
    location::place_of,
};

const FIRST_WITH_DIGESTS: i32 = 3;

struct Candidate<'a> {
    scanned: Scanned<'a>,
    /// Read only if the digests do not tell.
    holdings: OnceCell<Holdings>,
}

impl Candidate<'_> {
    fn holdings(&self) -> Result<&Holdings> {
        if let Some(holdings) = self.holdings.get() {
            return Ok(holdings);
        }
        let holdings = Holdings::of(self.scanned.snapshot()?.held()?)?;
        Ok(self.holdings.get_or_init(|| holdings))
    }

    fn covers(&self, other: &Self) -> Result<bool> {
        let (own, theirs) = (&self.scanned.row, &other.scanned.row);
        Ok(theirs.captures == 0
            || own.digest == theirs.digest
            || (own.captures > 0 && self.holdings()?.cover(other.holdings()?)))
    }

    /// Whether the other may be left out for this. Releases before digests kept a part of an
    /// archive under a file name of its own as an archive, and their tables stay whole.
    fn stands_for(&self, other: &Self) -> Result<bool> {
        let [own, theirs] = [self, other].map(|it| it.scanned.row.warc_filename.rsplit('/').next());
        let may_be_part = own == theirs || other.scanned.row.schema_version >= FIRST_WITH_DIGESTS;
        Ok(self.covers(other)? && (may_be_part || other.covers(self)?))
    }

    /// Whether the two were read from one file, which has changed between them.
    fn shares_place(&self, other: &Self) -> bool {
        let place = |it: &Self| it.scanned.row.location.as_deref().map(place_of);
        place(self) == place(other)
    }
}

/// Of two that hold the same, the later counts, unless it failed or has less.
fn rank(Scanned { row, .. }: &Scanned) -> impl Ord + use<> {
    let is_read = row.status != Status::Failed.name();
    Reverse((is_read, Loss::Text.is_in(row), Loss::Decisions.is_in(row), row.finished_at.0))
}

struct Choice<'l> {
    losses: &'l mut Losses,
    moved: Vec<Moved>,
}

impl Choice<'_> {
    fn leave_out(
        &mut self,
        Scanned { row: from, .. }: &Scanned,
        Scanned { row: to, .. }: &Scanned,
    ) {
        self.losses.compare(from, to);
        if from.warc_filename != to.warc_filename {
            let (from, to) = (from.warc_filename.to_string(), to.warc_filename.to_string());
            self.moved.push(Moved { from, to });
        }
    }

    /// Those of a group that no other stands for.
    fn distinct<'a>(&mut self, mut group: Vec<Scanned<'a>>) -> Result<Vec<Candidate<'a>>> {
        group.sort_by_cached_key(rank);
        let mut kept: Vec<Candidate> = Vec::new();
        'group: for scanned in group {
            let new = Candidate { scanned, holdings: OnceCell::new() };
            for old in &kept {
                if old.stands_for(&new)? {
                    self.leave_out(&new.scanned, &old.scanned);
                    continue 'group;
                }
            }
            for old in std::mem::take(&mut kept) {
                match new.stands_for(&old)? {
                    true => self.leave_out(&old.scanned, &new.scanned),
                    false => kept.push(old),
                }
            }
            kept.push(new);
        }
        Ok(kept)
    }

    fn one_of_a_name<'a>(&mut self, group: Vec<Scanned<'a>>) -> Result<Option<Scanned<'a>>> {
        let mut distinct = self.distinct(group)?;
        distinct.sort_by_key(|it| it.scanned.row.finished_at.0);
        let Some(latest) = distinct.pop() else { return Ok(None) };
        for earlier in &distinct {
            if !earlier.shares_place(&latest) {
                let [a, b] =
                    [earlier, &latest].map(|it| it.scanned.row.location.as_deref().unwrap_or("?"));
                return Err(Error::Usage(format!(
                    "two archives are named {}: {a} and {b}; scan one under another --base, or \
                     remove it with `warcset prune --input`",
                    latest.scanned.row.warc_filename
                )));
            }
            self.leave_out(&earlier.scanned, &latest.scanned);
        }
        Ok(Some(latest.scanned))
    }
}

fn grouped<'a>(
    all: Vec<Scanned<'a>>,
    key: impl Fn(&Scanned) -> String,
) -> impl Iterator<Item = Vec<Scanned<'a>>> {
    let mut groups: BTreeMap<String, Vec<Scanned>> = BTreeMap::new();
    all.into_iter().for_each(|scanned| groups.entry(key(&scanned)).or_default().push(scanned));
    groups.into_values()
}

/// Each archive once, and the names that are left out. `losses` hears of what only those had.
pub(super) fn choose<'a>(
    all: Vec<Scanned<'a>>,
    losses: &mut Losses,
) -> Result<(Catalog<'a>, Vec<Moved>)> {
    let (mut choice, mut named, mut inputs) =
        (Choice { losses, moved: Vec::new() }, Vec::new(), Vec::new());
    for group in grouped(all, |it| it.row.warc_filename.to_string()) {
        named.extend(choice.one_of_a_name(group)?);
    }
    let start = |it: &Scanned| match &it.row.digest {
        Some(digest) => Digest::first(digest).to_owned(),
        None => format!("/{}", it.row.warc_filename),
    };
    for group in grouped(named, start) {
        inputs.extend(choice.distinct(group)?.into_iter().map(|it| it.scanned));
    }
    inputs.sort_by(|a, b| a.row.warc_filename.cmp(&b.row.warc_filename));
    choice.moved.sort_by(|a, b| a.from.cmp(&b.from));
    Ok((Catalog { inputs }, choice.moved))
}

/// A message for each set of settings but the commonest, with an input that has it.
pub(super) fn odd_settings(catalog: &Catalog) -> Vec<String> {
    let mut groups: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for Scanned { row, .. } in catalog.inputs.iter().filter(|it| it.row.captures > 0) {
        // Written again, as releases differ in the defaults that they write.
        let mut settings = settings_of(row);
        settings.overrides = super::losses::overrides_of(row);
        let settings = serde_json::to_string(&settings).unwrap_or_default();
        groups.entry(settings).or_default().push(&row.warc_filename);
    }
    let parse = |(settings, names): (String, _)| {
        (serde_json::from_str(&settings).unwrap_or_default(), names)
    };
    let mut groups: Vec<(Map<String, Value>, Vec<&str>)> = groups.into_iter().map(parse).collect();
    groups.sort_by_key(|group| group.1.len());
    let Some((usual, _)) = groups.pop() else { return Vec::new() };
    let describe = |(own, names): (Map<String, Value>, Vec<&str>)| {
        let keys = own.keys().chain(usual.keys().filter(|key| !own.contains_key(*key)));
        let keys = keys.filter(|key| own.get(*key) != usual.get(*key));
        let flags =
            Vec::from_iter(keys.map(|key| format!("--{}", key.replace('_', "-")))).join(", ");
        let more =
            if names.len() > 1 { format!(" and {} more", names.len() - 1) } else { String::new() };
        format!("{}{more}: scanned with other settings than the rest: {flags}", names[0])
    };
    groups.into_iter().map(describe).collect()
}
