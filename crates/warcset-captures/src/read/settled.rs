//! The rows of captures that nothing else can change, which each worker puts in columns of its own.

use super::{capture::CaptureView, header::bounded, neighbours::Neighbours};
use crate::{Position, profile::Profile};
use compact_str::CompactString;
use std::{borrow::Cow, collections::VecDeque, io, mem, sync::Arc};
use warcset_archive::RecordKind;
use warcset_store::identity::{Digest, Term};
use warcset_tables::{Batch, Columns, Count, Keys, RecordRow, RecordView, Text, table};

table! {
    /// The columns that only the records around a capture can tell.
    struct Late<'a> as "records" {
        /// As in `records`.
        warc_record_index: i64,
        /// As in `records`.
        accept_charset: Option<Cow<'a, str>>,
        /// As in `records`.
        crawler_charset: Option<Cow<'a, str>>,
    }
}

/// What phase two needs of a capture that is a row already.
pub(crate) struct Note {
    pub position: Position,
    pub profile: Option<Profile>,
    pub rule: Option<usize>,
    pub is_revisit: bool,
}

/// All that is kept of a row until its turn comes.
struct Waiting {
    note: Note,
    guessed_charset: Option<CompactString>,
    term: Term,
    count: Count,
}

/// A run of records, while a worker reads it.
pub(super) struct Gathering {
    /// A copy of its own, so that no two threads count references to one.
    pub filename: Arc<str>,
    columns: io::Result<Columns<RecordRow>>,
    waiting: VecDeque<Waiting>,
    keys: Keys,
    /// Its memory serves every row.
    flags: Vec<Text>,
}

impl Gathering {
    pub fn new(filename: &str) -> Self {
        let (columns, waiting, keys, flags) = Default::default();
        Self { filename: filename.into(), columns: Ok(columns), waiting, keys, flags }
    }

    pub fn add(&mut self, mut capture: CaptureView) {
        let (position, kind) = (capture.position(), capture.record_kind());
        let (header, filename) = (mem::take(&mut capture.header), self.filename.clone());
        let flags = mem::take(&mut self.flags);
        let mut row = RecordView { warc_filename: filename, flags, ..RecordView::default() };
        header.move_to(&mut row);
        capture.add_to(&mut row, bounded);
        let is_revisit = kind == Some(RecordKind::Revisit);
        self.waiting.push_back(Waiting {
            note: Note { position, profile: capture.profile, rule: capture.rule, is_revisit },
            guessed_charset: row.crawler_charset.take().map(Into::into),
            term: Term::of(&row),
            count: self.keys.count(&row),
        });
        if let Ok(Err(error)) = self.columns.as_mut().map(|columns| columns.append(&row)) {
            self.columns = Err(error);
        }
        row.flags.clear();
        self.flags = row.flags;
    }

    /// `None` without rows.
    pub fn finish(self) -> Option<Run> {
        let Self { columns, waiting, .. } = self;
        (!waiting.is_empty()).then(|| Run { rows: columns.map(|mut it| it.finish()), waiting })
    }
}

/// A run's rows, which still lack their late columns.
pub(crate) struct Run {
    rows: io::Result<Batch<RecordRow>>,
    waiting: VecDeque<Waiting>,
}

/// Consecutive rows of `records`, and what they add to their input's totals.
pub struct SettledRows {
    /// The rows.
    pub batch: Batch<RecordRow>,
    /// What each adds to `stats`.
    pub counts: Vec<Count>,
    /// Of them all.
    pub digest: Digest,
}

/// Completes the rows of runs in file order.
#[derive(Default)]
pub(crate) struct Settled {
    runs: VecDeque<(Batch<RecordRow>, VecDeque<Waiting>)>,
    /// The rows of the first run that have been given out, and the complete ones after those.
    given: usize,
    late: Columns<Late<'static>>,
    counts: Vec<Count>,
    digest: Digest,
}

impl Settled {
    pub fn add_run(&mut self, Run { rows, waiting }: Run) -> io::Result<()> {
        self.runs.push_back((rows?, waiting));
        Ok(())
    }

    /// Completes the next row.
    pub fn complete(&mut self, index: u64, neighbours: &Neighbours) -> io::Result<Note> {
        let next = self.runs.front_mut().and_then(|run| run.1.pop_front());
        let Waiting { mut note, guessed_charset, term, count } =
            next.expect("a run comes before its rows");
        let crawler_charset = neighbours.crawler_charset.as_ref().or(guessed_charset.as_ref());
        self.late.append(&Late {
            warc_record_index: index.cast_signed(),
            accept_charset: neighbours.accept_charset.as_ref().map(Into::into),
            crawler_charset: crawler_charset.map(Into::into),
        })?;
        self.digest.add_term(index.cast_signed(), term);
        self.counts.push(count);
        note.position.index = index;
        Ok(note)
    }

    /// Whether the first run is complete, and must be taken before the next row.
    pub fn is_due(&self) -> bool {
        self.runs.front().is_some_and(|run| run.1.is_empty())
    }

    /// The rows that have been completed since the last call.
    pub fn take(&mut self) -> Option<SettledRows> {
        let (batch, waiting) = self.runs.front_mut().filter(|_| self.late.rows() > 0)?;
        let rows = self.given..self.given + self.late.rows();
        self.given = rows.end;
        let batch = batch.slice(rows).complete(self.late.finish());
        if waiting.is_empty() {
            self.runs.pop_front();
            self.given = 0;
        }
        Some(SettledRows {
            batch,
            counts: mem::take(&mut self.counts),
            digest: mem::take(&mut self.digest),
        })
    }
}
