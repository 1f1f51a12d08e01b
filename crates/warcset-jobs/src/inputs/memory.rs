//! What a folder was made with, so that a run which leaves a flag out goes on as before.

use rayon::prelude::*;
use warcset_captures::{Overrides, Settings};
use warcset_store::{Location, Output, Result, SettingsRow};
use warcset_tables::{InputRow, Text};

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

    /// The settings that the last run had. The defaults, if the folder is new.
    pub fn recall(output: &Output) -> Result<Self> {
        let Some(row) = output.remembered()? else { return Self::infer(output) };
        let mut settings: Settings = serde_json::from_str(&row.settings).unwrap_or_default();
        if let Ok(overrides) = Overrides::parse(&row.overrides_file, &row.overrides) {
            settings.overrides = overrides;
        }
        let at =
            |base: Text| Location::of_name_in((*base).as_ref(), None, output.location().storage());
        Ok(Self { base: row.base.map(at).transpose()?, settings })
    }

    /// A folder that has no note of its settings has those of its latest input, and keeps any text
    /// and overrides that others have.
    fn infer(output: &Output) -> Result<Self> {
        let stems = output.stems()?.into_par_iter().filter(|stem| Output::shard_of(stem).is_none());
        let rows = stems.filter_map(|stem| output.input_row(&stem).transpose());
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
        Ok(Self { base: None, settings })
    }

    /// Notes the settings of a run in a prepared folder.
    pub(crate) fn keep_in(&self, output: &Output) -> Result<()> {
        let row = self.row();
        // A cluster's tasks each have the rules under a name of their own.
        let unnamed = |row: &SettingsRow| SettingsRow { overrides_file: "".into(), ..row.clone() };
        if output.remembered()?.is_some_and(|old| unnamed(&old) == unnamed(&row)) {
            return Ok(());
        }
        output.remember(row)
    }
}
