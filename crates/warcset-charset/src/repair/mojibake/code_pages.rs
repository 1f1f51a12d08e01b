//! The encodings that text is wrongly read in, and the way back from characters to their bytes.

use crate::{
    Charset,
    model::{self, Cost},
};
use std::{
    collections::BTreeMap,
    sync::{LazyLock, OnceLock},
};

/// Each with how many nats rarer than windows-1252 it is taken to be as a wrong guess. These are
/// estimates: a system's default is likelier than an encoding that had to be chosen.
const PRIORS: &str = "windows-1252:0 ISO-8859-1:1 ISO-8859-15:4 windows-1251:2 windows-1250:2.5 macintosh:3 \
    ISO-8859-2:3 GBK:4 windows-1254:3.5 IBM437:4 IBM850:4 windows-1257:4 \
    windows-1256:4 windows-1253:4.5 windows-1255:4.5 windows-874:4.5 IBM866:4.5 KOI8-R:4.5 \
    Shift_JIS:4.5 Big5:5.5 EUC-KR:5.5 IBM852:5.5 ISO-8859-5:5.5 x-mac-cyrillic:5.5 EUC-JP:6 \
    windows-1258:6 ISO-8859-7:6 KOI8-U:6 ISO-8859-13:6.5 ISO-8859-4:6.5 MAC-CENTRALEUROPE:6.5 \
    ISO-8859-3:7 ISO-8859-6:7 ISO-8859-8:7 ISO-8859-10:7 ISO-8859-14:7 ISO-8859-16:7 IBM737:7 \
    IBM775:7 IBM855:7 IBM857:7 IBM860:7 IBM861:7 IBM862:7 IBM863:7 IBM865:7 IBM869:7 IBM720:7 \
    MAC-GREEK:7 MAC-TURKISH:7 MAC-ICELANDIC:7 MAC-ROMANIAN:7 MAC-CROATIAN:7";

/// A bit for each of [`CODE_PAGES`].
pub(super) type CodePageSet = u64;
pub(super) const WINDOWS_1252: usize = 0;
pub(super) const ISO_8859_1: usize = 1;

pub(super) struct CodePage {
    pub index: usize,
    pub name: &'static str,
    pub charset: Charset,
    pub prior: Cost,
    /// UTF-8's trail bytes that have no character here, or only a control, and so get lost.
    pub unmapped: Vec<u8>,
    /// The bytes of the no-break space and the soft hyphen, if they are trail bytes.
    pub no_break_space: Option<u8>,
    pub soft_hyphen: Option<u8>,
    /// The characters of the bytes from 0x80, if each stands alone.
    characters: Option<Vec<char>>,
    /// Otherwise, the one or two bytes of each character of the BMP.
    codes: OnceLock<Vec<u16>>,
}

pub(super) static CODE_PAGES: LazyLock<Vec<CodePage>> = LazyLock::new(|| {
    let cells = PRIORS.split(' ').filter_map(|cell| cell.split_once(':'));
    cells.enumerate().map(|(index, (name, nats))| CodePage::new(index, name, nats)).collect()
});

pub(super) static DOUBLE_BYTE: LazyLock<Vec<&CodePage>> =
    LazyLock::new(|| CODE_PAGES.iter().filter(|page| page.is_double_byte()).collect());

pub(super) fn members(mut set: CodePageSet) -> impl Iterator<Item = &'static CodePage> {
    std::iter::from_fn(move || {
        let index = set.trailing_zeros() as usize;
        set &= set.wrapping_sub(1);
        CODE_PAGES.get(index)
    })
}

impl CodePage {
    fn new(index: usize, name: &'static str, nats: &str) -> Self {
        let charset = Charset::for_label(name).expect("a known encoding");
        let characters = charset.single_bytes().map(|characters| match index {
            ISO_8859_1 => Vec::from_iter('\u{80}'..='\u{FF}'),
            _ => characters[0x80..].to_vec(),
        });
        let trails = || (0x80..0xC0).zip(characters.iter().flatten().copied());
        let byte_of = |wanted| trails().find(|pair| pair.1 == wanted).map(|pair| pair.0);
        let is_unmapped = |c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER;
        Self {
            index,
            name,
            charset,
            prior: model::cost(nats),
            unmapped: match characters {
                Some(_) => trails().filter(|pair| is_unmapped(pair.1)).map(|pair| pair.0).collect(),
                // Any byte can be left without its partner.
                None => (0x80..0xC0).collect(),
            },
            no_break_space: byte_of('\u{A0}'),
            soft_hyphen: byte_of('\u{AD}'),
            characters,
            codes: OnceLock::new(),
        }
    }

