use crate::{texts::*, *};
use warcset_charset::{Finding, Finding::*, Rules, repair};

const UTF8: &str = "text/html; charset=utf-8";

/// UTF-8 as it looks when read in `name`.
fn misread(text: &str, name: &str) -> String {
    charset(name).decode(text.as_bytes()).unwrap().text.into()
}

#[test]
fn each_finding_has_a_hit_and_a_near_miss() {
    let page = |text: &str| text.as_bytes().to_vec();
    let meta_ending_at = |end: usize| format!("{:>end$}", "<meta charset=utf-8>").into_bytes();
    let (latin1, font) = (encode(FRENCH, "latin1"), "<font face=VNI-Times>");
    type Case<'a> = (&'a str, Vec<u8>);
    let cases: Vec<(Finding, Case, Case)> = vec![
        (LegacyEncoding, (HTML, latin1.clone()), ("text/html;charset=latin1", page("plain"))),
        (Undeclared, (HTML, page(FRENCH)), (HTML, page("plain"))),
        (Undeclared, (HTML, latin1.clone()), (HTML, page("\u{FEFF}é"))),
        (Utf8Bom, (HTML, page("\u{FEFF}a")), (HTML, utf16le("\u{FEFF}a"))),
        (NotNfc, (UTF8, page("cafe\u{301}")), (UTF8, page("café q\u{301}"))),
        (
            NotNfc,
            (
                "text/html;charset=windows-1258",
                encode("<p>Viê\u{323}t Nam râ\u{301}t đe\u{323}p", "windows-1258"),
            ),
            ("text/html;charset=windows-1252", encode("<p>Un café très léger", "windows-1252")),
        ),
        (
            NeedlessEscapes,
            (UTF8, page("caf&eacute;")),
            (UTF8, page("&lt;&amp;&nbsp;&#39;&#x200B;&shy;&bogus;")),
        ),
        (
            NeedlessEscapes,
            ("text/html;charset=koi8-r", page("&#1078;")),
            ("text/html;charset=latin1", page("&#1078;")),
        ),
        (
            NeedlessEscapes,
            (UTF8, page("<script></script>&copy;")),
            (UTF8, page("<script>'&copy;'</script><!--&copy;-->")),
        ),
        (LateDeclaration, (HTML, meta_ending_at(1025)), (HTML, meta_ending_at(1024))),
        (
            LateDeclaration,
            (HTML, [page("<body>"), meta_ending_at(5000)].concat()),
            (HTML, page(&"<p>charset".repeat(500))),
        ),
        (
            TextBeforeDeclaration,
            (HTML, page("<title>é</title><meta charset=utf-8>")),
            (HTML, page("\u{FEFF}<meta charset=utf-8>é")),
        ),
        (
            MetaNotAsciiCompatible,
            (HTML, page("<meta charset=utf-16>")),
            (HTML, page("<meta charset=utf-8>")),
        ),
        (
            DeclarationsConflict,
            (UTF8, page("<meta charset=gbk>")),
            ("text/html;charset=latin1", page("<meta charset=windows-1252>")),
        ),
        (
            DeclarationsConflict,
            ("text/html;charset=gbk", page("\u{FEFF}")),
            ("text/html;charset=utf-16", b"\xFE\xFF\0a".to_vec()),
        ),
        (
            UnregisteredLabel,
            ("text/html;charset=UTF8", page("a")),
            ("text/html;charset=csISOLatin1", page("a")),
        ),
        (
            ForbiddenEncoding,
            ("text/html;charset=utf-7", page("a")),
            (HTML, encode(JAPANESE, "ISO-2022-JP")),
        ),
        (ForbiddenEncoding, (HTML, encode(KOREAN, "JOHAB")), (HTML, encode(KOREAN, "EUC-KR"))),
        (
            ForbiddenEncoding,
            ("text/html;charset=EBCDIC-UK", page("a")),
            ("text/html;charset=IBM852", page("a")),
        ),
        (
            DoubleEncoded,
            (UTF8, page(&misread(FRENCH, "latin1"))),
            (UTF8, page("«\u{A0}été\u{A0}» „groß“ “IRMÃ” NÃO CÂŞLEGI")),
        ),
        (
            DoubleEncoded,
            (UTF8, page(&misread(RUSSIAN, "windows-1251"))),
            (UTF8, page("«СССР» Сімʼя Рівне")),
        ),
        (
            MixedEncoding,
            (HTML, [page(RUSSIAN), page(" "), latin1.clone()].concat()),
            (HTML, [page(RUSSIAN), b" \xFF ".to_vec()].concat()),
        ),
        (
            MixedEncoding,
            (HTML, [latin1.repeat(9), page(" déjà vu")].concat()),
            (HTML, encode(&CHINESE.repeat(9), "GBK")),
        ),
        (
            FontEncoding,
            (HTML, [page(font), encode(VIETNAMESE, "VNI")].concat()),
            (HTML, [page(font), page(VIETNAMESE)].concat()),
        ),
        (
            NoDecoder,
            ("text/html;charset=BOCU-1", page("a")),
            ("text/html;charset=nonsense", page("a")),
        ),
        (
            TextUnderBinaryType,
            ("application/octet-stream", page(FRENCH)),
            ("text/plain", page(FRENCH)),
        ),
        (
            TextLost,
            (UTF8, page(&String::from_utf8_lossy(&encode(RUSSIAN, "windows-1251")))),
            (UTF8, page(&format!("\u{FFFD}{RUSSIAN}\u{FFFD}"))),
        ),
        (NeedsRepair, (UTF8, page(&misread(FRENCH, "windows-1252"))), (UTF8, page(FRENCH))),
        (BrowserSeesBinary, ("text/plain", utf16le(FRENCH)), ("text/plain", utf16le("\u{FEFF}a"))),
    ];
    for finding in Finding::ALL {
        assert!(
            cases.iter().any(|case| case.0 == *finding) && finding.description().len() > 20,
            "{finding:?}"
        );
    }
    for (finding, hit, miss) in cases {
        let has =
            |(content_type, body): &Case| judge(content_type, body).findings.contains(&finding);
        assert_eq!(
            (has(&hit), has(&miss)),
            (true, false),
            "{finding:?} in {}",
            String::from_utf8_lossy(&hit.1)
        );
    }
}

