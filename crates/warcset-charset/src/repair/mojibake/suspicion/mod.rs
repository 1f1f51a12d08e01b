//! What gives a default scan reason to look at a whole document: a few vector searches, and a
//! bounded number of the words that they find. It must cost next to nothing on a sound page.

mod excerpts;
mod legacy;
mod utf8;

use crate::{Kind, bytes::surveyed::Surveyed};
pub(in crate::repair) use utf8::{has_utf8_stretch, is_all_double_encoded};

/// With `is_language`, the text as a whole is known to read as one, and only parts can be garbled.
pub(in crate::repair) fn is_suspect(text: &Surveyed, kind: Kind, is_language: bool) -> bool {
    let is_garbled = |whole: &[u8], non_ascii: &str, is_language: bool| {
        let is_legacy = || {
            legacy::has_odd_words(non_ascii, is_language) || legacy::has_strangers(whole, non_ascii)
        };
        !non_ascii.is_ascii() && (utf8::is_misread(non_ascii) || (kind != Kind::Js && is_legacy()))
    };
    is_garbled(text.whole, text.non_ascii, is_language)
        || (matches!(kind, Kind::Html | Kind::Xml | Kind::Json)
            && excerpts::unescaped(text, kind)
                .is_none_or(|text| is_garbled(text.as_bytes(), &text, false)))
}
