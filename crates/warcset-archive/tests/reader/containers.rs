use crate::support::*;
use std::{
    io::{ErrorKind, Write},
    ops::ControlFlow,
    sync::Arc,
};
use warcset_archive::{Archive, Event};

fn spans(file: &[u8]) -> Vec<Option<(u64, u64)>> {
    sound(file).records.iter().map(|record| record.span).collect()
}

fn skippable(magic: u8, data: &[u8]) -> Vec<u8> {
    [&[magic, 0x2A, 0x4D, 0x18][..], &(data.len() as u32).to_le_bytes(), data].concat()
}

#[test]
fn bytes_decide_the_format_and_each_record_has_its_span() {
    let pack: [(_, Pack); 3] = [("warc", |bytes| bytes), ("warc.gz", gzip), ("warc.zst", zstd)];
    for (format, pack) in pack {
        let (a, b) = (pack(resource("a")), pack(resource("bb")));
        let (file, a, b) = ([&*a, &*b].concat(), a.len() as u64, b.len() as u64);
        assert_eq!(open(&file).format(), format);
        assert_eq!(spans(&file), [Some((0, a)), Some((a, b))]);
    }
}

#[test]
fn records_that_share_a_member_have_no_span() {
    let (shared, own) = (gzip([resource("a"), resource("b")].concat()), gzip(resource("c")));
    let span = Some((shared.len() as u64, own.len() as u64));
    assert_eq!(spans(&[shared, own].concat()), [None, None, span]);
}

#[test]
fn empty_members_stand_anywhere() {
    let file = [gzip(""), gzip(resource("a")), gzip(""), gzip(resource("b")), gzip("")].concat();
    assert_eq!(sound(&file).payloads(), ["a", "b"]);
    assert_eq!(spans(&file)[0].unwrap().0, gzip("").len() as u64);
}

#[test]
fn a_gzip_header_may_have_an_extra_field() {
    let builder = flate2::GzBuilder::new().extra(*b"sl\x02\x00ab").filename("a.warc").comment("c");
    let mut encoder = builder.write(Vec::new(), Default::default());
    encoder.write_all(&resource("a")).unwrap();
    let mut file = encoder.finish().unwrap();
    assert_eq!(sound(&file).payloads(), ["a"]);
    // A member that is cut is streamed, and its header read another way.
    file.pop();
    assert_eq!(read(file).payloads(), ["a"]);
}

#[test]
fn a_record_may_span_frames_and_skippable_frames_are_skipped() {
    let whole = resource("spread over frames");
    let split = [zstd(&whole[..20]), zstd(&whole[20..])].concat();
    let file = [split.clone(), skippable(0x50, b"note"), zstd(resource("b"))].concat();
    assert_eq!(sound(&file).payloads(), ["spread over frames", "b"]);
    assert_eq!(spans(&file)[0], Some((0, split.len() as u64)));
}

#[test]
fn a_zstd_frame_may_have_a_large_window_and_no_content_size() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(23).unwrap();
    encoder.include_contentsize(false).unwrap();
    encoder.write_all(&resource("a")).unwrap();
    assert_eq!(sound(encoder.finish().unwrap()).payloads(), ["a"]);
}

fn with_dictionary(seed: u64, size: usize, pack: Pack) -> (Vec<u8>, Vec<u8>) {
    let dictionary = noise(seed, size);
    let payload = dictionary[size - 500..].to_vec();
    let mut compressor = zstd::bulk::Compressor::with_dictionary(1, &dictionary).unwrap();
    let frame = compressor.compress(&resource(&payload)).unwrap();
    assert!(frame.len() < 200, "the frame must need its dictionary");
    ([skippable(0x5D, &pack(dictionary)), frame].concat(), payload)
}

#[test]
fn a_dictionary_is_raw_or_compressed_and_may_be_large() {
    for (file, payload) in [with_dictionary(1, 8 << 20, |raw| raw), with_dictionary(2, 900, zstd)] {
        assert_eq!(only(file).payload, Some(payload));
    }
}

#[test]
fn concatenated_zstd_files_each_use_their_own_dictionary() {
    let (a, b) = (with_dictionary(1, 900, zstd), with_dictionary(2, 900, zstd));
    let payloads = sound([a.0, b.0].concat()).records.into_iter().map(|record| record.payload);
    assert_eq!(Vec::from_iter(payloads), [Some(a.1), Some(b.1)]);
}

#[test]
fn other_files_are_refused() {
    let text = b"<html>It mentions WARC/1.0 in passing.</html>\n".to_vec();
    for file in [vec![], gzip(&text), zip(&[("a.txt", text.clone())]), text, noise(1, 5000)] {
        assert_eq!(Archive::open(Arc::new(file)).err().unwrap().kind(), ErrorKind::InvalidData);
    }
}

#[test]
fn one_record_costs_little_and_a_failing_source_is_an_error() {
    let member = gzip(resource(noise(1, 5000)));
    let source = Arc::new(Metered::new(member.repeat(400), 1 << 20));
    let archive = Archive::open(source.clone()).unwrap();
    let stop = |event| match event {
        Event::Record { .. } => ControlFlow::Break(()),
        other => panic!("{other:?}"),
    };
    archive.parts()[0].read_from(100 * member.len() as u64, |_| (), stop).unwrap();
    assert!(source.fetched() <= 128 << 10);
    let error = archive.parts()[0].read(|_| (), |_| ControlFlow::Continue(())).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TimedOut);
}
