//! The Encoding Standard's decoders, with their errors counted.

use super::Output;
use encoding_rs::{DecoderResult, Encoding};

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
    pieces(encoding, bytes, |text, fault| {
        output.text.push_str(text);
        match fault {
            Some(Fault::Malformed) => output.malformed(),
            Some(Fault::Cut) => output.cut(),
            None => {}
        }
        true
    });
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
