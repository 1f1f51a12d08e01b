//! The records of a patch.

use super::{
    request::Request,
    survey::{Need, Wanted},
};
use crate::garbled::{Policy, remedy::Remedy};
use serde_json::{Map, Value};
use std::io;
use warcset_archive::writer as warc;
use warcset_captures::VERSION;
use warcset_tables::RecordRow;

const PROFILE: &str = "http://netpreserve.org/warc/1.1/revisit/identical-payload-digest";

/// The record that stores a body, as a revisit names it.
#[derive(Clone)]
pub(super) struct Store {
    pub id: Option<String>,
    pub url: String,
    pub date: String,
    pub digest: String,
    /// Its HTTP fields that describe the stored bytes.
    pub framing: Vec<u8>,
}

impl Store {
    pub fn of(row: &RecordRow, digest: String, framing: Vec<u8>) -> Self {
        let id = row.warc_record_urn.as_ref().map(|id| format!("<{id}>"));
        Self { id, url: url(row), date: date(row), digest, framing }
    }
}

fn url(row: &RecordRow) -> String {
    warc::uri_as_crawled(row.url.as_deref().unwrap_or_default())
}

fn date(row: &RecordRow) -> String {
    warc::date(row.fetch_time.map(|time| time.0))
}

/// A capture's stand-in.
pub(super) struct Fix<'a> {
    pub wanted: &'a Wanted,
    pub remedy: &'a Remedy,
    pub head: Vec<u8>,
    /// `None` makes it a revisit of `store`.
    pub body: Option<&'a [u8]>,
    pub store: &'a Store,
    /// The capture's own `WARC-JSON-Metadata`.
    pub metadata: Option<&'a [u8]>,
}

impl Fix<'_> {
    /// Its record's id, and the record.
    pub fn member(&self) -> io::Result<(String, Vec<u8>)> {
        let Self { wanted: Wanted { row, need, .. }, remedy, store, .. } = self;
        let block = [&self.head[..], self.body.unwrap_or_default()].concat();
        let (RecordRow { warc_filename, warc_record_index, .. }, block_digest) =
            (row, warc::digest(&block));
        let id = format!("{warc_filename}\n{warc_record_index}\n{block_digest}\n{}", store.digest);
        let id = warc::record_id(&format!("warcset-patch:{id}"));
        let original = self.body.is_none().then_some(store);
        let cause = match need {
            Need::Fix(fault) => fault.into(),
            Need::Pin => "referrer_fixed",
            Need::Follow | Need::Stay => "original_fixed",
        };
        let fields = [
            ("WARC-Type", Some(original.map_or("response", |_| "revisit").into())),
            ("WARC-Record-ID", Some(id.clone())),
            ("WARC-Date", Some(date(row))),
            ("WARC-Target-URI", Some(url(row))),
            ("WARC-Profile", original.map(|_| PROFILE.into())),
            ("WARC-Refers-To", original.and_then(|it| it.id.clone())),
            ("WARC-Refers-To-Target-URI", original.map(|it| it.url.clone())),
            ("WARC-Refers-To-Date", original.map(|it| it.date.clone())),
            ("WARC-Payload-Digest", Some(store.digest.clone())),
            ("WARC-Block-Digest", Some(block_digest)),
            ("WARC-Truncated", self.body.and(row.content_truncated.as_deref()).map(Into::into)),
            ("WARC-JSON-Metadata", Some(self.winning_metadata())),
            (warc::SOURCE_FILENAME, Some(warc_filename.to_string())),
            ("Warcset-Source-Index", Some(warc_record_index.to_string())),
            ("Warcset-Source-Offset", row.warc_record_offset.map(|at| at.to_string())),
            ("Warcset-Source-Record-ID", row.warc_record_urn.as_ref().map(|id| format!("<{id}>"))),
            ("Warcset-Source-Charset", row.charset.as_deref().map(Into::into)),
            ("Warcset-Decided-By", row.charset_source.as_deref().map(Into::into)),
            ("Warcset-Confidence", row.confidence.map(|it| it.to_string())),
            (warc::FIX, Some(remedy.body.as_ref().map_or("header", |_| "body").into())),
            ("Warcset-Cause", Some(cause.into())),
            ("Warcset-Steps", Some(remedy.steps.join("; "))),
            ("Content-Type", Some("application/http; msgtype=response".into())),
        ];
        warc::member(fields, &block).map(|member| (id, member))
    }

    /// Of the records of one URL and second, pywb replays the one whose line sorts first. Its index
    /// starts a line with this field, and with the space that beats a crawler's own.
    fn winning_metadata(&self) -> String {
        let own =
            self.metadata.and_then(|it| serde_json::from_slice::<Map<String, Value>>(it).ok());
        let own = own
            .into_iter()
            .flatten()
            .map(|(key, value)| format!(", {}: {value}", Value::from(key)));
        let status = self.wanted.row.fetch_status.unwrap_or(200);
        format!("{{ \"warcset-fix\": {status}{} }}", String::from_iter(own))
    }
}

/// It follows the fix whose id is `fix`.
pub(super) fn request(row: &RecordRow, request: &Request, fix: &str) -> io::Result<Vec<u8>> {
    let fields = [
        ("WARC-Type", "request".into()),
        ("WARC-Record-ID", warc::record_id(&format!("warcset-request:{fix}"))),
        ("WARC-Date", date(row)),
        ("WARC-Target-URI", url(row)),
        ("WARC-Concurrent-To", fix.into()),
        ("WARC-Block-Digest", warc::digest(&request.block)),
        (warc::SOURCE_FILENAME, row.warc_filename.to_string()),
        ("Content-Type", "application/http; msgtype=request".into()),
    ];
    warc::member(fields.map(|(name, value)| (name, Some(value))), &request.block)
}

/// `scans` are the versions and settings that the answers come from.
pub(super) fn warcinfo(policy: Policy, scans: &[(&str, &str)]) -> io::Result<Vec<u8>> {
    let Policy { min_confidence, repair } = policy;
    let mut block = format!(
        "software: warcset/{VERSION}\r\nformat: WARC File Format 1.1\r\n\
         min-confidence: {min_confidence}\r\nrepair: {repair}\r\n"
    );
    for (version, settings) in scans {
        block +=
            &format!("scanned-with: warcset/{version} {settings}").replace(char::is_control, " ");
        block += "\r\n";
    }
    let now = jiff::Timestamp::now().as_microsecond();
    let fields = [
        ("WARC-Type", "warcinfo".into()),
        ("WARC-Record-ID", warc::record_id(&format!("warcset-patch:{now}"))),
        ("WARC-Date", warc::date(Some(now))),
        (warc::VERSION, VERSION.into()),
        ("Content-Type", "application/warc-fields".into()),
    ];
    warc::member(fields.map(|(name, value)| (name, Some(value))), block.as_bytes())
}
