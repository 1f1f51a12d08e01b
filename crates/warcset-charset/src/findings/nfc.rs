//! Normalization Form C, checked only around the few characters that can break it.

use crate::search::{finder, non_ascii_run, within};

finder!(
    /// The first character that may compose, reorder or decompose.
    fn find_suspect, non_ascii, |[a, b, c, _]| within(a, 0xCC, 0xCD)
        | ((a == 0xCE) & (b == 0x87))
        | ((a == 0xD2) & (b < 0x88))
        | ((a == 0xD6) & (b >= 0x91))
        | ((a == 0xD7) & (b < 0x88))
        | ((a == 0xD8) & within(b, 0x90, 0x9A))
        | ((a == 0xD9) & (b >= 0x8B))
        | within(a, 0xDB, 0xE1)
        | ((a == 0xE2) & ((b >= 0x83) | ((b == 0x80) & (c < 0x82))))
        | ((a == 0xE3) & (((b == 0x80) & (c >= 0xAA)) | ((b == 0x82) & within(c, 0x99, 0x9A))))
        | ((a == 0xEA) & (b < 0xB0))
        | ((a == 0xEF) & (b < 0xBC))
        | (a == 0xF0)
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
