//! As much of the HTML tokenizer as finding tags in undecoded bytes takes. It never looks back, so
//! its time is linear.

pub(crate) use crate::search::until;
use crate::{reference::Reference, search::starts_with_ignoring_case, vector::finder};
use memchr::{memchr, memmem};
use std::ops::Range;

/// Elements whose content is text, with scripting on.
const RAW_TEXT: [&str; 9] =
    ["script", "style", "title", "textarea", "noscript", "xmp", "iframe", "noembed", "noframes"];
/// The commoner of the HTML elements that end SVG and MathML content wherever they start.
const BREAKOUT: [&str; 24] = [
    "b",
    "blockquote",
    "body",
    "br",
    "center",
    "div",
    "em",
    "h1",
    "h2",
    "h3",
    "h4",
    "head",
    "hr",
    "i",
    "img",
    "li",
    "meta",
    "ol",
    "p",
    "pre",
    "span",
    "strong",
    "table",
    "ul",
];
/// The elements of SVG whose content is HTML.
const INTEGRATION_POINTS: [&str; 3] = ["foreignObject", "desc", "title"];

pub(crate) struct Tag<'a> {
    pub name: &'a [u8],
    pub is_end: bool,
    /// From `<` through `>`.
    pub range: Range<usize>,
    attributes: &'a [u8],
    /// The text inside a script, style, title or the like.
    pub content: &'a [u8],
}

impl<'a> Tag<'a> {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name.as_bytes())
    }

    pub fn is_among(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.is(name))
    }

    pub fn attribute(&self, name: &str) -> Option<&'a [u8]> {
        attribute(self.attributes, name)
    }
}

/// The first value of the attribute `name` in the rest of a tag.
pub(crate) fn attribute<'a>(attributes: &'a [u8], name: &str) -> Option<&'a [u8]> {
    Attributes(attributes)
        .find(|found| found.0.eq_ignore_ascii_case(name.as_bytes()))
        .map(|found| found.1)
}

/// Names and values. Afterwards the rest starts with `>`, or is empty if the tag never ends.
struct Attributes<'a>(&'a [u8]);

impl<'a> Iterator for Attributes<'a> {
    type Item = (&'a [u8], &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let rest = until(self.0, |byte| !byte.is_ascii_whitespace() && byte != b'/').1;
        self.0 = rest;
        if *rest.first()? == b'>' {
            return None;
        }
        let (name, rest) =
            rest.split_at(1 + until(&rest[1..], |byte| ends_name(byte) || byte == b'=').0.len());
        let value;
        (value, self.0) =
            match rest.trim_ascii_start().strip_prefix(b"=").map(<[u8]>::trim_ascii_start) {
                None => (&[][..], rest),
                Some([quote @ (b'"' | b'\''), rest @ ..]) => memchr(*quote, rest)
                    .map_or((&[][..], &[][..]), |end| (&rest[..end], &rest[end + 1..])),
                Some(rest) => until(rest, |byte| byte.is_ascii_whitespace() || byte == b'>'),
            };
        Some((name, value))
    }
}

fn ends_name(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'/' || byte == b'>'
}

/// Whether `bytes` start with exactly this element name.
pub(crate) fn names(bytes: &[u8], name: &str) -> bool {
    starts_with_ignoring_case(bytes, name)
        && bytes.get(name.len()).is_some_and(|&byte| ends_name(byte))
}

pub(crate) struct Tags<'a> {
    bytes: &'a [u8],
    position: usize,
    /// How many `svg` and `math` elements are open.
    foreign_depth: usize,
    /// Whether the innermost of them has an element open whose content is HTML.
    in_integration_point: bool,
    /// The text before the tag that was just returned, or before the end.
    pub text: Range<usize>,
}

impl<'a> Tags<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0, foreign_depth: 0, in_integration_point: false, text: 0..0 }
    }

    /// The next tag at a place that `find` picks. It must pick comments and raw text too.
    pub fn next_found(&mut self, find: fn(&[u8]) -> Option<usize>) -> Option<Tag<'a>> {
        self.position += find(&self.bytes[self.position..])?;
        self.next()
    }

    /// Enters the element that `tag` starts, and gives the length of its content if that is text.
    fn open(&mut self, tag: &Tag) -> usize {
        let rest = &self.bytes[tag.range.end..];
        // Only in SVG and MathML can a tag close itself.
        let closes_itself = self.bytes[tag.range.end - 2] == b'/';
        if tag.is("svg") || tag.is("math") {
            self.foreign_depth += usize::from(!closes_itself);
            self.in_integration_point &= closes_itself;
            return 0;
        }
        let mut is_foreign = self.foreign_depth > 0 && !self.in_integration_point;
        if is_foreign && tag.is_among(&BREAKOUT) {
            (self.foreign_depth, is_foreign) = (0, false);
        } else if is_foreign && !closes_itself {
            self.in_integration_point = tag.is_among(&INTEGRATION_POINTS);
        }
        match RAW_TEXT.iter().find(|name| tag.is(name)) {
            Some(_) if is_foreign && closes_itself => 0,
            Some(_) if is_foreign => foreign_text_length(rest),
            Some(name) => raw_text_length(rest, name),
            None if !is_foreign && tag.is("plaintext") => rest.len(),
            None => 0,
        }
    }

    /// Follows an end tag inside SVG or MathML.
    fn close(&mut self, tag: &Tag) {
        if tag.is("svg") || tag.is("math") {
            (self.foreign_depth, self.in_integration_point) = (self.foreign_depth - 1, false);
        } else if tag.is_among(&INTEGRATION_POINTS) {
            self.in_integration_point = false;
        } else if !self.in_integration_point && tag.is_among(&BREAKOUT) {
            self.foreign_depth = 0;
        }
    }
}

