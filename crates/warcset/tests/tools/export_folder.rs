//! One file for each input, with resume.

use crate::{listing, page, support::*};
use std::fs;

fn crawl() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["a", "b"] {
        let page = page(&format!("http://{name}.ru/"), "text/html", "", "koi8-r");
        sandbox.write(format!("crawl/{name}/x.warc.gz"), warc_gz(&[page]));
    }
    sandbox
}

/// The files written, and the inputs skipped.
#[track_caller]
fn export(sandbox: &Sandbox, flags: &str, code: i32) -> [u64; 2] {
    let summary = sandbox.run(&format!("export crawl -o texts/ --json {flags}")).exits(code).json();
    ["files", "skipped_inputs"].map(|key| summary[key].as_u64().unwrap())
}

#[test]
fn only_what_has_changed_is_done_again() {
    let sandbox = crawl();
    assert_eq!(export(&sandbox, "", 0), [2, 0]);
    assert_eq!(export(&sandbox, "", 0), [0, 2]);
    let files = listing(&sandbox, "texts");
    assert!(files.len() == 2 && files.iter().all(|name| name.ends_with(".parquet")));

    sandbox.write("crawl/a/x.warc.gz", warc(&[page("http://a.ru/", "text/html", "", "ibm866")]));
    assert_eq!(export(&sandbox, "", 0), [1, 1]);
    fs::remove_file(sandbox.path("texts").join(&files[0])).unwrap();
    sandbox.write(format!("texts/{}", files[1]), "PAR1 cut");
    assert_eq!(export(&sandbox, "", 0), [2, 0]);
    for flags in ["--force", "--repair", "--kind css", "--no-detect", ""] {
        assert_eq!(export(&sandbox, flags, 0), [2, 0], "{flags}");
    }
    assert_eq!(listing(&sandbox, "texts"), files);
}

#[test]
fn a_failed_input_keeps_its_file_and_is_tried_again() {
    let sandbox = crawl();
    export(&sandbox, "--format jsonl", 0);
    let texts = || {
        let names = listing(&sandbox, "texts");
        Vec::from_iter(names.iter().map(|name| sandbox.read(&format!("texts/{name}"))))
    };
    let before = texts();
    sandbox.write("crawl/a/x.warc.gz", "<Error/>");
    sandbox.write("crawl/c.warc.gz", "<Error/>");
    (0..2).for_each(|_| assert_eq!(export(&sandbox, "--format jsonl", 3), [0, 1]));
    assert_eq!(texts(), before);
}

#[test]
fn an_input_without_text_gives_a_valid_warc() {
    let sandbox = crawl();
    sandbox.write("crawl/c.warc", warc(&[Record::response("http://c.ru/", "image/gif", "GIF89a")]));
    assert_eq!(export(&sandbox, "--format warc", 0), [3, 0]);
    assert_eq!(export(&sandbox, "--format warc --force", 0), [3, 0]);
    sandbox.run("scan texts -o out").exits(0);
    assert_eq!(sandbox.records("out").len(), 2);
}

#[test]
fn a_folder_is_not_fed_its_own_files() {
    let sandbox = crawl();
    sandbox.run("export crawl -o crawl/utf8 --format warc").exits(0);
    sandbox.run("export crawl -o crawl/utf8 --format warc").exits(2).warns("one of the inputs");
}

#[test]
fn the_configs_inputs_serve_but_not_its_output() {
    let sandbox = crawl();
    sandbox.write("c.toml", "inputs = ['crawl']\noutput = 'out'");
    sandbox.run("export --config c.toml -o texts/").exits(0).prints("2 text captures");
    sandbox.run("export --config c.toml").exits(2).warns("--output");
}

#[test]
fn a_repair_is_made_only_if_it_is_sure_enough() {
    let sandbox = Sandbox::new();
    let garbled = "The cells were treated with an antibody against the TNF-Î± receptor.";
    let page = Record::response("http://a.com/", "text/plain; charset=utf-8", garbled);
    sandbox.write("a.warc", warc(&[page]));
    let export = |flags: &str| {
        let run = sandbox.run(&format!("export a.warc -o - --repair --json {flags}")).exits(0);
        (run.json(), run.stderr.contains("\"unsure_repairs\":1"))
    };
    let (row, is_counted) = export("");
    assert_eq!((row["text"].as_str(), is_counted), (Some(garbled), true));
    let own = row["repair_confidence"].as_f64().unwrap();
    let (row, is_counted) = export(&format!("--min-confidence {}", own - 0.01));
    assert_eq!((row["text"].as_str(), is_counted), (Some(&*garbled.replace("Î±", "α")), false));
}
