//! Whole documents in font encodings, and sound ones that look as if they were.

use proptest::{prelude::*, test_runner::RngSeed};
use warcset_charset::{Finding, Resource, Settings, Text, analyze, repair};

const HTML: &str = "text/html; charset=utf-8";
const PLAIN: &str = "text/plain; charset=utf-8";
/// Two sentences in Kruti Dev, and what they say.
const GLYPHS: [&str; 2] = [
    "ljdkj us fdlkuksa ds fy, ubZ ;kstuk dh tkudkjh nh",
    "cPps lqcg Ldwy tkdj viuh fdrkc i<+rs gSa",
];
const HINDI: [&str; 2] =
    ["सरकार ने किसानों के लिए नई योजना की जानकारी दी", "बच्चे सुबह स्कूल जाकर अपनी किताब पढ़ते हैं"];

/// A default scan's answer, and the repaired text.
fn read(content_type: &str, body: &str) -> (Text, String) {
    let mut resource = Resource::new(body.as_bytes());
    resource.content_type = Some(content_type.as_bytes());
    let text = analyze(&resource, &Settings::default()).text.unwrap();
    let repaired = repair(&resource, &text).unwrap().into_owned();
    (text, repaired)
}

#[track_caller]
fn converts(content_type: &str, body: &str, wanted: &str) -> f32 {
    let (text, repaired) = read(content_type, body);
    assert_eq!(repaired, wanted);
    assert!(text.findings.contains(&Finding::NeedsRepair), "a default scan misses {body}");
    assert_eq!(text.browser_is_right, Some(false));
    text.repair_confidence.unwrap()
}

#[track_caller]
fn keeps(content_type: &str, body: &str) {
    let (text, repaired) = read(content_type, body);
    assert_eq!(repaired, body);
    assert_eq!((text.repair, text.browser_is_right), (Vec::new(), Some(true)), "{body}");
    assert!(!text.findings.contains(&Finding::FontEncoding), "{body}");
}

/// `frame` has `@1` and `@2` for the two sentences.
#[track_caller]
fn converts_within(content_type: &str, frame: &str) {
    let filled = |[one, two]: [&str; 2]| frame.replace("@1", one).replace("@2", two);
    let second = if frame.starts_with('<') { &GLYPHS[1].replace('<', "&lt;") } else { GLYPHS[1] };
    converts(content_type, &filled([GLYPHS[0], second]), &filled(HINDI));
}

#[test]
fn an_unnamed_font_is_noticed_and_leaves_the_format_as_it_was() {
    converts_within(PLAIN, "@1\n@2\n");
    converts_within(HTML, "<title>Home</title><p>@1</p><p>Write to us</p><p>@2</p>");
    let script = "<script>(function(w,d,l){w[l]=w[l]||[];w[l].push(d)})(window,document)</script>";
    converts_within(HTML, &format!("{script}<p>@1</p>{script}<p>@2</p>"));
    converts_within("text/csv", "id,text,year\n1,\"@1\",2004\n2,\"@2\",2005\n");
    converts_within(PLAIN, "first.line=@1\nsecond.line=@2\n");
    converts_within(PLAIN, "show(\"@1\");\nprint(\"@2\", width);\n");
    for content_type in [PLAIN, "application/json"] {
        converts_within(content_type, "{\"id\": \"k7\", \"lines\": [\"@1\\n@2\", \"\"]}");
    }
    for content_type in [PLAIN, "text/xml"] {
        converts_within(content_type, "<list>\n<row size=\"9dp\" text=\"@1\"/>\n<b>@2</b></list>");
    }
}

#[test]
fn a_short_value_follows_the_others_of_its_key() {
    let rows = |[one, two]: [&str; 2], short: &str| {
        let row = |text: &str| format!("{{\"unit\": \"kg\", \"text\": \"{text}\"}}");
        format!("[{}]", [one, short, two].map(row).join(",\n"))
    };
    converts(PLAIN, &rows(GLYPHS, "ikuh"), &rows(HINDI, "पानी"));
}

#[test]
fn escaped_quotes_are_glyphs_and_a_cell_that_gains_a_comma_is_quoted() {
    let (glyphs, hindi) = (GLYPHS[1], HINDI[1]);
    let json = |text: &str| format!("{{\"a\": \"{text}\"}}");
    converts(PLAIN, &json(&format!("{glyphs} Hkk\\\"kk")), &json(&format!("{hindi} भाषा")));
    converts(
        "text/csv",
        &format!("n,text\n1,{glyphs}\n2,\"Hkk\"\"kk\"\n3,ikuh] nw/k vkSj pk;\n"),
        &format!("n,text\n1,{hindi}\n2,\"भाषा\"\n3,\"पानी, दूध और चाय\"\n"),
    );
}

