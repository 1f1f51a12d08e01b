//! Quirks mode, which the HTML Standard's "initial" insertion mode derives from the doctype.

use crate::{
    bytes::search::starts_with_ignoring_case,
    markup::{Tags, until},
};

/// The standard's public identifiers, cut to the starts that they share.
const QUIRKY: [&str; 20] = [
    "+//Silmaril//",
    "-//AS//",
    "-//AdvaSoft Ltd//",
    "-//IETF//DTD HTML",
    "-//Metrius//",
    "-//Microsoft//DTD Internet Explorer",
    "-//Netscape Comm. Corp.//",
    "-//O'Reilly and Associates//",
    "-//SQ//",
    "-//SoftQuad",
    "-//Spyglass//",
    "-//Sun Microsystems Corp.//",
    "-//W3C//DTD HTML 3",
    "-//W3C//DTD HTML 4.0 Frameset//",
    "-//W3C//DTD HTML 4.0 Transitional//",
    "-//W3C//DTD HTML Experimental",
    "-//W3C//DTD W3 HTML//",
    "-//W3O//DTD W3 HTML",
    "-//WebTechs//",
    "-/W3C/DTD HTML 4.0 Transitional/EN",
];
const QUIRKY_WITHOUT_SYSTEM_ID: [&str; 2] =
    ["-//W3C//DTD HTML 4.01 Frameset//", "-//W3C//DTD HTML 4.01 Transitional//"];

pub(crate) fn is_quirks_mode(page: &[u8]) -> bool {
    doctype(page.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(page)).and_then(is_modern) != Some(true)
}

/// What follows `<!DOCTYPE`, if only comments and whitespace come before it.
fn doctype(page: &[u8]) -> Option<&[u8]> {
    let mut tags = Tags::new(page);
    loop {
        let tag = tags.next().filter(|tag| tag.name.is_empty())?;
        if !page[tags.text.clone()].trim_ascii().is_empty() {
            return None;
        }
        if let Some(rest) = after(&page[tag.range.start..tag.range.end - 1], "<!doctype") {
            return Some(rest);
        }
    }
}

/// `None` if the doctype is malformed.
fn is_modern(doctype: &[u8]) -> Option<bool> {
    let (name, rest) = until(doctype, |byte| byte.is_ascii_whitespace());
    let rest = name.eq_ignore_ascii_case(b"html").then_some(rest.trim_ascii())?;
    let Some(identifiers) = after(rest, "public") else {
        return Some(rest.is_empty() || quoted(after(rest, "system")?).is_some());
    };
    let (public, rest) = quoted(identifiers)?;
    let has_system_id = !rest.is_empty() && quoted(rest).map(|_| true)?;
    let is_among = |starts: &[&str]| starts.iter().any(|start| after(public, start).is_some());
    let is_quirky = is_among(&QUIRKY)
        || public.eq_ignore_ascii_case(b"html")
        || (!has_system_id && is_among(&QUIRKY_WITHOUT_SYSTEM_ID));
    Some(!is_quirky)
}

fn after<'a>(bytes: &'a [u8], start: &str) -> Option<&'a [u8]> {
    starts_with_ignoring_case(bytes, start).then(|| bytes[start.len()..].trim_ascii_start())
}

/// The quoted string that `bytes` start with, and the rest.
fn quoted(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let [quote @ (b'"' | b'\''), rest @ ..] = bytes else { return None };
    let (value, rest) = until(rest, |byte| byte == *quote);
    Some((value, rest.get(1..)?.trim_ascii_start()))
}
