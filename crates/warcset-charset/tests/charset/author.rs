use crate::{texts::*, *};
use warcset_charset::{Finding, LinkKind, Referrer, Source, Verdict};

#[track_caller]
pub fn assert_reads(content_type: &str, body: &[u8], truth: &str) -> Text {
    let text = judge(content_type, body);
    let found = text.decision.charset;
    assert!(
        found.gives_same_text(charset(truth), body),
        "{truth} under {content_type}: {:?}",
        text.decision
    );
    text
}

fn each_case(mut test: impl FnMut(&str, &str, Vec<u8>)) {
    for (language, text, encodings) in CASES {
        encodings
            .split(' ')
            .for_each(|name| test(language, name, encode(&format!("<p>{text}</p>"), name)));
    }
}

#[test]
fn undeclared_text_is_read_in_its_encoding_and_language() {
    each_case(|language, name, body| {
        assert_eq!(assert_reads(HTML, &body, name).language(), Some(language), "{name}")
    });
}

#[test]
fn a_false_label_is_contradicted() {
    each_case(|_, name, body| {
        assert_eq!(
            assert_reads("text/html; charset=utf-8", &body, name).verdict,
            Verdict::Contradicted
        )
    });
    let text =
        assert_reads("text/html; charset=koi8-r", &encode(RUSSIAN, "windows-1251"), "windows-1251");
    assert_eq!((text.verdict, text.browser_is_right), (Verdict::Contradicted, Some(false)));
}

#[test]
fn a_true_label_is_kept_on_a_few_bytes() {
    each_case(|_, name, body| {
        let Some(first) = body.iter().position(|byte| !byte.is_ascii()) else { return };
        let text = judge(&format!("text/html; charset={name}"), &body[..first + 4]);
        assert_eq!((text.decision.charset, text.decision.source), (charset(name), Source::Http));
    });
}

#[test]
fn a_stray_byte_or_a_cut_does_not_disqualify() {
    for (text, name) in
        [(JAPANESE, "Shift_JIS"), (KOREAN, "EUC-KR"), (CHINESE, "GBK"), (RUSSIAN, "UTF-8")]
    {
        let body = encode(text, name);
        let damaged = assert_reads(HTML, &[&body, &b" \xFF "[..], &body].concat(), name);
        let cut = assert_reads(HTML, &[&body, &body[..1]].concat(), name);
        assert_eq!((damaged.decode_errors, cut.decode_errors), (Some(1), Some(0)), "{name}");
    }
}

#[test]
fn one_telling_word_far_into_a_page_is_found() {
    let body = encode(
        &format!("{} Ce livre coûte 25 € et le cœur y est.", FRENCH.repeat(200)),
        "ISO-8859-15",
    );
    assert_eq!(judge(HTML, body).decision.charset.name(), "ISO-8859-15");
}

#[test]
fn a_lone_letter_among_latin_words_is_not_another_script() {
    assert_reads(HTML, b"Questo libro \xE8 sul tavolo", "windows-1252");
}

#[test]
fn plain_ascii_and_utf8_skip_the_model() {
    for ascii in [
        "a+b=c and C++ or 1+AB-2",
        "x = ~{a:1}; y ~}",
        "\x1B[1mbold\x1B(B\x1B[m",
        "q=foo+barbazqu+x",
        "",
    ] {
        let text = judge("text/html; charset=koi8-r", ascii);
        assert_eq!(
            (text.decision.charset, text.verdict, text.detection),
            (Charset::US_ASCII, Verdict::Untestable, None),
            "{ascii}"
        );
    }
    assert_eq!(judge("text/html; charset=iso-8859-1", RUSSIAN).decision.source, Source::Utf8);
    // Two GBK characters that happen to be valid UTF-8.
    assert_reads("text/html; charset=gbk", &encode("学习", "GBK"), "GBK");
}

#[test]
fn encodings_with_a_structure_need_no_label() {
    let seven_bit =
        |text, name| encode(text, name).iter().map(|byte| byte & 0x7F).collect::<Vec<u8>>();
    let utf16be: Vec<u8> = RUSSIAN.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let cases: [(&str, Vec<u8>); 9] = [
        ("UTF-16LE", utf16le(FRENCH)),
        ("UTF-16LE", utf16le(CHINESE)),
        ("UTF-16BE", utf16be),
        ("UTF-32LE", POLISH.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect()),
        ("HZ-GB-2312", [b"~{", &*seven_bit(CHINESE, "GBK"), b"~}"].concat()),
        ("ISO-2022-CN", [b"\x1B$)A\x0E", &*seven_bit(CHINESE, "GBK"), b"\x0F"].concat()),
        ("ISO-2022-KR", [b"\x1B$)C\x0E", &*seven_bit("도시의", "EUC-KR"), b"\x0F"].concat()),
        ("UTF-7", b"+BBQEPgQxBEAESwQ5- +BDQENQQ9BEw-".to_vec()),
        ("CESU-8", b"smile \xED\xA0\xBD\xED\xB8\x80".to_vec()),
    ];
    for (name, body) in cases {
        let text = judge(HTML, body);
        assert_eq!((text.decision.charset.name(), text.decode_errors), (name, Some(0)));
    }
}

