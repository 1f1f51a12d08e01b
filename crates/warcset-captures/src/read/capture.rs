//! One capture, owned: what its record says, and its decision.

use super::{
    context::Context,
    head::Head,
    header::{Header, text, url_of},
    neighbours::Neighbours,
    response::Response,
    role::Role,
};
use crate::{
    KEPT, LINKS_OVER_LIMIT, LOADED_AS_MODULE, Position, Settings, address::Address,
    profile::Profile,
};
use std::{borrow::Cow, sync::Arc};
use warcset_archive::{Content, Oddity, Record, RecordKind};
use warcset_charset::{Analysis, Charset, Imposed, Resource, declared_type};
use warcset_tables::Text;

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

/// A capture with its evidence and decision.
#[derive(Clone, Debug)]
pub struct Capture {
    pub(super) filename: Arc<str>,
    pub(super) index: u64,
    pub(super) header: Header,
    pub(super) role: Role,
    pub(super) head_hash: Option<i64>,
    /// Only without an analysis, which has it too.
    pub(super) declared_type: Option<Text>,
    pub(super) payload_bytes: u64,
    pub(super) oddities: Vec<Oddity>,
    pub(super) analysis: Option<Analysis>,
    pub(crate) neighbours: Neighbours,
    /// As it is alone, whatever `context` has made of it.
    pub profile: Option<Profile>,
    context: Context,
    /// Which of the overrides applies to it.
    pub rule: Option<usize>,
    is_kept: bool,
    held: Option<Arc<Held>>,
}

#[derive(Debug)]
struct Held {
    payload: Option<Vec<u8>>,
    as_served: Option<Vec<u8>>,
    head: Head<'static>,
    imposed: Option<Imposed>,
    record: Option<Record<'static>>,
}

impl Capture {
    /// Decides bytes that are in no archive, as if they had been served from `url` with
    /// `content_type`. Without a type they are sniffed, and taken as they are, even in chunks or
    /// gzip. The payload is kept, up to the limit.
    pub fn of_bytes(
        bytes: &[u8],
        url: Option<&str>,
        content_type: Option<&str>,
        settings: &Settings,
    ) -> Self {
        let content = Content::of_body(bytes, url, content_type, settings.payload_limit);
        let response = Response {
            payload: content.payload.as_deref(),
            as_served: content.as_served.as_deref(),
            is_cut: content.oddities.contains(&Oddity::PayloadOverLimit),
            head: Head::of_type(content_type.map(|value| value.as_bytes().into())),
            url,
            address: url.and_then(Address::parse),
            role: if content.payload_length == 0 { Role::Empty } else { Role::Page },
            rule: url.and_then(|url| settings.overrides.rule_for(url, || None)),
            context: &Context::default(),
            settings,
        };
        let mut capture = Self::of_response(&response, response.analyze(), "".into());
        (capture.payload_bytes, capture.oddities) =
            (content.payload_length, content.oddities.clone());
        capture.keep(&response, None, Keep::Payloads);
        capture
    }

    /// Decides a record in a context.
    pub fn of_record(
        record: &Record,
        filename: Arc<str>,
        context: &Context,
        settings: &Settings,
        keep: Keep,
    ) -> Self {
        let (content, url) = (record.content(), url_of(record));
        let response = Response::of_record(record, &content, url.as_deref(), context, settings);
        let mut capture = Self::of_response(&response, response.analyze(), filename)
            .with_record(record, &content, &response);
        capture.keep(&response, Some(record), keep);
        capture
    }

    fn of_response(response: &Response, analysis: Option<Analysis>, filename: Arc<str>) -> Self {
        let header = Header::of_url(response.url, response.address.as_ref());
        let site = header.registered_domain.as_deref().or(header.host.as_deref());
        let profile = (response.address.as_ref().zip(analysis.as_ref()))
            .filter(|_| response.role.is_served())
            .and_then(|(address, analysis)| Profile::of(address, site, analysis));
        let declared = response.head.content_type.as_deref().filter(|_| analysis.is_none());
        Self {
            filename,
            index: 0,
            header,
            role: response.role,
            head_hash: None,
            declared_type: declared.and_then(declared_type).map(|it| text(it.as_bytes())),
            payload_bytes: 0,
            oddities: Vec::new(),
            is_kept: analysis.as_ref().is_none_or(|it| it.text.is_some()) && response.is_kept(),
            analysis,
            neighbours: Neighbours::default(),
            profile,
            context: response.context.clone(),
            rule: response.rule,
            held: None,
        }
    }

    fn with_record(mut self, record: &Record, content: &Content, response: &Response) -> Self {
        let http = content.http.as_ref();
        self.header = self.header.with_record(record, http);
        self.head_hash = response.head.clone().if_own(http).map(|head| head.hash());
        (self.payload_bytes, self.oddities) = (content.payload_length, content.oddities.clone());
        if response.settings.verify_digests && record.has_wrong_digest() {
            self.oddities.push(Oddity::DigestMismatch);
        }
        self
    }

    fn keep(&mut self, response: &Response, record: Option<&Record>, keep: Keep) {
        self.held = self.needs_bytes(keep).then(|| {
            Arc::new(Held {
                payload: response.payload.map(<[u8]>::to_vec),
                as_served: response.as_served.map(<[u8]>::to_vec),
                head: response.head.to_static(),
                imposed: response.resource().imposed,
                record: record.filter(|_| keep == Keep::Records).map(Record::to_static),
            })
        });
    }

    pub(crate) fn needs_bytes(&self, keep: Keep) -> bool {
        keep >= Keep::Payloads || (keep == Keep::Texts && self.text().is_some())
    }

    pub(crate) fn drop_bytes(&mut self) {
        self.held = None;
    }

    /// Takes its bytes along again, without deciding again.
    pub(crate) fn restore_bytes(&mut self, record: &Record, settings: &Settings, keep: Keep) {
        let (content, url, context) = (record.content(), url_of(record), self.context.clone());
        let response = Response::of_record(record, &content, url.as_deref(), &context, settings);
        self.keep(&response, Some(record), keep);
    }

    /// Gives a capture that was decided again what only the first reading knew.
    pub(crate) fn in_place_of(
        self,
        index: u64,
        neighbours: Neighbours,
        profile: Option<Profile>,
    ) -> Self {
        Self { index, neighbours, profile, ..self }
    }

    /// Puts it in a context that has no evidence, and so leaves its decision as it is.
    pub(crate) fn settle_in(&mut self, context: Context) {
        if let Some(text) = self.analysis.as_mut().and_then(|analysis| analysis.text.as_mut()) {
            context.withhold_guess(text);
        }
        self.context = context;
    }

    /// Gives it its `warc_record_index`.
    pub fn at_index(self, index: u64) -> Self {
        Self { index, ..self }
    }

    /// For a revisit: its `charset` is its original's, and for the same reasons.
    pub fn with_decision_of(mut self, original: Self) -> Self {
        let own = self.analysis.as_mut().and_then(|analysis| analysis.text.as_mut());
        let Some((own, text)) = own.zip(original.text()) else { return original };
        own.decision = text.decision.clone();
        self
    }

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
