//! The header fields that bear on a capture's encoding.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use twox_hash::XxHash3_64;
use warcset_archive::{Fields, HttpHead, Record};
use warcset_charset::Resource;

const NOT_MODIFIED: u16 = 304;

/// Those fields, of one response.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Head<'a> {
    pub(crate) content_type: Option<Cow<'a, [u8]>>,
    content_language: Option<Cow<'a, [u8]>>,
    nosniff: bool,
}

impl<'a> Head<'a> {
    pub(crate) fn of(record: &'a Record, http: Option<&'a HttpHead>) -> Self {
        let Some(HttpHead { fields, .. }) = http else {
            let own = joined(record.fields(), "Content-Type");
            return Self::of_type(own.filter(|value| !value.starts_with(b"application/http")));
        };
        let first =
            |name| fields.get(name)?.split(|&byte| byte == b',').next().map(<[u8]>::trim_ascii);
        Self {
            // A Wayback replay has its own Content-Type, and the origin's under a prefix.
            content_type: joined(fields, "X-Archive-Orig-Content-Type")
                .or_else(|| joined(fields, "Content-Type")),
            content_language: first("Content-Language")
                .or_else(|| first("X-Archive-Orig-Content-Language"))
                .map(Cow::Borrowed),
            nosniff: first("X-Content-Type-Options")
                .is_some_and(|value| value.eq_ignore_ascii_case(b"nosniff")),
        }
    }

    pub(crate) fn of_type(content_type: Option<Cow<'a, [u8]>>) -> Self {
        Self { content_type, ..Self::default() }
    }

    /// False if a revisit leaves its original's head in force: it has none, or is a bare 304.
    pub(crate) fn is_own(&self, http: Option<&HttpHead>) -> bool {
        http.is_some_and(|http| http.status != Some(NOT_MODIFIED) || self.content_type.is_some())
    }

    /// The head that a revisit record brings, if it brings one.
    pub fn of_revisit(record: &Record) -> Option<Head<'static>> {
        let http = record.http_head();
        let head = Head::of(record, http.as_ref());
        head.is_own(http.as_ref()).then(|| head.to_static())
    }

    pub(crate) fn to_static(&self) -> Head<'static> {
        let owned = |value: &Option<Cow<[u8]>>| value.as_deref().map(|it| it.to_vec().into());
        Head {
            content_type: owned(&self.content_type),
            content_language: owned(&self.content_language),
            nosniff: self.nosniff,
        }
    }

    /// Heads with one hash give a payload the same answers.
    pub fn hash(&self) -> i64 {
        let values = [&self.content_type, &self.content_language];
        let add = |seed, value: &Option<Cow<[u8]>>| {
            XxHash3_64::oneshot_with_seed(seed, value.as_deref().unwrap_or_default())
        };
        values.into_iter().fold(self.nosniff.into(), add).cast_signed()
    }

    pub(crate) fn describe(&'a self, resource: &mut Resource<'a>) {
        resource.content_type = self.content_type.as_deref();
        resource.content_language = self.content_language.as_deref();
        resource.nosniff = self.nosniff;
    }
}

/// Every value of a field, as Fetch combines them.
#[inline(always)]
fn joined<'a>(fields: &'a Fields, name: &str) -> Option<Cow<'a, [u8]>> {
    fields.all(name).map(Cow::Borrowed).reduce(|mut all, next| {
        all.to_mut().extend(b", ".iter().chain(&*next));
        all
    })
}
