//! What a word costs if it is no language: art, signs, a chart of characters or a rare name.
//!
//! Such text keeps to one class of characters for a while, and is random within it. So a reading
//! beats this model only if it is positively good prose, or if this one has errors.

use super::weights::{NonProse, Search};
use crate::model::{Cost, UNLIMITED};

/// Box-drawing characters whose left or right side has a single line, and a double one.
const LINES_LEFT: [&str; 2] = ["─┐┘┤┬┴┼╖╜╢╥╨╫", "═╗╝╣╦╩╬╕╛╡╤╧╪"];
const LINES_RIGHT: [&str; 2] = ["─┌└├┬┴┼╓╙╟╥╨╫", "═╔╚╠╦╩╬╒╘╞╤╧╪"];

#[derive(Clone, Copy, PartialEq)]
enum Class {
    /// The letters of one block and case.
    Letters(u32, bool),
    Lines,
    Signs(u32),
}

/// A character's class, and the logarithm of about how many the class has in a legacy encoding.
fn classify(character: char) -> Option<(Class, Cost)> {
    let letters = |block, size| Some((Class::Letters(block, character.is_uppercase()), size));
    match character {
        '\0'..='\u{1F}' | '\u{7F}'..='\u{9F}' | '\u{E000}'..='\u{F8FF}' | '\u{FFFD}' => None,
        '\u{20}'..='\u{7E}' => letters(0, 33),
        '\u{A0}'..='\u{BF}' | '×' | '÷' | '\u{2B0}'..='\u{2FF}' | '\u{2000}'..='\u{2122}' => {
            Some((Class::Signs(0), 46))
        }
        // Outside charts these seldom follow one another, while other scripts' bytes read as such.
        '\u{C0}'..='\u{2AF}' | '\u{1E00}'..='\u{1EFF}' => letters(1, 48),
        '\u{E00}'..='\u{E7F}' => letters(0xE00, 43),
        '\u{300}'..='\u{1FFF}' => letters(u32::from(character) & !0x7F, 40),
        '\u{2500}'..='\u{257F}' => Some((Class::Lines, 37)),
        '\u{2580}'..='\u{259F}' => Some((Class::Signs(0x2580), 21)),
        '\u{3041}'..='\u{30FF}' => letters(0x3041, 48),
        '\u{2123}'..='\u{33FF}' | '\u{FE30}'..='\u{FF60}' | '\u{FFE0}'..='\u{FFEE}' => {
            Some((Class::Signs(1), 58))
        }
        '\u{FF61}'..='\u{FF9F}' => letters(0xFF61, 41),
        '\u{AC00}'..='\u{D7A3}' => letters(0xAC00, 80),
        _ => letters(0x4E00, 84),
    }
}

pub(super) fn cost(text: impl Iterator<Item = char> + Clone) -> Cost {
    by_classes(text.clone()).min(as_look_alikes(text).unwrap_or(UNLIMITED))
}

/// What a word costs in an encoding that no hypothesis knows.
pub(super) fn as_noise(bytes: &[u8]) -> Cost {
    let of_byte =
        |byte: &u8| if byte.is_ascii() { Search::NoiseAscii } else { Search::NoiseNonAscii };
    Search::NoiseWord.cost() + bytes.iter().map(|byte| of_byte(byte).cost()).sum::<Cost>()
}

/// Nicknames are spelt with whatever looks like their letters, and keep only a few of ASCII's.
fn as_look_alikes(text: impl Iterator<Item = char>) -> Option<Cost> {
    let (mut plain, mut fancy) = (0, 0);
    for character in text {
        match character {
            'A'..='Z' | 'a'..='z' => plain += 1,
            'À'..='ÿ' | '®' | '©' | '§' | '¥' | '£' | '¢' | '€' | 'µ' | '†' => {
                fancy += 1
            }
            _ if character.is_ascii() => {}
            _ => return None,
        }
    }
    (0 < plain && plain < fancy)
        .then(|| NonProse::Word.cost() + NonProse::LookAlike.cost() * (plain + fancy))
}

fn by_classes(text: impl Iterator<Item = char>) -> Cost {
    let (mut total, mut last, mut is_doubled) = (0, None::<(char, Class)>, false);
    for character in text {
        // To the language models too, these only divide words.
        if character.is_ascii_graphic() && !character.is_ascii_alphabetic() {
            last = None;
            continue;
        }
        let Some((class, size)) = classify(character) else {
            total += NonProse::Error.cost();
            continue;
        };
        let is_repeat = last.is_some_and(|last| last.0 == character);
        total += match (last, class) {
            (None, _) => NonProse::Word.cost() + size,
            (Some((previous, Class::Lines)), Class::Lines) => after_line(previous, character, size),
            (_, Class::Letters(..)) if is_repeat && !is_doubled => NonProse::Stay.cost() + size,
            _ if is_repeat => NonProse::Repeat.cost(),
            (Some((previous, _)), _) if is_next(previous, character) => NonProse::Next.cost(),
            (Some((_, Class::Signs(0))), Class::Letters(0, _))
            | (Some((_, Class::Letters(0, _))), Class::Signs(0)) => {
                NonProse::SignInWord.cost() + size
            }
            (Some((_, other)), _) if other != class => NonProse::Change.cost() + size,
            _ => NonProse::Stay.cost() + size,
        };
        is_doubled = is_repeat;
        last = Some((character, class));
    }
    total
}

fn is_next(previous: char, character: char) -> bool {
    !character.is_ascii() && u32::from(previous) + 1 == u32::from(character)
}

fn after_line(previous: char, character: char, size: Cost) -> Cost {
    let side = |lines: [&str; 2], character| lines.iter().position(|set| set.contains(character));
    match (side(LINES_RIGHT, previous), side(LINES_LEFT, character)) {
        (right, left) if right != left => NonProse::Broken.cost(),
        _ if previous == character => NonProse::Repeat.cost(),
        (Some(_), _) => NonProse::Joined.cost(),
        (None, _) => size,
    }
}
