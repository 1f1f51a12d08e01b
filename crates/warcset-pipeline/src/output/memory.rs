//! What a folder was made with, so that a run which leaves a flag out goes on as before.

use super::read::Output;
use crate::{Location, Overrides, Result, Settings};
use rayon::prelude::*;
use warcset_tables::{InputRow, Layout, Text, table};

pub(super) const STEM: &str = "folder";

table! {
    /// The one row of a hidden table, which so has checksums too.
    pub(crate) struct SettingsRow as ".settings" {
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

/// The settings of a folder.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    /// Its `--base`.
    pub base: Option<Location>,
    /// Its other settings. A merge has only overrides. Of those that an earlier release was given,
    /// only the hash is known.
    pub settings: Settings,
}

impl Memory {
    fn row(&self) -> SettingsRow {
        let base = self.base.as_ref().map(|base| match base.path() {
            Some(_) => base.absolute(),
            None => base.to_string(),
        });
        SettingsRow {
            settings: serde_json::to_string(&self.settings).unwrap_or_default().into(),
            base: base.map(Into::into),
            overrides_file: self.settings.overrides.file().to_owned().into(),
            overrides: self.settings.overrides.text().to_owned().into(),
        }
    }
}

impl Output {
    pub(crate) fn remembered(&self) -> Result<Option<SettingsRow>> {
        Ok(self.rows_if_sound(STEM)?.next())
    }

    /// The settings that the last run had. The defaults, if the folder is new.
    pub fn recall(&self) -> Result<Memory> {
        let Some(row) = self.remembered()? else { return self.infer() };
        let mut settings: Settings = serde_json::from_str(&row.settings).unwrap_or_default();
        if let Ok(overrides) = Overrides::parse(&row.overrides_file, &row.overrides) {
            settings.overrides = overrides;
        }
        let at =
            |base: Text| Location::of_name_in((*base).as_ref(), None, self.location().storage());
        Ok(Memory { base: row.base.map(at).transpose()?, settings })
    }

    /// A folder that has no note of its settings has those of its latest input, and keeps any text
    /// and overrides that others have.
    fn infer(&self) -> Result<Memory> {
        let stems = self.stems()?.into_par_iter().filter(|stem| Self::shard_of(stem).is_none());
        let rows = stems.filter_map(|stem| self.input_row(&stem).transpose());
        let mut rows: Vec<InputRow> = rows.collect::<Result<_>>()?;
        rows.sort_by_key(|row| row.finished_at.0);
        let mut settings = Settings::default();
        for mut later in
            rows.iter().filter_map(|row| serde_json::from_str::<Settings>(&row.settings).ok())
        {
            later.text = later.text.or(settings.text);
            if later.overrides.is_empty() {
                later.overrides = settings.overrides;
            }
            settings = later;
        }
        Ok(Memory { base: None, settings })
    }

    /// Notes the settings of a run in a prepared folder.
    pub(crate) fn remember(&self, memory: &Memory) -> Result<()> {
        let row = memory.row();
        // A cluster's tasks each have the rules under a name of their own.
        let unnamed = |row: &SettingsRow| SettingsRow { overrides_file: "".into(), ..row.clone() };
        if self.remembered()?.is_some_and(|old| unnamed(&old) == unnamed(&row)) {
            return Ok(());
        }
        let mut writer = self.writer(Layout::Scan)?;
        writer.push(row).map_err(self.error())?;
        self.store.put(STEM, self.finish(writer)?).map_err(self.error())
    }
}
