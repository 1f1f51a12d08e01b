//! The eras whose browsers can be replayed.

use serde::{Deserialize, Serialize};

/// An order of precedence for the browser's answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    /// Today's standards, as Firefox applies them.
    #[default]
    #[serde(rename = "current")]
    Current,
    /// The order as it was commonly stated in 2009.
    #[serde(rename = "2009")]
    Of2009,
}
