//! Finds the groups that settle most. One pass counts every question, and the next gathers the
//! largest, so memory holds a number for each group and rows for only a few.

use super::{
    examples::Reader,
    group::{Bystanders, Group, Key, Member, original_key},
    question::{Asker, Doubt, host_id},
    request::{Review, Summary},
    rows::{self, Rows},
};
use crate::garbled::{Fate, Fault, Policy, fate};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap, HashMap, HashSet},
};
use warcset_captures::Overrides;
use warcset_store::Result;
use warcset_tables::RecordRow;

/// How many captures a page names, and how many it shows.
const MOST_LISTED: usize = 25_000;
const MOST_EXAMPLES: usize = 3 * Review::MOST_GROUPS;
const MOST_EXAMPLES_OF_ONE: usize = 20;
/// How many garbled captures a patch is tried on, of those with and without another question.
const MOST_TRIED: usize = 2000;

const ASKING: [&str; 18] = [
    "warc_filename",
    "warc_record_index",
    "warc_type",
    "fetch_time",
    "charset_source",
    "confidence",
    "candidates",
    "verdict",
    "flags",
    "browser_charset",
    "browser_is_right",
    "font_encoding",
    "text_hash",
    "browser_source",
    "document_charset",
    "content_kind",
    "repair",
    "repair_confidence",
];
/// What reading a record again, and trying its fix, takes besides.
const READING: [&str; 7] = [
    "warc_record_offset",
    "warc_record_length",
    "unreadable_date",
    "content_mime_type",
    "referrer_url",
    "referrer_charset",
    "open_to",
];
const SHOWING: [&str; 10] = [
    "url_host_registered_domain",
    "original_filename",
    "original_record_index",
    "http_charset_label",
    "document_charset_label",
    "font_face",
    "detected_charset",
    "language",
    "non_ascii_bytes",
    "crawler_charset",
];

/// What is to go on a page.
#[derive(Default)]
pub(super) struct Found {
    /// The open ones first, and then by size.
    pub groups: Vec<Group>,
    /// By host.
    pub others: BTreeMap<String, Vec<Bystanders>>,
    /// With every group counted as left out.
    pub summary: Summary,
}

pub(super) fn find(rows: &Rows, overrides: &Overrides, reader: &mut Reader) -> Result<Found> {
    let policy = Policy { min_confidence: reader.review.min_confidence, repair: true };
    let mut asker = Asker { policy, overrides, unfixed: HashMap::new() };
    let mut found = Found::default();
    let sizes = count(rows, &mut asker, reader, &mut found.summary)?;

    let mut largest = BinaryHeap::new();
    for (id, size) in sizes.into_iter().filter(|it| it.1 > 0) {
        let is_open = id & 1 == 1;
        found.summary.questions_left_out += u64::from(is_open);
        found.summary.captures_left_out += u64::from(is_open) * size;
        found.summary.settled_left_out += u64::from(!is_open);
        largest.push((Reverse((is_open, size)), id));
        // A few more than fit, to name the sites that come next.
        if largest.len() > Review::MOST_GROUPS + 20 {
            largest.pop();
        }
    }
    let largest = largest.into_sorted_vec();
    if largest.is_empty() {
        return Ok(found);
    }
    let most_listed = share(Vec::from_iter(largest.iter().map(|it| it.0.0.1 as usize)));
    let most_examples = (MOST_EXAMPLES / largest.len()).clamp(3, MOST_EXAMPLES_OF_ONE);
    let mut groups: HashMap<_, _> = largest.iter().map(|it| (it.1, None)).collect();
    let hosts: HashSet<_> = largest.iter().map(|it| it.1 >> 32).collect();
    rows.each_text(&[&ASKING[..], &READING, &SHOWING].concat(), |row| {
        if !rows::is_nameable(&row) || !hosts.contains(&host_id(rows::host(&row))) {
            return;
        }
        let question = asker.question(&row);
        match question.as_ref().and_then(|it| Some((it, groups.get_mut(&it.id())?))) {
            Some((question, group)) => {
                let group = group.get_or_insert_with(|| Group::asking(question, &row));
                group.add(row, most_listed, most_examples);
            }
            None => Bystanders::add(found.others.entry(rows::host(&row).into()).or_default(), &row),
        }
    })?;
    found.groups = largest.iter().filter_map(|it| groups.remove(&it.1)?).collect();
    add_originals(rows, &mut found.groups)?;
    Ok(found)
}

