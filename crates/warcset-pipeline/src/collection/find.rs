//! Finds a URL's capture in tables, and follows a revisit to its original.

use super::{
    originals::{self, is_revisit},
    scanned::context_of,
    tables::Collection,
};
use crate::{
    Error, Output, REVISIT_UNRESOLVED, Result, Settings,
    address::Address,
    lookup::distance,
    member::{Member, charset_named, site_of},
    read::{Capture, Context, Head, Keep, Revisit},
    resolve::Votes,
};
use rayon::prelude::*;
use std::{cmp::Reverse, ops::RangeInclusive};
use warcset_archive::Record;
use warcset_charset::Charset;
use warcset_tables::{RecordRow, Selection};

const DOMAIN: &str = "url_host_registered_domain";

impl Collection {
    /// The capture of a URL that is nearest to a period, in microseconds since 1970 UTC, or else the
    /// latest. It has its record, and the answers that the tables have. A revisit gives its
    /// original, as it would be served with the revisit's own head.
    ///
    /// The settings are those of the scan. Of `settings`, only the overrides, the language and the
    /// repair count.
    pub fn find(
        &self,
        url: &str,
        period: Option<&RangeInclusive<i64>>,
        settings: &Settings,
    ) -> Result<Capture> {
        let row = self.row_of(url, period)?;
        if !is_revisit(&row) {
            return self.capture_of(row, None, settings);
        }
        let original = self.original_of(&row)?.ok_or_else(|| {
            let tables = self.tables().location();
            Error::NotFound(format!(
                "{tables}: that capture of {url} is a revisit, and its original is not here"
            ))
        })?;
        let url = row.url.as_deref().map(Into::into);
        // The text needs only the original, so a revisit whose own archive is away still has it.
        let head = self.with_record(row, |_, record| Head::of_revisit(record)).unwrap_or_default();
        self.capture_of(original, Some(Revisit { url, head }), settings)
    }

    /// The best of the rows that `rank` accepts. With a domain, others' row groups are skipped.
    fn best<K: Ord + Send>(
        &self,
        domain: Option<&str>,
        rank: impl Fn(&RecordRow) -> Option<K> + Sync,
    ) -> Result<Option<RecordRow>> {
        let key = |row: RecordRow| {
            Some(((rank(&row)?, row.warc_filename.clone(), row.warc_record_index), row))
        };
        let better = |a: Option<(_, RecordRow)>, b| {
            a.into_iter().chain(b).max_by(|a, b| Ord::cmp(&a.0, &b.0))
        };
        let in_stem = |stem: String| {
            self.rows(&stem, domain)?
                .try_fold(None, |best, row| Ok::<_, Error>(better(best, key(row?))))
        };
        let stems = self.tables().stems()?.into_par_iter();
        Ok(stems.map(in_stem).try_reduce(|| None, |a, b| Ok(better(a, b)))?.map(|best| best.1))
    }

    fn rows(
        &self,
        stem: &str,
        domain: Option<&str>,
    ) -> Result<impl Iterator<Item = Result<RecordRow>>> {
        let all = Selection::default();
        self.tables().snapshot(stem)?.select(&domain.map_or(all, |domain| all.near(DOMAIN, domain)))
    }

    fn row_of(&self, url: &str, period: Option<&RangeInclusive<i64>>) -> Result<RecordRow> {
        let address = Address::parse(url);
        let rank = |row: &RecordRow| {
            let own = row.url.as_deref()?;
            let is_same = |address: &Address| {
                row.url_host_name.as_deref() == address.host()
                    && Address::parse(own).is_some_and(|own| own.0 == address.0)
            };
            let has_payload = !row.flags.iter().any(|flag| flag == REVISIT_UNRESOLVED.0);
            let (is_page, time) =
                (row.role.as_deref() != Some("extract"), row.fetch_time.map(|it| it.0));
            (own == url || address.as_ref().is_some_and(is_same))
                .then(|| (has_payload, is_page, own == url, Reverse(distance(time, period)), time))
        };
        let found = self.best(address.as_ref().and_then(Address::registered_domain), rank)?;
        found.ok_or_else(|| {
            Error::NotFound(format!("{}: no capture of {url}", self.tables().location()))
        })
    }

