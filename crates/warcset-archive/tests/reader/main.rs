//! The reader, on what real archives hold.

mod arc;
mod bodies;
mod containers;
mod costs;
mod damage;
mod events;
mod headers;
mod properties;
mod support;
mod undeclared;
mod wacz;
