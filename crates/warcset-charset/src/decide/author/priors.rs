//! What is believed of each encoding before the text is read. All of it is evidence, and none of it
//! a veto.

use super::{
    Bytes, faults,
    font::plain_twin,
    mixture::is_default_label,
    structure::is_seven_bit,
    weights::{self, Search, Term, Weight},
};
use crate::{
    Charset, Evidence, Resource, Settings, Source, encoding::labels,
    evidence::declaration::label_after, model::Cost,
};
use smallvec::SmallVec;

/// How many bytes are searched for a malformed label.
const STRAY_LABEL_REACH: usize = 2048;

/// An encoding that some evidence names.
#[derive(Clone, Copy)]
pub(super) struct Named {
    pub charset: Charset,
    pub source: Source,
    term: Term,
    /// The term's cost, negated.
    pub bonus: Cost,
}

impl Named {
    /// Whether a header or a declaration names it, even a malformed one.
    pub fn is_label(&self) -> bool {
        matches!(self.term.0, Weight::ChosenLabel | Weight::DefaultLabel | Weight::StrayLabel)
    }

    /// GBK is weighed for gb18030 too, as they share a decoder.
    pub fn weighed_as(&self) -> Charset {
        if self.charset == Charset::GB18030 { Charset::GBK } else { self.charset }
    }
}

pub(super) struct Priors<'a> {
    pub body: &'a [u8],
    pub evidence: &'a Evidence,
    /// With the evidence that best names a source first.
    pub named: SmallVec<[Named; 8]>,
}

impl<'a> Priors<'a> {
    pub fn new(
        resource: &'a Resource,
        evidence: &'a Evidence,
        settings: &Settings,
        bytes: &Bytes,
    ) -> Self {
        let mut named = SmallVec::new();
        let mut name = |charset: Charset, term, source| {
            // These are recognised by their structure or not at all.
            if !charset.is_wide() && !is_seven_bit(charset) {
                named.push(Named { charset, source, term, bonus: -weights::cost([term]) });
            }
        };
        let by_label = |charset, default, chosen| {
            (if is_default_label(charset) { default } else { chosen }, 1.0)
        };
        if evidence.bom == Some(Charset::UTF_8) {
            name(Charset::UTF_8, (Weight::ChosenLabel, 1.0), Source::Bom);
        }
        for label in evidence.labels() {
            let Some(charset) = label.meant else { continue };
            let term = by_label(charset, Weight::DefaultLabel, Weight::ChosenLabel);
            name(charset, term, label.source);
            if let Some(sibling) = sibling(charset) {
                let has_faults = |charset| faults::by_bytes(charset, bytes) == Some(true);
                let is_mended = has_faults(charset) && !has_faults(sibling);
                let weight = if is_mended { Weight::MendedLabel } else { Weight::SiblingLabel };
                name(sibling, (weight, 1.0), Source::Model);
            }
        }
        if evidence.utf8_length == Some(resource.body.len()) {
            name(Charset::UTF_8, (Weight::ValidUtf8, 1.0), Source::Utf8);
        }
        if let Some(font) = evidence.font.as_ref().filter(|font| font.encoding.has_decoder()) {
            name(plain_twin(font.encoding), (Weight::Font, 1.0), Source::Font);
        }
        if let Some(referrer) = resource.referrer {
            let real = referrer.charset.unwrap_or(referrer.lent);
            name(real, (Weight::Referrer, 1.0), Source::Referrer);
            if real != referrer.lent {
                name(
                    referrer.lent,
                    (Weight::Referrer, Search::MisreadReferrer.value()),
                    Source::Referrer,
                );
            }
        }
        let pages: f32 = resource.site.iter().map(|&(_, pages)| pages as f32).sum();
        for &(charset, own) in resource.site {
            // Half a page of another encoding is assumed, so that one page is not a whole site.
            name(charset, (Weight::Site, own as f32 / (pages + 0.5)), Source::Site);
        }
        if evidence.document.as_ref().is_none_or(|label| label.meant.is_none())
            && let Some(charset) = evidence
                .outranked
                .as_ref()
                .and_then(|label| label.meant)
                .or_else(|| stray_label(resource))
        {
            let term = by_label(charset, Weight::StrayDefaultLabel, Weight::StrayLabel);
            name(charset, term, Source::Model);
        }
        if let Some(locale) = &settings.locale {
            let charset = settings.locale_table.default_charset(locale);
            name(charset, (Weight::Locale, 1.0), Source::Model);
        }
        Self { body: resource.body, evidence, named }
    }

