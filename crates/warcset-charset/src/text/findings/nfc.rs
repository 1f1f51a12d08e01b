//! Normalization Form C, checked only around the few characters that can break it.

use crate::bytes::{search::non_ascii_run, vector::finder};

finder!(
    /// The first character that may compose, reorder or decompose.
    fn find_suspect, if |[a, ..]| a.within(0xCC, 0xF0) & !a.within(0xD0, 0xD1) & !a.within(0xE4, 0xE9), |[a, b, c, _]| a.within(0xCC, 0xCD)
        | (a.is(0xCE) & b.is(0x87))
        | (a.is(0xD2) & b.within(0, 0x87))
        | (a.is(0xD6) & b.within(0x91, 0xFF))
        | (a.is(0xD7) & b.within(0, 0x8F))
        | (a.is(0xD8) & b.within(0x90, 0x9A))
        | (a.is(0xD9) & b.within(0x8B, 0xFF))
        | a.within(0xDB, 0xE1)
        | (a.is(0xE2) & (b.within(0x83, 0xFF) | (b.is(0x80) & c.within(0, 0x81))))
        | (a.is(0xE3) & ((b.is(0x80) & c.within(0xAA, 0xFF)) | (b.is(0x82) & c.within(0x99, 0x9A))))
        | (a.is(0xEA) & b.within(0, 0xAF))
        | (a.is(0xEF) & b.within(0, 0xBB))
        | a.is(0xF0)
);

pub(super) fn is_nfc(mut text: &str) -> bool {
    while let Some(at) = find_suspect(text.as_bytes()) {
        let run = non_ascii_run(text.as_bytes(), at);
        // The ASCII letter before a mark is what it would compose with.
        if !unicode_normalization::is_nfc(&text[run.start.saturating_sub(1)..run.end]) {
            return false;
        }
        text = &text[run.end..];
    }
    true
}

#[cfg(test)]
mod tests {
    use unicode_normalization::{IsNormalized, char::canonical_combining_class, is_nfc_quick};

    #[test]
    fn every_character_that_can_break_nfc_is_a_suspect() {
        for character in '\0'..=char::MAX {
            if is_nfc_quick([character].into_iter()) != IsNormalized::Yes
                || canonical_combining_class(character) != 0
            {
                assert_eq!(
                    super::find_suspect(character.to_string().as_bytes()),
                    Some(0),
                    "{character:?}"
                );
            }
        }
    }
}