    fn original_of(&self, revisit: &RecordRow) -> Result<Option<RecordRow>> {
        if let Some(key) = revisit.original_filename.as_deref().zip(revisit.original_record_index) {
            let is_it = |row: &RecordRow| {
                (key == (&*row.warc_filename, row.warc_record_index)).then_some(())
            };
            let on_same_site = self.best(revisit.url_host_registered_domain.as_deref(), is_it)?;
            return on_same_site.map_or_else(|| self.best(None, is_it), |row| Ok(Some(row)));
        }
        let sought = originals::sought_by(revisit);
        self.best(None, |row| {
            // As a merge chooses: the last one before the revisit, or else the first after it.
            let is_earlier = row.fetch_time <= revisit.fetch_time;
            let offered = originals::offered_by(row).into_iter();
            let tie = offered
                .filter(|tie| sought.contains(tie))
                .find(|tie| is_earlier || tie.allows_later())?;
            let time = row.fetch_time.map_or(i64::MIN + 1, |time| time.0);
            Some((Reverse(tie.way), is_earlier, if is_earlier { time } else { -time }))
        })
    }

    fn with_record<T: Send>(
        &self,
        row: RecordRow,
        map: impl Fn(RecordRow, &Record) -> T + Sync,
    ) -> Result<T> {
        let (name, mut found) = (row.warc_filename.clone(), None);
        self.read_again(
            &name,
            [(row, ())],
            |row, (), record| map(row, record),
            |value| {
                found = Some(value);
                Ok(())
            },
        )?;
        found.ok_or_else(|| Error::NotFound(format!("{name}: no such record")))
    }

    /// What the site said about a row, if it asked.
    fn site_votes(&self, row: &RecordRow) -> Result<Vec<(Charset, u32)>> {
        let Some(member) = Member::of_row(row).filter(Member::asks_site) else {
            return Ok(Vec::new());
        };
        let is_merged = self.tables().is_merged()?;
        let stems = match is_merged {
            true => self.tables().stems()?,
            false => vec![Output::stem(&self.input(&row.warc_filename)?.warc_filename)],
        };
        let mut votes = Votes::default();
        for stem in stems {
            for other in self.rows(&stem, row.url_host_registered_domain.as_deref())? {
                let other = other?;
                let is_in_scope = site_of(&other) == site_of(row)
                    && (is_merged || other.warc_filename == row.warc_filename);
                Member::of_row(&other).filter(|_| is_in_scope).inspect(|other| votes.add(other));
            }
        }
        Ok(votes.about(&member).unwrap_or_default().to_vec())
    }

    fn capture_of(
        &self,
        row: RecordRow,
        revisit: Option<Revisit>,
        given: &Settings,
    ) -> Result<Capture> {
        let mut settings = self.settings(&row.warc_filename)?;
        settings.overrides = given.overrides.clone();
        settings.charset.repair |= given.charset.repair;
        settings.charset.language |= given.charset.language;
        let context = Context { site: self.site_votes(&row)?, ..context_of(&row) };
        self.with_record(row, |row, record| {
            let decide = |context: &Context| {
                Capture::of_record(
                    record,
                    row.warc_filename.clone(),
                    context,
                    &settings,
                    Keep::Records,
                )
                .at_index(row.warc_record_index.cast_unsigned())
            };
            let (mut capture, recorded) = (decide(&context), charset_named(&row.charset));
            // The row may be another version's, and it is the tables' answer that was asked for.
            if capture.rule.is_none() && recorded.is_some() && capture.charset() != recorded {
                capture = decide(&Context { imposed: recorded, ..context.clone() });
            }
            let Some(revisit) = revisit.clone().map(Box::new) else { return capture };
            let as_revisit =
                Context { imposed: capture.charset(), revisit: Some(revisit), ..context.clone() };
            decide(&as_revisit).with_decision_of(capture)
        })
    }
}
