//! Which text captures an export takes.

use std::ops::RangeInclusive;
use warcset_captures::read::Role;
use warcset_charset::Kind;
use warcset_tables::RecordRow;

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
    /// Unless a list names them, a patch's fixes are left out, and for a search index all but pages of prose.
    pub(super) fn accepts(&self, row: &RecordRow, is_for_search: bool) -> bool {
        let is_kind = |kind: &Kind| row.content_kind.as_deref() == Some(kind.name());
        let is_role = |role: &Role| row.role.as_deref() == Some(role.name());
        let has_status =
            |status: i16| self.statuses.iter().any(|it| it.contains(&status.cast_unsigned()));
        let has_kind = match &self.kinds[..] {
            [] => !is_for_search || [Kind::Html, Kind::Xml, Kind::Text].iter().any(is_kind),
            kinds => kinds.iter().any(is_kind),
        };
        let has_role = match &self.roles[..] {
            [] if is_for_search => is_role(&Role::Page),
            [] => !is_role(&Role::Fix),
            roles => roles.iter().any(is_role),
        };
        has_kind
            && has_role
            && (self.statuses.is_empty() || row.fetch_status.is_some_and(has_status))
            && row.confidence >= Some(self.min_confidence)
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
