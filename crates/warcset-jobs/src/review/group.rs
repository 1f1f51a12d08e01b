//! The captures that one choice settles, in bounded room. The page's script reads these as JSON.

use super::{
    question::{Doubt, Question},
    rows::{self, folder, root},
};
use crate::garbled::{Fate, Policy, Reason, fate};
use serde::Serialize;
use std::collections::BTreeMap;
use warcset_tables::RecordRow;

/// Past this many folders of a host, the rest are counted together.
const MOST_FOLDERS: usize = 30;

/// A file's name and a record's index in it.
pub(super) type Key = (String, i64);
type WithOriginal = (RecordRow, Option<Box<RecordRow>>);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Group {
    pub site: String,
    pub host: String,
    pub title: String,
    pub advice: String,
    pub count: u64,
    pub charset: Option<String>,
    pub settled: Option<String>,
    pub is_evident: bool,
    pub wants_fix: bool,
    /// The first captures, and then the folders of the rest.
    pub members: Vec<Member>,
    pub examples: Vec<Example>,
    #[serde(skip)]
    pub doubt: Doubt,
    #[serde(skip)]
    pub rivals: Vec<String>,
    /// The rows to make examples of: one for each text, and revisits last, with their originals.
    #[serde(skip)]
    pub rows: BTreeMap<(bool, Option<i64>), WithOriginal>,
}

#[derive(Default, Serialize)]
pub(super) struct Member {
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// Only in a sample, whose labels have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// For a folder: how many captures it stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
    /// For a revisit: the capture that an encoding's rule has to name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original: Option<Box<Member>>,
    #[serde(skip)]
    pub original_key: Option<Key>,
}

#[derive(Serialize)]
pub(super) struct Example {
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    pub evidence: Vec<(&'static str, String)>,
    pub notice: String,
    /// A few lines in base 64, to preview any other encoding on.
    pub bytes: String,
    pub readings: Vec<Reading>,
}

#[derive(Serialize)]
pub(super) struct Reading {
    /// What a rule for it says.
    pub choice: String,
    pub name: String,
    pub note: String,
    /// Empty if it is unknown.
    pub lang: String,
    pub dir: &'static str,
    /// Each line's parts, of which every second differs from the rival's.
    pub lines: Vec<Vec<String>>,
}

/// Captures on no card, which a rule for their folder or site could change all the same.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Bystanders {
    /// Empty if they may be anywhere on the host.
    pub url: String,
    pub charset: Option<String>,
    pub is_evident: bool,
    pub wants_fix: bool,
    pub count: u64,
}

pub(super) fn original_key(row: &RecordRow) -> Option<Key> {
    Some((row.original_filename.as_deref()?.into(), row.original_record_index?))
}

/// Whether `keep` would change anything for it.
fn wants_fix(row: &RecordRow) -> bool {
    !matches!(fate(row, Policy::default()), Fate::Sound | Fate::LeftOut(Reason::Kept))
}

impl Member {
    pub fn of(row: &RecordRow) -> Self {
        let (url, time) = (rows::url(row).into(), rows::time(row));
        Self { url, time, original_key: original_key(row), ..Self::default() }
    }
}

impl Group {
    pub fn new(row: &RecordRow, doubt: Doubt, (title, advice): (String, String)) -> Self {
        Self {
            site: rows::site(row).into(),
            host: rows::host(row).into(),
            title,
            advice,
            count: 0,
            charset: None,
            settled: None,
            is_evident: false,
            wants_fix: false,
            members: Vec::new(),
            examples: Vec::new(),
            doubt,
            rivals: Vec::new(),
            rows: BTreeMap::new(),
        }
    }

    pub fn asking(question: &Question, row: &RecordRow) -> Self {
        Self {
            charset: question.charset.map(Into::into),
            settled: question.settled.map(Into::into),
            is_evident: question.is_evident,
            rivals: question.rivals.iter().map(|&it| it.into()).collect(),
            ..Self::new(row, question.doubt, question.wording())
        }
    }

    pub fn add(&mut self, row: RecordRow, most_listed: usize, most_examples: usize) {
        self.count += 1;
        self.wants_fix |= wants_fix(&row);
        if self.members.len() < most_listed {
            self.members.push(Member::of(&row));
            self.rows.entry((rows::is_revisit(&row), row.text_hash)).or_insert((row, None));
            if self.rows.len() > most_examples {
                self.rows.pop_last();
            }
            return;
        }
        let (url, folders) = (rows::url(&row), &mut self.members[most_listed..]);
        let place = |url: &str| folders.iter().position(|it| it.url == url);
        let url = match place(folder(url)) {
            _ if self.host.is_empty() => "",
            None if folders.len() >= MOST_FOLDERS => root(url),
            _ => folder(url),
        };
        match place(url) {
            Some(at) => *folders[at].count.get_or_insert(0) += 1,
            None => {
                self.members.push(Member { url: url.into(), count: Some(1), ..Member::default() })
            }
        }
    }

    /// What is left to know of a group that finds no room.
    pub fn into_bystanders(self) -> Bystanders {
        let Self { charset, is_evident, wants_fix, count, .. } = self;
        Bystanders { url: String::new(), charset, is_evident, wants_fix, count }
    }
}

impl Bystanders {
    pub fn add(all: &mut Vec<Self>, row: &RecordRow) {
        let (is_evident, wants_fix) = (rows::is_evident(row), wants_fix(row));
        if is_evident && !wants_fix {
            return;
        }
        let charset = row.charset.as_deref();
        let place = |url: &str| {
            all.iter().position(|it| {
                (&*it.url, it.charset.as_deref(), it.is_evident, it.wants_fix)
                    == (url, charset, is_evident, wants_fix)
            })
        };
        let url = Some(folder(rows::url(row)))
            .filter(|url| all.len() < MOST_FOLDERS || place(url).is_some())
            .unwrap_or_default();
        match place(url) {
            Some(at) => all[at].count += 1,
            None => {
                let (url, charset) = (url.into(), charset.map(Into::into));
                all.push(Self { url, charset, is_evident, wants_fix, count: 1 });
            }
        }
    }
}
