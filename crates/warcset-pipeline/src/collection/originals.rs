//! What ties a revisit to its original.
//!
//! The WARC standard offers the original's id, and its URL with its date. Many revisits have
//! neither, and replay then looks for the payload's digest: under the same URL, and then any.

use data_encoding::{BASE32_NOPAD, HEXLOWER_PERMISSIVE};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;
use warcset_tables::{RecordRow, Timestamp};

const SHA1_BYTES: usize = 20;

/// The ways to name an original, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Way {
    IdAndDigest,
    UrlDateAndDigest,
    Id,
    UrlAndDate,
    UrlAndDigest,
    Digest,
    /// For a `server-not-modified` revisit that gives nothing more: the URL's last capture before it.
    Url,
}

/// A revisit and its original have at least one in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Tie {
    /// Long enough that a billion captures have no collision.
    pub hash: [u64; 2],
    pub way: Way,
}

impl Tie {
    /// Whether the original may be dated after the revisit, as clocks and imports allow.
    pub fn allows_later(self) -> bool {
        self.way != Way::Url
    }
}

pub(crate) fn is_revisit(row: &RecordRow) -> bool {
    row.warc_type.as_deref() == Some("revisit")
}

/// The ties by which a row could be an original.
pub(crate) fn offered_by(row: &RecordRow) -> Vec<Tie> {
    if !matches!(row.warc_type.as_deref(), Some("response" | "resource")) {
        return Vec::new();
    }
    let mut ties = ties(row.warc_record_urn.as_deref(), row.url.as_deref(), row.fetch_time, row);
    // An error or a redirect is not what a server says is unmodified.
    ties.retain(|tie| {
        tie.way != Way::Url || row.fetch_status.is_none_or(|status| status / 100 == 2)
    });
    ties
}

/// The ties by which a revisit names its original.
pub(crate) fn sought_by(row: &RecordRow) -> Vec<Tie> {
    let url = row.warc_refers_to_url.as_deref().or(row.url.as_deref());
    let mut ties = ties(row.warc_refers_to_urn.as_deref(), url, row.warc_refers_to_date, row);
    // The digest of a 304 is that of its own empty body, if it is not the original's.
    if row.fetch_status == Some(304) && digest(row).is_some_and(|digest| digest == EMPTY_DIGEST) {
        ties.retain(|tie| matches!(tie.way, Way::Id | Way::UrlAndDate | Way::Url));
    }
    let has_better = ties.iter().any(|tie| tie.way != Way::Url);
    ties.retain(|tie| tie.way != Way::Url || !has_better);
    ties
}

/// The SHA-1 of no bytes.
const EMPTY_DIGEST: &str = "3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ";

/// In one form, as writers give SHA-1 in base 32 or 16, and in either case.
fn digest(row: &RecordRow) -> Option<String> {
    let written = row.content_digest.as_deref()?.trim().trim_end_matches('=').to_ascii_uppercase();
    let value = written.strip_prefix("SHA-1:").unwrap_or(&written);
    match HEXLOWER_PERMISSIVE.decode(value.as_bytes()) {
        Ok(bytes) if bytes.len() == SHA1_BYTES => Some(BASE32_NOPAD.encode(&bytes)),
        _ => (!matches!(value, "" | "-")).then(|| value.into()),
    }
}

fn ties(id: Option<&str>, url: Option<&str>, time: Option<Timestamp>, row: &RecordRow) -> Vec<Tie> {
    // As in a replay index, the scheme does not count, and a date is good to the second.
    let url = url.map(|url| url.split_once("://").map_or(url, |it| it.1).as_bytes());
    let second = time.map(|time| time.0.div_euclid(1_000_000).to_le_bytes());
    let (id, second, digest) =
        (id.map(str::as_bytes), second.as_ref().map(|it| &it[..]), digest(row));
    let digest = digest.as_deref().map(str::as_bytes);
    let ways: [(Way, &[Option<&[u8]>]); 7] = [
        (Way::IdAndDigest, &[id, digest]),
        (Way::UrlDateAndDigest, &[url, second, digest]),
        (Way::Id, &[id]),
        (Way::UrlAndDate, &[url, second]),
        (Way::UrlAndDigest, &[url, digest]),
        (Way::Digest, &[digest]),
        (Way::Url, &[url]),
    ];
    let tie = |(way, values): (Way, &[Option<&[u8]>])| {
        let hash = |seed: u64| {
            values
                .iter()
                .try_fold(seed, |seed, value| Some(XxHash3_64::oneshot_with_seed(seed, (*value)?)))
        };
        Some(Tie { hash: [hash(way as u64)?, hash(!(way as u64))?], way })
    };
    ways.into_iter().filter_map(tie).collect()
}
