//! The scripts that the model's languages are written in.

/// With their ISO 15924 codes, which data/languages.tsv uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::VariantArray)]
pub(super) enum Script {
    #[default]
    Latn,
    Grek,
    Cyrl,
    Armn,
    Hebr,
    Arab,
    Deva,
    Beng,
    Guru,
    Gujr,
    Orya,
    Taml,
    Telu,
    Knda,
    Mlym,
    Sinh,
    Thai,
    Laoo,
    Mymr,
    Geor,
    Khmr,
    Hani,
    /// Kana, and the Han characters beside them.
    Jpan,
    /// Hangul, and the Han characters beside it.
    Kore,
    /// Any that the model lacks.
    Zzzz,
}

impl Script {
    /// `None` for what many scripts share: combining marks, and punctuation that is no symbol.
    #[inline]
    pub fn of(letter: char) -> Option<Self> {
        Some(match u32::from(letter) {
            0x27 | 0x2B0..0x370 | 0x964 | 0x965 | 0x3000..0x3040 | 0x30FB => return None,
            ..0x2B0 | 0x1E00..0x1F00 => Self::Latn,
            0x370..0x400 | 0x1F00..0x2000 => Self::Grek,
            0x400..0x530 => Self::Cyrl,
            0x530..0x590 => Self::Armn,
            0x590..0x600 | 0xFB1D..0xFB50 => Self::Hebr,
            0x600..0x700 | 0x750..0x780 | 0xFB50..0xFE00 | 0xFE70..0xFEFF => Self::Arab,
            0x900..0x980 => Self::Deva,
            0x980..0xA00 => Self::Beng,
            0xA00..0xA80 => Self::Guru,
            0xA80..0xB00 => Self::Gujr,
            0xB00..0xB80 => Self::Orya,
            0xB80..0xC00 => Self::Taml,
            0xC00..0xC80 => Self::Telu,
            0xC80..0xD00 => Self::Knda,
            0xD00..0xD80 => Self::Mlym,
            0xD80..0xE00 => Self::Sinh,
            0xE00..0xE80 => Self::Thai,
            0xE80..0xF00 => Self::Laoo,
            0x1000..0x10A0 => Self::Mymr,
            0x10A0..0x1100 | 0x1C90..0x1CC0 => Self::Geor,
            0x1780..0x1800 => Self::Khmr,
            0x3040..0x3100 | 0xFF66..0xFFA0 => Self::Jpan,
            0x1100..0x1200 | 0x3130..0x3190 | 0xAC00..0xD7B0 => Self::Kore,
            0x3400..0xA000 | 0xF900..0xFB00 | 0x20000..0x32400 => Self::Hani,
            0x3100..0x3400 | 0xFB00..=0xFFFF => return None,
            _ => Self::Zzzz,
        })
    }

    /// Whether words run on without spaces, so that Latin letters may touch the script's own. Thai
    /// is left out, as its letters have the bytes of accented Latin ones.
    pub fn is_unspaced(self) -> bool {
        matches!(self, Self::Hani | Self::Jpan | Self::Kore | Self::Khmr | Self::Laoo | Self::Mymr)
    }
}
