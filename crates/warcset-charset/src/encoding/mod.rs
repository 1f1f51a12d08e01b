//! Encodings: their names, their labels and their decoders.

mod charset;
mod double_byte;
pub(crate) mod faces;
pub(crate) mod font_scope;
pub(crate) mod iso2022;
pub(crate) mod labels;
pub(crate) mod locale;
mod methods;
mod output;
mod registry;
pub(crate) mod rules;
mod single_byte;
pub(crate) mod standard;
mod table;
pub(crate) mod unicode;

pub use charset::Charset;
pub(crate) use font_scope::spans as font_spans;
pub use methods::Decoded;
pub(crate) use output::Output;
