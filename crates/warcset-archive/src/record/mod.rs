//! One record: its header and its block.

pub(crate) mod content;
pub(crate) mod digest;

use crate::{
    damage::Oddity,
    syntax::{
        date,
        fields::{Fields, is_word, starts_with_ignoring_case},
    },
};
use std::borrow::Cow;

/// The bytes of a file that hold one record and no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// Where they start.
    pub offset: u64,
    /// How many there are.
    pub length: u64,
}

/// A record's `WARC-Type`. An ARC document is a `Response`, and its file description a `Warcinfo`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
pub enum RecordKind {
    Warcinfo,
    Response,
    Resource,
    Request,
    Metadata,
    Revisit,
    Conversion,
    Continuation,
    Unknown,
}

impl RecordKind {
    /// The type in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether such a record stands for a fetched resource.
    pub fn is_capture(self) -> bool {
        matches!(self, Self::Response | Self::Resource | Self::Revisit | Self::Conversion)
    }

    pub(crate) fn of(fields: &Fields) -> Self {
        use RecordKind::*;
        let written = fields.get("WARC-Type").unwrap_or_default();
        [Response, Request, Metadata, Revisit, Resource, Conversion, Warcinfo, Continuation]
            .into_iter()
            .find(|kind| is_word(written, kind.name()))
            .unwrap_or(Unknown)
    }

    /// What a record of no known type seems to be. `None` for an extension's type, which the
    /// standard has readers pass over.
    pub(crate) fn implied(fields: &Fields, block: &[u8]) -> Option<Self> {
        let has = |name| fields.get(name).is_some_and(|value| !value.is_empty());
        let is_of_type = |start| {
            starts_with_ignoring_case(fields.get("Content-Type").unwrap_or_default(), start)
        };
        let (is_http, is_response) = (is_of_type("application/http"), block.starts_with(b"HTTP/"));
        if has("WARC-Type") && !(is_http && is_response) {
            return None;
        }
        Some(match () {
            () if has("WARC-Profile") => Self::Revisit,
            () if is_response => Self::Response,
            () if is_http => Self::Request,
            () if is_of_type("application/warc-fields") || !has("WARC-Target-URI") => Self::Unknown,
            () => Self::Resource,
        })
    }
}

/// A WARC record, or an ARC record with the WARC header that says the same.
#[derive(Clone, Debug)]
pub struct Record<'a> {
    pub(crate) fields: Cow<'a, Fields>,
    pub(crate) kind: RecordKind,
    pub(crate) is_arc: bool,
    pub(crate) block: Cow<'a, [u8]>,
    /// The block's length in the file, of which `block` may be only the start.
    pub(crate) block_length: u64,
    pub(crate) span: Option<Span>,
    pub(crate) oddities: Vec<Oddity>,
    pub(crate) payload_limit: usize,
}

impl Record<'_> {
    /// A copy that outlives the reader's buffer.
    pub fn to_static(&self) -> Record<'static> {
        self.clone().into_static()
    }

    pub(crate) fn into_static(self) -> Record<'static> {
        Record {
            fields: Cow::Owned(self.fields.into_owned()),
            block: Cow::Owned(self.block.into_owned()),
            kind: self.kind,
            is_arc: self.is_arc,
            block_length: self.block_length,
            span: self.span,
            oddities: self.oddities,
            payload_limit: self.payload_limit,
        }
    }

    /// Whether the file has an ARC header line for it, of which the fields are a translation.
    pub fn is_arc(&self) -> bool {
        self.is_arc
    }

    /// The record's type.
    pub fn kind(&self) -> RecordKind {
        self.kind
    }

    /// The header's fields.
    pub fn fields(&self) -> &Fields {
        &self.fields
    }

    /// The block as stored, up to the payload limit.
    pub fn block(&self) -> &[u8] {
        &self.block
    }

    /// Where the record is. `None` if it shares a member with another.
    pub fn span(&self) -> Option<Span> {
        self.span
    }

    /// A field that holds a URI, without the `<>` that some writers put around it.
    #[inline(always)]
    pub fn uri(&self, name: &str) -> Option<&[u8]> {
        self.fields.get(name).map(without_brackets)
    }

    /// Every value of a field that holds a URI.
    #[inline(always)]
    pub fn uris<'s>(&'s self, name: &str) -> impl Iterator<Item = &'s [u8]> {
        self.fields.all(name).map(without_brackets)
    }

    /// `WARC-Target-URI`.
    pub fn url(&self) -> Option<&[u8]> {
        self.uri("WARC-Target-URI")
    }

    /// `WARC-Date` in microseconds since 1970 UTC, if it can be read.
    pub fn timestamp(&self) -> Option<i64> {
        date::of_record(self.fields.get("WARC-Date")?)
    }

    /// A revisit's `WARC-Refers-To-Date`, in the form of [`timestamp`](Self::timestamp).
    pub fn refers_to_date(&self) -> Option<i64> {
        date::of_record(self.fields.get("WARC-Refers-To-Date")?)
    }
}

fn without_brackets(value: &[u8]) -> &[u8] {
    value.strip_prefix(b"<").and_then(|rest| rest.strip_suffix(b">")).unwrap_or(value)
}
