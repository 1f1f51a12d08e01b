//! The costs and thresholds of data/weights/fonts.tsv.

crate::data::weights!(pub(super) enum Weight in "fonts.tsv" {
    Digit, CommonSign, RareSign, BeforeLetter, Fault, Habit,
    StemOfThree, StemOfFour, StemOfFive, UnknownWord, FaultyWord,
    ChangeAfterSpace, ChangeAfterLine, ChangeAfterBreak, UnicodeWord, NamedNode, DoubtedWord,
    DearestCharacter, DearestDoubtedCharacter, Allowance, DoubtedAllowance, StretchGain,
    Proof, ProofOfPart, ProofPerOtherWord, ProofGain, ZawgyiProof, WordsForCapital,
    OddsAtProof, OddsPerNatOfProof, OddsOfName, OddsPerNatOfGain, OddsOfSigns, SurestOdds,
    ProseCharacter, ProseLead,
    ScreenLead, GlanceLead, ScreenProof, ScreenRefusal,
    DearestAscii, DearestCode, OtherScript,
    Capital, AfterSign, RarestGlyph, UnknownGlyph, Space, PartOfLetter,
    KeptAscii, InContext,
});
