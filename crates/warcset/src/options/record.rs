//! The arguments that name one record, or a plain file.

use super::inputs::RemoteArgs;
use anyhow::Result;
use clap::{ArgGroup, Args};
use std::{ffi::OsString, io, ops::RangeInclusive, path::Path, sync::Arc};
use warcset_archive::{Archive, FileSource, date::parse_prefix};
use warcset_captures::{
    Settings,
    read::{Capture, PlainFile},
};
use warcset_jobs::find::{Collection, Selector, lookup_in};
use warcset_store::{Error, Location, Output, is_archive_name};

/// One record of an archive or a collection, or a plain file.
#[derive(Args)]
#[command(group(ArgGroup::new("record").args(["index", "offset", "url"])))]
pub struct RecordArgs {
    /// An archive or any warc_filename; the tables of a scan or merge; a plain file, or - for stdin
    #[arg(value_name = "SOURCE")]
    archive: OsString,
    /// The record's warc_record_index
    #[arg(long, value_name = "N")]
    index: Option<u64>,
    /// The record's warc_record_offset, which needs no search
    #[arg(long, value_name = "N")]
    offset: Option<u64>,
    /// The latest capture of this URL, or where a plain file is from
    #[arg(long)]
    url: Option<String>,
    /// With --url, the capture nearest to a date: 2004, 2004-05-06, or a prefix of YYYYMMDDhhmmss
    #[arg(long, value_name = "DATE", requires = "url", conflicts_with_all = ["index", "offset"], value_parser = parse_prefix)]
    at: Option<RangeInclusive<i64>>,
    /// The header that a plain file was served with [default: by its extension, or sniffed]
    #[arg(long, value_name = "TYPE", conflicts_with_all = ["index", "offset", "at"])]
    content_type: Option<String>,
    /// The prefix that a scan left out of the name
    #[arg(long, value_name = "PREFIX")]
    base: Option<OsString>,
    /// Never read the rest of the archive for a referrer or the site's other pages
    #[arg(long)]
    alone: bool,
    #[command(flatten)]
    remote: RemoteArgs,
}

/// What the arguments name.
pub struct Selected {
    /// With its payload, and its record if it has one.
    pub capture: Capture,
    /// Its `warc_filename`, or the plain file's name.
    pub name: String,
    /// Unknown for a record that was reached by a seek.
    pub index: Option<u64>,
}

impl RecordArgs {
    /// The rest of an archive is read only if `needs_context` says so of the lone capture.
    pub fn find(
        &self,
        settings: &Settings,
        needs_context: impl FnOnce(&Capture) -> bool,
    ) -> Result<Selected> {
        let source = self.remote.location(&self.archive)?;
        let usage = |cause: &str| Error::Usage(format!("{source}: {cause}"));
        let by_position = self.index.map(Selector::Index).or(self.offset.map(Selector::Offset));
        let may_be_plain = by_position.is_none() && self.at.is_none();
        if may_be_plain && let Some(file) = self.plain_file(&source, settings)? {
            let capture = file.decide(self.url.as_deref(), self.content_type.as_deref(), settings);
            return Ok(Selected { capture, name: source.to_string(), index: None });
        } else if self.archive == "-" {
            return Err(usage("stdin is read as a plain file; name an archive").into());
        }
        let base = self.base.as_ref().map(|base| self.remote.location(base)).transpose()?;
        if Collection::is_named_by(&source) {
            let url = self.url.as_deref().ok_or_else(|| usage("name a capture with --url"))?;
            let collection = Collection::open(Output::existing(source.clone())?, base)?;
            let capture = collection.find(url, self.at.as_ref(), settings)?;
            let (name, index) = (capture.warc_filename().into(), Some(capture.position().index));
            return Ok(Selected { capture, name, index });
        } else if source.path().is_some_and(Path::is_dir) {
            return Err(usage("a folder, but not the output of a scan or a merge").into());
        }
        let by_url = self.url.clone().map(|url| Selector::Url(url, self.at.clone()));
        let selector = (by_position.or(by_url))
            .ok_or_else(|| usage("name a record with --index, --offset or --url"))?;
        let find = |alone| -> Result<Selected> {
            let storage = source.storage();
            let found =
                lookup_in(&self.archive, base.as_ref(), storage, &selector, settings, alone)?;
            let capture = found.capture(settings);
            Ok(Selected { capture, name: found.warc_filename, index: found.index })
        };
        let lone = find(true)?;
        if self.alone || !needs_context(&lone.capture) { Ok(lone) } else { find(false) }
    }

    /// `None` if the source is to be read as an archive or as tables.
    fn plain_file(
        &self,
        source: &Location,
        settings: &Settings,
    ) -> Result<Option<PlainFile>, Error> {
        let usage = |cause: &str| Err(Error::Usage(format!("{source}: {cause}")));
        let has_type = self.content_type.is_some();
        // Only a search tells whether --base or a WACZ has what is not here.
        let may_be_elsewhere = self.base.is_some() || source.to_string().contains('#');
        match source.path().map(|path| (path, path.metadata())) {
            _ if self.archive == "-" => PlainFile::read(io::stdin().lock(), settings)
                .map(Some)
                .map_err(Error::read("stdin")),
            Some((path, Ok(_))) if has_type || is_plain_file(path) => {
                PlainFile::open(path, settings).map(Some)
            }
            Some((_, Err(error))) if has_type || (self.url.is_none() && !may_be_elsewhere) => {
                usage(&error.to_string())
            }
            None if has_type => usage("--content-type is for a local plain file"),
            _ => Ok(None),
        }
    }
}

/// What is named as an archive is one, however damaged.
fn is_plain_file(path: &Path) -> bool {
    if is_archive_name(&path.to_string_lossy()) || path.is_dir() {
        return false;
    } else if !path.is_file() {
        // A pipe can be read only once.
        return true;
    }
    let archive = FileSource::open(path).and_then(|source| Archive::open(Arc::new(source)));
    archive.is_err_and(|error| error.kind() == io::ErrorKind::InvalidData)
}
