//! Goes through the tables, and reads the captures to fix.

use super::{
    choice::{Chooser, Need},
    record::{self, Fix, Wanted},
};
use crate::{find::Collection, inputs::Outcome};
use serde::Serialize;
use std::{
    collections::{BTreeMap, HashMap},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};
use warcset_archive::writer as warc;
use warcset_captures::VERSION;
use warcset_store::{
    Error, Result,
    file::{AtomicFile, Content, Guard},
};
use warcset_tables::RecordRow;

/// How many captures wait to be read, so that each archive is opened for many of them.
const BATCH: usize = 32 << 10;

type Key = (Arc<str>, i64);

/// A patch to write.
#[derive(Clone, Debug)]
pub struct Patch {
    /// A file whose name ends in `.warc.gz`.
    pub output: PathBuf,
    /// Whether mojibake and font encodings are undone too.
    pub repair: bool,
    /// The least confidence of a `charset`, and of a repair, that is imposed on a replay.
    pub min_confidence: f32,
    /// Other local files that the command reads, which the output must not be.
    pub other_inputs: Vec<PathBuf>,
}

/// What a patch holds, and what it leaves out.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// The captures whose header was corrected.
    pub headers: u64,
    /// Those that got a body in UTF-8.
    pub bodies: u64,
    /// Of both, the sheets, scripts and frames that were right only through a page that is fixed.
    pub pinned: u64,
    /// Wrong in a browser, but with a `charset` or repair under the least confidence, or without a decoder.
    pub unsure: u64,
    /// Wrong in a way that only a repair mends.
    pub needing_repair: u64,
    /// Wrong, but over the payload limit.
    pub over_limit: u64,
    /// Wrong, but a fix would have markup or script that a browser does not find in the capture.
    pub adding_markup: u64,
    /// The revisits that have no answer: all of a scan's, and the unresolved of a merge.
    pub revisits_without_answer: u64,
    /// The archives that could not be read. With any, a patch that is there already stays.
    pub troubled: Vec<Outcome>,
    /// Whether the file was written.
    pub written: bool,
}

impl Patch {
    /// The default of [`min_confidence`](Self::min_confidence).
    pub const MIN_CONFIDENCE: f32 = warcset_captures::MIN_CONFIDENCE;

    /// A patch without repair.
    pub fn to(output: &Path) -> Self {
        Self {
            output: output.into(),
            repair: false,
            min_confidence: Self::MIN_CONFIDENCE,
            other_inputs: Vec::new(),
        }
    }

    /// Reads on the current rayon pool. The file appears only once it is whole.
    pub fn run(&self, collection: &Collection) -> Result<Summary> {
        let name = self.output.display();
        if !name.to_string().to_ascii_lowercase().ends_with(".warc.gz") {
            return Err(Error::Usage(format!("{name}: expected a name that ends in .warc.gz")));
        }
        let archives =
            collection.inputs().filter_map(|input| input.location.as_deref()).map(Path::new);
        let guard = Guard::new(
            Content::Warc,
            archives.chain(self.other_inputs.iter().map(PathBuf::as_path)),
        );
        let mut writer = Writer {
            patch: self,
            collection,
            file: AtomicFile::create(&self.output, &guard)?,
            summary: Summary::default(),
        };
        writer
            .file
            .write_all(&warcinfo().map_err(Error::output(&name))?)
            .map_err(Error::output(&name))?;

        let mut chooser = Chooser::new(self.min_confidence, self.repair);
        each_row(collection, |row| {
            chooser.note(&row);
            Ok(())
        })?;
        chooser.settle();
        let originals = originals(collection, &chooser)?;
        let mut batch = Vec::new();
        each_row(collection, |row| {
            let is_revisit = row.warc_type.as_deref() == Some("revisit");
            writer.summary.revisits_without_answer +=
                u64::from(is_revisit && row.original_filename.is_none());
            match chooser.need(&row) {
                Need::Nothing => {}
                Need::Unsure => writer.summary.unsure += 1,
                need => batch.push(Wanted { row, head: None, is_pin: need == Need::Pin }),
            }
            if batch.len() < BATCH {
                Ok(())
            } else {
                writer.write(std::mem::take(&mut batch), &originals)
            }
        })?;
        writer.write(batch, &originals)?;

        let Writer { file, mut summary, .. } = writer;
        summary.written = summary.troubled.is_empty() || !self.output.exists();
        if summary.written {
            file.commit().map_err(Error::output(name))?;
        }
        Ok(summary)
    }
}

/// So that a patch of nothing is still a WARC.
fn warcinfo() -> io::Result<Vec<u8>> {
    let block = format!("software: warcset/{VERSION}\r\nformat: WARC File Format 1.1\r\n");
    let now = jiff::Timestamp::now().as_microsecond();
    let fields = [
        ("WARC-Type", "warcinfo".into()),
        ("WARC-Record-ID", warc::record_id(&format!("warcset-patch:{now}"))),
        ("WARC-Date", warc::date(Some(now))),
        (warc::VERSION, VERSION.into()),
        ("Content-Type", "application/warc-fields".into()),
    ];
    warc::member(fields.map(|(name, value)| (name, Some(value))), block.as_bytes())
}

