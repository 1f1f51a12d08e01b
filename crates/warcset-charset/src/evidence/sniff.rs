//! What kind of content a resource is, after the MIME Sniffing Standard.

use super::MimeType;
use crate::{Resource, search::starts_with_ignoring_case};

const RESOURCE_HEADER: usize = 1445;
const HTML_TAGS: [&str; 17] = [
    "<!DOCTYPE HTML",
    "<HTML",
    "<HEAD",
    "<SCRIPT",
    "<IFRAME",
    "<H1",
    "<DIV",
    "<FONT",
    "<TABLE",
    "<A",
    "<STYLE",
    "<TITLE",
    "<B",
    "<BODY",
    "<BR",
    "<P",
    "<!--",
];
/// Signatures, in which `?` stands for any byte.
const SIGNATURES: [(&[u8], &str); 31] = [
    (b"%PDF-", "application/pdf"),
    (b"%!PS-Adobe-", "application/postscript"),
    (b"\xFF\xD8\xFF", "image/jpeg"),
    (b"\x89PNG\r\n\x1A\n", "image/png"),
    (b"GIF87a", "image/gif"),
    (b"GIF89a", "image/gif"),
    (b"RIFF????WEBPVP", "image/webp"),
    (b"????ftypavif", "image/avif"),
    (b"\0\0\x01\0?\0", "image/x-icon"),
    (b"\0\0\x02\0?\0", "image/x-icon"),
    (b"BM????\0\0\0\0", "image/bmp"),
    (b"II*\0", "image/tiff"),
    (b"MM\0*", "image/tiff"),
    (b"FORM????AIFF", "audio/aiff"),
    (b"ID3?\0", "audio/mpeg"),
    (b"OggS\0", "application/ogg"),
    (b"MThd\0\0\0\x06", "audio/midi"),
    (b"RIFF????AVI ", "video/avi"),
    (b"RIFF????WAVE", "audio/wave"),
    (b"\0???ftyp", "video/mp4"),
    (b"\x1A\x45\xDF\xA3", "video/webm"),
    (b"\x1F\x8B\x08", "application/x-gzip"),
    (b"PK\x03\x04", "application/zip"),
    (b"Rar!\x1A\x07", "application/x-rar-compressed"),
    (b"7z\xBC\xAF\x27\x1C", "application/x-7z-compressed"),
    (b"\x28\xB5\x2F\xFD", "application/zstd"),
    (b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "application/x-ole-storage"),
    (b"wOFF\0", "font/woff"),
    (b"wOF2\0", "font/woff2"),
    (b"OTTO\0", "font/otf"),
    (b"\0\x01\0\0\0?\0", "font/ttf"),
];
/// The values that Apache once sent for every file of unknown type. Browsers check these.
const APACHE_DEFAULTS: [&[u8]; 4] = [
    b"text/plain",
    b"text/plain; charset=ISO-8859-1",
    b"text/plain; charset=iso-8859-1",
    b"text/plain; charset=UTF-8",
];

/// A kind of content. Each kind of text has its own order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Kind {
    Html,
    Xml,
    Css,
    Js,
    Json,
    Text,
    Binary,
}

impl Kind {
    /// The name in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }

    fn of(essence: &str) -> Self {
        let (kind, subtype) = essence.split_once('/').unwrap_or_default();
        let subtype = subtype.strip_prefix("x-").unwrap_or(subtype);
        match (kind, subtype) {
            ("text", "html") => Self::Html,
            ("text", "css") => Self::Css,
            ("text" | "application", "xml") => Self::Xml,
            ("text" | "application", "json") => Self::Json,
            ("text" | "application", "javascript" | "ecmascript" | "jscript" | "livescript") => {
                Self::Js
            }
            ("text", _) if subtype.starts_with("javascript1.") => Self::Js,
            _ if subtype.ends_with("+xml") => Self::Xml,
            _ if subtype.ends_with("+json") => Self::Json,
            ("text", _) => Self::Text,
            _ => Self::Binary,
        }
    }
}

pub(crate) struct Sniffed {
    pub kind: Kind,
    pub mime_type: String,
    /// Whether a browser would offer this text as a download.
    pub browser_sees_binary: bool,
}

pub(crate) fn sniff(resource: &Resource, declared: Option<&MimeType>) -> Sniffed {
    let header = &resource.body[..resource.body.len().min(RESOURCE_HEADER)];
    let is_usable = |essence: &&str| !matches!(*essence, "unknown/unknown" | "application/unknown");
    let declared = declared.map(|declared| &*declared.essence).filter(is_usable);
    let has_bom = encoding_rs::Encoding::for_bom(header).is_some();
    let is_binary =
        || !has_bom && header.iter().any(|b| matches!(b, 0..=8 | 0x0B | 0x0E..=0x1A | 0x1C..=0x1F));
    let matches = |pattern: &[u8]| {
        pattern.len() <= header.len()
            && pattern.iter().zip(header).all(|(&p, &byte)| p == byte || p == b'?')
    };
    let signature =
        SIGNATURES.iter().find(|signature| matches(signature.0)).map(|signature| signature.1);
    let markup = || markup_type(header).filter(|_| !resource.nosniff);
    let by_bytes =
        || markup().unwrap_or(if is_binary() { "application/octet-stream" } else { "text/plain" });
    let (kind, mime_type) = match (signature, declared.map(|essence| (essence, Kind::of(essence))))
    {
        (Some(signature), _) => (Kind::Binary, signature),
        // A browser never promotes these to markup, but an analyst wants to know.
        (None, Some((essence, kind @ (Kind::Text | Kind::Binary)))) => {
            (kind, markup().unwrap_or(essence))
        }
        (None, Some((essence, kind))) => (kind, essence),
        (None, None) => (Kind::of(by_bytes()), by_bytes()),
    };
    let is_checked =
        !resource.nosniff && APACHE_DEFAULTS.contains(&resource.content_type.unwrap_or_default());
    Sniffed {
        kind,
        mime_type: mime_type.to_owned(),
        browser_sees_binary: is_checked && is_binary(),
    }
}

fn markup_type(header: &[u8]) -> Option<&'static str> {
    let start = header.trim_ascii_start();
    let opens = |tag: &&str| {
        starts_with_ignoring_case(start, tag) && matches!(start.get(tag.len()), Some(b' ' | b'>'))
    };
    match HTML_TAGS.iter().any(opens) {
        true => Some("text/html"),
        false => start.starts_with(b"<?xml").then_some("text/xml"),
    }
}
