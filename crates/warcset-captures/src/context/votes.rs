//! How many pages of each site are sure of each legacy encoding.

use crate::profile::Profile;
use std::collections::HashMap;
use warcset_charset::Charset;

/// About 40 MB.
pub(super) const MOST_SITES: usize = 500_000;

/// For each site, how many pages are sure of each encoding.
#[derive(Default)]
pub struct Votes {
    /// Sorted by encoding, so that the order of the pages cannot matter.
    by_site: HashMap<u64, Vec<(Charset, u32)>, ahash::RandomState>,
    has_dropped: bool,
}

impl Votes {
    /// Counts a page, if it is sure.
    pub fn add(&mut self, profile: &Profile) {
        let Some((site, charset)) = profile.site.zip(profile.vote()) else { return };
        if self.by_site.len() >= MOST_SITES && !self.by_site.contains_key(&site) {
            self.has_dropped = true;
            return;
        }
        let votes = self.by_site.entry(site).or_default();
        match votes.binary_search_by_key(&charset, |votes| votes.0) {
            Ok(at) => votes[at].1 = votes[at].1.saturating_add(1),
            Err(at) => votes.insert(at, (charset, 1)),
        }
    }

    /// What a profile's site says, if it asks. `None` if that site's votes may have been dropped.
    pub fn about(&self, profile: &Profile) -> Option<&[(Charset, u32)]> {
        match profile.site.filter(|_| profile.is_doubtful).map(|site| self.by_site.get(&site)) {
            Some(Some(votes)) => Some(votes),
            Some(None) if self.has_dropped => None,
            _ => Some(&[]),
        }
    }
}