#[test]
fn the_word_decides_which_letter_a_curled_quote_is() {
    for glyphs in ["ns”k dh fo”ks’k Hkk’kk", "ns’k dh fo’ks”k Hkk”kk"] {
        let page = |text: &str| format!("<font face='Kruti Dev 010'>{text}</font>");
        converts(HTML, &page(glyphs), &page("देश की विशेष भाषा"));
    }
}

#[test]
fn confidence_grows_with_real_words_and_with_a_name() {
    let short = converts(PLAIN, GLYPHS[0], HINDI[0]);
    let longer = converts(PLAIN, &GLYPHS.join("\n"), &HINDI.join("\n"));
    let page = |text: &str| format!("<font face='Kruti Dev 010'>{text}</font>");
    let named = converts(HTML, &page(GLYPHS[0]), &page(HINDI[0]));
    assert!(0.5 < short && short < longer && short < 0.98 && named > 0.99, "{short} {named}");
}

#[test]
fn logs_formulas_and_lists_are_no_font() {
    keeps(PLAIN, &"07:15 kfs;jpd;fk; tpl;lhd;\n".repeat(50));
    keeps(PLAIN, "(gf)'' = g''f + 2g'f' + gf''\nd(sf)/dg = sf'/g'\nlf = fl\ndfg + gfd = 0\n");
    keeps(PLAIN, "dk dh ds dks dj\ngS gSa gks gh\nesa eq es\nls lk lh\nus uk uh\n");
    // A few words that read, in a long text that does not.
    let names = (0..400).map(|n| format!("job_{n}x queue_{n}y started\n"));
    keeps(PLAIN, &format!("{}ljdkj tkudkjh ;kstuk fdrkc\n", String::from_iter(names)));
}

#[test]
fn a_font_of_signs_is_believed_for_a_single_letter() {
    let page =
        |face: &str, text: &str| format!("<p>It is 5 <font face='{face}'>{text}</font> or so");
    for (face, glyphs, text) in [
        ("Symbol", "m", "μ"),
        ("Symbol", "&#61603;", "≤"),
        ("Symbol", "gnwqi seauton kai mhden agan", "γνωθι σεαυτον και μηδεν αγαν"),
        ("Wingdings", "L", "☹"),
        ("SPIonic", "yuxh&amp;", "ψυχή"),
    ] {
        assert!(converts(HTML, &page(face, glyphs), &page(face, text)) > 0.95);
    }
    keeps(HTML, &page("Symbol", "μ α → 12"));
    keeps(HTML, &page("Symbol", "where someone forgot to close the element before writing this"));
}

#[test]
fn a_font_of_signs_counts_only_first_in_its_list_and_hides_no_other() {
    keeps(HTML, "<p>It is <span style='font-family: Arial, Symbol'>a</span> day");
    let lists = read(HTML, "<style>@list l0:level1 { font-family: Symbol }</style><p>a").0;
    assert_eq!(lists.evidence.font, None);
    let bullets = "<p><font face=Symbol>·</font>".repeat(70);
    let font = read(HTML, &format!("{bullets}<font face=Preeti>g]kfn</font>")).0.evidence.font;
    assert_eq!(font.unwrap().face, "Preeti");
}

#[test]
fn bullets_alone_need_no_repair() {
    keeps(HTML, "<p><font face=Symbol>·</font> Tea<p><font face=Wingdings>§&nbsp;</font>Milk");
}

#[test]
fn a_font_without_a_table_is_flagged_only_where_text_is_in_it() {
    let body = "<font face=Eenadu>ûç©ÕÞœÕ ¦µÇ†¾ ÍÃ©Ç Æ¢Ÿ¿„çÕiÊC</font>";
    let (text, repaired) = read(HTML, body);
    assert_eq!(repaired, body);
    assert!(text.findings.contains(&Finding::FontEncoding));
    assert_eq!(text.browser_is_right, Some(false));
    keeps(HTML, "<style>.old { font-family: Eenadu }</style><p>xkcd qwfp zxcv 0x1F");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]
    #[test]
    fn any_syntax_around_glyphs_gives_text(
        pieces in prop::collection::vec("[\"'\\\\,;=<>/&\n\r\t {}:nu\\[\\]é]{0,6}", 0..12),
        kind in prop::sample::select(&[PLAIN, HTML, "text/xml", "application/json"][..]),
    ) {
        let body = pieces.join(GLYPHS[0]);
        let repaired = read(kind, &body).1;
        prop_assert_eq!(repaired.matches('\n').count(), body.matches('\n').count());
    }
}
