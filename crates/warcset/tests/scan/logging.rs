//! `-v` and `-vv`.

use crate::*;

#[test]
fn a_log_says_why_an_input_is_done_and_leaves_stdout_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.warc.gz", archive(2));
    sandbox.run("scan in -o out -v").exits(0).warns("a.warc.gz: scanning, as it is new");
    assert!(!sandbox.run("scan in -o out -v").exits(0).stderr.contains("a.warc.gz"));
    sandbox.run("-vv scan in -o out").exits(0).warns("a.warc.gz: done already");
    sandbox.write("in/a.warc.gz", archive(3));
    let run = sandbox.run("scan in -o out -v --json").exits(0).warns("as it has changed");
    assert_eq!(run.json()["captures"], 3);
    assert!(!sandbox.run("scan in -o out --force").exits(0).stderr.contains("scanning"));
    sandbox.write("c.toml", "inputs = ['in']\noutput = 'out'\nrepair = true");
    sandbox.run("scan -v --config c.toml").exits(0).warns("done with other settings");
}

#[test]
fn a_log_says_what_is_read_again() {
    let sandbox = Sandbox::new();
    let script =
        Record::response("http://a.example/s.js", "text/javascript", encode(RUSSIAN, "ibm866"));
    let markup = "<meta charset=ibm866><script src=s.js></script>";
    sandbox.write("a\x1B.warc", warc(&[script, page("http://a.example/", markup, "ibm866")]));
    let run = sandbox.run("scan . -o out -v").exits(0).warns("again, for their links");
    assert!(!run.warns("again, in their context").stderr.contains('\x1B'));
}

#[cfg(feature = "remote")]
#[test]
fn a_log_shows_retries_and_no_secret() {
    use std::io::{BufRead, BufReader, Write};
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://u:hush@{}/a.warc.gz?sig=hush", server.local_addr().unwrap());
    // It hangs up on the first request, and gives the others the whole archive.
    std::thread::spawn(move || {
        for mut client in server.incoming().flatten().skip(1) {
            BufReader::new(&client).lines().map_while(Result::ok).find(String::is_empty);
            let body = archive(1);
            let head = format!("HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n", body.len());
            let _ = client.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    let run = Sandbox::new().run(&format!("scan {url} -o out -vv")).exits(0);
    assert!(!run.warns("try 1 failed").warns("from a temporary copy").stderr.contains("hush"));
}

#[cfg(not(feature = "remote"))]
#[test]
fn a_build_without_the_network_says_so() {
    for line in ["scan s3://b/a.warc -o out", "report s3://b/out"] {
        Sandbox::new().run(line).exits(2).warns("`remote` feature");
    }
}
