//! Which encodings can be found without a label.

use super::{structure::RECOGNISED, variants::VARIANTS};
use crate::{Charset, model::LANGUAGES};

/// What it takes for an encoding to be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Support {
    /// It is found from the bytes alone.
    Detected,
    /// A label or a font must name it.
    Declared,
    /// There is no decoder.
    Unsupported,
}

impl Support {
    /// The name in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Charset {
    /// Whether its byte structure gives it away: plain ASCII, the forms of Unicode, and the
    /// seven-bit encodings with shifts.
    pub fn is_evident(self) -> bool {
        self == Self::US_ASCII || RECOGNISED.contains(&self)
    }

    /// What it takes for this encoding to be chosen.
    pub fn support(self) -> Support {
        let mut modelled = LANGUAGES.iter().flat_map(|language| &language.encodings);
        if !self.has_decoder() {
            Support::Unsupported
        } else if self.is_evident()
            || VARIANTS.contains(&self)
            || self == Self::GB18030
            || modelled.any(|known| known.0 == self)
        {
            Support::Detected
        } else {
            Support::Declared
        }
    }
}
