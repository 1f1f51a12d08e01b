//! The encodings that text is wrongly read in, and the way back from characters to their bytes.

use crate::{
    Charset, data,
    model::{self, Cost},
    repair::undecoded,
};
use std::sync::{LazyLock, OnceLock};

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
    /// The byte of the soft hyphen, if it is a trail byte.
    pub soft_hyphen: Option<u8>,
    /// The trail bytes whose characters are often replaced by an ASCII one, each after that one.
    pub stand_ins: Vec<(u8, u8)>,
    /// The characters of the bytes from 0x80, if each stands alone.
    characters: Option<Vec<char>>,
    /// Otherwise, the one or two bytes of each character of the BMP.
    codes: OnceLock<Vec<u16>>,
}

/// A system's default is likelier as a wrong guess than an encoding that had to be chosen. The last
/// is UTF-8, which only ever misreads a body's own bytes.
pub(super) static CODE_PAGES: LazyLock<Vec<CodePage>> = LazyLock::new(|| {
    let rows = data::rows(include_str!("../../../data/code-pages.tsv"));
    rows.enumerate().map(|(index, [name, nats])| CodePage::new(index, name, nats)).collect()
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
        let is_utf8 = charset == Charset::UTF_8;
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
                None if is_utf8 => vec![0x81, 0x8D, 0x8F, 0x90, 0x98, 0x9D],
                // Any byte can be left without its partner.
                None => (0x80..0xC0).collect(),
            },
            soft_hyphen: byte_of('\u{AD}'),
            stand_ins: match is_utf8 {
                true => vec![(b' ', 0xA0), (b' ', 0x85)],
                false => trails().filter_map(|(byte, c)| Some((stand_in(c)?, byte))).collect(),
            },
            characters,
            codes: OnceLock::new(),
        }
    }

    /// The one that gives a decoder's bytes back. Any gives those that the decoder rejected.
    pub fn of_decoder(charset: Charset) -> &'static Self {
        let own = match charset {
            Charset::ISO_2022_JP | Charset::CP50221 => "Shift_JIS",
            _ if charset.name() == "gb18030" => "GBK",
            _ => charset.name(),
        };
        let utf8 = &CODE_PAGES[CODE_PAGES.len() - 1];
        CODE_PAGES.iter().find(|page| page.name == own).unwrap_or(utf8)
    }

    pub fn is_utf8(&self) -> bool {
        self.charset == Charset::UTF_8
    }

    pub fn is_double_byte(&self) -> bool {
        self.characters.is_none() && !self.is_utf8()
    }

    /// Appends a character's bytes. `None` if it has none here.
    #[inline]
    pub fn encode(&self, character: char, roles: &Roles, bytes: &mut Vec<u8>) -> Option<()> {
        if character.is_ascii() {
            bytes.push(character as u8);
        } else if let Some(byte) = undecoded::byte(character) {
            bytes.push(byte);
        } else if self.is_utf8() {
            bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
        } else {
            match self.code(character, roles).to_be_bytes() {
                [0, 0] => return None,
                [0, byte] => bytes.push(byte),
                both => bytes.extend(both),
            }
        }
        Some(())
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

/// A double-byte encoding has two codes for some characters. This gives `text`, which a decoder made
/// of `body`, with the bytes themselves in the place of each that would not come back.
pub(in crate::repair) fn made_reversible(text: String, body: &[u8], charset: Charset) -> String {
    let page = CodePage::of_decoder(charset);
    if !page.is_double_byte() || page.charset != charset {
        return text;
    }
    let (mut rest, mut code) = (charset.without_bom(body), Vec::new());
    let mut reversible = String::with_capacity(text.len());
    for character in text.chars() {
        code.clear();
        let is_same =
            page.encode(character, &Roles::NONE, &mut code).is_some() && rest.starts_with(&code);
        let length = match rest {
            _ if is_same => code.len(),
            [_, b'0'..=b'9', ..] => 4,
            [0x8F, ..] if charset.name() == "EUC-JP" => 3,
            _ => 2,
        };
        // Big5 has codes for two characters each, after which the places are not known.
        let is_pair = matches!(character, '\u{304}' | '\u{30C}') && !is_same;
        let Some((bytes, after)) = rest.split_at_checked(length).filter(|_| !is_pair) else {
            return text;
        };
        match is_same {
            true => reversible.push(character),
            false => reversible.extend(bytes.iter().copied().map(undecoded::character)),
        }
        rest = after;
    }
    if rest.is_empty() { reversible } else { text }
}

/// What a program writes that knows only ASCII's spaces, quotes and dashes.
fn stand_in(character: char) -> Option<u8> {
    match character {
        '\u{A0}' | '\u{85}' => Some(b' '),
        '“' | '”' | '„' => Some(b'"'),
        '‘' | '’' | '‚' => Some(b'\''),
        '–' | '—' => Some(b'-'),
        _ => None,
    }
}

/// encoding_rs's own encoders search their tables, which is too slow to try on every word.
fn double_byte_codes(charset: Charset) -> Vec<u16> {
    let mut codes = vec![0; 0x10000];
    let Some(encoding) = charset.standard() else { return codes };
    // Where two codes have one character, the one that UTF-8 can hold comes last.
    let pairs = (0x8140..=0xFEFE).filter(|code| code & 0xFF >= 0x40);
    let (rare, usual): (Vec<u16>, _) = pairs.partition(|code| code >> 8 > 0xF4);
    let all = Vec::from_iter(rare.into_iter().chain(usual).chain(0x80..=0xFF));
    // One call decodes them all. A line feed is part of no character, and ends any error.
    let mut bytes = Vec::with_capacity(3 * all.len());
    for &code in &all {
        let [lead, trail] = code.to_be_bytes();
        bytes.extend_from_slice(&[lead, trail, b'\n'][usize::from(lead == 0)..]);
    }
    let mut units = vec![0; bytes.len() + 1];
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (_, _, written, _) = decoder.decode_to_utf16(&bytes, &mut units, true);
    for (text, code) in units[..written].split(|&unit| unit == b'\n'.into()).zip(all) {
        if let [unit @ ..0xFFFD] = *text {
            codes[usize::from(unit)] = code;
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
        static ROLES: LazyLock<(Vec<u16>, Vec<Roles>)> = LazyLock::new(Roles::all);
        let (places, all) = &*ROLES;
        &all[places.get(character as usize).map_or(0, |&place| place.into())]
    }

    /// The place of each character of the BMP, and what is at each place. The first has no roles.
    fn all() -> (Vec<u16>, Vec<Self>) {
        let (mut places, mut all) = (vec![0; 0x10000], vec![Self::NONE]);
        let mut place_of = |character: char, all: &mut Vec<Self>| {
            let place = &mut places[character as usize];
            if *place == 0 {
                *place = all.len() as u16;
                all.push(Self::NONE);
            }
            usize::from(*place)
        };
        let lost = place_of(char::REPLACEMENT_CHARACTER, &mut all);
        for page in CODE_PAGES.iter() {
            let Some(characters) = &page.characters else { continue };
            // Many programs pass the bytes that a code page lacks through as C1 controls.
            let has_controls = page.name.starts_with("windows");
            let controls =
                (0x80..0xA0).filter(|_| has_controls).map(|byte| (byte, char::from(byte)));
            let rejected = (0x80..=0xFF).map(|byte| (byte, undecoded::character(byte)));
            let own = (0x80..=0xFF).zip(characters.iter().copied());
            for (byte, character) in own.chain(controls).chain(rejected) {
                if character != char::REPLACEMENT_CHARACTER {
                    let place = place_of(character, &mut all);
                    all[place].add(page.index, byte);
                }
            }
            all[lost].trail |= CodePageSet::from(!page.unmapped.is_empty()) << page.index;
        }
        (places, all)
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
