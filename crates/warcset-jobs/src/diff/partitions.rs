//! Rows dealt out by key to unnamed temporary files, so that equal keys meet.

use super::rows::Compared;
use std::{
    fs::File,
    io::{self, BufReader, BufWriter, Seek, Write},
};
use warcset_tables::Text;

/// Two sides' files stay well under the usual limit of 256 or 1,024 descriptors.
const PARTITIONS: u64 = 64;

/// A row, as it is stored in JSON.
type Stored = (String, i64, Option<Text>, Option<Text>, Option<Text>, Option<i64>);

pub(super) struct Partitions(Vec<Partition>);

pub(super) struct Partition {
    file: BufWriter<File>,
    rows: u64,
}

impl Partitions {
    pub fn new() -> io::Result<Self> {
        let new = |_| Ok(Partition { file: BufWriter::new(tempfile::tempfile()?), rows: 0 });
        (0..PARTITIONS).map(new).collect::<io::Result<_>>().map(Self)
    }

    pub fn push(&mut self, row: &Compared) -> io::Result<()> {
        // The low bits choose a row's pass.
        let partition = &mut self.0[((row.hash_of_key() >> 32) % PARTITIONS) as usize];
        partition.rows += 1;
        let Compared { url, charset, browser_charset, text_hash, .. } = row;
        let stored =
            (&*row.warc_filename, row.warc_record_index, url, charset, browser_charset, text_hash);
        Ok(serde_json::to_writer(&mut partition.file, &stored)?)
    }
}

impl IntoIterator for Partitions {
    type Item = Partition;
    type IntoIter = std::vec::IntoIter<Partition>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl Partition {
    pub fn len(&self) -> u64 {
        self.rows
    }

    /// From the start, each time.
    pub fn rows(&mut self) -> io::Result<impl Iterator<Item = io::Result<Compared>> + use<>> {
        self.file.flush()?;
        let mut file = self.file.get_ref().try_clone()?;
        file.rewind()?;
        let rows =
            serde_json::Deserializer::from_reader(BufReader::new(file)).into_iter::<Stored>();
        Ok(rows.map(|stored| {
            let (name, warc_record_index, url, charset, browser_charset, text_hash) = stored?;
            let warc_filename = name.into();
            Ok(Compared {
                warc_filename,
                warc_record_index,
                url,
                charset,
                browser_charset,
                text_hash,
            })
        }))
    }
}
