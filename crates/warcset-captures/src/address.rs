//! The parts of a capture's URL.

use psl::Type;
use std::{borrow::Cow, ops::Range};
use twox_hash::XxHash3_64;
use url::{Host, Position, Url};

/// A URL as a browser reads it.
#[derive(Debug, PartialEq)]
pub struct Address<'a> {
    /// As the URL Standard writes it, less its fragment.
    text: Cow<'a, str>,
    /// Without its last dots.
    host: Range<usize>,
    is_domain: bool,
    origin_length: usize,
}

impl From<Url> for Address<'_> {
    fn from(url: Url) -> Self {
        let [start, origin_length, length] =
            [Position::BeforeHost, Position::AfterPort, Position::AfterQuery]
                .map(|position| url[..position].len());
        let end =
            start + url[Position::BeforeHost..Position::AfterHost].trim_end_matches('.').len();
        let (is_domain, mut text) =
            (matches!(url.host(), Some(Host::Domain(_))), String::from(url));
        text.truncate(length);
        Self { text: text.into(), host: start..end, is_domain, origin_length }
    }
}

impl<'a> Address<'a> {
    /// `None` if it is no URL.
    pub fn parse(url: &'a str) -> Option<Self> {
        Self::if_normal(url).or_else(|| Url::parse(url).ok().map(Self::from))
    }

    /// Crawlers write most URLs as the standard would, and those need no copy.
    fn if_normal(url: &'a str) -> Option<Self> {
        let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"))?;
        let is_in_name = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.');
        let (host, path) = rest.split_at(rest.bytes().position(|byte| !is_in_name(byte))?);
        // Punycode must be checked, and a number at the end makes an IP address.
        let is_name = last_label(host).starts_with(|c: char| c.is_ascii_lowercase())
            && !has_pair(host, |a, b| (a == b'-') & (b == b'-'));
        let is_kept = |byte| matches!(byte, b'!' | b'$'..=b'&' | b'('..=b';' | b'=' | b'?'..=b'Z' | b'_' | b'a'..=b'z' | b'~');
        // A segment that starts so may be one or two dots.
        let is_path = path.starts_with('/')
            && path.bytes().fold(true, |all, byte| all & is_kept(byte))
            && !has_pair(path, |a, b| (a == b'/') & ((b == b'.') | (b == b'%')));
        let host = url.len() - rest.len()..url.len() - path.len();
        let origin_length = host.end;
        (is_name && is_path).then(|| Self {
            text: url.into(),
            host,
            is_domain: true,
            origin_length,
        })
    }

    /// Without a last dot.
    pub fn host(&self) -> Option<&str> {
        Some(&self.text[self.host.clone()]).filter(|host| !host.is_empty())
    }

    fn domain(&self) -> Option<&str> {
        self.host().filter(|_| self.is_domain)
    }

    pub(crate) fn tld(&self) -> Option<&str> {
        let tld = last_label(self.domain()?);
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
        Some(&domain[name.len() - last_label(name).len()..])
    }

    /// Stands for the resource, so the fragment is left out.
    pub fn key(&self) -> u64 {
        XxHash3_64::oneshot(self.text.as_bytes())
    }

    pub(crate) fn origin_key(&self) -> u64 {
        XxHash3_64::oneshot(self.text[..self.origin_length].as_bytes())
    }

    /// Pages of one site are evidence for each other.
    pub fn site(&self) -> Option<&str> {
        self.registered_domain().or(self.host())
    }
}

fn last_label(name: &str) -> &str {
    &name[name.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1)..]
}

/// Without an early exit, the compiler uses vectors.
fn has_pair(text: &str, test: impl Fn(u8, u8) -> bool) -> bool {
    let bytes = text.as_bytes();
    bytes
        .iter()
        .zip(bytes.get(1..).unwrap_or_default())
        .fold(false, |any, (&a, &b)| any | test(a, b))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    #[test]
    fn a_usual_url_is_not_copied() {
        let address = Address::parse("https://www.a-1.co.uk/b%C3%A9/c.html?d=1&e=/f").unwrap();
        assert!(matches!(address.text, Cow::Borrowed(_)));
        assert_eq!((address.tld(), address.site()), (Some("uk"), Some("a-1.co.uk")));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4096, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_url_is_read_as_the_url_crate_reads_it(
            url in "https?://(a|z1|0x1|7|-|xn--a|\\.){1,4}(A|:80|@a|){1}(/|/\\.|/%2[eE]|[a-z?]|[ -~]|é){0,5}",
        ) {
            prop_assert_eq!(Address::parse(&url), Url::parse(&url).ok().map(Address::from));
        }
    }
}
