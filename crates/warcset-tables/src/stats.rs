//! `stats` from `records`.

use crate::{RecordView, StatsRow, Text};
use hashbrown::HashTable;
use std::{
    borrow::Borrow,
    sync::{Arc, LazyLock},
};

/// About 20 MB of groups. Counts add up, so a key may stand in several rows.
const MOST_GROUPS: usize = 50_000;

/// One for all, so that a hash holds in any table.
static HASHER: LazyLock<ahash::RandomState> = LazyLock::new(Default::default);

/// Counts rows of `records` by the keys of `stats`.
#[derive(Debug, Default)]
pub struct Stats {
    groups: HashTable<(u64, StatsRow)>,
}

/// The keys that have the same name in both tables, and are always constants.
macro_rules! keys {
    ($($name:ident),*) => {
        fn marks(row: &RecordView) -> [u8; [$(stringify!($name)),*].len()] {
            [$(mark(&row.$name)),*]
        }

        fn has_keys(group: &StatsRow, row: &RecordView) -> bool {
            $(is_same(&group.$name, &row.$name))&&*
                && group.url_host_tld == row.url_host_tld
                && group.warc_filename == row.warc_filename
        }

        fn have_same_keys(a: &StatsRow, b: &StatsRow) -> bool {
            $(is_same(&a.$name, &b.$name))&&*
                && (&a.url_host_tld, &a.warc_filename, a.fetch_year)
                    == (&b.url_host_tld, &b.warc_filename, b.fetch_year)
        }

        fn group_of(row: &RecordView, fetch_year: Option<i16>) -> StatsRow {
            StatsRow {
                warc_filename: row.warc_filename.clone(),
                url_host_tld: row.url_host_tld.as_deref().map(|tld| tld.to_owned().into()),
                fetch_year,
                $($name: row.$name.clone(),)*
                ..StatsRow::default()
            }
        }
    };
}

keys! {
    content_kind, verdict, charset, charset_source, browser_charset, browser_source,
    detected_charset, role, warc_type
}

/// What one capture adds to `stats`. It outlives a row that borrows its strings.
#[derive(Debug)]
pub struct Count {
    hash: u64,
    /// Its counts are 0.
    keys: Arc<StatsRow>,
    payload_bytes: Option<i64>,
    decode_errors: Option<i64>,
}

/// Makes [`Count`]s, of which those with the same keys share them.
#[derive(Default)]
pub struct Keys(HashTable<(u64, Arc<StatsRow>)>);

impl Keys {
    /// The count of one capture.
    pub fn count(&mut self, row: &RecordView) -> Count {
        let (hash, keys) = group_in(&mut self.0, row);
        let RecordView { payload_bytes, decode_errors, .. } = *row;
        Count { hash: *hash, keys: keys.clone(), payload_bytes, decode_errors }
    }
}

/// A row's group, which is added if it is new.
fn group_in<'a, G: Borrow<StatsRow> + From<StatsRow>>(
    groups: &'a mut HashTable<(u64, G)>,
    row: &RecordView,
) -> &'a mut (u64, G) {
    let time = row.fetch_time.and_then(|time| jiff::Timestamp::from_microsecond(time.0).ok());
    let year = time.map(|time| jiff::tz::Offset::UTC.to_datetime(time).year());
    let hash = HASHER.hash_one((&row.warc_filename, &row.url_host_tld, year, marks(row)));
    let is_its =
        |(_, group): &(_, G)| group.borrow().fetch_year == year && has_keys(group.borrow(), row);
    let entry = groups.entry(hash, is_its, |(hash, _)| *hash);
    entry.or_insert_with(|| (hash, group_of(row, year).into())).into_mut()
}

impl Stats {
    /// Counts a capture.
    pub fn add(&mut self, row: &RecordView) {
        add_to(&mut group_in(&mut self.groups, row).1, row.payload_bytes, row.decode_errors);
    }

    /// The same, for one that another thread has read.
    pub fn add_count(&mut self, count: &Count) {
        let is_its = |(_, group): &(_, StatsRow)| have_same_keys(group, &count.keys);
        let entry = self.groups.entry(count.hash, is_its, |(hash, _)| *hash);
        let (_, group) = entry.or_insert_with(|| (count.hash, (*count.keys).clone())).into_mut();
        add_to(group, count.payload_bytes, count.decode_errors);
    }

    /// Whether it is time to [`drain`](Self::drain), to keep memory bounded.
    pub fn is_full(&self) -> bool {
        self.groups.len() >= MOST_GROUPS
    }

    /// Takes the counts so far, sorted.
    pub fn drain(&mut self) -> Vec<StatsRow> {
        let mut rows: Vec<_> = self.groups.drain().map(|(_, group)| group).collect();
        rows.sort_unstable();
        rows
    }
}

/// One constant is nearly always at one address.
fn is_same(a: &Option<Text>, b: &Option<Text>) -> bool {
    a.as_deref().zip(b.as_deref()).is_some_and(|(a, b)| std::ptr::eq(a, b)) || a == b
}

/// A byte that tells most constants apart, and is quicker to hash.
fn mark(constant: &Option<Text>) -> u8 {
    let bytes = constant.as_deref().unwrap_or_default().as_bytes();
    bytes.last().map_or(0, |last| last.wrapping_add((bytes.len() as u8).wrapping_mul(37)))
}

fn add_to(group: &mut StatsRow, payload_bytes: Option<i64>, decode_errors: Option<i64>) {
    group.captures += 1;
    group.payload_bytes = group.payload_bytes.saturating_add(payload_bytes.unwrap_or(0));
    group.captures_with_errors += i64::from(decode_errors > Some(0));
}
