//! Bounds on what one record may cost.

/// The longest WARC header, and the longest HTTP head.
pub const HEADER: usize = 1 << 20;
/// The longest ARC header line.
pub const ARC_LINE: usize = 64 << 10;
/// How much of a payload is kept, as stored and again when decompressed, unless
/// [`Archive::with_payload_limit`](crate::Archive::with_payload_limit) says otherwise.
pub const PAYLOAD: usize = 64 << 20;
/// How many content codings are undone on one body.
pub const CONTENT_CODINGS: usize = 4;
/// The largest zstd dictionary.
pub const DICTIONARY: usize = 16 << 20;
/// How far into a file its first record may start.
pub const LEADING_JUNK: usize = 8 << 20;
