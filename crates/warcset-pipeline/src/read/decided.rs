//! Decides one record, while its bytes are at hand.

use super::{context::Context, head::Head, header::url_of, role::Role};
use crate::{Settings, address::Address};
use warcset_archive::{Content, Record};
use warcset_charset::{Analysis, Resource, analyze};

/// A record with its analysis.
#[non_exhaustive]
pub struct Decided<'a> {
    /// The record.
    pub record: &'a Record<'a>,
    /// Its HTTP head and payload.
    pub content: &'a Content<'a>,
    /// What was analysed.
    pub resource: &'a Resource<'a>,
    /// `None` if the record holds no payload.
    pub analysis: Option<&'a Analysis>,
    /// The target URI, with bytes that are not UTF-8 percent-encoded.
    pub url: Option<&'a str>,
    /// The URL of [`Resource::referrer`].
    pub referrer_url: Option<&'a str>,
    pub(super) response: &'a Response<'a>,
}

impl Decided<'_> {
    /// The evidence and answers, if the capture is text.
    pub fn text(&self) -> Option<&warcset_charset::Text> {
        self.analysis?.text.as_ref()
    }

    pub(crate) fn with<T>(
        record: &Record,
        context: &Context,
        settings: &Settings,
        then: impl FnOnce(&Decided) -> T,
    ) -> T {
        let (content, url) = (record.content(), url_of(record));
        let response = Response::of_record(record, &content, url.as_deref(), context, settings);
        then(&Decided {
            record,
            content: &content,
            resource: &response.resource(),
            analysis: response.analyze().as_ref(),
            url: response.url,
            referrer_url: context.lent.as_ref().map(|lent| &*lent.url),
            response: &response,
        })
    }
}

/// All that a decision is a function of.
pub(super) struct Response<'a> {
    pub payload: Option<&'a [u8]>,
    pub as_served: Option<&'a [u8]>,
    pub head: Head<'a>,
    pub url: Option<&'a str>,
    pub address: Option<Address>,
    pub role: Role,
    /// The curator's rule that is in force.
    pub rule: Option<usize>,
    pub context: &'a Context,
    pub settings: &'a Settings,
}

impl<'a> Response<'a> {
    pub fn of_record(
        record: &'a Record,
        content: &'a Content,
        url: Option<&'a str>,
        context: &'a Context,
        settings: &'a Settings,
    ) -> Self {
        let revisit = context.revisit.as_deref();
        let url = revisit.map_or(url, |revisit| revisit.url.as_deref());
        let head = revisit.and_then(|revisit| revisit.head.clone());
        // A revisit has its original's `charset`, whatever a rule says of its own URL and date.
        let rule = url
            .filter(|_| revisit.is_none())
            .and_then(|url| settings.overrides.rule_for(url, || record.timestamp()));
        Self {
            payload: content.payload.as_deref(),
            as_served: content.as_served.as_deref(),
            head: head.unwrap_or_else(|| Head::of(record, content.http.as_ref())),
            url,
            address: url.and_then(Address::parse),
            role: Role::of(record.kind(), url, content.payload_length),
            rule,
            context,
            settings,
        }
    }

    pub fn resource(&self) -> Resource<'_> {
        let mut resource = Resource::new(self.payload.unwrap_or_default());
        self.head.describe(&mut resource);
        self.context.describe(&mut resource);
        resource.as_served = self.as_served;
        resource.tld = self.address.as_ref().and_then(Address::tld);
        let curated = self.rule.map(|rule| self.settings.overrides.imposed_by(rule));
        resource.imposed = curated.or(resource.imposed);
        resource
    }

    pub fn analyze(&self) -> Option<Analysis> {
        self.payload?;
        let mut analysis = analyze(&self.resource(), &self.settings.charset);
        if let Some(text) = analysis.text.as_mut().filter(|_| !self.role.is_served()) {
            (text.browser, text.browser_is_right, text.may_inherit) = (None, None, false);
        }
        Some(analysis)
    }
}
