//! Every named encoding, with its decoder.

use super::{
    Charset, Output, iso2022, labels,
    single_byte::SingleBytes,
    table::{TABLES, Table},
    unicode,
};
use crate::{data, encoding::faces};
use encoding_rs::Encoding;
use std::{
    collections::BTreeSet,
    sync::{LazyLock, OnceLock},
};

/// The Encoding Standard's encodings that have no constant below.
const OTHER_STANDARD: &str = "IBM866 ISO-8859-2 ISO-8859-3 ISO-8859-4 ISO-8859-5 ISO-8859-6 \
    ISO-8859-7 ISO-8859-10 ISO-8859-13 ISO-8859-14 ISO-8859-15 ISO-8859-16 macintosh windows-874 \
    windows-1250 windows-1251 windows-1253 windows-1254 windows-1256 windows-1257 windows-1258 \
    x-mac-cyrillic Big5 Shift_JIS ISO-8859-8-I";

pub(super) enum Codec {
    Ascii,
    Standard(&'static Encoding),
    Table(&'static Table),
    Function(fn(&[u8], &mut Output)),
    None,
}

pub(super) struct Definition {
    pub name: &'static str,
    pub codec: Codec,
    pub single_bytes: OnceLock<Option<Box<SingleBytes>>>,
}

/// Gives constants to the encodings that the code speaks of. They come first in the registry.
macro_rules! constants {
    ($($vis:vis $constant:ident = $name:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($constant),* }
        impl Charset {
            $(#[doc = $name] $vis const $constant: Self = Self(Index::$constant as u16);)*
        }
        const NAMED: &[&str] = &[$($name),*];
    };
}

constants! {
    pub US_ASCII = "US-ASCII",
    pub UTF_8 = "UTF-8",
    pub WINDOWS_1252 = "windows-1252",
    pub(crate) UTF_16LE = "UTF-16LE",
    pub(crate) UTF_16BE = "UTF-16BE",
    pub(crate) UTF_32LE = "UTF-32LE",
    pub(crate) UTF_32BE = "UTF-32BE",
    pub(crate) UTF_7 = "UTF-7",
    pub(crate) CESU_8 = "CESU-8",
    pub(crate) SCSU = "SCSU",
    pub(crate) BOCU_1 = "BOCU-1",
    pub(crate) REPLACEMENT = "replacement",
    pub(crate) USER_DEFINED = "x-user-defined",
    pub(crate) ISO_2022_JP = "ISO-2022-JP",
    pub(crate) ISO_2022_JP_2 = "ISO-2022-JP-2",
    pub(crate) ISO_2022_KR = "ISO-2022-KR",
    pub(crate) ISO_2022_CN = "ISO-2022-CN",
    pub(crate) HZ = "HZ-GB-2312",
    pub(crate) GBK = "GBK",
    pub(crate) GB18030 = "gb18030",
    pub(crate) EUC_JP = "EUC-JP",
    pub(crate) EUC_KR = "EUC-KR",
    pub(crate) EUC_TW = "EUC-TW",
    pub(crate) JOHAB = "JOHAB",
    pub(crate) KOI8_R = "KOI8-R",
    pub(crate) KOI8_U = "KOI8-U",
    pub(crate) WINDOWS_1255 = "windows-1255",
    pub(crate) ISO_8859_8 = "ISO-8859-8",
    pub(crate) IBM037 = "IBM037",
    pub(crate) TCVN3 = "TCVN3",
    pub(crate) TCVN3_CAPS = "TCVN3-CAPS",
    pub(crate) ARMSCII_8 = "ARMSCII-8",
    pub(crate) ARMSCII_8_FONT = "ARMSCII-8-FONT",
    pub(crate) GEORGIAN_NUSX = "GEORGIAN-NUSX",
    pub(crate) TAM = "TAM",
}

pub(super) static REGISTRY: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let decodable = OTHER_STANDARD.split(' ').chain(TABLES.iter().map(|table| table.name));
    let unofficial: Vec<[&str; 2]> = data::rows(labels::UNOFFICIAL).collect();
    let of_labels = unofficial.iter().map(|&[_, name]| name);
    let of_fonts = data::rows(faces::FACES).map(|[_, _, name]| name);
    let of_iana = data::rows(labels::IANA).map(|[name]| name).filter(|name| {
        Encoding::for_label(name.as_bytes()).is_none()
            && !unofficial.iter().any(|[label, _]| label.eq_ignore_ascii_case(name))
    });
    let mut seen = BTreeSet::new();
    (NAMED.iter().copied().chain(decodable).chain(of_labels).chain(of_fonts).chain(of_iana))
        .filter(|&name| seen.insert(name))
        .map(|name| Definition { name, codec: codec(name), single_bytes: OnceLock::new() })
        .collect()
});

fn codec(name: &str) -> Codec {
    let standard = Encoding::for_label(name.as_bytes()).filter(|encoding| encoding.name() == name);
    let table = TABLES.iter().find(|table| table.name == name);
    match name {
        "US-ASCII" => Codec::Ascii,
        "UTF-32LE" => {
            Codec::Function(|bytes, output| unicode::utf32(bytes, u32::from_le_bytes, output))
        }
        "UTF-32BE" => {
            Codec::Function(|bytes, output| unicode::utf32(bytes, u32::from_be_bytes, output))
        }
        "UTF-7" => Codec::Function(unicode::utf7),
        "CESU-8" => Codec::Function(unicode::cesu8),
        "HZ-GB-2312" => Codec::Function(iso2022::hz),
        "ISO-2022-KR" => Codec::Function(iso2022::korean),
        "ISO-2022-CN" | "ISO-2022-JP-2" => Codec::Function(iso2022::designated),
        _ => (standard.map(Codec::Standard)).or(table.map(Codec::Table)).unwrap_or(Codec::None),
    }
}
