//! The tables. Add columns at the end; never rename or retype one.

use crate::{Candidate, Text, Timestamp, table};
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, sync::Arc};

/// A row of `records` that owns its strings.
pub type RecordRow = RecordView<'static>;

table! {
    /// One capture: a response, resource, revisit or conversion record, or an ARC document.
    #[derive(Serialize, Deserialize)]
    pub struct RecordView<'a> as "records" {
        /// The input's name. Inside a WACZ: `a.wacz#archive/data.warc.gz`.
        warc_filename: Arc<str>,
        /// The position among all records of that file, from 0. With the filename, the key.
        warc_record_index: i64,
        /// Where the record's gzip member, zstd frames or plain bytes start. Null where records
        /// share a member.
        warc_record_offset: Option<i64>,
        /// How many bytes they take.
        warc_record_length: Option<i64>,
        /// `response`, `resource`, `revisit` or `conversion`. An ARC document is a `response`.
        warc_type: Option<Text>,
        /// The record's id, without `<>`.
        warc_record_urn: Option<Cow<'a, str>>,
        /// The target URI, with bytes that are not UTF-8 percent-encoded.
        url: Option<Cow<'a, str>>,
        /// The host, in lower case and punycode.
        url_host_name: Option<Cow<'a, str>>,
        /// Its last label. Null for an IP address.
        url_host_tld: Option<Cow<'a, str>>,
        /// Its domain under an ICANN suffix of the Public Suffix List.
        url_host_registered_domain: Option<Cow<'a, str>>,
        /// The record's date. Null if it cannot be read.
        fetch_time: Option<Timestamp>,
        /// That date as written.
        unreadable_date: Option<Cow<'a, str>>,
        /// The id of the record that a revisit or conversion points to.
        warc_refers_to_urn: Option<Cow<'a, str>>,
        /// The URL of that record.
        warc_refers_to_url: Option<Cow<'a, str>>,
        /// The HTTP status.
        fetch_status: Option<i16>,
        /// The declared type, in lower case and without parameters.
        content_mime_type: Option<Cow<'a, str>>,
        /// The type as sniffed.
        content_mime_detected: Option<Cow<'a, str>>,
        /// The recorded payload digest, without `sha1:`. An ARC document's is computed.
        content_digest: Option<Cow<'a, str>>,
        /// The recorded reason for truncation.
        content_truncated: Option<Cow<'a, str>>,
        /// `html`, `xml`, `css`, `js`, `json`, `text`, `binary`, or `none` for a record without a
        /// payload.
        content_kind: Option<Text>,
        /// The payload's size after chunking and content encoding are undone.
        payload_bytes: Option<i64>,
        /// How many of a text's bytes are above 7F.
        non_ascii_bytes: Option<i64>,
        /// Whether a text is valid UTF-8, a cut last character aside.
        is_utf8: Option<bool>,
        /// The encoding whose byte order mark the text starts with.
        bom_charset: Option<Text>,
        /// The charset of Content-Type, as written.
        http_charset_label: Option<Cow<'a, str>>,
        /// The encoding that a browser reads that label as.
        http_charset: Option<Text>,
        /// The label of the meta, XML declaration or `@charset`, as written.
        document_charset_label: Option<Cow<'a, str>>,
        /// The encoding that a browser reads that label as.
        document_charset: Option<Text>,
        /// Where that declaration starts in the payload.
        document_charset_offset: Option<i64>,
        /// The page or sheet that lends a sheet, script or frame its encoding.
        referrer_url: Option<Cow<'a, str>>,
        /// The encoding that it lends.
        referrer_charset: Option<Text>,
        /// A font that the page names and that implies an encoding.
        font_face: Option<Cow<'a, str>>,
        /// That encoding, decodable or not.
        font_encoding: Option<Text>,
        /// Accept-Charset, from the capture's request record.
        accept_charset: Option<Text>,
        /// The crawler's own guess: `charset-detected` in the capture's metadata record, or
        /// `X-Archive-Guessed-Charset`.
        crawler_charset: Option<Cow<'a, str>>,
        /// chardetng's mode for the TLD: `Cyrillic`, `Generic` and so on.
        tld_mode: Option<Text>,
        /// chardetng's guess with the TLD, with UTF-8 and ISO-2022-JP allowed. Set for all text but
        /// plain ASCII.
        detected_charset: Option<Text>,
        /// Its guess without the TLD.
        detected_charset_generic: Option<Text>,
        /// **What Firefox would use**, right or wrong.
        browser_charset: Option<Text>,
        /// `bom`, `http`, `meta`, `xml_declaration`, `css_charset`, `referrer`, `detector`, `tld`
        /// (the detector saw only ASCII), `locale` or `default`.
        browser_source: Option<Text>,
        /// **What gives the text that the author meant.** `US-ASCII` for plain ASCII.
        charset: Option<Text>,
        /// `bom`, `ascii`, `utf8`, `http`, `meta`, `xml_declaration`, `css_charset`, `font`,
        /// `referrer`, `site`, `model` or `override`.
        charset_source: Option<Text>,
        /// The probability that `charset` gives the right text.
        confidence: Option<f32>,
        /// The encodings that give distinct texts, best first, where there was doubt.
        candidates: Option<Vec<Candidate>>,
        /// BCP 47: the model's answer where it ran, else what the page declares.
        language: Option<Cow<'a, str>>,
        /// On the declaration in force (BOM, else header, else document): `absent`,
        /// `unknown_label`, `untestable` (plain ASCII, or a doubtful text that the label may still
        /// be true of), `consistent` or `contradicted`.
        verdict: Option<Text>,
        /// Malformed sequences under `charset`, a cut last character aside.
        decode_errors: Option<i64>,
        /// XXH3-64 of the decoded text as UTF-8, without its BOM: what `cat` prints.
        text_hash: Option<i64>,
        /// Findings and tolerated oddities.
        flags: Vec<Text>,
        /// Whether `browser_charset` gives the same text as `charset`. False is mojibake.
        browser_is_right: Option<bool>,
        /// `page` (served to a browser, with a body), `empty`, `extract` (WET conversions,
        /// `urn:text:`), `crawler` (logs, `dns:`, `urn:pageinfo:`) or `fix` (a patch's records). Any
        /// other revisit's is `empty` in a scan, and its original's in a merge.
        role: Option<Text>,
        /// The visible text's language, as a primary subtag.
        text_language: Option<Text>,
        /// The steps that `--repair` takes. Set with the flag `needs_repair`.
        repair: Option<Vec<Text>>,
        /// In a merge: the `warc_filename` of the capture whose payload a revisit has.
        original_filename: Option<Text>,
        /// That capture's `warc_record_index`.
        original_record_index: Option<i64>,
        /// The date of the capture that a revisit points to.
        warc_refers_to_date: Option<Timestamp>,
        /// A hash of the HTTP fields that bear on the encoding. Null without an HTTP head.
        http_head_hash: Option<i64>,
        /// What else could change the answers that the capture gets alone: `site`, or a link of the
        /// kind `stylesheet`, `script`, `module` or `frame`. Null if nothing could. `merge` reads it.
        open_to: Option<Vec<Text>>,
        /// The encoding that the capture is sure of by itself, and so speaks for on its site and
        /// lends. Null for plain ASCII.
        sure_charset: Option<Text>,
        /// The probability that the steps of `repair` make the text better.
        repair_confidence: Option<f32>,
    }
}

