use super::{text_language, visible_text};
use crate::{Kind, data};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

#[track_caller]
fn check(kind: Kind, cases: &[(&str, &str)]) {
    for (document, expected) in cases {
        assert_eq!(visible_text(document, kind), *expected, "{document:?}");
    }
}

#[test]
fn each_block_is_a_line() {
    check(
        Kind::Html,
        &[
            ("<title> A\n title </title><H1>One</H1>two<p>three", "A title\nOne\ntwo\nthree"),
            ("<p> a <b> b </b> c\r\n\td<i>e</i><x-y>f </p> ", "a b c def"),
            ("<ul><li>a<li>b</ul>c<br><br>d<hr>e", "a\nb\nc\nd\ne"),
            ("<table><tr><th>a <td> b<tr><td><p>c</p><td>d</table>", "a\tb\nc\n\td"),
            ("a<p>&nbsp;</p><p>b&nbsp;c<p>&nbsp; ", "a\nb\u{A0}c"),
            ("<button>Yes</button><button>No</button><select><option>a<option>b", "Yes No\na\nb"),
            ("a < b <3 c\0d<", "a < b <3 cd<"),
        ],
    );
}

#[test]
fn preformatted_text_keeps_its_white_space() {
    check(
        Kind::Html,
        &[
            (
                "x<pre>\r\n a  <b>b</b>\r\n\r\n\tc<br>d&#10;e\n</pre> y  z",
                "x\n a  b\n\n\tc\nd\ne\ny z",
            ),
            ("<textarea>\n<b>  &amp;</textarea>", "<b>  &"),
            ("<xmp><b>  &amp;</xmp>a<plaintext></plaintext>", "<b>  &amp;\na\n</plaintext>"),
        ],
    );
}

#[test]
fn what_is_not_rendered_is_left_out() {
    check(
        Kind::Html,
        &[
            ("<!doctype html><?php x ?>a<!-- <p>b -->c<![CDATA[d]]>", "ac"),
            ("a<script>'<p>b'</script><STYLE>p{}</STYLE><noscript><p>c</noscript>d", "ad"),
            ("<script><!-- write('<script>x</script>y') --></script>a", "a"),
            ("a<template><p>b<template>c</template>d<pre></template>  e", "a e"),
            ("<a title='>b' href=\"'>\">a</a><iframe>b</iframe><img alt=c", "a"),
            ("<title>a</title>b<title>c</title>d", "a\nbd"),
            ("<svg><title>a</title><desc>b</desc><text>c<![CDATA[<]]></text></svg>d", "c<\nd"),
        ],
    );
}

#[test]
fn fallbacks_and_annotations_are_left_out() {
    check(
        Kind::Html,
        &[
            (
                "a<video>x<p>x</video></p></video>b<audio>x</audio>c<canvas>x</canvas>d<progress>x</progress>",
                "a b c d",
            ),
            ("<ruby>a<rp>(<rt>b<rp>)</ruby>c<datalist><option>x</datalist>d", "abcd"),
            ("<math><mi>a</mi><annotation>x</annotation></math>b<annotation>c", "abc"),
            ("<p><math><annotation-xml encoding=text/html><p>x</p></annotation-xml></math>a", "a"),
            (
                "<a-b><template shadowrootmode=open><p>a<template>x</template></template></a-b>b",
                "a\nb",
            ),
        ],
    );
    check(Kind::Xml, &[("<html>a<video>x<p>x</p></video>b<annotation>x</annotation>c", "a bc")]);
}

#[test]
fn an_open_element_ends_with_its_parent() {
    let deep = format!("<table><td><pre>{}a<td>b  c", "<font>".repeat(5000));
    check(
        Kind::Html,
        &[
            ("<div><pre>a  b</div>c  d", "a  b\nc d"),
            ("<svg><g><metadata>x</g><text>a</text></svg>b", "a\nb"),
            ("<a><svg><metadata>x</a>b<div><video>x</div>c", "b\nc"),
            (&deep, "a\n\tb c"),
        ],
    );
}

#[test]
fn an_empty_cell_keeps_its_tab() {
    let table = "<table><tr><td>a</td><td></td><td>b</td></tr><tr><td></td><td> </td><td>c</td></tr>\
                 <tr><td></td><td></td></tr><tr><td>d</td><td></td></tr></table>e";
    for kind in [Kind::Html, Kind::Xml] {
        check(kind, &[(table, "a\t\tb\n\t\tc\nd\t\ne")]);
    }
}

#[test]
fn tags_that_the_parser_ignores_part_no_words() {
    check(
        Kind::Html,
        &[
            ("a</div>b</li>c<td>d</tr>e<input type=HIDDEN>f</p>g</br>h", "abcdef\ng\nh"),
            ("<form>a<form>b</form>c</form>d", "ab\ncd"),
        ],
    );
}

