//! A body's text, decoded once into a buffer that the thread keeps.

use super::author::Bytes;
use crate::{Charset, Evidence, bytes::reused::Reused};

/// A body as text.
pub(crate) enum DecodedBody {
    /// It is valid UTF-8 already.
    AsStored,
    Decoded {
        text: Reused<String>,
        errors: u64,
    },
    NoDecoder,
}

impl DecodedBody {
    pub fn of(body: &[u8], evidence: &Evidence, charset: Charset) -> Self {
        match charset {
            Charset::US_ASCII if evidence.non_ascii_bytes == 0 => Self::AsStored,
            Charset::UTF_8 if evidence.utf8_length == Some(body.len()) => Self::AsStored,
            _ => {
                let mut text = Reused::<String>::default();
                let errors = charset.decode_to(charset.without_bom(body), &mut text);
                errors.map_or(Self::NoDecoder, |errors| Self::Decoded { text, errors })
            }
        }
    }

    pub fn as_str<'a>(&'a self, body: &'a [u8]) -> Option<&'a str> {
        match self {
            Self::AsStored => simdutf8::basic::from_utf8(Charset::UTF_8.without_bom(body)).ok(),
            Self::Decoded { text, .. } => Some(text),
            Self::NoDecoder => None,
        }
    }

    pub fn errors(&self) -> Option<u64> {
        match self {
            Self::AsStored => Some(0),
            Self::Decoded { errors, .. } => Some(*errors),
            Self::NoDecoder => None,
        }
    }

    /// A decoder's text, if nothing in it was malformed or cut.
    pub(super) fn if_clean(&self) -> Option<&str> {
        match self {
            Self::Decoded { text, errors: 0 } if !text.ends_with('\u{FFFD}') => Some(text),
            _ => None,
        }
    }
}

/// A body in the last encoding that was asked for, so that it is seldom decoded twice.
pub(super) struct Reading<'a> {
    body: &'a [u8],
    evidence: &'a Evidence,
    bytes: &'a Bytes,
    last: Option<(Charset, DecodedBody)>,
}

impl<'a> Reading<'a> {
    pub fn new(body: &'a [u8], evidence: &'a Evidence, bytes: &'a Bytes) -> Self {
        Self { body, evidence, bytes, last: None }
    }

    pub fn read_as(&mut self, charset: Charset) -> &DecodedBody {
        // Dropped first, as a large text should not be held twice.
        self.last.take_if(|last| !self.bytes.agree_exactly(last.0, charset));
        let decode = || (charset, DecodedBody::of(self.body, self.evidence, charset));
        &self.last.get_or_insert_with(decode).1
    }

    pub fn into_decoded(mut self, charset: Charset) -> DecodedBody {
        self.read_as(charset);
        self.last.map_or(DecodedBody::NoDecoder, |last| last.1)
    }
}
