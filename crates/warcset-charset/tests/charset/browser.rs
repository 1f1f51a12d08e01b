use crate::{texts::*, *};
use warcset_charset::{Kind, LinkKind, Referrer, Rules};

const BOM: &str = "\u{FEFF}";

fn answer(resource: &Resource, settings: &Settings) -> String {
    let choice = judge_with(resource, settings).browser.unwrap();
    format!("{} {}", choice.charset, choice.source.name())
}

#[track_caller]
fn check(content_type: &str, body: impl AsRef<[u8]>, expected: &str) {
    assert_eq!(answer(&resource(content_type, body.as_ref()), &Settings::default()), expected);
}

#[test]
fn content_type_is_extracted_as_fetch_says() {
    check("TEXT/HTML;level=1;CHARSET=\"koi8\\-r\" x;charset=gbk", "", "KOI8-R http");
    check("text/html;charset=gbk, */*, text/html", "", "GBK http");
    check("text/html;charset=gbk, text/html;charset=big5", "", "Big5 http");
    for without in [
        "text/plain;charset=gbk, text/html",
        "text/html;charset =gbk",
        "text/html;charset='gbk'",
        "text/html;a=\",text/html;charset=gbk\"",
    ] {
        check(without, "", "windows-1252 tld");
    }
}

#[test]
fn a_meta_counts_where_firefox_sees_it() {
    let (meta, filler) = ("<meta charset=koi8-r>", format!("<!--{}-->", "x".repeat(1100)));
    for seen in [
        format!("<body>text{meta}"),
        format!("<head>{filler}{meta}"),
        format!("<!-->{meta}"),
        format!("<meta charset=none>{meta}"),
    ] {
        check(HTML, seen, "KOI8-R meta");
    }
    for element in ["script", "style", "title", "textarea"] {
        check(HTML, format!("<{element}>{meta}</{element}>"), "windows-1252 tld");
    }
    for unseen in [
        format!("<body>{filler}{meta}"),
        format!("</head>{filler}{meta}"),
        format!("<!--{meta}-->"),
        format!("<a b='{meta}'>"),
        format!("<script><!--<script></script>{meta}"),
    ] {
        check(HTML, unseen, "windows-1252 tld");
    }
    check(
        HTML,
        "<META content='text/html;charset = \"&#107;oi8-r\"' HTTP-EQUIV=Content-Type>",
        "KOI8-R meta",
    );
    check(HTML, "<meta content='text/html; charset=koi8-r'>", "windows-1252 tld");
    check(HTML, "<meta charset=utf-16>", "UTF-8 meta");
    check(HTML, "<meta charset=x-user-defined>", "windows-1252 meta");
    check(HTML, "<meta charset=iso-2022-kr>", "replacement meta");
}

#[test]
fn framesets_and_svg_hide_a_meta_as_in_firefox() {
    let meta = "<meta charset=koi8-r>";
    for seen in ["<body><frameset>", "a<frameset>", "<svg><style>", "<math><title>"] {
        check(HTML, format!("{seen}{meta}"), "KOI8-R meta");
    }
    for unseen in ["<frameset></frameset>", "<p><frameset>", "<svg/><title>", "<svg><desc><style>"]
    {
        check(HTML, format!("{unseen}{meta}"), "windows-1252 tld");
    }
    check(HTML, "<meta charset http-equiv=content-type content='charset=gbk'>", "windows-1252 tld");
    check("text/html charset=gbk", meta, "KOI8-R meta");
    check("", format!("<!--a-->{meta}"), "KOI8-R meta");
    check("", format!("{}<html>{meta}", " ".repeat(600)), "windows-1252 tld");
}

#[test]
fn each_kind_has_its_own_precedence() {
    let xml = "<?xml version='1.0' encoding='gbk'?><meta charset=big5>";
    check(HTML, xml, "Big5 meta");
    check(HTML, "<?xml encoding='gbk'?><meta charset=none>", "GBK xml_declaration");
    check(HTML, utf16le("<?xml version='1.0'?>"), "UTF-16LE xml_declaration");
    check("image/svg+xml", xml, "GBK xml_declaration");
    check("text/xml", format!(" {xml}"), "UTF-8 default");
    check("text/plain", xml, "windows-1252 tld");
    check("text/css", "@charset \"gbk\";", "GBK css_charset");
    check("text/css", "@charset 'gbk';", "UTF-8 default");
    check("text/css;charset=big5", "@charset \"gbk\";", "Big5 http");
    check("text/javascript", encode(RUSSIAN, "KOI8-R"), "windows-1252 default");
    check("application/json;charset=gbk", "{}", "UTF-8 default");
    check(HTML, b"\xFF\xFE\0\0a\0\0\0", "UTF-16LE bom");
}

