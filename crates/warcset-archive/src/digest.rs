//! Block and payload digests.

use crate::{
    chunked,
    damage::Oddity,
    record::{Record, RecordKind},
};
use data_encoding::{BASE32_NOPAD, BASE64_NOPAD, BASE64URL_NOPAD, HEXLOWER};
use sha2::Digest;

impl Record<'_> {
    /// Whether a recorded digest is wrong. One that cannot be checked is not: an unknown
    /// algorithm, a block past the limit, or the payload of a revisit or of a partial record.
    pub fn has_wrong_digest(&self) -> bool {
        if self.block_length > self.block.len() as u64 {
            return false;
        }
        let is = |oddity| self.oddities.contains(&oddity);
        let is_wrong = |name, bytes: &[u8]| {
            self.fields.get(name).and_then(|digest| matches(digest, bytes)) == Some(false)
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

fn matches(digest: &[u8], bytes: &[u8]) -> Option<bool> {
    let (algorithm, value) = str::from_utf8(digest).ok()?.split_once(':')?;
    let hash = match &*algorithm.to_ascii_lowercase().replace('-', "") {
        "md5" => md5::Md5::digest(bytes).to_vec(),
        "sha1" => sha1::Sha1::digest(bytes).to_vec(),
        "sha256" => sha2::Sha256::digest(bytes).to_vec(),
        "sha512" => sha2::Sha512::digest(bytes).to_vec(),
        _ => return None,
    };
    let value = value.trim().trim_end_matches('=');
    let forms = [BASE32_NOPAD, HEXLOWER, BASE64_NOPAD, BASE64URL_NOPAD];
    Some(forms.iter().any(|form| form.encode(&hash).eq_ignore_ascii_case(value)))
}