#[test]
fn a_clean_page_has_none() {
    for (_, text, _) in CASES {
        assert_eq!(
            judge(UTF8, format!("<!doctype html><meta charset=UTF-8><p>{text} &amp; &lt;"))
                .findings[..],
            []
        );
    }
}

#[test]
fn iso_2022_jp_was_forbidden_in_2009() {
    let settings = Settings { rules: Rules::Of2009, ..Settings::default() };
    assert!(
        judge_with(&resource(HTML, &encode(JAPANESE, "ISO-2022-JP")), &settings)
            .findings
            .contains(&ForbiddenEncoding)
    );
}

fn repaired(body: &[u8]) -> String {
    repair(&resource(HTML, body), &judge(HTML, body)).unwrap().into()
}

#[test]
fn repair_undoes_double_encoding() {
    for (text, name) in [
        (FRENCH, "latin1"),
        (RUSSIAN, "latin1"),
        (RUSSIAN, "windows-1251"),
        (POLISH, "latin1"),
        (POLISH, "windows-1250"),
        (JAPANESE, "latin1"),
        (VIETNAMESE, "latin1"),
    ] {
        assert_eq!(repaired(misread(text, name).as_bytes()), text);
    }
    assert_eq!(repaired(misread(&misread(FRENCH, "latin1"), "latin1").as_bytes()), FRENCH);
    assert_eq!(repaired(format!("{RUSSIAN} cafÃ©").as_bytes()), format!("{RUSSIAN} café"));
}

#[test]
fn repair_decodes_each_stretch_by_its_own_encoding() {
    for (text, name) in [
        (FRENCH, "latin1"),
        (RUSSIAN, "windows-1251"),
        (JAPANESE, "Shift_JIS"),
        (POLISH, "ISO-8859-2"),
    ] {
        for (utf8, legacy) in [(1, 6), (6, 1), (1, 1)] {
            let (utf8, legacy) =
                (format!("<p>{text}").repeat(utf8), format!("<p>{text}").repeat(legacy));
            assert_eq!(
                repaired(&[utf8.as_bytes(), &encode(&legacy, name)].concat()),
                utf8 + &legacy,
                "{name}"
            );
        }
    }
}

#[test]
fn repair_leaves_sound_text_alone() {
    for (_, text, encodings) in CASES {
        for name in encodings.split(' ').chain(["UTF-8"]) {
            assert_eq!(&repaired(&encode(text, name)), text, "{name}");
        }
    }
}
