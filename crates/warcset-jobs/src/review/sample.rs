//! A random sample to label. It depends on the seed and the captures, and not on their files or order.

use super::{
    group::Group,
    question::Doubt,
    rows::{self, Rows},
    survey::Found,
};
use std::collections::BTreeMap;
use twox_hash::XxHash3_64;
use warcset_store::Result;
use warcset_tables::RecordRow;

const COLUMNS: [&str; 22] = [
    "warc_filename",
    "warc_record_index",
    "warc_record_offset",
    "warc_record_length",
    "warc_type",
    "url_host_registered_domain",
    "fetch_time",
    "unreadable_date",
    "content_mime_type",
    "content_kind",
    "content_digest",
    "bom_charset",
    "http_charset",
    "document_charset",
    "detected_charset",
    "detected_charset_generic",
    "browser_charset",
    "candidates",
    "flags",
    "referrer_url",
    "referrer_charset",
    "open_to",
];

/// Plain ASCII has nothing to judge, and a revisit no bytes of its own.
pub(super) fn draw(rows: &Rows, size: usize, seed: u64) -> Result<Found> {
    let mut drawn = BTreeMap::new();
    rows.each_text(&COLUMNS, |row| {
        let is_ascii = row.charset.as_deref() == Some("US-ASCII");
        if is_ascii || rows::is_revisit(&row) || !rows::is_nameable(&row) {
            return;
        }
        let second = row.fetch_time.map_or(0, |time| time.0.div_euclid(1_000_000));
        let salt = XxHash3_64::oneshot_with_seed(seed, &second.to_le_bytes());
        let lot = XxHash3_64::oneshot_with_seed(salt, rows::url(&row).as_bytes());
        if drawn.len() < size || drawn.last_key_value().is_some_and(|(&last, _)| lot < last) {
            drawn.entry(lot).or_insert(row);
        }
        if drawn.len() > size {
            drawn.pop_last();
        }
    })?;
    let groups = Vec::from_iter(drawn.into_iter().map(|(lot, row)| group(row, lot)));
    let mut found = Found { groups, ..Found::default() };
    found.summary.questions_left_out = found.groups.len() as u64;
    found.summary.captures_left_out = found.groups.len() as u64;
    Ok(found)
}

/// Every answer that anyone gave, in an order that tells nothing. Two more are always there, so that
/// no reading stands alone.
fn group(row: RecordRow, lot: u64) -> Group {
    let answers = [
        &row.charset,
        &row.browser_charset,
        &row.detected_charset,
        &row.detected_charset_generic,
        &row.bom_charset,
        &row.http_charset,
        &row.document_charset,
    ];
    let candidates = row.candidates.iter().flatten().take(3).map(|it| &*it.charset);
    let names = answers.into_iter().filter_map(Option::as_deref).chain(candidates);
    let mut rivals = Vec::from_iter(names.chain(["UTF-8", "windows-1252"]).map(String::from));
    rivals.sort_by_key(|name| XxHash3_64::oneshot_with_seed(lot, name.as_bytes()));
    rivals.dedup();
    let wording = ("Which text reads right?".into(), String::new());
    let mut group = Group { rivals, ..Group::new(&row, Doubt::Sampled, wording) };
    let digest = row.content_digest.as_deref().map(Into::into);
    group.add(row, 1, 1);
    (group.members[0].digest, group.wants_fix) = (digest, false);
    group
}