/// Each question's captures, by its id.
fn count(
    rows: &Rows,
    asker: &mut Asker,
    reader: &mut Reader,
    summary: &mut Summary,
) -> Result<HashMap<u64, u64>> {
    let (mut sizes, mut suspects) = (HashMap::new(), [Vec::new(), Vec::new()]);
    rows.each_text(&[&ASKING[..], &READING].concat(), |row| {
        let question = asker.question(&row);
        if !rows::is_nameable(&row) {
            summary.unnameable += u64::from(question.is_some());
            return;
        }
        let id = question.as_ref().map(|it| it.id());
        if let Some(id) = id {
            *sizes.entry(id).or_default() += 1;
        }
        let expects_fix =
            question.is_none_or(|it| it.doubt == Doubt::FalseLabel && it.settled.is_none());
        if expects_fix
            && fate(&row, asker.policy) == Fate::Fix(Fault::Misread)
            && !rows::is_revisit(&row)
        {
            match &mut suspects[usize::from(id.is_some())] {
                suspects if suspects.len() < MOST_TRIED => suspects.push((row, id)),
                _ => summary.untried += 1,
            }
        }
    })?;
    for (row, id, cause) in reader.unfixed(suspects.into_iter().flatten())? {
        if let Some(size) = id.and_then(|id| sizes.get_mut(&id)) {
            *size -= 1;
        }
        asker.unfixed.insert((row.warc_filename.clone(), row.warc_record_index), cause);
        if let Some(question) = asker.question(&row) {
            *sizes.entry(question.id()).or_default() += 1;
        }
    }
    Ok(sizes)
}

/// The most that one group may list, if the small ones leave their share to the large.
fn share(mut sizes: Vec<usize>) -> usize {
    sizes.sort_unstable();
    let mut room = MOST_LISTED;
    for (at, &size) in sizes.iter().enumerate() {
        let share = room / (sizes.len() - at);
        if size > share {
            return share;
        }
        room -= size;
    }
    MOST_LISTED
}

/// Gives each listed revisit its original, whose record is also the one to read.
fn add_originals(rows: &Rows, groups: &mut [Group]) -> Result<()> {
    let members = groups.iter().flat_map(|group| &group.members);
    let mut originals: HashMap<Key, Option<RecordRow>> =
        members.filter_map(|it| Some((it.original_key.clone()?, None))).collect();
    if originals.is_empty() {
        return Ok(());
    }
    let indexes = HashSet::<_>::from_iter(originals.keys().map(|key| key.1));
    let place = [&ASKING[..2], &READING[..3], &["url", "fetch_time"]].concat();
    rows.each(&place, |row| {
        if indexes.contains(&row.warc_record_index) {
            let key = (row.warc_filename.to_string(), row.warc_record_index);
            originals.entry(key).and_modify(|found| *found = Some(row));
        }
    })?;
    let original = |key: Option<Key>| originals.get(&key?)?.as_ref();
    for group in groups {
        for member in &mut group.members {
            member.original = original(member.original_key.take()).map(|it| Member::of(it).into());
        }
        for (row, found) in group.rows.values_mut() {
            *found = original(original_key(row)).cloned().map(Box::new);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_groups_leave_their_room_to_large_ones() {
        assert_eq!(share(vec![1, 2]), MOST_LISTED);
        assert_eq!(share(vec![MOST_LISTED, 10, MOST_LISTED]), (MOST_LISTED - 10) / 2);
    }
}
