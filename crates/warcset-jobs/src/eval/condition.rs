//! The conditions under which captures are tried.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

/// What is done to a capture before the detectors see it.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Condition {
    /// Nothing.
    AsFound,
    /// Its BOM, its declarations and its header's charset are removed.
    Bare,
    /// Bare, with a false charset in its header.
    Mislabelled,
    /// Bare, with one stray byte.
    Damaged,
}

impl Condition {
    /// Every name.
    pub const NAMES: &[&str] = Self::VARIANTS;

    pub(super) fn is_seeded(self) -> bool {
        matches!(self, Self::Mislabelled | Self::Damaged)
    }
}