#[test]
fn loose_text_comes_before_its_table_and_none_after_a_frameset() {
    check(
        Kind::Html,
        &[
            (
                "a<table><tr><td>d</td>b<td>e<table><td>g</td>f</table></tr><p>c</table>h",
                "ab\nc\nd\tef\ng\nh",
            ),
            ("<title>a</title><frameset><frame>x</frameset>x<body>x", "a"),
            ("a<frameset></frameset>b", "ab"),
        ],
    );
}

#[test]
fn references_are_resolved_as_the_standard_says() {
    check(
        Kind::Html,
        &[
            (
                "&notit; &notin; &copy2004 &ampx &AMP; &euro &bogus; & &;",
                "¬it; ∉ ©2004 &x & &euro &bogus; & &;",
            ),
            ("&#1046&#x416;&#X416x &#; &#x; &#", "ЖЖЖx &#; &#x; &#"),
            (
                "&#150;&#x81;&#0;&#xD800;&#x110000;&#99999999999;",
                "–\u{81}\u{FFFD}\u{FFFD}\u{FFFD}\u{FFFD}",
            ),
            ("&#0000000000000000000000000000000000000000065;", "A"),
            ("&NotEqualTilde;&fjlig;&amp;lt;&lt;b&gt;", "\u{2242}\u{338}fj&lt;<b>"),
            ("a &#32;&Tab; b", "a b"),
        ],
    );
    let (mut names, mut old_names) = (0, 0);
    for [name, first, second, semicolon] in data::rows(include_str!("../../../data/references.tsv"))
    {
        let points = [first, second].into_iter().filter(|hex| !hex.is_empty());
        let expected = format!("[{}]", points.map(data::code_point).collect::<String>());
        let read = |end| visible_text(&format!("<pre>[&{name}{end}]"), Kind::Html);
        assert_eq!(read(";"), expected);
        assert_eq!(read("") == expected, semicolon == "optional", "{name}");
        (names, old_names) = (names + 1, old_names + usize::from(semicolon == "optional"));
    }
    assert_eq!(names + old_names, 2231, "the standard's count");
}

#[test]
fn xml_gives_its_character_data() {
    check(
        Kind::Xml,
        &[
            (
                "<?xml a='>'?><!DOCTYPE r [<!ENTITY x 'y'>] ><r><!-- > --><и a='>'>b</и>c</r>",
                "b\nc",
            ),
            (
                "<r><a>x<![CDATA[ <y> &amp; ]]>&amp; &copy=1</a><title/><style>z</style>",
                "x <y> &amp; & &copy=1\nz",
            ),
            (
                "<html><script/><script>a</script><p>b<em>c</em><label>d</label></p>e</html>",
                "bcd\ne",
            ),
            ("<svg><style><![CDATA[a{}]]></style><text>b<tspan>c</tspan></text></svg>", "bc"),
            (
                "<rss><title>a&lt;b</title><description>&lt;p>c&amp;eacute;&lt;p>d</description>",
                "a<b\ncé\nd",
            ),
            ("<rss><content:encoded><![CDATA[a<br>b<script>c</script>]]>", "a\nb"),
            (
                "<feed><title type='html'>&lt;i>a</title><summary>&lt;i>b</summary></feed>",
                "a\n<i>b",
            ),
        ],
    );
}

#[test]
fn other_text_stays_as_it_is() {
    for kind in [Kind::Text, Kind::Json, Kind::Css, Kind::Js] {
        check(kind, &[(" <p>a  &amp;\r\n", " <p>a  &amp;\r\n")]);
    }
}

const GERMAN: &str =
    "Die Bücherei unserer Stadt ist jeden Tag geöffnet, und wir freuen uns auf Sie. ";
const ENGLISH: &str =
    "This site needs scripts and frames, which your browser does not seem to have. ";

#[test]
fn a_sentence_is_enough_to_name_a_language() {
    for (tag, text) in [
        ("de", GERMAN),
        ("en", ENGLISH),
        ("fr", "La bibliothèque de notre ville est ouverte tous les jours, sauf le dimanche."),
        ("es", "La biblioteca de nuestra ciudad está abierta todos los días, menos el domingo."),
        ("pl", "Biblioteka w naszym mieście jest otwarta codziennie oprócz niedzieli."),
        ("vi", "Thư viện của thành phố chúng tôi mở cửa hằng ngày, trừ chủ nhật."),
        (
            "vi",
            "Thư viê\u{323}n cu\u{309}a thành phô\u{301} mơ\u{309} cư\u{309}a hă\u{300}ng ngày.",
        ),
        ("ru", "Городская библиотека открыта каждый день, кроме воскресенья."),
        ("uk", "Міська бібліотека відчинена щодня, крім неділі."),
        ("sr", "Градска библиотека је отворена сваког дана, осим недеље."),
        ("el", "Η βιβλιοθήκη της πόλης είναι ανοιχτή κάθε μέρα."),
        ("he", "הספרייה של העיר פתוחה בכל יום, חוץ מיום שבת."),
        ("ar", "مكتبة المدينة مفتوحة كل يوم ما عدا يوم الجمعة."),
        ("fa", "کتابخانه شهر ما هر روز به جز جمعه‌ها باز است."),
        ("hi", "हमारे शहर का पुस्तकालय हर दिन खुला रहता है।"),
        ("ne", "हाम्रो सहरको पुस्तकालय हरेक दिन खुला हुन्छ।"),
        ("km", "បណ្ណាល័យនៃទីក្រុងរបស់យើងបើករាល់ថ្ងៃ។"),
        ("ja", "市立図書館は日曜日以外毎日開館しています。"),
        ("zh", "市立圖書館除星期日外每天開放。"),
        ("ko", "市立 도서관은 일요일 외에는 매일 엽니다."),
    ] {
        let escaped: String = text.chars().map(|c| format!("&#{};", u32::from(c))).collect();
        assert_eq!(text_language(text, Kind::Text), Some(tag));
        for body in [text, &escaped.replace("&#32;", " ")] {
            assert_eq!(text_language(&format!("<html lang=it><p>{body}"), Kind::Html), Some(tag));
        }
    }
}

