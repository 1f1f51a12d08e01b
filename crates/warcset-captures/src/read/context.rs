//! What phase two hands back to phase one: all that other captures say about one.

use super::head::Head;
use crate::{KEPT, LOADED_AS_MODULE, profile::charset_named};
use std::sync::Arc;
use warcset_charset::{Charset, Imposed, LinkKind, Referrer, Resource, Source, Text};
use warcset_tables::RecordRow;

/// All that bears on a capture from outside its record. The default is nothing.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// From the page or sheet that loads it.
    pub lent: Option<Lent>,
    /// How many of the site's pages are sure of each encoding.
    pub site: Vec<(Charset, u32)>,
    /// An encoding that is settled already. A curator's rule for the URL beats it.
    pub imposed: Option<Charset>,
    /// The revisit that it is decided for.
    pub revisit: Option<Box<Revisit>>,
    /// Whether its scope had no room for all links or sites.
    pub is_over_limit: bool,
    /// Whether an earlier run's rule said `keep`. A rule for the URL beats this too.
    pub is_kept: bool,
}

/// What a linking page or sheet lends.
#[derive(Clone, Debug)]
pub struct Lent {
    /// The kind of link, and the encoding.
    pub referrer: Referrer,
    /// The lender's.
    pub url: Arc<str>,
}

/// The later response as which a payload is decided.
#[derive(Clone, Debug)]
pub struct Revisit {
    /// The revisit's own.
    pub url: Option<String>,
    /// `None` leaves the original's in force.
    pub head: Option<Head<'static>>,
}

impl Context {
    /// As much of the context that a row was decided in as the row tells.
    pub fn of_row(row: &RecordRow) -> Self {
        let is_by = |source: Source| row.charset_source.as_deref() == Some(source.name());
        let has_flag = |name: &str| row.flags.iter().any(|flag| flag == name);
        let is_open_to = |kind: &str| row.open_to.iter().flatten().any(|open| open == kind);
        let kind = match row.content_kind.as_deref() {
            _ if has_flag(LOADED_AS_MODULE.0) => LinkKind::Module,
            Some("css") => LinkKind::StyleSheet,
            Some("js") if row.open_to.is_none() || is_open_to("script") => LinkKind::Script,
            // Format versions 1 and 2 lack the flag.
            Some("js") => LinkKind::Module,
            _ => LinkKind::Frame,
        };
        let charset = charset_named(&row.charset);
        let lent = row.referrer_url.as_deref().zip(charset_named(&row.referrer_charset));
        Self {
            lent: lent.map(|(url, lent)| Lent {
                referrer: Referrer::new(kind, lent, charset.filter(|_| is_by(Source::Referrer))),
                url: url.into(),
            }),
            imposed: charset.filter(|_| is_by(Source::Override)),
            is_kept: has_flag(KEPT.0),
            ..Self::default()
        }
    }

    pub(crate) fn is_module(&self) -> bool {
        self.lent.as_ref().is_some_and(|lent| lent.referrer.kind == LinkKind::Module)
    }

    /// What a browser shows is unknown if that turns on a link that may have found no room.
    pub fn withhold_guess(&self, text: &mut Text) {
        let may_lack_link = self.is_over_limit && self.lent.is_none() && text.may_inherit;
        if may_lack_link && text.decision.charset != Charset::US_ASCII {
            text.browser_is_right = None;
        }
    }

    /// Whether the capture could be decided otherwise than alone.
    pub fn has_evidence(&self) -> bool {
        self.lent.is_some() || !self.site.is_empty()
    }

    pub(crate) fn describe<'a>(&'a self, resource: &mut Resource<'a>) {
        resource.referrer = self.lent.as_ref().map(|lent| lent.referrer);
        resource.site = &self.site;
        resource.imposed = self.imposed.map(|charset| Imposed::new(charset, false));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use warcset_charset::analyze;

    #[test]
    fn past_the_limit_only_what_no_link_could_decide_is_judged() {
        let judged = |body: &[u8], content_type: &str| {
            let mut resource = Resource::new(body);
            resource.content_type = Some(content_type.as_bytes());
            let mut text = analyze(&resource, &Default::default()).text.unwrap();
            Context { is_over_limit: true, ..Context::default() }.withhold_guess(&mut text);
            text.browser_is_right
        };
        let script = "a = 'Добро пожаловать'".as_bytes();
        assert_eq!(judged(script, "text/javascript"), None);
        assert_eq!(judged(script, "text/javascript; charset=utf-8"), Some(true));
        assert_eq!(judged(b"a = 1", "text/javascript"), Some(true));
    }
}
