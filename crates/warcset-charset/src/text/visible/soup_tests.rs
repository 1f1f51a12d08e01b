//! The quick visible text against one that is read off html5ever's tree, from its own tokenizer.

use super::{
    lines::{Gap, Lines, References},
    visible_text,
};
use crate::{
    Kind,
    markup::tree::{Content, DOCUMENT, NodeId, Sink, Tree},
};
use html5ever::{Attribute, tendril::TendrilSink};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

impl Content for String {
    fn of_text(text: &str) -> Self {
        text.into()
    }

    fn of_attributes(attributes: &[Attribute]) -> Self {
        attributes.iter().map(|own| format!("{}={}", &*own.name.local, own.value)).collect()
    }
}

/// `context` is `html`, `svg` or `math`: what the parent's content is.
fn render(tree: &Tree<String>, id: NodeId, context: &str, is_pre: bool, lines: &mut Lines) {
    let node = &tree[id];
    let parent = node.parent.and_then(|parent| tree[parent].name.as_deref()).unwrap_or("");
    let is_in_grid = ["table", "tbody", "thead", "tr"].contains(&parent);
    let name = match &node.name {
        None if id == DOCUMENT => "",
        None if is_in_grid && !tree[node.parent.unwrap()].is_foreign => return,
        None => return lines.push(&node.content, References::None, is_pre),
        Some(name) => name,
    };
    let space = match context {
        _ if !node.is_foreign => "html",
        "html" => name,
        _ => context,
    };
    let inner = match (space, name) {
        ("svg", "foreignObject") | ("math", "mi") => "html",
        _ => space,
    };
    let ([before, after], is_shown) = match (space, name) {
        ("svg", "svg") if context == "html" => ([Gap::Space; 2], true),
        ("svg", "text") => ([Gap::Line; 2], true),
        (_, "style" | "script")
        | ("svg", "desc" | "metadata" | "title")
        | ("math", "annotation") => return,
        ("svg" | "math", _) => ([Gap::None; 2], true),
        (_, "template" | "datalist" | "rp" | "noscript" | "iframe" | "frameset") => return,
        (_, "input") if node.content == "type=hidden" => return,
        (_, "form") if is_in_grid => return,
        (_, "br") if is_pre => return lines.push("\n", References::None, true),
        (_, "video" | "canvas") => ([Gap::Space; 2], false),
        (_, "img" | "input" | "button" | "select") => ([Gap::Space; 2], true),
        (_, "tr") => ([Gap::RowStart, Gap::RowEnd], true),
        (_, "td" | "th") => ([Gap::Cell, Gap::Space], true),
        (
            _,
            "p" | "div" | "center" | "h1" | "h2" | "ul" | "li" | "dd" | "dt" | "form" | "legend",
        )
        | (_, "table" | "caption" | "option" | "optgroup" | "br" | "hr")
        | (_, "pre" | "textarea" | "xmp") => ([Gap::Line; 2], true),
        _ => ([Gap::None; 2], true),
    };
    let is_pre = is_pre || (!node.is_foreign && ["pre", "textarea", "xmp"].contains(&name));
    lines.separate(before);
    let children = std::iter::successors(node.first_child, |&child| tree[child].next);
    children.filter(|_| is_shown).for_each(|child| render(tree, child, inner, is_pre, lines));
    lines.separate(after);
}

fn by_tree(html: &str) -> String {
    let tree = html5ever::parse_document(Sink::default(), Default::default()).one(html);
    let mut lines = Lines::default();
    render(&tree, DOCUMENT, "html", false, &mut lines);
    lines.finish()
}

/// Text, comments and these pieces, and the start and end tags of these elements.
fn soup(elements: &'static str, pieces: &'static [&str]) -> impl Strategy<Value = String> {
    let names = || select(Vec::from_iter(elements.split(' ')));
    let piece = prop_oneof![
        5 => names().prop_map(|name| format!("<{name}>")),
        3 => names().prop_map(|name| format!("</{name}>")),
        4 => select(&["a", "b", "c  d", " ", "\n", "&lt;", "<!-- <p> -->"][..]).prop_map(String::from),
        1 => select(pieces).prop_map(String::from),
    ];
    let start = select(&["", "<!doctype html>"][..]);
    (start, prop::collection::vec(piece, 0..40))
        .prop_map(|(start, all)| start.to_owned() + &all.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn blocks_and_tables(html in soup(
        "p div center h1 h2 ul li dd dt pre span video object table caption tbody thead tr td th br hr body html",
        &["<colgroup><col></colgroup>", "<script><p></script>", "<xmp> <p></xmp>", "<IMG>", "</DIV>", "<template><p>a</template>"],
    )) {
        prop_assert_eq!(visible_text(&html, Kind::Html), by_tree(&html));
    }

    #[test]
    fn forms_and_ruby(html in soup(
        "p div li span table td form button select option optgroup datalist legend hr ruby rp rt rtc",
        &["<input>", "<input type=hidden>", "<textarea>\n <p></textarea>"],
    )) {
        prop_assert_eq!(visible_text(&html, Kind::Html), by_tree(&html));
    }

    /// Formatting elements are not opened again, so none is loose in a table or around what hides text.
    #[test]
    fn misnested_formatting(html in soup(
        "a b font nobr span p div ul li pre button br",
        &["<img>", "<table><td>", "<td>", "<tr><td>", "</table>"],
    )) {
        prop_assert_eq!(visible_text(&html, Kind::Html), by_tree(&html));
    }

    #[test]
    fn svg_and_mathml(html in soup(
        "svg g text desc metadata foreignObject math mi annotation style p div span pre canvas table td",
        &["<svg/>", "<g/>", "<g a=b/>", "<![CDATA[x]]>", "<svg><title>"],
    )) {
        prop_assert_eq!(visible_text(&html, Kind::Html), by_tree(&html));
    }

    #[test]
    fn framesets(html in soup("frameset frame head body html p span li br", &["<input type=hidden>", "<noscript>a</noscript>"])) {
        prop_assert_eq!(visible_text(&html, Kind::Html), by_tree(&html));
    }
}
