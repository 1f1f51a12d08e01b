//! Carries out the work: decides captures in their sites' light, and revisits as they were served.

use super::{
    archives::{Archives, BATCH},
    catalog::{Catalog, RecordId},
    rows,
    tables::Tables,
    work::{Loan, RevisitHead, SiteEvidence, Task, Work},
};
use crate::find::scanned::{is_record_of, settings_of};
use std::io;
use warcset_archive::Record;
use warcset_captures::{
    ARCHIVE_UNREACHABLE, KEPT, LINKS_OVER_LIMIT, Overrides, Position, Settings,
    overrides::Ruling,
    profile::charset_named,
    read::{Capture, Context, Keep, Revisit},
};
use warcset_store::sorter::Cursor;
use warcset_tables::RecordRow;

type Tasks<'a> = Cursor<'a, (RecordId, u8), Task>;

/// A record with some of its revisits.
struct Original {
    id: RecordId,
    row: RecordRow,
    context: Context,
    could_change: bool,
    flags: Vec<&'static str>,
    /// False where it comes again, for more revisits than one batch holds.
    is_first: bool,
    revisits: Vec<(RecordId, RecordRow, RevisitHead)>,
}

/// What reading the record gave.
struct Decisions {
    row: Option<RecordRow>,
    text: Option<String>,
    /// For each revisit that needed it.
    as_served: Vec<Option<RecordRow>>,
}

impl Original {
    fn new(
        id: RecordId,
        row: RecordRow,
        evidence: Option<SiteEvidence>,
        overrides: &Overrides,
    ) -> Self {
        let (mut context, mut flags) = (Context::of_row(&row), Vec::new());
        let ruling = overrides.ruling(&row);
        // The flag needs no archive, and `patch` goes by it.
        context.is_kept = ruling.map_or(context.is_kept, |ruling| ruling == Ruling::Keep);
        let mut could_change = ruling.is_some();
        if let Some(evidence) = evidence {
            let is_known = |loan: &Loan| {
                row.referrer_url.as_deref() == Some(&loan.url)
                    && charset_named(&row.referrer_charset) == Some(loan.lent)
            };
            could_change |=
                evidence.site_is_news || evidence.lent.as_ref().is_some_and(|loan| !is_known(loan));
            evidence.add_to(&mut context);
            flags.extend(evidence.is_over_limit.then_some(LINKS_OVER_LIMIT.0));
            flags.extend(evidence.lacks_archive.then_some(ARCHIVE_UNREACHABLE.0));
        }
        Self { id, row, context, could_change, flags, is_first: true, revisits: Vec::new() }
    }

    /// Whether a browser could answer otherwise for this revisit than for the original.
    fn is_served_otherwise(&self, revisit: &RecordRow, head: &RevisitHead) -> bool {
        self.row.charset.is_some()
            && match head {
                RevisitHead::Originals => revisit.url_host_tld != self.row.url_host_tld,
                RevisitHead::Own(_) => true,
                RevisitHead::Unknown => false,
            }
    }

    fn needs_record(&self) -> bool {
        self.could_change
            || self.revisits.iter().any(|(_, row, head)| self.is_served_otherwise(row, head))
    }

    fn decide(&self, record: &Record, settings: &Settings) -> Decisions {
        let name = &self.row.warc_filename;
        let keep = if settings.text.is_some() { Keep::Texts } else { Keep::Nothing };
        let capture = self
            .could_change
            .then(|| Capture::of_record(record, name.clone(), &self.context, settings, keep));
        let text = capture.as_ref().and_then(|capture| capture.table_text(settings));
        let row = capture.map(|capture| rows::decided_again(&self.row, capture.into_row()));
        let decided = row.as_ref().unwrap_or(&self.row);
        let (imposed, is_kept) = (charset_named(&decided.charset), rows::has_flag(decided, KEPT.0));
        let as_served = |(_, revisit, head): &(RecordId, RecordRow, RevisitHead)| {
            self.is_served_otherwise(revisit, head).then(|| {
                let head =
                    if let RevisitHead::Own(head) = head { Some(head.clone()) } else { None };
                let revisit =
                    Some(Box::new(Revisit { url: revisit.url.as_deref().map(Into::into), head }));
                let context = Context { imposed, is_kept, revisit, ..self.context.clone() };
                Capture::of_record(record, name.clone(), &context, settings, Keep::Nothing)
                    .into_row()
            })
        };
        Decisions { as_served: self.revisits.iter().map(as_served).collect(), row, text }
    }

