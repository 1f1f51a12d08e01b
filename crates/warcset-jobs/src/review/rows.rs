//! The rows that a page is about, and what each says at a glance.

use crate::find::Collection;
use jiff::Timestamp;
use warcset_charset::Charset;
use warcset_store::{Error, Result};
use warcset_tables::{RecordRow, Selection};

const DOMAIN: &str = "url_host_registered_domain";

pub(super) struct Rows<'a> {
    collection: &'a Collection,
    /// In lower case and punycode, as the tables have them.
    sites: Vec<String>,
}

impl<'a> Rows<'a> {
    /// A site may be written as a URL.
    pub fn of(collection: &'a Collection, sites: &[String]) -> Self {
        let host = |site: &String| {
            let url = if site.contains("://") { site.clone() } else { format!("http://{site}") };
            let host = url::Url::parse(&url).ok().and_then(|url| url.host_str().map(Into::into));
            host.unwrap_or_else(|| site.clone())
        };
        Self { collection, sites: sites.iter().map(host).collect() }
    }

    /// Every row of every site, with only these columns.
    pub fn each(&self, columns: &[&str], mut visit: impl FnMut(RecordRow)) -> Result<()> {
        let (tables, selection) = (self.collection.tables(), Selection::default().columns(columns));
        for stem in tables.stems()? {
            tables.snapshot(&stem)?.select(&selection)?.try_for_each(|row| row.map(&mut visit))?;
        }
        Ok(())
    }

    /// The text that the wanted sites served. A site without any is a mistake in the command.
    pub fn each_text(&self, columns: &[&str], mut visit: impl FnMut(RecordRow)) -> Result<()> {
        let mut columns =
            [columns, &["url", "url_host_name", "role", "fetch_status", "charset"]].concat();
        columns.extend((!self.sites.is_empty()).then_some(DOMAIN));
        let mut is_found = vec![false; self.sites.len()];
        self.each(&columns, |row| {
            let mut is_wanted = self.sites.is_empty();
            for (site, is_found) in self.sites.iter().zip(&mut is_found) {
                if site == host(&row) || site == self::site(&row) {
                    (is_wanted, *is_found) = (true, true);
                }
            }
            let is_page = row.role.as_deref().is_none_or(|role| role == "page");
            if is_wanted && is_page && row.charset.is_some() && row.fetch_status != Some(304) {
                visit(row);
            }
        })?;
        match is_found.iter().position(|is_found| !is_found) {
            Some(at) => Err(Error::Usage(format!(
                "--site {}: no capture has that registered domain or host",
                self.sites[at]
            ))),
            None => Ok(()),
        }
    }
}

pub(super) fn host(row: &RecordRow) -> &str {
    row.url_host_name.as_deref().unwrap_or_default()
}

pub(super) fn site(row: &RecordRow) -> &str {
    let site = row.url_host_registered_domain.as_ref().or(row.url_host_name.as_ref());
    site.map_or("(no host)", |site| site)
}

pub(super) fn url(row: &RecordRow) -> &str {
    row.url.as_deref().unwrap_or_default()
}

/// To the second, as a rule or a label takes it.
pub(super) fn time(row: &RecordRow) -> Option<String> {
    Timestamp::from_second(row.fetch_time?.0.div_euclid(1_000_000)).ok().map(|it| it.to_string())
}

pub(super) fn has_flag(row: &RecordRow, name: &str) -> bool {
    row.flags.iter().any(|flag| flag == name)
}

pub(super) fn is_revisit(row: &RecordRow) -> bool {
    row.warc_type.as_deref() == Some("revisit")
}

pub(super) fn is_garbled(row: &RecordRow) -> bool {
    row.browser_is_right == Some(false)
}

/// Whether its structure decides it, so that a prefix leaves it alone.
pub(super) fn is_evident(row: &RecordRow) -> bool {
    match row.charset.as_deref().unwrap_or_default() {
        "US-ASCII" | "UTF-8" => true,
        _ if row.charset_source.as_deref() == Some("bom") => true,
        name => Charset::for_label(name).is_some_and(Charset::is_evident),
    }
}

/// Whether a table's cell can hold its URL, and be neither a formula, a comment nor a pattern.
pub(super) fn is_nameable(row: &RecordRow) -> bool {
    let url = url(row);
    url.starts_with(|c: char| c.is_ascii_alphanumeric()) && !root(url).contains('*')
}

/// The URL up to its path.
pub(super) fn root(url: &str) -> &str {
    let host = url.find("://").map_or(0, |at| at + 3);
    &url[..url[host..].find('/').map_or(url.len(), |at| host + at + 1)]
}

pub(super) fn folder(url: &str) -> &str {
    let path = url.split(['?', '#']).next().unwrap_or_default();
    &path[..path.rfind('/').map_or(0, |at| at + 1).max(root(path).len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_ends_before_the_query() {
        assert_eq!(folder("http://a.example/b/c?d=/e"), "http://a.example/b/");
        assert_eq!(folder("http://a.example?d=/e"), "http://a.example");
        assert_eq!(root("http://a.example:81/b/c"), "http://a.example:81/");
    }
}
