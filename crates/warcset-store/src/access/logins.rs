//! Secret headers, each with the URLs that it is for.

use crate::access::scope::Scope;
use http::{
    HeaderMap, HeaderName, HeaderValue,
    header::{self, COOKIE},
};
use std::{fmt, sync::Arc};
use url::Url;

/// A read depends on these being ours.
const RESERVED: [HeaderName; 5] = [
    header::ACCEPT_ENCODING,
    header::CONTENT_LENGTH,
    header::HOST,
    header::RANGE,
    header::TRANSFER_ENCODING,
];
/// RFC 6265, section 6.1, asks a client to hold 50 for a domain.
const MOST_COOKIES: usize = 50;

#[derive(Clone)]
enum Secret {
    Header(HeaderName, HeaderValue),
    Cookie {
        name: String,
        value: String,
    },
    /// A URL that holds a user and a password.
    Basic(Url),
}

/// Headers, cookies and passwords, each sent only to the hosts that it is listed for.
#[derive(Clone, Default)]
pub struct Logins(Arc<Vec<(Scope, Secret)>>);

impl fmt::Debug for Logins {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(scope, _)| scope)).finish()
    }
}

impl Logins {
    /// Reads `[URL]` lines, each followed by its `Name: value` lines, and the lines of a
    /// `cookies.txt`. An error names the line and never quotes it.
    ///
    /// ```
    /// let text = "[https://*.example.org]\nCookie: session=abc";
    /// assert!(warcset_store::Logins::parse(text).is_ok());
    /// ```
    pub fn parse(text: &str) -> Result<Self, String> {
        let (mut logins, mut section) = (Self::default(), None);
        for (index, line) in text.lines().enumerate() {
            let added = logins.add_line(line, &mut section);
            added.map_err(|cause| format!("line {}: {cause}", index + 1))?;
        }
        if logins.is_empty() {
            Err("it has no header, cookie or password".into())
        } else {
            Ok(logins)
        }
    }

