//! Writes text captures as UTF-8: as WARC conversion records, WET, a Parquet table or lines of JSON.

mod conversion;
mod earlier;
mod exporter;
mod filter;
mod folder;
mod format;
mod label;
mod request;
mod row;
mod source;
mod staged;

pub use filter::Filter;
pub use format::Format;
pub use request::{Export, Summary};

use crate::{
    find::Collection,
    inputs::{Input, Observer},
};
use exporter::Exporter;
use source::{Source, sorting};
use std::path::{Path, PathBuf};
use warcset_captures::Settings;
use warcset_store::{Error, Location, Result, Storage, file::Guard};

enum Destination {
    Stdout,
    File,
    Folder,
}

impl Export<'_> {
    /// Reads the inputs on the current rayon pool. A file appears only once it is whole, and never
    /// replaces an earlier export for want of a good read.
    pub fn run(
        &self,
        inputs: &[Input],
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        self.run_with_storage(Location::new("")?.storage(), inputs, settings, observer)
    }

    /// As [`run`](Self::run), with an output on S3 reached by `storage`.
    pub fn run_with_storage(
        &self,
        storage: &Storage,
        inputs: &[Input],
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        let output = Location::with_storage(self.output, storage)?;
        let (destination, format) = self.destination(&output)?;
        let archives = inputs.iter().filter_map(|input| input.location.path());
        let exporter = self.exporter(format, inputs, archives, settings, observer);
        let sources = Vec::from_iter(inputs.iter().map(Source::Archive));
        match destination {
            Destination::Stdout => exporter.to_stdout(&sources),
            Destination::File => exporter.to_file(&sources, &output),
            Destination::Folder => exporter.to_folder(&output),
        }
    }

    /// As [`run`](Self::run), with the answers that the tables of a scan or merge have. Of
    /// `settings`, only the overrides and the language count.
    pub fn run_on_tables(
        &self,
        collection: &Collection,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        let output = Location::with_storage(self.output, collection.tables().location().storage())?;
        let (destination, format) = self.destination(&output)?;
        let archives = collection.inputs().filter_map(|input| input.location.as_deref());
        let exporter = self.exporter(format, &[], archives.map(Path::new), settings, observer);
        let sorted = source::sorted_rows(collection)?;
        let [rows, ahead] = [(); 2].map(|()| sorted.cursor().map_err(sorting));
        let rows = rows?.into();
        let sources = Vec::from_iter(
            collection.inputs().map(|input| Source::Tables(collection, input, &rows)),
        );
        match destination {
            Destination::Stdout => exporter.to_stdout(&sources),
            Destination::File => exporter.to_file(&sources, &output),
            Destination::Folder => exporter.tables_to_folder(&sources, &ahead?.into(), &output),
        }
    }

    fn exporter<'a>(
        &'a self,
        format: Format,
        inputs: &'a [Input],
        archives: impl Iterator<Item = &'a Path>,
        settings: &Settings,
        observer: &'a dyn Observer,
    ) -> Exporter<'a> {
        let mut settings = settings.clone();
        settings.charset.repair |= self.repair;
        let others = self.other_inputs.iter().map(PathBuf::as_path);
        let guard = Guard::new(format.content(), archives.chain(others));
        Exporter { export: self, format, guard, inputs, settings, observer }
    }

    fn destination(&self, output: &Location) -> Result<(Destination, Format)> {
        let name = self.output.to_string_lossy();
        let fault = |cause: &str| Err(Error::Usage(format!("{output}: {cause}")));
        match (Format::of_name(&name), self.format) {
            _ if name == "-" => Ok((Destination::Stdout, self.format.unwrap_or(Format::Jsonl))),
            (Some(named), Some(given)) if named != given => {
                fault(&format!("the name says {}, not {}", named.extension(), given.extension()))
            }
            (Some(named), _) => Ok((Destination::File, named)),
            (None, Some(given)) if self.output.extension().is_none() => {
                Ok((Destination::Folder, given))
            }
            (None, given) if name.ends_with('/') || output.path().is_some_and(Path::is_dir) => {
                Ok((Destination::Folder, given.unwrap_or(Format::Parquet)))
            }
            (None, _) => fault(
                "expected a name that ends in .warc.gz or .parquet, in .jsonl, .jsonl.gz or .wet.gz, or in / for a folder",
            ),
        }
    }
}
