use super::{page::Page, text_nodes};
use crate::Charset;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

/// `FONT` stands for a font encoding's face. Each text `in` must be in it, and no other.
#[track_caller]
fn check(pages: &[&str]) {
    for page in pages {
        let page = page.replace("FONT", "AcadNusx");
        let nodes = text_nodes(page.as_bytes(), true);
        assert!(!nodes.is_empty());
        for node in nodes.iter().filter(|node| !page[node.range.clone()].trim().is_empty()) {
            let expected = (&page[node.range.clone()] == "in").then_some(Charset::GEORGIAN_NUSX);
            assert_eq!(node.font, expected, "at {} of {page:.400}", node.range.start);
        }
    }
}

#[test]
fn a_font_that_is_cut_off_is_opened_again() {
    check(&[
        "<p><font face=FONT>in</p><p>in</font>out",
        "<b><font face=FONT>in</b>in</font>out",
        "<font face=FONT>in<p>in</font>out</p>out",
        "<p><span style='font-family: FONT'>in</p>out",
    ]);
}

#[test]
fn a_cell_or_a_paragraph_ends_with_all_that_is_open_in_it() {
    check(&[
        "<table><tr><td><font face=FONT>in<td>out<td><b style='font-family:FONT'>in<tr><td>out",
        "<p style='font-family:FONT'><span>in<p>out",
        "<p style='font-family:FONT'><i>in<div>out",
        "<table style='font-family:FONT'>out<td>in</td>out",
    ]);
}

#[test]
fn any_rule_beats_face_which_counts_only_on_font() {
    check(&[
        "<style>* {font-family: Arial}</style><font face=FONT>out",
        "<style>font {font-family: FONT}</style><font face=Arial>in",
        "<style>p {font-family: Arial}</style><p><font face='x, FONT'>in<font face=''>in",
        "<p face=FONT>out<font face=FONT><span face=Arial>in",
        "<basefont face=FONT>in<font face=Arial>out",
    ]);
}

#[test]
fn rules_reach_earlier_and_implied_elements() {
    check(&[
        "<p>in</p>out<style>p {font-family: FONT}</style>",
        "<style>body {font-family: FONT}</style>in",
        "<style>:root {font-family: FONT}</style>in",
        "<style>tbody td {font-family: FONT}</style><table><td>in",
        "<style>.a.b#c {font-family: FONT}</style><body class='a b'>in<body class=x id=c>",
    ]);
}

#[test]
fn rules_for_other_media_do_not_apply() {
    check(&[
        "<style>p {font-family: FONT} @media print {p {font-family: Arial}} b {font: 1em x}</style><p>in<b>out",
        "<style media=print>p {font-family: FONT}</style><p>out",
        "<style media='print, Screen'>@media not print {p {font-family: FONT}}</style><p>in",
        "<style>@media only screen and (min-width: 40em) {p {font-family: FONT}}
         @media (max-width: 600px) {p {font-family: Arial}}</style><p>in",
        "<style type=text/less>p {font-family: FONT}</style><p>out",
        "<template><style>p {font-family: FONT}</style></template><p>out",
    ]);
}

#[test]
fn important_beats_specificity_and_style() {
    check(&[
        "<style>p {font-family: FONT !important; font-family: x} #a {font-family: x}</style><p id=a>in",
        "<style>p {font-family: x ! IMPORTANT}</style><p style='font-family: FONT'>out",
        "<style>#a {font-family: x !important}</style><p id=a style='font: 1em FONT!important'>in",
        "<style>#a {font-family: x}</style><p id=a style='font-family: FONT'>in",
        "<style>.a {font-family: FONT} p {font-family: x} .b {font-family: x}</style><p class=a>in<p class='b a'>out",
    ]);
}

#[test]
fn invalid_values_change_nothing_and_inherit_beats_weaker_rules() {
    check(&[
        "<font face=FONT><b style='font: bold'>in</b><b style='font: 12px'>in</b><b style='font: bold Arial'>in",
        "<p style='font-family: FONT; font: 12px/14px; font-family: ; mso-bidi-font-family: x'>in",
        "<font face=FONT><b style='font: italic 700 12px/normal Arial'>out</b><b style='font: menu'>out",
        "<style>b {font-family: x} .a {font-family: inherit}</style><font face=FONT><b class=a>in</b><b>out",
        "<style>b {font-family: FONT}</style><b style='font: inherit'>out</b><b>in",
    ]);
}

#[test]
fn some_elements_have_fonts_of_their_own() {
    check(&[
        "<font face=FONT>in<pre>out</pre><tt>out</tt><button>out</button><select><option>out</select>in",
        "<style>pre {font: inherit} tt {font-family: FONT}</style><tt>in<pre>in<code>out",
    ]);
}

