//! What ties a revisit to its original.
//!
//! The WARC standard offers the original's id, and its URL with its date. Many revisits have
//! neither, and replay then looks for the payload's digest: under the same URL, and then any.
//! Rows give [`Step`]s, and a [`Walk`] over one tie's steps in order finds each revisit's original.

use crate::read::Role;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;
use warcset_archive::Digest;
use warcset_tables::RecordRow;

const NOT_MODIFIED: i16 = 304;
/// In microseconds, how far `WARC-Refers-To-Date` may be from the date of the capture that it
/// means. Common Crawl's is the time in its crawl database, and not the record's.
const DATE_SLACK: i64 = 5 * 60 * 1_000_000;

/// The ways to name an original, the surest first. A twin is the URL under any scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Way {
    /// `WARC-Refers-To`, and the payload's digest.
    IdAndDigest,
    /// The URL and date that it refers to, and the digest.
    UrlDateAndDigest,
    /// `WARC-Refers-To` alone.
    Id,
    /// The URL and date that it refers to.
    UrlAndDate,
    /// The URL and the digest.
    UrlAndDigest,
    /// The URL in the other scheme, and the digest.
    TwinAndDigest,
    /// The digest, under any URL.
    Digest,
    /// The URL in the other scheme, and the date.
    TwinAndDate,
    /// For a revisit without a digest: the URL's last capture of that status.
    LastOfUrl,
    /// The same, in the other scheme.
    LastOfTwin,
}

impl Way {
    fn is_last(self) -> bool {
        matches!(self, Self::LastOfUrl | Self::LastOfTwin)
    }

    fn is_twin(self) -> bool {
        matches!(self, Self::TwinAndDigest | Self::TwinAndDate | Self::LastOfTwin)
    }
}

/// A revisit and its original have at least one in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tie {
    /// Long enough that a billion captures have no collision.
    pub hash: [u64; 2],
    /// What was hashed.
    pub way: Way,
}

/// A row's part in one tie. Steps sort by tie and time, an original before its revisits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Step {
    /// What it has in common with the others.
    pub tie: Tie,
    time: Option<i64>,
    part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Part {
    Original,
    /// A 304 that was stored as a response.
    Confirmation,
    Revisit {
        fetched: Option<i64>,
        refers_to: Option<i64>,
    },
}

impl Step {
    /// Whether it is an original that may be dated after its revisit, as clocks and imports allow.
    pub fn serves_earlier(&self) -> bool {
        self.part == Part::Original && !self.tie.way.is_last()
    }
}

/// Goes through one tie's steps. `T` stands for a row.
pub struct Walk<T> {
    nearest: Option<T>,
    /// The last time at which `nearest` is known to have been the URL's payload.
    current_at: Option<i64>,
}

impl<T> Walk<T> {
    /// `first` is the row of the first step that [`serves_earlier`](Step::serves_earlier).
    pub fn new(first: Option<T>) -> Self {
        Self { nearest: first, current_at: None }
    }

    /// For a revisit's step, gives the last original before it, or else the first after it.
    pub fn take(&mut self, step: &Step, row: Option<T>) -> Option<&T> {
        match step.part {
            Part::Original => *self = Self { nearest: row, current_at: step.time },
            Part::Confirmation => self.current_at = step.time,
            Part::Revisit { fetched, refers_to } => {
                // It means a later capture than any that is here, which may have differed.
                if step.tie.way.is_last() && refers_to.map(|it| it - DATE_SLACK) > self.current_at {
                    self.nearest = None;
                }
                self.current_at = self.current_at.max(fetched);
                return self.nearest.as_ref();
            }
        }
        None
    }
}

/// Whether the row is of a revisit record.
pub fn is_revisit(row: &RecordRow) -> bool {
    row.warc_type.as_deref() == Some("revisit")
}

/// Whether the row is of a patch, which is no original and has none.
pub fn is_fix(row: &RecordRow) -> bool {
    row.role.as_deref() == Some(Role::Fix.name())
}

