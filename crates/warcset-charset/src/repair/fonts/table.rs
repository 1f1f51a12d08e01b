//! The glyph tables in data/glyphs.
//!
//! A row has glyph codes in hex, a tab, and the text that they draw. Names in braces stand for what
//! Unicode has no visible character for. The longest match wins. A third column gives the
//! other reading of a glyph that typists use in two ways.

use super::{
    scripts::Script,
    syllable::{Piece, ZWJ},
};
use crate::data;

// Private-use characters for the names in braces.
const REPH: char = '\u{E000}';
const HOOK: char = '\u{E001}';
const FILLER: char = '\u{E002}';
const NAMES: [(&str, &str); 5] = [
    ("{reph}", "\u{E000}"),
    ("{hook}", "\u{E001}"),
    ("{filler}", "\u{E002}"),
    ("{zwj}", "\u{200D}"),
    ("{none}", ""),
];

macro_rules! files {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../../data/glyphs/", $name, ".tsv")))),*]
    };
}

const FILES: [(&str, &str); 21] = files!(
    "BAMINI" "BIJOY" "CHANAKYA" "FM-SINHALA" "GURBANI-AKHAR" "HIMALI" "KANTIPUR" "KARTHIKA"
    "KRUTI-DEV" "LIMON" "NUDI" "PREETI" "SHUSHA" "SPIONIC" "SYMBOL" "VANAVIL" "WEBDINGS"
    "WINGDINGS" "WINGDINGS-2" "WINGDINGS-3" "ZAWGYI"
);

pub(super) struct Entry {
    pub glyphs: String,
    pub text: String,
    pub pieces: Vec<Piece>,
    /// Empty if there is no other reading.
    pub other_pieces: Vec<Piece>,
}

/// Entries by the low byte of their first glyph, longest first.
pub(super) struct Table([Vec<Entry>; 256]);

impl Table {
    /// A sibling's file has only the rows in which it differs, and is named first.
    pub fn read(names: &[&str], script: &Script) -> Self {
        let file = |name: &&str| FILES.iter().find(|file| file.0 == *name).expect("a table").1;
        let mut table = Self(std::array::from_fn(|_| Vec::new()));
        for [codes, text, other] in names.iter().map(file).flat_map(data::rows) {
            let glyphs: String = codes.split(' ').map(data::code_point).collect();
            let names = NAMES.iter().filter(|name| text.contains(name.0));
            let text = names.fold(text.to_owned(), |text, name| text.replace(name.0, name.1));
            let (pieces, other_pieces) = (pieces(&text, script), pieces(other, script));
            let first = glyphs.chars().next().unwrap_or_default();
            table.0[first as usize % 256].push(Entry { glyphs, text, pieces, other_pieces });
        }
        for entries in &mut table.0 {
            entries.sort_by_key(|entry| std::cmp::Reverse(entry.glyphs.len()));
        }
        table
    }

    /// Takes the longest entry off the front of `glyphs`, or else the glyph that none has.
    pub fn take(&self, glyphs: &mut &str) -> Option<Result<&Entry, char>> {
        let first = glyphs.chars().next()?;
        let entries = &self.0[first as usize % 256];
        let entry = entries.iter().find(|entry| glyphs.starts_with(&entry.glyphs));
        *glyphs = &glyphs[entry.map_or(first.len_utf8(), |entry| entry.glyphs.len())..];
        Some(entry.ok_or(first))
    }

    pub fn has_two_readings(&self, glyph: char) -> bool {
        self.0[glyph as usize % 256].iter().any(|entry| !entry.other_pieces.is_empty())
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.0.iter().flatten()
    }
}

fn pieces(text: &str, script: &Script) -> Vec<Piece> {
    let (mut pieces, mut characters) = (Vec::new(), text.chars().peekable());
    while let Some(character) = characters.next() {
        // A glyph that holds a letter draws its signs in their place.
        let is_first = pieces.is_empty();
        pieces.push(match character {
            _ if character == script.virama => {
                let has_joiner = characters.next_if_eq(&ZWJ).is_some();
                match characters.next_if(|&next| script.is_letter(next)) {
                    letter @ Some(_) if is_first && letter == script.pre_base_subjoined => {
                        Piece::PreBaseSubjoined
                    }
                    Some(letter) => Piece::Subjoined(letter, has_joiner),
                    None if script.has_half_forms || has_joiner => Piece::Half(has_joiner),
                    None => Piece::Sign(character),
                }
            }
            REPH => Piece::Reph,
            HOOK => Piece::Hook,
            FILLER => Piece::Filler,
            ZWJ => Piece::Joiner,
            '\u{93C}' | '\u{9BC}' | '\u{A3C}' => Piece::Nukta(character),
            _ if script.is_letter(character) => Piece::Letter(character),
            _ if is_first && script.pre_base.contains(character) => Piece::PreBaseSign(character),
            _ if script.rank(character).is_some() => Piece::Sign(character),
            _ => Piece::Other(character),
        });
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_table_repeats_a_row_or_writes_what_could_make_a_tag() {
        for (name, _) in FILES {
            let table = Table::read(&[name], Script::named("Deva").unwrap());
            let mut seen = std::collections::BTreeSet::new();
            for entry in table.entries() {
                assert!(seen.insert(&entry.glyphs), "{name} repeats {:?}", entry.glyphs);
                let is_markup = |c: char| matches!(c, '<' | '&' | '\\') || c.is_ascii_alphabetic();
                assert!(!entry.text.contains(is_markup), "{name} writes {:?}", entry.text);
            }
        }
    }
}
