//! The text that a reader sees.
