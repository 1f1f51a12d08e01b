//! One stem's files, opened together.

use super::{
    manifest::Manifest,
    store::{INPUTS, Opener, REQUIRED, SUFFIX, TEXT, if_present},
};
use crate::{Error, Result, identity};
use std::{fs::File, io};
use warcset_tables::{Footer, InputRow, RecordRow, Row, Selection};

/// The tables of one input, or of one shard of a merge, as they were at one moment. A scan that
/// replaces them meanwhile does not disturb it.
pub struct Snapshot {
    pub(super) root: String,
    pub(super) stem: String,
    pub(super) is_merged: bool,
    pub(super) files: Vec<(&'static str, Opener)>,
}

impl Snapshot {
    /// Whether the stem should have `R`'s table. Only `text` is optional.
    pub fn has<R: Row>(&self) -> bool {
        R::TABLE == INPUTS || self.tables().contains(&R::TABLE)
    }

    /// The rows of `R`'s table. The error for a missing or damaged file says how to restore it.
    pub fn rows<R: Row>(&self) -> Result<impl Iterator<Item = Result<R>> + use<R>> {
        self.select(&Selection::default())
    }

    /// The same, for some columns or row groups.
    pub fn select<R: Row>(
        &self,
        selection: &Selection,
    ) -> Result<impl Iterator<Item = Result<R>> + use<R>> {
        let damaged = self.damaged(R::TABLE);
        let rows = self.footer(R::TABLE)?.select(selection).map_err(&damaged)?;
        Ok(rows.map(move |row| row.map_err(&damaged)))
    }

    /// How many rows `R`'s table has.
    pub fn count<R: Row>(&self) -> Result<u64> {
        Ok(self.footer(R::TABLE)?.count())
    }

    /// The rows of `records`, with the columns that say what an input holds.
    pub fn held(&self) -> Result<impl Iterator<Item = Result<RecordRow>> + use<>> {
        self.select(&Selection::default().columns(identity::COLUMNS))
    }

    pub(super) fn open(&self, table: &str) -> io::Result<File> {
        let (_, open) =
            self.files.iter().find(|file| file.0 == table).ok_or(io::ErrorKind::NotFound)?;
        open()
    }

    pub(super) fn footer(&self, table: &str) -> Result<Footer> {
        let file = self.open(table).map_err(|error| {
            let advice = format!("this table is missing; {}", self.remedy());
            let is_missing = error.kind() == io::ErrorKind::NotFound;
            let error = if is_missing { io::Error::new(error.kind(), advice) } else { error };
            Error::Output(self.path(table), error)
        })?;
        Footer::read(file).map_err(self.damaged(table))
    }

    /// `None` for a missing or cut file. One that cannot be fetched is an error.
    pub(super) fn footer_if_whole(&self, table: &str) -> Result<Option<Footer>> {
        let file = if_present(self.open(table)).map_err(Error::output(self.path(table)))?;
        Ok(file.and_then(|file| Footer::read(file).ok()))
    }

    /// The tables that the stem should have beside `inputs`.
    pub(super) fn tables(&self) -> Vec<&'static str> {
        let manifest = self.footer(INPUTS).ok().as_ref().and_then(Manifest::of);
        let has_text =
            manifest.map_or_else(|| self.asks_for_text(), |m| m.sizes.contains_key(TEXT));
        REQUIRED.into_iter().chain(has_text.then_some(TEXT)).collect()
    }

    /// A release without `text` drops the manifest when it notes that an input has moved.
    fn asks_for_text(&self) -> bool {
        let row = self.rows::<InputRow>().ok().and_then(|mut rows| rows.next()?.ok());
        let settings = row.and_then(|row| serde_json::from_str(&row.settings).ok());
        settings.is_some_and(|settings: serde_json::Value| settings[TEXT].is_string())
    }

    fn path(&self, table: &str) -> String {
        format!("{}/{table}/{}{SUFFIX}", self.root.trim_end_matches('/'), self.stem)
    }

    fn remedy(&self) -> &'static str {
        match self.is_merged {
            true => "`warcset merge --force` writes it again",
            false => "the next scan of its input with --verify-tables writes it again",
        }
    }

    pub(super) fn damaged(&self, table: &str) -> impl Fn(io::Error) -> Error + use<> {
        let (path, remedy) = (self.path(table), self.remedy());
        move |error| {
            let advice = format!("this table is cut or damaged ({error}); {remedy}");
            Error::Output(path.clone(), io::Error::new(error.kind(), advice))
        }
    }
}
