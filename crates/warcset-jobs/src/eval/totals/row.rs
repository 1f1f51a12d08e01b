//! The table of results.

use crate::eval::{
    detectors::answer::Answer,
    trials::{judge::Judged, trial::Trial},
};
use std::sync::Arc;
use warcset_tables::{Text, Timestamp, table};

/// Its name in an output folder.
pub(in crate::eval) const RESULTS: &str = "results.parquet";

table! {
    /// One detector's answer for one capture, in one condition and at one length.
    pub(in crate::eval) struct ResultRow as "results" {
        /// As in `records`. For a loose file, its path.
        warc_filename: Arc<str>,
        /// As in `records`.
        warc_record_index: i64,
        /// As in `records`. For a loose file, the path within its folder.
        url: Option<Text>,
        /// As in `records`.
        fetch_time: Option<Timestamp>,
        /// The length that the body was cut to. Null for the whole body.
        truncated_to: Option<i64>,
        /// The mode that the detectors were in.
        tld_mode: Text,
        /// The bytes above 7F that they saw.
        non_ascii_bytes: i64,
        /// The right encoding.
        label: Text,
        /// The detector's name.
        detector: Arc<str>,
        /// Its answer.
        answer: Option<Text>,
        /// Its confidence.
        confidence: Option<f32>,
        /// Whether the answer gives the label's text.
        is_right: bool,
        /// Whether it is the label's very encoding.
        is_exact: bool,
        /// What was done to the capture.
        condition: Text,
        /// The header's charset, when mislabelled.
        false_charset: Option<Text>,
        /// The unit of the statistics by site.
        site: Arc<str>,
        /// Of the capture's URL, time, bytes and label.
        capture_hash: i64,
        /// How long the answer took.
        seconds: Option<f32>,
        /// Why an outside detector gave no answer.
        failure: Option<Text>,
        /// What was seen of that.
        failure_cause: Option<Text>,
    }
}

impl ResultRow {
    pub fn new(judged: &Judged, trial: &Trial, detector: Arc<str>, answer: &Answer) -> Self {
        Self {
            warc_filename: judged.row.warc_filename.clone(),
            warc_record_index: judged.row.warc_record_index,
            url: judged.row.url.clone(),
            fetch_time: judged.row.fetch_time,
            truncated_to: trial.length.map(|length| length as i64),
            tld_mode: trial.tld_mode.into(),
            non_ascii_bytes: trial.non_ascii_bytes as i64,
            label: trial.label.name().into(),
            detector,
            answer: answer.charset.map(|charset| charset.name().into()),
            confidence: answer.confidence,
            is_right: answer.is_right,
            is_exact: answer.charset == Some(trial.label),
            condition: <&str>::from(trial.condition).into(),
            false_charset: trial.false_charset.map(Into::into),
            site: judged.site.clone(),
            capture_hash: judged.hash.cast_signed(),
            seconds: answer.time.map(|time| time.as_secs_f32()),
            failure: answer.fault.as_ref().map(|fault| <&str>::from(fault.0).into()),
            failure_cause: answer.fault.as_ref().map(|fault| fault.1.clone().into()),
        }
    }
}
