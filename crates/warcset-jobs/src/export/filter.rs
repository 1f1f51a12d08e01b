//! Which text captures an export takes.

use std::ops::RangeInclusive;
use warcset_captures::read::{Capture, Role};
use warcset_charset::Kind;

/// A capture must pass every test. An empty list tests nothing.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Its `content_kind` is one of these.
    pub kinds: Vec<Kind>,
    /// Its `role` is one of these.
    pub roles: Vec<Role>,
    /// It has an HTTP status, in one of these ranges.
    pub statuses: Vec<RangeInclusive<u16>>,
    /// Its `confidence` is at least this.
    pub min_confidence: f32,
}

impl Filter {
    pub(super) fn accepts(&self, capture: &Capture) -> bool {
        let Some((analysis, text)) = capture.analysis().zip(capture.text()) else { return false };
        let has_status = |status| self.statuses.iter().any(|range| range.contains(&status));
        (self.kinds.is_empty() || self.kinds.contains(&analysis.kind))
            && (self.roles.is_empty() || self.roles.contains(&capture.role()))
            && (self.statuses.is_empty() || capture.fetch_status().is_some_and(has_status))
            && text.decision.confidence >= self.min_confidence
    }

    /// The same for any order of the lists.
    pub(super) fn describe(&self) -> String {
        let mut tests = Vec::from_iter(self.kinds.iter().map(|kind| kind.name().to_owned()));
        tests.extend(self.roles.iter().map(|role| role.name().to_owned()));
        tests.extend(self.statuses.iter().map(|it| format!("{}-{}", it.start(), it.end())));
        tests.sort();
        tests.dedup();
        format!("{} {}", tests.join(","), self.min_confidence)
    }
}