table! {
    /// Counts only, so that files add up with `sum`.
    #[derive(Eq, Hash, PartialOrd, Ord)]
    pub struct StatsRow as "stats" {
        /// The input's name. Inside a WACZ: `a.wacz#archive/data.warc.gz`.
        warc_filename: Arc<str>,
        /// A key, as in `records`.
        url_host_tld: Option<Text>,
        /// A key, as in `records`.
        content_kind: Option<Text>,
        /// A key, as in `records`.
        verdict: Option<Text>,
        /// A key, as in `records`.
        charset: Option<Text>,
        /// A key, as in `records`.
        charset_source: Option<Text>,
        /// A key, as in `records`.
        browser_charset: Option<Text>,
        /// A key, as in `records`.
        browser_source: Option<Text>,
        /// A key, as in `records`.
        detected_charset: Option<Text>,
        /// A key: the year of `fetch_time` in UTC.
        fetch_year: Option<i16>,
        /// How many captures have these keys.
        captures: i64,
        /// The sum of their payloads' sizes.
        payload_bytes: i64,
        /// How many of them have `decode_errors`.
        captures_with_errors: i64,
        /// A key, as in `records`.
        role: Option<Text>,
        /// A key, as in `records`.
        warc_type: Option<Text>,
    }
}

table! {
    /// The text of one text capture. `scan --text` writes it.
    #[derive(Serialize, Deserialize)]
    pub struct TextRow as "text" {
        /// As in `records`.
        warc_filename: Arc<str>,
        /// As in `records`. With the filename, the key.
        warc_record_index: i64,
        /// As in `records`.
        url: Option<Text>,
        /// As in `records`.
        fetch_time: Option<Timestamp>,
        /// What `cat` prints, or with `--text=visible` what a reader sees.
        text: Text,
    }
}

table! {
    /// A stretch of an input that was lost or is suspect.
    pub struct ProblemRow as "problems" {
        /// The input's name. Inside a WACZ: `a.wacz#archive/data.warc.gz`.
        warc_filename: Arc<str>,
        /// A stable code for what is wrong.
        kind: Text,
        /// The cause, in words.
        message: Text,
        /// Where the stretch starts. For damage inside a member's data, where that member starts.
        start_offset: i64,
        /// How many bytes were not used. Inside a member's data they are counted decompressed.
        skipped_bytes: i64,
    }
}

table! {
    /// One input. Its file is written last.
    pub struct InputRow as "inputs" {
        /// The input's name.
        warc_filename: Arc<str>,
        /// `warc`, `warc.gz`, `warc.zst`, `arc`, `arc.gz`, `arc.zst` or `wacz`.
        format: Option<Text>,
        /// `complete`; `damaged` (salvaged, see `problems`); or `failed` (no archive there, or
        /// unreadable: the next run tries again).
        status: Text,
        /// The size as stored.
        size_bytes: Option<i64>,
        /// All records, with requests, metadata and the like.
        records: i64,
        /// The rows in `records`.
        captures: i64,
        /// The size with the modification time or ETag. A change means a new scan.
        fingerprint: Option<Text>,
        /// The settings that affect rows, as JSON.
        settings: Text,
        /// The version that wrote the rows.
        tool_version: Text,
        /// The tables' version when the rows were made: later columns are null in them. Every
        /// file's footer has the version of its own columns.
        schema_version: i32,
        /// When the input was done.
        finished_at: Timestamp,
        /// How long it took.
        seconds: f64,
        /// The absolute path or URL that was read, without links or any secret. `prune` looks there.
        location: Option<Text>,
        /// What the input holds: a hash of its first capture, and one of all. Null without captures.
        digest: Option<Text>,
    }
}
