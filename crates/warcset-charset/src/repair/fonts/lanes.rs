//! The screen's costs of glyph codes, worked out from the glyph tables and the language model.

use super::{
    glyphs::shown,
    layout::{Found, LAYOUTS, Layout, Shift},
    score::{LATIN, sign_cost},
    weights::Weight,
};
use crate::{
    Charset,
    model::{Cost, Known, Language, NAT, UNLIMITED},
};
use std::sync::LazyLock;

pub(super) const LANES: usize = 32;
/// Costs here are bytes, in these parts of a nat.
const UNIT: Cost = 4;
/// Stands for any character that is no glyph code.
pub(super) const NOT_A_GLYPH: u8 = 0;

pub(super) struct Lanes {
    /// One for each lane.
    pub layouts: Vec<&'static Layout>,
    /// The lane of the Georgian keyboard layout. Its text is so like Latin that it needs pairs.
    pub georgian: usize,
    /// By the code before and the code: the cost in Latin text, and in Georgian.
    pub pairs: Box<[[[u8; 2]; 256]; 256]>,
    /// By the code: for each lane, a mask for its cost in Latin text, and its cost as a glyph.
    pub glyphs: [[[u8; LANES]; 2]; 256],
}

pub(super) static TABLES: LazyLock<Lanes> = LazyLock::new(|| {
    let layouts: Vec<_> = LAYOUTS
        .iter()
        .filter(|layout| layout.found == Found::Unnamed && layout.sibling_of.is_none())
        .collect();
    let is_georgian = |layout: &&Layout| layout.charset == Charset::GEORGIAN_NUSX;
    let georgian = layouts.iter().position(is_georgian).expect("a row of layouts.tsv");
    let mut glyphs = [[[u8::MAX; LANES]; 2]; 256];
    for (lane, layout) in layouts.iter().enumerate().filter(|&(lane, _)| lane != georgian) {
        for (code, cost) in glyph_costs(layout).into_iter().enumerate().skip(1) {
            let (mask, cost) = match (layout.languages[0].is_latin, code) {
                (true, ..0x80) => (0, Weight::KeptAscii.cost()),
                (true, _) => (u8::MAX, cost - Weight::InContext.cost()),
                (false, _) => (u8::MAX, cost),
            };
            (glyphs[code][0][lane], glyphs[code][1][lane]) = (mask, in_units(cost));
        }
    }
    let as_georgian = |glyph: char| {
        let mut text = String::new();
        layouts[georgian].convert(&glyph.to_string(), &mut Shift::default(), &mut text);
        text.chars().next().unwrap_or(glyph)
    };
    let (latin, own) =
        (Pairs::of(LATIN[1], shown), Pairs::of(layouts[georgian].languages[0], as_georgian));
    let row = |before| {
        std::array::from_fn(|code| [latin.in_latin(before, code), own.in_georgian(before, code)])
    };
    let pairs = Box::from_iter((0..256).map(row)).try_into().expect("256 rows");
    Lanes { layouts, georgian, pairs, glyphs }
});

pub(super) fn in_units(cost: Cost) -> u8 {
    ((cost * UNIT + NAT / 2) / NAT).clamp(0, u8::MAX.into()) as u8
}

