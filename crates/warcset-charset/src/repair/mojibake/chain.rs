//! The steps that undo one misreading.

use super::{
    characters::{Character, LanguageSet, NAMED, languages},
    code_pages::{CODE_PAGES, CodePage, ISO_8859_1, WINDOWS_1252},
    weights::Weight,
};
use crate::{Charset, model::Cost, repair::edit::Step};

/// Encode by the code page that was wrongly used, and decode by the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Chain {
    pub wrong: usize,
    pub right: Charset,
}

impl Chain {
    /// The commonest by far.
    pub const WESTERN_UTF8: Self = Self { wrong: WINDOWS_1252, right: Charset::UTF_8 };
    /// Gives C1 controls the characters that windows-1252 has for their bytes.
    pub const CONTROLS: Self = Self { wrong: ISO_8859_1, right: Charset::WINDOWS_1252 };

    pub fn page(self) -> &'static CodePage {
        &CODE_PAGES[self.wrong]
    }

    pub fn is_legacy(self) -> bool {
        self.right != Charset::UTF_8 && self != Self::CONTROLS
    }

    /// The other character that it makes of one, if both its encodings are single-byte.
    pub fn undo(self, character: char) -> Option<char> {
        let byte = self.page().code(character, Character::of(character).roles);
        let result = *self.right.single_bytes()?.get(usize::from(byte))?;
        (byte != 0 && result != character).then_some(result)
    }

    /// The odds against a document in one of `home` having gone through it.
    pub fn prior(self, home: LanguageSet) -> Cost {
        let encodings = languages(home & *NAMED).flat_map(|(_, language)| &language.encodings);
        let own = encodings.filter(|pair| pair.0 == self.page().charset);
        let page =
            own.map(|pair| pair.1 + Weight::OwnCodePage.cost()).fold(self.page().prior, Cost::min);
        match self {
            Self::CONTROLS => Weight::ControlsChain.cost(),
            _ if self.is_legacy() => Weight::LegacyChain.cost() + page,
            // UTF-8 goes wrong in old software's one default far more than in any other.
            _ => Weight::Utf8Chain.cost() + 2 * page,
        }
    }

    /// The names of its two steps.
    pub fn steps(self) -> [Step; 2] {
        [format!("encode:{}", self.page().name).into(), format!("decode:{}", self.right).into()]
    }
}
