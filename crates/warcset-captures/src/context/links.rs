//! A page's or sheet's links, as hashes.

use crate::{
    address::Address,
    profile::{LendingKind, Profile, Syntax},
    read::url_of,
};
use serde::{Deserialize, Serialize};
use std::{collections::HashSet, sync::Arc};
use url::Url;
use warcset_archive::Record;
use warcset_charset::{Charset, Rules, links};

/// How to find the links of a capture that has been decided.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LinksWanted {
    pub(super) syntax: Syntax,
    pub(super) browser: Charset,
}

/// What one page or sheet links to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Links {
    /// The URL of the page or sheet that has them.
    pub(super) url: Arc<str>,
    pub(super) targets: Vec<Target>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Target {
    pub url: u64,
    pub kind: LendingKind,
    pub attribute: Option<Charset>,
    pub in_quirks_mode: bool,
}

impl Links {
    /// Whether there is nothing to add to a scope.
    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    /// Whether they were found in a record of that profile's URL.
    pub fn are_of(&self, profile: &Profile) -> bool {
        Address::parse(&self.url).is_some_and(|address| address.key() == profile.url)
    }
}

impl LinksWanted {
    /// The first link of each kind to each URL whose hash `is_wanted`.
    pub fn find(self, record: &Record, rules: Rules, is_wanted: impl Fn(u64) -> bool) -> Links {
        let (content, url) = (record.content(), url_of(record).unwrap_or_default());
        let Ok(address) = Url::parse(&url) else { return Links::default() };
        let body = content.as_served.as_deref().or(content.payload.as_deref()).unwrap_or_default();
        let (mut base, mut seen, mut targets) = (None, HashSet::new(), Vec::new());
        links(body, self.syntax.kind(), self.browser, rules, |link| {
            let Ok(joined) = base.as_ref().unwrap_or(&address).join(&link.href) else { return };
            let Some(kind) = LendingKind::of(link.kind) else {
                base.get_or_insert(joined);
                return;
            };
            let url = Address::from(joined).key();
            if is_wanted(url) && seen.insert((url, kind)) {
                let (attribute, in_quirks_mode) = (link.charset, link.in_quirks_mode);
                targets.push(Target { url, kind, attribute, in_quirks_mode });
            }
        });
        Links { url: url.into(), targets }
    }
}
