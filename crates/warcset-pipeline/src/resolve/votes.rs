//! How many pages of each site are sure of each legacy encoding.

use crate::member::Member;
use std::collections::HashMap;
use warcset_charset::Charset;

/// About 40 MB.
pub(super) const MOST_SITES: usize = 500_000;

#[derive(Default)]
pub(crate) struct Votes {
    /// Sorted by encoding, so that the order of the pages cannot matter.
    by_site: HashMap<u64, Vec<(Charset, u32)>, ahash::RandomState>,
    has_dropped: bool,
}

impl Votes {
    pub fn add(&mut self, member: &Member) {
        let Some((site, charset)) = member.site.zip(member.vote()) else { return };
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

    /// What a member's site says, if it asks. `None` if that site's votes may have been dropped.
    pub fn about(&self, member: &Member) -> Option<&[(Charset, u32)]> {
        match member.site.filter(|_| member.is_doubtful).map(|site| self.by_site.get(&site)) {
            Some(Some(votes)) => Some(votes),
            Some(None) if self.has_dropped => None,
            _ => Some(&[]),
        }
    }
}
