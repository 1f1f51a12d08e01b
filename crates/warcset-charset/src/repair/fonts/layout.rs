//! The font encodings of data/glyphs/layouts.tsv, and their conversion to Unicode.

use super::{
    glyphs::shown,
    iscii,
    scripts::Script,
    syllable::{Piece, Writer, ZERO_WIDTH_SPACE},
    table::Table,
};
use crate::{
    Charset, data,
    encoding::{Output, labels},
    model::{LANGUAGES, Language},
};
use std::sync::{LazyLock, OnceLock};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

pub(super) struct Layout {
    pub charset: Charset,
    pub languages: Vec<&'static Language>,
    pub found: Found,
    /// The layout whose table it changes in a few glyphs.
    pub sibling_of: Option<Charset>,
    method: Method,
    table: OnceLock<Table>,
    /// The bytes that a decoder has no use for. The fonts mostly keep windows-1252's signs there.
    unused: OnceLock<[bool; 256]>,
}

/// What shows that a text is in a layout.
#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Found {
    /// Its font's name, or else its words.
    Unnamed,
    /// Its font's name, where the words agree.
    Named,
    /// Its font's name alone, as the font sets single letters or signs.
    Literal,
}

enum Method {
    /// A glyph table, and then the script's reordering.
    Visual(&'static Script),
    /// With the start of its default script's Unicode block.
    Iscii(u32),
    /// The encoding's own decoder.
    Decoder,
}

pub(super) static LAYOUTS: LazyLock<Vec<Layout>> = LazyLock::new(|| {
    let layout = |[name, method, tags, found, sibling_of]: [&str; 5]| Layout {
        charset: labels::named(name).expect("a known encoding in data/"),
        languages: tags.split(' ').map(language).collect(),
        found: found.parse().expect("a known way in data/"),
        sibling_of: labels::named(sibling_of),
        method: match Script::named(method) {
            Some(script) => Method::Visual(script),
            None if method == "decoder" => Method::Decoder,
            None => Method::Iscii(data::code_point(method).into()),
        },
        table: OnceLock::new(),
        unused: OnceLock::new(),
    };
    data::rows(include_str!("../../../data/glyphs/layouts.tsv")).map(layout).collect()
});

/// `und` is the model of all Latin-script languages together.
pub(super) fn language(tag: &str) -> &'static Language {
    let has_tag = |language: &&Language| language.tag().unwrap_or("und") == tag;
    LANGUAGES.iter().find(has_tag).expect("a language of the model")
}

/// What a conversion carries from one word to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Shift {
    /// The script that ISCII has switched to.
    block: Option<u32>,
    /// Whether glyphs with two readings take their second.
    pub is_swapped: bool,
}

