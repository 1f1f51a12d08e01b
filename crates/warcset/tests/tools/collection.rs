//! A merge's tables.
