//! Plain files and stdin, in detect, cat and explain.

use crate::{piped, support::*};

fn files() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", encode(RUSSIAN, "koi8-r"));
    sandbox.write("b", encode(RUSSIAN, "ibm866"));
    sandbox.write("c.gif", b"GIF89a\0\0");
    sandbox
}

#[test]
fn each_file_has_a_row_in_the_order_given() {
    let sandbox = files();
    let rows = sandbox.run("detect b c.gif a.txt --json").exits(0).json();
    let column = |name: &str| Vec::from_iter((0..3).map(|at| rows[at][name].as_str()));
    assert_eq!(column("file"), [Some("b"), Some("c.gif"), Some("a.txt")]);
    assert_eq!(column("charset"), [Some("IBM866"), None, Some("KOI8-R")]);
    assert!(rows[0]["confidence"].as_f64().unwrap() > 0.9);
    sandbox.run("detect a.txt c.gif").exits(0).prints("a.txt  KOI8-R").prints("(binary)");
}

#[test]
fn a_bad_name_does_not_stop_the_others() {
    let sandbox = files();
    sandbox.write("a.warc", warc(&[Record::response("http://a.ru/", "text/plain", "a")]));
    (sandbox.run("detect missing . a.warc a.txt").exits(2).prints("KOI8-R"))
        .warns("missing: no such file")
        .warns("a folder")
        .warns("warcset scan");
}

#[test]
fn cat_decodes_a_plain_file() {
    let sandbox = files();
    assert_eq!(sandbox.run("cat a.txt").exits(0).stdout, RUSSIAN);
    assert_eq!(sandbox.run("cat b --url http://a.ru/").exits(0).stdout, RUSSIAN);
    assert_eq!(sandbox.run("cat b --raw").exits(0).bytes, encode(RUSSIAN, "ibm866"));
    sandbox.run("cat c.gif").exits(1).warns("image/gif");
    sandbox.run("cat missing.txt").exits(2).warns("No such file");
    sandbox.write("long.txt", "x".repeat(2 << 20));
    sandbox.run("cat long.txt --payload-limit 1").exits(3).warns("--payload-limit");
    sandbox.write("broken.warc.gz", "<Error/>");
    sandbox.run("cat broken.warc.gz --url http://a.ru/").exits(3).warns("not a WARC");
}

#[test]
fn a_file_with_a_type_loses_its_undeclared_wrappers() {
    let sandbox = Sandbox::new();
    for name in ["page.html", "page.html.gz"] {
        sandbox.write(name, gzip(&encode(RUSSIAN, "koi8-r")));
    }
    assert_eq!(sandbox.run("cat page.html").exits(0).stdout, RUSSIAN);
    sandbox.run("detect page.html --json").exits(0).prints("undeclared_content_coding");
    sandbox.run("detect page.html.gz").exits(0).prints("(binary)");
    sandbox.run("detect page.html --content-type application/gzip").exits(0).prints("(binary)");
}

#[test]
fn stdin_takes_the_same_hints_in_every_command() {
    let sandbox = Sandbox::new();
    let run = |line: &str| piped(&sandbox, line, b"Prix: 5 \xa4");
    let hint = "--content-type text/plain;charset=latin2";
    assert_eq!(run(&format!("cat - {hint}")).exits(0).stdout, "Prix: 5 ¤");
    assert_eq!(run(&format!("detect - --json {hint}")).json()[0]["verdict"], "consistent");
    run(&format!("explain - {hint} --url http://a.ru/")).exits(0).prints("Cyrillic mode");
    run("cat - --index 0").exits(2).warns("plain file");
    run("detect - -").exits(2).warns("only once");
}

#[test]
fn a_name_cannot_control_a_terminal() {
    let (sandbox, name) = (Sandbox::new(), "a\u{1b}\u{9b}\u{202e}.txt");
    sandbox.write(name, "a");
    for arguments in [&["detect", name][..], &["detect", name, "--json"]] {
        let run = sandbox.run_args(arguments).exits(0).prints("US-ASCII");
        assert!(!run.stdout.contains(['\u{1b}', '\u{9b}', '\u{202e}']));
    }
}
