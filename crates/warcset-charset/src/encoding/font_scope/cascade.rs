//! As much of the CSS cascade as finding an element's font takes.

use crate::{
    Charset,
    encoding::faces,
    markup::{Tag, until},
};
use memchr::memmem;
use std::collections::HashMap;

// These limits keep the time for a tag constant.
const DEPTH: usize = 256;
const MOST_CLASSES: usize = 16;
const MOST_RULES_OF_KEY: usize = 32;
const MOST_SIMPLE_SELECTORS: usize = 8;

const VOID: [&str; 10] =
    ["br", "hr", "img", "input", "meta", "link", "area", "base", "wbr", "embed"];
/// Elements that the next one of their kind closes.
const OPTIONAL_END: [&str; 7] = ["p", "li", "td", "th", "dt", "dd", "option"];

/// A simple selector in lower case: `p`, `.note`, `#top` or `*`.
type Key = Vec<u8>;

struct Rule {
    /// What the element must have, and what some open element must have.
    subject: Vec<Key>,
    ancestors: Vec<Key>,
    /// Ids, classes and element names, and then the rule's place in the page.
    precedence: [usize; 4],
    font: Option<Charset>,
}

struct Element<'a> {
    name: &'a [u8],
    keys: Vec<Key>,
    font: Option<Charset>,
}

#[derive(Default)]
pub(super) struct Cascade<'a> {
    /// By the last simple selector of their subjects.
    rules: HashMap<Key, Vec<Rule>>,
    rules_read: usize,
    open: Vec<Element<'a>>,
    open_keys: HashMap<Key, usize>,
}

impl<'a> Cascade<'a> {
    /// The encoding of the font of the text that comes next, if it implies one.
    pub fn font(&self) -> Option<Charset> {
        self.open.last()?.font
    }

    pub fn take(&mut self, tag: &Tag<'a>) {
        let is_open = |element: &Element| element.name.eq_ignore_ascii_case(tag.name);
        if tag.is_end {
            self.close(self.open.iter().rposition(is_open).unwrap_or(self.open.len()));
        } else if tag.is("style") {
            self.read_sheet(tag.content);
        } else if !VOID.iter().any(|name| tag.is(name)) {
            if self.open.last().is_some_and(is_open) && OPTIONAL_END.iter().any(|n| tag.is(n)) {
                self.close(self.open.len() - 1);
            }
            if self.open.len() < DEPTH {
                self.open_element(tag);
            }
        }
    }

    fn close(&mut self, depth: usize) {
        for key in self.open.drain(depth..).flat_map(|element| element.keys) {
            self.open_keys.entry(key).and_modify(|count| *count -= 1);
        }
    }

    fn open_element(&mut self, tag: &Tag<'a>) {
        let keys = if self.rules.is_empty() { Vec::new() } else { keys_of(tag) };
        let own = tag.attribute("style").and_then(faces::in_style).or(tag.attribute("face"));
        let font = own.map(encoding_of).or_else(|| self.by_rule(&keys)).unwrap_or(self.font());
        keys.iter().for_each(|key| *self.open_keys.entry(key.clone()).or_default() += 1);
        self.open.push(Element { name: tag.name, keys, font });
    }

    fn by_rule(&self, keys: &[Key]) -> Option<Option<Charset>> {
        let is_open = |key: &Key| self.open_keys.get(key).is_some_and(|&count| count > 0);
        let applies = |rule: &&Rule| {
            rule.subject.iter().all(|key| keys.contains(key)) && rule.ancestors.iter().all(is_open)
        };
        let rules = keys.iter().filter_map(|key| self.rules.get(key)).flatten();
        Some(rules.filter(applies).max_by_key(|rule| rule.precedence)?.font)
    }

    fn read_sheet(&mut self, sheet: &[u8]) {
        for rule in without_comments(sheet).split(|&byte| byte == b'}') {
            let mut parts = rule.rsplit(|&byte| byte == b'{');
            let Some(font) = parts.next().and_then(faces::in_style).map(encoding_of) else {
                continue;
            };
            // What comes before a semicolon is an `@import` or the like.
            let selectors = parts.next().and_then(|part| part.rsplit(|&byte| byte == b';').next());
            for selector in selectors.unwrap_or_default().split(|&byte| byte == b',') {
                self.add_rule(selector, font);
            }
        }
    }

    fn add_rule(&mut self, selector: &[u8], font: Option<Charset>) -> Option<()> {
        let is_combinator = |byte: &u8| byte.is_ascii_whitespace() || *byte == b'>';
        let mut compounds = selector.split(is_combinator).filter(|part| !part.is_empty());
        let subject = simple_selectors(compounds.next_back()?)?;
        let ancestors = compounds.map(simple_selectors).collect::<Option<Vec<_>>>()?.concat();
        let all = || subject.iter().chain(&ancestors);
        if all().count() > MOST_SIMPLE_SELECTORS {
            return None;
        }
        let count = |is_kind: fn(u8) -> bool| all().filter(|key| is_kind(key[0])).count();
        self.rules_read += 1;
        let precedence = [
            count(|first| first == b'#'),
            count(|first| first == b'.'),
            count(|first| first.is_ascii_alphabetic()),
            self.rules_read,
        ];
        let rules = self.rules.entry(subject.last()?.clone()).or_default();
        if rules.len() == MOST_RULES_OF_KEY {
            rules.remove(0);
        }
        rules.push(Rule { subject, ancestors, precedence, font });
        Some(())
    }
}

fn encoding_of(list: &[u8]) -> Option<Charset> {
    Some(faces::in_list(list)?.1)
}

fn keys_of(tag: &Tag) -> Vec<Key> {
    let key = |sign: &[u8], name: &[u8]| [sign, name].concat().to_ascii_lowercase();
    let classes = tag.attribute("class").unwrap_or_default().split(u8::is_ascii_whitespace);
    let classes = classes.filter(|class| !class.is_empty()).take(MOST_CLASSES);
    let id = tag.attribute("id").map(|id| key(b"#", id));
    let names = [key(b"", tag.name), key(b"*", b"")];
    names.into_iter().chain(id).chain(classes.map(|class| key(b".", class))).collect()
}

/// `None` for a selector of more than names, classes and ids, or of a passing state.
fn simple_selectors(compound: &[u8]) -> Option<Vec<Key>> {
    let compound = compound.to_ascii_lowercase();
    let (mut rest, state) = until(&compound, |byte| byte == b':');
    if !matches!(state, b"" | b":link") || rest.iter().any(|byte| b"[+~@".contains(byte)) {
        return None;
    }
    let mut keys = Vec::new();
    while !rest.is_empty() {
        let key;
        (key, rest) = rest.split_at(1 + until(&rest[1..], |byte| b".#".contains(&byte)).0.len());
        keys.push(key.to_vec());
    }
    Some(keys)
}

/// Also without the HTML comment marks that hid a sheet from old browsers.
fn without_comments(mut sheet: &[u8]) -> Vec<u8> {
    let mut kept = Vec::with_capacity(sheet.len());
    while let Some(at) = memchr::memchr2(b'/', b'<', sheet) {
        kept.extend_from_slice(&sheet[..at]);
        sheet = match &sheet[at..] {
            [b'/', b'*', rest @ ..] => {
                memmem::find(rest, b"*/").map_or(b"", |end| &rest[end + 2..])
            }
            [b'<', b'!', b'-', b'-', rest @ ..] => rest,
            other => {
                kept.push(other[0]);
                &other[1..]
            }
        };
    }
    kept.extend_from_slice(sheet);
    kept
}