#[test]
fn only_visible_text_names_the_language_wherever_it_stands() {
    let noise = ENGLISH.repeat(20);
    let menu = "<li><a href=/x>About us</a></li>".repeat(30);
    for shift in 0..70 {
        let hidden = format!(
            "{:shift$}<script>'>{noise}'</script><STYLE>a>{noise}</STYLE><!-- <p>{noise} -->\
             <noscript><p>{noise}</noscript><template><p>{noise}</template><a title='{noise}'>",
            ""
        );
        assert_eq!(text_language(&hidden, Kind::Html), None);
        let page = format!("{hidden}{menu}<p>{}</p>{menu}", GERMAN.repeat(4));
        assert_eq!(text_language(&page, Kind::Html), Some("de"));
    }
    let shadow_root = format!("<a-b><template shadowrootmode=open>{GERMAN}</template></a-b>");
    assert_eq!(text_language(&shadow_root, Kind::Html), Some("de"));
    for item in [format!("&lt;a title='{noise}'&gt;{GERMAN}"), format!("<![CDATA[{GERMAN}]]>")] {
        let feed = format!("<rss><link>http://example.com/news/today</link><description>{item}");
        assert_eq!(text_language(&feed, Kind::Xml), Some("de"));
    }
}

#[test]
fn too_little_text_and_unknown_languages_have_no_name() {
    for text in [
        "",
        "404 Not Found",
        "12.5 13.7 14.9 2004-01-01 1,000,000 +49 30 123456 (c) 1999",
        "የከተማችን ቤተ መጻሕፍት ከእሁድ በስተቀር በየቀኑ ክፍት ነው",
        "qzxv jkwq xzpf vvqk wxjz kqzp fjxw zqvk pxqj wzkf jvxq",
        "Ãîðîäñêàÿ áèáëèîòåêà îòêðûòà êàæäûé äåíü",
    ] {
        assert_eq!(text_language(text, Kind::Text), None, "{text}");
    }
    assert_eq!(text_language(ENGLISH, Kind::Js), None);
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "<", ">", "</", "/>", "<!--", "-->", "<![CDATA[", "]]>", "<!DOCTYPE [", "<?", "=", "'", "\"", "&",
    "&#", "&#x", "41", ";", "amp", "&lt;", "&gt;", " ", "\r", "\n", "\0", "é", "語", "слово", "word", "<p>",
    "<pre>", "</pre>", "<svg>", "<desc>", "<script>", "</script>", "<title>", "<template>", "<rss>",
    "<description>", "<td>", "<textarea>", "<plaintext>",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_markup_gives_text_of_bounded_size(pieces in prop::collection::vec(select(PIECES), 0..200)) {
        let document = pieces.concat();
        for kind in [Kind::Html, Kind::Xml, Kind::Text] {
            prop_assert!(visible_text(&document, kind).len() <= 2 * document.len());
            prop_assert!(text_language(&document, kind).is_none_or(|tag| tag.len() <= 3));
        }
    }

    #[test]
    fn words_survive_any_spacing_and_escaping(
        lines in prop::collection::vec(prop::collection::vec(("[a-cé語<>&;#]{1,30}", "[ \t\r\n]{1,3}"), 1..6), 1..6),
        filler in select(&["", "<b>", "</i>", "<!-- <p> -->", "<style>p{}</style>", "<a b='>'>"][..]),
    ) {
        let escape = |word: &str| word.replace('&', "&amp;").replace('<', "&#60;");
        let (mut document, mut expected) = ("<html>".to_owned(), Vec::new());
        for words in &lines {
            document.push_str("<p>");
            document.extend(words.iter().map(|(word, gap)| format!("{filler}{}{gap}", escape(word))));
            expected.push(words.iter().map(|word| &*word.0).collect::<Vec<_>>().join(" "));
        }
        for kind in [Kind::Html, Kind::Xml] {
            prop_assert_eq!(visible_text(&document, kind), expected.join("\n"));
        }
    }
}
