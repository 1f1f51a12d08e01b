//! Bounds on what one record may cost.

/// The longest WARC header, and the longest HTTP head.
pub const HEADER: usize = 1 << 20;
/// The longest ARC header line.
pub const ARC_LINE: usize = 64 << 10;
/// How much of a payload is kept, as stored and again when decompressed, unless
/// [`Archive::with_payload_limit`](crate::Archive::with_payload_limit) says otherwise.
pub const PAYLOAD: usize = 64 << 20;
/// How many content codings and undeclared wrappers are undone on one body.
pub const CONTENT_CODINGS: usize = 4;
/// How many WACZ files may lie one inside another, the outermost included.
pub const WACZ_DEPTH: usize = 3;
/// The largest `datapackage.json` that is compared with its WACZ.
pub(crate) const MANIFEST: usize = 16 << 20;
/// No deflate stream grows by more than this: two bits can stand for 258 bytes.
pub(crate) const DEFLATE_RATIO: usize = 1032;
/// The largest zstd dictionary.
pub const DICTIONARY: usize = 16 << 20;
/// How far into a file its first record may start.
pub const LEADING_JUNK: usize = 8 << 20;
