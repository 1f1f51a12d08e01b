//! The parts of an explanation.

use serde::Serialize;
use warcset_charset::Charset;

/// The evidence and both answers. A field that `records` has too has its name and value.
#[derive(Clone, Debug, Default, Serialize)]
#[allow(missing_docs)]
pub struct Explanation {
    pub warc_filename: String,
    /// `None` if the record was reached by a seek, or is a plain file.
    pub warc_record_index: Option<u64>,
    pub warc_record_offset: Option<u64>,
    pub warc_type: Option<&'static str>,
    pub url: Option<String>,
    pub content_kind: &'static str,
    pub payload_bytes: Option<u64>,
    /// What was looked for, found or not.
    pub evidence: Vec<Clue>,
    /// The browser's order of precedence, up to the step that answered.
    pub browser_steps: Vec<BrowserStep>,
    pub browser_charset: Option<Charset>,
    pub browser_source: Option<&'static str>,
    /// A line as the browser shows it, if that is not the author's text.
    pub browser_mojibake: Option<String>,
    pub charset: Option<Charset>,
    pub charset_source: Option<&'static str>,
    pub confidence: Option<f32>,
    /// Best first. Where there was no doubt, `charset` alone.
    pub candidates: Vec<Candidate>,
    pub language: Option<String>,
    pub verdict: Option<&'static str>,
    pub decode_errors: Option<u64>,
    pub text_hash: Option<i64>,
    pub flags: Vec<&'static str>,
    pub role: Option<&'static str>,
    pub text_language: Option<&'static str>,
    pub browser_is_right: Option<bool>,
    /// The steps that `--repair` takes, as far as a scan with these settings finds them.
    pub repair: Vec<String>,
    /// Each span that `--repair` would change, in order, whatever the settings.
    pub repaired_spans: Vec<Repair>,
    /// The probability that those changes make the text better.
    pub repair_confidence: Option<f32>,
}

/// A piece of evidence.
#[derive(Clone, Debug, Serialize)]
pub struct Clue {
    /// Where it was looked for, such as `http` or `meta`.
    pub source: &'static str,
    /// What was found there.
    pub found: Option<String>,
    /// The encoding that it speaks for.
    pub charset: Option<Charset>,
    /// Where it starts in the payload.
    pub offset: Option<usize>,
}

/// One step of the browser's.
#[derive(Clone, Debug, Serialize)]
pub struct BrowserStep {
    /// Its name, as in `browser_source`.
    pub step: &'static str,
    /// Its answer, which only the last step has.
    pub charset: Option<Charset>,
    /// Why a label that is there was passed over.
    pub note: Option<&'static str>,
}

/// A candidate for `charset`.
#[derive(Clone, Debug, Serialize)]
pub struct Candidate {
    /// The encoding.
    pub charset: Charset,
    /// The probability that it gives the right text.
    pub probability: f32,
    /// A line of the text as it would read. `None` without a decoder.
    pub text: Option<String>,
}

/// A span of the text that a repair changes.
#[derive(Clone, Debug, Serialize)]
pub struct Repair {
    /// As it is decoded.
    pub before: String,
    /// As it is repaired.
    pub after: String,
    /// The steps from one to the other.
    pub steps: Vec<String>,
}
