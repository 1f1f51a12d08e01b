//! The Encoding Standard's decoders, with their errors counted.

use super::Output;
use encoding_rs::{DecoderResult, Encoding};

/// Enough for any one character.
const LEAST_ROOM: usize = 16;

pub(super) fn decode(encoding: &'static Encoding, mut bytes: &[u8], output: &mut Output) {
    let mut decoder = encoding.new_decoder_without_bom_handling();

    let mut is_last = false;
    output.text.reserve(bytes.len() + bytes.len() / 2);
    loop {
        output.text.reserve(LEAST_ROOM);
        let (result, read) =
            decoder.decode_to_string_without_replacement(bytes, &mut output.text, is_last);
        bytes = &bytes[read..];
        match result {
            DecoderResult::InputEmpty if is_last => return,
            DecoderResult::InputEmpty => is_last = true,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(..) if is_last => output.cut(),
            DecoderResult::Malformed(..) => output.malformed(),
        }
    }
}
