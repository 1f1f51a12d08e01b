//! Undoes double encoding, and decodes each stretch of a mixed body by its own encoding.

use crate::{
    Charset, Finding, Resource, Settings, Text, analyze,
    encoding::Output,
    findings::{double, mixed},
    search::{next_non_ascii, non_ascii_run},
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
        let (mut repaired, mut rest) = (String::new(), &*text);
        while let Some((run, original)) = double::next_stretch(rest) {
            repaired.extend([&rest[..run.start], &original]);
            rest = &rest[run.end..];
        }
        if repaired.is_empty() {
            break;
        }
        text = (repaired + rest).into();
    }
    Some(text)
}

fn runs(body: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let run_from = |from| next_non_ascii(body, from).map(|at| non_ascii_run(body, at));
    std::iter::successors(run_from(0), move |run| run_from(run.end))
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
    runs(body).filter(is_utf8).for_each(|run| rest[run].fill(b' '));
    let found = analyze(&Resource { body: &rest, ..resource.clone() }, &Settings::default()).text;
    let is_legacy = |found: &Charset| {
        !matches!(*found, Charset::UTF_8 | Charset::US_ASCII) && found.has_decoder()
    };
    let legacy =
        found.map(|text| text.decision.charset).filter(is_legacy).unwrap_or(Charset::WINDOWS_1252);

    let (mut output, mut done) = (Output::default(), 0);
    // A short run that is valid either way goes with the run before it.
    let mut in_utf8 = charset == Charset::UTF_8;
    for run in runs(body) {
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
