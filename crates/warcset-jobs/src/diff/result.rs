//! What a comparison finds.

use serde::Serialize;
use serde_json::Value;

/// How output B differs from output A.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Diff {
    /// The rows whose key both have.
    pub compared: u64,
    /// Those with another `charset`.
    pub charset_changed: u64,
    /// Those with another `text_hash`.
    pub text_changed: u64,
    /// Those with another `browser_charset`.
    pub browser_charset_changed: u64,
    /// Those with another `url`, which means that the input itself is another.
    pub url_changed: u64,
    /// The rows that only A has.
    pub only_in_a: u64,
    /// The rows that only B has.
    pub only_in_b: u64,
    /// The first few inputs that only A has.
    pub inputs_only_in_a: Vec<String>,
    /// The first few inputs that only B has.
    pub inputs_only_in_b: Vec<String>,
    /// The changes of `charset` or of the text, commonest first.
    pub transitions: Vec<Transition>,
    /// The changes of `browser_charset`, commonest first.
    pub browser_transitions: Vec<Transition>,
    /// The settings, versions and statuses that differ, for inputs that both have.
    pub settings: Vec<Setting>,
}

/// The captures that went from one encoding to another.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Transition {
    /// The encoding in A.
    pub from: Option<String>,
    /// The encoding in B.
    pub to: Option<String>,
    /// How many captures did.
    pub captures: u64,
    /// Those of them whose `text_hash` changed.
    pub text_changed: u64,
    /// The first few.
    pub examples: Vec<Example>,
}

/// A capture, named as `explain` needs it.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Example {
    pub warc_filename: String,
    pub warc_record_index: i64,
    pub url: Option<String>,
}

/// A setting that differs.
#[derive(Clone, Debug, Serialize)]
pub struct Setting {
    /// A key of `inputs.settings`, or `tool_version`, `schema_version` or `status`.
    pub name: String,
    /// Its value in A.
    pub a: Value,
    /// Its value in B.
    pub b: Value,
    /// For how many inputs it differs so.
    pub inputs: u64,
}

impl Diff {
    /// Whether any row differs. Settings alone do not count.
    pub fn has_changes(&self) -> bool {
        let changed = self.charset_changed + self.text_changed + self.browser_charset_changed;
        changed + self.url_changed + self.only_in_a + self.only_in_b > 0
    }
}