impl<'a> Iterator for Tags<'a> {
    /// Comments, doctypes and processing instructions come as nameless end tags.
    type Item = Tag<'a>;

    fn next(&mut self) -> Option<Tag<'a>> {
        let (bytes, from) = (self.bytes, self.position);
        let opens = |&at: &usize| {
            bytes.get(at + 1).is_some_and(|&b| b.is_ascii_alphabetic() || b"/!?".contains(&b))
        };
        let start = memchr::memchr_iter(b'<', &bytes[from..]).map(|at| from + at).find(opens);
        self.text = from..start.unwrap_or(bytes.len());
        self.position = bytes.len();
        let start = start?;
        let rest = &bytes[start + 1..];
        let (is_end, named) = rest.strip_prefix(b"/").map_or((false, rest), |named| (true, named));
        if !named.first().is_some_and(u8::is_ascii_alphabetic) {
            let length = match rest {
                [b'!', b'-', b'-', ..] => comment_length(&bytes[start..])?,
                _ if self.foreign_depth > 0 && rest.starts_with(b"![CDATA[") => {
                    memmem::find(rest, b"]]>")? + 4
                }
                _ => memchr(b'>', rest)? + 2,
            };
            self.position = start + length;
            return Some(Tag {
                name: b"",
                is_end: true,
                range: start..self.position,
                attributes: b"",
                content: b"",
            });
        }
        let (name, attributes) = until(named, ends_name);
        let mut walk = Attributes(attributes);
        walk.by_ref().for_each(drop);
        let end = bytes.len() - walk.0.strip_prefix(b">")?.len();
        let mut tag = Tag { name, is_end, range: start..end, attributes, content: b"" };
        if !is_end {
            tag.content = &bytes[end..end + self.open(&tag)];
        } else if self.foreign_depth > 0 {
            self.close(&tag);
        }
        self.position = end + tag.content.len();
        Some(tag)
    }
}

/// The length of the comment that `bytes` start with, if it ends.
pub(crate) fn comment_length(bytes: &[u8]) -> Option<usize> {
    // The dashes may be shared, as in `<!-->`.
    let ends =
        |&at: &usize| bytes[2..at].ends_with(b"--") || (at >= 7 && bytes[..at].ends_with(b"--!"));
    memchr::memchr_iter(b'>', bytes).find(ends).map(|at| at + 1)
}

finder!(fn find_closing, if |a| a.is(b'<'), |[a, b, _, _]| a.is(b'<') & (b.is(b'/') | b.is(b'!')));

/// How far the text of the element `name` goes.
pub(crate) fn raw_text_length(bytes: &[u8], name: &str) -> usize {
    let mut from = 0;
    while let Some(at) = find_closing(&bytes[from..]).map(|at| from + at) {
        if bytes[at + 1] == b'/' && names(&bytes[at + 2..], name) {
            return at;
        }
        from = at + 2;
        if name == "script" && bytes[at..].starts_with(b"<!--") {
            from += escaped_script_length(&bytes[from..]);
        }
    }
    bytes.len()
}

/// SVG has no raw text: the content of its `style` or `title` ends at any tag.
fn foreign_text_length(bytes: &[u8]) -> usize {
    let mut from = 0;
    while let Some(at) = memchr(b'<', &bytes[from..]).map(|at| from + at) {
        let skipped = match &bytes[at..] {
            [_, b'/' | b'a'..=b'z' | b'A'..=b'Z', ..] => return at,
            rest if rest.starts_with(b"<![CDATA[") => memmem::find(rest, b"]]>"),
            rest if rest.starts_with(b"<!--") => comment_length(rest),
            _ => Some(1),
        };
        from = skipped.map_or(bytes.len(), |length| at + length);
    }
    bytes.len()
}

/// Inside a script's `<!--`, a written `<script>` hides its own end tag.
fn escaped_script_length(bytes: &[u8]) -> usize {
    let mut is_nested = false;
    for at in memchr::memchr2_iter(b'<', b'>', bytes) {
        if bytes[..=at].ends_with(b"-->") {
            return at;
        } else if names(&bytes[at..], "<script") {
            is_nested = true;
        } else if names(&bytes[at..], "</script") && !std::mem::take(&mut is_nested) {
            return at;
        }
    }
    bytes.len()
}

/// The character of the reference that `bytes` start with, and the reference's length. A name must
/// have its semicolon, as `&copy=1` in a URL is none.
pub(crate) fn reference(bytes: &[u8]) -> Option<(char, usize)> {
    let Reference { first, second, length } = Reference::terminated(bytes.strip_prefix(b"&")?)?;
    second.is_none().then_some((first, 1 + length))
}

/// An attribute's value with its character references resolved.
pub(crate) fn unescape(mut value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    while let Some(at) = value.find('&') {
        let (character, length) = reference(&value.as_bytes()[at..]).unwrap_or(('&', 1));
        text.push_str(&value[..at]);
        text.push(character);
        value = &value[at + length..];
    }
    text + value
}
