//! `stats` from `records`.

use crate::{RecordView, StatsRow, Text};
use hashbrown::HashTable;
use std::sync::LazyLock;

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
            $(a.$name == b.$name)&&*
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

impl Stats {
    /// Counts a capture.
    pub fn add(&mut self, row: &RecordView) {
        let time = row.fetch_time.and_then(|time| jiff::Timestamp::from_microsecond(time.0).ok());
        let year = time.map(|time| jiff::tz::Offset::UTC.to_datetime(time).year());
        let hash = HASHER.hash_one((&row.warc_filename, &row.url_host_tld, year, marks(row)));
        let is_its = |(_, group): &(_, StatsRow)| group.fetch_year == year && has_keys(group, row);
        let entry = self.groups.entry(hash, is_its, |(hash, _)| *hash);
        let (_, group) = entry.or_insert_with(|| (hash, group_of(row, year))).into_mut();
        count(group, 1, row.payload_bytes.unwrap_or(0), (row.decode_errors > Some(0)).into());
    }

    /// Counts all that another has counted.
    pub fn merge(&mut self, other: Self) {
        for (hash, more) in other.groups {
            match self.groups.find_mut(hash, |(_, group)| have_same_keys(group, &more)) {
                Some((_, group)) => {
                    count(group, more.captures, more.payload_bytes, more.captures_with_errors);
                }
                None => _ = self.groups.insert_unique(hash, (hash, more), |(hash, _)| *hash),
            }
        }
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

fn count(group: &mut StatsRow, captures: i64, payload_bytes: i64, with_errors: i64) {
    group.captures += captures;
    group.payload_bytes = group.payload_bytes.saturating_add(payload_bytes);
    group.captures_with_errors += with_errors;
}