    fn add_line(&mut self, line: &str, section: &mut Option<Scope>) -> Result<(), &'static str> {
        let cells = Vec::from_iter(line.strip_prefix("#HttpOnly_").unwrap_or(line).split('\t'));
        let line = line.trim();
        if let [domain, subdomains, path, secure, _expiry, name, value] = cells[..]
            && !domain.starts_with('#')
            && let (Some(subdomains), Some(secure)) = (boolean(subdomains), boolean(secure))
        {
            self.add_cookie(Scope::of_cookie(domain, subdomains, path, secure), name, value);
        } else if line.is_empty() || line.starts_with('#') {
        } else if let Some(url) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            let (scope, url) = parse_section(url.trim()).ok_or("expected [https://HOST]")?;
            if !url.username().is_empty() {
                self.add(scope.clone(), Secret::Basic(url));
            }
            *section = Some(scope);
        } else {
            let scope = section.clone().ok_or("name the host first, as in [https://HOST]")?;
            let (name, mut value) = parse_header(line).ok_or("expected Name: value")?;
            if RESERVED.contains(&name) {
                return Err("this header cannot be set");
            } else if name == COOKIE {
                let cookies = String::from_utf8_lossy(value.as_bytes());
                for cookie in cookies.split(';').filter(|cookie| !cookie.trim().is_empty()) {
                    let (name, value) =
                        cookie.split_once('=').ok_or("expected Cookie: name=value")?;
                    self.add_cookie(scope.clone(), name, value);
                }
            } else {
                value.set_sensitive(true);
                self.add(scope, Secret::Header(name, value));
            }
        }
        Ok(())
    }

    fn add(&mut self, scope: Scope, secret: Secret) {
        Arc::make_mut(&mut self.0).push((scope, secret));
    }

    fn add_cookie(&mut self, scope: Scope, name: &str, value: &str) {
        self.add(scope, Secret::Cookie { name: name.trim().into(), value: value.trim().into() });
    }

    /// Keeps the cookies that a redirect from `url` sets, for the rest of its chain.
    pub(crate) fn keep_cookies(&mut self, url: &Url, headers: &HeaderMap) {
        for line in headers.get_all(header::SET_COOKIE).iter().take(MOST_COOKIES) {
            let mut parts = line.to_str().unwrap_or_default().split(';');
            let Some((name, value)) = parts.next().and_then(|pair| pair.split_once('=')) else {
                continue;
            };
            let attribute = |wanted: &str| {
                let mut pairs =
                    parts.clone().map(|part| part.split_once('=').unwrap_or((part, "")));
                pairs
                    .rfind(|pair| pair.0.trim().eq_ignore_ascii_case(wanted))
                    .map(|pair| pair.1.trim())
            };
            let domain =
                attribute("Domain").filter(|domain| domain.trim_matches('.').contains('.'));
            let scope = Scope::of_cookie(
                domain.or(url.host_str()).unwrap_or_default(),
                domain.is_some(),
                attribute("Path").unwrap_or_default(),
                attribute("Secure").is_some(),
            );
            if scope.has_host(url) {
                self.add_cookie(scope, name, value);
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn covers(&self, url: &Url) -> bool {
        self.0.iter().any(|(scope, _)| scope.contains(url))
    }

    /// The URL to ask for, and the headers to send. Of two with one name the later counts, and a
    /// URL's own user outranks a listed one.
    pub(crate) fn apply(&self, url: &Url) -> (Url, HeaderMap) {
        let (mut signed_in, mut headers) = (url.clone(), HeaderMap::new());
        let mut cookies: Vec<(&str, &str)> = Vec::new();
        for (_, secret) in self.0.iter().filter(|(scope, _)| scope.contains(url)) {
            match secret {
                Secret::Header(name, value) => drop(headers.insert(name, value.clone())),
                Secret::Basic(user) if url.username().is_empty() => copy_user(user, &mut signed_in),
                Secret::Basic(_) => {}
                Secret::Cookie { name, value } => {
                    cookies.retain(|(earlier, _)| earlier != name);
                    cookies.push((name, value));
                }
            }
        }
        let cookies = Vec::from_iter(cookies.iter().map(|(name, value)| format!("{name}={value}")));
        if let Ok(mut value) = HeaderValue::try_from(cookies.join("; "))
            && !cookies.is_empty()
        {
            value.set_sensitive(true);
            headers.insert(COOKIE, value);
        }
        (signed_in, headers)
    }
}

/// reqwest sends a URL's user and password as Basic authentication.
pub(crate) fn copy_user(from: &Url, to: &mut Url) {
    // These fail only for a URL without a host.
    let _ = to.set_username(from.username());
    let _ = to.set_password(from.password());
}

fn boolean(cell: &str) -> Option<bool> {
    cell.to_ascii_lowercase().parse().ok()
}

fn parse_header(line: &str) -> Option<(HeaderName, HeaderValue)> {
    let (name, value) = line.split_once(':')?;
    Some((name.trim().parse().ok()?, value.trim().parse().ok()?))
}

fn parse_section(text: &str) -> Option<(Scope, Url)> {
    let url = match text.contains("://") {
        true => Url::parse(text),
        false => Url::parse(&format!("https://{text}")),
    };
    let url = url.ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let host = url.host_str()?;
    let scope = Scope {
        host: host.strip_prefix("*.").unwrap_or(host).to_owned(),
        has_subdomains: host.starts_with("*."),
        port: url.port_or_known_default(),
        needs_tls: url.scheme() == "https",
        path: url.path().to_owned(),
    };
    (!scope.host.is_empty() && !scope.host.contains('*')).then_some((scope, url))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cookie(logins: &Logins, url: &str) -> Option<String> {
        let (_, headers) = logins.apply(&url.parse().unwrap());
        Some(headers.get(COOKIE)?.to_str().unwrap().to_owned())
    }

    #[test]
    fn a_secret_goes_only_where_it_is_listed() {
        let text = "# Two sites\r\n[*.A.example]\r\n cookie : a=1; b=2;\r\n\r\n\
            [http://b.example:81/x]\r\nCookie: c=3\r\n\
            #HttpOnly_.c.example\tTRUE\t/\tTRUE\t0\td\t4\r\nd.example\tFALSE\t/\tFALSE\t0\te\t\r\n";
        let logins = Logins::parse(text).unwrap();
        for (url, sent) in [
            ("https://a.example/f", Some("a=1; b=2")),
            ("https://node.us.a.example/f", Some("a=1; b=2")),
            ("http://a.example/f", None),
            ("http://a.example:443/f", None),
            ("https://a.example:8443/f", None),
            ("https://nota.example/f", None),
            ("https://a.example.net/f", None),
            ("http://b.example:81/x/f", Some("c=3")),
            ("http://b.example:81/xy", None),
            ("http://www.b.example:81/x/f", None),
            ("https://www.c.example/f", Some("d=4")),
            ("http://c.example/f", None),
            ("http://d.example/f", Some("e=")),
            ("http://www.d.example/f", None),
        ] {
            assert_eq!(cookie(&logins, url).as_deref(), sent, "{url}");
        }
    }

    #[test]
    fn a_redirect_sets_cookies_for_its_own_site_alone() {
        let mut logins = Logins::parse("[*.a.example]\nCookie: s=old").unwrap();
        let lines =
            ["s=new; Domain=.a.example", "h=1", "x=1; Domain=b.example", "t=1; Domain=example"];
        let headers = lines.map(|line| (header::SET_COOKIE, line.parse().unwrap()));
        logins.keep_cookies(&"https://a.example/".parse().unwrap(), &HeaderMap::from_iter(headers));
        assert_eq!(cookie(&logins, "https://node.a.example/").as_deref(), Some("s=new"));
        assert_eq!(cookie(&logins, "https://b.example/"), None);
    }

    #[test]
    fn errors_name_the_line_and_hold_no_secret() {
        for (text, start) in [
            ("Cookie: a=SECRET", "line 1: name the host"),
            ("[h]\n\nSECRET", "line 3: expected Name"),
            ("[ftp://u:SECRET@h]", "line 1: expected [https"),
            ("[*]\nA: SECRET", "line 1: expected [https"),
            ("[h]\nRange: SECRET", "line 2: this header"),
            ("[h]", "it has no"),
        ] {
            let error = Logins::parse(text).unwrap_err();
            assert!(error.starts_with(start) && !error.contains("SECRET"), "{error}");
        }
        assert!(!format!("{:?}", Logins::parse("[u:SECRET@h]\nA: SECRET")).contains("SECRET"));
    }

    #[test]
    fn no_text_sends_a_secret_to_a_host_that_it_does_not_name() {
        let pieces =
            ["[", "]", "\n", "\t", "*.", "h", ".", "TRUE", "Cookie: a=1", "/", ":", "@", "é"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text = String::from_iter((0..8).map(|_| random.choice(pieces).unwrap()));
            if let Ok(logins) = Logins::parse(&format!("[{text}]\nCookie: b=2")) {
                assert_eq!(cookie(&logins, "https://other.example/"), None, "{text:?}");
            }
        }
    }
}