/// The steps by which a row could be an original, or vouch for one.
pub fn offered_by(row: &RecordRow) -> Vec<Step> {
    if is_fix(row) || !matches!(row.warc_type.as_deref(), Some("response" | "resource")) {
        return Vec::new();
    }
    let (time, status) = (row.fetch_time.map(|time| time.0), row.fetch_status);
    let (id, url) = (row.warc_record_urn.as_deref(), row.url.as_deref());
    let mut ties = ties(id, url, time, digest(row).as_ref(), status);
    let part = if status == Some(NOT_MODIFIED) { Part::Confirmation } else { Part::Original };
    match status {
        Some(NOT_MODIFIED) => ties.retain(|tie| tie.way.is_last()),
        // Most of these lead to the other scheme.
        Some(300..400) => ties.retain(|tie| !tie.way.is_twin()),
        _ => {}
    }
    ties.into_iter().map(|tie| Step { tie, time, part }).collect()
}

/// The steps by which a revisit names its original.
pub fn sought_by(row: &RecordRow) -> Vec<Step> {
    if is_fix(row) {
        return Vec::new();
    }
    let (id, status) = (row.warc_refers_to_urn.as_deref(), row.fetch_status);
    let url = row.warc_refers_to_url.as_deref().or(row.url.as_deref());
    let [fetched, refers_to] = [row.fetch_time, row.warc_refers_to_date].map(|it| Some(it?.0));
    let (digest, is_304) = (digest(row), status == Some(NOT_MODIFIED));
    // A 304 may have the digest of its own empty body. Heritrix writes one without its head.
    let is_own = |digest: &Digest| (is_304 || status.is_none()) && digest.is_of(b"");
    let is_telling = digest.as_ref().is_some_and(|digest| !is_own(digest));
    let mut ties = ties(id, url, refers_to, digest.as_ref(), status);
    ties.retain(|tie| match tie.way {
        Way::Id | Way::UrlAndDate | Way::TwinAndDate => true,
        // An id that is not here is a missing original's, but in Common Crawl's 304s the request's.
        way if way.is_last() => !is_telling && (is_304 || id.is_none() || refers_to.is_some()),
        Way::UrlAndDigest => is_telling || (!is_304 && id.is_none() && refers_to.is_none()),
        _ => is_telling,
    });
    let step = |tie: Tie| {
        // Only a 304 says that nothing has changed since the date that it names.
        let named = refers_to.filter(|_| tie.way.is_last() && !is_304).map(|it| it + DATE_SLACK);
        let time = fetched.into_iter().chain(named).min();
        Step { tie, time, part: Part::Revisit { fetched, refers_to } }
    };
    ties.into_iter().map(step).collect()
}

fn digest(row: &RecordRow) -> Option<Digest> {
    Digest::parse(row.content_digest.as_deref()?)
}

fn ties(
    id: Option<&str>,
    url: Option<&str>,
    time: Option<i64>,
    digest: Option<&Digest>,
    status: Option<i16>,
) -> Vec<Tie> {
    let twin = url.map(|url| url.split_once("://").map_or(url, |it| it.1));
    let [id, url, twin] = [id, url, twin].map(|value| value.map(str::as_bytes));
    // As in a replay index, a date is good to the second.
    let second = time.map(|time| time.div_euclid(1_000_000).to_le_bytes());
    // What a server says is unmodified is a whole page: no error, redirect or range.
    let status = status.filter(|status| !matches!(*status, 203 | NOT_MODIFIED)).unwrap_or(200);
    let status = Some(&status.to_le_bytes()[..]);
    let (second, digest) = (second.as_ref().map(|it| &it[..]), digest.map(Digest::value));
    let ways: [(Way, &[Option<&[u8]>]); 10] = [
        (Way::IdAndDigest, &[id, digest]),
        (Way::UrlDateAndDigest, &[url, second, digest]),
        (Way::Id, &[id]),
        (Way::UrlAndDate, &[url, second]),
        (Way::UrlAndDigest, &[url, digest]),
        (Way::TwinAndDigest, &[twin, digest]),
        (Way::Digest, &[digest]),
        (Way::TwinAndDate, &[twin, second]),
        (Way::LastOfUrl, &[url, status]),
        (Way::LastOfTwin, &[twin, status]),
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
