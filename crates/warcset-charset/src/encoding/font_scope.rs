//! Font encodings that reuse ASCII letters, and so must leave markup and other fonts' text alone.

use super::{Charset, Output};
use crate::{
    encoding::faces,
    markup::{self, Tag, Tags},
};
use std::{collections::HashMap, ops::Range};

/// Deeper elements take the font of their parents.
const DEPTH: usize = 256;
const VOID: [&str; 8] = ["br", "hr", "img", "input", "meta", "link", "area", "base"];

/// The encoding of everything outside the font, if `charset` is such an encoding.
pub(super) fn surrounding(charset: Charset) -> Option<Charset> {
    match charset {
        Charset::GEORGIAN_NUSX | Charset::TAM => Some(Charset::WINDOWS_1252),
        Charset::TCVN3_CAPS => Some(Charset::TCVN3),
        _ => None,
    }
}

/// The stretches of text that are set in a font of this encoding. If the page does not say which
/// they are, they are all of its text.
pub(crate) fn spans(charset: Charset, bytes: &[u8]) -> Vec<Range<usize>> {
    let (mut in_font, mut all) = (Vec::new(), Vec::new());
    let mut rules: HashMap<Vec<u8>, bool> = HashMap::new();
    let mut open: Vec<(&[u8], bool)> = Vec::new();
    let is_ours = |list: &[u8]| faces::in_list(list).is_some_and(|(_, found)| found == charset);
    let mut tags = Tags::new(bytes);
    loop {
        let tag = tags.next();
        let text = tags.text.clone();
        let inherited = open.last().is_some_and(|element| element.1);
        if !bytes[text.clone()].trim_ascii().is_empty() {
            all.push(text.clone());
            in_font.extend(Some(text).filter(|_| inherited));
        }
        let Some(tag) = tag else { return if in_font.is_empty() { all } else { in_font } };
        if tag.is_end {
            let at = open.iter().rposition(|element| element.0.eq_ignore_ascii_case(tag.name));
            open.truncate(at.unwrap_or(open.len()));
        } else if tag.is("style") {
            for rule in tag.content.split(|&byte| byte == b'}') {
                let mut halves = rule.rsplitn(2, |&byte| byte == b'{');
                let Some(list) = halves.next().and_then(faces::in_style) else { continue };
                for selector in halves.next().unwrap_or_default().split(|&byte| byte == b',') {
                    rules.insert(subject(selector).to_ascii_lowercase(), is_ours(list));
                }
            }
        } else if open.len() < DEPTH && !VOID.iter().any(|name| tag.is(name)) {
            let own = tag.attribute("style").and_then(faces::in_style).or(tag.attribute("face"));
            open.push((
                tag.name,
                own.map(is_ours).or_else(|| by_rule(&tag, &rules)).unwrap_or(inherited),
            ));
        }
    }
}

/// The last class, id or element name of a selector.
fn subject(selector: &[u8]) -> &[u8] {
    let last = selector.trim_ascii().rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    &last[memchr::memrchr2(b'.', b'#', last).unwrap_or(0)..]
}

fn by_rule(tag: &Tag, rules: &HashMap<Vec<u8>, bool>) -> Option<bool> {
    let id = tag.attribute("id").map(|id| [b"#", id].concat());
    let classes = tag.attribute("class").unwrap_or_default().split(u8::is_ascii_whitespace);
    let mut selectors = id
        .into_iter()
        .chain(classes.map(|class| [b".", class].concat()))
        .chain([tag.name.to_vec()]);
    selectors.find_map(|selector| rules.get(&selector.to_ascii_lowercase()).copied())
}

pub(super) fn decode(charset: Charset, outside: Charset, bytes: &[u8], output: &mut Output) {
    let mut done = 0;
    for span in spans(charset, bytes) {
        let mut start = span.start;
        // Character references are markup too.
        let references = memchr::memchr_iter(b'&', &bytes[span.clone()]).filter_map(|at| {
            let at = span.start + at;
            Some(at..at + markup::reference(&bytes[at..span.end])?.1)
        });
        for reference in references.chain(std::iter::once(span.end..span.end)) {
            outside.decode_into(&bytes[done..start], output);
            charset.decode_into(&bytes[start..reference.start], output);
            (done, start) = (reference.start, reference.end);
        }
    }
    outside.decode_into(&bytes[done..], output);
}
