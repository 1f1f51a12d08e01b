//! The note of what a folder was made with.

use super::read::Output;
use crate::Result;
use warcset_tables::{Layout, Text, table};

pub(super) const STEM: &str = "folder";

table! {
    /// The one row of a hidden table, which so has checksums too.
    pub struct SettingsRow as ".settings" {
        /// As in `inputs`.
        settings: Text,
        /// `--base`, absolute and without any secret.
        base: Option<Text>,
        /// The name that the overrides were read under.
        overrides_file: Text,
        /// All that it held.
        overrides: Text,
    }
}

impl Output {
    /// The note, if there is a sound one.
    pub fn remembered(&self) -> Result<Option<SettingsRow>> {
        Ok(self.rows_if_sound(STEM)?.next())
    }

    /// Replaces the note of a prepared folder.
    pub fn remember(&self, row: SettingsRow) -> Result<()> {
        let mut writer = self.writer(Layout::Scan)?;
        writer.push(row).map_err(self.error())?;
        self.store.put(STEM, self.finish(writer)?).map_err(self.error())
    }
}
