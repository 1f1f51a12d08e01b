//! The second stage: from decoded text to the text that its author meant.

mod fonts;
