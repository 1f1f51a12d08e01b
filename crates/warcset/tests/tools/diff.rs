use crate::{archive, page, support::*};
use serde_json::json;

#[test]
fn equal_runs_pass_the_gate() {
    let sandbox = Sandbox::new();
    sandbox.scan_sample("a", "-j1");
    sandbox.scan_sample("b", "-j3 --verify-digests");
    let diff = sandbox.run("diff a b --fail-on-change --json").exits(0).json();
    assert_eq!(diff["compared"], sandbox.records("a").len());
    assert_eq!(
        diff["settings"],
        json!([{"name": "verify_digests", "a": false, "b": true, "inputs": 1}])
    );
    sandbox.run("diff a b").prints("no change");
}

#[test]
fn changes_are_counted_and_shown() {
    let plain = |text| Record::response("http://b.ru/", "text/plain", text);
    let same = page("http://c.ru/", "text/html", "", "koi8-r");
    let sandbox =
        archive(&[page("http://a.ru/", "text/html", "", "koi8-r"), plain("one"), same.clone()]);
    sandbox.write("gone.warc", warc(&[plain("gone"), plain("gone")]));
    sandbox.run("scan a.warc.gz gone.warc -o old").exits(0);
    sandbox.scan(
        &[page("http://a.ru/", "text/html", "", "windows-1251"), plain("two"), same, plain("new")],
        "",
    );

    let diff = sandbox.run("diff old out --json").exits(0).json();
    let counts = ["compared", "charset_changed", "text_changed", "only_in_a", "only_in_b"];
    assert_eq!(counts.map(|name| diff[name].as_u64().unwrap()), [3, 1, 1, 2, 1]);
    assert_eq!(diff["inputs_only_in_a"], json!(["gone.warc"]));
    let run = sandbox.run("diff old out --fail-on-change").exits(4);
    run.prints("KOI8-R    windows-1251         1  http://a.ru/");
}

#[test]
fn a_change_of_the_browsers_answer_alone_fails_the_gate() {
    let sandbox = archive(&[page("http://a.ru/", "text/html", "", "koi8-r")]);
    sandbox.run("scan a.warc.gz -o a").exits(0);
    sandbox.run("scan a.warc.gz -o b --no-detect").exits(0);
    let diff = sandbox.run("diff a b --json --fail-on-change").exits(4).json();
    assert_eq!([&diff["charset_changed"], &diff["browser_charset_changed"]], [0, 1]);
}

#[test]
fn outputs_with_nothing_in_common_are_not_equal() {
    let sandbox = archive(&[page("http://a.ru/", "text/html", "", "koi8-r")]);
    sandbox.run("scan a.warc.gz -o a").exits(0);
    sandbox.run_args(&["scan", sandbox.path("a.warc.gz").to_str().unwrap(), "-o", "b"]).exits(0);
    sandbox.run("diff a b --fail-on-change").exits(4).warns("--base");
    sandbox.run("diff a nowhere").exits(2).warns("not the output of a scan");
}
