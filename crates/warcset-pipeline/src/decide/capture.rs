//! Analyses one capture.

use super::host::Address;
use crate::{Settings, input::text};
use std::borrow::Cow;
use warcset_archive::{Content, Fields, Record};
use warcset_charset::{Analysis, Charset, Referrer, Resource, analyze};

/// What the rest of an input says about a capture.
#[derive(Clone, Debug, Default)]
pub(crate) struct Context {
    /// With the referrer's URL.
    pub referrer: Option<(Referrer, String)>,
    pub site: Vec<(Charset, u32)>,
}

/// A capture with its analysis.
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
    pub(crate) address: Option<&'a Address>,
    pub(crate) context: &'a Context,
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
        let content = record.content();
        let url = record.url().map(text);
        let address = url.as_deref().and_then(Address::parse);
        let http = content.http.as_ref().map(|head| &head.fields);
        let content_type = match http {
            // A Wayback replay has its own Content-Type, and the origin's under a prefix.
            Some(fields) => joined(fields, "X-Archive-Orig-Content-Type")
                .or_else(|| joined(fields, "Content-Type")),
            None => joined(record.fields(), "Content-Type")
                .filter(|value| !value.starts_with(b"application/http")),
        };
        let first =
            |name| http?.get(name)?.split(|&byte| byte == b',').next().map(<[u8]>::trim_ascii);

        let mut resource = Resource::new(content.payload.as_deref().unwrap_or_default());
        resource.content_type = content_type.as_deref();
        resource.content_language =
            first("Content-Language").or_else(|| first("X-Archive-Orig-Content-Language"));
        resource.nosniff = first("X-Content-Type-Options")
            .is_some_and(|value| value.eq_ignore_ascii_case(b"nosniff"));
        resource.tld = address.as_ref().and_then(Address::tld);
        resource.referrer = context.referrer.as_ref().map(|referrer| referrer.0);
        resource.site = &context.site;
        let analysis = content.payload.is_some().then(|| analyze(&resource, &settings.charset));
        then(&Decided {
            record,
            content: &content,
            resource: &resource,
            analysis: analysis.as_ref(),
            url: url.as_deref(),
            referrer_url: context.referrer.as_ref().map(|referrer| &*referrer.1),
            address: address.as_ref(),
            context,
        })
    }
}

/// Every value of a field, as Fetch combines them.
fn joined<'a>(fields: &'a Fields, name: &str) -> Option<Cow<'a, [u8]>> {
    fields.all(name).map(Cow::Borrowed).reduce(|mut all, next| {
        all.to_mut().extend(b", ".iter().chain(&*next));
        all
    })
}