    /// `decisions` is `None` if the record was not read, for want of need or of its archive.
    fn write(&self, decisions: Option<Decisions>, tables: &mut Tables) -> io::Result<()> {
        let Decisions { row, text, as_served } =
            decisions.unwrap_or(Decisions { row: None, text: None, as_served: Vec::new() });
        let is_unreachable = self.could_change && row.is_none();
        let mut row = row.unwrap_or_else(|| self.row.clone());
        self.flags
            .iter()
            .copied()
            .chain(is_unreachable.then_some(ARCHIVE_UNREACHABLE.0))
            .for_each(|flag| rows::flag(&mut row, flag));
        if self.context.is_kept {
            rows::flag(&mut row, KEPT.0);
        }
        rows::withhold_guess(&mut row);
        for (at, (id, revisit, head)) in self.revisits.iter().enumerate() {
            let as_served = match head {
                RevisitHead::Unknown => None,
                _ if self.is_served_otherwise(revisit, head) => {
                    as_served.get(at).and_then(Option::as_ref)
                }
                _ => Some(&row),
            };
            tables.add_revisit(id.clone(), &self.id, &rows::revisit(revisit, &row, as_served))?;
        }
        if self.is_first {
            let answers = |row: &RecordRow| (row.charset.clone(), row.browser_charset.clone());
            tables.summary.changed += u64::from(answers(&row) != answers(&self.row));
            text.map_or(Ok(()), |text| tables.replace_text(&self.id, &row, text))?;
            tables.add(self.id.clone(), &row)?;
        }
        Ok(())
    }
}

pub(super) fn run(
    work: Work,
    catalog: &Catalog,
    overrides: &Overrides,
    archives: &mut Archives,
    tables: &mut Tables,
) -> io::Result<()> {
    let tasks = work.tasks.finish()?;
    let (mut tasks, mut unfinished) = (tasks.cursor()?, None);
    while let Some(part) = tasks.peek().map(|key| key.0.part.clone()) {
        let batch = next_batch(&mut tasks, &mut unfinished, overrides)?;
        let (to_read, settled): (Vec<_>, Vec<_>) =
            batch.into_iter().partition(Original::needs_record);
        settled.iter().try_for_each(|original| original.write(None, tables))?;
        let settings =
            Settings { overrides: overrides.clone(), ..settings_of(catalog.input(part.input)) };
        archives.read(
            &part,
            &Vec::from_iter(
                to_read.into_iter().map(|original| (Position::of(&original.row), original)),
            ),
            |original, record| {
                is_record_of(&original.row, record).then(|| original.decide(record, &settings))
            },
            |original, decisions| original.write(decisions, tables),
        )?;
    }
    Ok(())
}

/// The next records of one part. `unfinished` carries over one whose revisits may go on.
fn next_batch(
    tasks: &mut Tasks,
    unfinished: &mut Option<Original>,
    overrides: &Overrides,
) -> io::Result<Vec<Original>> {
    let part = tasks.peek().map(|key| key.0.part.clone());
    let mut batch = Vec::from_iter(unfinished.take());
    let (mut rows, mut evidence) = (0, None);
    while rows < BATCH
        && let Some(((id, _), task)) = tasks.pop_if(|key| Some(&key.0.part) == part.as_ref())?
    {
        match task {
            Task::SiteEvidence(found) => evidence = Some(found),
            Task::Row(row) => batch.push(Original::new(id, *row, evidence.take(), overrides)),
            Task::Revisit(own_id, mut row, head) => {
                if overrides.ruling(&row) == Some(Ruling::Keep) {
                    rows::flag(&mut row, KEPT.0);
                }
                let original = batch.last_mut().filter(|original| original.id == id);
                let original =
                    original.ok_or_else(|| io::Error::other("a table changed during the merge"))?;
                original.revisits.push((own_id, *row, head));
            }
        }
        rows += usize::from(evidence.is_none());
    }
    if let Some(last) = batch.last().filter(|last| tasks.peek().is_some_and(|key| key.0 == last.id))
    {
        *unfinished = Some(Original {
            id: last.id.clone(),
            row: last.row.clone(),
            context: last.context.clone(),
            flags: last.flags.clone(),
            is_first: false,
            revisits: Vec::new(),
            ..*last
        });
    }
    Ok(batch)
}