#[test]
fn ebcdic_is_read_where_it_is_declared() {
    let page =
        encode("<?xml version=\"1.0\" encoding=\"IBM500\"?><a>plain words here</a>", "IBM500");
    assert_eq!(judge("text/xml", page).decision.charset.name(), "IBM500");
    assert_reads("text/html; charset=cp037", &encode("some plain words", "IBM037"), "IBM037");
    assert_reads("text/html; charset=cp037", &encode(FRENCH, "windows-1252"), "windows-1252");
}

#[test]
fn an_encoding_without_a_decoder_is_not_passed_off_as_another() {
    let text = judge(
        "text/html; charset=SCSU",
        b"\x12\x9C\xBE\xC1\xBA\xB2\xB0 \xBF\xC0\xB8\xB2\xB5\xC2 \x81\x8D\xBE\x90",
    );
    assert_eq!((text.decision.charset.name(), text.text_hash), ("SCSU", None));
    assert!(text.findings.contains(&Finding::NoDecoder));
    assert_reads("text/html; charset=BOCU-1", &encode(RUSSIAN, "KOI8-R"), "KOI8-R");
}

#[test]
fn a_label_that_browsers_reject_is_still_evidence() {
    let text = judge("text/html; charset=win-1251", b"<p>caf \xFF");
    assert_eq!(
        (text.decision.charset.name(), text.verdict),
        ("windows-1251", Verdict::UnknownLabel)
    );
}

#[test]
fn ties_take_the_declared_name_or_else_the_usual_one() {
    let name = |content_type, tld, body: &[u8]| {
        let mut page = resource(content_type, body);
        page.tld = Some(tld);
        judge_with(&page, &Settings::default()).decision.charset.name()
    };
    let koi8 = encode(RUSSIAN, "KOI8-R");
    assert_eq!(
        ["ru", "ua", "com"].map(|tld| name(HTML, tld, &koi8)),
        ["KOI8-R", "KOI8-U", "KOI8-U"]
    );
    assert_eq!(name("text/html; charset=latin9", "fr", &encode(FRENCH, "latin1")), "ISO-8859-15");
    assert_eq!(name(HTML, "mn", &encode(RUSSIAN, "windows-1251")), "windows-1251");
    assert_eq!(name(HTML, "cn", &encode(&format!("{CHINESE}𠀀"), "gb18030")), "gb18030");
}

#[test]
fn doubt_is_reported_and_other_evidence_settles_it() {
    let body = b"<p>\xE0\xE1";
    let alone = judge(HTML, body);
    assert!(alone.is_doubtful() && alone.decision.candidates[0].charset == alone.decision.charset);
    let rival = alone.decision.candidates[1].charset;
    let (mut on_site, mut linked) = (resource(HTML, body), resource(HTML, body));
    let site = [(rival, 9)];
    on_site.site = &site;
    linked.referrer = Some(Referrer::new(LinkKind::Frame, rival, Some(rival)));
    for (page, source) in [(on_site, Source::Site), (linked, Source::Referrer)] {
        let decision = judge_with(&page, &Settings::default()).decision;
        assert_eq!((decision.charset, decision.source), (rival, source));
    }
}

#[test]
fn a_font_is_evidence_but_does_not_mislead() {
    let page = |face: &str, text: &[u8]| {
        judge(
            HTML,
            [format!("<font size=2 face=\"{face}\">").as_bytes(), text, b"</font>"].concat(),
        )
    };
    let named = page(".VnTime, Arial", &encode("Việt", "TCVN3"));
    assert_eq!((named.decision.charset.name(), named.decision.source), ("TCVN3", Source::Font));
    assert_eq!(
        page(".VnTimeH", &encode(VIETNAMESE, "TCVN3")).decision.charset.name(),
        "TCVN3-CAPS"
    );
    let unicode = page("VNI-Times", VIETNAMESE.as_bytes());
    assert_eq!(
        (unicode.decision.charset, unicode.evidence.font.unwrap().encoding.name()),
        (Charset::UTF_8, "VNI")
    );
    assert_eq!(
        page("AcadNusx", b"gamarjoba, es Cveni qalaqis istoriaa").decision.charset.name(),
        "GEORGIAN-NUSX"
    );
    assert_eq!(
        page("AcadNusx", b"welcome to the history of our city").decision.charset,
        Charset::US_ASCII
    );
    let styled = judge(
        HTML,
        "<p style=\"font-family: 'Kruti Dev 010'\">fgUnh Hkk\"kk esa vkidk Lokxr gS</p>",
    );
    assert_eq!(styled.evidence.font.unwrap().face, "Kruti Dev 010");
    assert!(styled.findings.contains(&Finding::FontEncoding));
}

#[test]
fn the_detector_stops_early_only_with_its_whole_body_answer() {
    let exact = Settings { exact: true, ..Settings::default() };
    each_case(|_, name, body| {
        for body in [body.repeat(40), [&*body.repeat(40), b" \x98 \xFF"].concat()] {
            let mut detector =
                chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Allow);
            detector.feed(&body, true);
            let whole = detector.guess(None, chardetng::Utf8Detection::Allow).name();
            for settings in [&exact, &Settings::default()] {
                assert_eq!(
                    judge_with(&resource(HTML, &body), settings).detection.unwrap().generic.name(),
                    whole,
                    "{name}"
                );
            }
        }
    });
}

#[test]
fn a_body_of_nothing_but_errors_is_decoded_in_one_pass() {
    let body = vec![0xFF; 2 << 20];
    assert_eq!(Charset::UTF_8.decode(&body).unwrap().errors, 2 << 20);
}
