//! The text that a reader sees, and its language.

mod blocks;
mod body;
mod element;
mod html;
mod lines;
mod open;
mod order;
mod passages;
#[cfg(test)]
mod soup_tests;
#[cfg(test)]
mod tests;
mod xml;

use crate::{Kind, model::Identifier};
use lines::Lines;
use passages::Passages;

/// The text of a decoded document as a reader sees it, with a line for each block.
///
/// HTML and XML lose their markup, comments, scripts, styles, templates and fallback content.
/// Character references are resolved, and white space is collapsed but in `pre`. The title is the
/// first line, and a tab stands between table cells. Style sheets are not applied. Other kinds of
/// text stay as they are.
///
/// ```
/// use warcset_charset::{Kind, visible_text};
///
/// let page = "<h1>Caf&eacute;</h1><script>go()</script><p>Open\n  <b>daily</b>";
/// assert_eq!(visible_text(page, Kind::Html), "Café\nOpen daily");
/// ```
pub fn visible_text(text: &str, kind: Kind) -> String {
    let mut lines = Lines::default();
    match kind {
        Kind::Html => html::write(text, &mut lines),
        Kind::Xml => xml::write(text, &mut lines),
        _ => return text.to_owned(),
    }
    lines.finish()
}

/// The primary subtag of the language of a decoded document's visible text, such as `de`.
///
/// What the document declares is ignored. It is `None` where there is too little text or no known
/// language fits, and for scripts and style sheets. The work is bounded, whatever the text's size.
///
/// ```
/// use warcset_charset::{Kind, text_language};
///
/// let page = "<html lang=en><p>Die Bücherei ist jeden Tag außer am Sonntag geöffnet.";
/// assert_eq!(text_language(page, Kind::Html), Some("de"));
/// assert_eq!(text_language("<p>OK", Kind::Html), None);
/// ```
pub fn text_language(text: &str, kind: Kind) -> Option<&'static str> {
    if matches!(kind, Kind::Css | Kind::Js | Kind::Binary) {
        return None;
    }
    let passages = Passages::of(text, kind);
    let mut identifier = Identifier::default();
    for passage in passages.sample() {
        passages.read(passage, |character| identifier.push(character));
        if identifier.end_passage().is_break() {
            break;
        }
    }
    identifier.language()
}
