//! What the fuzz targets share.

use std::{ops::ControlFlow, sync::Arc};
use warcset_archive::{Archive, Event, Oddity, Record};

/// Small enough for short inputs to pass it.
pub const PAYLOAD_LIMIT: usize = 2048;

/// The body as served, and the oddities, of a response record with this block.
pub fn served(block: &[u8]) -> (Vec<u8>, Vec<Oddity>) {
    let head =
        format!("WARC/1.1\r\nWARC-Type: response\r\nContent-Length: {}\r\n\r\n", block.len());
    let file = [head.as_bytes(), block, b"\r\n\r\n"].concat();
    let archive = Archive::open(Arc::new(file)).unwrap().with_payload_limit(PAYLOAD_LIMIT);
    let map = |record: &Record| {
        let content = record.content();
        assert!(content.payload.as_ref().unwrap().len() <= PAYLOAD_LIMIT);
        (content.as_served.or(content.payload).unwrap().to_vec(), content.oddities)
    };
    let mut found = Vec::new();
    let sink = |event| {
        match event {
            Event::Record { value, .. } => found.push(value),
            Event::Damage(damage) => panic!("a sound record has {damage:?}"),
            _ => {}
        }
        ControlFlow::Continue(())
    };
    archive.parts()[0].read_from(0, map, sink).unwrap();
    assert_eq!(found.len(), 1);
    found.remove(0)
}
