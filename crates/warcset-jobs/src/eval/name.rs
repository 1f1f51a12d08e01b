//! Encodings as label files, test suites and other detectors name them.

use warcset_charset::{Charset, Support};

/// A named encoding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Name {
    Exactly(Charset),
    /// `UTF-16` or `UTF-32`, whose byte order is the BOM's.
    EitherOrder {
        little: Charset,
        big: Charset,
    },
}

impl Name {
    pub fn parse(label: &str) -> Result<Self, String> {
        let bare: String = label.chars().filter(char::is_ascii_alphanumeric).collect();
        let either =
            |little, big| Ok(Self::EitherOrder { little: charset(little)?, big: charset(big)? });
        match &*bare.to_ascii_lowercase() {
            "utf16" => either("UTF-16LE", "UTF-16BE"),
            "utf32" => either("UTF-32LE", "UTF-32BE"),
            "utf8sig" => Ok(Self::Exactly(Charset::UTF_8)),
            // Only to a browser is this windows-1252.
            "ascii" | "usascii" => Ok(Self::Exactly(Charset::US_ASCII)),
            // Python's names, which chardet answers with, as the nearest decoder here.
            "big5hkscs" => Self::parse("Big5"),
            "eucjis2004" => Self::parse("EUC-JP"),
            "shiftjis2004" => Self::parse("Shift_JIS"),
            "iso2022jp2004" | "iso2022jpext" => Self::parse("ISO-2022-JP"),
            "maciceland" => Self::parse("MAC-ICELANDIC"),
            "maclatin2" => Self::parse("MAC-CENTRALEUROPE"),
            _ => charset(label).map(Self::Exactly),
        }
    }

    /// A suite's folder may add a language, as in `windows-1251-russian`.
    pub fn of_folder(name: &str) -> Result<Self, String> {
        Self::parse(name).or_else(|fault| match name.rsplit_once(['-', '_']) {
            Some((label, language))
                if language.len() > 1
                    && language.chars().all(char::is_alphabetic)
                    && Charset::for_label(name).is_none() =>
            {
                Self::parse(label).map_err(|_| fault)
            }
            _ => Err(fault),
        })
    }

    pub fn for_body(self, body: &[u8]) -> Charset {
        match (self, body) {
            (Self::Exactly(charset), _) => charset,
            (Self::EitherOrder { big, .. }, [0xFE, 0xFF, ..] | [0, 0, ..]) => big,
            (Self::EitherOrder { little, .. }, _) => little,
        }
    }
}

fn charset(label: &str) -> Result<Charset, String> {
    match Charset::for_label(label) {
        Some(charset) if charset.support() == Support::Unsupported => {
            Err(format!("there is no decoder for {label:?}"))
        }
        Some(charset) => Ok(charset),
        None => Err(format!("unknown encoding {label:?}")),
    }
}
