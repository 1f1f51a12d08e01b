use crate::*;
use warcset_charset::{Kind, Rules, links};

fn found(body: &[u8], kind: Kind, name: &str) -> Vec<String> {
    let mut all = Vec::new();
    links(body, kind, charset(name), Rules::Current, |link| {
        all.push(format!("{:?} {} {:?}", link.kind, link.href, link.charset))
    });
    all
}

#[test]
fn a_page_links_to_sheets_scripts_and_frames() {
    let page = "<BASE href=/x/><link REL='alternate stylesheet' href=' a.css?b&amp;c' charset=gbk><link rel=icon href=i>\
        <!-- <script src=no.js> --><script type=module src=m.js>'<frame src=no>'</script><iframe src=é></iframe>\
        <style>@import url(s.css);</style>";
    let expected = [
        "Base /x/ None",
        "StyleSheet a.css?b&c Some(GBK)",
        "Module m.js None",
        "Frame é None",
        "StyleSheet s.css None",
    ];
    assert_eq!(found(&encode(page, "latin1"), Kind::Html, "latin1"), expected);
    assert_eq!(found(&utf16le(page), Kind::Html, "utf-16"), expected);
    assert_eq!(
        found(b"<?xml-stylesheet href='f.css'?><a/>", Kind::Xml, "utf-8"),
        ["StyleSheet f.css None"]
    );
}

#[test]
fn imports_count_before_the_first_block() {
    let sheet = b"/* @import 'no'; */ @IMPORT \"a\"; @import url( 'b' ) print; p{} @import 'no';";
    assert_eq!(found(sheet, Kind::Css, "utf-8"), ["StyleSheet a None", "StyleSheet b None"]);
}
