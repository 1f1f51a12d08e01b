//! Pages that need no search, and pages that only seem not to.

use crate::{HTML, charset, encode, judge};
use warcset_charset::{Finding, Source};

const AGREED: f32 = 0.9995;
const RUSSIAN: &str = "Городская библиотека открывается в девять часов по рабочим дням. Весной здесь \
    проходят чтения для детей, на которые приходят и родители, и учителя соседних школ.";
const BULGARIAN: &str = "Градската библиотека отваря в девет часа през делничните дни. През пролетта тук \
    се провеждат четения за деца, на които идват и родителите, и учителите от съседните училища.";
const POLISH: &str = "Miejska biblioteka jest otwarta od dziewiątej. Wiosną odbywają się tu spotkania dla \
    dzieci, na które przychodzą również rodzice, a później często śpiewają, tańczą i jedzą ciastka. ";
const JAPANESE: &str = "市立図書館は平日の朝九時に開きます。春には子どものための読書会があり、\
    近くの学校の先生や家族も集まって、新しい本について話し合います。";
const CHINESE: &str = "市图书馆每个工作日早上九点开门。春天这里会为孩子们举办读书活动，\
    附近学校的老师和家长也都会来参加，大家一起讨论新出版的书。";

fn page(text: &str, encoding: &str) -> Vec<u8> {
    encode(&format!("<p>{text}</p>\n").repeat(20), encoding)
}

#[test]
fn plain_prose_is_settled_with_its_language_and_its_source() {
    for (text, encoding, language) in [
        (RUSSIAN, "windows-1251", "ru"),
        (RUSSIAN, "KOI8-R", "ru"),
        (BULGARIAN, "windows-1251", "bg"),
        (POLISH, "windows-1250", "pl"),
        (JAPANESE, "Shift_JIS", "ja"),
        (CHINESE, "GBK", "zh-Hans"),
    ] {
        let labelled = format!("{HTML}; charset={encoding}");
        for (content_type, source) in [(HTML, Source::Model), (&*labelled, Source::Http)] {
            let it = judge(content_type, page(text, encoding)).decision;
            assert_eq!(
                (it.charset, it.source, it.confidence, it.language),
                (charset(encoding), source, AGREED, Some(language))
            );
        }
    }
}

#[test]
fn any_dissent_is_searched_out() {
    let russian = page(RUSSIAN, "windows-1251");
    let japanese = page(JAPANESE, "EUC-JP");
    let kazakh =
        format!("{RUSSIAN} Қала кітапханасы сағат тоғызда ашылады, көктемде мұнда балалар оқиды.");
    for (content_type, body, encoding) in [
        ("text/html; charset=koi8-r", russian.clone(), "windows-1251"),
        ("text/html; charset=iso-8859-1", russian.clone(), "windows-1251"),
        (HTML, [&russian[..], b" \x98 ", &russian].concat(), "windows-1251"),
        (HTML, [&japanese[..], b" \xFF ", &japanese].concat(), "EUC-JP"),
        (HTML, encode("<p>Добро пожаловать на сайт", "windows-1251"), "windows-1251"),
        // chardetng does not know these, and names their neighbours.
        (HTML, page(&kazakh, "RK1048"), "RK1048"),
        (HTML, page(RUSSIAN, "x-mac-cyrillic"), "x-mac-cyrillic"),
    ] {
        let decision = judge(content_type, &body).decision;
        assert!(decision.charset.gives_same_text(charset(encoding), &body), "{decision:?}");
        assert_ne!(decision.confidence, AGREED, "{encoding}");
    }
}

#[test]
fn damage_in_a_part_of_a_settled_page_is_still_noticed() {
    let polish = POLISH.repeat(8);
    let body = [&page(&polish, "ISO-8859-2"), "<p>Dziękuję za odwiedziny".as_bytes()].concat();
    assert!(judge(HTML, body).findings.contains(&Finding::MixedEncoding));

    let body =
        [&page(RUSSIAN, "windows-1251")[..], b"<p>Un caf&Atilde;&copy; cr&Atilde;&uml;me"].concat();
    let text = judge(HTML, body);
    assert_eq!(text.decision.confidence, AGREED);
    assert!(text.findings.contains(&Finding::DoubleEncoded));
}
