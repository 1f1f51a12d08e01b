//! Whether a resource tells the truth about its encoding.

use crate::{Charset, Evidence, Label};

/// On the declaration in force: the BOM, else the header, else the document's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    /// Nothing is declared.
    Absent,
    /// No label is one that a browser knows.
    UnknownLabel,
    /// The text is plain ASCII, or too doubtful to speak against it.
    Untestable,
    /// It gives the author's text.
    Consistent,
    /// It surely gives another text.
    Contradicted,
}

impl Verdict {
    /// The name in snake case.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn of(
        evidence: &Evidence,
        is_plain_ascii: bool,
        is_right: impl Fn(Charset) -> bool,
        is_ruled_out: impl Fn(Charset) -> bool,
    ) -> Self {
        // A label can be true though a browser refuses to decode it.
        let read = |label: &Label| {
            label.charset.and_then(|read| {
                if read == Charset::REPLACEMENT { label.meant.or(Some(read)) } else { Some(read) }
            })
        };
        match evidence.bom.or_else(|| evidence.labels().find_map(read)) {
            None if evidence.labels().next().is_none() => Self::Absent,
            None => Self::UnknownLabel,
            Some(_) if is_plain_ascii => Self::Untestable,
            Some(declared) if is_right(declared) => Self::Consistent,
            Some(declared) if is_ruled_out(declared) => Self::Contradicted,
            Some(_) => Self::Untestable,
        }
    }
}
