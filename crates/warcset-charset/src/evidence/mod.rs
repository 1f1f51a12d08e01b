//! Everything that a resource says about its encoding, gathered once.

mod content_type;
mod controls;
pub(crate) mod declaration;
mod label;
mod plain_text;
mod sniff;
mod tld;

pub use crate::encoding::faces::Font;
pub(crate) use content_type::MimeType;
pub use label::Label;
pub(crate) use sniff::{Sniffed, sniff};

use crate::{Charset, Kind, Resource, Rules, Source, bytes::survey::Survey, encoding::faces};
use compact_str::CompactString;

/// What a text resource says and shows.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// The bytes above 7F.
    pub non_ascii_bytes: usize,
    /// Whether the body is valid UTF-8, a cut last character aside.
    pub is_utf8: bool,
    /// The encoding whose byte order mark the body starts with.
    pub bom: Option<Charset>,
    /// The charset parameter of Content-Type.
    pub http: Option<Label>,
    /// The meta, XML declaration or `@charset` rule.
    pub document: Option<Label>,
    /// The commonest font that implies an encoding.
    pub font: Option<Font>,
    /// The language of the root element, or else of Content-Language.
    pub language: Option<CompactString>,
    /// chardetng's mode for the TLD.
    pub tld_mode: &'static str,
    pub(crate) kind: Kind,
    /// Whether it is text only by its bytes, against its type.
    pub(crate) is_mistyped: bool,
    pub(crate) tld: Option<CompactString>,
    pub(crate) has_nul: bool,
    pub(crate) has_escape: bool,
    /// The length of the body less a cut last character, if that much is UTF-8.
    pub(crate) utf8_length: Option<usize>,
    /// An XML declaration that a page's meta outranks.
    pub(crate) outranked: Option<Label>,
}

impl Evidence {
    /// Also gives the survey's condensed body as text, if the body is valid UTF-8.
    pub(crate) fn gather<'a>(
        resource: &Resource,
        survey: &'a Survey,
        mime_type: Option<&MimeType>,
        kind: Kind,
        rules: Rules,
    ) -> (Self, &'a str) {
        let body = resource.body;

        let utf8 = simdutf8::compat::from_utf8(&survey.condensed);
        let utf8_length = match utf8 {
            Ok(_) => Some(body.len()),
            Err(error) => error
                .error_len()
                .is_none()
                .then(|| body.len() - (survey.condensed.len() - error.valid_up_to())),
        };
        let declarations = declaration::find(body, kind, rules);
        let http = mime_type.and_then(|mime_type| mime_type.charset.as_deref());
        let language = declarations.language.or(resource.content_language).and_then(language_tag);
        let tld = resource.tld.and_then(tld::normalise);
        let evidence = Self {
            non_ascii_bytes: survey.non_ascii,
            is_utf8: utf8_length.is_some(),
            bom: bom(body),
            http: http.map(|label| Label::new(label, Source::Http, rules)),
            document: declarations.label,
            font: matches!(kind, Kind::Html | Kind::Css | Kind::Xml)
                .then(|| faces::among(body, survey.fonts.iter()))
                .flatten(),
            language,
            tld_mode: tld::mode(tld.as_deref()),
            kind,
            is_mistyped: false,
            tld,
            has_nul: survey.has_nul,
            has_escape: survey.has_escape,
            utf8_length,
            outranked: declarations.outranked,
        };
        (evidence, utf8.unwrap_or_default())
    }

    /// The header's label, then the document's.
    pub(crate) fn labels(&self) -> impl Iterator<Item = &Label> + Clone {
        self.http.iter().chain(&self.document)
    }
}

fn bom(body: &[u8]) -> Option<Charset> {
    Some(match body {
        [0xEF, 0xBB, 0xBF, ..] => Charset::UTF_8,
        [0xFF, 0xFE, 0, 0] | [0xFF, 0xFE, 0, 0, _, _, 0..=0x10, 0, ..] => Charset::UTF_32LE,
        [0, 0, 0xFE, 0xFF, ..] => Charset::UTF_32BE,
        [0xFF, 0xFE, ..] => Charset::UTF_16LE,
        [0xFE, 0xFF, ..] => Charset::UTF_16BE,
        _ => return None,
    })
}

/// The first tag of a list in BCP 47's usual letter case, if it has the form of one.
pub(crate) fn language_tag(list: &[u8]) -> Option<CompactString> {
    let first = str::from_utf8(list).ok()?.split(',').next()?.trim();
    let mut subtags = first.split(['-', '_']);
    let mut tag = CompactString::new(subtags.next()?);
    tag.make_ascii_lowercase();
    if !(2..=3).contains(&tag.len()) || !tag.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let is_subtag = |subtag: &&str| {
        (1..=8).contains(&subtag.len()) && subtag.bytes().all(|b| b.is_ascii_alphanumeric())
    };
    for subtag in subtags.take_while(is_subtag).take(4) {
        let capitals = match subtag.len() {
            2 => 2,
            4 => 1,
            _ => 0,
        };
        tag.push('-');
        tag.extend(subtag.char_indices().map(|(at, letter)| match at < capitals {
            true => letter.to_ascii_uppercase(),
            false => letter.to_ascii_lowercase(),
        }));
    }
    Some(tag)
}
