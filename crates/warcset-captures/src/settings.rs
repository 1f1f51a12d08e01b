//! The settings that affect rows.

use crate::Overrides;
use serde::{Deserialize, Serialize};

/// Recorded in `inputs.settings`. A key that an older version did not write has its default, so a
/// new setting does not make finished inputs stale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// How encodings are decided.
    #[serde(flatten)]
    pub charset: warcset_charset::Settings,
    /// Whether a wrong digest is flagged.
    pub verify_digests: bool,
    /// How many bytes of a payload are judged.
    pub payload_limit: usize,
    /// The curator's rules.
    #[serde(skip_serializing_if = "Overrides::is_empty")]
    pub overrides: Overrides,
    /// What a scan writes to `text`, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<TextForm>,
}

/// What the `text` table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TextForm {
    /// What `cat` prints.
    Full,
    /// What a reader sees of that.
    Visible,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            charset: Default::default(),
            verify_digests: false,
            payload_limit: warcset_archive::limits::PAYLOAD,
            overrides: Overrides::default(),
            text: None,
        }
    }
}
