//! Files of nothing but damage cost a few readings of themselves, on any number of threads.

use crate::support::*;
use std::sync::Arc;
use warcset_archive::{Archive, DamageKind::*};

/// Reads with a payload limit, and asserts that the file was fetched at most `times` times.
#[track_caller]
fn read_within(times: usize, file: Vec<u8>, limit: usize) -> Contents {
    let [one, three] = [1, 3].map(|threads| {
        let source = Arc::new(Metered::new(file.clone(), u64::MAX));
        let archive = Archive::open(source.clone()).unwrap().with_payload_limit(limit);
        let contents = Contents::of(&archive.parts()[0], threads);
        let fetched = source.fetched();
        assert!(fetched <= times * file.len(), "{fetched} of {} on {threads}", file.len());
        contents
    });
    assert!(one == three, "the threads disagree");
    one
}

fn overlong(count: u64, declared: usize) -> Vec<Vec<u8>> {
    (0..count).map(|seed| with_length(RESOURCE, declared, noise(seed, 5003))).collect()
}

#[test]
fn lengths_that_reach_far_ahead() {
    let records = overlong(3000, 5_000_000);
    let each = |pack: Pack| records.iter().cloned().flat_map(pack).collect();
    for file in [records.concat(), each(gzip), each(zstd), gzip(records.concat())] {
        let contents = read_within(8, file, 64 << 20);
        assert_eq!((contents.records.len(), contents.damage.len()), (3000, 3000));
    }
}

#[test]
fn lengths_past_the_limit_in_members_that_start_anywhere() {
    let file = overlong(2000, 5_000_000).concat().chunks(20_001).flat_map(gzip).collect();
    assert_eq!(read_within(30, file, 10_000).records.len(), 2000);
}

#[test]
fn members_that_each_run_over_the_next() {
    // A stored block takes whatever follows for its data.
    let cut = |seed| gzip_at(0, resource(noise(seed, 60_000)))[..300].to_vec();
    let file = (0..3000).flat_map(cut).chain(gzip(resource("last"))).collect();
    let contents = read_within(30, file, 64 << 20);
    assert_eq!(contents.payloads().last().unwrap(), "last");
    assert_eq!((contents.records.len(), contents.kinds()), (3001, vec![CorruptMember; 3000]));
}

#[test]
fn sound_members_among_cut_ones_are_kept() {
    for pack in [gzip, zstd] {
        let cut = |seed| pack(resource(noise(seed, 60_000)))[..300].to_vec();
        let sound = |seed: u64| pack(resource(seed.to_string()));
        let file = (0..500).flat_map(|seed| [sound(seed), cut(seed)].concat());
        let records = read(Vec::from_iter(file)).records;
        let kept = records.iter().filter(|record| record.oddities.is_empty());
        assert!(
            kept.map(|record| record.block.clone())
                .eq((0..500).map(|n| n.to_string().into_bytes()))
        );
    }
}

#[test]
fn lengths_that_all_end_in_one_run_of_newlines() {
    let record = |n: usize| with_length(RESOURCE, format!("{:07}", 400_000 - 60 * n), "a");
    let file =
        [(0..3000).flat_map(record).collect(), vec![b'\n'; 900_000], b"junk".into()].concat();
    assert_eq!(read(file).records.len(), 3000);
}
