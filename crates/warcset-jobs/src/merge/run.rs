//! The passes of a merge, in order.

use super::{
    archives::Archives,
    catalog::{Catalog, scans_of},
    choice::{choose, odd_settings},
    losses::{Loss, Losses, curated_inputs},
    redecide,
    revisits::Revisits,
    rows,
    settings::{Merge, MergeSummary},
    sites::Sites,
    tables::{SHARES, Tables},
    work::{Task, Work},
};
use crate::{find::scanned::Whereabouts, inputs::Memory};
use std::io;
use twox_hash::XxHash3_64;
use warcset_captures::{
    LINKS_OVER_LIMIT, Position, REVISIT_UNRESOLVED, Settings, VERSION,
    context::originals::{is_fix, is_revisit},
    overrides::Ruling,
    profile::{Profile, site_of},
};
use warcset_charset::Charset;
use warcset_store::{Error, Output, Result, output::INCOMPLETE, sorter::Budget};
use warcset_tables::{RecordRow, SCHEMA_VERSION, Selection, Text, table};

/// What a row's part in its site, and as an original, turns on.
const SURVEYED: &[&str] = &[
    "warc_filename",
    "warc_record_index",
    "warc_record_offset",
    "warc_type",
    "warc_record_urn",
    "url",
    "url_host_name",
    "url_host_registered_domain",
    "fetch_time",
    "fetch_status",
    "content_digest",
    "content_mime_type",
    "content_kind",
    "non_ascii_bytes",
    "is_utf8",
    "browser_charset",
    "browser_source",
    "charset",
    "charset_source",
    "confidence",
    "flags",
    "role",
    "http_head_hash",
    "open_to",
    "sure_charset",
];

impl Merge {
    /// Merges the outputs of scans into `target`, on the current rayon pool. The scans are left as
    /// they are, and `target` changes at once or not at all.
    pub fn run(&self, scans: &[Output], target: &mut Output) -> Result<MergeSummary> {
        let mut losses = Losses::new(&self.overrides);
        let (catalog, moved) = choose(scans_of(scans)?, &mut losses)?;
        check_target(scans, target)?;
        losses.against(target, &catalog, &moved, scans)?;
        if self.overrides.is_empty()
            && !self.has_no_rules_on_purpose
            && target.remembered()?.is_none()
        {
            let by_merge = curated_inputs(target)?.into_iter().filter(|(_, by_scan)| !by_scan);
            by_merge.for_each(|(name, _)| losses.add(Loss::Decisions, &name));
        }
        losses.check(&self.drop, target)?;

        // This also finishes what a killed merge has left.
        target.prepare_as_is()?;
        let settings = Settings { overrides: self.overrides.clone(), ..Settings::default() };
        let memory = Memory { base: self.base.clone(), settings };
        let (stem, mut label) = (self.shard.stem(), self.label(&catalog));
        let inputs = catalog.inputs.len() as u64;
        if !self.force && self.is_up_to_date(target, &label)? {
            memory.keep_in(target)?;
            return Ok(MergeSummary { up_to_date: true, inputs, ..Default::default() });
        }
        let storage = target.location().storage().clone();
        let mut archives =
            Archives::new(&catalog, Whereabouts { base: self.base.clone(), storage });
        let mut tables = Tables::new(target, &catalog, &self.overrides, &self.budget(target))?;
        self.decide(&catalog, &mut archives, &mut tables, target)?;
        if !tables.undecided.is_empty() {
            let names = tables.undecided.iter().map(|&input| &*catalog.input(input).warc_filename);
            losses.add_undecided(target, &names.collect())?;
            losses.check(&self.drop, target)?;
        }

        log::info!("writing the tables");
        let (files, summary) = tables.finish(&catalog, self.shard)?;
        label.extend((summary.unreachable_rows > 0).then_some(INCOMPLETE));
        // First, lest a kill should leave decisions without their rules.
        memory.keep_in(target)?;
        Ok(MergeSummary {
            waiting: !target.publish_shard(&stem, files, &label)?,
            inputs,
            read_again: archives.records_read,
            unreachable: archives.unreachable(),
            unmatched_overrides: self.overrides.unmatched(),
            odd_settings: odd_settings(&catalog),
            moved,
            ..summary
        })
    }

    /// On a disk that reads the shard's files. S3 keeps checksums of its own, and bills a download.
    fn is_up_to_date(&self, target: &Output, label: &str) -> Result<bool> {
        let stem = self.shard.stem();
        Ok(!target.stems()?.iter().any(|stem| self.shard.outdates(stem))
            && target.label(&stem).as_deref() == Some(label)
            && (target.location().is_s3() || target.verify_stem(&stem)?.faults.is_empty()))
    }

    /// TMPDIR is often small or in memory, so the target's own disk comes first.
    fn budget(&self, target: &Output) -> Budget {
        let folder = target.location().path().map_or_else(std::env::temp_dir, Into::into);
        Budget { bytes: self.memory, folder }
    }

    /// A hash of all that the merged rows derive from.
    fn label(&self, catalog: &Catalog) -> String {
        let basis = serde_json::json!([VERSION, SCHEMA_VERSION, self.overrides, catalog.hash()]);
        format!("{:016x}", XxHash3_64::oneshot(basis.to_string().as_bytes()))
    }

