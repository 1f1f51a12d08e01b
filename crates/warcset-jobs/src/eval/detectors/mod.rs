//! Those who answer.

pub(super) mod answer;
pub(super) mod built_in;
pub(super) mod command;
pub(super) mod outside;
