//! The captures of several inputs, in order and in bounded chunks. Nothing here touches Python.

use std::{io, sync::Arc, vec};
use warcset_captures::{
    Settings,
    read::{Capture, Captures, Keep, Mapped, map_in_order},
};
use warcset_jobs::inputs::Input;
use warcset_store::Error;
use warcset_tables::{RecordRow, Row};

/// DuckDB's vector size.
const CHUNK_ROWS: usize = 2048;
/// Two chunks are held at once: the one in use and the next.
const CHUNK_BYTES: usize = 8 << 20;

/// What Python gets of a capture.
pub struct Entry {
    pub row: RecordRow,
    pub text: Option<String>,
    pub payload: Option<Vec<u8>>,
    /// WARC-Identified-Payload-Type, if records are kept.
    pub identified_type: Option<String>,
}

impl Entry {
    fn new(capture: Capture, settings: &Settings, keep: Keep) -> Box<Self> {
        let payload = capture.payload().filter(|_| keep >= Keep::Payloads).map(<[u8]>::to_vec);
        let record = capture.record().filter(|_| keep == Keep::Records);
        let identified =
            record.and_then(|record| record.fields().get("WARC-Identified-Payload-Type"));
        let identified_type = identified.map(|value| String::from_utf8_lossy(value).into_owned());
        let text = capture.table_text(settings);
        Box::new(Self { text, payload, identified_type, row: capture.into_row() })
    }

    fn bytes(&self) -> usize {
        let text = self.text.as_ref().map_or(0, String::len);
        self.row.heap_bytes() + text + self.payload.as_ref().map_or(0, Vec::len)
    }
}

pub enum Interruption {
    /// A stretch was lost, and reading goes on after it.
    Damage { name: Arc<str>, kind: &'static str, offset: u64, length: u64, message: String },
    /// The rest of an input could not be read.
    Failure(Error),
}

/// Captures, and what went wrong right after the last.
#[derive(Default)]
pub struct Chunk {
    pub entries: Vec<Entry>,
    pub interruption: Option<Interruption>,
}

type Items = Box<dyn Iterator<Item = Result<Mapped<Box<Entry>>, Error>> + Send>;

pub struct Chunks {
    inputs: vec::IntoIter<Input>,
    settings: Settings,
    keep: Keep,
    items: Items,
}

impl Chunks {
    pub fn new(inputs: Vec<Input>, settings: Settings, keep: Keep) -> Self {
        Self { inputs: inputs.into_iter(), settings, keep, items: Box::new(std::iter::empty()) }
    }

    fn open(&self, input: &Input) -> io::Result<Items> {
        let (settings, keep) = (self.settings.clone(), self.keep);
        let captures = Captures::new(&input.open(&settings)?, &input.name, &settings, keep);
        let entry = move |capture| Entry::new(capture, &settings, keep);
        Ok(Box::new(map_in_order(captures.in_context_in_order(), entry)))
    }

    fn next_item(&mut self) -> Option<Result<Mapped<Box<Entry>>, Error>> {
        loop {
            if let Some(item) = self.items.next() {
                return Some(item);
            }
            let input = self.inputs.next()?;
            match self.open(&input) {
                Ok(items) => self.items = items,
                Err(error) => return Some(Err(Error::read(&input.name)(error))),
            }
        }
    }
}

impl Iterator for Chunks {
    type Item = Chunk;

    fn next(&mut self) -> Option<Chunk> {
        let (mut chunk, mut bytes) = (Chunk::default(), 0);
        while chunk.interruption.is_none()
            && chunk.entries.len() < CHUNK_ROWS
            && bytes < CHUNK_BYTES
        {
            match self.next_item() {
                Some(Ok(Mapped::Capture(entry))) => {
                    bytes += entry.bytes();
                    chunk.entries.push(*entry);
                }
                Some(Ok(Mapped::Damage(name, damage))) => {
                    let (kind, offset, length) = (damage.kind.name(), damage.offset, damage.length);
                    let message = damage.message;
                    chunk.interruption =
                        Some(Interruption::Damage { name, kind, offset, length, message });
                }
                Some(Ok(_)) => {}
                Some(Err(error)) => chunk.interruption = Some(Interruption::Failure(error)),
                None if chunk.entries.is_empty() => return None,
                None => break,
            }
        }
        Some(chunk)
    }
}
