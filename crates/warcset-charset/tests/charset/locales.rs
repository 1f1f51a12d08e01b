use crate::{texts::*, *};
use warcset_charset::{LocaleTable, Source};

#[test]
fn every_cell_is_the_browsers_default() {
    let mut lines = include_str!("../../data/locales.tsv")
        .lines()
        .map(|line| line.split('\t').collect::<Vec<_>>());
    let header = lines.next().unwrap();
    let mut settings = Settings { no_detect: true, ..Settings::default() };
    for row in lines {
        for (name, cell) in header.iter().zip(&row).skip(1).filter(|(_, cell)| !cell.is_empty()) {
            settings.locale_table = *LocaleTable::ALL
                .iter()
                .find(|table| table.name() == name.replace('_', "-"))
                .unwrap();
            settings.locale = Some(row[0].replace('*', "qaa"));
            let choice = judge_with(&resource(HTML, b"\xE9"), &settings).browser.unwrap();
            assert_eq!(
                (choice.charset, choice.source),
                (charset(cell), Source::Locale),
                "{} in {name}",
                row[0]
            );
        }
    }
}

#[test]
fn subtags_are_dropped_and_then_come_the_star_row_and_whatwg() {
    assert_eq!(LocaleTable::Whatwg.default_charset("ZH_tw_x-old").name(), "Big5");
    assert_eq!(LocaleTable::Firefox.default_charset("cs-CZ").name(), "ISO-8859-2");
    assert_eq!(LocaleTable::Html5Of2009.default_charset("ba").name(), "windows-1252");
    assert_eq!(LocaleTable::Chrome.default_charset("ba").name(), "windows-1251");
}

#[test]
fn the_locale_answers_only_where_the_detector_is_off() {
    let body = encode(RUSSIAN, "KOI8-R");
    let answer = |tld, settings: &Settings| {
        let mut page = resource(HTML, &body);
        page.tld = Some(tld);
        let text = judge_with(&page, settings);
        assert!(text.decision.charset.name().starts_with("KOI8"));
        text.browser.map(|choice| (choice.charset.name(), choice.source)).unwrap()
    };
    let mut settings = Settings { no_detect_tld: vec!["in".into()], ..Settings::default() };
    assert_eq!(answer("in", &settings), ("windows-1252", Source::Default));
    settings.locale = Some("cs".into());
    assert_eq!(answer("in", &settings), ("windows-1250", Source::Locale));
    assert_eq!(answer("com", &settings), ("KOI8-U", Source::Detector));
    settings.default_charset = Some(charset("gbk"));
    assert_eq!(answer("in", &settings), ("GBK", Source::Default));
}

#[test]
fn the_locale_is_a_weak_prior() {
    let decided = |locale: &str| {
        let settings = Settings { locale: Some(locale.into()), ..Settings::default() };
        judge_with(&resource(HTML, b"<p>\xE4\xE0"), &settings).decision.charset.name()
    };
    assert_eq!([decided("ru"), decided("he")], ["windows-1251", "windows-1255"]);
}
