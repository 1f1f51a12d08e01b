//! What an `inputs` file's footer says of its stem's other files. With it, a scan knows that they
//! are whole without reading them.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use warcset_tables::Footer;

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Manifest {
    /// The files' sizes, by table.
    pub sizes: BTreeMap<String, u64>,
    /// What a merge derived the rows from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

impl Manifest {
    pub const KEY: &str = "manifest";

    /// Files of schema version 1 have none.
    pub fn of(inputs: &Footer) -> Option<Self> {
        serde_json::from_str(inputs.get(Self::KEY)?).ok()
    }
}
