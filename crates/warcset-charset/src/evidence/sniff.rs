//! What kind of content a resource is, after the MIME Sniffing Standard as Firefox applies it.

use super::{MimeType, plain_text};
use crate::{Kind, Resource, bytes::search::starts_with_ignoring_case, markup::comment_length};
use compact_str::CompactString;

/// As much as Firefox sniffs. The standard allows 1445 bytes.
const RESOURCE_HEADER: usize = 512;
const HTML_TAGS: [&str; 16] = [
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
];
/// Signatures, in which `?` stands for any byte.
const SIGNATURES: [(&[u8], &str); 33] = [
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
    (b"\0\x05\x16\x00\0", "application/applefile"),
    (b"\0\x05\x16\x07\0", "application/applefile"),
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

pub(crate) struct Sniffed {
    pub kind: Kind,
    pub mime_type: CompactString,
    /// What a browser shows it as. `None` if it offers a download, or shows no text.
    pub browser_kind: Option<Kind>,
    /// Whether it is text only by its bytes, against its type.
    pub is_mistyped: bool,
    /// Whether a browser would run it as a script, whatever its type.
    pub may_be_script: bool,
    /// Whether a page in quirks mode could use it as a sheet, whatever its type.
    pub may_be_sheet: bool,
}

pub(crate) fn sniff(resource: &Resource, declared: Option<&MimeType>) -> Sniffed {
    let body = resource.body;
    let header = &body[..body.len().min(RESOURCE_HEADER)];
    let is_usable = |essence: &&str| !matches!(*essence, "unknown/unknown" | "application/unknown");
    let declared = declared.map(|declared| &*declared.essence).filter(is_usable);
    let signature = signature(header);
    let markup = || markup_type(header).filter(|_| !resource.nosniff);
    let by_bytes = || match has_binary_bytes(header) {
        true => "application/octet-stream",
        false => "text/plain",
    };
    let browser_type = declared.or(signature).or_else(markup).unwrap_or_else(by_bytes);
    let typed = Kind::of(browser_type);
    let mime_type = match typed {
        // A browser never promotes these to markup, but an analyst wants to know.
        Kind::Text | Kind::Binary => signature.or_else(markup).unwrap_or(browser_type),
        _ => signature.unwrap_or(browser_type),
    };
    let kind = match typed {
        _ if signature.is_some() => Kind::Binary,
        Kind::Binary => plain_text::kind(body, browser_type),
        typed => typed,
    };
    let is_checked =
        !resource.nosniff && APACHE_DEFAULTS.contains(&resource.content_type.unwrap_or_default());
    let is_download = typed == Kind::Binary || (is_checked && has_binary_bytes(header));
    // Firefox shows as plain text what is malformed only after `text/`.
    let is_malformed_text = declared.is_none()
        && starts_with_ignoring_case(resource.content_type.unwrap_or_default(), "text/");
    let may_be_code = !resource.nosniff && kind != Kind::Binary && may_be_code(body);
    // Fetch refuses these types as scripts.
    let is_blocked = browser_type == "text/csv"
        || ["image/", "audio/", "video/"].iter().any(|media| browser_type.starts_with(media));
    Sniffed {
        kind,
        mime_type: mime_type.into(),
        browser_kind: match is_malformed_text {
            true => Some(Kind::Text),
            false => (!is_download).then_some(typed),
        },
        is_mistyped: typed == Kind::Binary && kind != Kind::Binary,
        may_be_script: kind == Kind::Js || (may_be_code && !is_blocked && !body.starts_with(b"@")),
        may_be_sheet: kind == Kind::Css || may_be_code,
    }
}

fn signature(header: &[u8]) -> Option<&'static str> {
    let matches = |pattern: &[u8]| {
        pattern.len() <= header.len()
            && pattern.iter().zip(header).all(|(&p, &byte)| p == byte || p == b'?')
    };
    // Nearly every text starts so, and only an MP4's length could.
    if header.starts_with(b"<") && !header.get(4..).is_some_and(|rest| rest.starts_with(b"ftyp")) {
        return None;
    }
    SIGNATURES.iter().find(|signature| matches(signature.0)).map(|signature| signature.1)
}

fn has_binary_bytes(header: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(header).is_none()
        && header.iter().any(|byte| matches!(byte, 0..=8 | 0x0E..=0x1A | 0x1C..=0x1F))
}

fn markup_type(header: &[u8]) -> Option<&'static str> {
    let blanks = header.iter().take_while(|byte| b" \t\r\n".contains(byte)).count();
    let start = &header[blanks..];
    let opens = |tag: &&str| {
        starts_with_ignoring_case(start, tag) && matches!(start.get(tag.len()), Some(b' ' | b'>'))
    };
    match start.starts_with(b"<!--") || HTML_TAGS.iter().any(opens) {
        true => Some("text/html"),
        false => start.starts_with(b"<?xml").then_some("text/xml"),
    }
}

/// False for markup, JSON data and whatever else neither a script nor a sheet can start as. No page
/// loads those, and looking for one that does would take a second reading of the archive.
fn may_be_code(body: &[u8]) -> bool {
    let mut rest = body.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(body).trim_ascii_start();
    // Old scripts and sheets hide in a comment that ends with the file, if at all.
    while rest.starts_with(b"<!--") {
        let Some(length) = comment_length(rest) else { return true };
        rest = rest[length..].trim_ascii_start();
    }
    !body.is_empty() && rest.first().is_none_or(|first| !b"<{[=>)]|&%^?,".contains(first))
}
