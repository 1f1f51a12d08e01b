//! What a word costs if it is no language: art, signs, a chart of characters or a rare name.
//!
//! Such text keeps to one class of characters for a while, and is random within it. So a reading
//! beats this model only if it is positively good prose, or if this one has errors.

use crate::model::{Cost, NAT};

// Each is the logarithm of a rough guess at the odds.
/// To start a word and to end it.
const WORD: Cost = 3 * NAT;
/// To change to another class inside a word, and to stay in one.
const CHANGE: Cost = 30;
const STAY: Cost = 4;
/// To change between ASCII letters and a sign such as `½`, which is how a misread letter looks.
const SIGN_IN_WORD: Cost = 7 * NAT;
/// To draw the same sign again, or the same letter a third time.
const REPEAT: Cost = 5;
/// To go on to the next character of a chart.
const NEXT: Cost = 15;
/// To go on with a line that the last character began, and to break one off.
const JOINED: Cost = 18;
const BROKEN: Cost = 55;
/// A malformed sequence, a control or a private character.
const ERROR: Cost = 14 * NAT;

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

pub(super) fn cost(text: impl Iterator<Item = char>) -> Cost {
    let (mut total, mut last, mut is_doubled) = (0, None::<(char, Class)>, false);
    for character in text {
        // To the language models too, these only divide words.
        if character.is_ascii_graphic() && !character.is_ascii_alphabetic() {
            last = None;
            continue;
        }
        let Some((class, size)) = classify(character) else {
            total += ERROR;
            continue;
        };
        let is_repeat = last.is_some_and(|last| last.0 == character);
        total += match (last, class) {
            (None, _) => WORD + size,
            (Some((previous, Class::Lines)), Class::Lines) => after_line(previous, character, size),
            (_, Class::Letters(..)) if is_repeat && !is_doubled => STAY + size,
            _ if is_repeat => REPEAT,
            (Some((previous, _)), _) if is_next(previous, character) => NEXT,
            (Some((_, Class::Signs(0))), Class::Letters(0, _))
            | (Some((_, Class::Letters(0, _))), Class::Signs(0)) => SIGN_IN_WORD + size,
            (Some((_, other)), _) if other != class => CHANGE + size,
            _ => STAY + size,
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
        (right, left) if right != left => BROKEN,
        _ if previous == character => REPEAT,
        (Some(_), _) => JOINED,
        (None, _) => size,
    }
}
