use crate::*;
use warcset_charset::{Finding, repairs};

#[test]
fn markup_addresses_and_scripts_stay() {
    let page = |word: &str| {
        format!(
            "<title>{word}</title><style>.cafÃ© {{}}</style><script>s = 'cafÃ©'</script>\
            <a href=\"/cafÃ©\" id=cafÃ© title=\"{word}\">{word} &amp; {word} &lt;b&gt;</a><!-- {word} -->\
            <noscript><img src='cafÃ©' alt='{word}'></noscript> http://example.org/cafÃ© {word}"
        )
    };
    assert_eq!(repaired("text/html", page("cafÃ©")), page("café"));
}

#[test]
fn references_are_resolved_only_where_they_are_broken() {
    let page = "<p>&laquo;caf&Atilde;&#169;&raquo; &copy; &#207;&#240;&#232;&#226;&#229;&#242;";
    let sound = "<p>caf&Atilde;&copy;&nbsp;&#39;&lt; &copy;<p>&#207;&#240;&#232;&#226;&#229;&#242; &#228;&#240;&#243;&#231;&#252;&#255;";
    assert_eq!(repaired("text/html", sound), "<p>café&nbsp;&#39;&lt; &copy;<p>Привет друзья");
    assert_eq!(repaired("text/plain", page), page);
}

#[test]
fn a_script_is_repaired_as_a_whole_or_not_at_all() {
    assert_eq!(repaired("text/javascript", "m = ['fÃ©vrier', 'aoÃ»t']"), "m = ['février', 'août']");
    let fixer = "s.replace('Ã©tÃ©', 'été')";
    assert_eq!(repaired("text/javascript", fixer), fixer);
}

#[test]
fn spans_show_each_step() {
    let twice = misread(&misread("très", "windows-1252"), "windows-1251");
    let page = format!("<p>déjà<p>{twice} bien<p>caf&Atilde;&copy;");
    let resource = resource("text/html", page.as_bytes());
    let spans = repairs(&resource, &scanned(&resource, false)).spans;
    let spans: Vec<_> =
        spans.iter().map(|span| (&*span.before, &*span.after, span.steps.join(" "))).collect();
    let steps = "encode:windows-1251 decode:UTF-8 encode:windows-1252 decode:UTF-8";
    assert_eq!(
        spans,
        [
            (&*twice, "très", steps.into()),
            ("caf&Atilde;&copy;", "café", "unescape encode:windows-1252 decode:UTF-8".into())
        ]
    );
}

#[test]
fn a_default_scan_notices_what_a_repair_changes() {
    let legacy = |text, right| read_as(&encode(text, right), "windows-1252");
    let polish = "<p>Bardzo dzi&ecirc;kuj&ecirc; za pomoc, ch&ecirc;tnie wpadn&ecirc; jutro rano.";
    let usual = ["encode:windows-1252", "decode:UTF-8"];
    let cases: [(String, &[&str]); 7] = [
        (FRENCH.into(), &[]),
        ("<a href='/cafÃ©'>«IRMÃ»</a>".into(), &[]),
        (misread(FRENCH, "windows-1252"), &usual),
        (format!("<meta charset='utf-8'><p>cafÃ©{}", format!("<p>{RUSSIAN}").repeat(50)), &usual),
        (legacy(RUSSIAN, "windows-1251"), &["encode:windows-1252", "decode:windows-1251"]),
        (legacy(SENTENCES[4], "windows-1254"), &["encode:windows-1252", "decode:windows-1254"]),
        (polish.into(), &["unescape", "encode:windows-1252", "decode:ISO-8859-2"]),
    ];
    for (page, steps) in cases {
        let resource = resource("text/html; charset=utf-8", page.as_bytes());
        for is_thorough in [false, true] {
            let text = scanned(&resource, is_thorough);
            assert_eq!(text.repair, steps, "{page}");
            assert_eq!(text.findings.contains(&Finding::NeedsRepair), !steps.is_empty());
            assert_eq!(text.findings.contains(&Finding::DoubleEncoded), steps == usual);
            assert_eq!(text.browser_is_right, Some(steps.is_empty()));
            assert_eq!(text.repair_confidence.is_some(), !steps.is_empty());
        }
        assert_eq!(repaired("text/html", &page) != page, !steps.is_empty());
    }
}

#[test]
fn confidence_grows_with_the_evidence() {
    let confidence = |page: &str| {
        let resource = resource("text/html; charset=utf-8", page.as_bytes());
        scanned(&resource, false).repair_confidence.unwrap()
    };
    let one_word = format!("<p>{}<p>go¶ci", SENTENCES[2]);
    assert!((0.67..0.99).contains(&confidence(&one_word)), "{}", confidence(&one_word));
    assert!(confidence(&misread(FRENCH, "windows-1252")) > 0.999);
}
