//! The Encoding Standard's decoders, with their errors counted.

use super::Output;
use encoding_rs::{DecoderResult, Encoding, ISO_2022_JP};

/// Calls `visit` with each piece of text, and with the error that ends it, until that gives false.
/// encoding_rs touches all of a string's spare room on every call, so it gets a small one.
fn pieces(
    encoding: &'static Encoding,
    mut bytes: &[u8],
    mut visit: impl FnMut(&str, Option<Fault>) -> bool,
) {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut piece = String::with_capacity((3 * bytes.len() + 16).min(8 << 10));
    let mut is_last = false;
    loop {
        piece.clear();
        let (result, read) =
            decoder.decode_to_string_without_replacement(bytes, &mut piece, is_last);
        bytes = &bytes[read..];
        let is_malformed = matches!(result, DecoderResult::Malformed(..));
        let fault = is_malformed.then_some(if is_last { Fault::Cut } else { Fault::Malformed });
        let is_empty = result == DecoderResult::InputEmpty;
        if !visit(&piece, fault) || (is_empty && is_last) {
            return;
        }
        is_last |= is_empty;
    }
}

enum Fault {
    Malformed,
    Cut,
}

pub(super) fn decode(encoding: &'static Encoding, bytes: &[u8], output: &mut Output) {
    let joined = (encoding == ISO_2022_JP).then(|| without_idle_escapes(bytes));
    pieces(encoding, joined.as_deref().unwrap_or(bytes), |text, fault| {
        output.text.push_str(text);
        match fault {
            Some(Fault::Malformed) => output.malformed(),
            Some(Fault::Cut) => output.cut(),
            None => {}
        }
        true
    });
}

/// Where pieces of ISO-2022-JP were joined, one escape sequence follows another. The standard makes
/// that an error lest it hide markup from a filter, but its author meant nothing by it.
fn without_idle_escapes(bytes: &[u8]) -> Vec<u8> {
    let is_escape = |at: usize| {
        matches!(bytes[at..], [0x1B, b'(', b'B' | b'J' | b'I', ..] | [0x1B, b'$', b'@' | b'B', ..])
    };
    let (mut kept, mut done) = (Vec::with_capacity(bytes.len()), 0);
    for at in memchr::memchr_iter(0x1B, bytes).filter(|&at| is_escape(at) && is_escape(at + 3)) {
        kept.extend_from_slice(&bytes[done..at]);
        done = at + 3;
    }
    kept.extend_from_slice(&bytes[done..]);
    kept
}

/// Whether nothing in `bytes` is malformed or cut.
pub(crate) fn is_valid(encoding: &'static Encoding, bytes: &[u8]) -> bool {
    let mut is_valid = true;
    pieces(encoding, bytes, |_, fault| {
        is_valid = fault.is_none();
        is_valid
    });
    is_valid
}
