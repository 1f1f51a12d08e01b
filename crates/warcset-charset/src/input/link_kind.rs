//! The ways in which one resource loads another.

/// How one resource uses another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    /// The `<base href>` against which later links are resolved.
    Base,
    /// `<link rel=stylesheet>`, `<?xml-stylesheet?>` or `@import`.
    StyleSheet,
    /// A classic script.
    Script,
    /// A module script.
    Module,
    /// `<frame>` or `<iframe>`.
    Frame,
}
