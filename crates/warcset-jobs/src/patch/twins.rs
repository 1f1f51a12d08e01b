//! Captures of one URL key and second. Replay serves one, and a fix of another would oust it.

use super::{
    ledger::{Ledger, hash, sorting},
    request::Request,
};
use crate::find::Collection;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};
use url::Url;
use warcset_store::{Error, Result, sorter::Sorted};
use warcset_tables::RecordRow;

type Key = (Arc<str>, i64);

/// The moments of the captures that may get a record.
#[derive(Default)]
pub(super) struct Twins(HashSet<u64>);

#[derive(Serialize, Deserialize)]
pub(super) struct Twin {
    key: Key,
    offset: Option<i64>,
    /// The hundreds of its status. ReplayWeb.page serves a 2xx, and pywb the lowest.
    class: i16,
    /// What pywb's lines sort by.
    order: (bool, [Option<String>; 3]),
    is_fixed: bool,
}

/// What indexes take for one URL: their keys ignore the scheme, `www`, letter case, escapes, a last
/// slash and the order of a query.
fn url_key(url: &str) -> u64 {
    let Ok(url) = Url::parse(url) else { return hash(url) };
    let plain = |text| Vec::from_iter(percent_decode_str(text).map(|it| it.to_ascii_lowercase()));
    let host = url.host_str().unwrap_or_default();
    let www = host
        .strip_prefix("www")
        .map(|rest| rest.trim_start_matches(|it: char| it.is_ascii_digit()));
    let host = www.and_then(|rest| rest.strip_prefix('.')).unwrap_or(host);
    let mut query = Vec::from_iter(url.query().unwrap_or_default().split('&').map(plain));
    query.sort();
    hash((host, url.port(), plain(url.path().trim_end_matches('/')), query))
}

fn second(row: &RecordRow) -> Option<i64> {
    Some(row.fetch_time?.0.div_euclid(1_000_000))
}

fn moment(row: &RecordRow) -> Option<u64> {
    Some(hash((url_key(row.url.as_deref()?), second(row)?)))
}

impl Twins {
    pub fn watch(&mut self, row: &RecordRow) {
        self.0.extend(moment(row));
    }

    /// A row at a moment that is watched.
    pub fn of(&self, row: &RecordRow, is_fixed: impl Fn() -> bool) -> Option<(u64, Twin)> {
        let kind =
            row.warc_type.as_deref().filter(|&kind| kind != "conversion" && !self.0.is_empty())?;
        let moment = moment(row).filter(|moment| self.0.contains(moment))?;
        let order = [&row.url, &row.content_mime_type, &row.content_digest];
        let twin = Twin {
            key: (row.warc_filename.clone(), row.warc_record_index),
            offset: row.warc_record_offset,
            class: row.fetch_status.map_or(2, |status| status / 100),
            order: (kind == "revisit", order.map(|it| it.as_deref().map(Into::into))),
            is_fixed: is_fixed(),
        };
        Some((moment, twin))
    }
}

/// Of twins that replay cannot tell apart, those that one with a better status hides, or a like one
/// that sorts first and gets no fix.
fn hidden_among<'a>(twins: &[&'a Twin]) -> Vec<&'a Twin> {
    let best = twins.iter().map(|twin| twin.class).min();
    let unfixed = twins.iter().filter(|twin| !twin.is_fixed && Some(twin.class) == best);
    let first = unfixed.map(|twin| &twin.order).min();
    let is_hidden =
        |twin: &&Twin| Some(twin.class) > best || first.is_some_and(|first| *first < twin.order);
    twins.iter().copied().filter(is_hidden).collect()
}

pub(super) fn hidden(
    rivals: &Sorted<u64, Twin>,
    collection: &Collection,
    ledger: &mut Ledger,
) -> Result<HashSet<Key>> {
    let (mut rivals, mut contests) = (rivals.cursor().map_err(sorting)?, Vec::new());
    while let Some(&moment) = rivals.peek() {
        let mut twins = Vec::new();
        while let Some((_, twin)) = rivals.pop_if(|&own| own == moment).map_err(sorting)? {
            twins.push(twin);
        }
        if !hidden_among(&Vec::from_iter(&twins)).is_empty() {
            contests.push(twins);
        }
    }
    // A POST has a key of its own, which only its request shows.
    let mut all = Vec::from_iter(contests.iter().flatten());
    all.sort_by_key(|twin| &twin.key);
    let mut forms = HashMap::new();
    for of_file in all.chunk_by(|a, b| a.key.0 == b.key.0) {
        let name = &of_file[0].key.0;
        let read = collection.part(name).and_then(|part| {
            of_file.iter().filter_map(|twin| Some((twin, twin.offset?))).try_for_each(
                |(twin, offset)| {
                    let request =
                        Request::at(&part, offset.cast_unsigned()).map_err(Error::read(name))?;
                    forms.insert(&twin.key, request.map(|request| request.form));
                    Ok(())
                },
            )
        });
        ledger.survive(name, read)?;
    }
    let form = |twin: &Twin| forms.get(&twin.key).copied().flatten();
    let mut hidden = HashSet::new();
    for twins in &contests {
        let mut twins = Vec::from_iter(twins);
        twins.sort_by_key(|twin| form(twin));
        let alike = twins.chunk_by(|a, b| form(a) == form(b));
        hidden.extend(alike.flat_map(hidden_among).map(|twin| twin.key.clone()));
    }
    Ok(hidden)
}
