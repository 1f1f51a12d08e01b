//! Which captures get a fix.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, RandomState},
};
use warcset_captures::KEPT;
use warcset_charset::Finding;
use warcset_tables::RecordRow;

/// Why a capture is fixed, or is not though a browser gets it wrong.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    Nothing,
    /// A browser gets it wrong.
    Fix,
    /// A browser gets it right only through a page whose fix would spoil it.
    Pin,
    /// Its `charset` is too uncertain to impose.
    Unsure,
}

pub(super) struct Chooser {
    min_confidence: f32,
    repair: bool,
    hasher: RandomState,
    /// The URLs whose encoding in a browser will change, as hashes.
    changing: HashSet<u64>,
    /// By referrer, the URLs of the ASCII captures that pass its encoding on.
    passing_on: HashMap<u64, Vec<u64>>,
}

impl Chooser {
    pub fn new(min_confidence: f32, repair: bool) -> Self {
        Self {
            min_confidence,
            repair,
            hasher: RandomState::new(),
            changing: HashSet::new(),
            passing_on: HashMap::new(),
        }
    }

    /// Every row is noted before any is asked about.
    pub fn note(&mut self, row: &RecordRow) {
        let url = self.hasher.hash_one(&row.url);
        if self.own_need(row) == Need::Fix {
            self.changing.insert(url);
        } else if row.referrer_url.is_some()
            && is_ascii(row)
            && row.content_kind.as_deref() != Some("js")
        {
            self.passing_on.entry(self.hasher.hash_one(&row.referrer_url)).or_default().push(url);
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

    fn own_need(&self, row: &RecordRow) -> Need {
        let has = |finding: Finding| row.flags.iter().any(|flag| flag == finding.name());
        // Repair reads a font's glyph codes through whatever `charset` they were given.
        let is_in_font = self.repair && has(Finding::NeedsRepair) && row.font_encoding.is_some();
        let is_page = row
            .role
            .as_deref()
            .map_or(row.warc_type.as_deref() != Some("conversion"), |role| role == "page");
        match row.browser_is_right {
            Some(false) if !is_page || !may_be_fixed(row) => Need::Nothing,
            Some(false)
                if row.text_hash.is_some()
                    && (is_in_font || row.confidence >= Some(self.min_confidence)) =>
            {
                Need::Fix
            }
            Some(false) => Need::Unsure,
            _ => Need::Nothing,
        }
    }

    pub fn need(&self, row: &RecordRow) -> Need {
        let inherits_change = may_be_fixed(row)
            && row.referrer_url.is_some()
            && self.changing.contains(&self.hasher.hash_one(&row.referrer_url));
        match self.own_need(row) {
            Need::Nothing
                if inherits_change && row.browser_is_right == Some(true) && !is_ascii(row) =>
            {
                Need::Pin
            }
            need => need,
        }
    }
}

/// A 304 has no body to garble, and pywb fails on one that has.
fn may_be_fixed(row: &RecordRow) -> bool {
    row.url.is_some()
        && row.fetch_status != Some(304)
        && !row.flags.iter().any(|flag| flag == KEPT.0)
}

fn is_ascii(row: &RecordRow) -> bool {
    row.charset.as_deref() == Some("US-ASCII")
}
