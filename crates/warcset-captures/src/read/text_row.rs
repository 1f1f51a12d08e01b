//! A capture's row of `text`.

use crate::{Settings, TextForm, read::Capture};
use warcset_tables::{TextRow, Timestamp};

impl Capture {
    /// Its `text` column under `settings.text` and `settings.charset.repair`. `None` if the
    /// settings ask for no text, or [`decode`](Self::decode) gives none.
    pub fn table_text(&self, settings: &Settings) -> Option<String> {
        let (form, text) = (settings.text?, self.decode(settings.charset.repair)?);
        Some(match form {
            TextForm::Full => text.into_owned(),
            TextForm::Visible => warcset_charset::visible_text(&text, self.analysis()?.kind),
        })
    }

    /// Its row of `text`, if it has a [`table_text`](Self::table_text).
    pub fn text_row(&self, settings: &Settings) -> Option<TextRow> {
        Some(TextRow {
            text: self.table_text(settings)?.into(),
            warc_filename: self.warc_filename().into(),
            warc_record_index: self.position().index as i64,
            url: self.url().map(|url| url.to_owned().into()),
            fetch_time: self.fetch_time().map(Timestamp),
        })
    }
}
