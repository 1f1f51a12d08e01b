use crate::*;
use warcset_charset::repair_text;

#[track_caller]
fn check<'a>(cases: impl IntoIterator<Item = (String, &'a str)>) {
    let results =
        cases.into_iter().map(|(broken, sound)| (repair_text(&broken).into_owned(), sound));
    let misses: Vec<_> = results.filter(|(result, sound)| result != sound).collect();
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn utf8_read_as_any_code_page() {
    let pages = "windows-1250 windows-1251 windows-1252 windows-1254 windows-1256 windows-1257 \
        windows-874 ISO-8859-1 ISO-8859-2 ISO-8859-5 ISO-8859-15 KOI8-R IBM437 IBM850 IBM852 IBM866 \
        macintosh x-mac-cyrillic GBK Shift_JIS Big5 EUC-KR";
    let cases = pages.split(' ').flat_map(|page| SENTENCES.map(|text| (misread(text, page), text)));
    let whole: Vec<_> = cases.filter(|case| !case.0.contains('\u{FFFD}')).collect();
    assert!(whole.len() > 180);
    check(whole);
}

#[test]
fn several_times_over() {
    let chains: [&[&str]; 4] = [
        &["windows-1252"; 2],
        &["windows-1252"; 5],
        &["windows-1251"; 2],
        &["macintosh", "windows-1252"],
    ];
    let broken = |text: &str, chain: &[&str]| {
        chain.iter().fold(text.into(), |text: String, page| misread(&text, page))
    };
    check(chains.into_iter().flat_map(|chain| SENTENCES.map(|text| (broken(text, chain), text))));
}

#[test]
fn one_legacy_encoding_read_as_another() {
    let cases = [
        (2, "windows-1250", "windows-1252"),
        (3, "windows-1250", "windows-1252"),
        (4, "windows-1254", "windows-1252"),
        (5, "windows-1251", "windows-1252"),
        (5, "windows-1251", "KOI8-R"),
        (5, "KOI8-R", "windows-1251"),
        (5, "IBM866", "windows-1252"),
        (0, "windows-1252", "windows-1251"),
        (6, "windows-1253", "windows-1252"),
        (7, "windows-1255", "windows-1252"),
        (8, "windows-1256", "windows-1252"),
        (9, "Shift_JIS", "ISO-8859-1"),
        (9, "Shift_JIS", "GBK"),
        (9, "EUC-JP", "windows-1252"),
        (10, "GBK", "windows-1252"),
        (11, "EUC-KR", "windows-1252"),
    ];
    check(
        cases.map(|(at, right, wrong)| {
            (read_as(&encode(SENTENCES[at], right), wrong), SENTENCES[at])
        }),
    );
    let once = read_as(&encode(RUSSIAN, "windows-1251"), "windows-1252");
    check([(misread(&once, "windows-1252"), RUSSIAN)]);
}

#[test]
fn lost_bytes_are_restored() {
    let western = |text| misread(text, "windows-1252");
    let spaces = [FRENCH, "Et voilà tout", "Работа в России"];
    check(spaces.map(|text| (western(text).replace('\u{A0}', " "), text)));
    check([(western(FRENCH).replace("\u{A0} ", " "), FRENCH)]);
    for mark in ["\u{FFFD}", "?", ""] {
        let texts = [RUSSIAN, SENTENCES[3], "He called it “a fine day” and wasn’t wrong."];
        check(texts.map(|text| (western(text).replace(char::is_control, mark), text)));
    }
}

#[test]
fn straightened_quotes_are_bytes_again() {
    let straight = |text| misread(text, "windows-1252").replace(['“', '”', '„'], "\"");
    let texts =
        ["Über die Äpfel und Birnen würde ich gern reden.", "It’s our new Brewer™ and it’s good."];
    check(texts.map(|text| (straight(text), text)));
}

#[test]
fn every_word_of_a_proven_chain_is_repaired() {
    let croatian =
        "Učenici će sutra posjetiti muzej.\nRučak je uključen u cijenu.\nvoće\nčaj\nđak\n";
    let vietnamese = "Hàm này trả về một số nguyên.\nHàm\nvà là hai từ thường gặp.\n";
    check([
        (read_as(&encode(croatian, "windows-1250"), "windows-1252"), croatian),
        (misread(vietnamese, "windows-1252").replace('\u{A0}', " "), vietnamese),
    ]);
}

#[test]
fn one_word_is_enough_in_a_language_that_lacks_its_sign() {
    check([
        (
            "Zapraszamy wszystkich go¶ci na kawę i ciasto.".into(),
            "Zapraszamy wszystkich gości na kawę i ciasto.",
        ),
        (
            "Hoy tenemos una reuni¢n con los vecinos.\nDespués iremos al cine.".into(),
            "Hoy tenemos una reunión con los vecinos.\nDespués iremos al cine.",
        ),
    ]);
}

#[test]
fn c1_controls_and_surrogates() {
    check([
        ("It\u{92}s \u{93}free\u{94} \u{96} or \u{80}5".into(), "It’s “free” – or €5"),
        (read_as(b"Thanks \xED\xA0\xBD\xED\xB8\x80", "windows-1252"), "Thanks 😀"),
    ]);
    assert_eq!(
        repaired("text/plain", b"Merci \xED\xA0\xBD\xED\xB8\x80 d\xC3\xA9j\xC3\xA0"),
        "Merci 😀 déjà"
    );
}

#[test]
fn only_the_broken_words() {
    check([
        (
            "Müller schrieb: viele GrÃ¼ÃŸe, und dann „tschüß“".into(),
            "Müller schrieb: viele Grüße, und dann „tschüß“",
        ),
        ("C’est l’Ã©tÃ©".into(), "C’est l’été"),
        ("the TNF-Î± receptor".into(), "the TNF-α receptor"),
        ("Он написал: Ïðèâåò, äîðîãèå äðóçüÿ".into(), "Он написал: Привет, дорогие друзья"),
    ]);
}

#[test]
fn the_document_speaks_for_a_short_line() {
    let broken = |text| read_as(&encode(text, "windows-1251"), "windows-1252");
    let page = format!("Да\n{RUSSIAN}\nи");
    assert_eq!(repair_text(&broken("Да")), broken("Да"));
    assert_eq!(repair_text(&broken(&page)), page);
    let menu = "Дом\nНас\nЧат\nФото\nВход\nИгры\nМир";
    assert_eq!(repair_text(&broken(menu)), menu);
}

#[test]
fn a_sound_line_stays_among_broken_ones() {
    let broken = format!("{}\n", misread(FRENCH, "windows-1252")).repeat(9);
    let sound = "„Viel Spaß“, sagte sie";
    assert_eq!(repair_text(&(broken + sound)), format!("{FRENCH}\n").repeat(9) + sound);
}
