//! A true label stands on text that is not prose, and a false one still falls.

use crate::{texts::*, *};

#[track_caller]
fn assert_stands(name: &str, body: &[u8]) {
    let decision = judge(&format!("text/html; charset={name}"), body).decision;
    assert_eq!(decision.charset, charset(name), "{decision:?}");
}

#[test]
fn a_true_label_stands_on_text_that_is_not_prose() {
    for (name, text) in [
        ("Shift_JIS", "ｶﾒﾗ ﾃﾚﾋﾞ ﾚｲｿﾞｳｺ ｾﾝﾀｸｷ ｿｳｼﾞｷ ｴｱｺﾝ"),
        ("EUC-JP", "ｲﾗｯｼｬｲﾏｾ ｱﾘｶﾞﾄｳ"),
        ("IBM437", "┌──┬──┐\n│ab│cd│\n├──┼──┤\n└──┴──┘ ▓▓▓▒▒▒░░░"),
        ("IBM850", "╔════╦════╗\n║ a  ║ b  ║\n╚════╩════╝"),
        ("KOI8-R", "┌────────┐ ▄▄▄▀▀▀ └────────┘"),
        ("windows-1252", "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏ àáâãäåæçèéêëìíîï"),
        ("windows-1251", "АБВГДЕЖЗИЙКЛМНОП"),
        ("EUC-KR", "◆◆◆◆◆◆◆◆◇◇◇◇◇◇◇◇◆◆◆◆"),
        ("EUC-KR", "カタカナ ひらがな さくら 벚꽃이 피었습니다"),
        ("GBK", "αβγδεζηθ ①②③④⑤⑥"),
        ("GBK", "学习 学习 学习 学习 学习"),
    ] {
        assert_stands(name, &encode(text, name));
    }
}

#[test]
fn a_true_label_stands_in_a_language_that_seldom_uses_its_encoding() {
    let text = "Každý výsledek první fáze záleží na místním úsilí. Cena je 5 £.";
    assert_stands("windows-1252", &encode(text, "windows-1252"));
}

#[test]
fn a_title_in_utf8_does_not_decide_a_legacy_page() {
    for (text, name) in [(FRENCH, "windows-1252"), (RUSSIAN, "KOI8-R"), (CHINESE, "GBK")] {
        let title = format!("<title>{JAPANESE}</title>\n<p>");
        assert_stands(name, &[title.as_bytes(), &encode(text, name)].concat());
    }
}

#[test]
fn a_legacy_footer_does_not_decide_a_utf8_page() {
    let body = [format!("<p>{RUSSIAN}\n").repeat(3).as_bytes(), b"<p>\xA9 Caf\xE9"].concat();
    assert_eq!(judge("text/html; charset=latin1", body).decision.charset, Charset::UTF_8);
}

#[test]
fn a_false_label_falls_to_good_prose() {
    for (text, name) in [(RUSSIAN, "windows-1251"), (JAPANESE, "EUC-JP"), (CHINESE, "GBK")] {
        for label in ["ISO-8859-1", "IBM437", "Shift_JIS", "Big5"] {
            let found = judge(&format!("text/html; charset={label}"), encode(text, name));
            assert_eq!(found.decision.charset.name(), name, "under {label}");
        }
    }
}

#[test]
fn joined_pieces_of_iso_2022_jp_have_no_error() {
    let body = ["東京", "大阪"].map(|piece| encode(piece, "ISO-2022-JP")).concat();
    assert_eq!(charset("ISO-2022-JP").decode(&body).unwrap().text, "東京大阪");
}
