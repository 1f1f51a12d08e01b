//! `read_warcset`: its arguments and columns.

use crate::{
    Result,
    capi::{Arguments, TableFunction, Type},
    glob,
    stream::{Request, Stream},
};
use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Fields};
use std::ffi::CStr;
use warcset_captures::{Settings, TextForm};
use warcset_jobs::inputs::{Input, Inputs};
use warcset_store::{Location, Storage};
use warcset_tables::RecordRow;

pub struct ReadWarcset {
    inputs: Vec<Input>,
    settings: Settings,
    ignores_errors: bool,
}

impl TableFunction for ReadWarcset {
    const NAME: &CStr = c"read_warcset";
    const NAMED: &[(&CStr, Type)] =
        &[(c"text", Type::Varchar), (c"repair", Type::Boolean), (c"ignore_errors", Type::Boolean)];
    type Run = Stream;

    fn bind(Arguments { paths, named }: Arguments) -> Result<Self> {
        let is_set = |name| named.get(name).is_some_and(|value| value == "true");
        let text = match named.get(c"text").map(|form| form.to_lowercase()).as_deref() {
            None | Some("none" | "false") => None,
            Some("full" | "true") => Some(TextForm::Full),
            Some("visible") => Some(TextForm::Visible),
            Some(other) => Err(format!("text is 'none', 'full' or 'visible', not '{other}'"))?,
        };
        let mut settings = Settings { text, ..Settings::default() };
        settings.charset.repair = is_set(c"repair");
        Ok(Self { inputs: find(&paths)?, settings, ignores_errors: is_set(c"ignore_errors") })
    }

    fn fields(&self) -> Fields {
        let mut fields = warcset_tables::schema::<RecordRow>().fields().to_vec();
        let text = Field::new("text", DataType::LargeUtf8, true);
        fields.extend(self.settings.text.map(|_| text.into()));
        fields.into()
    }

    fn start(&self, columns: Vec<usize>, most_rows: usize, threads: usize) -> Result<Stream> {
        let (settings, ignores_errors) = (self.settings.clone(), self.ignores_errors);
        let request = Request { settings, columns, most_rows, ignores_errors };
        Stream::start(self.inputs.clone(), request, threads)
    }

    fn next(stream: &Stream) -> Result<Option<RecordBatch>> {
        stream.next()
    }
}

fn find(paths: &[String]) -> Result<Vec<Input>> {
    if paths.is_empty() || paths.iter().any(String::is_empty) {
        return Err("no path is given".into());
    }
    let storage = Storage::default();
    let mut inputs = Inputs::with_storage(None, &storage);
    for given in paths {
        let location = Location::with_storage(given, &storage)?;
        let Some(pattern) = location.path() else {
            inputs.add(location)?;
            continue;
        };
        let files = glob::expand(pattern)?;
        if files.is_empty() {
            return Err(format!("no file matches {given}").into());
        }
        for file in files {
            inputs.add(Location::with_storage(file, &storage)?)?;
        }
    }
    Ok(inputs.into_vec().into_iter().map(Input::anchored).collect::<Result<_, _>>()?)
}
