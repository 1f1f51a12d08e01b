//! What a capture is to whoever counts pages.

use warcset_archive::RecordKind;

/// The schemes of what a browser can be served.
const SERVED: [&str; 7] = ["http", "https", "ftp", "ftps", "file", "gopher", "gemini"];
/// Browsertrix's text of a page, before and after its behaviours have run.
const EXTRACTS: [&str; 2] = ["urn:text:", "urn:textFinal:"];

/// The values of `role`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    /// It was served to a browser, with a body.
    #[default]
    Page,
    /// It was served without one.
    Empty,
    /// A tool made it from a page: a conversion record, or a crawler's own text extract.
    Extract,
    /// It is the crawler's own: a log, a DNS answer, a screenshot.
    Crawler,
    /// A patch has it, to stand in for another capture.
    Fix,
}

impl Role {
    /// The name in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(super) fn of(kind: RecordKind, url: Option<&str>, payload_bytes: u64) -> Self {
        let url = url.unwrap_or_default();
        let starts = |prefix: &&str| {
            url.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        let is_served = |scheme: &str| SERVED.iter().any(|it| it.eq_ignore_ascii_case(scheme));
        let is_web = url.starts_with("https:") || url.starts_with("http:");
        if kind == RecordKind::Conversion || (!is_web && EXTRACTS.iter().any(starts)) {
            Self::Extract
        } else if !is_web && scheme(url).is_some_and(|scheme| !is_served(scheme)) {
            Self::Crawler
        } else if payload_bytes == 0 {
            Self::Empty
        } else {
            Self::Page
        }
    }

    /// Whether a browser ever got it.
    pub(crate) fn is_served(self) -> bool {
        matches!(self, Self::Page | Self::Empty)
    }
}

/// Old archives write URLs without one, and `host:8080/` has none.
fn scheme(url: &str) -> Option<&str> {
    let (scheme, rest) = url.split_once(':')?;
    let port = rest.split('/').next().unwrap_or_default();
    let is_port = !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let is_name = scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-".contains(&byte));
    (!scheme.is_empty() && is_name && !is_port).then_some(scheme)
}

#[cfg(test)]
mod tests {
    use super::{RecordKind::*, *};

    #[test]
    fn the_type_the_scheme_and_the_body_decide() {
        for (kind, url, bytes, role) in [
            (Response, "HTTP://a.example/", 1, Role::Page),
            (Resource, "a.example:8080/x", 1, Role::Page),
            (Resource, "docs/a:b.html", 1, Role::Page),
            (Response, "http://a.example/", 0, Role::Empty),
            (Conversion, "http://a.example/", 1, Role::Extract),
            (Resource, "urn:textFinal:http://a.example/", 1, Role::Extract),
            (Resource, "urn:pageinfo:http://a.example/", 1, Role::Crawler),
            (Resource, "metadata://gnu.org/software/wget/warc/wget.log", 0, Role::Crawler),
            (Response, "dns:a.example", 1, Role::Crawler),
        ] {
            assert_eq!(Role::of(kind, Some(url), bytes), role, "{url}");
        }
    }
}
