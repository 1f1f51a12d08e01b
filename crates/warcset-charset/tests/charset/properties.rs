//! Seeded property tests of the parsers.

use crate::*;
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use warcset_charset::{Kind, Rules, links, repair};

const PIECES: &[&[u8]] = &[
    b"<",
    b">",
    b"</",
    b"<!--",
    b"-->",
    b"<meta ",
    b"charset",
    b"=",
    b"\"",
    b"'",
    b"gbk",
    b"<script>",
    b"</script>",
    b"<?xml ",
    b"encoding",
    b"@charset \"",
    b"@import ",
    b"url(",
    b"&#",
    b"&eacute;",
    b"<svg>",
    b"<![CDATA[",
    b"<style>",
    b"<font face=AcadNusx>",
    b"font-family:",
    b"tam-a",
    b"Kruti Dev",
    b"{",
    b"}",
    b" ",
    b"\n",
    b"\0",
    b"\x1B$)C",
    b"\x1B$B",
    b"\x1B$*H",
    b"\x1BN",
    b"\x0E",
    b"~{",
    b"+AOk",
    b"\xEF\xBB\xBF",
    b"\xFF\xFE",
    b"\xC3\x83\xC2\xA9",
    b"\xCC\x81",
    b"word",
    b"<font",
    b"</font",
    b"t-fa",
];

fn body() -> impl Strategy<Value = Vec<u8>> {
    let piece =
        prop_oneof![3 => select(PIECES).prop_map(<[u8]>::to_vec), 1 => vec(any::<u8>(), 0..6)];
    vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_body_gets_an_answer_that_agrees_with_its_text(body in body(), kind in select(&[HTML, "text/xml", "text/css", "text/html;charset=utf-16"])) {
        let Some(text) = analyze(&resource(kind, &body), &Settings::default()).text else { return Ok(()) };
        let decoded = text.decision.charset.decode(&body);
        prop_assert_eq!(text.text_hash, decoded.as_ref().map(|d| twox_hash::XxHash3_64::oneshot(d.text.as_bytes())));
        prop_assert_eq!(text.decode_errors, decoded.map(|decoded| decoded.errors));
        prop_assert_eq!(text.evidence.is_utf8, str::from_utf8(&body).err().is_none_or(|error| error.error_len().is_none()));
        prop_assert_eq!(text.evidence.non_ascii_bytes, body.iter().filter(|byte| !byte.is_ascii()).count());
        prop_assert!((0.0..=1.0).contains(&text.decision.confidence));
        prop_assert_eq!(repair(&resource(kind, &body), &text).is_some(), text.text_hash.is_some());
        links(&body, Kind::Html, text.decision.charset, Rules::Current, drop);
        links(&body, Kind::Css, text.decision.charset, Rules::Current, drop);
    }

    #[test]
    fn every_decoder_takes_any_bytes(body in body(), first in 0..Charset::all().count(), second in 0..Charset::all().count()) {
        let [first, second] = [first, second].map(|index| Charset::all().nth(index).unwrap());
        let decoded = first.decode(&body).unwrap();
        prop_assert!(decoded.text.matches(char::REPLACEMENT_CHARACTER).count() as u64 >= decoded.errors);
        prop_assert_eq!(first.gives_same_text(second, &body), decoded.text == second.decode(&body).unwrap().text);
    }

    #[test]
    fn double_byte_text_is_what_encoding_rs_gives(label in select(&["big5", "euc-jp", "euc-kr", "gb18030", "gbk", "shift_jis"]), pieces in vec(("[日本中한ｶé€𠮷a0 ]{0,6}", 1..200usize, vec(any::<u8>(), 0..3)), 1..6)) {
        let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap();
        let piece = |(text, times, noise): (String, usize, Vec<u8>)| [encoding.encode(&text).0.repeat(times), noise].concat();
        let body = Vec::from_iter(pieces.into_iter().map(piece)).concat();
        let decoded = charset(label).decode(&body).unwrap();
        prop_assert_eq!(decoded.text, encoding.decode_without_bom_handling(&body).0);
    }

    #[test]
    fn a_meta_is_found_however_it_is_written(before in "(<!--[a-z<> ]{0,9}-->|<title>[a-z<]{0,9}</title>|<link a='[a-z>]{0,9}'>| ){0,9}", space in "[ \t\n]{0,2}", quote in "['\"]?", after in body()) {
        let page = [format!("{before}<MeTa {space}charset{space}={space}{quote}koi8-r{quote}>").as_bytes(), &after].concat();
        let label = judge(HTML, page).evidence.document.unwrap();
        prop_assert_eq!((label.charset, label.range.unwrap().start), (Some(charset("koi8-r")), before.len()));
    }

    #[test]
    fn cutting_ascii_runs_never_changes_chardetngs_guess(body in vec(prop_oneof!["[a-zA-Z.]{0,12}", "[ -~]{0,30}", "[\u{A0}-\u{FF}]{1,3}"], 1..30)) {
        let body = encode(&format!("{}é ", body.concat()), "latin1");
        let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Allow);
        detector.feed(&body, true);
        let settings = Settings { exact: true, ..Settings::default() };
        let Some(text) = analyze(&resource(HTML, &body), &settings).text else { return Ok(()) };
        prop_assert_eq!(text.detection.unwrap().generic.name(), detector.guess(None, chardetng::Utf8Detection::Allow).name());
    }
}
