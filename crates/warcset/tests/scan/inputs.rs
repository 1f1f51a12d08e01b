//! Which files are read, what they are named, and what becomes of bad ones.

use crate::*;
use std::{ffi::OsStr, fs, io::Write, os::unix::ffi::OsStrExt, process::Stdio};
use warcset_tables::ProblemRow;

#[test]
fn a_folder_is_searched_and_names_are_tidied() {
    let sandbox = Sandbox::new();
    for name in ["a/x.warc.gz", "b/x.warc.gz", "X.WARC", "notes.txt", ".hidden/y.warc"] {
        sandbox.write(format!("crawl/{name}"), archive(1));
    }
    sandbox.run("scan ./crawl// crawl/a/x.warc.gz --base crawl -o out").exits(0).prints("3 inputs");
    let expected = ["X.WARC complete", "a/x.warc.gz complete", "b/x.warc.gz complete"];
    assert_eq!(statuses(&sandbox), expected);
    sandbox.run("cat b/x.warc.gz --base crawl --index 0").exits(0).prints(RUSSIAN);
}

#[test]
fn bad_usage_is_one_line_that_names_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/notes.txt", "");
    for (inputs, cause) in [
        ("missing.warc", "missing.warc"),
        ("empty", "empty: no archives"),
        ("--inputs-from missing.txt", "missing.txt"),
    ] {
        let run = sandbox.run(&format!("scan {inputs} -o out")).exits(2).warns(cause);
        assert_eq!(run.stderr.lines().count(), 1);
    }
    sandbox.run("scan empty -o out --locale-table x").exits(2).warns("html5-2009");
    sandbox.run("scan empty -o out --rules x").exits(2).warns("current, 2009");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn an_unwritable_output_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a.warc.gz", archive(1));
    let run = sandbox.run("scan a.warc.gz -o a.warc.gz/out").exits(1).warns("a.warc.gz/out");
    assert_eq!(run.stderr.lines().count(), 1);
}

#[test]
fn bad_inputs_are_named_and_do_not_stop_the_others() {
    let sandbox = Sandbox::new();
    let whole = archive(3);
    sandbox.write("in/cut.warc.gz", &whole[..whole.len() - 200]);
    sandbox.write("in/empty.warc", "");
    sandbox.write("in/good.warc.gz", whole);
    sandbox.write("in/page.warc", "<html>Slow down</html>");
    let run = sandbox.run("scan in --base in -o out").exits(3).prints("1 damaged and 2 failed");
    run.warns("cut.warc.gz: damaged").warns("empty.warc: failed").warns("page.warc: failed");

    let problems = sandbox.table::<ProblemRow>("out");
    let mut kinds = Vec::from_iter(problems.iter().map(|row| (&*row.warc_filename, &*row.kind)));
    kinds.retain(|kind| kind.1 != "bad_header");
    let failed = "not_an_archive";
    assert_eq!(
        kinds,
        [("cut.warc.gz", "truncated"), ("empty.warc", failed), ("page.warc", failed)]
    );
    let intact = |row: &&warcset_tables::RecordRow| !row.flags.contains(&"record_damaged".into());
    assert_eq!(sandbox.records("out").iter().filter(intact).count(), 5);

    // Old damage alerts once, and failures are tried again.
    sandbox.write("in/empty.warc", archive(1));
    sandbox.write("in/page.warc", archive(1));
    sandbox.run("scan in --base in -o out").exits(0).prints("Skipped 2 inputs");
}

#[test]
fn a_log_has_no_control_codes_and_any_name_can_be_used_again() {
    let sandbox = Sandbox::new();
    sandbox.write("in/\x1B[2J\r.warc", "no archive");
    sandbox.write(OsStr::from_bytes(b"in/\xE9.warc.gz"), archive(1));
    let run = sandbox.run("scan in -o out").exits(3).warns("[2J");
    assert!(!(run.stdout + &run.stderr).contains(|c: char| c.is_control() && c != '\n'));
    assert_eq!(&*sandbox.records("out")[0].warc_filename, "in/%E9.warc.gz");
    sandbox.run("cat in/%E9.warc.gz --index 0").exits(0).prints(RUSSIAN);
}

#[test]
fn open_files_are_read_only_when_named() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.warc.gz.open", archive(1));
    sandbox.run("scan in -o out").exits(0).prints("Skipped 1 .open file");
    assert!(statuses(&sandbox).is_empty());
    sandbox.run("scan in/a.warc.gz.open -o out").exits(0).prints("1 capture");
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("data/a b.warc.gz", archive(1));
    sandbox.write("data/é.warc.gz", archive(1));
    let clean = "a b.warc.gz\né.warc.gz\n";
    let wide = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for list in [
        clean.into(),
        gzip(clean.as_bytes()),
        wide,
        "\u{FEFF}# Tonight\r\n\r\n a b.warc.gz \r\n./é.warc.gz\r\na b.warc.gz".into(),
        "\"a b.warc.gz\",,\r,,\rdata/é.warc.gz;\t".into(),
    ] {
        sandbox.write("list", list);
        let run = sandbox.run("scan --inputs-from list --base data -o out --dry-run").exits(0);
        run.prints("new      a b.warc.gz\nnew      é.warc.gz\nWould scan 2 inputs");
    }
    sandbox.run("scan --inputs-from data/é.warc.gz -o out").exits(2).warns("not a list");
}