    fn naming(&self, charset: Charset) -> impl Iterator<Item = &Named> {
        self.named.iter().filter(move |named| named.weighed_as() == charset)
    }

    pub fn is_named(&self, charset: Charset) -> bool {
        self.naming(charset).next().is_some()
    }

    pub fn is_labelled(&self, charset: Charset) -> bool {
        self.naming(charset).any(Named::is_label)
    }

    /// The evidence for an encoding.
    pub fn terms(&self, charset: Charset) -> impl Iterator<Item = Term> {
        let strongest = self.naming(charset).max_by_key(|named| named.bonus);
        self.naming(charset).map(move |named| {
            let is_strongest = strongest.is_some_and(|strongest| std::ptr::eq(strongest, named));
            (
                named.term.0,
                named.term.1 * if is_strongest { 1.0 } else { Search::FurtherEvidence.value() },
            )
        })
    }

    /// The cost of an encoding that costs `rarity` in some language when nothing names it.
    pub fn cost(&self, charset: Charset, rarity: Cost) -> Cost {
        let Some(most) = self.naming(charset).map(|named| named.bonus).max() else { return rarity };
        let forgiven =
            rarity * most.clamp(0, Search::MakesOrdinary.cost()) / Search::MakesOrdinary.cost();
        rarity - forgiven + weights::cost(self.terms(charset))
    }
}

/// What a page with this label is most often in, if the label is false.
fn sibling(labelled: Charset) -> Option<Charset> {
    labels::named(match labelled.name() {
        "ISO-8859-2" => "windows-1250",
        "windows-1250" => "ISO-8859-2",
        "ISO-8859-7" => "windows-1253",
        "ISO-8859-8" | "ISO-8859-8-I" => "windows-1255",
        "ISO-8859-13" => "windows-1257",
        "Big5" => "GBK",
        "GBK" => "Big5",
        _ => return None,
    })
}

/// What chardetng's guess says for an encoding. It names windows-1252 for the Western encodings
/// that it does not know, and nearly always so for ISO-8859-15.
pub(super) fn by_detector(charset: Charset, detected: Charset, bytes: &Bytes) -> Option<Term> {
    let weight = match (detected, charset.name()) {
        _ if bytes.agree(charset, detected) => Weight::Detector,
        (Charset::WINDOWS_1252, "ISO-8859-15") => Weight::Detector,
        (Charset::WINDOWS_1252, "macintosh" | "IBM850" | "IBM437") => Weight::BeyondDetector,
        _ => return None,
    };
    Some((weight, 1.0))
}

/// A label that its author meant as one, though it is malformed or misplaced.
fn stray_label(resource: &Resource) -> Option<Charset> {
    let start = &resource.body[..resource.body.len().min(STRAY_LABEL_REACH)];
    let places = [
        (resource.content_type.unwrap_or_default(), "charset"),
        (start, "charset"),
        (start, "encoding"),
    ];
    places.into_iter().find_map(|(text, name)| {
        let label = label_after(text, name)?;
        let label = label.split(|byte| b"\"'>\\?/".contains(byte)).next()?;
        Charset::for_label(str::from_utf8(label).ok()?).filter(|charset| charset.has_decoder())
    })
}
