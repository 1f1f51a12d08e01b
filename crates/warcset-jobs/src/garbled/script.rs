//! What a script does, as far as a change of its encoding could touch that.

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Code,
    /// With its quote.
    String(char),
    LineComment,
    BlockComment,
}

/// The script without the words of its strings and comments.
///
/// A regular expression passes for code, so a quote in one makes code pass for a string. Strings
/// and comments therefore keep their controls and the punctuation that no trail byte can be.
pub(super) fn outline(script: &str) -> String {
    let (mut outline, mut place, mut is_escaped) = (String::new(), Place::Code, false);
    for (at, character) in script.char_indices() {
        let (before, rest) = script.split_at(at);
        let ends_line = matches!(character, '\n' | '\r' | '\u{2028}' | '\u{2029}');
        let next = match place {
            Place::Code if matches!(character, '"' | '\'' | '`') => Place::String(character),
            Place::Code if rest.starts_with("//") || rest.starts_with("<!--") => Place::LineComment,
            Place::Code if rest.starts_with("/*") => Place::BlockComment,
            Place::String(_) if is_escaped => place,
            Place::String(quote) if character == quote || (ends_line && quote != '`') => {
                Place::Code
            }
            Place::LineComment if ends_line => Place::Code,
            Place::BlockComment if character == '/' && before.ends_with('*') => Place::Code,
            _ => place,
        };
        is_escaped = character == '\\' && !is_escaped;
        if next != place {
            outline.extend([CHANGE, character]);
        } else if place != Place::Code {
            outline.extend(is_telling(character).then_some(character));
        } else if character.is_ascii() {
            outline.push(character);
        } else if !outline.ends_with(OTHER) {
            outline.push(OTHER);
        }
        place = next;
    }
    outline
}

/// Marks where a string or comment starts or ends.
const CHANGE: char = '§';
/// Stands for a run of characters in code that are not ASCII.
const OTHER: char = '¤';

/// A repair also changes `?` and the signs of character references.
fn is_telling(character: char) -> bool {
    character.is_ascii_control() || "!\"$%'()*+,-./:<=>".contains(character)
}
