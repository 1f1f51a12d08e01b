//! What a command must never write over: its inputs, a scan's tables and other people's archives.

use crate::{Error, Result, is_archive_name};
use parquet::file::reader::{FileReader, SerializedFileReader};
use std::{
    collections::HashSet,
    fs::File,
    io::{self, Read},
    ops::ControlFlow,
    os::unix::fs::MetadataExt,
    path::Path,
    sync::Arc,
};
use warcset_archive::{Archive, Event, FileSource, Source, writer as warc};
use warcset_tables::{Column, InputRow, ProblemRow, RecordRow, Row, StatsRow, TextRow};

const TABLES: [(&str, &[Column]); 5] = [
    (RecordRow::TABLE, RecordRow::COLUMNS),
    (StatsRow::TABLE, StatsRow::COLUMNS),
    (ProblemRow::TABLE, ProblemRow::COLUMNS),
    (InputRow::TABLE, InputRow::COLUMNS),
    (TextRow::TABLE, TextRow::COLUMNS),
];
/// Enough of a file's start to tell text from compressed or zeroed bytes.
const START_BYTES: u64 = 512;

/// What is about to be written. An archive or a Parquet file gives way only to its like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    /// A WARC file.
    Warc,
    /// A Parquet file.
    Parquet,
    /// Any text, such as HTML or JSON.
    Text,
}

/// Decides by a file's identity and bytes, so that no name or link gets past it.
#[derive(Clone, Debug)]
pub struct Guard {
    content: Content,
    /// The device and inode of each input.
    inputs: Arc<HashSet<(u64, u64)>>,
}

fn identity(path: impl AsRef<Path>) -> Option<(u64, u64)> {
    path.as_ref().metadata().ok().map(|file| (file.dev(), file.ino()))
}

impl Guard {
    /// `inputs` are the local files that the command reads, other than a scan's tables.
    pub fn new(content: Content, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        Self { content, inputs: Arc::new(inputs.into_iter().filter_map(identity).collect()) }
    }

    /// Whether the path leads to a file that the run reads.
    pub fn is_input(&self, path: &Path) -> bool {
        identity(path).is_some_and(|file| self.inputs.contains(&file))
    }

    /// Fails with [`Error::Usage`] unless a file may be put at `path`.
    pub fn check(&self, path: &Path) -> Result<()> {
        let objection = if self.is_input(path) {
            Some("is one of the inputs")
        } else if is_among_tables(path) {
            Some("is in the folder of a scan's table")
        } else if path.exists() {
            self.objection_to_replacing(path).map_err(Error::output(path.display()))?
        } else {
            None
        };
        objection.map_or(Ok(()), |objection| {
            Err(Error::Usage(format!("{} {objection}; write elsewhere", path.display())))
        })
    }

    fn objection_to_replacing(&self, path: &Path) -> io::Result<Option<&'static str>> {
        let mut start = Vec::new();
        File::open(path)?.take(START_BYTES).read_to_end(&mut start)?;
        if start.starts_with(b"PAR1") {
            let is_table = is_table(File::open(path)?);
            return Ok((is_table.then_some("is a table of a scan"))
                .or((self.content != Content::Parquet).then_some("is a Parquet file")));
        }
        let source: Arc<dyn Source> = Arc::new(FileSource::open(path)?);
        match Archive::open(source) {
            Ok(_) if self.content != Content::Warc => Ok(Some("is an archive")),
            Ok(archive) => objection_to_archive(&archive),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                let is_binary = start.iter().any(|&byte| byte < b'\t');
                let is_named_so = is_archive_name(&path.canonicalize()?.to_string_lossy());
                Ok((is_binary && is_named_so).then_some("may be a damaged archive"))
            }
            Err(error) => Err(error),
        }
    }
}

/// Every record counts, as WARCs are often joined end to end.
fn objection_to_archive(archive: &Archive) -> io::Result<Option<&'static str>> {
    const FOREIGN: &str = "is an archive that warcset did not write";
    let ("warc.gz", [part]) = (archive.format(), archive.parts()) else { return Ok(Some(FOREIGN)) };
    let mut objection = None;
    part.read(warc::is_own, |event| {
        objection = match event {
            Event::Record { value: false, .. } => Some(FOREIGN),
            Event::Damage(_) => Some("is a damaged archive"),
            _ => return ControlFlow::Continue(()),
        };
        ControlFlow::Break(())
    })?;
    Ok(objection)
}

/// Columns are only ever added at the end, so any version's table starts as this one's does.
fn is_table(file: File) -> bool {
    let Ok(reader) = SerializedFileReader::new(file) else { return false };
    let metadata = reader.metadata().file_metadata();
    let is_own =
        metadata.key_value_metadata().into_iter().flatten().any(|it| it.key == "schema_version");
    let fields = metadata.schema().get_fields();
    let matches = |columns: &[Column]| fields.iter().zip(columns).all(|(a, b)| a.name() == b.name);
    is_own && TABLES.iter().any(|table| matches(table.1))
}

/// Whether an output has a folder of this name.
pub fn is_table_name(name: &str) -> bool {
    TABLES.iter().any(|table| table.0 == name)
}

/// Whatever lies in a table's folder is read as a part of that table.
fn is_among_tables(path: &Path) -> bool {
    let is_table_folder = |folder: &Path| {
        let is_output = |output: &Path| {
            [InputRow::TABLE, StatsRow::TABLE].iter().all(|table| output.join(table).is_dir())
        };
        TABLES.iter().any(|table| folder.ends_with(table.0))
            && folder.parent().is_some_and(is_output)
    };
    let Ok(path) = std::path::absolute(path) else { return false };
    // The file or any folder above it may be a link, into an output or out of one.
    let resolved = path.ancestors().find_map(|ancestor| ancestor.canonicalize().ok());
    path.parent().is_some_and(is_table_folder)
        || resolved.is_some_and(|resolved| resolved.ancestors().take(2).any(is_table_folder))
}
