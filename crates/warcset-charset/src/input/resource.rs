//! What is known of a resource before its bytes are looked at.

use crate::{Charset, LinkKind};

/// A response, or a loose file.
#[derive(Clone, Debug, Default)]
pub struct Resource<'a> {
    /// The payload, with chunking and content codings undone.
    pub body: &'a [u8],
    /// Whether `body` is only the start of the payload, which a limit has cut.
    pub is_cut: bool,
    /// Every Content-Type header, joined with `, `.
    pub content_type: Option<&'a [u8]>,
    /// The Content-Language header.
    pub content_language: Option<&'a [u8]>,
    /// Whether `X-Content-Type-Options: nosniff` was sent.
    pub nosniff: bool,
    /// The host's last label, in punycode. `None` for an IP address.
    pub tld: Option<&'a str>,
    /// The page or sheet that links to this resource.
    pub referrer: Option<Referrer>,
    /// How many of the site's other pages are known to be in each legacy encoding.
    pub site: &'a [(Charset, u32)],
    /// The body as a browser gets it, where that is not `body`: still in the gzip or the chunks
    /// that no header declares. The browser's answer is worked out from it.
    pub as_served: Option<&'a [u8]>,
    /// The encoding that the user says the body is in.
    pub imposed: Option<Imposed>,
}

impl<'a> Resource<'a> {
    /// A resource of which only the bytes are known.
    pub fn new(body: &'a [u8]) -> Self {
        Self { body, ..Self::default() }
    }
}

/// An encoding that takes the place of the decision. The browser's answer does not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Imposed {
    /// The encoding.
    pub charset: Charset,
    /// Whether valid UTF-8 is left alone, and all that [is evident](Charset::is_evident).
    pub spares_unicode: bool,
}

impl Imposed {
    /// See the fields.
    pub fn new(charset: Charset, spares_unicode: bool) -> Self {
        Self { charset, spares_unicode }
    }
}

/// What a linking page or sheet lends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Referrer {
    /// How it links.
    pub kind: LinkKind,
    /// What a browser passes on: the link's `charset` attribute, else its own choice for the page.
    pub lent: Charset,
    /// What the linking page is really in, if that is known and is not plain ASCII.
    pub charset: Option<Charset>,
}

impl Referrer {
    /// See the fields.
    pub fn new(kind: LinkKind, lent: Charset, charset: Option<Charset>) -> Self {
        Self { kind, lent, charset }
    }

    /// What a resource without an encoding of its own takes. A frame does not take UTF-16.
    pub fn passed_on(self) -> Option<Charset> {
        let is_ascii_compatible =
            self.lent.standard().is_some_and(|lent| lent.is_ascii_compatible());
        (self.kind != LinkKind::Frame || is_ascii_compatible).then_some(self.lent)
    }
}
