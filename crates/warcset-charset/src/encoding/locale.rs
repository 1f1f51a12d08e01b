//! Browsers' default encodings by locale.

use crate::{Charset, data};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;
use strum::{IntoStaticStr, VariantArray};

/// A locale, then a cell for each table.
static ROWS: LazyLock<Vec<[&str; 8]>> =
    LazyLock::new(|| data::rows(include_str!("../../data/locales.tsv")).collect());

/// A published table of default encodings.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum LocaleTable {
    /// The HTML5 draft of 2009.
    #[serde(rename = "html5-2009")]
    #[strum(serialize = "html5-2009")]
    Html5Of2009,
    /// The HTML5 draft of 2013.
    #[serde(rename = "html5-2013")]
    #[strum(serialize = "html5-2013")]
    Html5Of2013,
    /// The HTML Standard.
    #[default]
    Whatwg,
    /// Windows Vista's code pages.
    Vista,
    /// Chrome's defaults.
    Chrome,
    /// Firefox's defaults.
    Firefox,
    /// Corrections to the HTML Standard's table, for old pages.
    Archive,
}

impl LocaleTable {
    /// Every table.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name that settings use.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The locales that any table lists. `*` stands for all others.
    pub fn locales() -> impl Iterator<Item = &'static str> {
        ROWS.iter().map(|row| row[0])
    }

    /// This table's cell for exactly this locale, as its source spells it.
    pub fn cell(self, locale: &str) -> Option<&'static str> {
        let row = ROWS.iter().find(|row| row[0].eq_ignore_ascii_case(locale))?;
        Some(row[1 + self as usize]).filter(|cell| !cell.is_empty())
    }

    /// The default for a tag. Subtags are dropped from the right until the table has a value;
    /// then comes its `*` row, or else the `whatwg` table.
    pub fn default_charset(self, locale: &str) -> Charset {
        let tag = locale.trim().replace('_', "-");
        let shorter = std::iter::successors(Some(&*tag), |tag| Some(tag.rsplit_once('-')?.0));
        match shorter.chain(["*"]).find_map(|tag| self.cell(tag)).and_then(Charset::for_label) {
            Some(charset) => charset,
            None if self == Self::Whatwg => Charset::WINDOWS_1252,
            None => Self::Whatwg.default_charset(locale),
        }
    }
}
