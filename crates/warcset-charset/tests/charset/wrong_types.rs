use crate::{texts::*, *};
use warcset_charset::{Finding, Kind, LinkKind, Referrer, Rules, Source, declarations, links};

fn kind(content_type: &str, body: &[u8]) -> Kind {
    analyze(&resource(content_type, body), &Settings::default()).kind
}

#[test]
fn text_under_a_binary_type_is_text_that_a_browser_downloads() {
    let subtitles = format!("1\r\n00:00:01,000 --> 00:00:02,000\r\n{RUSSIAN}\r\n");
    for (content_type, body, name) in [
        ("application/x-subrip", encode(&subtitles, "windows-1251"), "windows-1251"),
        ("application/x-subrip", [&b"\xFF\xFE"[..], &utf16le(&subtitles)].concat(), "UTF-16LE"),
        ("application/octet-stream", utf16le(FRENCH), "UTF-16LE"),
        ("plain/text", POLISH.into(), "UTF-8"),
        ("application/x-sh", b"echo done\r\n\x1A".into(), "US-ASCII"),
    ] {
        let text = judge(content_type, body);
        assert_eq!((text.decision.charset.name(), &text.browser), (name, &None));
        assert!(text.findings.contains(&Finding::TextUnderBinaryType), "{content_type}");
    }
    assert_eq!(kind("image/jpeg", b"<!DOCTYPE html>\n<title>Not found</title>"), Kind::Html);
    assert_eq!(kind("application/rss", b"<?xml version='1.0'?><rss><title>"), Kind::Xml);
}

#[test]
fn binary_data_without_a_signature_stays_binary() {
    let text_then_data = [&b"header line\n".repeat(900)[..], b"\0\x01\x02"].concat();
    for body in [&b""[..], b"\x8F\xA3\x41\xC7\x99\x7B", &[0xFE; 500], &text_then_data] {
        assert_eq!(kind("application/octet-stream", body), Kind::Binary, "{body:?}");
    }
    assert_eq!(kind("application/gzip", b"a log that was unpacked\n"), Kind::Binary);
}

#[test]
fn the_link_and_not_the_type_gives_the_order_of_precedence() {
    let linked = |link, content_type, body: &[u8]| {
        let mut resource = resource(content_type, body);
        assert!(judge_with(&resource, &Settings::default()).is_reached_by(link));
        resource.referrer = Some(Referrer::new(link, charset("KOI8-R"), None));
        judge_with(&resource, &Settings::default()).browser.unwrap().charset.name()
    };
    let script = b"//<meta charset=gbk>\nf('\xE9 a b')";
    for content_type in [HTML, "text/xml", "application/json", "application/octet-stream"] {
        assert_eq!(linked(LinkKind::Script, content_type, script), "KOI8-R");
    }
    assert_eq!(linked(LinkKind::StyleSheet, HTML, b"@charset \"gbk\";p{}"), "GBK");
    assert!(!judge(HTML, "<!-- a --><p>page").is_reached_by(LinkKind::Script));
    assert!(!judge("application/json", "{\"a\": 1}").may_inherit);
    assert!(!judge("text/plain; charset=gbk", "f()").may_inherit);
}

#[test]
fn a_link_knows_whether_its_page_is_in_quirks_mode() {
    const LOOSE: &str = "<!DOCTYPE HTML PUBLIC '-//W3C//DTD HTML 4.01 Transitional//EN'";
    for (start, expected) in [
        ("", true),
        ("<!-- a -->\n<!doctype html>", false),
        ("text<!doctype html>", true),
        (&format!("{LOOSE}>"), true),
        (&format!("{LOOSE} 'loose.dtd'>"), false),
    ] {
        let (page, mut found) = (format!("{start}<link rel=stylesheet href=a>"), Vec::new());
        links(page.as_bytes(), Kind::Html, Charset::UTF_8, Rules::Current, |link| {
            found.push(link.in_quirks_mode)
        });
        assert_eq!(found, [expected], "{start}");
    }
}

#[test]
fn a_browser_reads_the_body_as_it_was_served() {
    let body = encode(&format!("<meta charset=koi8-r>{RUSSIAN}"), "KOI8-R");
    let mut page = resource(HTML, &body);
    page.as_served = Some(b"\x1F\x8B\x08\0\0\0\0\0\0\x03packed");
    let text = judge_with(&page, &Settings::default());
    assert_eq!((text.decision.charset.name(), text.browser_is_right), ("KOI8-R", Some(false)));
    assert_eq!(text.browser.unwrap().source, Source::Detector);
}

#[test]
fn every_declaration_is_listed() {
    let page = "<?xml version='1.0' encoding='gbk'?><meta charset=x><!-- <meta charset=y> --><p><meta charset=big5>";
    let analysis = analyze(&resource(HTML, page.as_bytes()), &Settings::default());
    let found = declarations(page.as_bytes(), &analysis).into_iter().map(|found| &page[found.1]);
    let expected =
        ["<?xml version='1.0' encoding='gbk'?>", "<meta charset=x>", "<meta charset=big5>"];
    assert_eq!(Vec::from_iter(found), expected);
}
