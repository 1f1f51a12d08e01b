//! Compressed or encrypted data that is served as text. No search could make language of it.

use super::{Bytes, Decision, weights::Structure};
use crate::{Charset, Evidence, Source, bytes::search::count};

/// The control bytes are counted this far.
const SAMPLE: usize = 4 << 10;

/// windows-1252 keeps every byte, and nothing speaks for it. `None` unless the body is as random
/// bytes are: half of it is not ASCII, and evenly so, and a tenth is controls.
pub(crate) fn recognise(body: &[u8], evidence: &Evidence, bytes: &Bytes) -> Option<Decision> {
    let (non_ascii, start) = (evidence.non_ascii_bytes, &body[..body.len().min(SAMPLE)]);
    // Text in these is much like noise, so its label is heard.
    let is_unlike_text = |charset: Charset| charset.is_wide() || !charset.has_decoder();
    let is_named = || {
        evidence.bom.is_some() || evidence.labels().filter_map(|it| it.meant).any(is_unlike_text)
    };
    let has_controls =
        || 16 * count(start, |byte| (byte < 0x09) | (byte.wrapping_sub(0x0E) < 0x12)) > start.len();
    let is_even = || {
        let pairs = |count: f64| count * (count - 1.0);
        let alike: f64 = (0x80..=0xFF).map(|byte| pairs(bytes.count(byte).into())).sum();
        128.0 * alike / pairs(non_ascii as f64) < Structure::EvenBytes.value().into()
    };
    (non_ascii >= Structure::LeastNoise.count()
        && (2 * body.len()..3 * body.len()).contains(&(5 * non_ascii))
        && has_controls()
        && is_even()
        && !is_named())
    .then(|| Decision { confidence: 0.0, ..Decision::sure(Charset::WINDOWS_1252, Source::Model) })
}
