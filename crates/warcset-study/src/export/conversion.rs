//! One conversion record, as one gzip member.

use super::has;
use crate::loose::field;
use data_encoding::BASE32;
use flate2::{Compression, Crc, write::DeflateEncoder};
use sha1::{Digest, Sha1};
use std::io::{self, Write};
use uuid::{Builder, Uuid};
use warcset_archive::Oddity;
use warcset_tables::RecordRow;

const GZIP_HEADER: &[u8] = b"\x1F\x8B\x08\0\0\0\0\0\0\xFF";
const RECORD_END: &[u8] = b"\r\n\r\n";

/// A record's block, compressed by a worker before the capture's index is known.
pub(super) struct Block {
    deflated: Vec<u8>,
    crc: Crc,
    length: usize,
    digest: String,
}

impl Block {
    pub fn new(text: &str) -> io::Result<Self> {
        let (mut encoder, mut crc) =
            (DeflateEncoder::new(Vec::new(), Compression::default()), Crc::new());
        for bytes in [text.as_bytes(), RECORD_END] {
            encoder.write_all(bytes)?;
            crc.update(bytes);
        }
        let digest = format!("sha1:{}", BASE32.encode(&Sha1::digest(text)));
        Ok(Self { deflated: encoder.finish()?, crc, length: text.len(), digest })
    }

    /// The header goes before the block in stored deflate blocks (RFC 1951, 3.2.4).
    pub fn write(&self, original: &RecordRow, output: &mut impl Write) -> io::Result<()> {
        let header = self.header(original);
        output.write_all(GZIP_HEADER)?;
        for piece in header.as_bytes().chunks(u16::MAX.into()) {
            let length = piece.len() as u16;
            output.write_all(
                &[&[0][..], &length.to_le_bytes(), &(!length).to_le_bytes(), piece].concat(),
            )?;
        }
        output.write_all(&self.deflated)?;
        let mut crc = Crc::new();
        crc.update(header.as_bytes());
        crc.combine(&self.crc);
        output.write_all(&[crc.sum().to_le_bytes(), crc.amount().to_le_bytes()].concat())
    }

    fn header(&self, original: &RecordRow) -> String {
        let time =
            original.fetch_time.and_then(|time| jiff::Timestamp::from_microsecond(time.0).ok());
        let truncated = (has(original, Oddity::PayloadOverLimit).then_some("length"))
            .or(original.content_truncated.as_deref())
            .or(has(original, Oddity::RecordDamaged).then_some("unspecified"));
        let fields = [
            ("WARC-Type", Some("conversion".into())),
            ("WARC-Record-ID", Some(format!("<{}>", self.id(original).urn()))),
            ("WARC-Date", Some(time.unwrap_or(jiff::Timestamp::UNIX_EPOCH).to_string())),
            ("WARC-Target-URI", Some(original.url.as_deref().unwrap_or("about:blank").into())),
            ("WARC-Refers-To", original.warc_record_urn.as_ref().map(|id| format!("<{id}>"))),
            ("WARC-Truncated", truncated.map(Into::into)),
            ("WARC-Block-Digest", Some(self.digest.clone())),
            ("Warcset-Source-Filename", Some(original.warc_filename.to_string())),
            ("Warcset-Source-Index", Some(original.warc_record_index.to_string())),
            ("Warcset-Source-Offset", original.warc_record_offset.map(|at| at.to_string())),
            ("Warcset-Source-Status", original.fetch_status.map(|status| status.to_string())),
            ("Warcset-Source-Charset", original.charset.as_deref().map(Into::into)),
            ("Content-Type", Some(format!("{}; charset=utf-8", media_type(original)))),
            ("Content-Length", Some(self.length.to_string())),
        ];
        let lines = fields.into_iter().filter_map(|(name, value)| Some(field(name, &value?)));
        format!("WARC/1.1\r\n{}\r\n", lines.collect::<String>())
    }

    /// A version 5 UUID, so that the same text of the same capture always has the same id.
    fn id(&self, original: &RecordRow) -> Uuid {
        let RecordRow { warc_filename, warc_record_index, warc_record_urn, .. } = original;
        let urn = warc_record_urn.as_deref().unwrap_or_default();
        let name = format!("warcset:{warc_filename}\n{warc_record_index}\n{urn}\n{}", self.digest);
        let hash = Sha1::new().chain_update(Uuid::NAMESPACE_URL).chain_update(name).finalize();
        Builder::from_sha1_bytes(std::array::from_fn(|at| hash[at])).into_uuid()
    }
}

/// The declared type, unless it says nothing of what the text is.
fn media_type(original: &RecordRow) -> &str {
    let is_telling = |declared: &&str| {
        declared.starts_with("text/")
            || ["xml", "json", "script"].iter().any(|end| declared.ends_with(end))
    };
    let declared = original.content_mime_type.as_deref().filter(is_telling);
    declared.unwrap_or(match original.content_kind.as_deref() {
        Some("html") => "text/html",
        Some("xml") => "application/xml",
        _ => "text/plain",
    })
}
