//! Content codings: gzip, deflate, br and zstd.

use crate::{
    compression::{decoder::Compression, libdeflate},
    limits::DEFLATE_RATIO,
};
use flate2::bufread::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use std::io::{self, ErrorKind, Read};

pub(crate) enum Decoded {
    /// All of the data, or one byte more of it than the limit.
    Whole(Vec<u8>),
    /// The data up to a cut or a fault.
    Partial(Vec<u8>),
    NotCoded,
    Unsupported,
}

/// Whether `name` leaves a body as it is.
pub(crate) fn is_identity(name: &[u8]) -> bool {
    [&b"identity"[..], b"none", b"chunked"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

fn is_zlib(body: &[u8]) -> bool {
    matches!(*body, [method, flags, ..]
        if method & 0x8F == 8 && u16::from_be_bytes([method, flags]) % 31 == 0)
}

/// The coding that `body` starts with the signature of.
pub(crate) fn by_signature(body: &[u8]) -> Option<&'static [u8]> {
    match body {
        _ if body.starts_with(Compression::Gzip.magic()) => Some(b"gzip"),
        _ if body.starts_with(Compression::Zstd.magic()) => Some(b"zstd"),
        // The largest window, which every common writer declares.
        [0x78, ..] if is_zlib(body) => Some(b"deflate"),
        _ => None,
    }
}

pub(crate) fn decode(name: &[u8], body: &[u8], limit: usize) -> Decoded {
    let is_gzip = body.starts_with(Compression::Gzip.magic());
    match &*name.to_ascii_lowercase() {
        b"gzip" | b"x-gzip" | b"deflate" if is_gzip => gzip(body, limit),
        b"deflate" if is_zlib(body) => signed(ZlibDecoder::new(body), limit),
        b"deflate" => unsigned(DeflateDecoder::new(body), body, limit),
        b"br" => unsigned(brotli_decompressor::Decompressor::new(body, 16 << 10), body, limit),
        b"zstd" if body.starts_with(Compression::Zstd.magic()) => {
            zstd::Decoder::with_buffer(body).map_or(Decoded::NotCoded, |zstd| signed(zstd, limit))
        }
        b"compress" | b"x-compress" | b"sdch" | b"dcb" | b"dcz" | b"bzip2" => Decoded::Unsupported,
        // Servers also put charsets and media types here.
        _ => Decoded::NotCoded,
    }
}

fn gzip(body: &[u8], limit: usize) -> Decoded {
    let size = body.last_chunk().map_or(0, |size| u32::from_le_bytes(*size)) as usize;
    let mut data = Vec::new();
    if size <= limit.min(body.len() * DEFLATE_RATIO)
        && libdeflate::inflate(body, &mut data, size) == Ok(body.len())
    {
        return Decoded::Whole(data);
    }
    signed(MultiGzDecoder::new(body), limit)
}

fn read(decoder: impl Read, limit: usize) -> (Vec<u8>, io::Result<usize>) {
    let mut data = Vec::new();
    let result = decoder.take(limit as u64 + 1).read_to_end(&mut data);
    (data, result)
}

/// A signature has shown that the body is in this coding, so any output is its data.
fn signed(decoder: impl Read, limit: usize) -> Decoded {
    match read(decoder, limit) {
        (data, Ok(_)) => Decoded::Whole(data),
        (data, Err(_)) if data.is_empty() => Decoded::NotCoded,
        (data, Err(_)) => Decoded::Partial(data),
    }
}

/// Without a signature, plain text can decode for a while. Real data grows, or if it does not
/// compress, shrinks by no more than its framing, for which a tenth and 16 bytes are ample.
fn unsigned(decoder: impl Read, body: &[u8], limit: usize) -> Decoded {
    match read(decoder, limit) {
        (data, Ok(_)) if data.len() > limit || data.len() + 16 >= body.len() * 9 / 10 => {
            let is_text = data.is_empty() && body.len() > 2;
            if is_text { Decoded::NotCoded } else { Decoded::Whole(data) }
        }
        (data, Err(error))
            if data.len() > body.len()
                && (error.kind() == ErrorKind::UnexpectedEof || str::from_utf8(body).is_err()) =>
        {
            Decoded::Partial(data)
        }
        _ => Decoded::NotCoded,
    }
}