fn each_row(collection: &Collection, mut visit: impl FnMut(RecordRow) -> Result<()>) -> Result<()> {
    for stem in collection.tables().stems()? {
        collection.tables().snapshot(&stem)?.rows()?.try_for_each(|row| visit(row?))?;
    }
    Ok(())
}

fn original_key(row: &RecordRow) -> Option<Key> {
    Some((row.original_filename.as_deref()?.into(), row.original_record_index?))
}

/// The rows of the originals of the revisits to fix.
fn originals(
    collection: &Collection,
    chooser: &Chooser,
) -> Result<HashMap<Key, Option<RecordRow>>> {
    let mut originals = HashMap::new();
    if collection.tables().is_merged()? {
        each_row(collection, |row| {
            let key =
                original_key(&row).filter(|_| matches!(chooser.need(&row), Need::Fix | Need::Pin));
            originals.extend(key.map(|key| (key, None)));
            Ok(())
        })?;
    }
    if !originals.is_empty() {
        each_row(collection, |row| {
            originals
                .entry((row.warc_filename.clone(), row.warc_record_index))
                .and_modify(|found| *found = Some(row));
            Ok(())
        })?;
    }
    Ok(originals)
}

struct Writer<'a> {
    patch: &'a Patch,
    collection: &'a Collection,
    file: AtomicFile,
    summary: Summary,
}

impl Writer<'_> {
    fn write(
        &mut self,
        batch: Vec<Wanted>,
        originals: &HashMap<Key, Option<RecordRow>>,
    ) -> Result<()> {
        let (revisits, mut batch): (Vec<_>, Vec<_>) =
            batch.into_iter().partition(|it| original_key(&it.row).is_some());
        let mut revisits_by_file: BTreeMap<Arc<str>, Vec<_>> = BTreeMap::new();
        for revisit in revisits {
            revisits_by_file
                .entry(revisit.row.warc_filename.clone())
                .or_default()
                .push((revisit.row, revisit.is_pin));
        }
        for (name, revisits) in revisits_by_file {
            let read = self.collection.read_again(
                &name,
                revisits,
                |row, is_pin, record| Wanted {
                    head: record.http_head_bytes().map(<[u8]>::to_vec),
                    row,
                    is_pin,
                },
                |wanted| {
                    batch.push(wanted);
                    Ok(())
                },
            );
            self.note_failure(&name, read)?;
        }

        type ByIndex = BTreeMap<i64, (RecordRow, Vec<Wanted>)>;
        let mut by_file: BTreeMap<Arc<str>, ByIndex> = BTreeMap::new();
        for wanted in batch {
            let original = original_key(&wanted.row)
                .map_or(Some(&wanted.row), |key| originals.get(&key)?.as_ref());
            let Some(original) = original else {
                self.summary.revisits_without_answer += 1;
                continue;
            };
            let of_file = by_file.entry(original.warc_filename.clone()).or_default();
            of_file
                .entry(original.warc_record_index)
                .or_insert_with(|| (original.clone(), Vec::new()))
                .1
                .push(wanted);
        }
        for (name, records) in by_file {
            let written = self.write_file(&name, records.into_values());
            self.note_failure(&name, written)?;
        }
        Ok(())
    }

    fn write_file(
        &mut self,
        name: &str,
        records: impl Iterator<Item = (RecordRow, Vec<Wanted>)>,
    ) -> Result<()> {
        let Self { patch, collection, file, summary } = self;
        let mut settings = collection.settings(name)?;
        settings.charset.repair = patch.repair;
        collection.read_again(
            name,
            records,
            |original, wanted, record| {
                Vec::from_iter(wanted.iter().map(|it| {
                    (it.is_pin, record::fix(it, &original, record, &settings, patch.min_confidence))
                }))
            },
            |fixes| {
                for (is_pin, fix) in fixes {
                    let (count, member) = match fix.map_err(Error::read(name))? {
                        Fix::Header(member) => (&mut summary.headers, member),
                        Fix::Body(member) => (&mut summary.bodies, member),
                        Fix::Unsure => (&mut summary.unsure, Vec::new()),
                        Fix::AddsMarkup(pin) => (&mut summary.adding_markup, pin),
                        Fix::NeedsRepair => (&mut summary.needing_repair, Vec::new()),
                        Fix::OverLimit => (&mut summary.over_limit, Vec::new()),
                    };
                    *count += 1;
                    summary.pinned += u64::from(is_pin && !member.is_empty());
                    file.write_all(&member).map_err(Error::output(patch.output.display()))?;
                }
                Ok(())
            },
        )
    }

    /// An archive that cannot be read costs its own fixes alone.
    fn note_failure(&mut self, name: &str, result: Result<()>) -> Result<()> {
        let Err(Error::Read(_, cause)) = result else { return result };
        if self.summary.troubled.iter().all(|trouble| trouble.warc_filename != name) {
            self.summary.troubled.push(Outcome::failed(name, cause));
        }
        Ok(())
    }
}
