//! The reader, on what real archives hold.

mod arc;
mod bodies;
mod containers;
mod damage;
mod headers;
mod properties;
mod support;
