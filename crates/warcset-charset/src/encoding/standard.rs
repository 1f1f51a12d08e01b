//! The Encoding Standard's decoders, with their errors counted.

use super::Output;
use encoding_rs::{DecoderResult, Encoding};

pub(super) fn decode(encoding: &'static Encoding, mut bytes: &[u8], output: &mut Output) {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut buffer = [0; 2 << 10];
    let mut is_last = false;
    output.text.reserve(bytes.len() + bytes.len() / 2);
    loop {
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(bytes, &mut buffer, is_last);
        output.text.push_str(simdutf8::basic::from_utf8(&buffer[..written]).unwrap_or_default());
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
