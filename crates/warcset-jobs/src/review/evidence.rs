//! What is known of a capture, in a curator's words.

use warcset_tables::{RecordRow, Text};

const LONGEST: usize = 200;

pub(super) fn percent(probability: f32) -> String {
    // Rounding would show a doubt as 100%.
    format!("{}%", (probability * 100.0).floor())
}

/// A blind reader gets nothing that names an encoding.
pub(super) fn of(row: &RecordRow, is_blind: bool) -> Vec<(&'static str, String)> {
    let text = |cell: &Option<Text>| cell.as_deref().map(String::from);
    let by = |charset: &Option<Text>, source: &Option<Text>| {
        Some(format!("{}, by {}", charset.as_deref()?, source.as_deref()?))
    };
    let candidates = row.candidates.iter().flatten();
    let candidates = candidates.map(|it| format!("{} {}", it.charset, percent(it.probability)));
    let name = row.warc_filename.rsplit('/').next().unwrap_or_default();
    let mut facts = vec![
        ("Record", Some(format!("{} of {name}", row.warc_record_index))),
        ("Type", text(&row.content_mime_type)),
    ];
    if !is_blind {
        facts.extend([
            ("Answer", by(&row.charset, &row.charset_source)),
            ("Confidence", row.confidence.map(percent)),
            ("Candidates", Some(Vec::from_iter(candidates).join(", "))),
            ("A browser uses", by(&row.browser_charset, &row.browser_source)),
            ("HTTP label", text(&row.http_charset_label)),
            ("Page's label", text(&row.document_charset_label)),
            ("chardetng", text(&row.detected_charset)),
            ("Crawler's guess", text(&row.crawler_charset)),
            ("Font", text(&row.font_face)),
            ("Linked from", text(&row.referrer_url)),
            ("Non-ASCII bytes", row.non_ascii_bytes.map(|it| it.to_string())),
            ("Repair", row.repair.as_ref().map(|steps| steps.join(", "))),
            ("Flags", Some(row.flags.join(", "))),
        ]);
    }
    let known = facts.into_iter().filter_map(|(name, value)| Some((name, value?)));
    known
        .filter(|it| !it.1.is_empty())
        .map(|(name, it)| (name, it.chars().take(LONGEST).collect()))
        .collect()
}
