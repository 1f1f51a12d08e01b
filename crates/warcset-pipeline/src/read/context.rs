//! What phase two hands back to phase one: all that other captures say about one.

use super::head::Head;
use std::sync::Arc;
use warcset_charset::{Charset, Imposed, Referrer, Resource};

#[derive(Clone, Debug, Default)]
pub(crate) struct Context {
    pub lent: Option<Lent>,
    /// How many of the site's pages are sure of each encoding.
    pub site: Vec<(Charset, u32)>,
    /// An encoding that is settled already. A curator's rule for the URL beats it.
    pub imposed: Option<Charset>,
    pub revisit: Option<Box<Revisit>>,
    pub is_over_limit: bool,
}

/// What a linking page or sheet lends.
#[derive(Clone, Debug)]
pub(crate) struct Lent {
    pub referrer: Referrer,
    pub url: Arc<str>,
}

/// The later response as which a payload is decided.
#[derive(Clone, Debug)]
pub(crate) struct Revisit {
    pub url: Option<String>,
    /// `None` leaves the original's in force.
    pub head: Option<Head<'static>>,
}

impl Context {
    /// Whether the capture could be decided otherwise than alone.
    pub fn has_evidence(&self) -> bool {
        self.lent.is_some() || !self.site.is_empty()
    }

    pub fn describe<'a>(&'a self, resource: &mut Resource<'a>) {
        resource.referrer = self.lent.as_ref().map(|lent| lent.referrer);
        resource.site = &self.site;
        resource.imposed = self.imposed.map(|charset| Imposed::new(charset, false));
    }
}
