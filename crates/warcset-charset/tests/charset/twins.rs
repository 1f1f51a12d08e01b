//! A Russian page with a sentence in a language that only a twin of its encoding can write.

use crate::{HTML, charset, encode, judge};

const RUSSIAN: &str = "<p>Городская библиотека открывается в девять часов по рабочим дням. Весной здесь \
    проходят чтения для детей, на которые приходят и родители, и учителя соседних школ. Летом читальный \
    зал переезжает во двор, а осенью начинаются лекции об истории края и встречи с писателями.\n";
const KAZAKH: &str = "<p>Қала кітапханасы сағат тоғызда ашылады, көктемде мұнда балалар оқиды.\n";
const UKRAINIAN: &str =
    "<p>Міська бібліотека відчиняється о дев'ятій, навесні діти читають тут свої вірші.\n";

#[test]
fn one_sentence_of_a_second_language_decides_between_twins() {
    for (sentence, encoding) in [(KAZAKH, "RK1048"), (KAZAKH, "PT154"), (UKRAINIAN, "KOI8-U")] {
        for before in [0, 3, 11] {
            let page = format!("{}{sentence}{}", RUSSIAN.repeat(before), RUSSIAN.repeat(9));
            let body = encode(&page, encoding);
            let found = judge(HTML, &body).decision.charset;
            assert_eq!(found.decode(&body).unwrap().text, page, "{encoding} as {found}");
        }
    }
}

#[test]
fn stray_bytes_and_a_language_that_the_encoding_has_make_no_twin() {
    let russian = encode(&RUSSIAN.repeat(9), "windows-1251");
    let serbian = encode(
        "<p>Градска библиотека је отворена свакога дана, а пролеће доноси књиге.",
        "windows-1251",
    );
    for more in [&b" \x9D \xBE \xBC \xBA "[..], &serbian, &encode(UKRAINIAN, "windows-1251")] {
        let decision = judge(HTML, [&russian, more, &russian].concat()).decision;
        assert_eq!(decision.charset, charset("windows-1251"));
    }
}