#[test]
fn combinators_mean_what_they_say() {
    check(&[
        "<style>div > b {font-family: FONT}</style><div><b>in</b><p><b>out",
        "<style>.a .b i {font-family: FONT}</style><p class=b><u class=a><i>out</i><u class=b><i>in",
        "<style>h1 + p, [title^=k], :lang(ka) {font-family: FONT}</style><h1>out</h1><p>in<p>out<p title=ka>in<p lang=KA-ge>in",
        "<style>li:nth-child(2n):not(.a) {font-family: FONT}</style><li>out<li>in<li>out<li class=a>out",
        "<style>a:link, p:hover, p:first-letter {font-family: FONT}</style><p>out<a href=x>in</a><a name=x>out",
    ]);
}

#[test]
fn sheets_are_read_as_old_pages_wrote_them() {
    check(&[
        "<STYLE><!-- @import 'a'; /* } */ P.Geo {content: '}'; Font-Family: 'FONT'} --></STYLE><P CLASS=geo>in",
        "\u{FEFF}<!doctype html><style>.Geo {font-family: FONT}</style><p class=geo>out<p class=Geo>in",
        "<p style='font-family: &quot;FONT&quot;'>in<p style='font: bold FONT'>in",
        "<style>a-long-name {font-family: FONT}</style><A-Long-Name>in</a-long-name>out",
    ]);
    for (face, name) in [("Kruti Dev 010", "KRUTI-DEV"), (".VnTime", "TCVN3")] {
        for style in [format!("font-family: {face}"), format!("font: 12pt {face}, serif")] {
            let nodes = text_nodes(format!("<p style='{style}'>a").as_bytes(), true);
            assert_eq!(nodes[0].font.map(Charset::name), Some(name));
        }
    }
}

fn numbered(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

#[test]
fn fonts_are_followed_through_any_depth() {
    let unclosed = "<font face=FONT>in<b>in</b><font face=Arial>out".repeat(1000);
    let (divisions, ends) = ("<div>".repeat(2000), "</div>".repeat(2000));
    check(&[
        &format!("<table><td>{unclosed}<font face=FONT>in<td>out"),
        &format!(
            "<style>.a p {{font-family: FONT}}</style><div class=a>{divisions}<p>in{ends}</div><p>out"
        ),
        &format!("<font face=FONT>{}", "<table><td><object>in</table>".repeat(1000)),
    ]);
}

#[test]
fn the_tree_grows_no_faster_than_the_page() {
    let formatting = numbered(100, |n| format!("<b id={n}>"));
    let page = format!("<p>{formatting}<font face=FONT>{}", "<p>in".repeat(2000));
    assert!(Page::parse(page.as_bytes()).tree.size() < 2 * page.len());
    check(&[&page]);
}

#[test]
fn plain_rules_hold_on_a_page_that_spends_the_budget() {
    let rules = numbered(2000, |n| format!("[a{n}] ~ p {{font-family: x}}"));
    let class = "a".repeat(10_000);
    let paragraphs = "<p>out<p class=b>in".repeat(1000);
    check(&[
        &format!(
            "<style>.b {{font-family: FONT}} {rules} :nth-child(0n) {{font: 1em x}}</style>{paragraphs}"
        ),
        &format!(
            "<style>.{class} p {{font-family: FONT}}</style><div class={class}>{}",
            "<p>in".repeat(1000)
        ),
        &format!("<style>{}</style>out", "@media all {".repeat(10_000)),
        &format!("<style>{}p {{font-family: FONT}}</style>out", ":not(".repeat(10_000)),
        &format!(
            "<style>:is({}) {{font-family: FONT}}</style>{}out",
            "i ".repeat(9000),
            "<i>".repeat(9000)
        ),
    ]);
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "x", " ", "<font face=AcadNusx>", "</font>", "<b>", "</b>", "<i id=a>", "<a>", "</a>", "<nobr>", "<p>",
    "</p>", "<div class=a>", "</div>", "<li>", "<table>", "</table>", "<tr>", "<td>", "</td>", "<caption>",
    "<col>", "<select>", "<option>", "<form>", "</form>", "<object>", "<button>", "<template>",
    "</template>", "<svg>", "</svg>", "<math>", "<mi>", "<desc>", "<title>", "</title>", "<style>", "</style>",
    "<style>.a>*,i~b:nth-child(2){font:1em AcadNusx}</style>", "<body id=a>", "</body>", "</html>", "<head>",
    "<frameset>", "<!---->", "<!doctype html>",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Default::default() })]

    /// Repeats make the soup deep enough for one builder to hand over to the next.
    #[test]
    fn any_soup_has_the_same_nodes_with_and_without_fonts(
        runs in prop::collection::vec((prop::collection::vec(select(PIECES), 1..6), 1..120usize), 0..8),
    ) {
        let page: String = runs.iter().map(|(run, count)| run.concat().repeat(*count)).collect();
        let ranges = |seeks| Vec::from_iter(text_nodes(page.as_bytes(), seeks).into_iter().map(|node| node.range));
        prop_assert_eq!(ranges(true), ranges(false));
        prop_assert!(Page::parse(page.as_bytes()).tree.size() <= 3 * page.len() + 4);
    }
}
