//! Recognising a run of records: its bytes decide its format, never its name.

use super::{layout::Layout, members::Members, stream::Stream};
use crate::{
    bytes::source::{Source, Window},
    compression::decoder::{self, Compression},
    limits,
    syntax::{
        boundary::{self, Dialect},
        header,
    },
};
use std::{io, sync::Arc};
use zstd::dict::DecoderDictionary;

/// How the records in `source` are stored. `None` if it has none.
pub(crate) fn layout(source: Arc<dyn Source>) -> io::Result<Option<Layout>> {
    let mut window = Window::new(source.clone());
    let start = window.exactly(0, 8)?;
    let compression = match decoder::skippable_frame(start) {
        Some(_) => Some(Compression::Zstd),
        None => [Compression::Gzip, Compression::Zstd]
            .into_iter()
            .find(|compression| start.starts_with(compression.magic())),
    };
    let dictionary = decoder::dictionary(&mut window, 0)?;
    drop(window);
    let mut layout = Layout {
        source,
        compression,
        dictionary: dictionary.map(|dictionary| Arc::new(DecoderDictionary::copy(&dictionary))),
        dialect: Dialect::Warc,
        payload_limit: limits::PAYLOAD,
    };
    let found = first_record(&layout)?;
    let mut best = found.map(|(position, dialect)| (position, compression, dialect));
    if compression.is_none() && found.is_none_or(|(position, _)| position > 0) {
        // The damage may have taken the first member's signature.
        for compression in [Compression::Gzip, Compression::Zstd] {
            for dialect in [Dialect::Warc, Dialect::Arc] {
                layout.dialect = dialect;
                let until = best.map_or(limits::LEADING_JUNK as u64, |best| best.0);
                if let Some(offset) = Members::new(&layout, compression, 0).find(0, until, true)? {
                    best = Some((offset, Some(compression), dialect));
                }
            }
        }
    }
    Ok(best.map(|(_, compression, dialect)| Layout { compression, dialect, ..layout }))
}

/// The position and dialect of the first record.
fn first_record(layout: &Layout) -> io::Result<Option<(u64, Dialect)>> {
    let mut stream = Stream::new(layout, 0);
    let mut position = 0;
    while position < limits::LEADING_JUNK as u64 {
        if header::has_version(stream.peek(position, 16)?) {
            return Ok(Some((position, Dialect::Warc)));
        }
        let bytes = stream.peek(position, 2 * limits::ARC_LINE)?;
        if bytes.starts_with(b"filedesc:") || boundary::starts_record(bytes, Dialect::Arc) {
            return Ok(Some((position, Dialect::Arc)));
        }
        let within = bytes.len().min(limits::ARC_LINE);
        let found = [Dialect::Warc, Dialect::Arc].into_iter().filter_map(|dialect| {
            Some((position + boundary::first_record(bytes, within + 1, dialect)? as u64, dialect))
        });
        if let Some(first) = found.min_by_key(|found| found.0) {
            return Ok(Some(first));
        }
        position += within as u64;
        if within == 0 && stream.take_gap().is_none() {
            break;
        }
    }
    Ok(None)
}
