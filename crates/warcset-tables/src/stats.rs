//! `stats` from `records`.

use crate::{RecordRow, StatsRow, Text};
use hashbrown::HashTable;
use std::hash::BuildHasher;

/// About 20 MB of groups. Counts add up, so a key may stand in several rows.
const MOST_GROUPS: usize = 50_000;

/// Counts rows of `records` by the keys of `stats`.
#[derive(Debug, Default)]
pub struct Stats {
    groups: HashTable<(u64, StatsRow)>,
    hasher: ahash::RandomState,
}

/// The keys that have the same name and type in both tables.
macro_rules! keys {
    ($($name:ident),*) => {
        fn keys(row: &RecordRow) -> [&Option<Text>; [$(stringify!($name)),*].len()] {
            [$(&row.$name),*]
        }

        fn has_keys(group: &StatsRow, row: &RecordRow) -> bool {
            $(group.$name == row.$name)&&* && group.warc_filename == row.warc_filename
        }

        fn group_of(row: &RecordRow, fetch_year: Option<i16>) -> StatsRow {
            let warc_filename = row.warc_filename.clone();
            StatsRow { warc_filename, fetch_year, $($name: row.$name.clone(),)* ..StatsRow::default() }
        }
    };
}

keys! {
    url_host_tld, content_kind, verdict, charset, charset_source, browser_charset, browser_source,
    detected_charset, role, warc_type
}

impl Stats {
    /// Counts a capture.
    pub fn add(&mut self, row: &RecordRow) {
        let time = row.fetch_time.and_then(|time| jiff::Timestamp::from_microsecond(time.0).ok());
        let year = time.map(|time| jiff::tz::Offset::UTC.to_datetime(time).year());
        let hash = BuildHasher::hash_one(&self.hasher, (&row.warc_filename, year, keys(row)));
        let is_its = |(_, group): &(_, StatsRow)| group.fetch_year == year && has_keys(group, row);
        let entry = self.groups.entry(hash, is_its, |(hash, _)| *hash);
        let (_, group) = entry.or_insert_with(|| (hash, group_of(row, year))).into_mut();
        group.captures += 1;
        group.payload_bytes = group.payload_bytes.saturating_add(row.payload_bytes.unwrap_or(0));
        group.captures_with_errors += i64::from(row.decode_errors > Some(0));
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
