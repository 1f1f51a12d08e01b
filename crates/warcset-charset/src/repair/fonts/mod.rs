//! Font encodings: glyph codes to Unicode in logical order.
