//! What there is to do for each record, gathered so that its archive is read once, in order.

use super::{catalog::RecordId, filter::Filter};
use serde::{Deserialize, Serialize};
use std::{io, sync::Arc};
use warcset_captures::{
    profile::LendingKind,
    read::{Context, Head, Lent},
};
use warcset_charset::{Charset, Referrer};
use warcset_store::sorter::{Budget, Sorter};
use warcset_tables::RecordRow;

/// What the whole site says of an open capture.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SiteEvidence {
    pub lent: Option<Loan>,
    pub site: Vec<(Charset, u32)>,
    /// False if the scan had all of `site`.
    pub site_is_news: bool,
    pub is_over_limit: bool,
    /// Whether a page that could have lent to it is out of reach.
    pub lacks_archive: bool,
}

/// A [`Lent`] in a form that can be spilled.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Loan {
    kind: LendingKind,
    pub lent: Charset,
    charset: Option<Charset>,
    pub url: Arc<str>,
}

impl SiteEvidence {
    pub fn of(context: Context, site_is_news: bool, lacks_archive: bool) -> Self {
        let loan = |Lent { referrer, url }| {
            Some(Loan {
                kind: LendingKind::of(referrer.kind)?,
                lent: referrer.lent,
                charset: referrer.charset,
                url,
            })
        };
        Self {
            lent: context.lent.and_then(loan),
            site: context.site,
            site_is_news,
            is_over_limit: context.is_over_limit,
            lacks_archive,
        }
    }

    /// A link from another site, which only the scan can know of, stands unless the site has one.
    pub fn add_to(&self, context: &mut Context) {
        if let Some(Loan { kind, lent, charset, url }) = &self.lent {
            context.lent = Some(Lent {
                referrer: Referrer::new(kind.get(), *lent, *charset),
                url: url.clone(),
            });
        }
        context.site.clone_from(&self.site);
    }
}

/// The HTTP head that a revisit is served with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum RevisitHead {
    /// It has none, or one that says the same.
    Originals,
    Own(Head<'static>),
    /// Its archive is out of reach.
    Unknown,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Task {
    SiteEvidence(SiteEvidence),
    Row(Box<RecordRow>),
    /// A revisit of this record, with its own id.
    Revisit(RecordId, Box<RecordRow>, RevisitHead),
}

/// A record's tasks come back in the order of their kinds.
pub(super) struct Work {
    pub tasks: Sorter<(RecordId, u8), Task>,
    records: Filter,
}

impl Work {
    pub fn new(budget: &Budget) -> Self {
        Self { tasks: Sorter::new(budget), records: Filter::new() }
    }

    pub fn push(&mut self, id: RecordId, task: &Task) -> io::Result<()> {
        let order = match task {
            Task::SiteEvidence(_) => 0,
            Task::Row(_) => 1,
            Task::Revisit(..) => 2,
        };
        if order != 1 {
            self.records.insert(id.hash());
        }
        self.tasks.push((id, order), task)
    }

    /// Whether a record's row may be needed for a task.
    pub fn may_need(&self, id: &RecordId) -> bool {
        self.records.may_hold(id.hash())
    }
}
