//! Which of a URL's captures is meant, whether they are records or rows.

use std::{cmp::Reverse, fmt::Display, ops::RangeInclusive};
use url::Url;
use warcset_store::{Error, Result};

const PARTIAL_CONTENT: u16 = 206;
const NOT_MODIFIED: u16 = 304;

/// A URL, and perhaps a period in microseconds since 1970 UTC.
pub(crate) struct Wanted<'a> {
    url: &'a str,
    parsed: Option<Url>,
    period: Option<&'a RangeInclusive<i64>>,
}

/// What a capture's rank turns on, besides its URL.
pub(crate) struct Candidate {
    pub time: Option<i64>,
    pub status: Option<u16>,
    pub is_revisit: bool,
    /// For a revisit: whether there is a way to its original.
    pub has_original: bool,
    pub is_extract: bool,
}

/// The greatest is the one that is meant. The fields are in the order of their weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    payload: Payload,
    is_page: bool,
    is_as_written: bool,
    distance: Reverse<Option<u64>>,
    time: Option<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Payload {
    /// That of a 304 that was stored as a response.
    None,
    OutOfReach,
    Part,
    Whole,
}

impl<'a> Wanted<'a> {
    pub fn new(url: &'a str, period: Option<&'a RangeInclusive<i64>>) -> Self {
        Self { url, parsed: Url::parse(url).ok(), period }
    }

    /// `None` for a capture of another URL.
    pub fn rank(&self, url: &str, candidate: impl FnOnce() -> Candidate) -> Option<Rank> {
        let is_as_written = url == self.url;
        if !is_as_written && Url::parse(url).ok()? != *self.parsed.as_ref()? {
            return None;
        }
        let Candidate { time, status, is_revisit, has_original, is_extract } = candidate();
        let payload = match status {
            _ if is_revisit && !has_original => Payload::OutOfReach,
            Some(NOT_MODIFIED) if !is_revisit => Payload::None,
            Some(PARTIAL_CONTENT) => Payload::Part,
            _ => Payload::Whole,
        };
        let distance = self.period.map(|period| {
            time.map_or(u64::MAX, |time| {
                time.abs_diff(time.max(*period.start()).min(*period.end()))
            })
        });
        Some(Rank {
            payload,
            is_page: !is_extract,
            is_as_written,
            distance: Reverse(distance),
            time,
        })
    }

    /// The best capture that `source` has, or why it has none.
    pub fn accept<T>(&self, best: Option<(Rank, T)>, source: impl Display) -> Result<T> {
        let lack = match best {
            Some((rank, capture)) if rank.payload != Payload::None => return Ok(capture),
            Some(_) => " but 304 Not Modified, which has no payload",
            None => "",
        };
        Err(Error::NotFound(format!("{source}: no capture of {}{lack}", self.url)))
    }
}
