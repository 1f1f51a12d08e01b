//! The resolver's decision, chardetng's guess and the decoded body, each of which spares the others
//! work.

use crate::{
    Charset, Decision, Decoded, Detection, Evidence, Resource, Settings,
    detector::{self, Opinion},
    resolver::{self, Resolution},
};

/// A body as text.
pub(crate) enum DecodedBody<'a> {
    /// It is valid UTF-8 already.
    AsStored,
    Decoded(Decoded<'a>),
    NoDecoder,
}

impl<'a> DecodedBody<'a> {
    pub fn of(body: &'a [u8], evidence: &Evidence, charset: Charset) -> Self {
        match charset {
            Charset::US_ASCII if evidence.non_ascii_bytes == 0 => Self::AsStored,
            Charset::UTF_8 if evidence.utf8_length == Some(body.len()) => Self::AsStored,
            _ => charset.decode(body).map_or(Self::NoDecoder, Self::Decoded),
        }
    }

    pub fn as_str(&self, body: &'a [u8]) -> Option<&str> {
        match self {
            Self::AsStored => simdutf8::basic::from_utf8(Charset::UTF_8.without_bom(body)).ok(),
            Self::Decoded(decoded) => Some(&decoded.text),
            Self::NoDecoder => None,
        }
    }

    pub fn errors(&self) -> Option<u64> {
        match self {
            Self::AsStored => Some(0),
            Self::Decoded(decoded) => Some(decoded.errors),
            Self::NoDecoder => None,
        }
    }
}

pub(crate) struct Decided<'a> {
    pub decision: Decision,
    pub detection: Detection,
    pub decoded: DecodedBody<'a>,
    pub has_model_run: bool,
}

/// The model goes first, so that chardetng can stop early where it agrees. Its guess is then the
/// model's last piece of evidence.
pub(crate) fn decide<'a>(
    resource: &Resource<'a>,
    evidence: &Evidence,
    settings: &Settings,
) -> Decided<'a> {
    let body = resource.body;
    let resolution = resolver::resolve(resource, evidence, settings);
    let (leader, bytes) = match &resolution {
        Resolution::Decided(decision) => (decision.charset, None),
        Resolution::Weighed(weighed) => (weighed.leader(), Some(&weighed.bytes)),
    };
    let mut decoded = DecodedBody::of(body, evidence, leader);
    let is_clean = matches!(&decoded, DecodedBody::Decoded(text) if text.is_whole());
    let detection = detector::detect(
        body,
        evidence,
        (!settings.exact).then_some(Opinion { charset: leader, is_clean, bytes }),
    );
    let was_weighed = bytes.is_some();
    let decision = match resolution {
        Resolution::Decided(decision) => decision,
        Resolution::Weighed(weighed) => {
            let decision = weighed.conclude(detection.with_tld);
            if !weighed.bytes.agree_exactly(leader, decision.charset) {
                // Dropped first, as a large text should not be held twice.
                drop(decoded);
                decoded = DecodedBody::of(body, evidence, decision.charset);
            }
            decision
        }
    };
    let has_model_run = was_weighed || decision.language.is_some();
    Decided { decision, detection, decoded, has_model_run }
}
