//! The account of a patch: what it holds, and what it leaves out.

use crate::{garbled::Reason, inputs::Outcome};
use serde::{Serialize, de::DeserializeOwned};
use std::{
    collections::BTreeMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    io,
};
use warcset_archive::writer as warc;
use warcset_store::{
    Error, Result,
    file::AtomicFile,
    sorter::{Budget, Key, Sorter},
};
use warcset_tables::RecordRow;

/// For each sort. At most four hold memory at a time, and a key may double what one takes.
const SORT_BYTES: usize = 16 << 20;
const COLUMNS: [&str; 7] =
    ["url", "fetch_time", "reason", "charset", "confidence", "warc_filename", "warc_record_index"];

pub(super) fn sorter<K: Key, V: Serialize + DeserializeOwned>() -> Sorter<K, V> {
    Sorter::new(&Budget { bytes: SORT_BYTES, folder: std::env::temp_dir() })
}

pub(super) fn sorting(error: io::Error) -> Error {
    Error::output(std::env::temp_dir().display())(error)
}

pub(super) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// What a patch holds, and what it leaves out.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// The captures whose header was corrected.
    pub headers: u64,
    /// Those that got a new body, or share one.
    pub bodies: u64,
    /// Of both, the sheets, scripts and frames that were right only through a page that is fixed.
    pub pinned: u64,
    /// How many garbled captures got no fix, by reason.
    pub left_out: BTreeMap<Reason, u64>,
    /// Of those, the ones with a `charset` or repair under the least confidence, or without a decoder.
    pub unsure: u64,
    /// The ones that only a repair mends.
    pub needing_repair: u64,
    /// The ones over the payload limit.
    pub over_limit: u64,
    /// The revisits that have no answer: all of a scan's, and the unresolved of a merge.
    pub revisits_without_answer: u64,
    /// The lines of the index that now point to a fix.
    pub lines_replaced: u64,
    /// The fixes whose capture has no line there.
    pub without_line: u64,
    /// Whether the WACZ had a signature, which its copy cannot have.
    pub signature_removed: bool,
    /// The archives that could not be read.
    pub troubled: Vec<Outcome>,
    /// Whether the files were written. After trouble, only a first patch without an index is.
    pub written: bool,
}

pub(super) struct Ledger {
    pub summary: Summary,
    list: Option<(csv::Writer<AtomicFile>, String)>,
}

/// A spreadsheet would run a cell that starts as a formula does.
fn inert(cell: String) -> String {
    if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{cell}") } else { cell }
}

impl Ledger {
    /// `list` is the file for what is left out, and its name.
    pub fn new(list: Option<(AtomicFile, String)>) -> Result<Self> {
        let list = list.map(|(file, name)| (csv::Writer::from_writer(file), name));
        let mut ledger = Self { summary: Summary::default(), list };
        ledger.write(COLUMNS.map(Into::into))?;
        Ok(ledger)
    }

    fn write(&mut self, cells: [String; COLUMNS.len()]) -> Result<()> {
        let Some((list, name)) = &mut self.list else { return Ok(()) };
        list.write_record(cells.map(inert)).map_err(io::Error::from).map_err(Error::output(name))
    }

    pub fn leave_out(&mut self, row: &RecordRow, reason: Reason) -> Result<()> {
        let summary = &mut self.summary;
        *summary.left_out.entry(reason).or_default() += 1;
        match reason {
            Reason::Unsure | Reason::UnsureRepair | Reason::NoDecoder => summary.unsure += 1,
            Reason::NeedsRepair => summary.needing_repair += 1,
            Reason::OverLimit => summary.over_limit += 1,
            _ => {}
        }
        self.write([
            row.url.as_deref().unwrap_or_default().replace(char::is_control, "\u{FFFD}"),
            row.fetch_time.map(|time| warc::date(Some(time.0))).unwrap_or_default(),
            reason.name().into(),
            row.charset.as_deref().unwrap_or_default().into(),
            row.confidence.map(|it| it.to_string()).unwrap_or_default(),
            row.warc_filename.to_string(),
            row.warc_record_index.to_string(),
        ])
    }

    /// An archive that cannot be read costs its own fixes alone.
    pub fn survive(&mut self, name: &str, result: Result<()>) -> Result<()> {
        let Err(Error::Read(_, cause)) = result else { return result };
        if self.summary.troubled.iter().all(|trouble| trouble.warc_filename != name) {
            self.summary.troubled.push(Outcome::failed(name, cause));
        }
        Ok(())
    }

    /// The list appears only with its patch.
    pub fn close(self) -> Result<Summary> {
        if let Some((list, name)) = self.list.filter(|_| self.summary.written) {
            let file = list.into_inner().map_err(|error| error.into_error());
            file.and_then(AtomicFile::commit).map_err(Error::output(name))?;
        }
        Ok(self.summary)
    }
}