    pub fn is_double_byte(&self) -> bool {
        self.characters.is_none()
    }

    /// The byte or the two bytes of a non-ASCII character, or 0. `roles` are the character's.
    #[inline]
    pub fn code(&self, character: char, roles: &Roles) -> u16 {
        if !self.is_double_byte() {
            return roles.bytes[self.index % 64].into();
        }
        let codes = self.codes.get_or_init(|| double_byte_codes(self.charset));
        codes.get(character as usize).copied().unwrap_or(0)
    }
}

/// encoding_rs's own encoders search their tables, which is too slow to try on every word.
fn double_byte_codes(charset: Charset) -> Vec<u16> {
    let mut codes = vec![0; 0x10000];
    let Some(encoding) = charset.standard() else { return codes };
    // Where two codes have one character, the one that UTF-8 can hold comes last.
    let pairs = (0x8140..=0xFEFE).filter(|code| code & 0xFF >= 0x40);
    let (rare, usual): (Vec<u16>, _) = pairs.partition(|code| code >> 8 > 0xF4);
    for code in rare.into_iter().chain(usual).chain(0x80..=0xFF) {
        let (bytes, mut units) = (code.to_be_bytes(), [0; 4]);
        let bytes = &bytes[usize::from(code < 0x100)..];
        let mut decoder = encoding.new_decoder_without_bom_handling();
        if let (_, _, 1, false) = decoder.decode_to_utf16(bytes, &mut units, true) {
            codes[usize::from(units[0])] = code;
        }
    }
    codes
}

/// What a character's byte is to UTF-8, in each single-byte code page.
pub(super) struct Roles {
    /// Where it has a byte at all.
    pub present: CodePageSet,
    pub trail: CodePageSet,
    /// Where it leads one, two and three trail bytes.
    pub leads: [CodePageSet; 3],
    bytes: [u8; 64],
}

impl Roles {
    const NONE: Self = Self { present: 0, trail: 0, leads: [0; 3], bytes: [0; 64] };

    pub fn of(character: char) -> &'static Self {
        static ROLES: LazyLock<BTreeMap<char, Roles>> = LazyLock::new(Roles::all);
        ROLES.get(&character).unwrap_or(&Self::NONE)
    }

    fn all() -> BTreeMap<char, Self> {
        let mut all = BTreeMap::new();
        for page in CODE_PAGES.iter() {
            let Some(characters) = &page.characters else { continue };
            // Many programs pass the bytes that a code page lacks through as C1 controls.
            let has_controls = page.name.starts_with("windows");
            let controls =
                (0x80..0xA0).filter(|_| has_controls).map(|byte| (byte, char::from(byte)));
            for (byte, character) in (0x80..=0xFF).zip(characters.iter().copied()).chain(controls) {
                if character != char::REPLACEMENT_CHARACTER {
                    all.entry(character).or_insert(Self::NONE).add(page.index, byte);
                }
            }
            let lost = all.entry(char::REPLACEMENT_CHARACTER).or_insert(Self::NONE);
            lost.trail |= CodePageSet::from(!page.unmapped.is_empty()) << page.index;
        }
        all
    }

    fn add(&mut self, index: usize, byte: u8) {
        self.present |= 1 << index;
        self.bytes[index] = byte;
        match trail_count(byte) {
            Some(count) => self.leads[count - 1] |= 1 << index,
            None => self.trail |= CodePageSet::from(byte < 0xC0) << index,
        }
    }
}

/// How many bytes follow a lead byte of UTF-8.
pub(super) fn trail_count(lead: u8) -> Option<usize> {
    match lead {
        0xC2..=0xDF => Some(1),
        0xE0..=0xEF => Some(2),
        0xF0..=0xF4 => Some(3),
        _ => None,
    }
}
