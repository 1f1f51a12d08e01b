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
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 400, failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_second_repair_changes_nothing(text in soup()) {
        let once = repair_text(&text);
        prop_assert_eq!(repair_text(&once), &*once);
    }

    #[test]
    fn markup_keeps_its_brackets_and_quotes(text in soup()) {
        let page = format!("<html>{text}");
        let syntax = |text: &str| String::from_iter(text.matches(['<', '>', '"', '\'']));
        let resource = resource("text/html; charset=utf-8", page.as_bytes());
        let (cheap, thorough) = (scanned(&resource, false), scanned(&resource, true));
        let result = repair(&resource, &cheap).unwrap();
        prop_assert_eq!(syntax(&result), syntax(&page));
        let is_changed = result != cheap.decision.charset.decode(page.as_bytes()).unwrap().text;
        prop_assert_eq!(!thorough.repair.is_empty(), is_changed);
        prop_assert!(cheap.repair.is_empty() || is_changed);
    }
}

#[test]
fn a_line_may_be_of_any_length() {
    for text in [FRENCH, SENTENCES[10]] {
        let line = text.repeat(1500);
        assert!(repair_text(&misread(&line, "windows-1252")) == line);
    }
}
