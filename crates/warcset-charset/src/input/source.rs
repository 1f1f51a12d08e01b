//! The kinds of evidence that can decide an encoding.

/// What decided an encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Source {
    /// A byte order mark.
    Bom,
    /// The charset parameter of Content-Type.
    Http,
    /// A meta element.
    Meta,
    /// The XML declaration.
    XmlDeclaration,
    /// A style sheet's `@charset` rule.
    CssCharset,
    /// The page or sheet that links to the resource.
    Referrer,
    /// chardetng.
    Detector,
    /// The TLD's default, because the detector saw only ASCII.
    Tld,
    /// The locale's default.
    Locale,
    /// The default of the format, the browser or its user.
    Default,
    /// The text is plain ASCII.
    Ascii,
    /// The bytes are valid UTF-8.
    Utf8,
    /// The language model, or the encoding's own byte structure.
    Model,
    /// A font that the page names.
    Font,
    /// The site's other pages.
    Site,
    /// The user, through [`Resource::imposed`](crate::Resource::imposed).
    Override,
}

impl Source {
    /// The name in snake case.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