/// What each glyph code costs out of context, from the odds of the letters that it draws.
fn glyph_costs(layout: &Layout) -> [Cost; 256] {
    let language = layout.languages[0];
    let mut odds = [0f32; 256];
    layout.for_each_entry(|glyphs, text| {
        let costs = text.chars().map(|character| match character {
            _ if character.is_numeric() => 2 * sign_cost('0'),
            'a'..='z' | 'A'..='Z' => language.character_cost(character),
            '\0'..='\x7F' => sign_cost(character) + NAT,
            '\u{E000}'.. | '\u{200D}' => Weight::PartOfLetter.cost(),
            _ => language.character_cost(character),
        });
        // The letters of one glyph go together, so all but the rarest count for little.
        let (rarest, sum) = costs.fold((0, 0), |(most, sum), cost| (cost.max(most), sum + cost));
        let cost =
            if text.is_empty() { Weight::PartOfLetter.cost() } else { rarest + (sum - rarest) / 4 };
        for glyph in glyphs.chars() {
            odds[glyph as usize % 256] += (-cost as f32 / NAT as f32).exp();
        }
    });
    let total: f32 = odds.iter().sum();
    std::array::from_fn(|code| match code as u8 {
        b' ' => Weight::Space.cost(),
        b'a'..=b'z' | b'A'..=b'Z' | 0x80.. if odds[code] < 1e-5 => Weight::UnknownGlyph.cost(),
        byte if odds[code] == 0.0 => sign_cost(byte.into()) + Weight::AfterSign.cost(),
        _ => (((total / odds[code]).ln() * NAT as f32) as Cost).min(Weight::RarestGlyph.cost()),
    })
}

/// What each letter costs after each other in one language.
struct Pairs {
    /// Each code's character, whether it is a capital, and its place in `costs`: 0 for no letter.
    codes: Vec<(char, bool, usize)>,
    costs: Vec<Vec<Cost>>,
}

impl Pairs {
    fn of(language: &Language, character_of: impl Fn(char) -> char) -> Self {
        let characters = Vec::from_iter(('\0'..='\u{FF}').map(character_of));
        let is_letter = |c: char| c.is_alphabetic() && (language.is_latin || c > '\u{370}');
        let folded = |c: char| c.to_lowercase().next().filter(|_| is_letter(c)).unwrap_or(' ');
        let mut letters = Vec::from_iter(characters.iter().map(|&c| folded(c)));
        letters.sort_unstable();
        letters.dedup();
        let mut known = Known::default();
        // A letter of no language hides the start of the word, so that only the pair counts.
        let mut cost = |letters: &[char]| {
            known.clear();
            language.cost_of(&[&['\u{F0000}'], letters].concat(), UNLIMITED, &mut known)
        };
        let row = |&first: &char| {
            let before = cost(&[first]);
            Vec::from_iter(letters.iter().map(|&second| cost(&[first, second]) - before))
        };
        let mut costs = Vec::from_iter(letters.iter().map(row));
        costs[0][0] = 0;
        let place = |c: char| letters.binary_search(&folded(c)).unwrap_or(0);
        Self { codes: characters.iter().map(|&c| (c, c.is_uppercase(), place(c))).collect(), costs }
    }

    fn in_latin(&self, before: usize, code: usize) -> u8 {
        let ((previous, was_upper, first), (character, is_upper, second)) =
            (self.codes[before], self.codes[code]);
        let dearest = match (previous.is_ascii(), character.is_ascii()) {
            (_, true) => Weight::DearestAscii,
            (true, false) => Weight::DearestCode,
            (false, false) => Weight::OtherScript,
        }
        .cost();
        let added = match character {
            ' ' | '\0' => 0,
            '\u{1}'..='\x7F' if second == 0 => sign_cost(character),
            _ if second == 0 => Weight::DearestAscii.cost() - NAT,
            _ if first == 0 && previous != ' ' => Weight::AfterSign.cost(),
            _ if is_upper && first == 0 => Weight::Capital.cost(),
            _ if is_upper && !was_upper && character.is_ascii() => {
                return in_units(Weight::DearestCode.cost());
            }
            _ if is_upper && !was_upper => dearest,
            _ => 0,
        };
        in_units((self.costs[first][second] + added).min(dearest))
    }

    fn in_georgian(&self, before: usize, code: usize) -> u8 {
        let ((_, _, first), (character, _, second)) = (self.codes[before], self.codes[code]);
        in_units(match character {
            _ if second > 0 || character == ' ' => self.costs[first][second],
            _ if code == usize::from(NOT_A_GLYPH) || character >= 'À' => {
                2 * Weight::UnknownGlyph.cost()
            }
            _ => self.costs[first][0] + sign_cost(character) + NAT,
        })
    }
}
