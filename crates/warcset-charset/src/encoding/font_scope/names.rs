//! The words that selectors are made of. Each is compared in constant time, however long it is.

use cssparser::{CowRcStr, ParseError, ToCss};
use html5ever::LocalName;
use precomputed_hash::PrecomputedHash;
use selectors::{
    SelectorImpl,
    attr::CaseSensitivity,
    parser::{self, SelectorParseErrorKind},
};
use std::{borrow::Cow, fmt};
use twox_hash::XxHash3_64;

/// A character for each byte: in any encoding, a class then reads the same in a sheet and in a tag.
pub(super) fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::mem::decode_latin1(bytes)
}

/// html5ever keeps unknown names of over seven bytes in one table for the whole process, which slows
/// as it fills. Such a name is replaced by seven digits of its hash.
pub(super) fn element_name(name: &str) -> LocalName {
    match name.len() {
        ..=7 => name.into(),
        _ => LocalName::try_static(name).unwrap_or_else(|| {
            format!("{:07x}", XxHash3_64::oneshot(name.as_bytes()) >> 36).into()
        }),
    }
}

/// A class or an id, by its hashes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Identifier {
    exact: u64,
    pub lower_case: u64,
}

impl From<&str> for Identifier {
    fn from(text: &str) -> Self {
        let hash = |text: &str| XxHash3_64::oneshot(text.as_bytes());
        Self { exact: hash(text), lower_case: hash(&text.to_ascii_lowercase()) }
    }
}

impl Identifier {
    pub fn is(self, other: Self, case: CaseSensitivity) -> bool {
        match case {
            CaseSensitivity::CaseSensitive => self.exact == other.exact,
            CaseSensitivity::AsciiCaseInsensitive => self.lower_case == other.lower_case,
        }
    }
}

impl PrecomputedHash for Identifier {
    fn precomputed_hash(&self) -> u32 {
        self.lower_case as u32
    }
}

/// The name of an element or an attribute, or an attribute's value.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Word {
    text: Box<str>,
    pub as_element: LocalName,
}

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        Self { text: text.into(), as_element: element_name(text) }
    }
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl PrecomputedHash for Word {
    fn precomputed_hash(&self) -> u32 {
        self.as_element.precomputed_hash()
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Pseudo {
    Link,
    /// In lower case.
    Language(Box<str>),
    /// A passing state such as `:hover`, or a pseudo-element. Neither gives a text its font.
    Other,
}

impl parser::PseudoElement for Pseudo {}

impl parser::NonTSPseudoClass for Pseudo {
    fn is_active_or_hover(&self) -> bool {
        false
    }

    fn is_user_action_state(&self) -> bool {
        false
    }
}

/// The engine asks for this, but no selector is ever written out.
macro_rules! unwritten {
    ($($name:ty),*) => {$(
        impl ToCss for $name {
            fn to_css<W: fmt::Write>(&self, to: &mut W) -> fmt::Result {
                to.write_str(stringify!($name))
            }
        }
    )*};
}
unwritten!(Identifier, Word, Pseudo);

#[derive(Clone, Debug)]
pub(super) struct Html;

impl SelectorImpl for Html {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Word;
    type Identifier = Identifier;
    type LocalName = Word;
    type BorrowedLocalName = Word;
    type NamespaceUrl = Identifier;
    type BorrowedNamespaceUrl = Identifier;
    type NamespacePrefix = Identifier;
    type NonTSPseudoClass = Pseudo;
    type PseudoElement = Pseudo;
}

type Parsed = Result<Pseudo, ParseError<SelectorParseErrorKind>>;

impl<'i> parser::Parser<'i> for Html {
    type Impl = Self;
    type Error = SelectorParseErrorKind;

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_non_ts_pseudo_class(&self, name: CowRcStr<'i>) -> Parsed {
        let is_link = ["link", "any-link"].iter().any(|link| name.eq_ignore_ascii_case(link));
        Ok(if is_link { Pseudo::Link } else { Pseudo::Other })
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: CowRcStr<'i>,
        arguments: &mut cssparser::Parser<'i>,
        _: bool,
    ) -> Parsed {
        let argument = arguments.expect_ident_or_string()?.to_ascii_lowercase();
        let is_language = name.eq_ignore_ascii_case("lang");
        Ok(if is_language { Pseudo::Language(argument.into()) } else { Pseudo::Other })
    }

    fn parse_pseudo_element(&self, _: CowRcStr<'i>) -> Parsed {
        Ok(Pseudo::Other)
    }
}
