//! What the program says when something is wrong.

use crate::*;

#[test]
fn a_url_in_the_place_of_a_file_keeps_its_secrets() {
    let sandbox = Sandbox::new();
    scan_files(&sandbox, &[&[page("http://a.com/", "", "koi8-r")]], "");
    // No command fetches this scheme.
    for command in ["scan crawl -o new --config", "merge out -o new --overrides", "locales"] {
        for url in ["ftp://ann:hush@a.invalid/a.csv", "ftp://a.invalid/a.csv?X-Amz-Signature=hush"]
        {
            let run = sandbox.run(&format!("{command} {url}")).exits(2);
            assert!(!run.stderr.contains("hush"), "{}", run.stderr);
        }
    }
    sandbox.run("locales ftp://ann:hush@a.invalid/a.csv").warns("ftp://***@a.invalid/a.csv");
}

#[test]
fn a_wrong_digest_that_was_asked_about_is_damage() {
    let sandbox = Sandbox::new();
    let altered = page("http://a.com/", "", "koi8-r")
        .with("WARC-Block-Digest", &format!("md5:{}", "0".repeat(32)));
    scan_files(&sandbox, &[&[page("http://b.com/", "", "koi8-r"), altered]], "");
    let run = sandbox.run("scan crawl -o checked --verify-digests").exits(3);
    run.warns("crawl/000.warc.gz: damaged: record 1 does not match its digest");
    assert_eq!(sandbox.records("checked").len(), 2);
}