#[test]
fn a_missing_entry_of_a_list_on_stdin_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("a.warc.gz", archive(1));
    let mut command = sandbox.command(&["scan", "--inputs-from", "-", "-o", "out"]);
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"a.warc.gz\ngone.warc.gz\n").unwrap();
    Run::from(child.wait_with_output().unwrap()).exits(3).warns("gone.warc.gz");
    assert_eq!(statuses(&sandbox), ["a.warc.gz complete", "gone.warc.gz failed"]);
}

#[test]
fn a_listed_input_that_has_vanished_keeps_its_tables() {
    let sandbox = Sandbox::new();
    sandbox.write("a.warc.gz", archive(2));
    sandbox.write("list", "a.warc.gz");
    sandbox.run("scan --inputs-from list -o out").exits(0);
    fs::remove_file(sandbox.path("a.warc.gz")).unwrap();
    sandbox.run("scan --inputs-from list -o out").exits(3).warns("earlier tables are kept");
    assert_eq!(sandbox.records("out").len(), 2);
}

/// A ZIP of one stored file.
fn zip(name: &str, data: &[u8]) -> Vec<u8> {
    let (size, length) = ((data.len() as u32).to_le_bytes(), (name.len() as u32).to_le_bytes());
    let mut crc = flate2::Crc::new();
    crc.update(data);
    let crc = crc.sum().to_le_bytes();
    let common = [&[10, 0, 0, 0, 0, 0, 0, 0, 33, 0][..], &crc, &size, &size, &length].concat();
    let file = [b"PK\x03\x04", &*common, name.as_bytes(), data].concat();
    let entry = [&b"PK\x01\x02\x0A\0"[..], &common, &[0; 14], name.as_bytes()].concat();
    let sizes = [entry.len(), file.len()].map(|size| (size as u32).to_le_bytes()).concat();
    [&*file, &entry, b"PK\x05\x06\0\0\0\0\x01\0\x01\0", &sizes, &[0, 0]].concat()
}

#[test]
fn a_wacz_is_one_input_and_its_rows_name_their_member() {
    let sandbox = Sandbox::new();
    sandbox.write("a.wacz", zip("archive/data.warc.gz", &archive(2)));
    sandbox.run("scan a.wacz -o out").exits(0);
    assert_eq!(statuses(&sandbox), ["a.wacz complete"]);
    let rows = sandbox.records("out");
    let (name, offset) = (&*rows[1].warc_filename, rows[1].warc_record_offset.unwrap());
    assert_eq!((name, rows[0].warc_record_offset), ("a.wacz#archive/data.warc.gz", Some(0)));
    sandbox.run(&format!("cat {name} --offset {offset}")).exits(0).prints(RUSSIAN);
    sandbox.run("cat a.wacz --url http://a.example/1").exits(0).prints(RUSSIAN);
    sandbox.run("cat a.wacz#other.warc --index 0").exits(2).warns(name);
}

#[test]
fn a_dangling_link_fails_until_its_folder_is_back() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.warc.gz", archive(1));
    for name in ["in/mount", "in/.#editor"] {
        std::os::unix::fs::symlink("../disk", sandbox.path(name)).unwrap();
    }
    sandbox.run("scan in -o out").exits(3).warns("in/mount: failed: a link to ../disk");
    assert_eq!(statuses(&sandbox), ["in/a.warc.gz complete", "in/mount failed"]);
    sandbox.write("disk/b.warc.gz", archive(1));
    sandbox.run("scan in -o out").exits(0);
    assert_eq!(statuses(&sandbox), ["in/a.warc.gz complete", "in/mount/b.warc.gz complete"]);
    assert!(sandbox.table::<ProblemRow>("out").is_empty());
}

#[test]
fn an_index_gives_each_file_that_it_names_once() {
    let sandbox = Sandbox::new();
    sandbox.write("data/a.warc.gz", archive(2));
    let line = |file| format!("example,a)/ 20040506070809 {{\"filename\": \"{file}\"}}\n");
    let blocks = [line("a.warc.gz").repeat(5000), line("gone.warc.gz")];
    sandbox.write("index.cdxj.gz", blocks.map(|block| gzip(block.as_bytes())).concat());
    sandbox.run("scan --inputs-from index.cdxj.gz --base data -o out").exits(3);
    assert_eq!(statuses(&sandbox), ["a.warc.gz complete", "gone.warc.gz failed"]);
}

#[test]
fn a_line_with_two_columns_is_refused_by_its_number() {
    let sandbox = Sandbox::new();
    sandbox.write("list", "# Tonight\r\na.warc.gz\r\nb.warc.gz,1024\r\n");
    sandbox.run("scan --inputs-from list -o out").exits(2).warns("list: line 3: not one path");
    assert!(!sandbox.path("out").exists());
}
