//! What a record says of itself, in the words of its own header where it can.

use crate::address::Address;
use std::borrow::Cow;
use warcset_archive::{HttpHead, Record, RecordKind, Span};
use warcset_store::location;
use warcset_tables::Text;

/// No real value is longer. A header may hold 1 MiB, and many captures are in memory at once.
const LONGEST_VALUE: usize = 32 << 10;

pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    let bytes = &bytes[..bytes.len().min(LONGEST_VALUE)];
    str::from_utf8(bytes).map_or_else(|_| location::text(bytes).into(), Cow::Borrowed)
}

/// The same for what is known to be text.
pub(super) fn bounded(value: &str) -> Cow<'_, str> {
    if value.len() <= LONGEST_VALUE { value.into() } else { text(value.as_bytes()) }
}

pub(super) fn owned(value: Cow<str>) -> Text {
    value.into_owned().into()
}

/// The target URI as `records.url` has it.
pub fn url_of<'a>(record: &'a Record) -> Option<Cow<'a, str>> {
    record.url().map(text)
}

#[derive(Clone, Debug, Default)]
pub(super) struct Header<'a> {
    /// `None` for bytes that are in no archive.
    pub kind: Option<RecordKind>,
    pub span: Option<Span>,
    pub urn: Option<Cow<'a, str>>,
    pub url: Option<Cow<'a, str>>,
    pub host: Option<Cow<'a, str>>,
    pub tld: Option<Cow<'a, str>>,
    pub registered_domain: Option<Cow<'a, str>>,
    pub time: Option<i64>,
    pub unreadable_date: Option<Cow<'a, str>>,
    pub refers_to_urn: Option<Cow<'a, str>>,
    pub refers_to_url: Option<Cow<'a, str>>,
    pub refers_to_date: Option<i64>,
    pub digest: Option<Cow<'a, str>>,
    pub truncated: Option<Cow<'a, str>>,
    pub status: Option<u16>,
    pub guessed_charset: Option<Cow<'a, str>>,
}

impl<'a> Header<'a> {
    pub fn of_url(url: Option<&'a str>, address: Option<&'a Address>) -> Self {
        Self {
            url: url.map(bounded),
            host: address.and_then(Address::host).map(bounded),
            tld: address.and_then(Address::tld).map(bounded),
            registered_domain: address.and_then(Address::registered_domain).map(bounded),
            ..Self::default()
        }
    }

    pub fn into_owned(self) -> Header<'static> {
        Header {
            kind: self.kind,
            span: self.span,
            urn: self.urn.map(owned),
            url: self.url.map(owned),
            host: self.host.map(owned),
            tld: self.tld.map(owned),
            registered_domain: self.registered_domain.map(owned),
            time: self.time,
            unreadable_date: self.unreadable_date.map(owned),
            refers_to_urn: self.refers_to_urn.map(owned),
            refers_to_url: self.refers_to_url.map(owned),
            refers_to_date: self.refers_to_date,
            digest: self.digest.map(owned),
            truncated: self.truncated.map(owned),
            status: self.status,
            guessed_charset: self.guessed_charset.map(owned),
        }
    }

    pub fn add_record(&mut self, record: &'a Record, http: Option<&'a HttpHead>) {
        let field = |name| record.fields().get(name);
        let http_field = |name| http?.fields.get(name).filter(|value| !value.is_empty());
        let time = record.timestamp();
        let recorded = field("WARC-Payload-Digest").map(|digest| text(without_sha1(digest)));
        let computed = || record.is_arc().then(|| record.computed_payload_digest())?;
        // Common Crawl's ARCs have their notes among the HTTP fields, and cut only at a size.
        let noted_cut = || http_field("x-commoncrawl-ContentTruncated").map(|_| "length".into());
        (self.kind, self.span) = (Some(record.kind()), record.span());
        self.urn = record.uri("WARC-Record-ID").map(text);
        self.time = time;
        self.unreadable_date = time.is_none().then(|| field("WARC-Date").map(text)).flatten();
        self.refers_to_urn = record.uri("WARC-Refers-To").map(text);
        self.refers_to_url = record.uri("WARC-Refers-To-Target-URI").map(text);
        self.refers_to_date = record.refers_to_date();
        self.digest = recorded.or_else(|| computed().map(Into::into));
        self.truncated = field("WARC-Truncated").map(text).or_else(noted_cut);
        self.status = http.and_then(|head| head.status);
        self.guessed_charset = http_field("X-Archive-Guessed-Charset")
            .or_else(|| http_field("x-commoncrawl-DetectedCharset"))
            .map(text);
    }

    pub fn heap_bytes(&self) -> usize {
        let Self { urn, url, host, refers_to_urn, refers_to_url, digest, .. } = self;
        let rare = [&self.unreadable_date, &self.truncated, &self.guessed_charset];
        let values = [
            urn,
            url,
            host,
            &self.tld,
            &self.registered_domain,
            refers_to_urn,
            refers_to_url,
            digest,
        ];
        values.into_iter().chain(rare).flatten().map(|value| value.len()).sum()
    }
}

fn without_sha1(digest: &[u8]) -> &[u8] {
    match digest.split_at_checked("sha1:".len()) {
        Some((label, value)) if label.eq_ignore_ascii_case(b"sha1:") => value,
        _ => digest,
    }
}
