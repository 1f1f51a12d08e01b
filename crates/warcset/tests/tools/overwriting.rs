//! What no command writes over.

use crate::{archive, page, support::*};
use std::{fs, os::unix::fs::symlink};

fn scanned() -> Sandbox {
    let sandbox = archive(&[page("http://a.ru/", "text/html", "", "koi8-r")]);
    sandbox.run("scan a.warc.gz -o out").exits(0);
    sandbox
}

#[track_caller]
fn spares(sandbox: &Sandbox, victim: &str, line: &str, code: i32, cause: &str) {
    let before = fs::read(sandbox.path(victim)).unwrap();
    sandbox.run(line).exits(code).warns(cause);
    assert!(fs::read(sandbox.path(victim)).unwrap() == before, "{line}");
}

#[test]
fn an_archive_stays_whatever_its_name() {
    let sandbox = scanned();
    sandbox.write("labels.tsv", "url\tencoding\nhttp://a.ru/\tkoi8-r");
    let crawl = [page("http://b.ru/", "text/html", "", "koi8-r")];
    for (victim, line) in [
        ("b.warc.gz", "export a.warc.gz -o b.warc.gz"),
        ("b.warc.gz", "report out -o b.warc.gz"),
        ("b.parquet", "export a.warc.gz -o b.parquet"),
        ("b.jsonl", "export a.warc.gz -o b.jsonl"),
        ("report.html", "report out"),
        ("s/summary.json", "eval a.warc.gz --labels labels.tsv -o s"),
    ] {
        for bytes in [warc(&crawl), warc_gz(&crawl)] {
            sandbox.write(victim, bytes);
            spares(&sandbox, victim, line, 2, "an archive");
        }
    }
    sandbox.write("b.warc.gz", &warc_gz(&crawl)[..20]);
    spares(&sandbox, "b.warc.gz", "export a.warc.gz -o b.warc.gz", 2, "damaged archive");
}

#[test]
fn an_export_gives_way_unless_a_crawl_was_joined_to_it() {
    let sandbox = scanned();
    (0..2).for_each(|_| drop(sandbox.run("export a.warc.gz -o b.warc.gz").exits(0)));
    let joined = ["b.warc.gz", "a.warc.gz"].map(|name| fs::read(sandbox.path(name)).unwrap());
    sandbox.write("b.warc.gz", joined.concat());
    spares(&sandbox, "b.warc.gz", "export a.warc.gz -o b.warc.gz", 2, "did not write");
}

#[test]
fn inputs_stay_behind_any_link() {
    let sandbox = scanned();
    sandbox.run("export a.warc.gz -o b.warc.gz").exits(0);
    sandbox.write("list", "a.warc.gz");
    sandbox.write("s/summary.json", "url\tencoding\nhttp://a.ru/\tkoi8-r");
    symlink("b.warc.gz", sandbox.path("soft.warc.gz")).unwrap();
    symlink("list", sandbox.path("list.jsonl")).unwrap();
    fs::hard_link(sandbox.path("b.warc.gz"), sandbox.path("hard.warc.gz")).unwrap();
    for (victim, line) in [
        ("b.warc.gz", "export b.warc.gz -o soft.warc.gz"),
        ("hard.warc.gz", "export b.warc.gz -o hard.warc.gz"),
        ("list", "export --inputs-from list -o list.jsonl"),
        ("s/summary.json", "eval a.warc.gz --labels s/summary.json -o s"),
    ] {
        spares(&sandbox, victim, line, 2, "one of the inputs");
    }
}

#[test]
fn tables_stay_and_get_no_strays() {
    let sandbox = scanned();
    let table = format!("out/records/{}", crate::listing(&sandbox, "out/records")[0]);
    symlink(&table, sandbox.path("link.html")).unwrap();
    symlink("out/stats", sandbox.path("folder")).unwrap();
    for line in [
        &format!("export a.warc.gz -o {table}"),
        "report out -o link.html",
        "report out -o folder/new.html",
        "export a.warc.gz -o out/records/",
    ] {
        spares(&sandbox, &table, line, 2, "a scan's table");
    }
    fs::copy(sandbox.path(&table), sandbox.path("copy.parquet")).unwrap();
    spares(&sandbox, "copy.parquet", "export a.warc.gz -o copy.parquet", 2, "a table of a scan");
    sandbox.run("report out -o out/report.html").exits(0);
}

#[test]
fn a_failed_or_empty_read_keeps_the_earlier_export() {
    for output in ["o.warc.gz", "o.parquet", "o.jsonl", "o.jsonl.gz"] {
        let sandbox = archive(&[page("http://a.ru/", "text/html", "", "koi8-r")]);
        let line = format!("export a.warc.gz b.warc.gz -o {output}");
        // An input that has never given anything does not hold the others up.
        sandbox.write("b.warc.gz", "<Error/>");
        (0..2).for_each(|_| drop(sandbox.run(&line).exits(3).prints("Wrote 1 text")));
        sandbox.write("b.warc.gz", warc_gz(&[page("http://b.ru/", "text/html", "", "koi8-r")]));
        sandbox.run(&line).exits(0).prints("Wrote 2 text");
        spares(&sandbox, output, &format!("{line} --kind css"), 3, "kept as it was");
        sandbox.write("b.warc.gz", "<Error/>");
        spares(&sandbox, output, &line, 3, "b.warc.gz: failed");
    }
}

#[test]
fn a_killed_export_leaves_nothing() {
    let sandbox = Sandbox::new();
    let record = warc_gz(&[Record::response("http://a.ru/", "text/plain", RUSSIAN.repeat(4000))]);
    sandbox.write("a.warc.gz", record.repeat(3000));
    let mut job = sandbox.command(&["export", "a.warc.gz", "-o", "new/b.warc.gz"]).spawn().unwrap();
    // The folder is made just before the file is begun.
    while !sandbox.path("new").exists() && job.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    job.kill().unwrap();
    job.wait().unwrap();
    assert_eq!(fs::read_dir(sandbox.path("new")).unwrap().count(), 0);
}
