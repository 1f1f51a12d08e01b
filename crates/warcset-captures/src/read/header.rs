//! What a record says of itself, in the form that outlives it.

use crate::address::Address;
use warcset_archive::{HttpHead, Record, RecordKind, Span};
use warcset_store::location;
use warcset_tables::Text;

/// No real value is longer. A header may hold 1 MiB, and many captures are in memory at once.
const LONGEST_VALUE: usize = 32 << 10;

pub(super) fn text(bytes: &[u8]) -> Text {
    location::text(&bytes[..bytes.len().min(LONGEST_VALUE)]).into()
}

/// The same for what is known to be text.
pub(super) fn owned(value: &str) -> Text {
    if value.len() <= LONGEST_VALUE { value.to_owned().into() } else { text(value.as_bytes()) }
}

/// The target URI as `records.url` has it.
pub fn url_of(record: &Record) -> Option<Text> {
    record.url().map(text)
}

#[derive(Clone, Debug, Default)]
pub(super) struct Header {
    /// `None` for bytes that are in no archive.
    pub kind: Option<RecordKind>,
    pub span: Option<Span>,
    pub urn: Option<Text>,
    pub url: Option<Text>,
    pub host: Option<Text>,
    pub tld: Option<Text>,
    pub registered_domain: Option<Text>,
    pub time: Option<i64>,
    pub unreadable_date: Option<Text>,
    pub refers_to_urn: Option<Text>,
    pub refers_to_url: Option<Text>,
    pub refers_to_date: Option<i64>,
    pub digest: Option<Text>,
    pub truncated: Option<Text>,
    pub status: Option<u16>,
    pub guessed_charset: Option<Text>,
}

impl Header {
    pub fn of_url(url: Option<&str>, address: Option<&Address>) -> Self {
        Self {
            url: url.map(owned),
            host: address.and_then(Address::host).map(owned),
            tld: address.and_then(Address::tld).map(owned),
            registered_domain: address.and_then(Address::registered_domain).map(owned),
            ..Self::default()
        }
    }

    pub fn with_record(self, record: &Record, http: Option<&HttpHead>) -> Self {
        let field = |name| record.fields().get(name);
        let http_field = |name| http?.fields.get(name).filter(|value| !value.is_empty());
        let time = record.timestamp();
        let recorded = field("WARC-Payload-Digest").map(|digest| text(without_sha1(digest)));
        let computed = || record.is_arc().then(|| record.computed_payload_digest())?;
        // Common Crawl's ARCs have their notes among the HTTP fields, and cut only at a size.
        let noted_cut = || http_field("x-commoncrawl-ContentTruncated").map(|_| "length".into());
        Self {
            kind: Some(record.kind()),
            span: record.span(),
            urn: record.uri("WARC-Record-ID").map(text),
            time,
            unreadable_date: time.is_none().then(|| field("WARC-Date").map(text)).flatten(),
            refers_to_urn: record.uri("WARC-Refers-To").map(text),
            refers_to_url: record.uri("WARC-Refers-To-Target-URI").map(text),
            refers_to_date: record.refers_to_date(),
            digest: recorded.or_else(|| computed().map(Into::into)),
            truncated: field("WARC-Truncated").map(text).or_else(noted_cut),
            status: http.and_then(|head| head.status),
            guessed_charset: http_field("X-Archive-Guessed-Charset")
                .or_else(|| http_field("x-commoncrawl-DetectedCharset"))
                .map(text),
            ..self
        }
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
