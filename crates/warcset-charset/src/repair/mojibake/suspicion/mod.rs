//! What gives a default scan reason to look at a whole document: a few vector searches, and a
//! bounded number of the words that they find. It must cost next to nothing on a sound page.

mod excerpts;
mod legacy;
mod utf8;

use crate::{Kind, bytes::search::next_non_ascii};
pub(in crate::repair) use utf8::{has_utf8_stretch, is_all_double_encoded};

/// `whole` is a document, and `non_ascii` at least its runs of non-ASCII characters, each with its
/// two neighbours.
pub(in crate::repair) fn is_suspect(whole: &[u8], non_ascii: &str, kind: Kind) -> bool {
    let is_garbled = |whole: &[u8], non_ascii: &str| {
        let is_legacy =
            || legacy::has_odd_words(non_ascii) || legacy::has_strangers(whole, non_ascii);
        next_non_ascii(non_ascii.as_bytes(), 0).is_some()
            && (utf8::is_misread(non_ascii) || (kind != Kind::Js && is_legacy()))
    };
    is_garbled(whole, non_ascii)
        || (matches!(kind, Kind::Html | Kind::Xml | Kind::Json)
            && excerpts::unescaped(whole, kind)
                .is_none_or(|text| is_garbled(text.as_bytes(), &text)))
}