impl Layout {
    pub fn of(charset: Charset) -> Option<&'static Self> {
        LAYOUTS.iter().find(|layout| layout.charset == charset)
    }

    /// Whether its glyph codes are Unicode's own Myanmar letters, and not bytes.
    pub fn is_zawgyi(&self) -> bool {
        self.charset.name() == "ZAWGYI"
    }

    fn table(&self, script: &Script) -> &Table {
        self.table.get_or_init(|| {
            let names = [self.charset].into_iter().chain(self.sibling_of).map(Charset::name);
            Table::read(&Vec::from_iter(names), script)
        })
    }

    pub fn has_two_readings(&self, glyphs: &str) -> bool {
        matches!(self.method, Method::Visual(script)
            if glyphs.chars().any(|glyph| self.table(script).has_two_readings(glyph)))
    }

    pub fn is_iscii(&self) -> bool {
        matches!(self.method, Method::Iscii(_))
    }

    /// Appends the text, in NFC, and gives the number of glyphs that cannot stand where they do.
    pub fn convert(&self, glyphs: &str, shift: &mut Shift, output: &mut String) -> u32 {
        let mut text = String::with_capacity(3 * glyphs.len());
        let faults = match self.method {
            Method::Visual(script) => self.reorder(glyphs, script, shift.is_swapped, &mut text),
            Method::Iscii(block) => {
                iscii::convert(glyphs, block, &mut shift.block, &mut text, |run, text| {
                    self.decode(run, text)
                })
            }
            Method::Decoder => self.decode(glyphs, &mut text),
        };
        match is_nfc_quick(text.chars()) {
            IsNormalized::Yes => output.push_str(&text),
            _ => output.extend(text.nfc()),
        }
        faults
    }

    fn reorder(
        &self,
        mut glyphs: &str,
        script: &'static Script,
        is_swapped: bool,
        output: &mut String,
    ) -> u32 {
        let (table, mut writer, mut unknown) = (self.table(script), Writer::new(script, output), 0);
        while let Some(found) = table.take(&mut glyphs) {
            match found {
                Ok(entry) if is_swapped && !entry.other_pieces.is_empty() => {
                    entry.other_pieces.iter().for_each(|&piece| writer.push(piece))
                }
                Ok(entry) => entry.pieces.iter().for_each(|&piece| writer.push(piece)),
                Err(ZERO_WIDTH_SPACE) => writer.push(Piece::LineBreak),
                Err(glyph) => {
                    unknown +=
                        u32::from(glyph.is_alphabetic() && !(glyph.is_ascii() && self.is_zawgyi()));
                    writer.push(Piece::Other(shown(glyph)));
                }
            }
        }
        unknown + writer.finish()
    }

    fn decode(&self, mut glyphs: &str, text: &mut String) -> u32 {
        let unused = self
            .unused
            .get_or_init(|| std::array::from_fn(|byte| self.prefix_for(byte as u8).is_none()));
        let is_passed = |glyph: char| unused.get(glyph as usize).is_none_or(|&unused| unused);
        let mut output = Output { text: std::mem::take(text), errors: 0 };
        while !glyphs.is_empty() {
            let (run, rest) = glyphs.split_at(glyphs.find(is_passed).unwrap_or(glyphs.len()));
            self.charset
                .decode_into(&Vec::from_iter(run.chars().map(|glyph| glyph as u8)), &mut output);
            let mut rest = rest.chars();
            if let Some(character) = rest.next().map(shown) {
                output.errors += u64::from(character.is_alphabetic());
                output.text.push(character);
            }
            glyphs = rest.as_str();
        }
        *text = output.text;
        output.errors as u32
    }

    /// What must come before a byte for the decoder to read it. VNI has marks that follow a vowel,
    /// and ISCII a pair of bytes for two signs.
    fn prefix_for(&self, byte: u8) -> Option<&'static [u8]> {
        let extension: &[u8] = if self.is_iscii() && byte == 0xF0 { b"\xB8" } else { b"" };
        [&b""[..], b"a", b"o", b"A", b"O"].into_iter().find(|prefix| {
            let mut output = Output::default();
            self.charset.decode_into(&[prefix, &[byte][..], extension].concat(), &mut output);
            !output.text.contains(|c| matches!(c, '\u{80}'..='\u{9F}' | '\u{FFFD}'))
        })
    }

    /// Gives each sequence of glyph codes that means something, with its text.
    pub fn for_each_entry(&self, mut take: impl FnMut(&str, &str)) {
        if let Method::Visual(script) = self.method {
            let entries = || self.table(script).entries();
            let stem = entries().find(|entry| entry.text.chars().eq(script.stem));
            for entry in entries() {
                // A letter without a glyph of its own is typed as its half form and a stem.
                let letter = entry.text.strip_suffix(script.virama).filter(|letter| {
                    !letter.is_empty() && entries().all(|other| other.text != *letter)
                });
                match letter.zip(stem) {
                    Some((letter, stem)) => {
                        take(&format!("{}{}", entry.glyphs, stem.glyphs), letter)
                    }
                    None => take(&entry.glyphs, &entry.text),
                }
            }
            return;
        }
        for byte in b'!'..=u8::MAX {
            let Some(prefix) = self.prefix_for(byte) else { continue };
            let glyphs =
                String::from_iter(prefix.iter().chain([&byte]).map(|&byte| char::from(byte)));
            let mut text = String::new();
            if self.convert(&glyphs, &mut Shift::default(), &mut text) == 0 {
                take(&glyphs, &text);
            }
        }
    }
}
