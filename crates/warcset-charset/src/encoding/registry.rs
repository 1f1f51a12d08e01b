//! Every named encoding, with its decoder.

use super::{
    Output,
    charset::NAMED,
    iso2022,
    single_byte::SingleBytes,
    table::{TABLES, Table},
    unicode,
};
use crate::data;
use encoding_rs::Encoding;
use std::{
    collections::BTreeSet,
    sync::{LazyLock, OnceLock},
};

pub(super) const IANA: &str = include_str!("../../data/iana.tsv");
pub(super) const UNOFFICIAL: &str = include_str!("../../data/labels.tsv");
pub(super) const FACES: &str = include_str!("../../data/fonts.tsv");

/// The Encoding Standard's encodings that have no constant.
const OTHER_STANDARD: &str = "IBM866 ISO-8859-2 ISO-8859-3 ISO-8859-4 ISO-8859-5 ISO-8859-6 \
    ISO-8859-7 ISO-8859-10 ISO-8859-13 ISO-8859-14 ISO-8859-15 ISO-8859-16 macintosh windows-874 \
    windows-1250 windows-1251 windows-1253 windows-1254 windows-1256 windows-1257 windows-1258 \
    x-mac-cyrillic Shift_JIS ISO-8859-8-I";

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

pub(super) static REGISTRY: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let decodable = OTHER_STANDARD.split(' ').chain(TABLES.iter().map(|table| table.name));
    let unofficial: Vec<[&str; 2]> = data::rows(UNOFFICIAL).collect();
    let of_labels = unofficial.iter().map(|&[_, name]| name);
    let of_fonts = data::rows(FACES).map(|[_, _, name]| name);
    let of_iana = data::rows(IANA).map(|[name]| name).filter(|name| {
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
        "CP50221" => Codec::Function(iso2022::with_katakana),
        "ISO-2022-CN" | "ISO-2022-JP-2" => Codec::Function(iso2022::designated),
        _ => (standard.map(Codec::Standard)).or(table.map(Codec::Table)).unwrap_or(Codec::None),
    }
}
