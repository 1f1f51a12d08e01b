//! The commands that read a merge's tables.

use crate::{page, support::*};
use serde_json::json;

/// A page, and in other files its revisit under a false label, a cut record and no archive.
fn merged(shards: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    let original = page("http://a.ru/", "text/html; charset=koi8-r", "", "koi8-r");
    let head = "HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=latin1\r\n\r\n";
    let revisit = (Record::new("revisit", "http://a.ru/", head))
        .with("WARC-Refers-To", "<urn:test:original>")
        .with("WARC-Date", "2020-01-01T00:00:00Z");
    sandbox.write("crawl/a.warc", warc(&[original.with("WARC-Record-ID", "<urn:test:original>")]));
    sandbox.write("crawl/b.warc", warc(&[revisit]));
    let cut = warc(&[Record::response("http://c.ru/", "text/plain", "text ".repeat(100))]);
    sandbox.write("crawl/cut.warc", &cut[..400]);
    sandbox.write("crawl/junk.warc", "no archive");
    sandbox.run("scan crawl -o out").exits(3);
    for shard in 0..shards {
        sandbox.run(&format!("merge out -o dir --shard {shard}/{shards}")).exits(0);
    }
    sandbox
}

#[test]
fn a_report_counts_revisits_and_gives_each_input_its_own_problems() {
    for shards in [1, 3] {
        let sandbox = merged(shards);
        sandbox.run("report dir").exits(0).prints("3 captures");
        let html = sandbox.read("report.html");
        for cells in [
            "With an original</td><td class=\"number\">1<",
            "Mojibake in a browser</td><td class=\"number\">1<",
            "cut.warc</td><td>damaged</td><td class=\"number\">1<",
            "junk.warc</td><td>failed</td><td class=\"number\">1<",
        ] {
            assert!(html.contains(cells), "{cells} in {shards} shards");
        }
    }
}

#[test]
fn diff_pairs_a_merges_rows_with_a_scans_and_with_other_shards() {
    let sandbox = merged(3);
    let diff = sandbox.run("diff out dir --json").exits(0).json();
    let counts = ["compared", "charset_changed", "only_in_a", "only_in_b"];
    assert_eq!(counts.map(|name| diff[name].as_u64().unwrap()), [3, 1, 0, 0]);
    assert_eq!(diff["transitions"][0]["examples"][0]["warc_filename"], "crawl/b.warc");
    sandbox.run("merge out -o whole").exits(0);
    sandbox.run("diff whole dir --fail-on-change").exits(0).prints("3 captures: no change");

    sandbox.run("scan crawl/a.warc -o less").exits(0);
    let diff = sandbox.run("diff dir less --json").exits(0).json();
    assert_eq!(counts.map(|name| diff[name].as_u64().unwrap()), [1, 0, 2, 0]);
    assert_eq!(
        diff["inputs_only_in_a"],
        json!(["crawl/b.warc", "crawl/cut.warc", "crawl/junk.warc"])
    );
}

#[test]
fn cat_and_explain_follow_a_revisit_from_either_kind_of_tables() {
    let sandbox = merged(1);
    for tables in ["out", "dir"] {
        let run = |command: &str| sandbox.run(&format!("{command} {tables} --url http://a.ru/"));
        assert_eq!(run("cat").exits(0).stdout, format!("<p>{RUSSIAN}"));
        run("explain").exits(0).prints("browser_charset: windows-1252, by http");
        run("explain --at 2011-05-06").exits(0).prints("browser_charset: KOI8-R, by http");
        sandbox.run(&format!("cat {tables} --index 0")).exits(2).warns("--url");
    }
    sandbox.run("cat crawl --url http://a.ru/").exits(2).warns("not the output of a scan");
    std::fs::rename(sandbox.path("crawl"), sandbox.path("moved")).unwrap();
    sandbox.run("cat dir --url http://a.ru/").exits(3).warns("a.warc");
}
