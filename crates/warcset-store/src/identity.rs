//! When two inputs are one archive. `scan`, `merge`, `export` and `prune` all go by this:
//!
//! - Inputs that lie in one place are one file, whatever their names.
//! - An input that holds every capture of another stands for it: it is that archive, moved, copied,
//!   recompressed or grown.
//! - Any other two are different archives, and never share a name.
//!
//! What an input holds is taken from its rows. So that costs no pass over the archive, and is known
//! of tables that an earlier release wrote.

use crate::Result;
use twox_hash::XxHash3_64;
use warcset_archive::Oddity;
use warcset_tables::{RecordRow, RecordView};

/// The columns of `records` that identity turns on.
pub const COLUMNS: &[&str] = &[
    "warc_record_index",
    "warc_record_urn",
    "url",
    "fetch_time",
    "content_digest",
    "payload_bytes",
    "non_ascii_bytes",
    "charset",
    "text_hash",
    "flags",
];

fn chain(seed: u64, text: Option<&str>) -> u64 {
    XxHash3_64::oneshot_with_seed(seed, text.unwrap_or_default().as_bytes())
}

/// One capture, as far as no name and no setting changes it.
#[derive(Clone, Copy)]
struct Held {
    /// Of its id, URL and date.
    key: u64,
    index: i64,
    is_damaged: bool,
    /// Hashes of its payload's digest and sizes. 0 is unknown.
    payload: [u32; 3],
    /// Hashes of its charset, and of its text under that.
    text: Option<(u32, u32)>,
}

impl Held {
    fn of(row: &RecordView) -> Self {
        let has = |oddity: Oddity| row.flags.iter().any(|flag| flag == oddity.name());
        let is_all_read = !has(Oddity::PayloadOverLimit);
        let hash = |text: &str| chain(0, Some(text)) as u32;
        let size = |size: Option<i64>| size.filter(|_| is_all_read).map_or(0, |it| (it + 1) as u32);
        let time = row.fetch_time.map_or(0, |time| time.0.cast_unsigned());
        let text = row.charset.as_deref().zip(row.text_hash).filter(|_| is_all_read);
        Self {
            key: chain(chain(time, row.warc_record_urn.as_deref()), row.url.as_deref()),
            index: row.warc_record_index,
            is_damaged: has(Oddity::RecordDamaged),
            payload: [
                row.content_digest.as_deref().map_or(0, hash),
                size(row.payload_bytes),
                size(row.non_ascii_bytes),
            ],
            text: text.map(|(charset, text)| (hash(charset), text as u32)),
        }
    }

    /// Whether nothing that is known of both tells them apart.
    fn agrees_with(&self, other: &Self) -> bool {
        self.payload.iter().zip(other.payload).all(|(&a, b)| a == b || a == 0 || b == 0)
            && self.text.zip(other.text).is_none_or(|(a, b)| a.0 != b.0 || a.1 == b.1)
    }
}

/// `inputs.digest`, summed up from rows in any order. Inputs with equal ones hold the same. With
/// other settings one archive may get another, but with the same [`first`](Self::first).
#[derive(Default)]
pub struct Digest {
    first: Option<(i64, u64)>,
    sum: u64,
}

/// What one capture adds to a [`Digest`], wherever it stands.
#[derive(Clone, Copy)]
pub struct Term {
    key: u64,
    hash: u64,
}

impl Term {
    /// Its `warc_record_index` need not be known.
    pub fn of(row: &RecordView) -> Self {
        let Held { key, is_damaged, payload: [a, b, c], text, .. } = Held::of(row);
        let facts = [a, b, c, text.unwrap_or_default().1, is_damaged.into()].map(u32::to_le_bytes);
        Self { key, hash: XxHash3_64::oneshot_with_seed(key, facts.as_flattened()) }
    }
}

impl Digest {
    /// Counts one capture in.
    pub fn add(&mut self, row: &RecordRow) {
        self.add_term(row.warc_record_index, Term::of(row));
    }

    /// The same, for the capture at `index`.
    pub fn add_term(&mut self, index: i64, Term { key, hash }: Term) {
        self.merge(Self { first: Some((index, key)), sum: hash });
    }

    /// Counts in all that another has counted.
    pub fn merge(&mut self, other: Self) {
        self.first = self.first.into_iter().chain(other.first).min();
        self.sum = self.sum.wrapping_add(other.sum);
    }

    /// The digest of all these rows.
    pub fn of(rows: impl Iterator<Item = Result<RecordRow>>) -> Result<Option<String>> {
        let mut digest = Self::default();
        for row in rows {
            digest.add(&row?);
        }
        Ok(digest.finish())
    }

    /// `None` without captures.
    pub fn finish(&self) -> Option<String> {
        self.first.map(|(_, first)| format!("{first:016x}-{:016x}", self.sum))
    }

    /// The part that an archive shares with its cut and its grown copies.
    pub fn first(digest: &str) -> &str {
        digest.split('-').next().unwrap_or_default()
    }
}

/// The captures of an input, at 40 bytes each.
pub struct Holdings(Vec<Held>);

impl Holdings {
    /// From an input's rows, in any order.
    pub fn of(rows: impl Iterator<Item = Result<RecordRow>>) -> Result<Self> {
        let mut all: Vec<_> = rows.map(|row| Ok(Held::of(&row?))).collect::<Result<_>>()?;
        all.sort_unstable_by_key(|held| (held.key, held.index));
        Ok(Self(all))
    }

    fn whole(&self) -> impl Iterator<Item = &Held> {
        self.0.iter().filter(|held| !held.is_damaged)
    }

    /// Whether these have every whole capture of the others.
    pub fn cover(&self, other: &Self) -> bool {
        if other.whole().next().is_none() {
            let has = |held: &Held| self.0.binary_search_by_key(&held.key, |own| own.key).is_ok();
            return other.0.iter().all(has);
        }
        let mut own = self.whole();
        other.whole().all(|held| {
            let mut candidates = own.by_ref().take_while(|own| own.key <= held.key);
            candidates.any(|own| own.key == held.key && own.agrees_with(held))
        })
    }

    /// Whether one of the two covers the other.
    pub fn are_related_to(&self, other: &Self) -> bool {
        self.cover(other) || other.cover(self)
    }
}

/// Stands for a capture's id, URL and date.
pub fn key_of(row: &RecordRow) -> u64 {
    Held::of(row).key
}
