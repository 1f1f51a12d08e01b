//! A changed bit is named, and mended.

use super::*;
use std::path::Path;

fn flip(path: &Path) {
    let mut bytes = fs::read(path).unwrap();
    bytes[30] ^= 4;
    fs::write(path, bytes).unwrap();
}

#[test]
fn verify_names_a_changed_file_and_a_scan_mends_it() {
    let sandbox = scanned();
    sandbox.run("scan in -o out --text").exits(0);
    let clean = sandbox.records("out");
    for table in ["records", "stats", "problems", "text", "inputs"] {
        let path = &files(&sandbox, table)[1];
        flip(path);
        let name = format!("{table}/{}", path.file_name().unwrap().display());
        sandbox.run("verify out").exits(3).warns(&name).warns("--verify-tables");
        sandbox.run("scan in -o out --verify-tables").exits(0).prints("Scanned 1 input");
        sandbox.run("verify out").exits(0).prints("10 sound files");
    }
    assert_eq!(sandbox.records("out"), clean);
}

#[test]
fn a_damaged_or_partial_merge_does_not_pass_for_a_good_one() {
    let sandbox = scanned();
    sandbox.run("merge out -o merged").exits(0);
    flip(&sandbox.path("merged/records/merged-0-of-1.parquet"));
    sandbox.run("report merged").exits(1).warns("checksum");
    sandbox.run("merge out -o merged").exits(0).prints("Merged 2 inputs");

    sandbox.run("merge out -o part --shard 1/2").exits(0);
    for command in
        ["report part", "diff merged part", "patch part -o a.warc.gz", "cat part --url a"]
    {
        sandbox.run(command).exits(2).warns("shard 0/2 is missing");
    }
    sandbox.run("verify part").exits(3).warns("shard 0/2 is missing");
}
