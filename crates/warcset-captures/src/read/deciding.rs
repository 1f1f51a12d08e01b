//! How a capture is made from a record or from bytes, and which bytes it takes along.

use super::{
    capture::{Capture, CaptureView, Held, Keep},
    context::Context,
    head::Head,
    header::{Header, url_of},
    neighbours::Neighbours,
    response::Response,
    role::Role,
};
use crate::{Settings, address::Address, profile::Profile};
use std::sync::Arc;
use warcset_archive::{Content, Oddity, Record};
use warcset_charset::declared_type;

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
        let mut capture = CaptureView::of_response(&response, "".into()).into_owned();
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
        CaptureView::with(record, filename, context, settings, |capture| capture.into_kept(keep))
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
}

/// A capture while its record is at hand.
pub(super) struct AtHand<'a> {
    pub capture: CaptureView<'a>,
    response: &'a Response<'a>,
    record: &'a Record<'a>,
}

impl AtHand<'_> {
    pub fn into_kept(self, keep: Keep) -> Capture {
        let mut capture = self.capture.into_owned();
        capture.keep(self.response, Some(self.record), keep);
        capture
    }
}

impl<'a> CaptureView<'a> {
    /// Decides a record in a context, and shows `take` the result.
    pub(super) fn with<T>(
        record: &Record,
        filename: Arc<str>,
        context: &Context,
        settings: &Settings,
        take: impl FnOnce(AtHand) -> T,
    ) -> T {
        let (content, url) = (record.content(), url_of(record));
        let response = &Response::of_record(record, &content, url.as_deref(), context, settings);
        let mut capture = CaptureView::of_response(response, filename);
        capture.add_record(record, &content, response);
        take(AtHand { capture, response, record })
    }

    fn of_response(response: &'a Response, filename: Arc<str>) -> Self {
        let analysis = response.analyze();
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
            declared_type: declared.and_then(declared_type),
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

    fn add_record(&mut self, record: &'a Record, content: &'a Content, response: &Response) {
        let http = content.http.as_ref();
        self.header.add_record(record, http);
        self.head_hash = response.head.is_own(http).then(|| response.head.hash());
        (self.payload_bytes, self.oddities) = (content.payload_length, content.oddities.clone());
        if response.settings.verify_digests && record.has_wrong_digest() {
            self.oddities.push(Oddity::DigestMismatch);
        }
    }

    fn into_owned(self) -> Capture {
        Capture {
            filename: self.filename,
            index: self.index,
            header: self.header.into_owned(),
            role: self.role,
            head_hash: self.head_hash,
            declared_type: self.declared_type,
            payload_bytes: self.payload_bytes,
            oddities: self.oddities,
            analysis: self.analysis,
            neighbours: self.neighbours,
            profile: self.profile,
            context: self.context,
            rule: self.rule,
            is_kept: self.is_kept,
            held: self.held,
        }
    }
}

impl Capture {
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
}
