use crate::support::*;
use warcset_archive::{DamageKind::*, Oddity, limits};

const PACKS: [Pack; 3] = [|bytes| bytes, gzip, zstd];

fn between(pack: Pack, middle: Vec<u8>) -> Vec<u8> {
    [pack(resource("before")), middle, pack(resource("after"))].concat()
}

#[test]
fn a_cut_anywhere_is_reported_and_keeps_the_whole_records() {
    for pack in PACKS {
        let (first, second) = (pack(resource("whole")), pack(resource("a block that is cut")));
        // A plain record that lacks only its trailer is whole.
        for cut in 1..second.len() - 4 {
            let reading = read([&first, &second[..cut]].concat());
            assert_eq!(reading.payloads()[0], "whole");
            assert!(!reading.damage.is_empty(), "cut at {cut}");
            for record in &reading.records[1..] {
                assert_eq!(record.oddities, [Oddity::RecordDamaged], "cut at {cut}");
            }
        }
    }
}

#[test]
fn a_cut_record_does_not_take_the_next_with_it() {
    for pack in PACKS {
        let middle = pack(resource("a block that is cut"));
        for cut in 1..middle.len() - 4 {
            let reading = read(between(pack, middle[..cut].to_vec()));
            assert_eq!(reading.payloads().last().unwrap(), "after", "cut at {cut}: {reading:?}");
            assert!(!reading.damage.is_empty(), "cut at {cut}: {reading:?}");
        }
    }
}

#[test]
fn junk_is_measured_wherever_it_stands() {
    let junk = b"this is no record\n".to_vec();
    for pack in PACKS {
        for at in 0..3 {
            let mut pieces = vec![pack(resource("a")), pack(resource("b"))];
            let offset = pieces[..at].concat().len() as u64;
            pieces.insert(at, junk.clone());
            let reading = read(pieces.concat());
            assert_eq!(reading.payloads(), ["a", "b"]);
            assert_eq!(reading.kinds(), [StrayBytes]);
            assert_eq!((reading.damage[0].offset, reading.damage[0].length), (offset, 18));
        }
    }
}

#[test]
fn a_corrupt_member_costs_only_its_record() {
    for pack in [gzip, zstd] {
        let mut middle = pack(resource(noise(1, 3000)));
        middle[1000..1064].fill(0);
        let reading = read(between(pack, middle));
        assert_eq!(reading.kinds(), [CorruptMember]);
        assert_eq!(reading.damage[0].offset, pack(resource("before")).len() as u64);
        let intact = reading.records.iter().filter(|record| record.oddities.is_empty());
        assert_eq!(Vec::from_iter(intact.map(|seen| &*seen.block)), [&b"before"[..], b"after"]);
    }
}

#[test]
fn a_wrong_length_keeps_its_record_and_is_damage() {
    let block = "a block of some thirty bytes..";
    for pack in PACKS {
        for length in ["27", "0", "36", "70", "5000", "9223372036854775807", "-1", "many", ""] {
            let reading = read(between(pack, pack(with_length(RESOURCE, length, block))));
            assert_eq!(reading.payloads(), ["before", block, "after"], "{length}");
            assert_eq!(reading.kinds(), [WrongLength], "{length}");
            assert_eq!(reading.records[1].oddities, [Oddity::RecordDamaged]);
        }
    }
}

#[test]
fn a_copy_with_converted_line_ends_keeps_every_record() {
    let file = String::from_utf8(response("A: b\r\nC: d\r\n", "one\r\ntwo").repeat(3)).unwrap();
    let reading = read(file.replace("\r\n", "\n"));
    assert_eq!((reading.records.len(), reading.damage.len()), (3, 3));
    assert_eq!(reading.payloads()[..2], ["one\ntwo"; 2]);
}

#[test]
fn a_header_over_the_limit_is_skipped() {
    let huge = record(&format!("{RESOURCE}X: {}\r\n", "x".repeat(limits::HEADER)), "lost");
    for pack in PACKS {
        let reading = read(between(pack, pack(huge.clone())));
        assert_eq!(reading.payloads(), ["before", "after"]);
        assert_eq!(
            (reading.kinds(), reading.damage[0].length),
            (vec![BadHeader], huge.len() as u64)
        );
    }
}

#[test]
fn a_run_of_headers_that_never_end_is_passed_in_a_few_steps() {
    let stubs = b"WARC/1.0\nWARC-Type: resource\n".repeat(50_000);
    let reading = read(between(|bytes| bytes, stubs.clone()));
    assert_eq!(reading.payloads(), ["before", "after"]);
    assert_eq!(reading.kinds(), [BadHeader; 2]);
    assert_eq!(reading.damage[0].length + reading.damage[1].length, stubs.len() as u64);
}

#[test]
fn a_payload_over_the_limit_is_cut_and_flagged() {
    // The larger ones pass the room for an HTTP head too, and one holds records of its own.
    let nested = [vec![b'x'; 2 << 20], resource("inner")].concat();
    for pack in PACKS {
        for payload in [vec![b'x'; 101], vec![b'x'; 2 << 20], nested.clone()] {
            let file = between(pack, pack(resource(&payload)));
            let reading = read_archive(&open(file).with_payload_limit(100));
            assert_eq!(reading.payloads(), ["before", &"x".repeat(100), "after"]);
            assert_eq!(reading.damage, []);
            assert_eq!(reading.records[1].oddities, [Oddity::PayloadOverLimit]);
            assert_eq!(reading.records[1].payload_length, payload.len() as u64);
        }
    }
}

#[test]
fn a_body_is_decompressed_only_up_to_the_limit() {
    for (size, oddities) in [(100, &[][..]), (1 << 20, &[Oddity::PayloadOverLimit])] {
        let file = response("Content-Encoding: gzip\r\n", gzip(vec![b'x'; size]));
        let reading = read_archive(&open(file).with_payload_limit(100));
        assert_eq!(reading.payloads(), ["x".repeat(100)]);
        assert_eq!(reading.records[0].oddities, oddities);
    }
}

#[test]
fn after_a_wrong_trailer_the_members_inside_are_still_payload() {
    for from_end in [8, 4] {
        let mut middle = gzip_at(0, resource(gzip(resource("inner"))));
        let at = middle.len() - from_end;
        middle[at] ^= 1;
        let reading = read(between(gzip, middle));
        assert_eq!((reading.records.len(), reading.kinds()), (3, vec![CorruptMember]));
        assert_eq!(reading.records[1].block, gzip(resource("inner")));
    }
}
