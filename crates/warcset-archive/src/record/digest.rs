//! Block and payload digests.

use super::{Record, RecordKind};
use crate::{damage::Oddity, http::chunked};
use data_encoding::{BASE32_NOPAD, BASE64_NOPAD, BASE64URL_NOPAD, Encoding, HEXUPPER};
use sha2::Digest as _;

static FORMS: [Encoding; 4] = [BASE32_NOPAD, HEXUPPER, BASE64_NOPAD, BASE64URL_NOPAD];

impl Record<'_> {
    /// Whether a recorded digest is wrong. One that cannot be checked is not: an unknown
    /// algorithm, a block past the limit, or the payload of a revisit or of a partial record.
    pub fn has_wrong_digest(&self) -> bool {
        if self.block_length > self.block.len() as u64 {
            return false;
        }
        let is = |oddity| self.oddities.contains(&oddity);
        let is_wrong = |name, bytes: &[u8]| {
            let written = self.fields.get(name).and_then(|it| str::from_utf8(it).ok());
            let digest = written.filter(|it| it.contains(':')).and_then(Digest::parse);
            digest.is_some_and(|digest| digest.algorithm.is_some() && !digest.is_of(bytes))
        };
        if !is(Oddity::Segmented) && is_wrong("WARC-Block-Digest", &self.block) {
            return true;
        }
        let is_partial = is(Oddity::SegmentsMissing) || self.fields.get("WARC-Truncated").is_some();
        if is_partial || self.kind() == RecordKind::Revisit {
            return false;
        }
        // The standard hashes the de-chunked body, but most writers hash the stored one.
        let body = self.split().1;
        let is_wrong = |bytes: &[u8]| is_wrong("WARC-Payload-Digest", bytes);
        is_wrong(body) && chunked::decode(body).is_none_or(|(joined, _)| is_wrong(&joined)) && {
            let content = self.content();
            [content.as_served, content.payload].iter().flatten().all(|bytes| is_wrong(bytes))
        }
    }

    /// The SHA-1 of the body as stored, in Base32 without a label: what most crawlers write as
    /// `WARC-Payload-Digest`. `None` if the record holds no payload, or only the start of one.
    pub fn computed_payload_digest(&self) -> Option<String> {
        let is_whole = self.block_length == self.block.len() as u64
            && !self.oddities.contains(&Oddity::SegmentsMissing);
        (is_whole && self.kind().is_capture() && self.kind() != RecordKind::Revisit)
            .then(|| BASE32_NOPAD.encode(&sha1::Sha1::digest(self.split().1)))
    }
}

/// A digest in one form, however it was spelt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Digest {
    /// `None` if it is unknown.
    algorithm: Option<Algorithm>,
    value: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Algorithm {
    Md5,
    Sha1,
    Sha256,
    Sha512,
}

impl Digest {
    /// Reads `algorithm:value`, in base 16, 32 or 64. Without a label it is SHA-1, as in an index.
    pub fn parse(written: &str) -> Option<Self> {
        let (label, value) = written.split_once(':').unwrap_or(("sha1", written));
        let value =
            Some(value.trim().trim_end_matches('=')).filter(|it| !matches!(*it, "" | "-"))?;
        let (algorithm, length) = match &*label.trim().to_ascii_lowercase().replace('-', "") {
            "md5" => (Some(Algorithm::Md5), 16),
            "sha1" => (Some(Algorithm::Sha1), 20),
            "sha256" => (Some(Algorithm::Sha256), 32),
            "sha512" => (Some(Algorithm::Sha512), 64),
            _ => (None, 0),
        };
        let capitals = value.to_ascii_uppercase();
        let decoded = (FORMS.iter().zip([&*capitals, &capitals, value, value]))
            .filter(|(form, text)| form.encode_len(length) == text.len())
            .find_map(|(form, text)| form.decode(text.as_bytes()).ok());
        Some(Self { algorithm, value: decoded.unwrap_or_else(|| capitals.into_bytes()) })
    }

    /// The hash, or the text in capitals if that cannot be decoded.
    pub fn value(&self) -> &[u8] {
        &self.value
    }

    /// Whether these are the bytes that it is known to stand for.
    pub fn is_of(&self, bytes: &[u8]) -> bool {
        self.algorithm.is_some_and(|algorithm| match algorithm {
            Algorithm::Md5 => md5::Md5::digest(bytes)[..] == self.value,
            Algorithm::Sha1 => sha1::Sha1::digest(bytes)[..] == self.value,
            Algorithm::Sha256 => sha2::Sha256::digest(bytes)[..] == self.value,
            Algorithm::Sha512 => sha2::Sha512::digest(bytes)[..] == self.value,
        })
    }
}
