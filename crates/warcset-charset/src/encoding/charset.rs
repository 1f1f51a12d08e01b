//! An encoding, as its place in the registry.

/// A character encoding that has a name here. Nearly all can be decoded.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Charset(pub(super) u16);

/// Gives constants to the encodings that the code speaks of. They come first in the registry.
macro_rules! constants {
    ($($vis:vis $constant:ident = $name:literal,)*) => {
        #[allow(dead_code, non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($constant),* }
        // An unused one stays, as its place is the order of `Charset::all`.
        #[allow(dead_code)]
        impl Charset {
            $(#[doc = $name] $vis const $constant: Self = Self(Index::$constant as u16);)*
        }
        pub(super) const NAMED: &[&str] = &[$($name),*];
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
    pub(crate) CP50221 = "CP50221",
    pub(crate) EUC_JP_MS = "EUC-JP-MS",
    pub(crate) BIG5 = "Big5",
    pub(crate) BIG5_UAO = "Big5-UAO",
}
