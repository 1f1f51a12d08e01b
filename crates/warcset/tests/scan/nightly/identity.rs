//! Each archive counts once, and no other takes its rows.

use super::*;

fn scan_from(sandbox: &Sandbox, folder: &str, line: &str) -> Run {
    let mut command = sandbox.command(&Vec::from_iter(line.split(' ')));
    command.current_dir(sandbox.path(folder)).output().unwrap().into()
}

#[test]
fn another_archive_of_one_name_is_refused_until_the_first_is_removed() {
    let sandbox = Sandbox::new();
    // Only their texts differ.
    let record = |text| page("http://a.example/", text, "ibm866").with("WARC-Record-ID", "<urn:a>");
    for (folder, text) in [("a", "да"), ("b", "не")] {
        sandbox.write(format!("{folder}/x.warc"), warc(&[record(text)]));
        let file = File::options().append(true).open(sandbox.path(folder).join("x.warc")).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    for command in ["scan x.warc -o ../out", "export x.warc -o ../texts/"] {
        scan_from(&sandbox, "a", command).exits(0);
    }
    let before = sandbox.records("out");
    scan_from(&sandbox, "b", "scan x.warc -o ../out --force").exits(2).warns("another archive");
    assert_eq!(sandbox.records("out"), before);

    scan_from(&sandbox, "b", "scan x.warc -o ../other").exits(0);
    sandbox.run("merge out other -o merged").exits(2).warns("two archives are named x.warc");
    sandbox.run("prune out --input x.warc --yes").exits(0);
    scan_from(&sandbox, "b", "scan x.warc -o ../out").exits(0);
    assert_eq!(sandbox.records("out"), sandbox.records("other"));

    sandbox.write("b/x.warc", warc(&[page("http://b.example/", "", "koi8-r")]));
    scan_from(&sandbox, "b", "export x.warc -o ../texts/").exits(2).warns("another archive");
}

#[test]
fn one_file_keeps_its_first_name() {
    let sandbox = scanned();
    std::os::unix::fs::symlink("b.warc.gz", sandbox.path("in/0-latest.warc.gz")).unwrap();
    std::os::unix::fs::symlink("in", sandbox.path("link")).unwrap();
    sandbox.run("export in -o texts/").exits(0).prints("5 text captures");
    for input in [sandbox.path("in").to_str().unwrap(), "link", "in/../in"] {
        sandbox.run_args(&["scan", input, "-o", "out"]).exits(0).prints("Skipped 2 inputs");
        sandbox.run_args(&["export", input, "-o", "texts/"]).exits(0).prints("Skipped 2 inputs");
    }
    assert_eq!(statuses(&sandbox), ["in/a.warc.gz complete", "in/b.warc.gz complete"]);
}

#[test]
fn a_part_of_an_archive_replaces_it_only_by_force() {
    let sandbox = Sandbox::new();
    let records =
        Vec::from_iter((0..4).map(|n| page(&format!("http://a.example/{n}"), "", "ibm866")));
    let (whole, half) = (warc_gz(&records), warc_gz(&records[..2]));
    sandbox.write("a.warc.gz", &whole);
    sandbox.run("scan a.warc.gz -o out").exits(0);
    sandbox.run("export a.warc.gz -o texts/").exits(0);
    sandbox.run("merge out -o merged").exits(0);
    for part in [&whole[..whole.len() - 100], &half] {
        sandbox.write("a.warc.gz", part);
        sandbox.run("scan a.warc.gz -o out").exits(3).warns("lacks captures that it had");
        sandbox.run("export a.warc.gz -o texts/").exits(3).warns("kept as it was");
        assert_eq!(sandbox.records("out").len(), 4);
    }
    sandbox.run("scan a.warc.gz -o cut").exits(0);
    sandbox.run("merge out cut -o both").exits(0).prints("4 captures");
    sandbox.run("scan a.warc.gz -o out --force").exits(0);
    sandbox.run("merge out -o merged").exits(2).warns("--drop inputs");
    sandbox.run("merge out -o merged --drop inputs").exits(0).prints("2 captures");
}

#[test]
fn a_folder_without_any_of_its_inputs_is_pruned_only_by_name() {
    let sandbox = scanned();
    sandbox.run("merge out -o merged").exits(0);
    fs::rename(sandbox.path("in"), sandbox.path("away")).unwrap();
    sandbox.run("prune out --yes").exits(2).warns("may be unmounted");
    assert_eq!(sandbox.records("out").len(), 5);
    sandbox.run("prune out --folder in --yes").exits(0).prints("2 vanished inputs");
    sandbox.run("patch out -o fixes.warc.gz").exits(2).warns("no input has been read");
    sandbox.run("merge out -o merged").exits(0).prints("0 captures");
}

#[test]
fn what_looks_like_an_archive_is_read_or_named() {
    let sandbox = scanned();
    for name in ["c.warc.gz.1", "d.warc.gz.invalid", "e.warc.xz", "f.arc.gz.bak", "a.warc.gz.md5"] {
        sandbox.write(format!("in/{name}"), archive(1));
    }
    let run = sandbox.run("scan in -o out").exits(0).prints("Scanned 2 inputs");
    assert_eq!(run.warns("e.warc.xz looks like").warns("f.arc.gz.bak").stderr.lines().count(), 2);
}

#[test]
fn a_link_that_leads_elsewhere_replaces_no_rows() {
    let sandbox = Sandbox::new();
    for (folder, code) in [("2004", 0), ("2005", 2)] {
        sandbox.write(format!("{folder}/a.warc.gz"), archive(2));
        std::os::unix::fs::symlink(folder, sandbox.path("current")).unwrap();
        sandbox.run("scan current -o out").exits(code);
        fs::remove_file(sandbox.path("current")).unwrap();
    }
    sandbox.run("scan 2004 2005 -o out").exits(0).prints("Skipped 1 input");
    assert_eq!(sandbox.records("out").len(), 4);
}
