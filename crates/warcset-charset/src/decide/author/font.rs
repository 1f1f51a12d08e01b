//! Whether a page's text depends on the font that it names.

use super::Decision;
use crate::{
    Charset, Evidence, Kind, Source, data,
    encoding::{
        Output,
        faces::{Sets, sets},
        font_scope::text_nodes,
        font_spans,
    },
    model::{self, Fit},
};
use std::ops::Range;

const SAMPLE: usize = 1024;

data::weights!(enum Weight in "fonts.tsv" { ReadsAsWritten, Undecodable, OddsPerNatOfLead });

/// The encoding that is weighed in place of a font's variant of it.
pub(super) fn plain_twin(charset: Charset) -> Charset {
    match charset {
        Charset::TCVN3_CAPS => Charset::TCVN3,
        Charset::ARMSCII_8_FONT => Charset::ARMSCII_8,
        other => other,
    }
}

/// The start of the text in the font, read as `charset`.
fn text_in_font(body: &[u8], font: Charset, charset: Charset) -> String {
    start_of_text(body, font_spans(font, body), charset)
}

fn start_of_text(
    body: &[u8],
    spans: impl IntoIterator<Item = Range<usize>>,
    charset: Charset,
) -> String {
    let mut output = Output::default();
    for span in spans {
        charset.decode_into(&body[span.start..span.end.min(span.start + SAMPLE)], &mut output);
        output.text.push(' ');
        if output.text.len() >= SAMPLE {
            break;
        }
    }
    crate::markup::unescape(&output.text)
}

fn fit(text: &str) -> Option<Fit> {
    Fit::of(model::words(text))
}

/// A font encoding that reuses ASCII letters, if the text in that font reads better through it.
pub(super) fn in_ascii_letters(body: &[u8], evidence: &Evidence) -> Option<Decision> {
    let font = evidence.font.as_ref().filter(|_| evidence.kind != Kind::Css)?.encoding;
    if !font.is_font_scoped() || plain_twin(font) != font {
        return None;
    }
    let as_written = fit(&text_in_font(body, font, Charset::WINDOWS_1252))?;
    let in_font = fit(&text_in_font(body, font, font))?;
    let lead = as_written.nats_per_letter - in_font.nats_per_letter;
    (lead > 0.0 && in_font.is_plausible()).then(|| Decision {
        confidence: 1.0 / (1.0 + (-Weight::OddsPerNatOfLead.value() * lead).exp()),
        language: in_font.language.tag(),
        ..Decision::sure(font, Source::Font)
    })
}

/// What a font makes of the model's decision, if it is not just that.
pub(super) fn without_decoder(
    body: &[u8],
    evidence: &Evidence,
    decision: &Decision,
) -> Option<Decision> {
    in_armenian_font(body, decision).or_else(|| in_glyph_codes(body, evidence, decision))
}

/// Armenian prose cannot do without the word "and". Its fonts have that ligature where ARMSCII-8 has
/// a dash, so a text with that byte and no other way to write the word was typed in one of them.
fn in_armenian_font(body: &[u8], decision: &Decision) -> Option<Decision> {
    const DASH: u8 = 0xA8;
    const OTHER_SPELLINGS: [&[u8]; 2] = [b"\xA2", b"\xBB\xF5"];
    let is_in_font = decision.charset == Charset::ARMSCII_8
        && matches!(decision.source, Source::Model | Source::Font)
        && memchr::memchr(DASH, body).is_some()
        && OTHER_SPELLINGS.iter().all(|other| memchr::memmem::find(body, other).is_none());
    is_in_font.then(|| {
        let mut decision = Decision { charset: Charset::ARMSCII_8_FONT, ..decision.clone() };
        let twins = decision.candidates.iter_mut().filter(|c| c.charset == Charset::ARMSCII_8);
        twins.for_each(|candidate| candidate.charset = Charset::ARMSCII_8_FONT);
        decision
    })
}

/// Browsers passed the bytes to a font without a decoder as windows-1252, and so do we.
fn in_glyph_codes(body: &[u8], evidence: &Evidence, decision: &Decision) -> Option<Decision> {
    let font = evidence
        .font
        .as_ref()
        .filter(|font| !font.encoding.has_decoder() && evidence.kind != Kind::Css)
        .filter(|font| sets(font.encoding) == Sets::Text)?;
    let best = fit(&text_in_font(body, font.encoding, decision.charset))?;
    let is_language = if best.language.is_latin {
        best.nats_per_letter <= Weight::ReadsAsWritten.value()
    } else {
        best.is_plausible()
    };
    (!is_language && decision.charset != Charset::UTF_8 && decision.charset.has_decoder()).then(
        || Decision {
            confidence: Weight::Undecodable.value(),
            ..Decision::sure(Charset::WINDOWS_1252, Source::Font)
        },
    )
}

/// Whether a browser without the font would show other letters than the author meant.
pub(crate) fn text_depends_on_font(body: &[u8], evidence: &Evidence, decision: &Decision) -> bool {
    let Some(font) = evidence.font.as_ref().filter(|_| evidence.kind != Kind::Css) else {
        return false;
    };
    if decision.source == Source::Font || plain_twin(font.encoding) == decision.charset {
        return true;
    }
    // Such a font has a table, so a repair has already said whether more than bullets is in it.
    if sets(font.encoding) == Sets::Signs {
        return false;
    }
    let in_font =
        text_nodes(body, true).into_iter().filter(|node| node.font == Some(font.encoding));
    let text = start_of_text(body, in_font.map(|node| node.range), decision.charset);
    match font.encoding.name() {
        // It reassigns Unicode's own Myanmar letters.
        "ZAWGYI" => text.contains(|c| ('\u{1000}'..='\u{109F}').contains(&c)),
        // Such a font leaves ASCII as it is.
        _ if text.is_ascii() && font.encoding.has_decoder() => false,
        _ => {
            let is_glyph_codes =
                !text.contains(|c| matches!(c, '\u{370}'..='\u{1FFF}' | '\u{2E80}'..));
            is_glyph_codes
                && fit(&text)
                    .is_some_and(|fit| fit.nats_per_letter > Weight::ReadsAsWritten.value())
        }
    }
}
