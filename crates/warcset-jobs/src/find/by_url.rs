//! Finds a URL's capture in tables, and follows a revisit to its original.

use super::collection::Collection;
use crate::find::wanted::{Candidate, Wanted};
use rayon::prelude::*;
use std::{ops::RangeInclusive, sync::Arc};
use warcset_archive::Record;
use warcset_captures::{
    REVISIT_UNRESOLVED, Settings,
    address::Address,
    context::{
        Votes,
        originals::{self, Step, Walk, is_revisit},
    },
    overrides::Ruling,
    profile::{Profile, charset_named, site_of},
    read::{Capture, Context, Head, Keep, Revisit, Role},
};
use warcset_charset::Charset;
use warcset_store::{Error, Output, Result};
use warcset_tables::{RecordRow, Selection};

const DOMAIN: &str = "url_host_registered_domain";

/// A row's `warc_filename` and `warc_record_index`.
type Key = (Arc<str>, i64);

fn key_of(row: &RecordRow) -> Key {
    (row.warc_filename.clone(), row.warc_record_index)
}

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
            return self.capture_of(row, None, false, settings);
        }
        let original = self.original_of(&row)?.ok_or_else(|| {
            let tables = self.tables().location();
            Error::NotFound(format!(
                "{tables}: that capture of {url} is a revisit, and its original is not here"
            ))
        })?;
        let url = row.url.as_deref().map(Into::into);
        let is_kept =
            Context::of_row(&row).is_kept || settings.overrides.ruling(&row) == Some(Ruling::Keep);
        // The text needs only the original, so a revisit whose own archive is away still has it.
        let head = self.with_record(row, |_, record| Head::of_revisit(record)).unwrap_or_default();
        self.capture_of(original, Some(Revisit { url, head }), is_kept, settings)
    }

    /// What `pick` makes of the rows. With a domain, others' row groups are skipped.
    fn gather<T: Send, I: IntoIterator<Item = T>>(
        &self,
        domain: Option<&str>,
        pick: impl Fn(RecordRow) -> I + Sync,
    ) -> Result<Vec<T>> {
        let in_stem = |stem: String| {
            let mut picked = Vec::new();
            for row in self.rows(&stem, domain)? {
                picked.extend(pick(row?));
            }
            Ok(picked)
        };
        let stems = self.tables().stems()?.into_par_iter();
        Ok(stems.map(in_stem).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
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
        let (wanted, address) = (Wanted::new(url, period), Address::parse(url));
        let rank = |row: RecordRow| {
            // Most rows are told apart without parsing their URLs.
            let is_on_host =
                address.as_ref().and_then(Address::host) == row.url_host_name.as_deref();
            let own = row.url.as_deref().filter(|&own| is_on_host || own == url)?;
            let rank = wanted.rank(own, || Candidate {
                time: row.fetch_time.map(|time| time.0),
                status: row.fetch_status.map(i16::cast_unsigned),
                is_revisit: is_revisit(&row),
                has_original: !row.flags.iter().any(|flag| flag == REVISIT_UNRESOLVED.0),
                is_extract: row.role.as_deref() == Some(Role::Extract.name())
                    || originals::is_fix(&row),
            })?;
            Some((rank, row))
        };
        let found = self.gather(address.as_ref().and_then(Address::registered_domain), rank)?;
        let best = found.into_iter().max_by_key(|(rank, row)| (*rank, key_of(row)));
        wanted.accept(best, self.tables().location())
    }

    fn original_of(&self, revisit: &RecordRow) -> Result<Option<RecordRow>> {
        let key = match revisit.original_filename.as_deref().zip(revisit.original_record_index) {
            Some((name, index)) => Some((name.into(), index)),
            None => self.resolve(revisit)?,
        };
        let Some(key) = key else { return Ok(None) };
        let is_it = |row: RecordRow| (key_of(&row) == key).then_some(row);
        match self.gather(revisit.url_host_registered_domain.as_deref(), is_it)?.pop() {
            None => Ok(self.gather(None, is_it)?.pop()),
            on_same_site => Ok(on_same_site),
        }
    }

    /// The original that a merge would give a revisit.
    fn resolve(&self, revisit: &RecordRow) -> Result<Option<Key>> {
        let (sought, own) = (originals::sought_by(revisit), key_of(revisit));
        let mut steps = self.gather(None, |row| {
            let steps = if is_revisit(&row) { originals::sought_by } else { originals::offered_by };
            let tied =
                steps(&row).into_iter().filter(|it| sought.iter().any(|own| own.tie == it.tie));
            Vec::from_iter(tied.map(|step| (step, key_of(&row))))
        })?;
        steps.sort();
        let walk = |steps: &[(Step, Key)]| {
            let first = steps.iter().find(|it| it.0.serves_earlier());
            let mut walk = Walk::new(first.map(|it| &it.1));
            steps.iter().find_map(|(step, key)| {
                let original = walk.take(step, Some(key)).filter(|_| *key == own)?;
                Some((step.tie.way, Key::clone(original)))
            })
        };
        Ok(steps.chunk_by(|a, b| a.0.tie == b.0.tie).filter_map(walk).min().map(|it| it.1))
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
        let Some(profile) = Profile::of_row(row).filter(Profile::asks_site) else {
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
                Profile::of_row(&other).filter(|_| is_in_scope).inspect(|other| votes.add(other));
            }
        }
        Ok(votes.about(&profile).unwrap_or_default().to_vec())
    }

    fn capture_of(
        &self,
        row: RecordRow,
        revisit: Option<Revisit>,
        is_revisit_kept: bool,
        given: &Settings,
    ) -> Result<Capture> {
        let mut settings = self.settings(&row.warc_filename)?;
        settings.overrides = given.overrides.clone();
        settings.charset.repair |= given.charset.repair;
        settings.charset.language |= given.charset.language;
        let context = Context { site: self.site_votes(&row)?, ..Context::of_row(&row) };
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
            let (imposed, is_kept) = (capture.charset(), capture.is_kept() || is_revisit_kept);
            let as_revisit =
                Context { imposed, is_kept, revisit: Some(revisit), ..context.clone() };
            decide(&as_revisit).with_decision_of(capture)
        })
    }
}
