//! The odds that the training text does not give.

use crate::data::weights;

weights! {
    pub(super) enum Weight in "model.tsv" {
        ForeignWord, LatinWord, UnspacedTouch, Touch, PoorLetter, Apostrophe, Capital,
        SymbolAmongLetters, Repeat, DearestRepeatable, CurlyApostrophe, AcuteAsApostrophe,
        ZeroWidth, ForeignLetter, UnknownLetter, Plausible, SafeLead, DearestFeature, LikeSymbol,
        WideSign,
    }
}
