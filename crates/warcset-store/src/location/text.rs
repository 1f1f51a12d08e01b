//! Names as the tables write them.

/// Ends a recorded URL that cannot be reached without what was left out of it.
pub const REDACTED: &str = "#redacted";

/// Bytes as a string, with those that are not UTF-8 percent-encoded.
pub fn text(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.to_owned();
    }
    let invalid = |bytes: &'_ [u8]| {
        bytes.iter().map(|&byte| percent_encoding::percent_encode_byte(byte)).collect::<String>()
    };
    bytes.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &invalid(chunk.invalid())).collect()
}
