//! Which browser is replayed, and how hard the detector works.

use crate::{Charset, LocaleTable};
use serde::{Deserialize, Serialize};

/// An order of precedence for the browser's answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Rules {
    /// Today's standards, as Firefox applies them.
    #[default]
    #[serde(rename = "current")]
    Current,
    /// The order as it was commonly stated in 2009.
    #[serde(rename = "2009")]
    Of2009,
}

/// Everything that changes an [`Analysis`](crate::Analysis), other than the resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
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
}
