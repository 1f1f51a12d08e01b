//! How a merge changes a row.

use warcset_captures::{ARCHIVE_UNREACHABLE, LINKS_OVER_LIMIT, profile::Profile};
use warcset_tables::RecordRow;

/// Copies some columns of one row to another.
macro_rules! copy {
    ($from:expr => $to:expr, $($column:ident),* $(,)?) => { $($to.$column.clone_from(&$from.$column);)* };
}

pub(super) fn flag(row: &mut RecordRow, name: &'static str) {
    if !has_flag(row, name) {
        row.flags.push(name.into());
    }
}

pub(super) fn has_flag(row: &RecordRow, name: &str) -> bool {
    row.flags.iter().any(|flag| flag == name)
}

/// What a browser shows is unknown if that turns on a link that may have found no room.
pub(super) fn withhold_guess(row: &mut RecordRow) {
    let may_inherit = || Profile::of_row(row).is_some_and(|profile| !profile.reached_by.is_empty());
    let may_lack_link = has_flag(row, LINKS_OVER_LIMIT.0) && row.referrer_url.is_none();
    if may_lack_link && may_inherit() && row.charset.as_deref() != Some("US-ASCII") {
        row.browser_is_right = None;
    }
}

/// The row of a capture that was decided again, with what only its scan knew.
pub(super) fn decided_again(scanned: &RecordRow, mut new: RecordRow) -> RecordRow {
    copy!(scanned => new, warc_record_index, accept_charset, crawler_charset);
    // These tell of the capture alone, as only a curator's rule leaves it.
    if new.charset_source.as_deref() != Some("override") && scanned.role.is_some() {
        copy!(scanned => new, open_to, sure_charset);
    }
    new
}

/// The answers that follow from a response's HTTP head and URL.
fn copy_browsers_view(from: &RecordRow, to: &mut RecordRow) {
    copy!(from => to, http_charset_label, http_charset, referrer_url, referrer_charset, tld_mode,
        detected_charset, browser_charset, browser_source, verdict, browser_is_right);
}

/// A revisit with its original's payload. `as_served` is that payload decided under the revisit's
/// own head and URL, where those differ; `None` if that could not be done.
pub(super) fn revisit(
    own: &RecordRow,
    original: &RecordRow,
    as_served: Option<&RecordRow>,
) -> RecordRow {
    let mut row = original.clone();
    copy!(own => row, warc_filename, warc_record_index, warc_record_offset, warc_record_length,
        warc_type, warc_record_urn, url, url_host_name, url_host_tld, url_host_registered_domain,
        fetch_time, unreadable_date, warc_refers_to_urn, warc_refers_to_url, warc_refers_to_date,
        accept_charset, crawler_charset, http_head_hash, open_to, sure_charset);
    row.fetch_status = own.fetch_status.or(original.fetch_status);
    row.content_mime_type = own
        .content_mime_type
        .clone()
        .filter(|_| own.fetch_status.is_some())
        .or(row.content_mime_type);
    row.content_digest = own.content_digest.clone().or(row.content_digest);
    row.original_filename = Some(original.warc_filename.to_string().into());
    row.original_record_index = Some(original.warc_record_index);
    match as_served {
        Some(served) => {
            copy_browsers_view(served, &mut row);
            if served.charset.is_some() {
                row.flags.clone_from(&served.flags);
            }
        }
        None => {
            copy_browsers_view(own, &mut row);
            flag(&mut row, ARCHIVE_UNREACHABLE.0);
        }
    }
    for name in [LINKS_OVER_LIMIT.0, ARCHIVE_UNREACHABLE.0]
        .into_iter()
        .filter(|name| has_flag(original, name))
    {
        flag(&mut row, name);
    }
    if original.browser_is_right.is_none() && has_flag(original, LINKS_OVER_LIMIT.0) {
        row.browser_is_right = None;
    }
    let own_flags =
        Vec::from_iter(own.flags.iter().filter(|flag| !row.flags.contains(flag)).cloned());
    row.flags.extend(own_flags);
    row
}
