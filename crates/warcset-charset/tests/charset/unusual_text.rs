//! Text that is not the plain prose of one language.

use crate::{author::assert_reads, texts::*, *};
use warcset_charset::Verdict;

const ENGLISH: &str =
    "<p>The ferry sails twice a day in summer.</p>\n<p>Tickets are sold on board.</p>\n";

fn labelled(label: &str) -> String {
    format!("text/html; charset={label}")
}

#[test]
fn vowel_marks_are_language() {
    for (text, name) in [
        ("בַּבֹּקֶר יָצְאָה הַסַּבְתָּא אֶל הַשּׁוּק וְקָנְתָה תַּפּוּחִים אֲדֻמִּים", "windows-1255"),
        ("ذَهَبَتِ الْجَدَّةُ إِلَى السُّوقِ فِي الصَّبَاحِ وَاشْتَرَتْ تُفَّاحًا", "windows-1256"),
    ] {
        for content_type in [HTML, &labelled("big5"), &labelled("iso-8859-1")] {
            let decision = assert_reads(content_type, &encode(text, name), name).decision;
            assert!(decision.confidence > 0.95, "{decision:?}");
        }
        let language = if name == "windows-1255" { "he" } else { "ar" };
        assert_eq!(judge(HTML, encode(text, name)).text_language, Some(language));
    }
}

#[test]
fn a_few_names_in_a_second_language_decide() {
    let german = "Über die Brücke führt eine schöne Straße zu den Häusern der Fischer, \
        wo früher täglich größere Märkte für Gemüse und Getränke öffneten. ";
    let text = format!("{german}Wir trafen Herrn Dąbrowski aus Białystok und Frau Bąk aus Elbląg.");
    for content_type in [HTML, &labelled("iso-8859-1")] {
        assert_reads(content_type, &encode(&text, "windows-1250"), "windows-1250");
    }
}

#[test]
fn english_may_have_full_width_signs() {
    for (text, name) in [("<td>\u{3000}</td>", "Big5"), ("<p>w＝weekdays only</p>", "Shift_JIS")] {
        assert_reads(HTML, &encode(&format!("{ENGLISH}{text}"), name), name);
    }
}

#[test]
fn valid_utf8_beats_a_stale_label_with_one_character() {
    for label in ["iso-8859-15", "windows-1250", "windows-1251", "shift_jis", "gbk", "euc-kr"] {
        for line in ["Ask at the café.", "It’s free.", "Note：no dogs"] {
            assert_reads(&labelled(label), format!("{ENGLISH}{line}\n").as_bytes(), "UTF-8");
        }
    }
}

#[test]
fn utf8_that_lost_its_a0_bytes_to_spaces_is_still_utf8() {
    let text = "Bà và cháu vào nhà ăn cơm, rồi ngồi ở ngoài vườn cả ngày mà không nói gì.";
    let body = Vec::from_iter(text.bytes().map(|byte| if byte == 0xA0 { b' ' } else { byte }));
    assert_eq!(judge(HTML, body).decision.charset, Charset::UTF_8);
}

#[test]
fn a_plus_sign_before_a_word_is_not_utf7() {
    let text = judge(HTML, "Write to anna+foo or to piet+foo, and filter on any+foo today.");
    assert_eq!(text.decision.charset, Charset::US_ASCII);
}

#[test]
fn one_junk_byte_contradicts_no_label() {
    for byte in 0x80..=0xFF {
        let body = [ENGLISH.as_bytes(), &[byte], b"\n</body>"].concat();
        assert_eq!(judge(&labelled("iso-8859-1"), &body).verdict, Verdict::Consistent, "{byte:X}");
        assert_ne!(judge(HTML, &body).decision.charset.name(), "IBM866", "{byte:X}");
    }
    for byte in [0x81, 0x90, 0xFE, 0xFF] {
        let body = [ENGLISH.as_bytes(), &[byte], b"\n</body>"].concat();
        assert_eq!(judge(&labelled("utf-8"), &body).verdict, Verdict::Consistent, "{byte:X}");
    }
}

#[test]
fn a_true_label_stands_over_nicknames_sizes_and_pinyin() {
    for (text, name) in [
        ("Top scores: ÐÅ®KËÑ §TØ®Ë ÑÏGÐÅ¥", "windows-1252"),
        ("Boards of 2×¼ and 3×½ inches", "windows-1252"),
        ("先听录音，然后朗读。 āáǎà īíǐì ūúǔù ēéěè", "GBK"),
    ] {
        assert_reads(&labelled(name), &encode(&format!("{ENGLISH}{text}\n"), name), name);
    }
}

#[test]
fn a_word_overturns_the_label_of_a_sibling() {
    let polish = encode("Biuro zamykamy na miesiąc, ale sklep działa.", "windows-1250");
    assert_reads(&labelled("iso-8859-2"), &polish, "windows-1250");
    let quoted = encode("Nasz „Kurier” wychodzi co tydzień.", "windows-1250");
    assert_reads(&labelled("iso-8859-2"), &quoted, "windows-1250");
    assert_reads(&labelled("iso-8859-2"), &encode(POLISH, "ISO-8859-2"), "ISO-8859-2");
    assert_reads(&labelled("big5"), &encode("<p>用户登录</p><p>帮助</p>", "GBK"), "GBK");
}
