//! What each piece of evidence is worth, and where each line is drawn. The files in data/weights give
//! the reasons. scripts/priors/fit-priors writes priors.tsv.

use crate::{
    data::weights,
    model::{Cost, NAT},
};

weights! {
    pub(super) enum Weight in "priors.tsv" {
        ChosenLabel, DefaultLabel, StrayLabel, StrayDefaultLabel, Font, Referrer, Site, Locale,
        AtHome, RarityAtHome, Abroad, DeclaredLanguage, DeclaredEnglish, EnglishContext,
        OtherLatinContext, OtherScriptContext, NoOwnWord, NonProse, Detector, BeyondDetector,
        UnknownEncoding, Temperature, SiblingLabel, MendedLabel, ValidUtf8,
    }
}

weights! {
    pub(super) enum Search in "search.tsv" {
        Width, Settled, LabelWidth, LabelSettled, OneWord, OneByte, HeaviestWord, OtherLanguage,
        NoiseAscii, NoiseNonAscii, NoiseWord, DearestByte, Margin, ByteApart, ByteTouching,
        Unlisted, Utf8, UnlabelledNonProse, ClearLead, NearLead, LettersPerByte, FewLetters,
        MakesOrdinary, FurtherEvidence, MisreadReferrer, HalfCharacter, HighAscii, HalfWidthWord,
        ClearlyNotProse, AtSign, TrailingSign, UsualRarity, CommonRarity, StrayByte, Fault, Misfit,
        GoodWord, ForeignByte, UsualByte, BytesForTwins,
    }
}

weights! {
    pub(super) enum Agreed in "agreement.tsv" {
        FewestBytes, Lead, BytesForRareOne, FewestLetters, FewestCharacters, CommonCharacter,
    }
}

weights! {
    pub(super) enum NonProse in "non_prose.tsv" {
        SignInWord, Word, Change, Stay, Repeat, Next, Joined, Broken, Error, LookAlike,
    }
}

weights! {
    pub(super) enum Structure in "structure.tsv" {
        ChanceUtf8, HeaviestVote, LegacyLetter, Mostly, AgainstLabel, UaoRarity, UaoInHongKong,
        UaoInTaiwan, UaoCharacter, RareCharacter, NoCharacter, LeastUtf8, LeastNoise, EvenBytes,
    }
}

weights! {
    pub(crate) enum Confidence in "confidence.tsv" {
        Confirmed, Agreed, Doubt, Sure, BySite, ByStart, TellingBytes, StrayFaults,
    }
}

/// A weight, and how many times it applies. Evidence in favour is negative.
pub(super) type Term = (Weight, f32);

#[inline]
pub(super) fn cost(terms: impl IntoIterator<Item = Term>) -> Cost {
    let nats: f32 = terms.into_iter().map(|(weight, times)| weight.value() * times).sum();
    (nats * NAT as f32) as Cost
}
