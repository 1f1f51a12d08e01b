//! What a caller gives: a resource and the settings, and the words that describe them.

pub(crate) mod kind;
pub(crate) mod link_kind;
pub(crate) mod resource;
pub(crate) mod settings;
pub(crate) mod source;
