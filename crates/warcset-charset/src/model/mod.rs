//! How much a text looks like language: character trigrams over decoded Unicode.

mod file;
mod fit;
mod identifier;
mod language;
mod ngrams;
mod profiles;
mod script;
mod token;
mod weights;

pub(crate) use crate::data::{Cost, NAT, UNLIMITED, cost};
pub(crate) use fit::{Fit, is_common, words};
pub(crate) use identifier::Identifier;
pub(crate) use language::{Known, LANGUAGES, Language, share_an_alphabet};
pub(crate) use ngrams::{ASCII_LANES, ascii_costs};
pub(crate) use token::Word;
