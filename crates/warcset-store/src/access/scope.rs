//! Which URLs a secret header may go to.

use url::Url;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    /// In lower case and punycode, as a parsed URL has it.
    pub host: String,
    pub has_subdomains: bool,
    /// Without one, as for a cookie, any will do.
    pub port: Option<u16>,
    pub needs_tls: bool,
    pub path: String,
}

impl Scope {
    /// A cookie's. Its `domain` may be as a server or a user wrote it.
    pub fn of_cookie(domain: &str, has_subdomains: bool, path: &str, needs_tls: bool) -> Self {
        let host = domain.trim_start_matches('.').to_ascii_lowercase();
        Self { host, has_subdomains, port: None, needs_tls, path: path.to_owned() }
    }

    pub fn has_host(&self, url: &Url) -> bool {
        let subdomain = url.domain().and_then(|domain| domain.strip_suffix(&self.host));
        url.host_str() == Some(&self.host)
            || self.has_subdomains && subdomain.is_some_and(|front| front.ends_with('.'))
    }

    pub fn contains(&self, url: &Url) -> bool {
        let below = url.path().strip_prefix(self.path.trim_end_matches('/'));
        self.has_host(url)
            && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
            && (url.scheme() == "https" || !self.needs_tls)
            && below.is_some_and(|below| below.is_empty() || below.starts_with('/'))
    }
}
