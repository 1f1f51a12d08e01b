//! What is kept of the pass over a body, and how it serves for the body's text.

use crate::{
    Charset, Evidence,
    bytes::{survey::Survey, surveyed::Surveyed},
    decide::{author::Bytes, decoded::DecodedBody},
};

/// From one non-ASCII byte in so many, a copy of those runs would cost more than it spares.
const DENSE: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Pass<'a> {
    /// With its condensed text.
    Utf8(&'a Survey, &'a str),
    Other(&'a Bytes),
}

impl<'a> Pass<'a> {
    pub fn bytes(self) -> Option<&'a Bytes> {
        if let Self::Other(bytes) = self { Some(bytes) } else { None }
    }

    /// A text that is not the body itself needs a pass of its own, which is kept in `second`.
    pub fn text(
        self,
        body: &'a [u8],
        decoded: &'a DecodedBody,
        evidence: &Evidence,
        second: &'a mut Option<Survey>,
    ) -> Surveyed<'a> {
        if let (Self::Utf8(survey, condensed), DecodedBody::AsStored) = (self, decoded) {
            return Surveyed::new(Charset::UTF_8.without_bom(body), condensed, survey, body.len());
        }
        let text = decoded.as_str(body).unwrap_or_default();
        // A text that has not grown is from UTF-16 or escapes, whose bytes do not show how dense it is.
        let condenses = DENSE * evidence.non_ascii_bytes < body.len() && body.len() < text.len();
        let survey = second.insert(Survey::of_decoded(text, condenses));
        let condensed = simdutf8::basic::from_utf8(&survey.condensed).ok().filter(|_| condenses);
        Surveyed::new(text.as_bytes(), condensed.unwrap_or(text), survey, text.len())
    }
}
