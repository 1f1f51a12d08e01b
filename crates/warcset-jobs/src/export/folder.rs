//! An export to one file for each input, which a later run takes up.

use super::{
    conversion,
    exporter::Exporter,
    format::{Encoded, Format},
    label::Label,
    request::Summary,
    source::{self, Rows, Source},
};
use crate::inputs::{Input, Origin, Outcome};
use warcset_store::{Error, Location, Output, Result};

/// An input, under the name that the folder has for it.
struct Task {
    input: Input,
    file: Location,
    earlier: Option<Label>,
}

impl Exporter<'_> {
    pub fn to_folder(&self, folder: &Location) -> Result<Summary> {
        let tasks = self.inputs.iter().map(|input| self.task(input, folder));
        let tasks: Vec<Task> = tasks.collect::<Result<_>>()?;
        let (options, mut summary) = (self.options(), Summary::default());
        for task in &tasks {
            // An input that cannot be looked at fails when it is read, with its cause.
            let (size, fingerprint) = task.input.location.stat().unwrap_or_default();
            let label = Label::new(&format!("{fingerprint}\n{options}"));
            if !self.export.force && task.earlier.as_ref().is_some_and(|it| it.is_current(&label)) {
                self.observer.advance(size);
                summary.skipped_inputs += 1;
            } else {
                let Task { input, file, earlier } = task;
                summary.add(self.to_own_file(
                    &Source::Archive(input),
                    file,
                    earlier.as_ref(),
                    label,
                )?);
            }
        }
        Ok(summary)
    }

    /// A file is up to date while its input's rows are the same. `ahead` reads them first.
    pub fn tables_to_folder(
        &self,
        sources: &[Source],
        ahead: &Rows,
        folder: &Location,
    ) -> Result<Summary> {
        let (options, mut summary) = (self.options(), Summary::default());
        for source in sources {
            let file = self.file_of(source.name(), folder)?;
            let earlier = Label::of(&file).map_err(Error::output(&file))?;
            let label =
                Label::new(&format!("{}\n{options}", source::answers(ahead, source.name())?));
            if !self.export.force && earlier.as_ref().is_some_and(|it| it.is_current(&label)) {
                summary.skipped_inputs += 1;
            } else {
                summary.add(self.to_own_file(source, &file, earlier.as_ref(), label)?);
            }
        }
        Ok(summary)
    }

    fn options(&self) -> String {
        let settings = serde_json::to_string(&self.settings).unwrap_or_default();
        let repair = match self.export.repair {
            true => self.export.min_repair_confidence.to_string(),
            false => "false".into(),
        };
        format!("{settings}\n{repair}\n{}", self.export.filter.describe())
    }

    fn file_of(&self, input: &str, folder: &Location) -> Result<Location> {
        folder.join(&format!("{}.{}", Output::stem(input), self.format.extension()))
    }

    /// Refuses an input whose name is another archive's.
    fn task(&self, input: &Input, folder: &Location) -> Result<Task> {
        let named = |name: &str| -> Result<Task> {
            let file = self.file_of(name, folder)?;
            let mut input = input.clone();
            input.name = name.into();
            Ok(Task { input, earlier: Label::of(&file).map_err(Error::output(&file))?, file })
        };
        let origin = |task: &Task| task.earlier.as_ref().and_then(|label| label.origin);
        let task = named(&input.name)?;
        // A folder inside the crawl's would have its own files exported by the next run.
        if let Some(path) = task.file.path().filter(|path| self.guard.is_input(path)) {
            self.guard.check(path)?;
        }
        if task.earlier.is_none() {
            for name in input.location.other_names() {
                let other = named(&name)?;
                if origin(&other).is_some_and(|origin| origin.is_at(input)) {
                    return Ok(other);
                }
            }
        }
        if let Some(earlier) = origin(&task).filter(|it| it.captures > 0 && !it.is_at(input))
            && Origin::of(input, &self.settings).is_ok_and(|own| !own.starts_as(&earlier))
        {
            return Err(Error::Usage(format!(
                "{} is from another archive named {}; name this one by a longer path or under a \
                 shorter --base, or remove that file",
                task.file, input.name
            )));
        }
        Ok(task)
    }

    fn to_own_file(
        &self,
        source: &Source,
        file: &Location,
        earlier: Option<&Label>,
        mut label: Label,
    ) -> Result<Summary> {
        let (mut writer, name) = (self.stage(file)?, file.to_string());
        let (summary, captures) = self.copy(source, &mut writer, &name)?;
        let has_failed = summary.troubled.iter().any(Outcome::is_failure);
        // A new filter may rightly leave nothing of a whole input.
        let is_filtered = summary.filtered_out > 0 && summary.troubled.is_empty();
        if (has_failed || (summary.exported == 0 && !is_filtered)) && self.holds(file, |_| true)? {
            return Ok(Summary { kept: vec![name], ..summary.unwritten() });
        } else if has_failed {
            return Ok(summary.unwritten());
        }
        if let Source::Archive(input) = source {
            let mut origin = Origin::of(input, &self.settings)?;
            origin.captures = captures;
            let is_cut =
                |earlier: Origin| earlier.starts_as(&origin) && earlier.captures > captures;
            if !self.export.force && earlier.and_then(|it| it.origin).is_some_and(is_cut) {
                return Ok(Summary { kept: vec![name], ..summary.unwritten() });
            }
            label.origin = Some(origin);
        }
        let commit = || {
            if summary.exported == 0 && self.format == Format::Warc {
                writer.push(Encoded::Bytes(conversion::warcinfo(source.name())?))?;
            }
            writer.finish()?.commit(file, Some(&label))
        };
        commit().map_err(Error::output(file))?;
        Ok(Summary { files: 1, ..summary })
    }
}
