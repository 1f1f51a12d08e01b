//! The parts of a capture's URL.

use psl::Type;
use twox_hash::XxHash3_64;
use url::{Host, Position, Url};

/// A URL as a browser reads it.
pub struct Address(pub Url);

impl Address {
    /// `None` if it is no URL.
    pub fn parse(url: &str) -> Option<Self> {
        Url::parse(url).ok().map(Self)
    }

    /// Without a last dot.
    pub fn host(&self) -> Option<&str> {
        self.0.host_str().map(|host| host.trim_end_matches('.')).filter(|host| !host.is_empty())
    }

    fn domain(&self) -> Option<&str> {
        self.host().filter(|_| matches!(self.0.host(), Some(Host::Domain(_))))
    }

    pub(crate) fn tld(&self) -> Option<&str> {
        let domain = self.domain()?;
        let tld = &domain[domain.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1)..];
        (!tld.bytes().all(|byte| byte.is_ascii_digit())).then_some(tld)
    }

    /// As in Common Crawl's index, private suffixes such as blogspot.com do not count.
    pub fn registered_domain(&self) -> Option<&str> {
        let domain = self.domain()?;
        let mut suffix = psl::suffix(domain.as_bytes())?;
        while suffix.typ() == Some(Type::Private) {
            let bytes = &domain.as_bytes()[domain.len() - suffix.as_bytes().len()..];
            suffix = psl::suffix(&bytes[bytes.iter().position(|&byte| byte == b'.')? + 1..])?;
        }
        let name = domain.get(..domain.len().checked_sub(suffix.as_bytes().len() + 1)?)?;
        Some(&domain[name.rfind('.').map_or(0, |dot| dot + 1)..])
    }

    /// Stands for the resource, so the fragment is left out.
    pub fn key(&self) -> u64 {
        XxHash3_64::oneshot(self.0[..Position::AfterQuery].as_bytes())
    }

    pub(crate) fn origin_key(&self) -> u64 {
        XxHash3_64::oneshot(self.0[..Position::AfterPort].as_bytes())
    }

    /// Pages of one site are evidence for each other.
    pub fn site(&self) -> Option<&str> {
        self.registered_domain().or(self.host())
    }
}
