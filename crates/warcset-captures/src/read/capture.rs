//! One capture: what its record says, and its decision.

use super::{context::Context, head::Head, header::Header, neighbours::Neighbours, role::Role};
use crate::{KEPT, LINKS_OVER_LIMIT, LOADED_AS_MODULE, Position, profile::Profile};
use std::{borrow::Cow, sync::Arc};
use warcset_archive::{Oddity, Record, RecordKind};
use warcset_charset::{Analysis, Charset, Imposed, Resource};

/// Which bytes a [`Capture`] takes along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keep {
    /// None.
    Nothing,
    /// Its payload, if that is text.
    Texts,
    /// Its payload.
    Payloads,
    /// Its payload and its whole record.
    Records,
}

/// A capture that owns its strings, and so outlives its record.
pub type Capture = CaptureView<'static>;

/// A capture with its evidence and decision.
#[derive(Clone, Debug)]
pub struct CaptureView<'a> {
    pub(super) filename: Arc<str>,
    pub(super) index: u64,
    pub(super) header: Header<'a>,
    pub(super) role: Role,
    pub(super) head_hash: Option<i64>,
    /// Only without an analysis, which has it too.
    pub(super) declared_type: Option<String>,
    pub(super) payload_bytes: u64,
    pub(super) oddities: Vec<Oddity>,
    pub(super) analysis: Option<Analysis>,
    pub(crate) neighbours: Neighbours,
    /// As it is alone, whatever `context` has made of it.
    pub profile: Option<Profile>,
    pub(super) context: Context,
    /// Which of the overrides applies to it.
    pub rule: Option<usize>,
    pub(super) is_kept: bool,
    pub(super) held: Option<Arc<Held>>,
}

#[derive(Debug)]
pub(super) struct Held {
    pub payload: Option<Vec<u8>>,
    pub as_served: Option<Vec<u8>>,
    pub head: Head<'static>,
    pub imposed: Option<Imposed>,
    pub record: Option<Record<'static>>,
}

impl CaptureView<'_> {
    /// Its `warc_filename`.
    pub fn warc_filename(&self) -> &str {
        &self.filename
    }

    /// Its index and offset.
    pub fn position(&self) -> Position {
        Position { index: self.index, offset: self.header.span.map(|span| span.offset) }
    }

    /// Its record's type. `None` for bytes that are in no archive.
    pub fn record_kind(&self) -> Option<RecordKind> {
        self.header.kind
    }

    /// Its target URI, with bytes that are not UTF-8 percent-encoded.
    pub fn url(&self) -> Option<&str> {
        self.header.url.as_deref()
    }

    /// Its date, in microseconds since 1970 UTC.
    pub fn fetch_time(&self) -> Option<i64> {
        self.header.time
    }

    /// Its HTTP status.
    pub fn fetch_status(&self) -> Option<u16> {
        self.header.status
    }

    /// Its `role`.
    pub fn role(&self) -> Role {
        self.role
    }

    /// The URL of the page or sheet that links to it, if that was weighed.
    pub fn referrer_url(&self) -> Option<&str> {
        self.context.lent.as_ref().map(|lent| &*lent.url)
    }

    /// `None` if the record holds no payload.
    pub fn analysis(&self) -> Option<&Analysis> {
        self.analysis.as_ref()
    }

    /// The evidence and answers, if it is text.
    pub fn text(&self) -> Option<&warcset_charset::Text> {
        self.analysis.as_ref()?.text.as_ref()
    }

    /// Its `charset`.
    pub fn charset(&self) -> Option<Charset> {
        Some(self.text()?.decision.charset)
    }

    /// Its payload's whole length, which may be over the limit.
    pub fn payload_bytes(&self) -> Option<u64> {
        self.analysis.as_ref().map(|_| self.payload_bytes)
    }

    /// Its payload, if that was kept.
    pub fn payload(&self) -> Option<&[u8]> {
        self.held.as_ref()?.payload.as_deref()
    }

    /// Its record, with [`Keep::Records`].
    pub fn record(&self) -> Option<&Record<'static>> {
        self.held.as_ref()?.record.as_ref()
    }

    /// What was analysed, if the payload was kept.
    pub fn resource(&self) -> Option<Resource<'_>> {
        let held = self.held.as_ref()?;
        let mut resource = Resource::new(held.payload.as_deref()?);
        held.head.describe(&mut resource);
        self.context.describe(&mut resource);
        resource.as_served = held.as_served.as_deref();
        resource.is_cut = self.has(Oddity::PayloadOverLimit);
        (resource.tld, resource.imposed) = (self.header.tld.as_deref(), held.imposed);
        Some(resource)
    }

    /// What `cat` prints, with or without `--repair`. `None` if it is not text, its payload was
    /// not kept, or its encoding has no decoder.
    pub fn decode(&self, repair: bool) -> Option<Cow<'_, str>> {
        let (text, resource) = (self.text()?, self.resource()?);
        match repair && !self.is_kept {
            true => warcset_charset::repair(&resource, text),
            false => Some(text.decision.charset.decode(resource.body)?.text),
        }
    }

    /// Whether an overrides row says `keep`, so that it gets no repair.
    pub fn is_kept(&self) -> bool {
        self.is_kept
    }

    /// Its `flags`.
    pub fn flags(&self) -> impl Iterator<Item = &'static str> {
        let findings = self.text().into_iter().flat_map(|text| &text.findings);
        (self.oddities.iter().map(|oddity| oddity.name()))
            .chain(findings.map(|finding| finding.name()))
            .chain(self.context.is_over_limit.then_some(LINKS_OVER_LIMIT.0))
            .chain(self.context.is_module().then_some(LOADED_AS_MODULE.0))
            .chain(self.is_kept.then_some(KEPT.0))
    }

    /// Whether this was unusual about its record.
    pub fn has(&self, oddity: Oddity) -> bool {
        self.oddities.contains(&oddity)
    }

    /// Roughly the memory that it takes.
    pub fn heap_bytes(&self) -> usize {
        let held = self.held.as_ref().map_or(0, |held| {
            let bodies = held.payload.iter().chain(&held.as_served).map(Vec::len).sum::<usize>();
            bodies + held.record.as_ref().map_or(0, |record| record.block().len())
        });
        let types = self.analysis.as_ref().map_or(0, |it| 2 * it.sniffed_type.len());
        size_of::<Self>() + self.header.heap_bytes() + self.neighbours.heap_bytes() + types + held
    }
}
