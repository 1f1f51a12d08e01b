//! The two phases, as a program calls them.

use std::sync::Arc;
use warcset_archive::Archive;
use warcset_captures::{
    Settings,
    read::{Capture, Captures, Item, Keep},
};
use warcset_store::Result;
use warcset_tables::RecordRow;

fn response(url: &str, content_type: &str, body: &[u8]) -> Vec<u8> {
    let head = format!("HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n\r\n");
    let fields = format!(
        "WARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Length: {}",
        head.len() + body.len()
    );
    [format!("WARC/1.1\r\n{fields}\r\n\r\n{head}").as_bytes(), body, b"\r\n\r\n"].concat()
}

/// Scripts in KOI8-R, and then a page that loads the first and the last.
fn archive(scripts: usize, padding: usize) -> Archive {
    let url = |number: usize| format!("http://a.example/{}{number}.js", "x".repeat(padding));
    let links =
        [0, scripts - 1].map(|number| format!("<script src={}></script>", url(number))).concat();
    let page = response("http://a.example/", "text/html; charset=koi8-r", links.as_bytes());
    let records =
        (0..scripts).flat_map(|number| response(&url(number), "text/javascript", b"a='\xD1'"));
    Archive::open(Arc::new(Vec::from_iter(records.chain(page)))).unwrap()
}

fn phase_one(archive: &Archive) -> Captures {
    Captures::new(archive, "a.warc", &Settings::default(), Keep::Texts)
}

fn captures(items: impl Iterator<Item = Result<Item>>) -> Vec<Capture> {
    items
        .filter_map(|item| if let Item::Capture(it) = item.unwrap() { Some(*it) } else { None })
        .collect()
}

fn rows(captures: &[Capture]) -> Vec<RecordRow> {
    let mut rows = Vec::from_iter(captures.iter().map(Capture::to_row));
    rows.sort_by_key(|row| row.warc_record_index);
    rows
}

#[test]
fn alone_and_in_order_then_resolved() {
    let archive = archive(3, 0);
    let order =
        |captures: &[Capture]| Vec::from_iter(captures.iter().map(|it| it.position().index));
    let alone = captures(phase_one(&archive));
    assert_eq!(order(&alone), [0, 1, 2, 3]);
    assert!(alone.iter().all(|capture| capture.referrer_url().is_none()));

    let (resolved, in_order) = (
        captures(phase_one(&archive).in_context()),
        captures(phase_one(&archive).in_context_in_order()),
    );
    assert_eq!((order(&resolved), order(&in_order)), (vec![3, 0, 1, 2], order(&alone)));
    assert_eq!(rows(&resolved), rows(&in_order));
    assert_eq!(in_order[0].to_row().browser_charset.as_deref(), Some("KOI8-R"));
    assert_eq!(rows(&resolved)[1], rows(&alone)[1]);
    assert!(resolved.iter().chain(&in_order).all(|capture| capture.decode(false).is_some()));
}

#[test]
fn captures_too_large_to_hold_are_resolved_alike() {
    let archive = archive(1800, 15_000);
    let rows = rows(&captures(phase_one(&archive).in_context()));
    let lent =
        rows.iter().filter(|row| row.referrer_url.is_some()).map(|row| row.warc_record_index);
    assert_eq!((rows.len(), Vec::from_iter(lent)), (1801, vec![0, 1799]));
    assert_eq!((&rows[1].flags, &rows[1].open_to), (&rows[1798].flags, &rows[1798].open_to));
}
