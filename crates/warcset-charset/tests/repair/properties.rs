use crate::*;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use warcset_charset::repair_text;

/// Sound and broken words, cut anywhere, among pieces of markup.
fn soup() -> impl Strategy<Value = String> {
    let pages =
        ["UTF-8", "windows-1252", "windows-1251", "macintosh", "IBM437", "GBK", "Shift_JIS"];
    let words = (select(&SENTENCES[..]), select(pages.to_vec()), 0..30usize, 1..40usize).prop_map(
        |(text, page, skip, take)| misread(text, page).chars().skip(skip).take(take).collect(),
    );
    let markup = "< > </ <p> <b \" ' & &lt; &# &Atilde; &#169; ; \\ ? \u{FFFD} \u{92} \n <!-- --> <script> ://";
    let markup = select(Vec::from_iter(markup.split(' ').chain([" "]))).prop_map(String::from);
    prop::collection::vec(prop_oneof![words, markup, ".{0,3}"], 0..10)
        .prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 150, failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_second_repair_changes_nothing(text in soup()) {
        let once = repair_text(&text);
        prop_assert_eq!(repair_text(&once), &*once);
    }

    #[test]
    fn markup_keeps_its_brackets(text in soup()) {
        let page = format!("<html>{text}");
        // Outside a tag, a quote may stand for a lost byte.
        let syntax = |text: &str| String::from_iter(text.matches(['<', '>']));
        let resource = resource("text/html; charset=utf-8", page.as_bytes());
        let (cheap, thorough) = (scanned(&resource, false), scanned(&resource, true));
        let result = repair(&resource, &cheap).unwrap();
        prop_assert_eq!(syntax(&result), syntax(&page));
        let is_changed = result != cheap.decision.charset.decode(page.as_bytes()).unwrap().text;
        prop_assert_eq!(!thorough.repair.is_empty(), is_changed);
        prop_assert!(cheap.repair.is_empty() || is_changed);
    }

    #[test]
    fn json_keeps_its_values_apart(values in prop::collection::vec(soup(), 1..4)) {
        let result = repaired("application/json", serde_json::to_string(&values).unwrap());
        prop_assert_eq!(serde_json::from_str::<Vec<String>>(&result).unwrap().len(), values.len());
    }

    #[test]
    fn csv_keeps_its_fields(values in prop::collection::vec(soup(), 1..4)) {
        let row = |value: &String| format!("1,\"{}\",2\n", value.replace('"', "\"\""));
        let result = repaired("text/csv", format!("a,b,c\n{}", String::from_iter(values.iter().map(row))));
        let mut reader = csv::Reader::from_reader(result.as_bytes());
        let ends = reader.records().map(|record| record.unwrap()[2].to_owned());
        prop_assert_eq!(Vec::from_iter(ends), vec!["2"; values.len()]);
    }

    #[test]
    fn any_bytes_are_repaired_without_a_panic(
        text in soup(),
        bytes in prop::collection::vec(select(&b"\0\n\r\x1B$B(a \x81\xA0\xC3\xE3\xFE\xFF"[..]), 0..24),
        content_type in select(&["text/html", "text/xml", "text/css", "application/json", "text/plain"][..]),
    ) {
        let body = [text.as_bytes(), &bytes, text.as_bytes()].concat();
        let resource = resource(content_type, &body);
        if let Some(found) = analyze(&resource, &Settings::default()).text {
            let plain = found.decision.charset.decode(&body).map(|decoded| decoded.text);
            prop_assert!(found.repair.is_empty() || repair(&resource, &found) != plain);
        }
    }
}

#[test]
fn a_line_may_be_of_any_length() {
    for text in [FRENCH, SENTENCES[10]] {
        let line = text.repeat(1500);
        assert!(repair_text(&misread(&line, "windows-1252")) == line);
    }
}
