//! Whether a fix would bring markup or script to life.
//!
//! Bytes that are inert in one encoding can spell a script in another: in UTF-7, in EBCDIC, around
//! an escape sequence, or with a backslash for a trail byte. So no encoding is judged. What a
//! browser makes of the fix is compared with what it made of the capture.

use super::script;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use std::collections::HashSet;
use warcset_charset::Kind;

/// The attributes whose values are for people, and so may change in any way.
const PROSE: [&str; 10] = [
    "alt",
    "aria-label",
    "content",
    "face",
    "label",
    "placeholder",
    "style",
    "summary",
    "title",
    "value",
];

/// A text, and what a browser takes it for.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

/// Each holds only what a change of encoding must leave as it is.
#[derive(PartialEq, Eq, Hash)]
enum Construct {
    Element(Vec<u8>),
    Attribute { element: Vec<u8>, name: Vec<u8>, value: Vec<u8> },
    Instruction(Vec<u8>),
    Script(String),
}

/// Whether `fixed` has an element, attribute, address or script that `archived` lacks.
pub(super) fn adds_markup(archived: Reading, fixed: Reading) -> bool {
    // Whether a `title` or `style` holds markup turns on the tree, in SVG and XML. So both count.
    [true, false].into_iter().any(|has_raw_text| {
        let made = constructs(fixed, has_raw_text);
        !made.is_empty() && !made.is_subset(&constructs(archived, has_raw_text))
    })
}

fn constructs(Reading { kind, text }: Reading, has_raw_text: bool) -> HashSet<Construct> {
    match kind {
        Kind::Html | Kind::Xml => markup(text, has_raw_text),
        Kind::Js if has_raw_text => [Construct::Script(script::outline(text))].into(),
        _ => HashSet::new(),
    }
}

/// html5ever's tokenizer would take quadratic time on a tag with very many attributes.
fn markup(text: &str, has_raw_text: bool) -> HashSet<Construct> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(has_raw_text);
    let (mut found, mut code) = (HashSet::new(), None::<Vec<u8>>);
    for Ok(token) in Tokenizer::new_with_emitter(text, emitter) {
        match token {
            Token::StartTag(tag) => {
                found.extend(code.take().map(|code| outline(&code)));
                code = (has_raw_text && is_script(&tag)).then(Vec::new);
                add_tag(&tag, &mut found);
            }
            Token::EndTag(_) => found.extend(code.take().map(|code| outline(&code))),
            Token::String(text) => code.iter_mut().for_each(|code| code.extend(text.iter())),
            Token::ProcessingInstruction(it) => {
                found.insert(Construct::Instruction(ascii_start(
                    &[&it.target[..], &it.data].concat(),
                )));
            }
            Token::Comment(text) if text.starts_with(b"?") => {
                found.insert(Construct::Instruction(ascii_start(&text)));
            }
            _ => {}
        }
    }
    found.extend(code.map(|code| outline(&code)));
    found
}

/// With another type, it holds data or a template.
fn is_script(tag: &StartTag<()>) -> bool {
    let runs = |kind: &str| ["script", "module", "importmap"].iter().any(|it| kind.contains(it));
    let kind = tag.attributes.get(&b"type"[..]).map(|kind| String::from_utf8_lossy(kind));
    tag.name.rsplit(|&byte| byte == b':').next() == Some(b"script")
        && kind.is_none_or(|kind| kind.trim().is_empty() || runs(&kind.to_ascii_lowercase()))
}

fn add_tag(tag: &StartTag<()>, found: &mut HashSet<Construct>) {
    let element = ascii_start(&tag.name);
    // No browser knows a name that is not ASCII.
    for (name, value) in tag.attributes.iter().filter(|attribute| attribute.0.is_ascii()) {
        let is_prose = PROSE.iter().any(|prose| prose.as_bytes() == &name[..]);
        let start = if is_prose { Vec::new() } else { ascii_start(value) };
        let scheme = start.split(|&byte| byte == b':').next().unwrap_or_default().trim_ascii();
        let is_code = name.starts_with(b"on")
            || &name[..] == b"srcdoc"
            || scheme.eq_ignore_ascii_case(b"javascript")
            || scheme.eq_ignore_ascii_case(b"data");
        found.extend(is_code.then(|| outline(value)));
        found.insert(Construct::Attribute {
            element: element.clone(),
            name: name.to_vec(),
            value: start,
        });
    }
    found.insert(Construct::Element(element));
}

fn outline(code: &[u8]) -> Construct {
    Construct::Script(script::outline(&String::from_utf8_lossy(code)))
}

/// What any encoding that is safe to switch to reads alike: all before the first other character
/// or escape. Of a URL that is at least the scheme. A URL's parser drops tabs and line ends.
fn ascii_start(value: &[u8]) -> Vec<u8> {
    let kept = value.iter().copied().filter(|byte| !b"\t\n\r".contains(byte));
    kept.take_while(|byte| matches!(byte, b' '..=b'~')).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use warcset_charset::Charset;

    fn adds(kind: Kind, body: &[u8], label: &str) -> bool {
        let [archived, fixed] = ["windows-1252", label]
            .map(|label| Charset::for_label(label).unwrap().decode(body).unwrap().text);
        adds_markup(Reading { kind, text: &archived }, Reading { kind, text: &fixed })
    }

    #[test]
    fn what_only_another_encoding_spells_is_found() {
        for (body, label) in [
            (&b"<p>+ADw-script+AD4-a()+ADw-/script+AD4-"[..], "utf-7"),
            (b"<p title=\"a+ACI- onclick=+ACI-b()\">", "utf-7"),
            (b"<script>a = '+ACc-; b(); //'</script>", "utf-7"),
            (b"<svg><title><\x1b(Bimg src=a></title>", "iso-2022-jp"),
            (b"<a href='javascript:a()'></a><a href='java\x1b(Bscript:b()'>", "iso-2022-jp"),
            (b"<script>a = '\x83\x5c'; b(); //'</script>", "shift_jis"),
            (b"<p onclick=\"a('\xbf\x5c'); b() //')\">", "gbk"),
            (b"<\0b\0>\0", "utf-16le"),
        ] {
            assert!(adds(Kind::Html, body, label), "{}", body.escape_ascii());
        }
        assert!(adds(Kind::Js, b"a = '\x83\x5c'; b(); //'", "shift_jis"));
        assert!(!adds(Kind::Text, b"+ADw-script+AD4-", "utf-7"));
    }

    #[test]
    fn text_may_change_anywhere() {
        let page = b"<title>\x83\x7b</title><a href='/\x83\x60' title=\x83\x5c onclick=\"a('\x83\x5c\x83\x67')\">\
            <script><!-- \x83\x7b\na = \"\x83\x60\"; /* \x81\x40 */ if (a<b) c('\x83\x41') // \x83\x5c\n</script>\
            <script type=text/template>\x83\x7b</script><style>p { font: \x83\x53 }</style>";
        assert!(!adds(Kind::Html, page, "shift_jis"));
        assert!(!adds(Kind::Html, b"<p class=a>\x1b$B$\"\x1b(B<br>", "iso-2022-jp"));
    }
}
