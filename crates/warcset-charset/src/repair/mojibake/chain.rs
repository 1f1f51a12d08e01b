//! The steps that undo one misreading.

use super::code_pages::{CODE_PAGES, CodePage, ISO_8859_1, WINDOWS_1252};
use crate::{
    Charset,
    model::{Cost, NAT},
};

/// The gain that a line must show, by the kind of chain. They were set on the sound text and the
/// made damage of scripts/repair, harm first.
const UTF8_PRIOR: Cost = 8 * NAT;
const LEGACY_PRIOR: Cost = 17 * NAT;
const CONTROLS_PRIOR: Cost = NAT;

/// Encode by the code page that was wrongly used, and decode by the right one.
#[derive(Clone, Copy, PartialEq, Eq)]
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

    /// The gain that it must show when nothing else speaks for it.
    pub fn prior(self) -> Cost {
        match self {
            Self::CONTROLS => CONTROLS_PRIOR,
            _ if self.is_legacy() => LEGACY_PRIOR + self.page().prior,
            _ => UTF8_PRIOR + self.page().prior,
        }
    }

    /// The names of its two steps.
    pub fn steps(self) -> [&'static str; 2] {
        use std::sync::{LazyLock, OnceLock};
        static DECODE: OnceLock<Vec<(Charset, String)>> = OnceLock::new();
        static ENCODE: LazyLock<Vec<String>> = LazyLock::new(|| {
            CODE_PAGES.iter().map(|page| format!("encode:{}", page.name)).collect()
        });
        let decode = DECODE.get_or_init(|| {
            Charset::all().map(|right| (right, format!("decode:{right}"))).collect()
        });
        let decode =
            decode.iter().find(|pair| pair.0 == self.right).map_or("decode", |pair| &pair.1);
        [&ENCODE[self.wrong], decode]
    }
}
