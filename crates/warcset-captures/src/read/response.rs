//! Decides one record, while its bytes are at hand.

use super::{context::Context, head::Head, role::Role};
use crate::{Settings, address::Address};
use warcset_archive::{Content, Oddity, Record, writer};
use warcset_charset::{Analysis, Finding, Resource, analyze};

/// All that a decision is a function of.
pub(super) struct Response<'a> {
    pub payload: Option<&'a [u8]>,
    pub as_served: Option<&'a [u8]>,
    /// Whether `payload` is only its start.
    pub is_cut: bool,
    pub head: Head<'a>,
    pub url: Option<&'a str>,
    pub address: Option<Address<'a>>,
    pub role: Role,
    /// The curator's rule that is in force.
    pub rule: Option<usize>,
    pub context: &'a Context,
    pub settings: &'a Settings,
}

impl<'a> Response<'a> {
    pub fn of_record(
        record: &'a Record,
        content: &'a Content,
        url: Option<&'a str>,
        context: &'a Context,
        settings: &'a Settings,
    ) -> Self {
        let revisit = context.revisit.as_deref();
        let url = revisit.map_or(url, |revisit| revisit.url.as_deref());
        let head = revisit.and_then(|revisit| revisit.head.clone());
        // A revisit has its original's `charset`, whatever a rule says of its own URL and date.
        let rule = url
            .filter(|_| revisit.is_none())
            .and_then(|url| settings.overrides.rule_for(url, || record.timestamp()));
        Self {
            payload: content.payload.as_deref(),
            as_served: content.as_served.as_deref(),
            is_cut: content.oddities.contains(&Oddity::PayloadOverLimit),
            head: head.unwrap_or_else(|| Head::of(record, content.http.as_ref())),
            url,
            address: url.and_then(Address::parse),
            role: match record.fields().get(writer::FIX) {
                Some(_) => Role::Fix,
                None => Role::of(record.kind(), url, content.payload_length),
            },
            rule,
            context,
            settings,
        }
    }

    pub fn resource(&self) -> Resource<'_> {
        let mut resource = Resource::new(self.payload.unwrap_or_default());
        self.head.describe(&mut resource);
        self.context.describe(&mut resource);
        (resource.as_served, resource.is_cut) = (self.as_served, self.is_cut);
        resource.tld = self.address.as_ref().and_then(Address::tld);
        let curated = self.rule.and_then(|rule| self.settings.overrides.imposed_by(rule));
        resource.imposed = curated.or(resource.imposed);
        resource
    }

    /// Whether a curator has said that it stays as it is.
    pub fn is_kept(&self) -> bool {
        let keeps = |rule| self.settings.overrides.imposed_by(rule).is_none();
        self.rule.map_or(self.context.is_kept, keeps)
    }

    pub fn analyze(&self) -> Option<Analysis> {
        let payload = self.payload?;
        let mut analysis = analyze(&self.resource(), &self.settings.charset);
        let Some(text) = &mut analysis.text else { return Some(analysis) };
        if !self.role.is_served() {
            (text.browser, text.browser_is_right, text.may_inherit) = (None, None, false);
        }
        if !text.repair.is_empty() && self.is_kept() {
            (text.repair, text.repair_confidence) = (Vec::new(), None);
            text.findings.retain(|finding| *finding != Finding::NeedsRepair);
            text.browser_is_right = text.browser.as_ref().map(|shown| {
                self.as_served.is_none()
                    && shown.charset.gives_same_text(text.decision.charset, payload)
            });
        }
        self.context.withhold_guess(text);
        Some(analysis)
    }
}
