//! What can be asked of a [`Charset`], and done with it.

use super::{
    Charset, Output,
    double_byte::DoubleBytes,
    font_scope, labels,
    registry::{Codec, Definition, REGISTRY},
    single_byte::SingleBytes,
    standard,
};
use crate::bytes::{search::next_non_ascii, vector::histogram};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{borrow::Cow, fmt};

/// Decoded text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded<'a> {
    /// Without its BOM. A malformed sequence, or a character cut at the end, is U+FFFD.
    pub text: Cow<'a, str>,
    /// The malformed sequences, a cut last character aside.
    pub errors: u64,
}

impl Charset {
    /// Every encoding that can be decoded.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..REGISTRY.len() as u16).map(Self).filter(|charset| charset.has_decoder())
    }

    /// The encoding that an author or user means by a name or label, in any letter case. Unlike a
    /// browser, this knows labels such as `win-1251` and `x-viet-vps`.
    pub fn for_label(label: &str) -> Option<Self> {
        labels::meant(label)
    }

    /// The Encoding Standard's name, or else the usual one.
    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// Whether the Encoding Standard has it.
    pub fn is_standard(self) -> bool {
        self.standard().is_some()
    }

    /// Decodes a whole body. `None` if there is no decoder.
    pub fn decode(self, bytes: &[u8]) -> Option<Decoded<'_>> {
        let bytes = self.without_bom(bytes);
        if matches!(self, Self::UTF_8 | Self::US_ASCII)
            && let Ok(text) = simdutf8::basic::from_utf8(bytes)
            && (self == Self::UTF_8 || text.is_ascii())
        {
            return Some(Decoded { text: Cow::Borrowed(text), errors: 0 });
        }
        let mut text = String::new();
        let errors = self.decode_to(bytes, &mut text)?;
        Some(Decoded { text: Cow::Owned(text), errors })
    }

    /// Decodes a whole body, less its BOM, into an empty buffer, and gives the number of errors.
    pub(crate) fn decode_to(self, bytes: &[u8], text: &mut String) -> Option<u64> {
        // Room that is never written costs nothing, and growing would hold a large text twice.
        if text.capacity() < 3 * bytes.len() {
            *text = String::with_capacity(3 * bytes.len());
        }
        let mut output = Output { text: std::mem::take(text), errors: 0 };
        match (font_scope::surrounding(self), self.byte_map()) {
            (Some(outside), _) => font_scope::decode(self, outside, bytes, &mut output),
            (None, Some(map)) => map.decode(bytes, &mut output),
            (None, None) => match self.standard().zip(self.standard().and_then(DoubleBytes::of)) {
                Some((encoding, table)) => table.decode(encoding, bytes, &mut output),
                None => self.decode_into(bytes, &mut output),
            },
        }
        *text = output.text;
        self.has_decoder().then_some(output.errors)
    }

    /// Whether both encodings decode `bytes` to the same text.
    pub fn gives_same_text(self, other: Self, bytes: &[u8]) -> bool {
        if self == other {
            return true;
        }
        let keeps_ascii = |c: Self| {
            c == Self::US_ASCII
                || c.standard().is_some_and(|encoding| encoding.is_ascii_compatible())
        };
        if keeps_ascii(self) && keeps_ascii(other) {
            let body = self.without_bom(bytes);
            let Some(start) = next_non_ascii(body, 0) else { return true };
            if let Some((own, others)) = self.single_bytes().zip(other.single_bytes()) {
                let is_same = |byte: usize| own[byte] == others[byte];
                return is_same(body[start].into())
                    && (0x80..)
                        .zip(histogram(&body[start..]))
                        .all(|it| it.1 == 0 || is_same(it.0));
            }
            // The first character nearly always tells.
            let first = |charset: Self| {
                charset.decode(&body[start..body.len().min(start + 8)])?.text.chars().next()
            };
            if first(self) != first(other) {
                return false;
            }
        }
        matches!((self.decode(bytes), other.decode(bytes)), (Some(a), Some(b)) if a.text == b.text)
    }

    /// Decodes every byte, with no regard for BOMs or markup.
    pub(crate) fn decode_into(self, bytes: &[u8], output: &mut Output) {
        match &self.definition().codec {
            Codec::Ascii => bytes.iter().for_each(|&byte| output.push_ascii(byte)),
            Codec::Standard(encoding) => standard::decode(encoding, bytes, output),
            Codec::Table(table) => table.decode(bytes, output),
            Codec::Function(decode) => decode(bytes, output),
            Codec::None => {}
        }
    }

    pub(crate) fn without_bom(self, bytes: &[u8]) -> &[u8] {
        let bom: &[u8] = match self {
            Self::UTF_16LE => b"\xFF\xFE",
            Self::UTF_16BE => b"\xFE\xFF",
            Self::UTF_32LE => b"\xFF\xFE\0\0",
            Self::UTF_32BE => b"\0\0\xFE\xFF",
            // A template's BOM also stands before legacy text.
            _ => b"\xEF\xBB\xBF",
        };
        bytes.strip_prefix(bom).unwrap_or(bytes)
    }

    fn definition(self) -> &'static Definition {
        &REGISTRY[usize::from(self.0)]
    }

    pub(crate) fn has_decoder(self) -> bool {
        !matches!(self.definition().codec, Codec::None)
    }

    pub(crate) fn standard(self) -> Option<&'static encoding_rs::Encoding> {
        match self.definition().codec {
            Codec::Standard(encoding) => Some(encoding),
            _ => None,
        }
    }

    /// The character of each byte, if every byte stands alone. U+FFFD marks an unmapped one.
    #[inline]
    pub(crate) fn single_bytes(self) -> Option<&'static [char; 256]> {
        self.byte_map().map(|map| &map.characters)
    }

    fn byte_map(self) -> Option<&'static SingleBytes> {
        let definition = self.definition();
        let build = || {
            let is_single_byte = match &definition.codec {
                Codec::Standard(encoding) => encoding.is_single_byte(),
                Codec::Table(table) => table.is_single_byte,
                _ => false,
            };
            let mut output = Output::default();
            self.decode_into(
                &Vec::from_iter((0..=u8::MAX).filter(|_| is_single_byte)),
                &mut output,
            );
            SingleBytes::new(&output.text).map(Box::new)
        };
        definition.single_bytes.get_or_init(build).as_deref()
    }

    /// Whether every text in this encoding is known to be in Normalization Form C.
    pub(crate) fn is_always_nfc(self) -> bool {
        self.is_standard() && self.byte_map().is_some_and(|map| map.is_always_nfc)
    }

    /// Whether this is one of the Encoding Standard's single-byte encodings for the Latin script.
    pub(crate) fn is_latin(self) -> bool {
        self.is_standard()
            && self
                .single_bytes()
                .is_some_and(|map| map[0xE1] <= '\u{17F}' && map[0xE9] <= '\u{17F}')
    }

    pub(crate) fn is_wide(self) -> bool {
        matches!(self, Self::UTF_16LE | Self::UTF_16BE | Self::UTF_32LE | Self::UTF_32BE)
    }

    pub(crate) fn is_ebcdic(self) -> bool {
        match &self.definition().codec {
            Codec::Table(table) => table.is_ebcdic,
            Codec::None => labels::is_registered_as_ebcdic(self),
            _ => false,
        }
    }

    /// Whether the encoding changes ASCII letters, and so applies only to text in its font.
    pub(crate) fn is_font_scoped(self) -> bool {
        font_scope::surrounding(self).is_some()
    }
}

impl fmt::Display for Charset {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Charset {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Charset {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Charset {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let label = String::deserialize(deserializer)?;
        // As labels, some names mean another encoding: US-ASCII is one of windows-1252's.
        labels::named(&label)
            .or_else(|| Self::for_label(&label))
            .ok_or_else(|| de::Error::custom(format!("unknown encoding {label:?}")))
    }
}
