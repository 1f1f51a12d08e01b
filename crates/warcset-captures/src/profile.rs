//! All that phase two knows of a text capture. It comes from the capture, or from its row.

use crate::address::Address;
use serde::{Deserialize, Serialize, de::value};
use twox_hash::XxHash3_64;
use warcset_charset::{Analysis, Charset, Kind, LinkKind};
use warcset_tables::{RecordRow, Text};

/// The values of `open_to` but `site`.
const LINKS: [(LinkKind, &str); 4] = [
    (LinkKind::StyleSheet, "stylesheet"),
    (LinkKind::Script, "script"),
    (LinkKind::Module, "module"),
    (LinkKind::Frame, "frame"),
];
const SITE: &str = "site";
/// The confidence under which format version 1, which has no `open_to`, asked the site.
const DOUBT_OF_VERSION_1: f32 = 0.99;

/// Where a record is in its part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    /// Its `warc_record_index`.
    pub index: u64,
    /// Its `warc_record_offset`.
    pub offset: Option<u64>,
}

impl Position {
    /// Where a row's record is.
    pub fn of(row: &RecordRow) -> Self {
        Self {
            index: row.warc_record_index.cast_unsigned(),
            offset: row.warc_record_offset.map(i64::cast_unsigned),
        }
    }
}

/// One of the kinds of link that lend, in a form that can be spilled to disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LendingKind(u8);

impl LendingKind {
    /// `None` for a link that lends nothing.
    pub fn of(kind: LinkKind) -> Option<Self> {
        (0..).zip(LINKS).find(|(_, link)| link.0 == kind).map(|(at, _)| Self(at))
    }

    /// The kind.
    pub fn get(self) -> LinkKind {
        LINKS[usize::from(self.0)].0
    }
}

/// A set of kinds of link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LinkKinds(u8);

impl LinkKinds {
    fn of(has: impl Fn(LinkKind, &str) -> bool) -> Self {
        Self(
            LINKS.iter().rev().fold(0, |bits, &(kind, name)| bits << 1 | u8::from(has(kind, name))),
        )
    }

    fn iter(self) -> impl Iterator<Item = (LinkKind, &'static str)> {
        LINKS.into_iter().enumerate().filter(move |(bit, _)| self.0 >> bit & 1 == 1).map(|it| it.1)
    }

    /// Whether it has none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn has(self, kind: LinkKind) -> bool {
        self.iter().any(|own| own.0 == kind)
    }
}

/// How a capture's own links are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Syntax {
    /// A page.
    Html,
    /// An XML document.
    Xml,
    /// A style sheet.
    Css,
}

impl Syntax {
    const ALL: [Self; 3] = [Self::Html, Self::Xml, Self::Css];

    fn named(kind: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|syntax| syntax.kind().name() == kind)
    }

    pub(crate) fn kind(self) -> Kind {
        match self {
            Self::Html => Kind::Html,
            Self::Xml => Kind::Xml,
            Self::Css => Kind::Css,
        }
    }
}

/// What a scope knows of a text capture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// A hash of its URL.
    pub url: u64,
    pub(crate) origin: u64,
    /// A hash of its site.
    pub site: Option<u64>,
    /// `None` if it cannot link to anything.
    pub syntax: Option<Syntax>,
    /// Whether it is served with a type that is not a sheet's.
    pub has_other_type: bool,
    /// Its `browser_charset`.
    pub browser: Option<Charset>,
    /// What it is sure to be in by itself, unless that is plain ASCII.
    pub sure: Option<Charset>,
    /// The links that could change its answers.
    pub reached_by: LinkKinds,
    /// Whether its site could.
    pub is_doubtful: bool,
}

impl Profile {
    fn at(address: &Address, site: Option<&str>, kind: &str, browser: Option<Charset>) -> Self {
        Self {
            url: address.key(),
            origin: address.origin_key(),
            site: site.map(|site| XxHash3_64::oneshot(site.as_bytes())),
            syntax: browser.and(Syntax::named(kind)),
            has_other_type: false,
            browser,
            sure: None,
            reached_by: LinkKinds::default(),
            is_doubtful: false,
        }
    }

