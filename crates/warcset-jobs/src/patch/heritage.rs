//! The sheets, scripts and frames that inherit an encoding from a page that is fixed.

use crate::garbled::row::is_ascii;
use std::collections::{HashMap, HashSet};
use twox_hash::XxHash3_64;
use warcset_tables::RecordRow;

/// URLs are held as hashes.
#[derive(Default)]
pub(super) struct Heritage {
    /// The URLs whose encoding in a browser will change.
    changing: HashSet<u64>,
    /// By referrer, the URLs of the ASCII captures that pass its encoding on.
    passing_on: HashMap<u64, Vec<u64>>,
}

fn hash(url: Option<&str>) -> Option<u64> {
    url.map(|url| XxHash3_64::oneshot(url.as_bytes()))
}

impl Heritage {
    /// Every row is noted before any is asked about.
    pub fn note(&mut self, row: &RecordRow, is_fixed: bool) {
        if is_fixed {
            self.changing.extend(hash(row.url.as_deref()));
        } else if let Some(referrer) = hash(row.referrer_url.as_deref())
            && is_ascii(row)
            && row.content_kind.as_deref() != Some("js")
        {
            self.passing_on.entry(referrer).or_default().extend(hash(row.url.as_deref()));
        }
    }

    /// Follows the changes down through sheets and frames that have no text to spoil.
    pub fn settle(&mut self) {
        let mut reached = Vec::from_iter(self.changing.iter().copied());
        while let Some(url) = reached.pop() {
            let below = self.passing_on.remove(&url).unwrap_or_default();
            reached.extend(below.into_iter().filter(|&url| self.changing.insert(url)));
        }
    }

    /// Whether a browser gets it right only through a page whose fix could spoil it.
    pub fn is_at_risk(&self, row: &RecordRow) -> bool {
        let referrer = hash(row.referrer_url.as_deref());
        referrer.is_some_and(|url| self.changing.contains(&url))
            && row.browser_is_right == Some(true)
            && !is_ascii(row)
    }
}
