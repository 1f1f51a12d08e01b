//! What a resource's author could do better.

mod escapes;
mod lost;
mod nfc;

use crate::{
    Charset, Choice, Decision, Evidence, Kind, Rules, Source, bytes::surveyed::Surveyed,
    decide::author, encoding::labels, evidence::declaration::PRESCAN, repair::Diagnosis,
};
use smallvec::SmallVec;
use std::ops::Range;
use strum::{EnumMessage, IntoStaticStr, VariantArray};

/// A finding. Each is described by what it means, and then by what an author should do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Finding {
    /// The text has non-ASCII characters and is not UTF-8. Convert it to UTF-8.
    LegacyEncoding,
    /// The text has non-ASCII characters, and no BOM, header or declaration names its encoding.
    /// Declare it.
    Undeclared,
    /// The body starts with a UTF-8 BOM, which some tools show or trip over. Declare UTF-8 instead.
    #[strum(serialize = "utf8_bom")]
    Utf8Bom,
    /// The text is not in Normalization Form C, so searches and comparisons miss it. Normalise it.
    NotNfc,
    /// Character references stand for visible characters that the browser's encoding could hold.
    /// Write the characters.
    NeedlessEscapes,
    /// The declaration ends after byte 1024, where a browser may miss it. Put it first in the head.
    LateDeclaration,
    /// Non-ASCII bytes come before the declaration. Put it before the title.
    TextBeforeDeclaration,
    /// A meta names an encoding, such as UTF-16, in which it could not have been read. Name the
    /// real one.
    MetaNotAsciiCompatible,
    /// The BOM, the header and the document do not all name the same encoding. Make them agree.
    DeclarationsConflict,
    /// A label, such as `UTF8`, is not in IANA's registry. Use the preferred name.
    UnregisteredLabel,
    /// The text is declared or found to be in UTF-32, UTF-7, CESU-8, BOCU-1, SCSU, EBCDIC, Johab,
    /// HZ, JIS_C6226-1983, JIS_X0212-1990, or an ISO-2022 encoding that the rules forbid. Convert
    /// it to UTF-8.
    ForbiddenEncoding,
    /// UTF-8 was read as another encoding and encoded again. Undo that, as `cat --repair` does.
    DoubleEncoded,
    /// The body has stretches in different encodings. Convert them to one, as `cat --repair` does.
    MixedEncoding,
    /// The text is only readable in a font that it names. Convert it to Unicode.
    FontEncoding,
    /// The text is declared or found to be in an encoding that has no decoder here, such as SCSU.
    /// Convert it to UTF-8.
    NoDecoder,
    /// A browser takes this text for binary, and offers a download. Serve it as UTF-8, under a type
    /// of text.
    BrowserSeesBinary,
    /// The body is plainly text, though its type, such as `application/octet-stream` or
    /// `plain/text`, is not one of text. Serve it under its real type.
    TextUnderBinaryType,
    /// No encoding gives the author's text: it is mojibake, or in a font's own encoding. Convert it,
    /// as `cat --repair` does.
    NeedsRepair,
    /// The text was full of U+FFFD when it was archived, so no encoding or repair brings it back.
    /// Restore it from an earlier copy.
    TextLost,
}

impl Finding {
    /// Every finding.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The stable name, in snake case.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// What it means, and what an author should do.
    pub fn description(self) -> String {
        self.get_documentation()
            .unwrap_or_default()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }
}

fn is_forbidden(charset: Charset, rules: Rules) -> bool {
    match charset {
        Charset::ISO_2022_JP => rules == Rules::Of2009,
        _ if charset.is_standard() => false,
        Charset::UTF_32LE | Charset::UTF_32BE | Charset::UTF_7 | Charset::CESU_8 => true,
        Charset::BOCU_1 | Charset::SCSU | Charset::JOHAB | Charset::HZ => true,
        Charset::CP50221 => true,
        Charset::ISO_2022_JP_2 | Charset::ISO_2022_KR | Charset::ISO_2022_CN => true,
        Charset::US_ASCII => false,
        _ => matches!(charset.name(), "JIS_C6226-1983" | "JIS_X0212-1990") || charset.is_ebcdic(),
    }
}

pub(crate) fn find(
    body: &[u8],
    text: &Surveyed,
    evidence: &Evidence,
    decision: &Decision,
    browser: Option<&Choice>,
    diagnosis: &Diagnosis,
    rules: Rules,
) -> SmallVec<[Finding; 16]> {
    let charset = decision.charset;
    let has_non_ascii =
        charset != Charset::US_ASCII && !(charset.has_decoder() && text.non_ascii.is_ascii());
    let declaration = evidence.document.as_ref().and_then(|label| label.range.as_ref());
    let named = || evidence.labels().filter_map(|label| label.meant);
    let named_or_found = || named().chain([charset]);
    let is_unreadable = |meant: Charset| meant.is_wide() || (meant != charset && meant.is_ebcdic());
    let meta = evidence.document.as_ref().filter(|label| label.source == Source::Meta);
    let has_text_before = |range: &Range<usize>| {
        !Charset::UTF_8.without_bom(&body[..range.start]).is_ascii() && !charset.is_ebcdic()
    };
    let is_markup = matches!(evidence.kind, Kind::Html | Kind::Xml);
    use Finding::*;
    let all: [(Finding, bool); Finding::ALL.len()] = [
        (LegacyEncoding, has_non_ascii && charset != Charset::UTF_8),
        (Undeclared, has_non_ascii && evidence.bom.is_none() && evidence.labels().next().is_none()),
        (Utf8Bom, evidence.bom == Some(Charset::UTF_8)),
        (NotNfc, has_non_ascii && !charset.is_always_nfc() && !nfc::is_nfc(text.non_ascii)),
        (
            NeedlessEscapes,
            is_markup && browser.is_some_and(|it| escapes::has_needless(text, it.charset)),
        ),
        (LateDeclaration, declaration.is_some_and(|range| range.end > PRESCAN)),
        (TextBeforeDeclaration, declaration.is_some_and(has_text_before)),
        (MetaNotAsciiCompatible, meta.and_then(|label| label.meant).is_some_and(is_unreadable)),
        (DeclarationsConflict, has_conflict(evidence)),
        (UnregisteredLabel, evidence.labels().any(|label| !labels::is_registered(&label.text))),
        (ForbiddenEncoding, named_or_found().any(|charset| is_forbidden(charset, rules))),
        (DoubleEncoded, diagnosis.is_double_encoded),
        (MixedEncoding, diagnosis.is_mixed),
        (
            FontEncoding,
            diagnosis.font_encoding.is_some()
                || author::text_depends_on_font(body, evidence, decision),
        ),
        (NoDecoder, named_or_found().any(|charset| !charset.has_decoder())),
        (BrowserSeesBinary, browser.is_none()),
        (TextUnderBinaryType, evidence.is_mistyped),
        (NeedsRepair, !diagnosis.steps.is_empty()),
        (TextLost, has_non_ascii && lost::is_lost(body, text.non_ascii, evidence.is_utf8)),
    ];
    all.into_iter().filter_map(|(finding, holds)| holds.then_some(finding)).collect()
}

fn has_conflict(evidence: &Evidence) -> bool {
    let labels = evidence.labels().filter_map(|label| label.meant.or(label.charset));
    let mut all = evidence.bom.into_iter().chain(labels);
    // `utf-16` names either byte order.
    let is_utf16 = |charset| matches!(charset, Charset::UTF_16LE | Charset::UTF_16BE);
    all.next().is_some_and(|first| {
        all.any(|other| other != first && !(is_utf16(first) && is_utf16(other)))
    })
}
