use crate::support::*;
use proptest::{collection::vec, prelude::*, sample::Index, test_runner::RngSeed};
use std::sync::Arc;
use warcset_archive::{Archive, Fields};

/// Text, noise that fills several workers' ranges, and payloads that look like records.
fn block() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        "[a-z\r\n]{0,40}".prop_map(String::into_bytes),
        (any::<u64>(), 0..12_000usize).prop_map(|(seed, length)| noise(seed, length)),
        (1..150usize).prop_map(|count| resource("inner").repeat(count)),
        (1..150usize).prop_map(|count| gzip(resource("inner")).repeat(count)),
    ]
}

fn pack(format: usize, bytes: &[u8]) -> Vec<u8> {
    match format {
        0 => bytes.to_vec(),
        1 => gzip(bytes),
        2 => gzip_at(0, bytes),
        _ => zstd(bytes),
    }
}

fn pieces<'a>(bytes: &'a [u8], cuts: &[Index]) -> Vec<&'a [u8]> {
    let mut cuts: Vec<usize> = cuts.iter().map(|cut| cut.index(bytes.len() + 1)).collect();
    cuts.extend([0, bytes.len()]);
    cuts.sort_unstable();
    cuts.windows(2).map(|pair| &bytes[pair[0]..pair[1]]).collect()
}

/// Replaces a few stretches with others, so that bytes are changed, lost and added.
fn edits() -> impl Strategy<Value = Vec<(Index, usize, Vec<u8>)>> {
    vec((any::<Index>(), 0..40usize, vec(any::<u8>(), 0..8)), 1..4)
}

fn edit(mut bytes: Vec<u8>, edits: Vec<(Index, usize, Vec<u8>)>) -> Vec<u8> {
    for (at, length, new) in edits {
        let at = at.index(bytes.len() + 1);
        bytes.splice(at..(at + length).min(bytes.len()), new);
    }
    bytes
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(64, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 100,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_split_into_members_gives_the_same_records(
        blocks in vec(block(), 1..14), cuts in vec(any::<Index>(), 0..20), format in 0..4usize,
    ) {
        let plain: Vec<u8> = blocks.iter().flat_map(resource).collect();
        let members = pieces(&plain, &cuts).into_iter().map(|piece| pack(format, piece));
        let reading = sound(Vec::from_iter(members).concat());
        prop_assert!(reading.records.iter().map(|record| &record.block).eq(&blocks));
    }

    #[test]
    fn any_thread_count_reads_a_mutated_file_alike_and_accounts_for_every_byte(
        blocks in vec(block(), 2..14), edits in edits(), format in 0..4usize, threads in 2..8usize,
    ) {
        let file = edit(blocks.iter().flat_map(|block| pack(format, &resource(block))).collect(), edits);
        let Ok(archive) = Archive::open(Arc::new(file.clone())) else { return Ok(()) };
        let reading = Contents::of(&archive.parts()[0], 1);
        prop_assert!(reading == Contents::of(&archive.parts()[0], threads));

        let spans = reading.records.iter().filter_map(|record| record.span);
        let mut stretches: Vec<_> = spans.chain(reading.damage.iter().map(|d| (d.offset, d.length))).collect();
        stretches.push((file.len() as u64, 0));
        stretches.sort_unstable();
        let mut covered = 0;
        for (offset, length) in stretches {
            let between = file.get(covered..offset as usize).unwrap_or_default();
            prop_assert!(between.trim_ascii().is_empty(), "{covered}..{offset}: {:?}", reading.damage);
            covered = covered.max((offset + length) as usize);
        }
    }

    #[test]
    fn folding_a_value_anywhere_changes_nothing(
        words in vec(("[!-~]{1,9}", " |\r?\n[ \t]{1,3}|\n \n\t|\nno colon\n "), 1..6),
    ) {
        let folded: String = words.iter().map(|(word, fold)| format!("{fold}{word}")).collect();
        let fields = Fields::parse(format!("A:{folded}\nB: b").as_bytes());
        let value = Vec::from_iter(words.iter().map(|(word, _)| &**word)).join(" ");
        prop_assert_eq!((fields.get("a"), fields.get("b")), (Some(value.as_bytes()), Some(&b"b"[..])));
    }

    #[test]
    fn http_fields_round_trip(
        fields in vec(("X-[a-z]{1,9}", "[!-~]([ -~]{0,20}[!-~])?"), 0..6), body in block(),
        end in "\r?\n", status in 200..600u16,
    ) {
        let lines: String = fields.iter().map(|(name, value)| format!("{name}: {value}{end}")).collect();
        let head = format!("HTTP/1.1 {status} Text{end}{lines}{end}");
        let record = first(record(RESPONSE, [head.as_bytes(), &body].concat()));
        let content = record.content();
        let http = content.http.unwrap();
        prop_assert_eq!((http.status, &*content.as_served.or(content.payload).unwrap()), (Some(status), &*body));
        for (name, value) in &fields {
            prop_assert!(http.fields.all(name).any(|found| found == value.as_bytes()));
        }
    }

    #[test]
    fn any_split_into_chunks_gives_the_same_payload_and_mutations_keep_the_record(
        body in vec(any::<u8>(), 0..200), cuts in vec(any::<Index>(), 0..8), edits in edits(),
    ) {
        let coded = gzip(&body);
        let mut block = b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n".to_vec();
        for chunk in pieces(&coded, &cuts).into_iter().filter(|chunk| !chunk.is_empty()).chain([&[][..]]) {
            block.extend([format!("{:X}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
        }
        let seen = only(record(RESPONSE, &block));
        prop_assert_eq!((seen.payload, seen.oddities), (Some(body), vec![]));
        let block = edit(block, edits);
        prop_assert_eq!(only(record(RESPONSE, &block)).block, block);
    }
}
