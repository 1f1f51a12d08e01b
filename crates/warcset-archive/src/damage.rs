//! What can be wrong with an archive, and what is merely odd.

use strum::{EnumMessage, IntoStaticStr, VariantArray};

/// A stretch of a file that was lost or is suspect.
#[derive(Clone, Debug, PartialEq)]
pub struct Damage {
    /// What is wrong.
    pub kind: DamageKind,
    /// Where the stretch starts. For damage inside a member's data, where that member starts.
    pub offset: u64,
    /// How many bytes were not used. Inside a member's data they are counted decompressed.
    pub length: u64,
    /// The cause, in words.
    pub message: String,
}

impl Damage {
    pub(crate) fn new(kind: DamageKind, offset: u64, length: u64, message: String) -> Self {
        Self { kind, offset, length, message }
    }

    /// That of the record with this index and offset, whose digest was found to be wrong.
    pub fn of_wrong_digest(index: u64, offset: u64) -> Self {
        Self::new(
            DamageKind::WrongDigest,
            offset,
            0,
            format!("record {index} does not match its digest"),
        )
    }
}

/// The kinds of [`Damage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum DamageKind {
    /// The file ends inside a member or a record. What there is of the record is kept.
    Truncated,
    /// A gzip member or zstd frame fails to decompress, or fails its checksum.
    CorruptMember,
    /// Bytes that belong to no member or record.
    StrayBytes,
    /// A record's header is cut short or is over the size limit. The record is lost.
    BadHeader,
    /// A record's length is missing, or is not where the record ends. The record is kept.
    WrongLength,
    /// A WACZ has no usable ZIP directory or no WARC, lacks an archive that it lists, or holds a bad one.
    BadContainer,
    /// A record has no `WARC-Type`, or an HTTP response has an unknown one. It is kept as what it seems to be.
    NoType,
    /// A capture's block or payload digest does not match. It is kept. Checked only on request.
    WrongDigest,
}

/// Something unusual about one record, which the reader coped with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Oddity {
    /// Damage touched this record, so its payload may be cut or garbled. `problems` has the cause.
    RecordDamaged,
    /// The payload is over the size limit, and was judged by its start. If that has
    /// [too little to go by](decisions.md#what-bounds-the-confidence), `confidence` is low and
    /// `browser_is_right` null.
    PayloadOverLimit,
    /// The record was put together from its segments.
    Segmented,
    /// The record is segmented, and this file does not hold all of its segments.
    SegmentsMissing,
    /// The response to an HTTP URL has no HTTP head. The whole block is the payload.
    NoHttpHead,
    /// No blank line ends the HTTP head.
    HttpHeadUnterminated,
    /// The stored body is not as long as the HTTP Content-Length says.
    HttpLengthMismatch,
    /// A stray CRLF before the body was dropped.
    ExtraCrlf,
    /// The body is declared as chunked but is not. The stored bytes were used.
    NotChunked,
    /// The chunks break off before the last one. Whatever follows was kept.
    ChunksBroken,
    /// The body is not in its declared content coding. The stored bytes were used.
    NotContentCoded,
    /// The compressed body is cut or corrupt. What could be decompressed was used.
    ContentCodingBroken,
    /// A content coding is unknown, or there are too many. The body is still in that coding.
    ContentCodingUnsupported,
    /// The block or payload digest does not match. Checked only on request.
    DigestMismatch,
    /// The body was in chunks that no HTTP field declares. They were joined.
    UndeclaredChunks,
    /// The body was compressed more often than its HTTP fields declare. It was decompressed.
    UndeclaredContentCoding,
    /// Plain text stands before the compressed body. Both were used.
    TextBeforeContentCoding,
}

impl Oddity {
    pub(crate) fn add_to(self, oddities: &mut Vec<Self>) {
        if !oddities.contains(&self) {
            oddities.push(self);
        }
    }
}

macro_rules! described {
    ($($name:ident),*) => {$(
        impl $name {
            /// Every value.
            pub const ALL: &[Self] = Self::VARIANTS;

            /// The stable code, in snake case.
            pub fn name(self) -> &'static str {
                self.into()
            }

            /// What it means.
            pub fn description(self) -> &'static str {
                self.get_documentation().unwrap_or_default()
            }
        }
    )*};
}
described!(DamageKind, Oddity);
