//! Which browser is replayed, and how hard the detector works.

use crate::{Charset, LocaleTable, Rules};
use serde::{Deserialize, Serialize};

/// Everything that changes an [`Analysis`](crate::Analysis), other than the resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Feeds chardetng the whole body, where it would otherwise stop once it is sure.
    pub exact: bool,
    /// The browser's order of precedence.
    pub rules: Rules,
    /// Turns the browser's detector off.
    pub no_detect: bool,
    /// Turns it off for these TLDs alone, given in lower case.
    pub no_detect_tld: Vec<String>,
    /// The reader's locale: the browser's default without a detector, and a weak prior.
    pub locale: Option<String>,
    /// Where the locale's default is looked up.
    pub locale_table: LocaleTable,
    /// The default that the browser's user chose, which beats the locale's.
    pub default_charset: Option<Charset>,
    // These two are written only when set, so that settings which a release recorded stay equal.
    /// Finds [`Text::text_language`](crate::Text::text_language) for every text, and not only where
    /// the model ran anyway.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub language: bool,
    /// Looks for repairs in every text, and not only where a quick look finds a sign of damage.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub repair: bool,
}