    /// From the analysis that a capture gets alone.
    pub fn of(address: &Address, site: Option<&str>, analysis: &Analysis) -> Option<Self> {
        let text = analysis.text.as_ref()?;
        let browser = text.browser.as_ref().map(|choice| choice.charset);
        let is_utf8 = text.decision.charset == Charset::UTF_8 && !text.is_doubtful();
        Some(Self {
            sure: text.site_evidence().or(is_utf8.then_some(Charset::UTF_8)),
            reached_by: LinkKinds::of(|kind, _| text.may_inherit && text.is_reached_by(kind)),
            is_doubtful: text.is_doubtful(),
            has_other_type: analysis.kind != Kind::Css && analysis.declared_type.is_some(),
            ..Self::at(address, site, analysis.kind.name(), browser)
        })
    }

    /// `None` unless the row is of text that a browser was served.
    pub fn of_row(row: &RecordRow) -> Option<Self> {
        let charset = charset_named(&row.charset)?;
        if !matches!(row.role.as_deref(), None | Some("page" | "empty")) {
            return None;
        }
        let (address, kind) = (Address::parse(row.url.as_deref()?)?, row.content_kind.as_deref()?);
        let profile = Self::at(&address, site_of(row), kind, charset_named(&row.browser_charset));
        if row.role.is_none() {
            return Some(profile.as_version_1_tells(row, charset));
        }
        let is_open_to = |name: &str| row.open_to.iter().flatten().any(|open| open == name);
        Some(Self {
            sure: charset_named(&row.sure_charset),
            reached_by: LinkKinds::of(|_, name| is_open_to(name)),
            is_doubtful: is_open_to(SITE),
            has_other_type: kind != Kind::Css.name() && row.content_mime_type.is_some(),
            ..profile
        })
    }

    /// Such a row has only its final answers to tell what it was open to.
    fn as_version_1_tells(self, row: &RecordRow, charset: Charset) -> Self {
        let is_sure = row.confidence >= Some(DOUBT_OF_VERSION_1)
            && row.charset_source.as_deref() != Some(SITE);
        let has_own = !matches!(
            row.browser_source.as_deref(),
            Some("referrer" | "detector" | "tld" | "locale" | "default")
        );
        let fits = |link| match row.content_kind.as_deref() {
            Some("css") => link == LinkKind::StyleSheet,
            Some("js") => matches!(link, LinkKind::Script | LinkKind::Module),
            Some("html" | "text") => link == LinkKind::Frame,
            _ => false,
        };
        Self {
            sure: (is_sure && charset != Charset::US_ASCII).then_some(charset),
            reached_by: LinkKinds::of(|link, _| !has_own && fits(link)),
            is_doubtful: !is_sure,
            ..self
        }
    }

    /// Whether other captures could change its answers.
    pub fn is_open(&self) -> bool {
        !self.reached_by.is_empty() || self.asks_site()
    }

    /// Whether a link from another origin could. Only its own may frame it, or take it for a sheet
    /// under another type.
    pub(crate) fn is_open_to_any_origin(&self) -> bool {
        self.reached_by.iter().any(|(kind, _)| match kind {
            LinkKind::Frame => false,
            LinkKind::StyleSheet => !self.has_other_type,
            _ => true,
        })
    }

    /// The encoding that it speaks for on its site. Any site may have pages in UTF-8, and they say
    /// nothing of its others.
    pub fn vote(&self) -> Option<Charset> {
        self.sure.filter(|&charset| charset != Charset::UTF_8)
    }

    /// Whether its site's pages could change its answer.
    pub fn asks_site(&self) -> bool {
        self.is_doubtful && self.site.is_some()
    }

    /// The value of `open_to`.
    pub fn open_to(&self) -> Option<Vec<Text>> {
        let names =
            self.reached_by.iter().map(|link| link.1).chain(self.asks_site().then_some(SITE));
        self.is_open().then(|| names.map(Into::into).collect())
    }
}

/// The registered domain or, for an IP address and the like, the host.
pub fn site_of(row: &RecordRow) -> Option<&str> {
    row.url_host_registered_domain.as_deref().or(row.url_host_name.as_deref())
}

/// The encoding in a column. `Charset::for_label` would read US-ASCII as a browser does.
pub fn charset_named(name: &Option<Text>) -> Option<Charset> {
    Charset::deserialize(value::StrDeserializer::<value::Error>::new(name.as_deref()?)).ok()
}
