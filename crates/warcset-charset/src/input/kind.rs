//! Kinds of content, and the MIME types of each.

/// A kind of content. Each kind of text has its own order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
pub enum Kind {
    Html,
    Xml,
    Css,
    Js,
    Json,
    Text,
    Binary,
}

impl Kind {
    /// The name in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn of(essence: &str) -> Self {
        let (kind, subtype) = essence.split_once('/').unwrap_or_default();
        let subtype = subtype.strip_prefix("x-").unwrap_or(subtype);
        match (kind, subtype) {
            ("text", "html") => Self::Html,
            ("text", "css") => Self::Css,
            ("text" | "application", "xml") => Self::Xml,
            ("text" | "application", "json") => Self::Json,
            ("text" | "application", "javascript" | "ecmascript" | "jscript" | "livescript") => {
                Self::Js
            }
            ("text", _) if subtype.starts_with("javascript1.") => Self::Js,
            _ if subtype.ends_with("+xml") => Self::Xml,
            _ if subtype.ends_with("+json") => Self::Json,
            ("text", _) => Self::Text,
            _ => Self::Binary,
        }
    }
}