#[test]
fn the_detector_never_answers_utf8_nor_iso_2022_jp_for_a_page() {
    let mut page = resource(HTML, RUSSIAN.as_bytes());
    page.tld = Some("RU.");
    assert_eq!(answer(&page, &Settings::default()), "windows-1251 detector");
    check(HTML, encode(JAPANESE, "ISO-2022-JP"), "windows-1252 tld");
    check("text/plain", encode(JAPANESE, "ISO-2022-JP"), "ISO-2022-JP detector");
}

#[test]
fn tld_modes_agree_with_chardetng() {
    for line in include_str!("../../data/tld-modes.tsv")
        .lines()
        .skip(1)
        .chain(["zz\tWestern", "com\tGeneric"])
    {
        let (tld, mode) = line.split_once('\t').unwrap();
        let mut page = resource(HTML, b"");
        page.tld = Some(tld);
        assert_eq!(judge_with(&page, &Settings::default()).evidence.tld_mode, mode);
        assert_eq!(
            chardetng::EncodingDetector::tld_may_affect_guess(Some(tld.as_bytes())),
            mode != "Generic",
            "{tld}"
        );
    }
}

#[test]
fn a_referrer_lends_to_what_has_no_encoding_of_its_own() {
    let linked = |content_type, kind, lent| {
        let mut target = resource(content_type, b"x");
        target.referrer = Some(Referrer::new(kind, charset(lent), None));
        answer(&target, &Settings::default())
    };
    assert_eq!(linked("text/css", LinkKind::StyleSheet, "utf-16"), "UTF-16LE referrer");
    assert_eq!(linked(HTML, LinkKind::Frame, "utf-16"), "windows-1252 tld");
    assert_eq!(linked("text/javascript;charset=gbk", LinkKind::Script, "big5"), "GBK http");
    assert_eq!(linked("text/javascript;charset=gbk", LinkKind::Module, "big5"), "UTF-8 referrer");
}

#[test]
fn kinds_come_from_the_declared_type_unless_the_bytes_are_binary() {
    let kind = |content_type, body: &[u8]| {
        analyze(&resource(content_type, body), &Settings::default()).kind
    };
    assert_eq!(kind(HTML, b"\xFF\xD8\xFF\xE0"), Kind::Binary);
    assert_eq!(kind(HTML, b"BMW and ID3 tags"), Kind::Html);
    assert_eq!(kind("image/png", b""), Kind::Binary);
    assert_eq!(kind("text/plain", b"<html>"), Kind::Text);
    assert_eq!(
        [&b" <p>a"[..], b"<?xml", b"<meta>", b"a\x01"].map(|body| kind("unknown/unknown", body)),
        [Kind::Html, Kind::Xml, Kind::Text, Kind::Binary]
    );
}

#[test]
fn each_difference_of_the_2009_rules() {
    let then = Settings { rules: Rules::Of2009, ..Settings::default() };
    let (koi8, page) =
        (encode(RUSSIAN, "windows-1251"), Referrer::new(LinkKind::Frame, charset("gbk"), None));
    let (script, sheet) = (
        Referrer::new(LinkKind::Script, charset("gbk"), None),
        Referrer::new(LinkKind::StyleSheet, charset("gbk"), None),
    );
    let cases: [(_, &[u8], _, _, _); 15] = [
        ("text/html;charset=big5", BOM.as_bytes(), None, "UTF-8 bom", "Big5 http"),
        ("text/css;charset=big5", BOM.as_bytes(), None, "UTF-8 bom", "Big5 http"),
        ("text/javascript;charset=big5", BOM.as_bytes(), None, "UTF-8 bom", "Big5 http"),
        ("text/xml;charset=big5", BOM.as_bytes(), None, "UTF-8 bom", "Big5 http"),
        ("text/html;charset=UTF8", b"", None, "UTF-8 http", "US-ASCII default"),
        (HTML, b"<meta charset=cp1251>", None, "windows-1251 meta", "US-ASCII default"),
        ("text/html;charset=IBM852", b"", None, "windows-1252 tld", "IBM852 http"),
        ("text/html;charset=ISO-2022-KR", b"", None, "replacement http", "ISO-2022-KR http"),
        (HTML, b"<?xml encoding='gbk'?>", None, "GBK xml_declaration", "US-ASCII default"),
        (HTML, b"", Some(page), "GBK referrer", "US-ASCII default"),
        ("text/javascript", &koi8, Some(script), "GBK referrer", "windows-1251 detector"),
        (
            "text/javascript",
            b"<meta charset=gbk>",
            None,
            "windows-1252 default",
            "US-ASCII default",
        ),
        ("text/css", b"", Some(sheet), "GBK referrer", "GBK referrer"),
        ("text/css", &koi8, None, "UTF-8 default", "UTF-8 default"),
        ("text/xml", &koi8, None, "UTF-8 default", "UTF-8 default"),
    ];
    for (content_type, body, referrer, now, in_2009) in cases {
        let mut target = resource(content_type, body);
        target.referrer = referrer;
        assert_eq!(
            [answer(&target, &Settings::default()), answer(&target, &then)],
            [now, in_2009],
            "{content_type}"
        );
    }
}