    fn decide(
        &self,
        catalog: &Catalog,
        archives: &mut Archives,
        tables: &mut Tables,
        target: &Output,
    ) -> Result<()> {
        let budget = &self.budget(target).divided_by(SHARES);
        log::info!("surveying the rows of {} inputs", catalog.inputs.len());
        let mut revisits = find_revisits(catalog, budget, target)?;
        let sites = self.survey(catalog, &mut revisits, target)?;
        let mut work = Work::new(budget);
        log::info!("weighing each site");
        sites.close(catalog, archives, &mut work).map_err(target.error())?;
        let unresolved = |id, mut row: RecordRow| {
            if !self.shard.has_site(site_of(&row)) {
                return Ok(());
            }
            if !is_fix(&row) {
                rows::flag(&mut row, REVISIT_UNRESOLVED.0);
                tables.summary.revisits_unresolved += 1;
            }
            tables.add(id, &row)
        };
        log::info!("finding the originals of revisits");
        revisits.resolve(archives, &mut work, unresolved).map_err(target.error())?;
        each_row(catalog, Selection::default(), target, |input, row| {
            if is_revisit(&row) || !self.shard.has_site(site_of(&row)) {
                return Ok(());
            }
            let id = catalog.id_of(input, &row);
            match work.may_need(&id) || self.overrides.ruling(&row).is_some() {
                true => work.push(id, &Task::Row(row.into())),
                false => tables.add(id, &row),
            }
        })?;
        log::info!("deciding what is open");
        redecide::run(work, catalog, &self.overrides, archives, tables).map_err(target.error())
    }

    /// Notes what each row could say of others: as a page of its site, and as an original.
    fn survey(&self, catalog: &Catalog, revisits: &mut Revisits, target: &Output) -> Result<Sites> {
        let mut sites = Sites::new(&self.budget(target).divided_by(SHARES));
        each_row(catalog, Selection::default().columns(SURVEYED), target, |input, row| {
            let (id, is_in_shard) =
                (catalog.id_of(input, &row), self.shard.has_site(site_of(&row)));
            revisits.offer(&id, &row, is_in_shard)?;
            // Asked in every shard, so that each knows which rules match nothing at all.
            let curated = self.overrides.ruling(&row);
            let Some(mut profile) = is_in_shard.then(|| Profile::of_row(&row)).flatten() else {
                return Ok(());
            };
            if let Some(Ruling::Impose(charset)) = curated {
                let speaks = charset == Charset::UTF_8 || row.non_ascii_bytes > Some(0);
                (profile.sure, profile.is_doubtful) = (speaks.then_some(charset), false);
            }
            let is_stale =
                curated.is_some() || row.role.is_none() || rows::has_flag(&row, LINKS_OVER_LIMIT.0);
            sites.add(id, Position::of(&row).offset, profile, is_stale)
        })?;
        Ok(sites)
    }
}

fn each_row(
    catalog: &Catalog,
    selection: Selection,
    target: &Output,
    mut visit: impl FnMut(u32, RecordRow) -> io::Result<()>,
) -> Result<()> {
    for (input, scanned) in catalog.iter().filter(|it| it.1.row.captures > 0) {
        for row in scanned.snapshot()?.select(&selection)? {
            visit(input, row?).map_err(|error| target.error()(error))?;
        }
    }
    Ok(())
}

table! {
    /// Enough of `records` to tell whether an input has revisits.
    struct TypeRow as "records" {
        /// As in `records`.
        warc_type: Option<Text>,
    }
}

fn find_revisits(catalog: &Catalog, budget: &Budget, target: &Output) -> Result<Revisits> {
    let mut revisits = Revisits::new(budget);
    for (input, scanned) in catalog.iter().filter(|it| it.1.row.captures > 0) {
        let snapshot = scanned.snapshot()?;
        let is_other = |row: &Result<TypeRow>| {
            row.as_ref().is_ok_and(|row| row.warc_type.as_deref() != Some("revisit"))
        };
        if snapshot.rows()?.all(|row| is_other(&row)) {
            continue;
        }
        for row in snapshot.rows::<RecordRow>()?.filter(|row| row.as_ref().map_or(true, is_revisit))
        {
            let row = row?;
            revisits.add(catalog.id_of(input, &row), row).map_err(|error| target.error()(error))?;
        }
    }
    Ok(revisits)
}

/// A merge replaces what is in its target, so that must hold nothing but a merge.
fn check_target(scans: &[Output], target: &Output) -> Result<()> {
    let real = |output: &Output| output.location().path().and_then(|path| path.canonicalize().ok());
    let is_target = |scan: &Output| {
        scan.location() == target.location()
            || real(scan).is_some_and(|it| Some(it) == real(target))
    };
    if scans.iter().any(is_target) || (!target.stems()?.is_empty() && !target.is_merged()?) {
        return Err(Error::Usage(format!(
            "{} holds a scan's tables; merge into a folder of its own",
            target.location()
        )));
    }
    Ok(())
}
