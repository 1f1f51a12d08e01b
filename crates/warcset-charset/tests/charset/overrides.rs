use crate::{texts::*, *};
use warcset_charset::{Imposed, Source, Verdict};

fn imposing(name: &str, spares_unicode: bool, content_type: &str, body: &[u8]) -> Text {
    let mut page = resource(content_type, body);
    page.imposed = Some(Imposed::new(charset(name), spares_unicode));
    judge_with(&page, &Settings::default())
}

#[test]
fn all_but_the_browsers_answer_follows_an_imposed_encoding() {
    let (label, body) = ("text/html; charset=windows-1251", encode(RUSSIAN, "windows-1251"));
    let (found, text) = (judge(label, &body), imposing("KOI8-R", true, label, &body));
    let decision = &text.decision;
    assert_eq!(
        (decision.charset.name(), decision.source, decision.confidence),
        ("KOI8-R", Source::Override, 1.0)
    );
    assert_eq!((text.verdict, text.browser_is_right), (Verdict::Contradicted, Some(false)));
    assert_eq!((&text.browser, text.detection), (&found.browser, found.detection));
    let misread = charset("KOI8-R").decode(&body).unwrap().text;
    assert_eq!(text.text_hash, judge(HTML, misread.as_bytes()).text_hash);
}

#[test]
fn only_what_its_structure_decides_can_be_spared() {
    let name = |spares, body: &[u8]| imposing("KOI8-R", spares, HTML, body).decision.charset.name();
    assert_eq!([true, false].map(|spares| name(spares, RUSSIAN.as_bytes())), ["UTF-8", "KOI8-R"]);
    assert_eq!([true, false].map(|spares| name(spares, b"plain")), ["US-ASCII", "KOI8-R"]);
    assert_eq!(name(true, b"caf\xE9"), "KOI8-R");
    assert_eq!(name(true, &encode(JAPANESE, "ISO-2022-JP")), "ISO-2022-JP");
    assert_eq!(name(true, &utf16le(&format!("\u{FEFF}{RUSSIAN}"))), "UTF-16LE");
    assert_eq!(name(true, &[RUSSIAN.as_bytes(), b" \xA9 1999"].concat()), "UTF-8");
    assert_eq!(name(true, &[b"\xEF\xBB\xBF", &*encode(RUSSIAN, "IBM866")].concat()), "KOI8-R");
}

#[test]
fn every_encoding_comes_back_from_serde_as_itself() {
    use serde::{Deserialize, de::value};
    for charset in Charset::all() {
        let written = value::StrDeserializer::<value::Error>::new(charset.name());
        assert_eq!(Charset::deserialize(written), Ok(charset));
    }
}
