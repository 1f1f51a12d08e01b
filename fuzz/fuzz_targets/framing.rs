//! Any bytes as a file, and again as the data of gzip members.
#![no_main]

use flate2::{Compression, write::GzEncoder};
use std::{io::Write, ops::ControlFlow, sync::Arc};
use warcset_archive::{Archive, Event, Record};

fn read(file: Vec<u8>) {
    let Ok(archive) = Archive::open(Arc::new(file)) else { return };
    for part in archive.with_payload_limit(warcset_fuzz::PAYLOAD_LIMIT).parts() {
        let map = |record: &Record| {
            std::hint::black_box((record.content(), record.timestamp(), record.has_wrong_digest()));
            record.span()
        };
        let sink = |event: Event<Option<warcset_archive::Span>>| {
            match event {
                Event::Record { value: Some(span), .. } => {
                    assert!(span.offset + span.length <= part.size());
                }
                Event::Damage(damage) => assert!(damage.offset <= part.size()),
                _ => {}
            }
            ControlFlow::Continue(())
        };
        part.read_from(0, map, sink).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    read(data.to_vec());
    // A fuzzer seldom gets past a checksum, so members are made for it. A NUL ends each.
    let member = |data: &[u8]| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
        encoder.write_all(data).unwrap();
        encoder.finish().unwrap()
    };
    read(data.splitn(6, |&byte| byte == 0).flat_map(member).collect());
});
