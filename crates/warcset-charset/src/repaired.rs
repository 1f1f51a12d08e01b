//! Undoes double encoding, and decodes each stretch of a mixed body by its own encoding.

use crate::{
    Charset, Finding, Resource, Settings, Text, analyze,
    encoding::Output,
    findings::{double, mixed},
    search::non_ascii_runs,
};
use std::{borrow::Cow, ops::Range};

/// How many times over a text may have been encoded.
const MOST_ROUNDS: usize = 3;

/// The text of `resource`, repaired as its findings call for. Sound text is as
/// [`Charset::decode`] gives it. `None` if there is no decoder.
pub fn repair<'a>(resource: &Resource<'a>, analysis: &Text) -> Option<Cow<'a, str>> {
    let has = |finding| analysis.findings.contains(&finding);
    let charset = analysis.decision.charset;
    let mut text = match has(Finding::MixedEncoding) {
        true => decode_mixed(resource, charset).into(),
        false => charset.decode(resource.body)?.text,
    };
    for _ in (0..MOST_ROUNDS).filter(|_| has(Finding::DoubleEncoded) || has(Finding::MixedEncoding))
    {
        let Some(repaired) = double::undo_all(&text) else { break };
        text = repaired.into();
    }
    Some(text)
}

fn decode_mixed(resource: &Resource, charset: Charset) -> String {
    let body = Charset::UTF_8.without_bom(resource.body);
    let is_valid = |run: &Range<usize>| str::from_utf8(&body[run.clone()]).is_ok();
    // The UTF-8 stretches are blanked, so that the rest speaks for itself.
    let mut rest = body.to_vec();
    let is_utf8 = |run: &Range<usize>| {
        if charset == Charset::UTF_8 {
            is_valid(run)
        } else {
            mixed::is_utf8_stretch(body, run, charset)
        }
    };
    non_ascii_runs(body).filter(is_utf8).for_each(|run| rest[run].fill(b' '));
    let found = analyze(&Resource { body: &rest, ..resource.clone() }, &Settings::default()).text;
    let is_legacy = |found: &Charset| {
        !matches!(*found, Charset::UTF_8 | Charset::US_ASCII) && found.has_decoder()
    };
    let legacy =
        found.map(|text| text.decision.charset).filter(is_legacy).unwrap_or(Charset::WINDOWS_1252);

    let (mut output, mut done) = (Output::default(), 0);
    // A short run that is valid either way goes with the run before it.
    let mut in_utf8 = charset == Charset::UTF_8;
    for run in non_ascii_runs(body) {
        in_utf8 = is_valid(&run)
            && (in_utf8 || legacy.is_latin() || mixed::is_utf8_stretch(body, &run, legacy));
        if in_utf8 {
            legacy.decode_into(&body[done..run.start], &mut output);
            Charset::UTF_8.decode_into(&body[run.clone()], &mut output);
            done = run.end;
        }
    }
    legacy.decode_into(&body[done..], &mut output);
    output.text
}
