//! A label, as a browser reads it and as its author meant it.

use crate::{Charset, Rules, Source, encoding::labels};
use compact_str::CompactString;
use std::ops::Range;

/// Longer labels are cut: they name nothing, and would bloat a table.
const LONGEST_LABEL: usize = 200;

/// A declared encoding.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The label as written.
    pub text: CompactString,
    /// Where it was declared: `Http`, `Meta`, `XmlDeclaration` or `CssCharset`.
    pub source: Source,
    /// The encoding that a browser reads the label as.
    pub charset: Option<Charset>,
    /// The encoding that its author meant.
    pub meant: Option<Charset>,
    /// The bytes of the body that hold the whole declaration.
    pub range: Option<Range<usize>>,
    /// False if a browser never gets to see it, as with a late meta in the body.
    pub is_seen: bool,
}

impl Label {
    pub(super) fn new(label: &[u8], source: Source, rules: Rules) -> Self {
        let text = String::from_utf8_lossy(label);
        let charset = labels::for_browser(&text, rules);
        let meant = Charset::for_label(&text).filter(|&meant| meant != Charset::REPLACEMENT);
        let text = text[..text.floor_char_boundary(LONGEST_LABEL)].into();
        Self { text, source, charset, meant, range: None, is_seen: true }
    }
}
