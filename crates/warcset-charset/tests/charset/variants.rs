//! Encodings as vendors extended them, and text that a browser takes for binary.

use crate::{texts::*, *};
use warcset_charset::Kind;

#[track_caller]
fn assert_is(content_type: &str, body: &[u8], name: &str, expected: &str) {
    let charset = judge(content_type, body).decision.charset;
    assert_eq!((charset.name(), &*charset.decode(body).unwrap().text), (name, expected));
}

#[test]
fn iso_2022_jp_may_have_katakana_in_eight_bits_or_shifted() {
    let start = encode("駅前の", "ISO-2022-JP");
    for katakana in [&b"\xCE\xC3\xD9"[..], b"\x0ENCY\x0F"] {
        assert_is(HTML, &[&start, katakana, b"\n"].concat(), "CP50221", "駅前のﾎﾃﾙ\n");
    }
    assert_is(HTML, &[&start, &b"\x1B(INCY\x1B(B"[..]].concat(), "ISO-2022-JP", "駅前のﾎﾃﾙ");
    assert_is(HTML, &[&start, &b" \xA9 "[..]].concat(), "ISO-2022-JP", "駅前の \u{FFFD} ");
}

#[test]
fn euc_jp_ms_is_named_only_where_it_is_needed() {
    let text = format!("{JAPANESE}髙橋さんも来ました。");
    assert_is("text/html; charset=euc-jp", &encode(&text, "EUC-JP-MS"), "EUC-JP-MS", &text);
    assert_is("text/html; charset=euc-jp", &encode(&text, "EUC-JP"), "EUC-JP", &text);
}

#[test]
fn big5_is_read_with_taiwans_extension_or_hong_kongs() {
    let text = "這本書的日文書名是「図書館の歴史と経済」，簡體版叫「图书馆与经济发展」。";
    assert_is("text/html; charset=big5", &encode(text, "Big5-UAO"), "Big5-UAO", text);
    // In Hong Kong's: 喺, 嘅 and 啲.
    let [a, b, c] = ["我今日", "屋企附近", "餐廳食"].map(|part| encode(part, "Big5"));
    let body = [&*a, b"\x9D\xF6", &b, b"\x9D\xEF", &c, b"\x9D\xF8"].concat();
    assert_is("text/html; charset=big5", &body, "Big5", "我今日喺屋企附近嘅餐廳食啲");
}

fn untyped(body: &[u8]) -> Option<&'static str> {
    let text = analyze(&Resource::new(body), &Settings::default()).text;
    text.map(|text| text.decision.charset.name())
}

#[test]
fn text_with_control_bytes_needs_no_content_type() {
    let shifted = Vec::from_iter(encode("도시의", "EUC-KR").iter().map(|byte| byte & 0x7F));
    let board = encode("今天下午的會議改到三樓舉行，請各位同學互相轉告。", "Big5");
    for (name, body) in [
        ("ISO-2022-KR", [b"\x1B$)C\x0E", &*shifted, b"\x0F\n"].concat()),
        ("UTF-32BE", FRENCH.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect()),
        ("UTF-16LE", utf16le(RUSSIAN)),
        ("VPS", encode(&format!("ĐẠI HỌC\n{VIETNAMESE}"), "VPS")),
        ("Big5", [b"\x1B[32m", &board[..12], b"\x1B[m\x07\r\n"].concat()),
        ("Big5", [&board[..12], b"\x06\x08", &board[12..]].concat()),
    ] {
        assert_eq!(untyped(&body), Some(name));
    }
}

#[test]
fn data_with_some_text_in_it_is_still_binary() {
    let numbers = Vec::from_iter((0..99u32).flat_map(|n| (700 + 37 * n).to_le_bytes()));
    let message = b"\x0A\x14the name of the town\x12\x11and of its street\x10\x02";
    for body in [&numbers[..], message] {
        assert_eq!(untyped(body), None);
    }
    let apple_double = b"\0\x05\x16\x07\0\x02\0\0Mac OS X        \0\x02";
    assert_eq!(analyze(&resource(HTML, apple_double), &Settings::default()).kind, Kind::Binary);
}
